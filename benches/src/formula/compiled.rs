//! The formula as Rust, on hecs.

use hecs::World;

use super::{DT, start};
use crate::harness::{Engine, Setup};
use crate::hecs_world::for_each;

struct Cart([f32; 6]);

struct Column<const FIELD: usize>(f32);

type Columns<'a> =
    (&'a mut Column<0>, &'a mut Column<1>, &'a mut Column<2>, &'a Column<3>, &'a Column<4>, &'a Column<5>);

#[inline(always)]
fn step(place: &mut f32, speed: &mut f32, heat: &mut f32, [push, mass, drag]: [f32; 3]) {
    *speed += (push / mass - *speed * drag) * DT;
    *place += *speed * DT;
    let hotter = *heat * 0.99 + speed.abs() * drag;
    *heat = if hotter > 100.0 { 100.0 } else { hotter };
}

pub(super) struct Compiled {
    world: World,
    threads: usize,
    tick: fn(&mut World, usize),
}

fn carts(setup: Setup, tick: fn(&mut World, usize)) -> Compiled {
    let mut world = World::new();
    world.extend((0..setup.entities).map(|index| (Cart(start(index)),)));
    Compiled { world, threads: setup.threads, tick }
}

pub(super) fn together(setup: Setup) -> Compiled {
    carts(setup, |world, threads| {
        for_each::<&mut Cart>(world, threads, |Cart([place, speed, heat, rest @ ..])| {
            step(place, speed, heat, *rest)
        });
    })
}

pub(super) fn adding(setup: Setup) -> Compiled {
    // In 64 bits, as `add` computes.
    carts(setup, |world, threads| {
        for_each::<&mut Cart>(world, threads, |Cart([place, speed, ..])| {
            *place = (f64::from(*place) + f64::from(*speed) * f64::from(DT)) as f32;
        });
    })
}

pub(super) fn apart(setup: Setup) -> Compiled {
    let mut world = World::new();
    world.extend((0..setup.entities).map(start).map(|[a, b, c, d, e, f]| {
        (Column::<0>(a), Column::<1>(b), Column::<2>(c), Column::<3>(d), Column::<4>(e), Column::<5>(f))
    }));
    let tick = |world: &mut World, threads| {
        for_each::<Columns>(world, threads, |(place, speed, heat, push, mass, drag)| {
            step(&mut place.0, &mut speed.0, &mut heat.0, [push.0, mass.0, drag.0]);
        });
    };
    Compiled { world, threads: setup.threads, tick }
}

impl Engine for Compiled {
    fn tick(&mut self) {
        (self.tick)(&mut self.world, self.threads);
    }

    fn values(&self) -> Option<Vec<f32>> {
        let (mut carts, mut columns) = (self.world.query::<&Cart>(), self.world.query::<Columns>());
        let apart = columns.iter().map(|row| [row.0.0, row.1.0, row.2.0, row.3.0, row.4.0, row.5.0]);
        Some(carts.iter().map(|cart| cart.0).chain(apart).flatten().collect())
    }
}
