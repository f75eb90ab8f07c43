//! The commands, through the real binary.

use std::process::Stdio;

use serde_json::json;

use crate::support::Sandbox;

const NEST: &str = r#"(
    events: "hatch",
    maps: {
        "hen": (states: [
            (name: "sitting", on: [(event: "hatch", do: [spawn("chick"), spawn("chick")], to: "proud")]),
            (name: "proud", update: [regenerate(60)]),
        ]),
    },
    prefabs: {"chick": (set: {"Health.max": random(1, 9)}, components: {"Health": ()})},
    entities: [(name: "hen", components: {"Health": (current: 10)}, maps: "hen")],
)"#;

fn nest() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("nest.ron", NEST);
    sandbox.write("log", r#"{"tick": 2, "event": "hatch"}"#);
    sandbox
}

#[test]
fn a_run_reports_what_it_did_and_dumps_the_world() {
    let sandbox = nest();
    let output = sandbox.becs("run nest.ron --headless --ticks 5 --input log --dump out.json");
    assert!(output.contains("entities: 1 at the start, 2 spawned, 0 despawned, 3 at the end"), "{output}");
    let row = output.lines().find(|line| line.starts_with("regenerate")).unwrap();
    assert_eq!(row.split_whitespace().take(3).collect::<Vec<_>>(), ["regenerate", "3", "3"]);

    let dump = sandbox.json("out.json");
    let health = json!({"Health": {"current": 13.0, "max": 100.0}});
    assert_eq!(dump["tick"], 5);
    assert_eq!(
        dump["entities"][0],
        json!({"id": 0, "name": "hen", "components": health, "active": ["proud"]})
    );
    assert_eq!((&dump["entities"][2]["id"], &dump["entities"][2]["name"]), (&json!(2), &json!(null)));
}

#[test]
fn only_the_seed_and_the_input_change_the_hash() {
    let sandbox = nest();
    let hash = sandbox.hash("run nest.ron --input log --ticks 300");
    for same in ["", "--threads 8", "--reference", "--no-simd", "--seed 0"] {
        assert_eq!(sandbox.hash(&format!("nest.ron --input log {same}")), hash, "{same}");
    }
    assert_ne!(sandbox.hash("run nest.ron --input log --seed 1"), hash);
    assert_ne!(sandbox.hash("run nest.ron"), hash);
}

#[test]
fn skips_and_cut_loops_are_named() {
    let sandbox = Sandbox::new();
    let scene = r#"(
        maps: {"m": (update: [regenerate()], states: [(name: "a", on: [(to: "b")]), (name: "b", on: [(to: "a")])])},
        entities: [(maps: "m")],
    )"#;
    sandbox.write("loop.ron", scene);
    let output = sandbox.becs("run loop.ron --ticks 4");
    assert!(
        output.contains("4 of `regenerate` in m (loop.ron:2:31): the entity lacks a component"),
        "{output}"
    );
    assert!(output.contains("cut loops: 4\n  2 in m/a\n  2 in m/b"), "{output}");
}

#[test]
fn check_reports_every_file() {
    let sandbox = nest();
    sandbox.write("typo.ron", NEST.replace("regenerate", "regenrate"));
    assert_eq!(sandbox.becs("check nest.ron turnstile"), "nest.ron: ok, 1 entity\nturnstile: ok, 1 entity\n");
    let errors = sandbox.stderr(1, "check typo.ron nest.ron absent.json turnstil");
    for part in
        ["typo.ron:6:38", "did you mean `regenerate`", "`absent.json`", "did you mean `turnstile`", "3 files"]
    {
        assert!(errors.contains(part), "{part} in {errors}");
    }
}

#[test]
fn a_converted_scene_runs_the_same() {
    let sandbox = nest();
    let chart =
        r#"<scxml><state id="a"><transition event="hatch" target="b"/></state><state id="b"/></scxml>"#;
    sandbox.write("chart.scxml", chart);
    for source in ["nest.ron", "chart.scxml", "turnstile"] {
        sandbox.becs(&format!("convert {source} there.json"));
        sandbox.becs("convert there.json back.ron");
        let [first, there, back] = [source, "there.json", "back.ron"]
            .map(|scene| sandbox.hash(&format!("{scene} --input log --ticks 9")));
        assert_eq!([there, back], [first, first], "{source}");
    }
}

#[test]
fn a_failed_conversion_leaves_the_old_file() {
    let sandbox = nest();
    sandbox.write("typo.ron", NEST.replace("to: \"proud\"", "to: \"prod\""));
    assert!(sandbox.stderr(1, "convert typo.ron nest.ron").contains("typo.ron:5:"));
    assert_eq!(sandbox.read("nest.ron"), NEST);
    assert!(sandbox.stderr(1, "convert nest.ron nest.scxml").contains("read but not written"));
    assert!(!sandbox.path("nest.scxml").exists());
}

