//! The manual's recipes, each with one actor that reacts and one that is exempt.

use becs_core::{Data, Scene};
use becs_std_behaviors::testing::{Play, Stage};
use becs_std_behaviors::{Health, Tag, Tags, Velocity};
use glam::Vec3;

const MANUAL: &str = include_str!("../../../docs/combat-and-items.md");

/// A stage on which the tag `it` has the map under a heading.
fn recipe(heading: &str, scene: &str) -> Stage {
    let (_, section) = MANUAL.split_once(heading).expect("the manual has that heading");
    let map = section.split("```").nth(1).and_then(|block| block.strip_prefix("ron")).unwrap();
    Stage::with_scene(becs_std_behaviors::registry(), Scene::from_ron(scene).unwrap()).bind("it", map)
}

fn holding(item: &str) -> Data {
    Data::from_ron(&format!(r#"(items: {{"{item}": 1}})"#)).unwrap()
}

fn is(play: &Play, name: &str, tag: &str) -> bool {
    play.get::<Tags>(name).has(Tag::new(tag))
}

/// Two lanes, at y = 0 and y = 1, with this letter at x = 2.
fn lanes(letter: char) -> String {
    format!(
        r##"(entities: [(maps: "level")], maps: {{"level": (enter: [board(rows: ["..{letter}..", "..{letter}.."],
            legend: {{".": (), "#": (solid: true), "x": (tags: ["thorns"])}})])}})"##
    )
}

#[test]
fn a_hex_makes_a_frog_for_a_time() {
    let mut play = recipe("become another kind", "()")
        .bind("witch", r#"(target: nearest(tag: "it"), each: true, enter: [strike(name: "hex", damage: 0)])"#)
        .actor("witch", [0.0, 0.0], "witch")
        .actor("hans", [1.0, 0.0], "it")
        .actor("nun", [2.0, 0.0], "it blessed")
        .start();
    play.step(120).expect_doing("hans", "frog").expect_doing("nun", "human");
    assert!(is(&play, "hans", "frog") && !is(&play, "hans", "human"));
    play.step(3).expect_doing("hans", "human");
    assert!(is(&play, "hans", "human") && !is(&play, "hans", "frog"));
}

#[test]
fn a_role_is_granted_and_removed() {
    let king = r#"(target: nearest(tag: "it"), each: true, enter: [strike(name: "dub", damage: 0)],
        on: [(after: 1, do: [strike(name: "dismiss", damage: 0)])])"#;
    let mut play = recipe("gain or lose a role", "()")
        .bind("king", king)
        .actor("king", [0.0, 0.0], "king")
        .actor("ann", [1.0, 0.0], "it")
        .actor("rob", [2.0, 0.0], "it thief")
        .start();
    assert!(!play.step(30).expect_doing("ann", "on duty").is_doing("rob", "on duty"));
    assert!(!play.step(35).is_doing("ann", "on duty") && !is(&play, "ann", "guard"));
}

#[test]
fn bystanders_cower_at_a_sword_fight_nearby() {
    let fencer = r#"(update: [act()], on: [(event: "impact", do: [announce(event: "brawl", tag: "bystander", within: 5)])])"#;
    let mut play = recipe("play a passive activity", r#"(events: "brawl")"#)
        .bind("fencer", fencer)
        .actor("armed", [0.0, 0.0], "fencer")
        .with("Inventory", holding("sword"))
        .actor("near", [4.0, 0.0], "it bystander")
        .actor("hero", [3.0, 0.0], "it bystander brave")
        .actor("unarmed", [9.0, 0.0], "fencer")
        .actor("far", [6.0, 0.0], "it bystander")
        .start();
    play.step(30).expect_doing("near", "cower").expect_doing("hero", "calm").expect_doing("far", "calm");
    play.step(60).expect_doing("near", "calm");
}

#[test]
fn running_into_a_wall_switches_the_legs_off_for_a_time() {
    let mut play = recipe("switch a capacity off", &lanes('#'))
        .actor("bare", [0.0, 0.0], "it")
        .actor("helmeted", [0.0, 1.0], "it")
        .with("Inventory", holding("helmet"))
        .start();
    play.step(30).expect_doing("bare", "dazed").expect_doing("helmeted", "legs");
    assert!(!play.is_doing("bare", "legs"));
    let ticks = play.step_until(60, |play| play.is_doing("bare", "legs"));
    assert!(ticks > 40, "it met the wall after 12 ticks or so, and is dazed for 60");
}

#[test]
fn thorns_cost_health_once() {
    let mut play = recipe("change a stat", &lanes('x'))
        .actor("barefoot", [0.0, 0.0], "it")
        .with("Health", Health::default())
        .with("Velocity", Velocity(Vec3::X * 4.0))
        .actor("shod", [0.0, 1.0], "it")
        .with("Health", Health::default())
        .with("Velocity", Velocity(Vec3::X * 4.0))
        .with("Inventory", holding("boots"))
        .start();
    play.step(60).expect_near("shod", [4.0, 1.0], 0.01);
    assert_eq!(["barefoot", "shod"].map(|name| play.get::<Health>(name).current), [80.0, 100.0]);
}
