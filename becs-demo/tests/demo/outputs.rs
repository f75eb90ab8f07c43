//! What the command line writes and prints harms nothing else.

use crate::support::Sandbox;

const GAME: &str = r#"(include: "lib.json", entities: [(name: "hen", prefab: "hen")])"#;

fn game() -> Sandbox {
    let folder = Sandbox::new();
    folder.write("game.ron", GAME);
    folder.write("lib.json", r#"{"prefabs": {"hen": {"components": {"Counter": 1}}}}"#);
    folder.write("log.jsonl", "");
    folder.write("mod.ron", r#"(relations: {"flock": ()}, patches: [(prefabs: {"hen": (components: {"Counter": 2})})], entities: [(relations: {"flock": "hen"})])"#);
    folder
}

#[test]
fn an_output_replaces_no_input_and_no_other_output() {
    let folder = game();
    folder.becs("run game.ron --ticks 1 --save game.save");
    for (arguments, words) in [
        ("run game.ron --save ./game.ron", "a file of the scene"),
        ("run game.ron --dump lib.json", "a file of the scene"),
        ("run game.ron --mod mod.ron --png mod.ron", "a file of the scene"),
        ("run game.ron --input log.jsonl --dump log.jsonl", "the input log"),
        ("run game.save --dump game.save", "the save that is being played"),
        ("run game.ron --save out --dump ./out", "the file of --save"),
        ("convert game.ron game.ron", "a file of the scene"),
        ("convert game.ron lib.json", "a file of the scene"),
    ] {
        assert!(folder.stderr(1, arguments).contains(words), "{arguments}");
    }
    assert_eq!((folder.read("game.ron"), folder.path("out").exists()), (GAME.into(), false));
    folder.becs("run game.save --ticks 1 --save game.save --input log.jsonl --record log.jsonl");
}

/// Not even the superuser can make a file there.
#[cfg(target_os = "linux")]
#[test]
fn an_unwritable_output_is_refused_before_the_first_tick() {
    let folder = game();
    assert!(
        folder
            .stderr(1, "run game.ron --save game.save --dump /proc/self/dump.json")
            .contains("cannot write")
    );
    assert!(!folder.path("game.save").exists());
}

#[test]
fn convert_leaves_nothing_that_would_not_load() {
    let folder = Sandbox::new();
    folder.write(
        "deep.ron",
        format!(r#"(maps: {{"m": (when: {}chance(){})}})"#, "all(".repeat(100), ", chance())".repeat(100)),
    );
    folder.write("deep.json", "{}");
    assert!(folder.stderr(1, "convert deep.ron deep.json").contains("would not load"));
    assert_eq!(
        (folder.read("deep.json"), std::fs::read_dir(folder.path("")).unwrap().count()),
        ("{}".into(), 2)
    );
}

#[test]
fn names_from_a_scene_are_escaped() {
    let (folder, name) = (Sandbox::new(), r#""a\u{1b}[2J\nhash: 0""#);
    folder.write("odd.ron", format!(r#"(events: {name}, prefabs: {{{name}: ()}}, entities: [(maps: "m")],
        maps: {{"m": (states: [(name: {name}, enter: [emit(event: {name}, to: host), spawn(prefab: {name}, at: (1, 1))], update: [integrate()])])}})"#));
    for arguments in ["run odd.ron --ticks 2", "explain odd.ron --entity 0 --tick 0", "graph odd.ron --map m"]
    {
        let printed = folder.becs(arguments) + &folder.stderr(0, arguments);
        assert!(
            printed.contains("[2J") && !printed.contains('\u{1b}') && !printed.contains("\nhash: 0\n"),
            "{printed}"
        );
    }
}

#[test]
fn mods_go_over_the_scene_and_a_dump_has_the_relations() {
    let folder = game();
    folder.becs("run game.ron --mod mod.ron --ticks 1 --dump dump.json");
    let entities = &folder.json("dump.json")["entities"];
    assert_eq!(
        (&entities[0]["components"]["Counter"], &entities[1]["relations"]["flock"]),
        (&2.into(), &"hen".into())
    );
}
