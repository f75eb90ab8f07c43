//! `becs explain`.

use crate::support::Sandbox;

const YARD: &str = r#"(
    events: ["hurt", "die"],
    maps: {
        "dog": (states: [
            (name: "alive", on: [(event: "die", to: "dead"), (event: "hurt", do: [set(field: "Health.current", to: 5)])],
             reflexes: [
                (name: "flee", when: all([not(in_state(node: "dead")), compare(field: "Health.current", below: 10)]), update: [idle()]),
                (name: "bite", target: named("cat"), when: has(component: "Health", of: target), update: [idle()]),
                (name: "stare", target: named("cat"), update: [age()],
                 sequence: [(name: "crouch", update: [wait(1)]), (name: "leap")]),
                (name: "sleep"),
            ]),
            (name: "dead", enter: [despawn()], exit: [sound("thud")], parallel: [(name: "rot")]),
        ]),
        "mood": (utility: [
            (name: "glad", consider: [(input: value("Health.current"), range: (0, 100))], update: [idle()]),
            (name: "calm", weight: 0.5, update: [idle()]),
        ]),
    },
    entities: [(name: "rex", components: {"Health": (current: 80)}, maps: ["dog", "mood"]), (name: "cat"), (maps: "mood")],
)"#;

fn yard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("yard.ron", YARD);
    sandbox.write("log", "{\"tick\": 3, \"event\": \"hurt\"}\n{\"tick\": 6, \"event\": \"die\"}");
    sandbox
}

#[track_caller]
fn assert_says(entity: &str, tick: u64, lines: &[&str]) {
    let sandbox = yard();
    for engine in ["", "--reference"] {
        let output =
            sandbox.becs(&format!("explain yard.ron --input log --entity {entity} --tick {tick} {engine}"));
        for line in lines {
            assert!(output.contains(line), "`{line}` is not in {engine}\n{output}");
        }
    }
}

#[test]
fn every_idle_node_has_its_reason() {
    let lines = [
        "rex in tick 2",
        "+ stare (sequence): running, with target cat; entered in tick 0 on a choice",
        r#"- flee: its condition all([not(in_state(node: "dead")), compare(field: "Health.current", below: 10)]) is false"#,
        "below: 10) is false; it saw Health = (current: 80.0, max: 100.0)",
        "- bite: every candidate was rejected by has(",
        "of: target) on cat is false",
        "update: age() was skipped: the entity lacks a component",
        "update: wait(1) ran and is still running",
        "- leap: it waits until `crouch` is done",
        "- sleep: an earlier reflex, `stare`, won",
        "- dead (parallel): `alive` is the active state, and this one waits for `die`",
        "- rot: its parent is not active",
        // 0.8 with an inertia of 1.25.
        "- calm: it scored 0.5, and `glad` scored 1",
    ];
    assert_says("rex", 2, &lines);
}

#[test]
fn entries_and_exits_have_their_causes() {
    let lines = [
        "a handler fired on event `hurt`",
        "+ flee: running; entered in tick 3 on a choice",
        "- stare (sequence): an earlier reflex, `flee`, won; exited in tick 3 on a choice",
        "- glad: it scored 0.0625, and `calm` scored 0.5",
    ];
    assert_says("rex", 3, &lines);
}

#[test]
fn the_last_tick_of_an_entity_can_be_explained() {
    let lines =
        ["entered on event `die`", "commit: exited on a despawn", "despawned at the end of this tick"];
    assert_says("rex", 6, &lines);
    let error = yard().stderr(1, "explain yard.ron --input log --entity rex --tick 50");
    assert!(error.contains("`rex` was despawned in tick 6"), "{error}");
}

#[test]
fn an_entity_goes_by_name_or_id() {
    assert_says("2", 1, &["#2 in tick 1", "was skipped", "- glad: it scored 0, and `calm` scored 0.625"]);
    assert_says("#1", 0, &["cat in tick 0", "no maps"]);
    assert!(yard().stderr(1, "explain yard.ron --entity rez --tick 1").contains("did you mean `rex`"));
    assert!(yard().stderr(1, "explain yard.ron --entity 9 --tick 1").contains("no entity has the id 9"));
}

#[test]
fn time_and_switches_can_bar_a_choice() {
    let sandbox = Sandbox::new();
    let scene = r#"(
        maps: {"m": (parallel: [
            (reflexes: [(name: "zap", cooldown: 9, repeat: true), (name: "rest", update: [idle()])]),
            (reflexes: [(name: "dodge", when: in_state("rest")), (name: "swing", interruptible: false, update: [idle()])]),
            (fallback: [(name: "beg", update: [fail()]), (name: "steal", update: [idle()]), (name: "starve")]),
            (name: "lamp", enter: [switch_off("lamp")]),
            (name: "hunt", target: sender()),
        ])},
        entities: [(name: "imp", maps: "m")],
    )"#;
    sandbox.write("imp.ron", scene);
    for engine in ["", "--reference"] {
        let output = sandbox.becs(&format!("explain imp.ron --entity imp --tick 5 {engine}"));
        for line in [
            "- zap: it is cooling down; exited in tick 1",
            "- dodge: `swing` cannot be interrupted yet",
            "- beg: its turn is over, and `steal` has it",
            "- starve: it is tried only if `steal` fails",
            "- lamp: it is switched off",
            "- hunt: sender() ",
        ] {
            assert!(output.contains(line), "`{line}` is not in {engine}\n{output}");
        }
    }
}

