//! BECS as an entrant: the shared behaviors in a registry, and logic that comes from a map.

use std::time::Duration;

use becs_core::{Call, Delta, Error, Node, Options, Registry, Scene, Simulation};
use hecs::{DynamicBundle, World};

use crate::body::behaviors::{self as shared, Aging, Bounce, Drag, Fade, Glide, Gravity, Regenerate, Spin};
use crate::body::{Age, Angle, Health, Opacity, Position, Step, Velocity};
use crate::harness::Engine;
use crate::hecs_world;

pub(crate) fn gravity(velocity: &mut Velocity, args: &Gravity, delta: Delta) {
    shared::gravity(velocity, args, delta.seconds());
}

pub(crate) fn drag(velocity: &mut Velocity, args: &Drag, delta: Delta) {
    shared::drag(velocity, args, delta.seconds());
}

fn integrate((position, velocity): (&mut Position, &Velocity), delta: Delta) {
    shared::integrate(position, velocity, delta.seconds());
}

pub(crate) fn glide((position, velocity): (&mut Position, &Velocity), args: &Glide, delta: Delta) {
    shared::glide(position, velocity, args, delta.seconds());
}

pub(crate) fn bounce((position, velocity): (&mut Position, &mut Velocity), args: &Bounce) {
    shared::bounce(position, velocity, args);
}

pub(crate) fn spin(angle: &mut Angle, args: &Spin, delta: Delta) {
    shared::spin(angle, args, delta.seconds());
}

pub(crate) fn age(age: &mut Age, args: &Aging, delta: Delta) {
    shared::age(age, args, delta.seconds());
}

pub(crate) fn fade((opacity, age): (&mut Opacity, &Age), args: &Fade) {
    shared::fade(opacity, age, args);
}

pub(crate) fn regenerate(health: &mut Health, args: &Regenerate, delta: Delta) {
    shared::regenerate(health, args, delta.seconds());
}

/// A registry of the eight behaviors, and a call of each in the pipeline's order.
pub(crate) fn behaviors() -> (Registry, [Call; 8]) {
    macro_rules! register {
        ($($function:ident($args:expr)),*) => {{
            let mut registry = Registry::new();
            let mut add = || -> Result<(), Error> {
                $(registry.behavior(stringify!($function), $function)?;)*
                Ok(())
            };
            add().expect("the behaviors are valid");
            let calls = [$(registry.call($function, $args).expect("it is registered")),*];
            (registry, calls)
        }};
    }
    register!(
        gravity(shared::GRAVITY),
        drag(shared::DRAG),
        integrate(()),
        bounce(shared::BOUNCE),
        spin(shared::SPIN),
        age(shared::AGING),
        fade(shared::FADE),
        regenerate(shared::REGENERATE)
    )
}

/// A registry of the behaviors that a [`Step`] can be.
pub(crate) fn steps() -> Registry {
    let (mut registry, _) = behaviors();
    registry.behavior("glide", glide).expect("the behavior is valid");
    registry
}

/// A step as a call, given a registry from [`steps`].
pub(crate) fn call(registry: &Registry, step: Step) -> Call {
    let call = match step {
        Step::Gravity(args) => registry.call(gravity, args),
        Step::Drag(args) => registry.call(drag, args),
        Step::Glide(args) => registry.call(glide, args),
        Step::Bounce(args) => registry.call(bounce, args),
        Step::Spin(args) => registry.call(spin, args),
        Step::Age(args) => registry.call(age, args),
        Step::Fade(args) => registry.call(fade, args),
        Step::Regenerate(args) => registry.call(regenerate, args),
    };
    call.expect("it is registered")
}

/// A simulation on whichever rayon pool it is ticked in.
pub(crate) struct Becs {
    pub simulation: Simulation,
    values: fn(&World) -> Vec<f32>,
}

impl Becs {
    /// Spawns each bundle, and attaches `map` to it.
    pub fn new(registry: Registry, map: Node, bundles: impl Iterator<Item = impl DynamicBundle>) -> Self {
        Self::interleaved(Simulation::new(registry, Options::default()), [map], bundles)
    }

    /// Spawns each bundle, and attaches the next of `maps` to it, round and round.
    pub fn interleaved(
        simulation: Simulation,
        maps: impl IntoIterator<Item = Node>,
        bundles: impl Iterator<Item = impl DynamicBundle>,
    ) -> Self {
        let (mut scene, mut names) = (Scene::default(), Vec::new());
        for (index, map) in maps.into_iter().enumerate() {
            let name = if index == 0 { "map".into() } else { format!("map {index}") };
            scene.maps.insert(name.as_str(), map);
            names.push(name);
        }
        Self::with_maps(simulation, &scene, bundles.zip(names.iter().cycle().map(Some)))
    }

    /// Loads a scene's maps, then spawns each bundle and attaches the maps named beside it, in that order.
    pub fn with_maps<'a>(
        mut simulation: Simulation,
        scene: &Scene,
        entities: impl Iterator<Item = (impl DynamicBundle, impl IntoIterator<Item = &'a String>)>,
    ) -> Self {
        simulation.load(scene).expect("the maps are valid");
        // One at a time, so that the archetype they pass through stays small.
        for (bundle, maps) in entities {
            let entity = simulation.world_mut().spawn(bundle);
            maps.into_iter().for_each(|map| simulation.add_map(entity, map).expect("the map is loaded"));
        }
        Self { simulation, values: hecs_world::values }
    }

    /// For a world whose components are not the shared ones.
    pub fn read_by(self, values: fn(&World) -> Vec<f32>) -> Self {
        Self { values, ..self }
    }
}

impl Engine for Becs {
    fn tick(&mut self) {
        self.simulation.tick().expect("no behavior panics");
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some((self.values)(self.simulation.world()))
    }

    fn parallel_time(&self) -> Option<Duration> {
        Some(self.simulation.report().parallel_time)
    }
}
