//! Crowds that are in many states at once, and maps at the sizes where the executor changes its ways.

use becs_core::*;

use crate::coverage::Coverage;
use crate::dice::Dice;
use crate::functions::{Heat, Level, Log};
use crate::hunts::hunt;
use crate::lockstep::Lockstep;
use crate::maps::machine;
use crate::records::{COUNTERS, churn};

const COMPONENTS: &str =
    r#"components: {"Log": (), "Heat": (), "Level": ()}, set: {"Log.hash": random(0, 1000000)}"#;

/// A ring of states that `guard` leaves.
fn ring(states: usize, guard: impl Fn(usize) -> String) -> String {
    let state = |index: usize| {
        let (next, guard) = ((index + 1) % states, guard(index));
        format!(r#"(name: "n{index}", update: [mix(k: {index})], on: [(when: {guard}, to: "n{next}")])"#)
    };
    format!("(states: [{}])", Vec::from_iter((0..states).map(state)).join(", "))
}

/// One region, of any of the kinds that games have many of.
fn region(dice: &mut Dice) -> String {
    let (key, once_in) = (dice.key(), dice.pick(&[3, 20, 200]));
    let children = |child: &dyn Fn(usize) -> String| Vec::from_iter((key..key + 3).map(child)).join(", ");
    match dice.below(7) {
        0 | 1 => ring(4, |_| format!("seldom(k: {once_in})")),
        2 => ring(3, |index| format!("rarely(k: {})", key + index)),
        3 => machine(dice).replacen(r#"group: "play", "#, "", 1),
        4 => format!(
            "(repeat: true, sequence: [{}])",
            children(&|k| format!("(update: [mix(k: {k}), climb(k: {k})])"))
        ),
        5 => format!(
            "(reflexes: [{}])",
            children(&|k| format!("(when: season(k: {k}), update: [mix(k: {k})])"))
        ),
        _ => {
            let option =
                |k| format!("(consider: [(input: mood(k: {k}), range: (0, 3))], update: [mix(k: {k})])");
            format!("(utility: [{}])", children(&option))
        }
    }
}

/// Eight regions on each of some hundred entities: in one map, as maps in one order, or in each entity's own.
fn crowd(seed: u64) -> Lockstep {
    let mut dice = Dice::new(seed);
    let mut maps = Vec::from_iter((0..8).map(|_| region(&mut dice)));
    if seed.is_multiple_of(3) {
        // Its handlers meet the regions' own.
        let on = r#"[(when: seldom(k: 100), to: "out"), (event: "ping", do: [why(k: 1)])]"#;
        let all = format!(r#"(name: "all", history: deep, on: {on}, parallel: [{}])"#, maps.join(",\n"));
        maps = vec![format!(r#"(states: [{all}, (name: "out", on: [(after: 0.2, to: "all")])])"#)];
    }
    let named = String::from_iter(maps.iter().enumerate().map(|(name, map)| format!("\"{name}\": {map},\n")));
    let text = format!(
        r#"(tick_rate: 10, events: ["ping"], maps: {{{named}}}, prefabs: {{"bare": ({COMPONENTS})}})"#
    );
    let mut lockstep = Lockstep::with_scene(seed, &text);
    for _ in 0..200 {
        let mut order = Vec::from_iter(0..maps.len());
        order.sort_by_cached_key(|_| if seed % 3 == 1 { dice.key() } else { 0 });
        for game in &mut lockstep.games {
            let entity = game.spawn("bare").unwrap();
            order.iter().for_each(|map| game.add_map(entity, &map.to_string()).unwrap());
        }
    }
    for _ in 0..6 {
        lockstep.run(7);
        let (entity, map) = (dice.pick(&lockstep.entities()), dice.below(maps.len()).to_string());
        let act = dice.below(5);
        lockstep.games.iter_mut().for_each(|game| match act {
            0 => game.despawn(entity),
            1 => game.remove_map(entity, &map).unwrap(),
            2 => game.control(entity, Control::Pause, &map).unwrap(),
            _ => game.send_named(Recipient::Everyone, "ping"),
        });
    }
    lockstep
}

/// A map for each two entities, which are spawned in turns.
fn many_maps(seed: u64) -> Lockstep {
    let map = |name| format!("\"{name}\": {},", ring(4, |index| format!("rarely(k: {})", name + index)));
    let mut lockstep =
        Lockstep::with_scene(seed, &format!("(maps: {{{}}})", String::from_iter((0..600).map(map))));
    for (index, name) in (0..).zip((0..600).chain(0..600)) {
        for game in &mut lockstep.games {
            let entity = game.world_mut().spawn((Log { hash: index }, Heat::default(), Level::default()));
            game.add_map(entity, &name.to_string()).unwrap();
        }
    }
    lockstep.run(6);
    lockstep
}

#[test]
fn crowds_in_many_states_play_the_same_by_every_fast_path() {
    let mut coverage = Coverage::default();
    let mut compacted = Lockstep::with_scene(0, COUNTERS);
    compacted.games.iter_mut().for_each(churn);
    compacted.run(2);
    let trials = crate::seeds(8).map(crowd).chain(crate::seeds(4).map(hunt));
    let trials = trials.chain((0..3).map(many_maps)).chain([compacted]);
    trials.for_each(|lockstep| coverage.note_fast_paths(&lockstep));
    if crate::seeds(1) == (0..crate::SEEDS) {
        assert_eq!(coverage.untaken_fast_paths(), [""; 0], "no scene took these");
    }
}

/// A region's slot is wider from 16 and from 4,096 nodes, and a map's sets take several words from 64.
#[test]
fn regions_of_any_number_of_states_play_the_same() {
    let mut limits = Limits::default();
    limits.nodes_per_map = 5000;
    for states in [15, 16, 70, 4095, 4096] {
        let ring = ring(states, |_| "seldom(k: 2)".into());
        let map = ring.replacen('(', &format!(r#"(initial: "n{}", "#, states - 3), 1);
        let text = format!(r#"(maps: {{"m": {map}}}, entities: [({COMPONENTS}, maps: "m", count: 4)])"#);
        Lockstep::with_limits(states as u64, &text, &limits).run(4);
    }
}

#[test]
fn forty_maps_on_an_entity_play_the_same() {
    let (mut limits, mut dice) = (Limits::default(), Dice::new(1));
    limits.maps_per_entity = 40;
    let maps = String::from_iter((0..40).map(|name| format!("\"{name}\": {},", region(&mut dice))));
    let names = Vec::from_iter((0..40).map(|name| name.to_string()));
    let entities = format!("[({COMPONENTS}, maps: {names:?}, count: 6)]");
    let text = format!(r#"(tick_rate: 10, events: ["ping"], maps: {{{maps}}}, entities: {entities})"#);
    Lockstep::with_limits(1, &text, &limits).run(12);
}

/// The executor asks a `parallel` after all its regions, and SCXML after the first that does not take the stimulus.
#[test]
fn a_trace_has_the_questions_in_the_order_of_the_leaves() {
    let regions = vec![ring(2, |_| "seldom(k: 3)".into()); 3].join(", ");
    let on = |k| format!(r#"on: [(when: seldom(k: {k}), to: "out")]"#);
    let (all, out) = (format!("({}, parallel: [{regions}])", on(9)), r#"(name: "out", final: true)"#);
    let map = format!("({}, states: [{all}, {out}])", on(20));
    let text = format!(r#"(maps: {{"m": {map}}}, entities: [({COMPONENTS}, maps: "m", count: 30)])"#);
    let mut lockstep = Lockstep::with_scene(1, &text);
    lockstep.start_tracing();
    lockstep.run(5);
    let [expected, found] = [0, 1].map(|index| lockstep.games[index].take_trace());
    assert!(expected.len() > 1000 && expected == found);
}

/// The places in a history are in written order, unless a reload has changed that.
#[test]
fn a_history_outlives_a_reload_that_reorders_its_regions() {
    let scene = |names: [&str; 2]| {
        let [one, other] = names
            .map(|name| ring(3, |_| "seldom(k: 3)".into()).replacen('(', &format!("(name: {name:?}, "), 1));
        let inside = format!(
            r#"(name: "in", history: deep, on: [(after: 0.2, to: "out")], parallel: [{one}, {other}])"#
        );
        let map = format!(r#"(states: [{inside}, (name: "out", on: [(after: 0.3, to: "in")])])"#);
        format!(r#"(tick_rate: 10, maps: {{"m": {map}}}, entities: [({COMPONENTS}, maps: "m", count: 9)])"#)
    };
    let mut lockstep = Lockstep::with_scene(1, &scene(["a", "b"]));
    lockstep.run(3);
    lockstep
        .all("the reload", |game| game.reload(&Scene::from_ron(&scene(["b", "a"])).unwrap()).is_ok())
        .unwrap();
    lockstep.run(12);
}

#[test]
fn a_parallel_finishes_with_a_child_that_was_done_before_a_reload() {
    let scene = |any: bool, first: &str| {
        let both = format!(
            r#"(name: "both", any: {any}, parallel: [(name: "a", {first}), (name: "b", update: [mix(k: 1)])])"#
        );
        format!(
            r#"(maps: {{"m": (sequence: [{both}, (name: "next")])}}, entities: [(name: "e", {COMPONENTS}, maps: "m")])"#
        )
    };
    let mut lockstep = Lockstep::with_scene(1, &scene(false, ""));
    lockstep.run(1);
    let edited = Scene::from_ron(&scene(true, "update: [mix(k: 2)]")).unwrap();
    lockstep.games.iter_mut().for_each(|game| _ = game.reload(&edited).unwrap());
    lockstep.run(1);
    assert!(lockstep.games.iter().all(|game| game.active_leaves(game.entity("e").unwrap()) == ["next"]));
}
