//! A bundled scene that plays a recorded input, in the executor and the reference side by side.

use becs_core::glam::Vec3;
use becs_core::hecs::Component;
use becs_core::{Limits, Options, Scene, Simulation};
use becs_demo::{BundledScene, InputLog};
use becs_std_behaviors::{Position, Sound};

use crate::support::{active, input, load};

pub struct Story {
    pub game: Simulation,
    reference: Simulation,
    logs: [InputLog; 2],
}

impl Story {
    pub fn new(name: &str, log: &str) -> Self {
        Self::of(&BundledScene::named(name).unwrap().open(&Limits::default()).unwrap(), log)
    }

    pub fn of(scene: &Scene, log: &str) -> Self {
        let mut options = Options::default();
        options.reference = true;
        let game = load(scene, Options::default());
        Self { logs: [input(&game, log), input(&game, log)], game, reference: load(scene, options) }
    }

    /// Plays until this many ticks are done.
    #[track_caller]
    pub fn until(&mut self, tick: u64) -> &mut Self {
        self.watch(tick, |_| ());
        self
    }

    /// Like `until`, and gives each new thing that `look` sees on the way, with the tick after which it did.
    #[track_caller]
    pub fn watch<T: PartialEq>(&mut self, tick: u64, look: impl Fn(&Self) -> T) -> (Vec<u64>, Vec<T>) {
        let mut seen = Vec::new();
        for tick in self.game.ticks()..tick {
            self.logs[0].play(&mut self.game, 1).unwrap();
            self.logs[1].play(&mut self.reference, 1).unwrap();
            seen.push((tick, look(self)));
        }
        assert_eq!(self.game.hash(), self.reference.hash(), "the executor and the reference differ");
        seen.dedup_by(|(_, one), (_, other)| one == other);
        seen.into_iter().unzip()
    }

    #[track_caller]
    pub fn get<T: Component + Clone>(&self, name: &str) -> T {
        T::clone(&self.game.world().get::<&T>(self.game.entity(name).unwrap()).unwrap())
    }

    /// A field of a resource.
    #[track_caller]
    pub fn whole(&self, path: &str) -> i64 {
        self.game.resource_field(path).unwrap().integer().unwrap()
    }

    #[track_caller]
    pub fn at(&self, name: &str) -> Vec3 {
        self.get::<Position>(name).0
    }

    #[track_caller]
    pub fn active(&self, name: &str) -> Vec<&'static str> {
        active(&self.game, name)
    }

    /// Those since it was last asked.
    pub fn sounds(&mut self) -> Vec<&'static str> {
        self.game
            .drain_events()
            .filter_map(|event| event.get::<Sound>())
            .map(|sound| sound.name.as_str())
            .collect()
    }
}
