//! By every way of reaching a limit, exactly the limit passes and one more does not.

use std::time::Duration;

use becs_core::{Limits, Recipient, Simulation, Symbol};

use crate::cap::capped;
use crate::support::*;

/// Asks for so many of something.
type Ask = fn(&Limits, usize) -> Outcome<Simulation>;

#[test]
fn lowered_limits_are_exact() {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.nesting, limits.nodes_per_map, limits.scene_size) = (9000, 5, 20, 200);
    (limits.model_nodes, limits.maps_per_entity, limits.entities) = (30, 3, 100);
    (limits.spawns_per_tick, limits.commands_per_tick, limits.deliveries_per_tick) = (40, 250, 350);
    (limits.steps_per_stimulus, limits.catch_up_ticks) = (7, 2);
    capped(32, || assert_exact(&limits));
}

#[test]
#[ignore = "takes gigabytes"]
fn default_limits_are_exact() {
    // At its default, `tick_bytes` would stop some of these first.
    let mut limits = Limits::default();
    limits.tick_bytes = usize::MAX;
    capped(8192, || assert_exact(&limits));
}

#[test]
fn the_defaults_are_those_of_the_manual() {
    let (manual, limits) = (include_str!("../../../docs/limits.md"), format!("{:#?}", Limits::default()));
    for (name, default) in limits.lines().filter_map(|line| line.trim_matches([' ', ',']).split_once(": ")) {
        let row = manual.lines().find_map(|line| line.strip_prefix(&format!("| `{name}` | ")));
        let written = row.unwrap_or_else(|| panic!("`{name}` has no row")).split(' ').next().unwrap();
        assert_eq!(written.replace(',', ""), default, "{name}");
    }
}