#[test]
fn lists_start_each_line_with_a_name() {
    let sandbox = Sandbox::new();
    let names = |subject: &str| -> Vec<String> {
        let list = sandbox.becs(&format!("list {subject}"));
        list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
    };
    let has = |subject, name: &str| names(subject).iter().any(|listed| listed == name);
    assert!(
        has("", "turnstile") && has("behaviors", "wait") && has("behaviors", "all") && has("events", "sound")
    );
    assert!(has("components", "Health") && !has("behaviors", "Health") && !has("components", "wait"));
    assert!(has("systems", "collide") && !has("behaviors", "collide") && !has("systems", "wait"));
    assert!(has("parts", "std.attack") && names("parts").iter().all(|name| name.starts_with("std.")));
    assert!(sandbox.becs("list parts").contains("approach(arrive: 0.9)"));
    assert!(sandbox.becs("list scenes").contains("  The smallest state machine"));
}

#[test]
fn graph_draws_in_either_language() {
    let sandbox = nest();
    let dot = sandbox.becs("graph nest.ron --map hen");
    assert!(dot.starts_with("digraph") && dot.contains("sitting") && dot.contains("hatch / spawn"), "{dot}");
    let mermaid = sandbox.becs("graph nest.ron --map hen --format mermaid");
    assert!(
        !mermaid.contains("digraph") && mermaid.contains("-->") && mermaid.contains("proud"),
        "{mermaid}"
    );
    assert!(sandbox.stderr(1, "graph nest.ron --map hem").contains("did you mean `hen`"));
}

#[test]
fn names_and_text_in_a_diagram_stay_text() {
    let sandbox = Sandbox::new();
    let scene = r#"(events: "TEXT", maps: {"m": (states: [
        (name: "TEXT", draw: [text(text: "TEXT")], on: [(event: "TEXT", to: "other")]), (name: "other"),
    ])})"#;
    sandbox.write("odd.ron", scene.replace("TEXT", r#"x\"]-->y<b>"#));
    let dot = sandbox.becs("graph odd.ron --map m");
    assert_eq!(dot.matches(r#"\"]-->y<b>"#).count(), 3, "{dot}");
    assert!(!dot.contains(r#"x"]"#) && !dot.contains(r#"x\\"]"#), "{dot}");
    let mermaid = sandbox.becs("graph odd.ron --map m --format mermaid");
    assert_eq!(mermaid.matches("#34;#93;#45;#45;#62;y#60;b#62;").count(), 3, "{mermaid}");
    assert!(!mermaid.contains("<b>"), "{mermaid}");
}

#[test]
fn bad_usage_is_status_2() {
    let sandbox = nest();
    for usage in [
        "run nest.ron --threads 0",
        "run nest.ron --threads 99999999999",
        "run nest.ron --ticks -1",
        "run nest.ron --fast",
        "check",
        "list verbs",
        "explain nest.ron --tick 1",
    ] {
        assert!(sandbox.stderr(2, usage).starts_with("error: "), "{usage}");
    }
    assert!(sandbox.becs("--help").contains("explain"));
}

#[test]
fn a_path_that_cannot_be_used_is_status_1() {
    let sandbox = nest();
    for command in
        ["run nest.ron --dump", "run nest.ron --record", "run nest.ron --input", "convert nest.ron", "run"]
    {
        for path in ["absent/file.json", "nest.ron/file.json", "."] {
            let error = sandbox.stderr(1, &format!("{command} {path}"));
            assert!(error.contains(&format!("`{path}`")), "{command} {path}: {error}");
        }
    }
}

#[test]
fn a_mistyped_output_is_found_before_the_run() {
    let sandbox = nest();
    for option in ["--save", "--dump", "--png"] {
        let error = sandbox.stderr(1, &format!("run nest.ron --record recording {option} absent/file"));
        assert!(error.contains("there is no folder `absent`"), "{option}: {error}");
        assert!(!sandbox.path("recording").exists(), "it ran, with {option}");
    }
}

#[test]
fn a_closed_pipe_changes_no_status_and_loses_no_file() {
    let sandbox = nest();
    for (command, status) in [
        ("run nest.ron --dump out.json", 0),
        ("list behaviors", 0),
        ("--help", 0),
        ("explain nest.ron --entity hen --tick 0", 0),
        ("check nest.ron absent.ron", 1),
    ] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let ended = sandbox.command(command).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{command}");
    }
    assert_eq!(sandbox.json("out.json")["tick"], 300);
}

#[cfg(unix)]
#[test]
fn a_recording_into_a_closed_pipe_loses_no_other_file() {
    let sandbox = nest();
    let mut command = sandbox.command("run nest.ron --input log --record /dev/stdout --dump out.json");
    assert!(command.stdout(std::io::pipe().unwrap().1).status().unwrap().success());
    assert_eq!(sandbox.json("out.json")["tick"], 300);
}
