//! Small files that ask for vast things. Without its limit, each would take far more than the cap.

use std::time::Instant;

use becs_core::Limits;

use crate::cap::capped;
use crate::support::*;

fn lowered() -> Limits {
    let mut limits = Limits::default();
    (limits.scene_size, limits.entities, limits.spawns_per_tick) = (10_000, 40_000, 10_000);
    (limits.commands_per_tick, limits.deliveries_per_tick) = (30_000, 30_000);
    limits
}

#[test]
fn scenes_that_multiply_stop_at_lowered_limits() {
    capped(64, || scenes_that_multiply(&lowered(), 1));
}

#[test]
fn games_that_multiply_stop_at_lowered_limits() {
    capped(64, || games_that_multiply(&lowered(), 1));
}

#[test]
#[ignore = "takes gigabytes"]
fn scenes_and_games_that_multiply_stop_at_the_default_limits() {
    capped(8192, || scenes_that_multiply(&Limits::default(), 10));
    capped(4096, || games_that_multiply(&Limits::default(), 10));
}

/// The maps `m0`, which is `first`, to `m{levels}`, each of which is `twice` with `@` for the one before.
fn doubling(first: &str, twice: &str, levels: usize) -> String {
    let level = |index| format!(r#""m{}": {}"#, index + 1, twice.replace('@', &format!(r#""m{index}""#)));
    format!(r#""m0": {first}, {}"#, list(levels, level))
}

fn scenes_that_multiply(limits: &Limits, scale: usize) {
    let (long, many) = ("x".repeat(200_000 * scale), 2000 * scale);
    let doubled = |first: &str, levels| doubling(first, "(include: [@, @])", levels);
    let (branching, short_text) = ("(parallel: [(include: @), (include: @)])", r#"(draw: [text("x")])"#);
    let conditions = format!("(on: [(when: all({}))])", "chance(),".repeat(many));
    let override_with = |text: &str, count| {
        let calls = list(count, |index| format!(r#"text(text: "{text}", key{index}: 0)"#));
        format!(r#"{} "m": (include: "m11", with: {{"": [{calls}]}})"#, doubled(short_text, 11))
    };
    for (what, limit, maps) in [
        ("doubling nodes", "nodes_per_map", doubling("()", branching, 30)),
        ("doubling nothing", "scene_size", doubled("()", 30)),
        ("doubling calls", "scene_size", doubled(short_text, 30)),
        ("doubling a long text", "scene_size", doubled(&format!(r#"(draw: [text("{long}")])"#), 11)),
        ("doubling conditions", "scene_size", doubled(&conditions, 11)),
        ("a long name", "scene_size", format!(r#""{long}": (parallel: [{}])"#, "(),".repeat(4000))),
        ("a long override", "scene_size", override_with(&long, 1)),
        ("many overrides", "scene_size", override_with("y", many)),
    ] {
        // The maps before the last one that doubles must fit.
        let mut limits = limits.clone();
        limits.scene_size *= if limit == "nodes_per_map" { 3 } else { 1 };
        assert_stopped_by(limit, what, load(&limits, &format!("maps: {{{maps}}}")));
    }

    let clips = format!(r#"prefabs: {{"p": (components: {{"Clips": {{"{long}": (seconds: 1)}}}})}}"#);
    let copies = format!("{clips}, entities: [{}]", r#"(prefab: "p"),"#.repeat(many));
    assert_stopped_by("scene_size", "a large prefab", load(limits, &copies));
}

#[test]
fn a_chart_of_too_many_regions_that_wait_for_each_other_is_refused_before_it_is_built() {
    let finishing =
        String::from_iter((0..1000).map(|index| format!("<state id='s{index}'><final/></state>")));
    let regions = format!("<parallel id='p'><transition event='*'/>{finishing}</parallel>");
    capped(32, || assert_stopped_by("scene_size", "the regions", load_chart(&Limits::default(), &regions)));
}

#[test]
fn files_that_include_each_other_many_times_are_read_once() {
    let text = |next| format!(r#"(include: ["{next}.ron", "./{next}.ron"], entities: [()])"#);
    let mut files = Vec::from_iter((0..30).map(|index| (format!("{index}.ron"), text(index + 1))));
    files.push(("30.ron".into(), "()".into()));
    capped(8, || assert_eq!(load_files(&Limits::default(), &files).unwrap().world().len(), 30));
}

#[test]
fn what_a_format_would_copy_is_bounded() {
    let (limits, children) = (Limits::default(), Vec::from_iter(1..=2000));
    let nodes =
        format!(r#"{{"name": "{}", "children": {children:?}}}, {}"#, "x".repeat(200_000), "{},".repeat(2000));
    let namespaces = String::from_iter((0..6000).map(|index| format!(" xmlns:n{index}='urn:{index}'")));
    let states = format!("<state {namespaces}>{}</state>", "<x:y xmlns:x='urn:x'/>".repeat(20_000));
    capped(32, || {
        let message = |outcome: Outcome<_>| outcome.map(drop).unwrap_err().to_string();
        assert!(message(load_model(&limits, &nodes)).contains("a node's name can have 1024 bytes"));
        assert!(message(load_chart(&limits, &states)).contains("a chart can declare 10000 namespaces"));
    });
}

fn games_that_multiply(limits: &Limits, scale: usize) {
    let (spawn, crowd) = (r#"spawn("p"),"#, 1500 * scale);
    let to_each = |call: &str| format!(r#"target: nearest("p"), each: true, update: [{call}]"#);
    let echo = r#"emit(event: "e", to: everyone)"#;
    // The second generation just fits in a tick.
    let brood = limits.spawns_per_tick.isqrt();
    for (what, limit, count, map) in [
        ("spawns that spawn", "spawns_per_tick", 1, format!("update: [{spawn}]")),
        ("spawns that spawn many", "spawns_per_tick", 1, format!("enter: [{}]", spawn.repeat(brood))),
        ("exits that spawn", "spawns_per_tick", 1, format!("enter: [despawn()], exit: [{spawn} {spawn}]")),
        ("a steady stream", "entities", limits.spawns_per_tick, r#"update: [spawn("stone")]"#.into()),
        ("a command for each pair", "commands_per_tick", crowd, to_each("despawn(target)")),
        ("an event for each pair", "deliveries_per_tick", crowd, to_each(r#"emit(event: "e", to: target)"#)),
        (
            "an echo",
            "deliveries_per_tick",
            2,
            format!(r#"enter: [{echo}], on: [(event: "e", do: [{echo}])]"#),
        ),
        (
            "events for a far future",
            "deliveries_per_tick",
            limits.spawns_per_tick,
            r#"update: [emit(event: "e", after: 1e6)]"#.into(),
        ),
    ] {
        let prefabs = r#""stone": (), "p": (components: {"Position": (0, 0), "Tags": ["p"]}, maps: "m")"#;
        let members = format!(
            r#"events: "e", maps: {{"m": ({map})}}, prefabs: {{{prefabs}}}, entities: [(count: {count}, prefab: "p")]"#
        );
        let is_bulky = limits.commands_per_tick > limits.tick_bytes / 64
            && ["commands_per_tick", "deliveries_per_tick"].contains(&limit);
        let (limit, start) = (if is_bulky { "tick_bytes" } else { limit }, Instant::now());
        assert_stopped_by(limit, what, run(load(limits, &members).unwrap(), 100));
        println!("{what}: stopped after {:.2?}", start.elapsed());
    }
}
