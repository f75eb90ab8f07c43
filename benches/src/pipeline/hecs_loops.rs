//! Eight hand-written loops over hecs columns, alone or on rayon.

use hecs::{ArchetypeColumnMut, Component, World};
use rayon::prelude::*;

use crate::body::{body, columns};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

pub struct HecsLoops {
    world: World,
    threads: usize,
    passes: usize,
}

impl HecsLoops {
    pub fn new(Setup { entities, threads }: Setup, passes: usize) -> Self {
        Self { world: (0..entities).map(body).collect(), threads, passes }
    }

    /// The column of `T` in each archetype that also has a `With`.
    fn columns<T: Component, With: Component>(&self) -> impl Iterator<Item = ArchetypeColumnMut<'_, T>> {
        self.world.archetypes().filter(|a| a.has::<With>()).filter_map(|a| a.get::<&mut T>())
    }

    /// One chunk a thread: the fewest tasks, and the best chance that rows stay in one core's cache.
    fn chunk(&self, rows: usize) -> usize {
        rows.div_ceil(self.threads).max(1)
    }

    fn system<A: Component>(&self, run: impl Fn(&mut [A]) + Sync) {
        for mut a in self.columns::<A, A>() {
            match self.chunk(a.len()) {
                rows if rows == a.len() => run(&mut a),
                rows => a.par_chunks_mut(rows).for_each(&run),
            }
        }
    }

    fn system2<A: Component, B: Component>(&self, run: impl Fn(&mut [A], &mut [B]) + Sync) {
        for (mut a, mut b) in self.columns::<A, B>().zip(self.columns::<B, A>()) {
            match self.chunk(a.len()) {
                rows if rows == a.len() => run(&mut a, &mut b),
                rows => a.par_chunks_mut(rows).zip(b.par_chunks_mut(rows)).for_each(|(a, b)| run(a, b)),
            }
        }
    }
}

impl Engine for HecsLoops {
    fn tick(&mut self) {
        for _ in 0..self.passes {
            self.system(columns::gravity);
            self.system(columns::drag);
            self.system2(|positions, velocities| columns::integrate(positions, velocities));
            self.system2(columns::bounce);
            self.system(columns::spin);
            self.system(columns::age);
            self.system2(|opacities, ages| columns::fade(opacities, ages));
            self.system(columns::regenerate);
        }
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
