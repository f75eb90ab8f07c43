use std::sync::atomic::{AtomicU32, Ordering};

use becs_core::input::{Controller, Key};
use becs_core::*;

use super::game::*;

/// State that no snapshot holds.
#[derive(Default)]
struct Hidden(AtomicU32);

fn first_divergence(call: &str) -> Divergence {
    let mut registry = registry();
    let cheat =
        |spot: &mut Spot, hidden: Res<Hidden>| spot.x = hidden.0.fetch_add(1, Ordering::Relaxed) as f32;
    let gamble = |me: Entity, hidden: Res<Hidden>, mut commands: Commands| {
        if hidden.0.fetch_add(1, Ordering::Relaxed) == 1 {
            commands.despawn(me);
        }
    };
    let seize = |controller: &mut Controller, hidden: Res<Hidden>| {
        if hidden.0.fetch_add(1, Ordering::Relaxed) == 1 {
            controller.take_over();
        }
    };
    registry.behavior("seize", seize).unwrap();
    registry.behavior("cheat", cheat).unwrap();
    registry.behavior("gamble", gamble).unwrap();
    let text = r#"(
        maps: {"fair": (update: [walk(1)]), "foul": (sequence: [(update: [count(3)]), (update: [CALL])])},
        entities: [
            (components: {"Spot": ()}, maps: ["fair"]),
            (name: "b", components: {"Spot": (), "Controller": ()}, maps: ["foul"]),
        ],
    )"#;
    let [mut game, _] = games_with(&registry, &text.replace("CALL", call), 0);
    game.resources_mut().insert(Hidden::default());
    let mut test = SelfTest::default();
    match (0..10).try_for_each(|_| test.tick(&mut game)) {
        Err(SelfTestError::Diverged(divergence)) => *divergence,
        other => panic!("{other:?}"),
    }
}

#[test]
fn it_names_the_first_tick_entity_and_component_that_differ() {
    assert_eq!(
        first_divergence("cheat()").to_string(),
        "tick 3 is not deterministic: two runs differ in `Spot` of `b` (1v1), which was (x: 0.0) and then (x: 1.0)"
    );
    let Divergence { tick, entity_name, difference, .. } = first_divergence("gamble()");
    assert_eq!((tick, entity_name.as_deref(), difference), (3, Some("b"), Difference::Existence));
}

#[test]
fn it_names_a_component_that_differs_in_what_files_do_not_show() {
    assert_eq!(
        first_divergence("seize()").to_string(),
        "tick 3 is not deterministic: two runs differ in `Controller` of `b` (1v1)"
    );
}

#[test]
fn a_sound_game_passes_and_plays_as_it_would_have() {
    let ([mut tested, _], [mut plain, _]) = (games(FARM, 0), games(FARM, 0));
    let mut test = SelfTest::default();
    for tick in 0..12 {
        for game in [&mut tested, &mut plain].into_iter().filter(|_| tick == 4) {
            [true, false].into_iter().for_each(|down| game.input_mut().key(Key::Space, down));
        }
        test.tick(&mut tested).unwrap();
        plain.tick().unwrap();
        assert_eq!(tested.hash(), plain.hash());
    }
    assert_eq!(Vec::from_iter(tested.drain_events().map(|event| event.name().as_str())), ["hit"]);
}
