//! Playing and recording input.

use becs_core::glam::Vec2;
use becs_core::{Options, Scene, Simulation};
use becs_demo::InputLog;

use crate::support::{Sandbox, active, input, load, open, play};

const PAD: &str = r#"(
    events: "ping",
    actions: {
        "jump": (), "move": (kind: vector), "gas": (kind: axis), "aim": (kind: pointer),
        "look": (kind: vector, unbounded: true), "zoom": (kind: axis, unbounded: true),
    },
    bindings: [
        {"jump": [key(space), mouse(left)], "move": [keys(up: w, right: d)], "aim": [pointer],
         "look": [motion()], "zoom": [wheel()]},
        {"jump": [pad(south)], "move": [stick(side: left, dead_zone: 0)], "gas": [trigger(side: right, dead_zone: 0)]},
    ],
    maps: {"m": (on: [
        (started: "jump", do: [add(field: "Health.current", amount: 1)]),
        (event: "ping", do: [add(field: "Health.current", amount: 10)]),
        (event: "sound", do: [set(field: "Health.max", to: field("event.volume"))]),
    ])},
    entities: [
        (name: "one", components: {"Controller": (player: 0), "Health": (current: 0)}, maps: "m"),
        (name: "two", components: {"Controller": (player: 1), "Health": (current: 0)}, maps: "m"),
    ],
)"#;

const EVERYTHING: &str = r#"
{"tick": 1, "key": "space"}
{"tick": 1, "key": "space"}
{"tick": 1, "key": "w", "down": true}
{"tick": 2, "key": "d", "down": true}
{"tick": 2, "pointer": [3, 0.1]}
{"tick": 2, "motion": [40, -7]}
{"tick": 2, "wheel": [0, 3]}
{"tick": 2, "player": 1, "stick": "left", "value": [0.5, 0]}
{"tick": 2, "player": 1, "trigger": "right", "value": 0.25}
{"tick": 3, "player": 1, "pad": "south", "down": true}
{"tick": 3, "player": 1, "stick": "left", "value": [7, 13]}
{"tick": 6, "pointer": null}
{"tick": 6, "mouse": "left"}
{"tick": 4, "event": "ping"}
{"tick": 5, "event": "ping.loud", "to": "two"}
{"tick": 5, "event": "sound", "payload": {"name": "moo", "volume": 0.5, "pitch": 1}, "to": "one"}
{"tick": 8, "player": 1, "actions": {"gas": -0.5, "move": [2, 3]}}
"#;

fn pad() -> Simulation {
    load(&Scene::from_ron(PAD).unwrap(), Options::default())
}

fn value(simulation: &Simulation, player: u8, action: &str) -> Vec2 {
    simulation.input().frame(player).vector(simulation.input().actions().get(action).unwrap())
}

#[test]
fn devices_reach_their_actions() {
    let mut simulation = pad();
    play(&mut simulation, EVERYTHING, 3);
    let values = [(0, "aim"), (0, "look"), (0, "zoom"), (1, "move"), (1, "gas")];
    let values = values.map(|(player, action)| value(&simulation, player, action).to_array());
    assert_eq!(values, [[3.0, 0.1], [40.0, -7.0], [3.0, 0.0], [0.5, 0.0], [0.25, 0.0]]);
    assert!(value(&simulation, 0, "move").abs_diff_eq(Vec2::splat(0.5_f32.sqrt()), 1e-6));
}

#[test]
fn an_action_keeps_its_value_until_it_is_changed() {
    let mut simulation = open("turnstile");
    let log = r#"{"tick": 2, "actions": {"pay": true}}
                 {"tick": 4, "actions": {"push": true}}
                 {"tick": 6, "actions": {"pay": false}}
                 {"tick": 7, "actions": {"pay": true}}"#;
    let mut log = input(&simulation, log);
    let states = [(); 8].map(|()| {
        log.play(&mut simulation, 1).unwrap();
        active(&simulation, "gate")[0]
    });
    assert_eq!(states, ["locked", "locked", "open", "open", "locked", "locked", "locked", "open"]);
}

