//! The same eight steps as standard behaviors, in a registry that has them all.
//!
//! The values come out the same, from a little more work. `Health` holds its own maximum, so an entity is 44
//! bytes and not 40; `drag` flushes tiny velocities to zero; and `spin` wraps in both directions.

use becs_core::Node;
use becs_std_behaviors::{Age, Angle, Health, Opacity, Position, Velocity, calls};
use hecs::{DynamicBundle, Entity, World};

use crate::becs_world::Becs;
use crate::body::behaviors::{AGING, BOUNCE, DRAG, FADE, GRAVITY, REGENERATE, SPIN};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup) -> Becs {
    Becs::new(becs_std_behaviors::registry(), map(), (0..setup.entities).map(standard_body)).read_by(values)
}

fn map() -> Node {
    Node::new()
        .update(calls::gravity().strength(GRAVITY.strength))
        .update(calls::drag().rate(DRAG.rate).wind(DRAG.wind))
        .update(calls::integrate())
        .update(calls::rebound().floor(BOUNCE.floor).restitution(BOUNCE.restitution).kick(BOUNCE.kick))
        .update(calls::spin().rate(SPIN.rate))
        .update(calls::age().period(AGING.lifetime))
        .update(calls::fade_with_age().rate(FADE.rate))
        .update(calls::regenerate().rate(REGENERATE.rate))
}

fn standard_body(index: usize) -> impl DynamicBundle {
    let (position, velocity, angle, age, opacity, left) = body(index);
    let mut health = Health::new(REGENERATE.limit);
    health.current = left.0;
    (Position(position.0), Velocity(velocity.0), Angle(angle.0), Age(age.0), Opacity(opacity.0), health)
}

fn values(world: &World) -> Vec<f32> {
    let mut query = world.query::<(Entity, &Position, &Velocity, &Angle, &Age, &Opacity, &Health)>();
    let mut rows: Vec<_> = query.iter().collect();
    rows.sort_unstable_by_key(|row| row.0.id());
    let numbers = rows.into_iter().flat_map(|(_, Position(p), Velocity(v), angle, age, opacity, health)| {
        [p.x, p.y, p.z, v.x, v.y, v.z, angle.0, age.0, opacity.0, health.current]
    });
    numbers.collect()
}
