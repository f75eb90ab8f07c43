//! The tower defence, played through recorded clicks.

use becs_core::Datum;
use becs_core::hecs::Entity;

use crate::story::Story;

const WIN: &str = include_str!("logs/towers_win.jsonl");
const LOSE: &str = include_str!("logs/towers_lose.jsonl");

fn towers(story: &Story) -> Vec<Entity> {
    let all = story.game.world().iter().map(|entity| entity.entity());
    all.filter(|&entity| story.game.field(entity, "Tower.level").is_ok()).collect()
}

/// Each is a tick, a button and a place.
fn clicks(clicks: &[(u64, &str, f32, f32)]) -> String {
    let lines = clicks.iter().map(|(tick, button, x, y)| {
        format!(
            "{{\"tick\": {tick}, \"pointer\": [{x}, {y}]}}\n{{\"tick\": {tick}, \"mouse\": \"{button}\"}}\n"
        )
    });
    lines.collect()
}

#[test]
fn mixed_and_upgraded_towers_hold_for_ten_waves() {
    let mut story = Story::new("towers", WIN);
    let (_, waves) = story.watch(16_520, |story| story.whole("Game.wave"));
    assert_eq!(waves, Vec::from_iter(0..=10));
    assert_eq!((story.active("game"), story.whole("Game.lives")), (vec!["won"], 4));
    assert_eq!(story.sounds().last(), Some(&"triumph"));
}

#[test]
fn two_towers_lose_and_the_next_game_starts_afresh() {
    let mut story = Story::new("towers", &format!("{LOSE}{}", r#"{"tick": 6400, "key": "space"}"#));
    story.until(6400);
    assert_eq!((story.active("game"), story.whole("Game.wave"), towers(&story).len()), (vec!["lost"], 3, 2));
    story.until(6410);
    assert_eq!(["Game.gold", "Game.lives", "Game.wave"].map(|path| story.whole(path)), [110, 12, 0]);
    assert_eq!((story.active("game"), towers(&story).len()), (vec!["ready"], 0));
}

#[test]
fn a_tower_is_built_on_free_grass_upgraded_while_gold_lasts_and_sold() {
    let (road, grass) = ((4.0, 7.0), (6.3, 6.8));
    let plan = [
        (10, "left", road),
        (20, "left", grass),
        (30, "left", grass),
        (40, "left", grass),
        (50, "right", grass),
    ];
    let mut story = Story::new("towers", &clicks(&plan.map(|(tick, button, (x, y))| (tick, button, x, y))));
    assert_eq!(story.until(19).whole("Game.gold"), 110);
    let [tower] = towers(story.until(29))[..] else { panic!("one tower is built") };
    let read = |story: &Story| {
        ["Weapon.damage", "Weapon.range", "Weapon.rate"].map(|path| story.game.field(tower, path).unwrap())
    };
    assert_eq!(story.game.field(tower, "Position").unwrap(), Datum::Vector([6.0, 7.0, 0.0, 0.0]));
    assert_eq!((story.whole("Game.gold"), read(&story)), (75, [5.0_f32, 2.6, 2.0].map(Datum::from)));
    story.until(49);
    assert_eq!((story.whole("Game.gold"), read(&story)), (40, [8.5_f32, 2.6 + 0.35, 2.4].map(Datum::from)));
    assert_eq!((story.until(59).whole("Game.gold"), towers(&story).len()), (89, 0));
    assert_eq!(story.sounds(), ["built", "built", "refused", "sold"]);
}