#[test]
fn a_recording_replays_to_the_same_hash_at_every_tick() {
    let sandbox = Sandbox::new();
    sandbox.write("pad.ron", PAD);
    sandbox.write("log", EVERYTHING);
    sandbox.becs("pad.ron --ticks 10 --input log --record recorded --dump out");
    let health = |entity: usize| sandbox.json("out")["entities"][entity]["components"]["Health"].to_string();
    // Two taps, a click and a ping; a press and two pings.
    assert_eq!([health(0), health(1)], [r#"{"current":13.0,"max":0.5}"#, r#"{"current":21.0,"max":100.0}"#]);

    let (mut original, mut replay) = (pad(), pad());
    let (mut log, mut recording) = (input(&original, EVERYTHING), input(&replay, &sandbox.read("recorded")));
    for tick in 0..10 {
        log.play(&mut original, 1).unwrap();
        recording.play(&mut replay, 1).unwrap();
        assert_eq!(replay.hash(), original.hash(), "tick {tick}");
    }
    sandbox.becs("pad.ron --ticks 10 --input recorded --record again");
    assert_eq!(sandbox.read("again"), sandbox.read("recorded"));
}

#[test]
fn a_log_can_be_joined_at_any_tick() {
    for joined in 0..10 {
        let (mut whole, mut late) = (pad(), pad());
        let (mut from_start, mut from_middle) = (input(&whole, EVERYTHING), input(&late, EVERYTHING));
        from_start.play(&mut whole, joined).unwrap();
        play(&mut late, "", joined);
        for tick in joined..10 {
            from_start.play(&mut whole, 1).unwrap();
            from_middle.play(&mut late, 1).unwrap();
            let frames = |simulation: &Simulation| [0, 1].map(|player| simulation.input().frame(player));
            assert_eq!(frames(&late), frames(&whole), "tick {tick}, joined at {joined}");
        }
    }
}

#[test]
fn a_bad_line_is_refused_where_it_stands() {
    let simulation = pad();
    for (line, column, cause) in [
        (r#"{"tick": 1, "key": "spcae"}"#, 20, "did you mean `space`"),
        (r#"{"tick": 1, "actions": {"jmup": true}}"#, 25, "did you mean `jump`"),
        (r#"{"tick": 1, "actions": {"jump": 3}}"#, 33, "`true` or `false`"),
        (r#"{"tick": 1, "event": "ping", "to": "tow"}"#, 36, "did you mean `two`"),
        (r#"{"tick": 1, "event": "ping", "payload": 3}"#, 41, "has no payload"),
        (r#"{"tick": 1, "evnt": "ping"}"#, 13, "did you mean `event`"),
        (r#"{"tick": -1, "event": "ping"}"#, 10, "whole number"),
        (r#"{"event": "ping"}"#, 1, "missing key `tick`"),
        (r#"{"tick": 1}"#, 1, "exactly one of"),
        (r#"{"tick": 1, "key": "a", "mouse": "left"}"#, 1, "exactly one of"),
        (r#"{"tick": 1, "stick": "left"}"#, 1, "missing key `value`"),
        (r#"{"tick": 1, "key": "a", "player": 1}"#, 35, "`player` goes with"),
        (r#"{"tick": 1, "key": "a""#, 22, "EOF"),
    ] {
        let error = InputLog::parse("log", &format!("\n{line}\n"), &simulation).unwrap_err().to_string();
        assert!(error.starts_with(&format!("log:2:{column}: ")) && error.contains(cause), "{error}");
    }
}

#[test]
fn an_unknown_event_is_one_warning() {
    let simulation = pad();
    let log = ["pnig", "ping.loud", "pnig"].map(|name| format!(r#"{{"tick": 0, "event": "{name}"}}"#));
    let warnings = input(&simulation, &log.join("\n")).warnings(&simulation);
    assert_eq!(warnings.iter().map(|warning| warning.suggestion()).collect::<Vec<_>>(), [Some("ping")]);
}
