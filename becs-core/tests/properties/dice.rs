//! The choices that make a scene and a run.

use becs_core::Random;

#[derive(Clone)]
pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(Random::new(seed).bits()))
    }

    /// Dice of their own, so that one part's rolls do not shift another's.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.bits())
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// A constant that tells one call from another.
    pub fn key(&mut self) -> usize {
        self.below(100_000)
    }

    /// A duration of a few ticks, at the scenes' ten a second.
    pub fn seconds(&mut self) -> &'static str {
        self.pick(&["0", "0.1", "0.1", "0.2", "0.2", "0.3", "0.5"])
    }
}
