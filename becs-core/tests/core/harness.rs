//! Plays a script on the executor, on a pool and on the reference interpreter.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use becs_core::hecs::Component;
use becs_core::{Control, Entity, Options, Registry, Scene, Simulation, Skip, Symbol, Threads};

use crate::game::{self, Journal, Log, Stats};

/// A scene, and what to run it with.
pub struct Stage {
    pub scene: Scene,
    pub registry: Registry,
    pub options: Options,
}

/// A scene at ten ticks a second, in which the entity `me` has `map` under the name `m`.
///
/// `@x` is short for a node's name and an `enter` and `exit` that say `+x` and `-x`.
pub fn map(map: &str) -> Stage {
    scene(&format!(r#"maps: {{"m": {map}}}, entities: [(name: "me", prefab: "actor", maps: "m")]"#))
}

/// Like [`map`], with the entities `x`, `y` and `z`, whose health is 1, 2 and 3.
pub fn map_with_others(map: &str) -> Stage {
    scene(&format!(
        r#"maps: {{"m": {map}}},
        entities: [
            (name: "me", prefab: "actor", maps: "m"),
            (name: "x", components: {{"Health": 1}}),
            (name: "y", components: {{"Health": 2}}),
            (name: "z", components: {{"Health": 3}}),
        ]"#
    ))
}

/// A scene of these members, with the prefab `actor` and the events `go`, `back` and `ping`.
pub fn scene(members: &str) -> Stage {
    let mut scene = Scene::from_ron(&format!("(tick_rate: 10, {})", expand(members))).unwrap();
    let common = r#"(events: ["go", "back", "ping"],
        prefabs: {"actor": (components: {"Log": [], "Stats": (), "Health": 10})})"#;
    let common = Scene::from_ron(common).unwrap();
    scene.events.extend_from_slice(&common.events);
    common.prefabs.into_iter().for_each(|(name, prefab)| scene.prefabs.insert(name, prefab));
    Stage { scene, registry: game::registry(), options: Options::default() }
}

fn expand(text: &str) -> String {
    let mut parts = text.split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (name, rest) = part.split_at(part.find(|letter: char| !letter.is_alphanumeric()).unwrap());
        format!(r#"{text}name: "{name}", enter: [say("+{name}")], exit: [say("-{name}")]{rest}"#)
    })
}

impl Stage {
    /// Registers more.
    pub fn with(mut self, register: fn(&mut Registry) -> Result<(), becs_core::Error>) -> Self {
        register(&mut self.registry).unwrap();
        self
    }

    /// Runs `script` on each engine, and returns the hash that all must end with.
    #[track_caller]
    pub fn play(&self, script: impl Fn(&mut Game)) -> u64 {
        let hashes = [("reference", true, 1), ("executor", false, 1), ("pool", false, 2)].map(
            |(engine, reference, threads)| {
                println!("playing on the {engine}");
                let mut options = self.options.clone();
                (options.reference, options.threads) = (reference, Threads::count(threads).unwrap());
                (options.tuning.parallel_from, options.tuning.tile_rows) = (Duration::ZERO, 64);
                let mut game = Game {
                    simulation: Simulation::new(self.registry.clone(), options),
                    is_reference: reference,
                };
                game.resources_mut().insert(Journal::default());
                game.load(&self.scene).unwrap();
                script(&mut game);
                game.hash()
            },
        );
        assert_eq!(hashes, [hashes[0]; 3], "the engines end differently");
        hashes[0]
    }

    /// Expects `me` to say these things, one entry for each tick.
    pub fn tells(&self, story: &[&str]) {
        self.play(|game| game.tells(story));
    }
}

pub struct Game {
    simulation: Simulation,
    pub is_reference: bool,
}

impl Game {
    pub fn id(&self, name: &str) -> Entity {
        self.entity(name).unwrap_or_else(|| panic!("`{name}` does not exist"))
    }

    /// Runs a tick, and returns what `me` said.
    pub fn step(&mut self) -> String {
        self.tick().unwrap();
        self.said("me")
    }

    /// Runs a tick, and returns what anyone noted.
    pub fn step_noted(&mut self) -> String {
        self.tick().unwrap();
        std::mem::take(&mut self.resources_mut().get_or_default::<Journal>().0).join(" ")
    }

    pub fn said(&self, name: &str) -> String {
        std::mem::take(&mut self.world().get::<&mut Log>(self.id(name)).unwrap().0).join(" ")
    }

    #[track_caller]
    pub fn tells(&mut self, story: &[&str]) {
        assert_eq!(story.iter().map(|_| self.step()).collect::<Vec<_>>(), story);
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick().unwrap());
    }

    /// Sends `me` an event.
    pub fn hear(&mut self, event: &str) -> &mut Self {
        let me = self.id("me");
        self.send_named(me, Symbol::new(event));
        self
    }

    /// Controls a node of `me`.
    pub fn order(&mut self, control: Control, node: &str) -> &mut Self {
        let me = self.id("me");
        self.control(me, control, node).unwrap();
        self
    }

    /// Sets the `Stats` of `me`.
    pub fn stats(&mut self, a: f32, b: f32) -> &mut Self {
        self.put("me", Stats { a, b })
    }

    pub fn put<T: Component>(&mut self, name: &str, value: T) -> &mut Self {
        *self.world().get::<&mut T>(self.id(name)).unwrap() = value;
        self
    }

    pub fn get<T: Component + Clone>(&self, name: &str) -> T {
        T::clone(&self.world().get::<&T>(self.id(name)).unwrap())
    }

    pub fn calls_of(&self, function: &str) -> u64 {
        self.report()
            .functions
            .iter()
            .find(|used| used.name.as_str() == function)
            .map_or(0, |used| used.calls)
    }

    pub fn skips(&self) -> Vec<(&'static str, Skip, u64)> {
        self.report().skips.iter().map(|skip| (skip.function.as_str(), skip.reason, skip.count)).collect()
    }
}

impl Deref for Game {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.simulation
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }
}
