//! The maps of each form.

use std::array;

use becs_core::{Call, Curve, Handler, Node, Registry, Rule, Scene};

use super::Form;
use super::calls::{Turn, has_turn, urge, wait};
use crate::actors::TICK_RATE;
use crate::becs_world::call;
use crate::body::Step;
use crate::overlap::becs::{guard, machine, state_name};
use crate::overlap::guard::{STATES, salt};

/// The most ticks in which a timed region goes round its four states.
pub const CYCLE: usize = 200;

/// The map that adds and removes the others.
pub const CONTROLLER: &str = "controller";

/// The name of a region's map. Where one map holds them all, it has the first's.
pub fn name(region: usize) -> String {
    format!("region {region}")
}

/// The same four behaviors in every region, in another order and with other arguments.
fn steps(region: usize) -> [Step; STATES] {
    let [gravity, drag, glide, _, spin, ..] = Step::all(1.0 + region as f32 / 8.0);
    array::from_fn(|state| [gravity, drag, glide, spin][(region + state) % STATES])
}

/// The ticks that a timed state lasts. No two regions have the same cycle, so combinations do not soon recur.
fn length(region: usize, state: usize) -> u32 {
    [35 - region as u32, 45, 55, 65][state]
}

fn turn(region: usize, state: usize) -> Turn {
    Turn { salt: salt(region), pace: u32::MAX / (CYCLE - region) as u32, state: state as u32 }
}

pub fn scene(registry: &Registry, form: Form, regions: usize) -> Scene {
    let nodes = Vec::from_iter((0..regions).map(|number| region(registry, form, number)));
    let maps = match form {
        Form::Parallel => vec![Node::new().rule(Rule::Parallel, nodes)],
        Form::Nested => vec![nest(Node::new(), &nodes, 3)],
        _ => nodes,
    };
    let mut scene = Scene::default();
    scene.events.push("stop".into());
    for (number, map) in maps.into_iter().enumerate() {
        scene.maps.insert(name(number).as_str(), map);
    }
    if form == Form::Added {
        scene.maps.insert(CONTROLLER, controller(registry, regions));
    }
    scene
}

fn region(registry: &Registry, form: Form, region: usize) -> Node {
    let steps = steps(region);
    let with = |rule, complete: &dyn Fn(Node, usize) -> Node| {
        let leaf = |state| Node::named(&state_name(region, state)).update(call(registry, steps[state]));
        Node::new().rule(rule, (0..STATES).map(|state| complete(leaf(state), state)))
    };
    match form {
        Form::Maps | Form::Shuffled | Form::Parallel | Form::Nested | Form::Added => {
            machine(registry, region, steps)
        }
        Form::Sequences => with(Rule::Sequence, &|leaf, state| {
            leaf.update(registry.call(wait, length(region, state)).expect("it is registered"))
        })
        .repeat(),
        Form::Timers => with(Rule::States, &|leaf, state| {
            let seconds = f64::from(length(region, state)) / f64::from(TICK_RATE);
            leaf.on(Handler::after(seconds).to(&state_name(region, state + 1)))
        }),
        Form::Reflexes => with(Rule::Reflexes, &|leaf, state| {
            leaf.when(registry.call(has_turn, turn(region, state)).expect("it is registered"))
        }),
        Form::Utility => with(Rule::Utility, &|leaf, state| {
            let input = registry.call(urge, turn(region, state)).expect("it is registered");
            leaf.consider(input, (0.0, 1.0), Curve::default())
        }),
    }
}

/// Halves the regions at each level of `parallel`. The `states` between wait for an event that is never sent.
fn nest(node: Node, regions: &[Node], levels: u32) -> Node {
    if levels == 1 {
        return node.rule(Rule::Parallel, regions.iter().cloned());
    }
    let stopped = format!("stopped {levels}");
    let half = |regions| {
        let running =
            nest(Node::named("running"), regions, levels - 1).on(Handler::event("stop").to(&stopped));
        Node::new().rule(Rule::States, [running, Node::named(&stopped)])
    };
    node.rule(Rule::Parallel, regions.chunks(regions.len().div_ceil(2)).map(half))
}

/// Its guards are salted apart from the regions' own, and never both hold for one map.
fn controller(registry: &Registry, regions: usize) -> Node {
    let handlers = (0..regions).flat_map(|region| {
        [("add", 0), ("remove", 1)].map(|(function, state)| {
            let call: Call = format!("{function}(map: {:?})", name(region)).parse().expect("the call parses");
            Handler::condition(guard(registry, 8 + region, state)).call(call)
        })
    });
    handlers.fold(Node::new(), Node::on)
}