#[test]
fn conditions_on_states_are_told_apart() {
    let sandbox = Sandbox::new();
    let scene = r#"(
        maps: {"m": (parallel: [
            (states: [(name: "unarmed"), (name: "armed")]),
            (reflexes: [
                (name: "punch", when: any(not(in_state("unarmed")), in_state("armed"))),
                (name: "rob", target: named("post"), when: any(not(in_state("unarmed")), in_state(node: "unarmed", of: target))),
                (name: "rest", update: [idle()]),
            ]),
        ])},
        entities: [(name: "imp", maps: "m"), (name: "post")],
    )"#;
    sandbox.write("imp.ron", scene);
    for engine in ["", "--reference"] {
        let output = sandbox.becs(&format!("explain imp.ron --entity imp --tick 2 {engine}"));
        for line in ["- punch: its condition any(", "- rob: every candidate was rejected by any("] {
            assert!(output.contains(line), "`{line}` is not in {engine}\n{output}");
        }
    }
}

#[test]
fn a_false_expression_is_given_part_by_part() {
    let sandbox = Sandbox::new();
    let scene = r#"(
        declare: (resources: {"Game": (gold: int(20))}),
        maps: {"shop": (reflexes: [(name: "buy", when: expr("Game.gold > 50")), (name: "wait")])},
        entities: [(name: "it", maps: "shop")],
    )"#;
    sandbox.write("scene.ron", scene);
    let told = sandbox.becs("explain scene.ron --entity it --tick 1");
    assert!(
        told.contains(
            r#"its condition expr("Game.gold > 50") is false (Game.gold = 20, Game.gold > 50 = false)"#
        ),
        "{told}"
    );
    sandbox.becs("run scene.ron --ticks 1 --dump out");
    assert_eq!(sandbox.json("out")["resources"]["Game"]["gold"], 20);
}

#[test]
fn the_events_that_arrive_are_told_with_what_came_of_them() {
    let sandbox = Sandbox::new();
    let scene = r#"(
        declare: (events: {"poke": (force: 0)}), events: "bell",
        maps: {
            "cat": (states: [
                (name: "nap", on: [(event: "bell", to: "fed"), (event: "poke", last: true, to: "up")]),
                (name: "up"), (name: "fed", when: expr("time > 9")),
            ]),
            "child": (enter: [emit(event: "bell", to: "cat"), emit(event: poke(force: 2), to: "cat"), emit(event: "bell", to: everyone)]),
        },
        prefabs: {"child": (maps: "child")},
        entities: [(name: "cat", maps: "cat"), (prefab: "child")],
    )"#;
    sandbox.write("cat.ron", scene);
    for engine in ["", "--reference"] {
        let told = sandbox.becs(&format!("explain cat.ron --entity cat --tick 1 {engine}"));
        let expected = [
            "event bell from child #1: not taken: cat/nap has a handler, but `fed` cannot be entered",
            "event poke (force: 2.0) from child #1: taken by `poke` to up of cat/nap",
            "event bell from child #1: not taken: a handler with `last` had already fired in this tick",
        ];
        assert_eq!(Vec::from_iter(told.lines().skip(1).take(3)), expected);
        assert!(told.contains("+ up: waiting;"), "{told}");
    }
}

const ROUNDS: &str = r#"(
    declare: (resources: {"Game": (lives: int(3), clock: 29.9, winner: None)}),
    maps: {"frog": (states: [(name: "round", states: [
        (name: "playing", on: [(after: 0.05, to: "lost")]),
        (name: "lost", update: [calc("Game.lives = Game.clock; Game.winner = self")], on: [(after: 5, to: "round")]),
    ])])},
    prefabs: {"frog": (maps: "frog")},
    entities: [(), (prefab: "frog")],
)"#;

#[test]
fn an_entity_is_found_by_its_prefab_with_its_history_and_the_members_that_it_saw() {
    let sandbox = Sandbox::new();
    sandbox.write("frog.ron", ROUNDS);
    let output = sandbox.becs("explain frog.ron --entity frog --tick 9 --history");
    for line in [
        "tick 3: entered frog/round/lost on",
        "frog #1 in tick 9",
        "playing: `lost` is the active state, and this one waits for `after 5 s`",
        "Game.lives = 30",
        "Game.clock = 29.9,",
        "Game.winner = \"frog #1\"",
    ] {
        assert!(format!("{},", output.replace('\n', ",")).contains(line), "`{line}` is not in\n{output}");
    }
    assert!(sandbox.becs("run frog.ron --ticks 9 --self-test").contains("self-test: 9 ticks gave the same"));
}

#[test]
fn a_sender_that_is_gone_is_still_called_by_its_prefab() {
    let sandbox = Sandbox::new();
    let shot = r#"(update: [emit(event: "hit", to: everyone), despawn()])"#;
    let maps = format!(r#"{{"shot": {shot}, "wall": (on: [(event: "hit", do: [despawn()])])}}"#);
    let entities = r#"[(name: "wall", maps: "wall"), (prefab: "shot")]"#;
    sandbox.write(
        "hit.ron",
        format!(
            r#"(events: "hit", maps: {maps}, prefabs: {{"shot": (maps: "shot")}}, entities: {entities})"#
        ),
    );
    let output = sandbox.becs("explain hit.ron --entity wall --tick 1");
    assert!(output.contains("hit from shot #1 (gone)"), "{output}");
}
