//! A flecs query, then direct deletes and one bulk spawn, which spare it the command queue, and two observers.

use std::cell::RefCell;
use std::rc::Rc;

use flecs_ecs::prelude::*;

use super::{Census, Life, Serial, count_down, founder, heir, values};
use crate::body::{Position, Velocity};
use crate::harness::{Engine, Setup};

/// Entities to spawn, as the columns that a bulk spawn takes.
type Columns = (Vec<Serial>, Vec<Life>, Vec<Position>, Vec<Velocity>);

pub struct Flecs {
    // Declared first, so that it is dropped before its world.
    query: Query<(&'static mut Life, &'static Serial, &'static Position)>,
    world: World,
    census: Rc<RefCell<Census>>,
    population: u32,
    ended: Vec<Entity>,
    heirs: Columns,
}

impl Flecs {
    pub fn new(setup: Setup) -> Self {
        let (world, census) = (World::new(), Rc::new(RefCell::new(Census::default())));
        let (joining, leaving) = (census.clone(), census.clone());
        world.observer::<flecs::OnSet, &Serial>().each(move |serial| joining.borrow_mut().join(serial));
        world.observer::<flecs::OnRemove, &Serial>().each(move |serial| leaving.borrow_mut().leave(serial));
        spawn(&world, &mut (0..setup.entities).map(founder).collect());
        let query = world.query().set_cached().build();
        Self {
            query,
            world,
            census,
            population: setup.entities as u32,
            ended: Vec::new(),
            heirs: Columns::default(),
        }
    }
}

fn spawn(world: &World, (serials, lives, positions, velocities): &mut Columns) {
    if !serials.is_empty() {
        world
            .entity_bulk(serials.len() as u32)
            .set(serials)
            .set(lives)
            .set(positions)
            .set(velocities)
            .build();
    }
    serials.clear();
    lives.clear();
    positions.clear();
    velocities.clear();
}

impl Engine for Flecs {
    fn tick(&mut self) {
        self.query.run(|mut it| {
            while it.next() {
                let (serials, positions) = (it.field::<Serial>(1), it.field::<Position>(2));
                let (serials, positions) = (serials.as_slice(), positions.as_slice());
                count_down(it.field_mut::<Life>(0).as_mut_slice(), |row| {
                    self.ended.push(it.entities()[row]);
                    self.heirs.extend([heir(serials[row], positions[row], self.population)]);
                });
            }
        });
        self.ended.drain(..).for_each(|entity| self.world.entity_from_id(entity).destruct());
        spawn(&self.world, &mut self.heirs);
    }

    fn values(&self) -> Option<Vec<f32>> {
        let mut mortals = Vec::new();
        self.world.each::<(&Serial, &Life, &Position, &Velocity)>(|m| mortals.push((*m.0, *m.1, *m.2, *m.3)));
        Some(values(mortals, *self.census.borrow()))
    }
}
