//! The workloads that spawn entities or move them between archetypes.

use std::time::Duration;

use becs_core::{Commands, Error, Format, Limits, Options, Registry, Scene, Simulation};
use hecs::{ColumnBatchBuilder, ColumnBatchType, Component, Entity, World};

use super::{Bare, Data, Rotation, Thing, Transform, registry, thing, things};
use crate::actors::{self, Scripted};
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Entrant, OnRayon, Setup, Workload};

/// BECS makes a simulation and loads a scene that has the entities, all alike as in the original.
pub(super) fn insert() -> Workload {
    let hecs = |Setup { entities, .. }| {
        let thing = thing(0);
        let tick = move |world: &mut World| {
            *world = World::new();
            world.spawn_batch((0..entities).map(|_| thing)).for_each(drop);
        };
        Bare { world: World::new(), tick, values: things }
    };
    let columns = |Setup { entities, .. }| {
        let (transform, position, rotation, velocity) = thing(0);
        let tick = move |world: &mut World| {
            let mut types = ColumnBatchType::new();
            types.add_bundle::<Thing>();
            *world = World::new();
            let batch = types.into_batch(entities as u32);
            fill(&batch, transform);
            fill(&batch, position);
            fill(&batch, rotation);
            fill(&batch, velocity);
            world.spawn_column_batch(batch.build().expect("every column was filled"));
        };
        Bare { world: World::new(), tick, values: things }
    };
    let entrants = vec![
        Entrant::new("becs", Loading::new).serial(),
        Entrant::new("hecs", hecs).serial(),
        Entrant::new("hecs-columns", columns).serial(),
    ];
    Workload::new("suite-insert", &[10_000], entrants).weight(10)
}

fn fill<T: Component + Copy>(batch: &ColumnBatchBuilder, value: T) {
    let mut column = batch.writer().expect("the type was added");
    while column.push(value).is_ok() {}
}

struct Loading {
    scene: Scene,
    simulation: Simulation,
}

impl Loading {
    fn new(setup: Setup) -> Self {
        let (transform, position, rotation, velocity) = thing(0);
        let scene = serde_json::json!({
            "maps": {"map": {"update": [{"advance": {}}]}},
            "entities": [{
                "count": setup.entities,
                "components": {"Transform": transform, "Position": position, "Rotation": rotation, "Velocity": velocity},
                "maps": ["map"],
            }],
        });
        Self {
            scene: Scene::parse("insert.json", &scene.to_string(), Format::Json, &Limits::default())
                .expect("the scene parses"),
            simulation: Self::empty(),
        }
    }

    fn empty() -> Simulation {
        let register = |registry: &mut Registry| {
            registry.component::<Transform>("Transform")?;
            registry.component::<Position>("Position")?;
            registry.component::<Rotation>("Rotation")?;
            registry.component::<Velocity>("Velocity")?;
            registry.behavior("advance", super::iteration::advance).map(drop)
        };
        Simulation::new(registry(register), Options::default())
    }
}

impl Engine for Loading {
    fn tick(&mut self) {
        self.simulation = Self::empty();
        self.simulation.load(&self.scene).expect("the scene is valid");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(things(self.simulation.world()))
    }
}

/// The component that comes and goes. It is added to [`Data`] as it leaves, so that it shows in the values.
struct Bonus(f32);

const BONUS: Bonus = Bonus(1.0);

fn toggle((data, bonus): (&mut Data, Option<&Bonus>), mut commands: Commands) {
    let me = commands.myself();
    match bonus {
        None => commands.insert(me, BONUS),
        Some(bonus) => {
            data.0 += bonus.0;
            commands.remove::<Bonus>(me);
        }
    }
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("toggle", toggle).map(drop)
}

/// In BECS a behavior gives the orders, so the round trip takes two ticks.
pub(super) fn add_remove() -> Workload {
    let world = |setup: Setup| World::from_iter((0..setup.entities).map(|index| (Data(index as f32),)));
    let values = |world: &World| {
        actors::values::<(&Data, Option<&Bonus>), 2>(world, |(data, bonus)| {
            [data.0, bonus.map_or(0.0, |bonus| bonus.0)]
        })
    };
    let becs = move |setup: Setup| {
        let scene = r#"(maps: {"map": (update: [toggle()])})"#;
        let scripted = Scripted::new(registry(register), scene, world(setup), values).attach_to_all("map");
        OnRayon::new(setup.threads, Twice(scripted))
    };
    let hecs = move |setup| {
        let world = world(setup);
        let entities: Vec<Entity> = world.iter().map(|row| row.entity()).collect();
        let tick = move |world: &mut World| {
            entities.iter().for_each(|&entity| world.insert_one(entity, BONUS).expect("it is alive"));
            world.query_mut::<(&mut Data, &Bonus)>().into_iter().for_each(|(data, bonus)| data.0 += bonus.0);
            entities.iter().for_each(|&entity| _ = world.remove_one::<Bonus>(entity).expect("it has one"));
        };
        Bare { world, tick, values }
    };
    let entrants = vec![Entrant::new("becs", becs), Entrant::new("hecs", hecs).serial()];
    Workload::new("suite-add-remove", &[10_000], entrants).weight(20)
}

struct Twice(Scripted);

impl Engine for Twice {
    fn tick(&mut self) {
        self.0.tick();
        self.0.tick();
    }

    fn values(&self) -> Option<Vec<f32>> {
        self.0.values()
    }

    fn parallel_time(&self) -> Option<Duration> {
        self.0.parallel_time()
    }
}
