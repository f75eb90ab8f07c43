//! Six flecs systems over field slices, and a query that draws.

use flecs_ecs::prelude::*;

use super::rules::*;
use super::{numbers, parts, values};
use crate::flecs_world::system;
use crate::harness::{Engine, Setup};

pub struct Flecs {
    // Declared first, so that it is dropped before its world.
    drawn: Query<(&'static Place, &'static Glyph)>,
    world: World,
    entities: Vec<Entity>,
    frame: Frame,
}

/// Declares a system that visits its fields row by row. Those before the semicolon are written.
macro_rules! each {
    ($world:expr, $visit:expr, $($written:ident $W:ident $w:literal),*; $($read:ident $R:ident $r:literal),*) => {
        system::<($(&mut $W,)* $(&$R,)*)>($world, |it| {
            let rows = it.count();
            $(let mut $written = it.field_mut::<$W>($w); let $written = &mut $written.as_mut_slice()[..rows];)*
            $(let $read = it.field::<$R>($r); let $read = &$read.as_slice()[..rows];)*
            (0..rows).for_each(|row| $visit(($(&mut $written[row],)* $(&$read[row],)*)));
        })
    };
}

impl Flecs {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        let world = World::new();
        let spawn = |((at, speed, glyph), data, character): super::Parts| {
            let entity = world.entity().set(at).set(speed).set(glyph);
            data.into_iter().for_each(|data| _ = entity.set(data));
            character.into_iter().for_each(|(character, vigor)| _ = entity.set(character).set(vigor));
            entity.id()
        };
        let entities = (0..entities).map(parts).map(spawn).collect();
        each!(&world, advance, at Place 0; speed Speed 1);
        each!(&world, |(data,)| update_data(data), data Data 0;);
        each!(&world, steer, speed Speed 0, data Data 1; at Place 2);
        each!(&world, die_and_respawn, vigor Vigor 0; character Character 1);
        each!(&world, take_damage, vigor Vigor 0; character Character 1);
        each!(&world, choose_glyph, glyph Glyph 0; vigor Vigor 1, character Character 2);
        if threads > 1 {
            world.set_threads(threads as i32);
        }
        Self { drawn: world.query().set_cached().build(), world, entities, frame: Frame::default() }
    }
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.world.progress_time(1.0);
        self.frame.clear();
        self.drawn.each(|(at, glyph)| self.frame.draw(at, glyph));
    }

    fn values(&self) -> Option<Vec<f32>> {
        let read = |&entity: &Entity| {
            let row =
                self.world.entity_from_id(entity).cloned::<(&Place, &Glyph, Option<&Data>, Option<&Vigor>)>();
            numbers(&row.0, &row.1, row.2.as_ref(), row.3.as_ref())
        };
        Some(values(self.entities.iter().flat_map(read).collect(), &self.frame))
    }

    fn bookkeeping(&self) -> usize {
        self.entities.capacity() * size_of::<Entity>()
    }
}
