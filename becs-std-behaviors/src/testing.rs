//! A kit for testing behaviors and maps in a few lines.
//!
//! ```
//! use becs_std_behaviors::testing::Stage;
//!
//! let mut play = Stage::new(becs_std_behaviors::registry())
//!     .bind("dog", r#"(late_update: [walk()], reflexes: [
//!         (name: "chase", target: nearest(tag: "cat", within: 9), update: [approach(speed: 4, arrive: 1)])])"#)
//!     .actor("rex", [0.0, 0.0], "dog")
//!     .actor("tom", [5.0, 0.0], "cat")
//!     .start();
//! play.step(30).expect_doing("rex", "chase").expect_near("rex", [2.0, 0.0], 0.01);
//! ```
//!
//! Everything here panics on a fault, as a test should. When a test panics for any reason while it has a
//! [`Play`], the end of the trace is printed.

use std::collections::VecDeque;

use becs_core::hecs::Component;
use becs_core::{
    Data, Entity, Error, Name, Options, Registry, Scene, Simulation, Template, TraceFilter, TraceRecord,
};
use glam::Vec2;
use serde::Serialize;

use crate::space::pose::{Angle, Position, Velocity};

/// How many of the latest trace records are kept.
const TRACE_LENGTH: usize = 80;

#[track_caller]
fn sound<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// A scene that is being set up.
pub struct Stage {
    registry: Registry,
    scene: Scene,
    options: Options,
}

impl Stage {
    /// An empty stage, for a registry that has the standard behaviors in it.
    pub fn new(registry: Registry) -> Self {
        Self::with_scene(registry, Scene::default())
    }

    /// A stage that starts from a scene, such as the game's own.
    pub fn with_scene(registry: Registry, scene: Scene) -> Self {
        Self { registry, scene, options: Options::default() }
    }

    /// Runs with these options.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Gives a map, written in RON, to every actor with this tag. The map is named after the tag.
    #[must_use]
    #[track_caller]
    pub fn bind(mut self, tag: &str, map: &str) -> Self {
        self.scene.maps.insert(tag, sound(Data::from_ron(map).and_then(|map| map.parse())));
        self.scene.bind.insert(tag, [tag].into_iter().collect());
        self
    }

    /// Adds an actor that stands still and faces +x. Spaces part its tags.
    #[must_use]
    #[track_caller]
    pub fn actor(mut self, name: &str, at: impl Into<Vec2>, tags: &str) -> Self {
        let mut actor = Template::default();
        actor.name = Some(name.into());
        self.scene.entities.push(actor.into());
        self.with("Position", Position(at.into().extend(0.0)))
            .with("Velocity", Velocity::default())
            .with("Angle", Angle::default())
            .with("Tags", Vec::from_iter(tags.split_whitespace()))
    }

    /// Gives the last actor a component, by its registered name.
    #[must_use]
    #[track_caller]
    pub fn with(mut self, component: &str, value: impl Serialize) -> Self {
        let actor = self.scene.entities.last_mut().expect("`with` follows an `actor`");
        actor.components.insert(Name::from(component), sound(Data::of(&value)));
        self
    }

    /// Loads the scene. A warning fails the test too.
    #[track_caller]
    pub fn start(self) -> Play {
        let mut simulation = Simulation::new(self.registry, self.options);
        if let Some(warning) = sound(simulation.load(&self.scene)).first() {
            panic!("{warning}");
        }
        simulation.set_trace(Some(TraceFilter::default()));
        Play { simulation, trace: VecDeque::new() }
    }
}

/// A running scene, whose actors go by their names.
pub struct Play {
    /// The simulation, for anything that is not here.
    pub simulation: Simulation,
    trace: VecDeque<TraceRecord>,
}

impl Play {
    /// Runs this many ticks.
    #[track_caller]
    pub fn step(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let ticked = self.simulation.tick();
            self.trace.extend(self.simulation.take_trace());
            self.trace.drain(..self.trace.len().saturating_sub(TRACE_LENGTH));
            if let Err(error) = ticked {
                panic!("{error}");
            }
        }
        self
    }

    /// Runs until something holds, and returns how many ticks that took. It fails after `limit`.
    #[track_caller]
    pub fn step_until(&mut self, limit: u32, mut holds: impl FnMut(&Self) -> bool) -> u32 {
        let mut ticks = 0;
        while !holds(self) {
            assert!(ticks < limit, "it has not happened in {limit} ticks");
            self.step(1);
            ticks += 1;
        }
        ticks
    }

    /// The living actor of this name.
    #[track_caller]
    pub fn entity(&self, name: &str) -> Entity {
        let Some(entity) = self.simulation.entity(name) else { panic!("nobody alive is called `{name}`") };
        entity
    }

    /// A copy of an actor's component.
    #[track_caller]
    pub fn get<T: Component + Clone>(&self, name: &str) -> T {
        match self.simulation.world().get::<&T>(self.entity(name)) {
            Ok(component) => T::clone(&component),
            Err(error) => panic!("`{name}`: {error}"),
        }
    }

    /// Adds or replaces an actor's component.
    #[track_caller]
    pub fn set(&mut self, name: &str, component: impl Component) -> &mut Self {
        let entity = self.entity(name);
        self.simulation.world_mut().insert_one(entity, component).expect("it is alive");
        self
    }

    /// Where an actor is in the plane.
    #[track_caller]
    pub fn at(&self, name: &str) -> Vec2 {
        self.get::<Position>(name).0.truncate()
    }

    /// Whether an actor has an active node of this name.
    #[track_caller]
    pub fn is_doing(&self, name: &str, node: &str) -> bool {
        let nodes = self.simulation.nodes(self.entity(name));
        nodes
            .iter()
            .any(|state| state.status.is_some() && state.name.is_some_and(|name| name.as_str() == node))
    }

    /// The target of an actor's last active node that has one.
    #[track_caller]
    pub fn target(&self, name: &str) -> Option<Entity> {
        self.simulation.nodes(self.entity(name)).iter().rev().find_map(|state| state.target)
    }

    /// Fails unless an actor has an active node of this name.
    #[track_caller]
    pub fn expect_doing(&mut self, name: &str, node: &str) -> &mut Self {
        let leaves = self.simulation.active_leaves(self.entity(name));
        assert!(self.is_doing(name, node), "`{name}` should be doing `{node}`, and is doing {leaves:?}");
        self
    }

    /// Fails unless an actor is this near to a place.
    #[track_caller]
    pub fn expect_near(&mut self, name: &str, place: impl Into<Vec2>, within: f32) -> &mut Self {
        let (at, place) = (self.at(name), place.into());
        assert!(
            at.distance(place) <= within,
            "`{name}` should be within {within} of {place}, and is at {at}"
        );
        self
    }

    /// The end of the trace, one record a line.
    pub fn trace(&self) -> String {
        let line = |TraceRecord { tick, entity, node, event, .. }: &TraceRecord| {
            let name = self.simulation.named_entities().find(|(_, named)| named == entity);
            let name = name.map_or_else(|| format!("{entity:?}"), |(name, _)| name.to_owned());
            format!("tick {tick}, {name}, {node}: {event:?}\n")
        };
        self.trace.iter().map(line).collect()
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The trace ends:\n{}", self.trace());
        }
    }
}
