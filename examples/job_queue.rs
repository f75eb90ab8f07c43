//! Workers claim jobs from a queue, and no job is ever taken twice.
//!
//! A call with `ResMut` runs after the phase's other calls, one at a time and in order of entity. So `claim` can test
//! and take in one step. The claim is a relation: it ends by itself when either side is despawned.
//!
//! It prints who finished each job, and when.

use std::collections::VecDeque;

use becs_core::{
    Commands, Entity, Error, Fields, Options, Out, RelationName, Relations, ResMut, Scene, Simulation, Status,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Queue(VecDeque<Entity>);

/// The ticks of work that are left.
#[derive(Clone, Serialize, Deserialize, Fields)]
struct Job(u32);

#[derive(Serialize, Deserialize)]
struct Claims {
    relation: RelationName,
}

fn claim(worker: Entity, args: &Claims, mut queue: ResMut<Queue>, mut commands: Commands) -> Status {
    let job = queue.0.pop_front();
    Status::done_if(job.inspect(|&job| commands.relate(args.relation, job, worker)).is_some())
}

/// Hands back what is unfinished, however the worker came to stop.
fn give_back(
    worker: Entity,
    args: &Claims,
    relations: Relations,
    mut queue: ResMut<Queue>,
    mut commands: Commands,
) {
    for job in relations.members(args.relation, worker) {
        queue.0.push_front(job);
        commands.unrelate(args.relation, job);
    }
}

fn work((): (), mut job: Out<&mut Job>, mut commands: Commands) -> Status {
    job.0 = job.0.saturating_sub(1);
    if job.0 == 0 {
        commands.despawn(job.entity());
    }
    Status::done_if(job.0 == 0)
}

const SCENE: &str = r#"(
    events: "finished",
    relations: {"claim": ()},
    maps: {"worker": (exit: [give_back("claim")], repeat: true, sequence: [
        (update: [claim("claim")]),
        (target: members("claim"), update: [work()]),
        (enter: [emit(event: "finished", to: host)]),
    ])},
    prefabs: {"job": (supplied: "Job")},
    entities: [(name: "first", maps: "worker"), (name: "second", maps: "worker")],
)"#;

fn main() -> Result<(), Error> {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Job>("Job")?;
    registry.resource::<Queue>("Queue")?;
    registry.behavior("claim", claim)?;
    registry.behavior("give_back", give_back)?;
    registry.behavior("work", work)?;
    let mut simulation = Simulation::new(registry, Options::default());
    assert!(simulation.load(&Scene::from_ron(SCENE)?)?.is_empty());

    let prefab = simulation.prefab_name("job")?;
    for ticks in [3, 20, 4, 5] {
        let job = simulation.spawn_with(prefab, (Job(ticks),))?;
        simulation.resources_mut().get_or_default::<Queue>().0.push_back(job);
    }
    for tick in 0..60 {
        if let Some(quitter) = simulation.entity("second").filter(|_| tick == 10) {
            simulation.despawn(quitter);
        }
        simulation.tick()?;
    }

    let finished = Vec::from_iter(simulation.drain_events());
    finished
        .iter()
        .for_each(|event| println!("{:?} finished a job in tick {}", event.sender(), event.tick()));
    assert_eq!((finished.len(), simulation.world().len()), (4, 1));
    Ok(())
}
