//! Eight hand-written loops over hecs columns, alone or on rayon.

use hecs::{Archetype, Component, EntityBuilder, World};
use rayon::prelude::*;

use super::{Kinds, columns, with_args};
use crate::body::body;
use crate::harness::{Engine, Setup};
use crate::hecs_world;

pub(super) fn world(entities: usize, kinds: Kinds) -> World {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    for index in 0..entities {
        builder.add_bundle(body(index));
        kinds.steps(index).for_each(|step| with_args!(step, |args| builder.add(args)));
        world.spawn(builder.build());
    }
    world
}

pub struct HecsLoops {
    world: World,
    threads: usize,
}

impl HecsLoops {
    pub(super) fn new(Setup { entities, threads }: Setup, kinds: Kinds) -> Self {
        Self { world: world(entities, kinds), threads }
    }

    /// The archetypes that have the arguments `P`. Every one has a whole body.
    fn tables<P: Component>(&self) -> impl Iterator<Item = &Archetype> {
        self.world.archetypes().filter(|table| table.has::<P>())
    }

    /// How many rows make a task, so that each thread has one if there are few tables.
    fn chunk(&self) -> usize {
        (self.world.len() as usize).div_ceil(self.threads).max(1)
    }

    fn system<A: Component, P: Component>(&self, run: impl Fn(&mut [A], &[P]) + Sync) {
        let borrowed = self.tables::<P>().filter_map(|table| table.get::<&mut A>().zip(table.get::<&P>()));
        if self.threads == 1 {
            return borrowed.for_each(|(mut a, args)| run(&mut a, &args));
        }
        let (mut borrowed, rows) = (Vec::from_iter(borrowed), self.chunk());
        let chunks = borrowed.iter_mut().flat_map(|(a, args)| a.chunks_mut(rows).zip(args.chunks(rows)));
        self.share(chunks.collect(), |(a, args)| run(a, args));
    }

    fn system2<A: Component, B: Component, P: Component>(
        &self,
        run: impl Fn(&mut [A], &mut [B], &[P]) + Sync,
    ) {
        let borrowed = self
            .tables::<P>()
            .filter_map(|table| Some((table.get::<&mut A>()?, table.get::<&mut B>()?, table.get::<&P>()?)));
        if self.threads == 1 {
            return borrowed.for_each(|(mut a, mut b, args)| run(&mut a, &mut b, &args));
        }
        let (mut borrowed, rows) = (Vec::from_iter(borrowed), self.chunk());
        let chunks = borrowed
            .iter_mut()
            .flat_map(|(a, b, args)| a.chunks_mut(rows).zip(b.chunks_mut(rows)).zip(args.chunks(rows)));
        self.share(chunks.collect(), |((a, b), args)| run(a, b, args));
    }

    /// One task a thread, since the chunks are about equal.
    fn share<T: Send>(&self, mut chunks: Vec<T>, run: impl Fn(&mut T) + Sync) {
        let each = chunks.len().div_ceil(self.threads).max(1);
        chunks.par_chunks_mut(each).for_each(|chunks| chunks.iter_mut().for_each(&run));
    }
}

impl Engine for HecsLoops {
    fn tick(&mut self) {
        self.system(columns::gravity);
        self.system(columns::drag);
        self.system2(|positions, velocities, args| columns::glide(positions, velocities, args));
        self.system2(columns::bounce);
        self.system(columns::spin);
        self.system(columns::age);
        self.system2(|opacities, ages, args| columns::fade(opacities, ages, args));
        self.system(columns::regenerate);
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
