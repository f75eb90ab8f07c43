//! A map with the hooks as `enter` and `exit`, and a behavior that despawns and spawns through `Commands`.

use std::time::Duration;

use becs_core::{Commands, Error, Phase, PrefabName, Registry, ResMut};
use serde::{Deserialize, Serialize};

use super::{Census, LIFETIME, Life, Serial, founder, heir, mortals_in, values};
use crate::actors::Scripted;
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Setup};

#[derive(Serialize, Deserialize)]
struct Expire {
    heir: PrefabName,
    population: u32,
}

#[inline]
fn expire((life, serial, at): (&mut Life, &Serial, &Position), args: &Expire, mut commands: Commands) {
    life.0 -= 1;
    if life.0 == 0 {
        let (serial, _, at, _) = heir(*serial, *at, args.population);
        commands.despawn(commands.myself());
        commands.spawn(args.heir).insert(serial).insert(at);
    }
}

fn join(serial: &Serial, mut census: ResMut<Census>) {
    census.join(serial);
}

fn leave(serial: &Serial, mut census: ResMut<Census>) {
    census.leave(serial);
}

fn registry() -> Result<Registry, Error> {
    let mut registry = Registry::new();
    registry.component::<Serial>("Serial")?;
    registry.component::<Life>("Life")?;
    registry.component::<Position>("Position")?;
    registry.component::<Velocity>("Velocity")?;
    registry.behavior("expire", expire)?;
    registry.behavior("join", join)?;
    registry.behavior("leave", leave)?;
    Ok(registry)
}

pub(super) struct Churn(Scripted);

impl Churn {
    pub fn new(Setup { entities, .. }: Setup) -> Self {
        let scene = format!(
            r#"(
            maps: {{"mortal": (enter: [join()], update: [expire(heir: "heir", population: {entities})], exit: [leave()])}},
            prefabs: {{"heir": (
                components: {{"Serial": 0, "Life": {LIFETIME}, "Position": (0, 0, 0), "Velocity": (0, 0, 0)}},
                maps: "mortal",
            )}})"#
        );
        let (registry, world) =
            (registry().expect("the names are free"), (0..entities).map(founder).collect());
        let mut churn = Self(Scripted::new(registry, &scene, world, |_| Vec::new()).attach_to_all("mortal"));
        churn.0.simulation.resources_mut().insert(Census::default());
        churn.enter();
        churn
    }

    /// New maps enter in the next `decide`. Ticks are timed from just after it, so that a tick's spawns have run
    /// their hooks when it ends, as they have in the peers.
    fn enter(&mut self) {
        for phase in [Phase::Input, Phase::Decide] {
            self.0.simulation.run_phase(phase).expect("no behavior panics");
        }
    }
}

impl Engine for Churn {
    fn tick(&mut self) {
        self.0.tick();
        self.enter();
    }

    fn values(&self) -> Option<Vec<f32>> {
        let simulation = &self.0.simulation;
        Some(values(mortals_in(simulation.world()), *simulation.resources().get().expect("it was inserted")))
    }

    fn parallel_time(&self) -> Option<Duration> {
        self.0.parallel_time()
    }
}
