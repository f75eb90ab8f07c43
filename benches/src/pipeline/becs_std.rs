//! The same eight steps as standard behaviors, in a registry that has them all.
//!
//! The values come out the same, from a little more work. `Health` holds its own maximum, so an entity is 44
//! bytes and not 40; `drag` flushes tiny velocities to zero; and `spin` wraps in both directions.

use becs_core::{LoadError, Node, Registry};
use becs_std_behaviors::draw::Opacity;
use becs_std_behaviors::life::{self, Age, Health};
use becs_std_behaviors::space::{Angle, Position, Velocity};
use becs_std_behaviors::{motion, tween};
use hecs::{DynamicBundle, Entity, World};

use crate::becs_world::Becs;
use crate::body::behaviors::{AGING, BOUNCE, DRAG, FADE, GRAVITY, REGENERATE, SPIN};
use crate::body::body;
use crate::harness::Setup;

pub(super) fn new(setup: Setup) -> Becs {
    let registry = becs_std_behaviors::registry();
    let map = map(&registry).expect("the standard behaviors are registered");
    Becs::new(registry, map, (0..setup.entities).map(standard_body)).read_by(values)
}

fn map(registry: &Registry) -> Result<Node, LoadError> {
    let rebound = motion::Rebound { floor: BOUNCE.floor, restitution: BOUNCE.restitution, kick: BOUNCE.kick };
    Ok(Node::new()
        .update(registry.call(motion::gravity, motion::Gravity { strength: GRAVITY.strength })?)
        .update(registry.call(motion::drag, motion::Drag { rate: DRAG.rate, wind: DRAG.wind })?)
        .update(registry.call(motion::integrate, ())?)
        .update(registry.call(motion::rebound, rebound)?)
        .update(registry.call(motion::spin, motion::Spin { rate: SPIN.rate })?)
        .update(registry.call(life::age, life::Aging { period: AGING.lifetime })?)
        .update(registry.call(tween::fade_with_age, tween::FadeWithAge { rate: FADE.rate })?)
        .update(registry.call(life::regenerate, life::Regenerate { rate: REGENERATE.rate })?))
}

fn standard_body(index: usize) -> impl DynamicBundle {
    let (position, velocity, angle, age, opacity, health) = body(index);
    let health = Health { current: health.0, max: REGENERATE.limit };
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
