use becs_core::input::Key;
use becs_core::*;

use super::format_1::farm;
use super::game::*;

/// Reloads `text` with each pair's first replaced by its second.
fn edit(game: &mut Simulation, text: &str, changes: &[(&str, &str)]) -> Result<Vec<Warning>, Error> {
    let edited = changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "`{old}` is not in the scene");
        text.replace(old, new)
    });
    game.reload(&Scene::from_ron(&edited)?)
}

fn one_entity(map: &str) -> String {
    format!(
        r#"(tick_rate: 10, maps: {{"m": {map}}}, entities: [(name: "a", components: {{"Spot": ()}}, maps: ["m"])])"#
    )
}

#[test]
fn surviving_nodes_keep_their_state_and_take_the_new_arguments() {
    for mut game in games(FARM, 5) {
        let sibling = (r#"(name: "wake""#, r#"(name: "new", update: [count(50)]), (name: "wake""#);
        edit(&mut game, FARM, &[("[walk(1), count(6)]", "[count(5), walk(2)]"), sibling]).unwrap();
        assert_eq!(journal(&game), ["peck"; 3], "nothing entered or exited");
        run(&mut game, 3);
        // It had counted 3 of what are now 5 ticks; the dog keeps its target, its timer and its bone till tick 7.
        assert_eq!((x(&game, "hen"), leaves(&game, "hen")), (7.0, vec!["coop"]));
        assert_eq!((x(&game, "dog"), leaves(&game, "dog"), game.world().len()), (7.0, vec!["tired"], 5));
    }
}

#[test]
fn other_nodes_exit_under_the_old_map_and_what_they_own_goes() {
    let text = r#"(
        maps: {
            "m": (exit: [note("root")], states: [
                (name: "old", exit: [note("outer")], parallel: [(name: "in", enter: [keep("bone")], exit: [note("inner")])]),
            ]),
            "gone": (exit: [note("gone")]),
        },
        prefabs: {"bone": ()},
        entities: [(name: "a", maps: ["m", "gone"])],
    )"#;
    let new = r#"(
        maps: {"m": (exit: [note("no")], states: [(name: "new", enter: [note("new")], exit: [note("no")])])},
        entities: [(name: "a", maps: ["m"]), (name: "b", components: {"Spot": (x: 4)}), (count: 9)],
    )"#;
    for mut game in games(text, 1) {
        game.reload(&scene(new)).unwrap();
        assert_eq!(journal(&game), ["gone (reload)", "inner (reload)", "outer (reload)"]);
        assert_eq!((game.world().len(), x(&game, "b")), (2, 4.0), "only the new name is spawned");
        game.save().unwrap();
        run(&mut game, 1);
        assert_eq!((leaves(&game, "a"), &journal(&game)[3..]), (vec!["new"], &["new".to_owned()][..]));
    }
}

#[test]
fn a_sequence_that_loses_its_step_starts_again_and_does_not_fail() {
    let text =
        one_entity(r#"(sequence: [(enter: [note("first")]), (update: [count(50)], exit: [note("left")])])"#);
    for mut game in games(&text, 2) {
        edit(&mut game, &text, &[("count(50)", "walk(1)")]).unwrap();
        run(&mut game, 2);
        assert_eq!(journal(&game), ["first", "left (reload)", "first"]);
        assert_eq!(x(&game, "a"), 2.0);
    }
}

#[test]
fn a_shortened_timer_fires_and_a_new_watcher_does_not() {
    let text = one_entity(r#"(on: [(after: 9, do: [note("timer")])])"#);
    for mut game in games(&text, 20) {
        edit(&mut game, &text, &[("(after: 9", r#"(changed: "Spot", do: [note("moved")]), (after: 1"#)])
            .unwrap();
        run(&mut game, 20);
        assert_eq!(journal(&game), ["timer"]);
    }
}

#[test]
fn prefabs_and_variants_follow_even_after_a_save() {
    let text = FARM.replace(r#"(name: "egg""#, r#"(prefab: "runner"), (name: "egg""#);
    for (mut source, mut game) in games(&text, 3).into_iter().zip(engines(&registry())) {
        game.load_save(&source.save().unwrap()).unwrap();
        let hen = (r#"(name: "hen", "#, r#"(name: "hen", with: {"peck": [walk(5)]}, "#);
        edit(
            &mut game,
            &text,
            &[("walk(10)", "walk(20)"), ("walk(100)", "walk(200)"), ("x: -1", "x: -2"), hen],
        )
        .unwrap();
        run(&mut game, 1);
        assert_eq!(["hen", "runner", "stray"].map(|name| x(&game, name)), [6.0, 30.0, 300.0]);
        let (unnamed, bone) = (Entity::from_bits(1 << 32 | 4).unwrap(), game.spawn("bone").unwrap());
        assert_eq!([unnamed, bone].map(|entity| game.world().get::<&Spot>(entity).unwrap().x), [30.0, -2.0]);
    }
}

#[test]
fn overrides_that_part_ways_are_warned_of() {
    let text = r#"(maps: {"m": (update: [walk(1)])}, prefabs: {"p": (components: {"Spot": ()}, maps: ["m"]), "q": (prefab: "p")})"#;
    let [mut game, _] = games(text, 0);
    let warnings =
        edit(&mut game, text, &[(r#"prefab: "p""#, r#"prefab: "p", with: {"m": [walk(2)]}"#)]).unwrap();
    assert!(matches!(&warnings[..], [only] if only.message().contains("go on sharing")), "{warnings:?}");
}

#[test]
fn a_held_key_stays_held_when_actions_and_bindings_change() {
    let text = r#"(
        actions: {"duck": (), "jump": ()},
        bindings: {"jump": [key(space)]},
        maps: {"m": (on: [(started: "jump", do: [note("jump")]), (ended: "jump", do: [note("land")]), (started: "duck")])},
        entities: [(components: {"Controller": (player: 0)}, maps: ["m"])],
    )"#;
    for mut game in games(text, 1) {
        game.input_mut().key(Key::Space, true);
        run(&mut game, 1);
        let changes = [
            (r#""duck": (), "jump": ()"#, r#""jump": (), "fire": ()"#),
            ("[key(space)]", r#"[key(space)], "fire": [key(f)]"#),
            (r#"(started: "duck")"#, r#"(started: "fire", do: [note("fire")])"#),
        ];
        edit(&mut game, text, &changes).unwrap();
        game.input_mut().key(Key::F, true);
        run(&mut game, 2);
        game.input_mut().key(Key::Space, false);
        run(&mut game, 1);
        assert_eq!(journal(&game), ["jump", "fire", "land"]);
    }
}

#[test]
fn a_broken_scene_changes_nothing() {
    for (mut game, mut steady) in farm().into_iter().zip(farm()) {
        let renamed = (r#"(name: "tired")"#, r#"(name: "tired"), (name: "more")"#);
        for (change, words) in [
            (("walk(100)", "wakl(100)"), "wakl"),
            (("tick_rate: 10", "tick_rate: 20"), "already runs at 10"),
            (("key(space)", "stick(left)"), "<text>:8"),
            ((r#"(name: "hen", "#, "("), "unknown entity `hen`"),
        ] {
            assert_says(edit(&mut game, FARM, &[renamed, ("busy", "keen"), change]), words);
        }
        run(&mut game, 5);
        run(&mut steady, 5);
        assert_eq!(game.hash(), steady.hash());
    }
}
