//! Actions, being hurt, death, blasts and projectiles.

use becs_core::{Scene, Simulation};
use becs_std_behaviors::testing::{Play, Stage};
use becs_std_behaviors::{Health, Instigator, Position, Velocity};
use glam::Vec3;

use crate::support::{assert_refused, error, get, leaves, listen, load, names, play, run};

/// `a` has one map, with `b` as its target, and `b`, one step along +x, has the other.
fn duel(a: &str, b: &str) -> Play {
    Stage::new(becs_std_behaviors::registry())
        .bind("a", &format!(r#"(target: named("b"), {a})"#))
        .bind("b", &format!("({b})"))
        .actor("a", [0.0, 0.0], "a")
        .with("Health", Health::default())
        .actor("b", [1.0, 0.0], "b")
        .with("Health", Health::default())
        .start()
}

fn health(play: &Play, name: &str) -> f32 {
    play.get::<Health>(name).current
}

#[test]
fn a_hit_lands_once_at_impact_and_the_next_waits_for_the_recovery() {
    let mut play =
        duel("repeat: true, update: [act(seconds: 0.5, impact: 0.2, recovery: 0.5, damage: 7)]", "");
    assert_eq!(play.step_until(99, |play| health(play, "b") < 100.0), 12);
    assert_eq!(play.step_until(99, |play| health(play, "b") < 93.0), 60);
    assert_eq!(health(&play, "b"), 86.0);
}

#[test]
fn a_target_that_has_stepped_away_or_behind_is_missed() {
    for (x, y, left) in [(1.4, 0.0, 93.0), (0.2, 1.0, 93.0), (1.6, 0.0, 100.0), (-0.2, 1.0, 100.0)] {
        let mut play = duel("update: [act(damage: 7)]", "");
        play.step(5).set("b", Position(Vec3::new(x, y, 0.0))).step(60);
        assert_eq!(health(&play, "b"), left, "at {x}, {y}");
    }
}

#[test]
fn a_continuous_effect_lasts_from_the_impact_to_the_end_and_is_told_once() {
    let mut play = duel(
        "update: [act(seconds: 1, impact: 0.5, recovery: 1, damage: 60, continuous: true)]",
        r#"on: [(event: "struck", do: [sound("ouch")])]"#,
    );
    assert_eq!(health(play.step(30), "b"), 100.0);
    assert_eq!(names(&listen(&mut play.simulation, 120)), ["ouch"]);
    assert!((health(&play, "b") - 70.0).abs() < 1e-3);
}

#[test]
fn an_impact_at_the_very_end_still_reaches_its_node() {
    let step = r#"(update: [act(seconds: 0.1, impact: 0.1)], on: [(event: "impact", do: [sound("thud")])])"#;
    let mut play = duel(&format!("sequence: [{step}, ()]"), "");
    assert_eq!(names(&listen(&mut play.simulation, 20)), ["thud"]);
}

/// `b` begins a blow of one second, and is struck at once for this much. Returns the tick of its impact.
fn riposte(choice: &str, damage: u32) -> Option<u32> {
    let b = format!(
        r#"include: "std.vulnerable", states: [(name: "alive", reflexes: [
            ({choice} target: named("a"), update: [act(seconds: 1, impact: 1, damage: 1)])])]"#
    );
    let mut play = duel(&format!("enter: [strike(damage: {damage})]"), &b);
    (1..200).find(|_| health(play.step(1), "a") < 100.0)
}

#[test]
fn being_hurt_interrupts_and_then_ends() {
    assert_eq!(riposte("", 0), Some(60));
    assert_eq!(riposte("", 5), Some(1 + 18 + 60));
}

