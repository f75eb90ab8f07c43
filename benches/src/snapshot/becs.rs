//! Bodies that run the pipeline's map, so that their nodes are kept too.

use becs_core::{Entity, Error, Node, Simulation, Snapshot};

use super::cull;
use crate::becs_world::{Becs, behaviors};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity, body};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

/// The simulation, and its entities in the order spawned.
fn bodies(count: usize) -> (Simulation, Vec<Entity>) {
    let (mut registry, calls) = behaviors();
    let mut add = || -> Result<(), Error> {
        registry.component::<Position>("Position")?;
        registry.component::<Velocity>("Velocity")?;
        registry.component::<Angle>("Angle")?;
        registry.component::<Age>("Age")?;
        registry.component::<Opacity>("Opacity")?;
        registry.component::<Health>("Health").map(drop)
    };
    add().expect("the names are free");
    let Becs { simulation, .. } =
        Becs::new(registry, calls.into_iter().fold(Node::new(), Node::update), (0..count).map(body));
    let mut entities: Vec<_> = simulation.world().iter().map(|row| row.entity()).collect();
    entities.sort();
    (simulation, entities)
}

pub(super) struct Rollback {
    simulation: Simulation,
    snapshot: Snapshot,
    replaced: Vec<Entity>,
}

impl Rollback {
    pub fn new(setup: Setup, is_churned: bool) -> Self {
        let (simulation, entities) = bodies(setup.entities);
        let replaced = entities.into_iter().step_by(1000).filter(|_| is_churned).collect();
        Self { simulation, snapshot: Snapshot::default(), replaced }
    }
}

impl Engine for Rollback {
    fn tick(&mut self) {
        self.simulation.snapshot(&mut self.snapshot).expect("every component is registered");
        for &entity in &self.replaced {
            let world = self.simulation.world_mut();
            world.despawn(entity).expect("the last restore brought it back");
            let newcomer = world.spawn(body(0));
            self.simulation.add_map(newcomer, "map").expect("the map is loaded");
        }
        self.simulation.restore(&self.snapshot).expect("it took the snapshot");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(self.simulation.world()))
    }
}

pub(super) struct Saving(Simulation);

impl Saving {
    pub fn new(setup: Setup) -> Self {
        let (mut simulation, entities) = bodies(2 * setup.entities);
        for index in cull(setup.entities).0 {
            simulation.world_mut().despawn(entities[index]).expect("each goes once");
        }
        Self(simulation)
    }
}

impl Engine for Saving {
    fn tick(&mut self) {
        let save = self.0.save().expect("every component is registered");
        self.0.load_save(&save).expect("it was just written");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(self.0.world()))
    }
}