fn assert_exact(limits: &Limits) {
    let refused: [(&str, usize, &[Ask]); 10] = [
        ("file_bytes", limits.file_bytes as usize, &[bytes_in_two_files]),
        (
            "nesting",
            limits.nesting,
            &[nested_nodes, nested_maps, nested_prefabs, nested_files, nested_states],
        ),
        ("nodes_per_map", limits.nodes_per_map, &[nodes, included_nodes, states]),
        ("scene_size", limits.scene_size, &[calls_in_two_scenes]),
        ("model_nodes", limits.model_nodes, &[|limits, count| load_model(limits, &"{},".repeat(count))]),
        ("maps_per_entity", limits.maps_per_entity, &[written_maps, added_maps, saved_maps]),
        ("entities", limits.entities as usize, &[written_entities, spawned_entities, saved_entities]),
        ("spawns_per_tick", limits.spawns_per_tick, &[|limits, count| calls(limits, count, r#"spawn("p")"#)]),
        (
            "commands_per_tick",
            limits.commands_per_tick,
            &[|limits, count| calls(limits, count, r#"remove("Age")"#)],
        ),
        ("deliveries_per_tick", limits.deliveries_per_tick, &[delayed_events, broadcasts]),
    ];
    for (name, limit, ways) in refused {
        for (way, ask) in ways.iter().enumerate() {
            ask(limits, limit).unwrap_or_else(|error| panic!("`{name}` is too strict in way {way}: {error}"));
            assert_stopped_by(name, &format!("way {way} past `{name}`"), ask(limits, limit + 1));
        }
    }

    let (most_steps, most_ticks) = (limits.steps_per_stimulus as usize, limits.catch_up_ticks);
    for excess in [0, 1] {
        assert_eq!(steps(limits, most_steps + excess).unwrap().report().loops.len(), excess);
        assert_eq!(waves(limits, most_steps + excess).unwrap().report().postponed_commits, excess as u64);
    }
    for seconds in [u64::from(most_ticks), u64::from(most_ticks) + 1, u64::MAX] {
        let mut simulation = load(limits, "tick_rate: 1").unwrap();
        simulation.advance(Duration::from_secs(seconds)).unwrap();
        simulation.advance(Duration::ZERO).unwrap();
        assert_eq!(simulation.ticks(), u64::from(most_ticks));
    }
}

#[test]
fn a_file_outside_the_scenes_folder_needs_leave() {
    let files = [("in/a.ron", r#"(include: "../b.ron")"#), ("b.ron", "()")];
    let (files, mut limits) = (files.map(|(name, text)| (name.into(), text.into())), Limits::default());
    capped(32, || {
        assert_stopped_by("leave_scene_folder", "an include", load_files(&limits, &files));
        limits.leave_scene_folder = true;
        load_files(&limits, &files).unwrap();
    });
}

fn bytes_in_two_files(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let first = r#"(include: "b.json")"#.to_owned();
    let second = " ".repeat(count - first.len() - 2) + "{}";
    load_files(limits, &[("a.ron".into(), first), ("b.json".into(), second)])
}

fn nested_nodes(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let map = "(states: [".repeat(count - 1) + "()" + &"])".repeat(count - 1);
    run(load(limits, &format!(r#"maps: {{"m": {map}}}, entities: [(maps: "m")]"#))?, 1)
}

fn nested_maps(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let maps = list(count - 1, |index| format!(r#""m{}": (include: "m{index}")"#, index + 1));
    load(limits, &format!(r#"maps: {{"m0": (), {maps}}}"#))
}

fn nested_prefabs(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let prefabs = list(count, |index| format!(r#""p{}": (prefab: "p{index}")"#, index + 1));
    load(limits, &format!(r#"prefabs: {{"p0": (), {prefabs}}}"#))
}

fn nested_files(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let text = |index| if index < count { format!(r#"(include: "{}.ron")"#, index + 1) } else { "()".into() };
    load_files(limits, &Vec::from_iter((0..=count).map(|index| (format!("{index}.ron"), text(index)))))
}

fn nested_states(limits: &Limits, count: usize) -> Outcome<Simulation> {
    run(load_chart(limits, &("<state>".repeat(count - 1) + &"</state>".repeat(count - 1)))?, 1)
}

fn nodes(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let children = "(),".repeat(count - 1);
    run(load(limits, &format!(r#"maps: {{"m": (parallel: [{children}])}}, entities: [(maps: "m")]"#))?, 1)
}

fn included_nodes(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let includes = r#""one","#.repeat(count - 1);
    load(limits, &format!(r#"maps: {{"one": (parallel: [()]), "m": (include: [{includes}])}}"#))
}

fn states(limits: &Limits, count: usize) -> Outcome<Simulation> {
    run(load_chart(limits, &"<state/>".repeat(count - 1))?, 1)
}

/// Each scene has one node, and its calls.
fn calls_in_two_scenes(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let mut simulation =
        load(limits, &format!(r#"maps: {{"a": (enter: [{}])}}"#, "stop(),".repeat(count - 3)))?;
    simulation.load(&becs_core::Scene::from_ron(r#"(maps: {"b": (enter: [stop()])})"#)?)?;
    Ok(simulation)
}

fn written_maps(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let names = list(count, |index| format!(r#""m{index}""#));
    load(limits, &format!("maps: {{{}}}, entities: [(maps: [{names}])]", names.replace(',', ": (),")))
}

fn added_maps(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let maps = list(count - 1, |index| format!(r#""m{index}": ()"#));
    let calls = list(count - 1, |index| format!(r#"add_map("m{index}")"#));
    run(load(limits, &format!(r#"maps: {{{maps} "m": (enter: [{calls}])}}, entities: [(maps: "m")]"#))?, 1)
}

fn saved_maps(limits: &Limits, count: usize) -> Outcome<Simulation> {
    saved(limits, |raised| added_maps(raised, count))
}

fn written_entities(limits: &Limits, count: usize) -> Outcome<Simulation> {
    load(limits, &format!("entities: [(count: {}), ()]", count - 1))
}

fn spawned_entities(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let spawner = r#"maps: {"m": (enter: [spawn("p")])}, prefabs: {"p": ()}"#;
    run(load(limits, &format!(r#"{spawner}, entities: [(maps: "m"), (count: {})]"#, count - 2))?, 1)
}

fn saved_entities(limits: &Limits, count: usize) -> Outcome<Simulation> {
    saved(limits, |raised| written_entities(raised, count))
}

/// Loads the save of a host that allows more.
fn saved(limits: &Limits, make: impl FnOnce(&Limits) -> Outcome<Simulation>) -> Outcome<Simulation> {
    let mut raised = limits.clone();
    (raised.entities, raised.maps_per_entity) = (limits.entities + 1, limits.maps_per_entity + 1);
    let (save, mut simulation) = (make(&raised).unwrap().save().unwrap(), empty(limits));
    simulation.load_save(&save)?;
    Ok(simulation)
}

/// Runs one tick in which a crowd makes `call` so many times.
fn calls(limits: &Limits, count: usize, call: &str) -> Outcome<Simulation> {
    let maps = format!(r#""ten": (update: [{}]), "one": (update: [{call}])"#, list(10, |_| call.into()));
    let entities = format!(r#"(count: {}, maps: "ten"), (count: {}, maps: "one")"#, count / 10, count % 10);
    run(
        load(
            limits,
            &format!(r#"events: "e", prefabs: {{"p": ()}}, maps: {{{maps}}}, entities: [{entities}]"#),
        )?,
        1,
    )
}

fn delayed_events(limits: &Limits, count: usize) -> Outcome<Simulation> {
    calls(limits, count, r#"emit(event: "e", after: 100)"#)
}

fn broadcasts(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let mut simulation = load(
        limits,
        r#"events: "e", maps: {"m": (on: [(event: "e")])}, entities: [(name: "first", maps: "m"), (count: 49, maps: "m"), ()]"#,
    )?;
    let (event, first) = (Symbol::new("e"), simulation.entity("first").unwrap());
    (0..count / 50).for_each(|_| simulation.send_named(Recipient::Everyone, event));
    (0..count % 50).for_each(|_| simulation.send_named(first, event));
    run(simulation, 1)
}

/// An event sets off so many raised events, each of which sets off the next.
fn steps(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let more = format!(r#"compare(field: "Counter", at_most: {})"#, count - 1);
    let handler = format!(r#"(event: "e", when: {more}, do: [add(field: "Counter", amount: 1), emit("e")])"#);
    let entity = r#"(components: {"Counter": 0}, maps: "m")"#;
    let mut simulation =
        load(limits, &format!(r#"events: "e", maps: {{"m": (on: [{handler}])}}, entities: [{entity}]"#))?;
    simulation.send_named(Recipient::Everyone, Symbol::new("e"));
    run(simulation, 1)
}

/// So many entities leave in one commit, each despawned by the exit of the last.
fn waves(limits: &Limits, count: usize) -> Outcome<Simulation> {
    let link = |index| format!(r#"(name: "e{}", maps: "m", with: {{"": [named("e{index}")]}})"#, index + 1);
    let map = r#"(target: named("e0"), exit: [despawn(target)])"#;
    let members = format!(r#"maps: {{"m": {map}}}, entities: [(name: "e0"), {}]"#, list(count - 1, link));
    let mut simulation = load(limits, &members)?;
    simulation.despawn(simulation.entity(&format!("e{}", count - 1)).unwrap());
    run(simulation, 1)
}
