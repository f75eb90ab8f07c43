//! Fields, time, chance, spawning, sound and control.

use becs_std_behaviors::life::Health;
use becs_std_behaviors::space::{Position, Velocity};
use glam::Vec3;

use crate::support::{error, get, leaves, play, solo};

#[test]
fn add_stops_at_its_limit_and_compare_sees_it() {
    let scene = solo(
        r#""Health": ()"#,
        r#"states: [
            (name: "bleeding", update: [add(field: "Health.current", amount: -30, min: 0)],
             on: [(when: compare(field: "Health.current", at_most: 0), to: "dead")]),
            (name: "dead")]"#,
    );
    assert_eq!(leaves(&play(&scene, 4), "it"), ["bleeding"]);
    let game = play(&scene, 5);
    assert_eq!((get::<Health>(&game, "it").current, leaves(&game, "it")), (0.0, vec!["dead"]));
}

#[test]
fn a_spawn_gets_its_place_and_its_fields() {
    let game = play(
        r#"(maps: {"gun": (enter: [spawn(prefab: "shot", at: field("Position"), offset: (1, 0), set: {"Velocity.x": 7})])},
            prefabs: {"shot": (components: {"Position": (0, 0), "Velocity": (0, 2)})},
            entities: [(components: {"Position": (3, 4)}, maps: ["gun"])])"#,
        1,
    );
    let shots: Vec<_> =
        game.world().query::<(&Position, &Velocity)>().iter().map(|(p, v)| (p.0, v.0)).collect();
    assert_eq!(shots, [(Vec3::new(4.0, 4.0, 0.0), Vec3::new(7.0, 2.0, 0.0))]);
}

#[test]
fn bad_arguments_are_refused() {
    for (map, cause) in [
        (r#"enter: [set(field: "Health.current", to: true)]"#, "holds a number"),
        (r#"enter: [add(field: "Health.current", min: 2, max: 1)]"#, "`min` (2) is more than `max` (1)"),
        (r#"when: compare("Health.current")"#, "give `equals`"),
        (r#"when: compare(field: "Position", above: 1)"#, "only `equals` and `not_equals`"),
        (r#"when: chance(1.5)"#, "from 0 to 1"),
        (r#"update: [wait(-1)]"#, "cannot be negative"),
        (r#"update: [wait(seconds: 2, up_to: 1)]"#, "`up_to` is less"),
        (r#"enter: [sound(name: "a", pitch: 0)]"#, "more than 0"),
        (r#"enter: [add_tag("")]"#, "cannot be empty"),
    ] {
        let error = error(&solo(r#""Health": ()"#, map));
        assert!(error.contains(cause), "{map}: {error}");
    }
}