#[test]
fn only_death_stops_the_uninterruptible() {
    assert_eq!(riposte(r#"include: "std.uninterruptible","#, 5), Some(60));
    assert_eq!(riposte(r#"include: "std.uninterruptible","#, 100), None);
}

#[test]
fn the_dead_stop_and_are_told_once() {
    let b = r#"include: "std.mortal", late_update: [walk()], on: [(event: "died", do: [sound("gasp")])],
        states: [(name: "alive", update: [avoid()])], target: named("a")"#;
    let mut play = duel("update: [strike(damage: 30)]", b);
    assert_eq!(names(&listen(&mut play.simulation, 30)), ["gasp"]);
    play.expect_doing("b", "dead").expect_near("b", [1.0 + 4.0 * 3.0 / 60.0, 0.0], 1e-4);
    assert_eq!((health(&play, "b"), play.get::<Velocity>("b").0), (0.0, Vec3::ZERO));
}

fn range(maps: &str, entities: &str) -> String {
    format!(
        r#"(maps: {{{maps}}}, entities: [{entities}], prefabs: {{
            "actor": (components: {{"Position": (0, 0), "Health": (), "Tags": ["actor"], "Instigator": ()}}),
            "arrow": (components: {{"Position": (0, 0), "Velocity": (0, 0), "Instigator": ()}}, maps: "arrow")}})"#
    )
}

const ARROW: &str = r#""arrow": (include: "std.projectile", with: {"": [strike(damage: 25)]})"#;

fn healths<const N: usize>(game: &Simulation, names: [&str; N]) -> [f32; N] {
    names.map(|name| get::<Health>(game, name).current)
}

#[test]
fn blasts_hit_all_in_the_area_and_add_up() {
    let game = play(
        &range(
            &format!(r#"{ARROW}, "bomb": (include: "std.blast")"#),
            r#"(count: 3, components: {"Position": (0, 0)}, maps: "bomb"), (name: "on", prefab: "actor"),
            (name: "edge", prefab: "actor", set: {"Position.x": 3}), (name: "out", prefab: "actor", set: {"Position.y": 3.1})"#,
        ),
        5,
    );
    assert_eq!(healths(&game, ["on", "edge", "out"]), [70.0, 70.0, 100.0]);
}

#[test]
fn a_projectile_spares_and_remembers_who_fired_it() {
    let maps = r#""archer": (target: named("second"), enter: [shoot("arrow")]),
        "blaming": (on: [(event: "struck", do: [set(field: "Instigator.entity", to: field("event.by"))])])"#;
    let entities = r#"(name: "archer", prefab: "actor", maps: "archer"),
        (name: "first", prefab: "actor", set: {"Position.y": 3}, maps: "blaming"),
        (name: "second", prefab: "actor", set: {"Position.y": 5})"#;
    let game = play(&range(&format!("{ARROW}, {maps}"), entities), 60);
    assert_eq!(healths(&game, ["archer", "first", "second"]), [100.0, 75.0, 100.0]);
    assert_eq!((get::<Instigator>(&game, "first").entity, game.world().len()), (game.entity("archer"), 3));
}

#[test]
fn senseless_actions_are_refused() {
    assert_refused(
        r#""Position": (0, 0)"#,
        &[
            ("update: [act(seconds: 1, impact: 2)]", "`impact` must come before"),
            ("update: [act(seconds: 1, impact: 1, continuous: true)]", "`impact` must come before"),
            ("update: [act(seconds: 0)]", "more than 0"),
            ("update: [act(damage: -1)]", "cannot be negative"),
            ("update: [act(view: 90)]", "radians"),
        ],
    );
}

#[test]
fn parts_are_included_and_give_way_to_a_scenes_own() {
    assert!(error(r#"(entities: [(maps: "std.pick")])"#).contains("add a map that includes it"));
    assert!(error(r#"(maps: {"m": (include: "std.pik")})"#).contains("did you mean `std.pick`"));
    let mut game = load(
        r#"(maps: {"std.pick": (states: [(name: "own")]), "m": (include: "std.pick")}, entities: [(name: "it", maps: "m")])"#,
    );
    run(&mut game, 1);
    assert_eq!(leaves(&game, "it"), ["own"]);

    let mut registry = becs_std_behaviors::registry();
    let mut refusal = |ron| registry.add_parts("mine.ron", ron).unwrap_err().to_string();
    assert!(refusal(r#"(maps: {"std.pick": ()})"#).contains("already a part"));
    assert!(refusal("(seed: 1)").contains("only `maps`"));
    assert!(refusal("(mapz: {})").contains("mine.ron:1:2"));
}

#[test]
fn the_manuals_wolf_kills_a_sheep_and_leaves_it() {
    let wolf = include_str!("../../../docs/combat-and-items.md").split("```").nth(1).unwrap();
    let scene = Scene::from_ron(&format!(r#"(bind: {{"wolf": "wolf"}}, maps: {{{}}})"#, &wolf[3..])).unwrap();
    let mut play = Stage::with_scene(becs_std_behaviors::registry(), scene)
        .bind("sheep", r#"(include: "std.mortal", states: [(name: "alive")])"#)
        .actor("wolf", [0.0, 0.0], "wolf")
        .with("Health", Health::default())
        .actor("sheep", [-4.0, 0.0], "sheep")
        .with("Health", Health::new(30.0))
        .start();
    assert!(!play.step(240).expect_doing("sheep", "dead").is_doing("wolf", "maul"));
}
