//! `regions-FORM`: one independent region against eight, for each way to make regions. There are no peers.
//!
//! `becs-1` and `becs-8` take turns in one race. Every region has four states that run gravity, drag, glide and
//! spin, and about 2% of the entities leave a state in a tick. No two entities or regions are in step.
//!
//! | Form | A region is |
//! |---|---|
//! | `maps` | a map of `states` with the guards of `overlap`; every entity attaches them in the same order |
//! | `shuffled` | the same, but each entity attaches them in a random order of its own |
//! | `parallel` | such `states` as a child of one `parallel` |
//! | `nested` | such `states` below three levels of `parallel`, with a level of `states` between each two |
//! | `sequences` | a map that repeats a `sequence` of timed steps |
//! | `timers` | a map of `states` that are left by `after` |
//! | `reflexes` | a map of `reflexes`, which chooses on every tick |
//! | `utility` | a map of `utility`, likewise |
//! | `added` | as in `maps`, but another map adds it and removes it, each 2% a tick, so half the entities have it |

mod calls;
mod maps;
#[cfg(test)]
mod tests;

use becs_core::{Control, Entity, Options, Simulation};

use self::maps::{CONTROLLER, CYCLE, name};
use crate::becs_world::Becs;
use crate::body::random;
use crate::harness::{Engine, Entrant, OnRayon, Workload};
use crate::overlap::becs::bundle;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Maps,
    Shuffled,
    Parallel,
    Nested,
    Sequences,
    Timers,
    Reflexes,
    Utility,
    Added,
}

const FORMS: [(&str, Form); 9] = [
    ("maps", Form::Maps),
    ("shuffled", Form::Shuffled),
    ("parallel", Form::Parallel),
    ("nested", Form::Nested),
    ("sequences", Form::Sequences),
    ("timers", Form::Timers),
    ("reflexes", Form::Reflexes),
    ("utility", Form::Utility),
    ("added", Form::Added),
];

/// Each `regions-FORM` and its engines.
pub fn workloads() -> [Workload; 9] {
    FORMS.map(|(name, form)| {
        let entrants = [("becs-1", 1), ("becs-8", 8)].map(|(name, regions)| {
            let becs = move |entities| new(form, regions, entities, Options::default());
            Entrant::new(name, move |s| OnRayon::built_by(s.threads, || becs(s.entities))).group(regions)
        });
        Workload::new(format!("regions-{name}"), &[10_000], entrants.into()).weight(10).on_request()
    })
}

/// A fixed random number for each entity and region.
fn chance(index: usize, region: usize) -> usize {
    random(index, 32 + region as u8) as usize
}

fn new(form: Form, regions: usize, entities: usize, options: Options) -> Becs {
    let registry = calls::registry();
    let scene = maps::scene(&registry, form, regions);
    let (names, controller) = (Vec::from_iter((0..regions).map(name)), CONTROLLER.to_string());
    let attached = |index| {
        let mut order = Vec::from_iter(0..regions);
        match form {
            Form::Shuffled => order.sort_by_key(|&region| chance(index, region)),
            Form::Parallel | Form::Nested => order.truncate(1),
            Form::Added => order.retain(|&region| chance(index, region).is_multiple_of(2)),
            _ => {}
        }
        (form == Form::Added)
            .then_some(&controller)
            .into_iter()
            .chain(order.into_iter().map(|map| &names[map]))
    };
    let entities = (0..entities).map(|index| (bundle(index), attached(index)));
    let mut becs = Becs::with_maps(Simulation::new(registry, options), &scene, entities);
    if let Form::Sequences | Form::Timers = form {
        stagger(&mut becs, &names);
    }
    becs
}

/// Runs for one cycle, in which each map of each entity restarts at a random tick.
fn stagger(becs: &mut Becs, maps: &[String]) {
    let mut restarts = vec![Vec::new(); CYCLE];
    for entity in becs.simulation.world().query::<Entity>().iter() {
        for (region, map) in maps.iter().enumerate() {
            restarts[chance(entity.id() as usize, region) % CYCLE].push((entity, map));
        }
    }
    for due in restarts {
        for (entity, map) in due {
            becs.simulation.control(entity, Control::Restart, map).expect("the map is loaded");
        }
        becs.tick();
    }
}
