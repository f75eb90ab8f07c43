//! Mods: a scene laid over another, at load and under a running game.

use becs_core::{Scene, Snapshot};

use super::game::*;

const GAME: &str = r#"(
    resources: {"Journal": (lines: ["old"])},
    maps: {
        "hen": (states: [
            (name: "peck", update: [walk(1)], on: [(after: 99, to: "rest")]),
            (name: "rest", update: [walk(0)]),
        ]),
        "flap": (update: [walk(100)], exit: [note("landed")]),
    },
    prefabs: {
        "bird": (components: {"Spot": (), "Label": (text: "bird", hits: 1)}),
        "hen": (prefab: "bird", maps: "hen"),
        "duck": (components: {"Spot": ()}, maps: "hen"),
    },
    entities: [(name: "hen", prefab: "hen"), (name: "own", prefab: "hen", components: {"Label": (hits: 7)}), (name: "duck", prefab: "duck")],
)"#;

fn modded(patches: &[&str]) -> Scene {
    patches
        .iter()
        .fold(scene(GAME), |base, patch| base.overlay(scene(&format!("(patches: [({patch})])"))).unwrap())
}

fn label(game: &becs_core::Simulation, name: &str) -> Option<(String, i32)> {
    game.world().get::<&Label>(game.entity(name).unwrap()).ok().map(|label| (label.text.clone(), label.hits))
}

#[test]
fn patches_change_maps_in_the_order_given() {
    for (patches, step) in [
        (&[r#"maps: {"hen": (with: {"peck": [walk(2)]})}"#][..], 2.0),
        (
            &[
                r#"maps: {"hen": (with: {"peck": [walk(2)]})}"#,
                r#"maps: {"hen": (with: {"peck": [walk(3)]})}"#,
            ],
            3.0,
        ),
        (&[r#"maps: {"hen": (merge: {"peck": (update: [walk(10)])})}"#], 11.0),
        (
            &[
                r#"maps: {"hen": (replace: {"peck": (update: [walk(4)])})}"#,
                r#"maps: {"hen": (merge: {"hen/peck": (update: [walk(1)])})}"#,
            ],
            5.0,
        ),
        (&[r#"maps: {"hen": (remove: "peck")}"#], 0.0),
        (&[r#"maps: {"hen": (before: {"peck": [(name: "dash", update: [walk(6)])]})}"#], 6.0),
        (&[r#"prefabs: {"hen": (remove_maps: "hen", maps: "flap", set: {"Spot.x": 7})}"#], 107.0),
    ] {
        for mut game in engines(&registry()) {
            game.load(&modded(patches)).unwrap();
            run(&mut game, 1);
            assert_eq!(x(&game, "hen"), step, "{patches:?}");
        }
    }
}

#[test]
fn a_patch_that_matches_nothing_names_it_and_changes_nothing() {
    for (patch, words) in [
        (r#"prefabs: {"hne": ()}"#, "unknown prefab `hne`; did you mean `hen`?"),
        (r#"maps: {"goose": ()}"#, "unknown map `goose`"),
        (r#"maps: {"hen": (remove: "pek")}"#, "unknown node `pek`; did you mean `peck`?"),
        (r#"maps: {"hen": (remove: "hen")}"#, "root"),
        (r#"maps: {"hen": (with: {"peck": [count(1)]})}"#, "no call of `count`"),
        (r#"prefabs: {"hen": (remove_components: "Label")}"#, "no component `Label` of its own"),
        (r#"prefabs: {"hen": (remove_maps: "flap")}"#, "no map `flap`"),
        (r#"resources: {"Diary": ()}"#, "unknown resource `Diary`"),
        (r#"resources: {"Journal": (line: [])}"#, "unknown key `line`"),
    ] {
        let [mut game, _] = games(GAME, 2);
        let before = game.hash();
        let outcome = game.reload(&modded(&[patch]));
        assert!(outcome.as_ref().is_err_and(|error| error.location().is_some()), "{patch}");
        assert_says(outcome, words);
        assert_eq!(game.hash(), before);
    }
}

#[test]
fn a_reload_brings_patches_to_the_living_and_takes_them_away_again() {
    let patch = r#"resources: {"Journal": (lines: ["new"])}, prefabs: {
        "bird": (components: {"Label": (text: "fowl", hits: 2)}),
        "hen": (maps: "flap", with: {"peck": [walk(5)]}),
    }"#;
    for mut game in games(GAME, 1) {
        let (chick, mut snapshot) = (game.spawn("hen").unwrap(), Snapshot::default());
        game.snapshot(&mut snapshot).unwrap();
        for _ in 0..2 {
            game.restore(&snapshot).unwrap();
            assert!(game.reload(&modded(&[patch])).unwrap().is_empty());
            assert_eq!(
                ["hen", "own"].map(|name| label(&game, name).unwrap()),
                [("fowl".into(), 2), ("fowl".into(), 7)]
            );
            run(&mut game, 1);
            assert_eq!(
                (x(&game, "hen"), x(&game, "duck"), game.world().get::<&Spot>(chick).unwrap().x),
                (106.0, 2.0, 105.0)
            );
            assert_eq!(journal(&game), ["new"]);
        }

        let save = game.save().unwrap();
        game.load_save(&save).unwrap();
        game.reload(&scene(GAME)).unwrap();
        run(&mut game, 1);
        assert_eq!((x(&game, "hen"), label(&game, "hen")), (107.0, Some(("bird".into(), 1))));
        assert_eq!(journal(&game)[1..], ["landed (reload)"; 3]);
    }
}

#[test]
fn a_reload_adds_and_removes_patched_components() {
    for mut game in games(GAME, 1) {
        game.reload(&modded(&[
            r#"prefabs: {"bird": (remove_components: "Label"), "duck": (components: {"Label": (hits: 3)})}"#,
        ]))
        .unwrap();
        assert_eq!([label(&game, "hen"), label(&game, "duck")], [None, Some((String::new(), 3))]);
    }
}

#[test]
fn a_later_load_cannot_patch_a_resource() {
    let [mut game, _] = games(GAME, 1);
    let patch = scene(r#"(patches: [(resources: {"Journal": ()})])"#);
    assert_says(game.load(&patch), "the resource `Journal` is already loaded");
}
