//! Eight prepared hecs queries. They reach a table sooner than borrowing its columns does, which counts when
//! tables are small.

use hecs::{PreparedQuery, Query, World};

use super::{Kinds, hecs_loops};
use crate::body::behaviors::*;
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity};
use crate::harness::{Engine, Setup};
use crate::hecs_world;

type System = Box<dyn FnMut(&mut World)>;

pub struct HecsQueries {
    world: World,
    systems: [System; 8],
}

fn system<Q: Query + 'static>(run: impl Fn(Q::Item<'_>) + 'static) -> System {
    let mut query = PreparedQuery::<Q>::new();
    Box::new(move |world| query.query_mut(world).for_each(&run))
}

impl HecsQueries {
    pub(super) fn new(setup: Setup, kinds: Kinds) -> Self {
        let systems = [
            system::<(&mut Velocity, &Gravity)>(|(v, args)| gravity(v, args, DELTA)),
            system::<(&mut Velocity, &Drag)>(|(v, args)| drag(v, args, DELTA)),
            system::<(&mut Position, &Velocity, &Glide)>(|(p, v, args)| glide(p, v, args, DELTA)),
            system::<(&mut Position, &mut Velocity, &Bounce)>(|(p, v, args)| bounce(p, v, args)),
            system::<(&mut Angle, &Spin)>(|(a, args)| spin(a, args, DELTA)),
            system::<(&mut Age, &Aging)>(|(a, args)| age(a, args, DELTA)),
            system::<(&mut Opacity, &Age, &Fade)>(|(o, a, args)| fade(o, a, args)),
            system::<(&mut Health, &Regenerate)>(|(h, args)| regenerate(h, args, DELTA)),
        ];
        Self { world: hecs_loops::world(setup.entities, kinds), systems }
    }
}

impl Engine for HecsQueries {
    fn tick(&mut self) {
        self.systems.iter_mut().for_each(|system| system(&mut self.world));
    }

    fn values(&self) -> Option<Vec<f32>> {
        Some(hecs_world::values(&self.world))
    }
}
