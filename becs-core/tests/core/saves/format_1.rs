//! Files of format 1, which every later release must open. Never write them again.

use becs_core::*;

use super::game::*;

const SAVE: &[u8] = include_bytes!("format-1/farm.save");

/// How the save came about.
pub fn farm() -> [Simulation; 2] {
    games(FARM, 3).map(|mut game| {
        game.despawn(game.entity("egg").unwrap());
        game.send_named(game.entity("stray").unwrap(), Symbol::new("call"));
        run(&mut game, 2);
        game.control(game.entity("runner").unwrap(), Control::Pause, "peck").unwrap();
        game
    })
}

pub fn go_on_from_tick_5(mut game: Simulation) {
    assert_eq!((game.ticks(), game.seed(), game.tick_rate()), (5, 7, 10));
    // They woke for ticks 0 and 1, and the stray was called in before it pecked in tick 3.
    assert_eq!(["hen", "runner", "stray", "dog"].map(|name| x(&game, name)), [3.0, 30.0, 100.0, 2.0]);
    assert_eq!(["hen", "stray", "dog"].map(|name| leaves(&game, name)), [["peck"], ["coop"], ["busy"]]);
    assert_eq!(journal(&game), ["peck", "peck", "peck", "full"]);
    assert_eq!((game.entity("egg"), game.world().len()), (None, 5));
    let chick = game.spawn("bone").unwrap();
    assert_eq!(format!("{chick:?}"), "4v2", "the egg's id, in its next generation");

    game.send_named(game.entity("stray").unwrap(), Symbol::new("back"));
    run(&mut game, 2);
    // The stray resumes from its history, the runner is paused, and the dog has kept its target.
    assert_eq!(["hen", "runner", "stray", "dog"].map(|name| x(&game, name)), [5.0, 30.0, 300.0, 4.0]);
    assert_eq!((leaves(&game, "dog"), game.world().len()), (vec!["busy"], 6));
    run(&mut game, 1);
    // Tick 7 brings the hit, and is 6 ticks after the dog got busy; its bone goes with that node.
    let label = game.world().get::<&Label>(game.entity("hen").unwrap()).map(|label| Label::clone(&label));
    assert_eq!(label.unwrap(), Label { text: "Émilie".into(), hits: 3 });
    assert_eq!((leaves(&game, "dog"), game.world().len()), (vec!["tired"], 5));
    assert_eq!(leaves(&game, "hen"), ["peck"]);
    run(&mut game, 1);
    assert_eq!((leaves(&game, "hen"), x(&game, "hen")), (vec!["coop"], 6.0));
    assert_eq!(journal(&game)[4..], ["peck", "full", "ouch"]);
    assert!(game.input().actions().get("jump").is_some());
}

#[test]
fn the_scene_still_plays_the_same() {
    farm().into_iter().for_each(go_on_from_tick_5);
}

#[test]
fn the_save_still_opens_and_plays_the_same() {
    for mut game in engines(&registry()) {
        game.load_save(SAVE).unwrap();
        go_on_from_tick_5(game);
    }
}

/// Saves hold these as numbers, and random streams are keyed by them.
#[test]
fn what_is_numbered_keeps_its_number() {
    use Control::{Pause, Restart, Resume, SwitchOff, SwitchOn};
    use Phase::{Commit, Decide, Draw, Input, LateUpdate, Update};
    assert_eq!(
        [Input, Decide, Update, LateUpdate, Commit, Draw].map(|phase| phase as u8),
        [0, 1, 2, 3, 4, 5]
    );
    assert_eq!([Pause, Resume, Restart, SwitchOff, SwitchOn].map(|control| control as u8), [0, 1, 2, 3, 4]);
    let entity = Entity::from_bits(2 << 32 | 7).unwrap();
    assert_eq!(format!("{entity:?}"), "7v2");
}

#[test]
fn a_migration_reaches_its_prefabs_too() {
    let mut registry = registry();
    registry.version::<Spot>(2).migrate(1, |old: Spot| Spot { x: old.x + 0.5 });
    let [mut game, _] = engines(&registry);
    game.load_save(SAVE).unwrap();
    let bone = game.spawn("bone").unwrap();
    assert_eq!((x(&game, "hen"), game.world().get::<&Spot>(bone).unwrap().x.fract().abs()), (3.5, 0.5));
}
