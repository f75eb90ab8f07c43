//! Rapier as an ordinary system. Its contacts become events, and a map's `exit` frees each body.
//!
//! Two eggs fall, and break on a rock. `cargo run -p becs-examples --example rapier` prints:
//!
//! ```text
//! after 20 ticks: 3 entities, 3 bodies
//! after 40 ticks: 2 entities, 2 bodies
//! after 60 ticks: 1 entities, 1 bodies
//! ```

use std::error::Error;
use std::sync::mpsc::channel;

use becs_core::{Entity, Fields, Options, Phase, ResMut, Scene, Simulation};
use becs_std_behaviors::Position;
use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Ball {
    radius: f32,
    fixed: bool,
    #[serde(skip)]
    #[fields(skip)]
    body: RigidBodyHandle,
}

/// The event. Its sender is the other entity.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Hit;

fn add_body((me, at, ball): (Entity, &Position, &mut Ball), mut physics: ResMut<PhysicsWorld>) {
    let body = if ball.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
    let collider = ColliderBuilder::ball(ball.radius)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .user_data(me.to_bits().get().into());
    (ball.body, _) = physics.insert(body.translation(Vector::new(at.0.x, at.0.y)), collider);
}

fn remove_body(ball: &Ball, mut physics: ResMut<PhysicsWorld>) {
    physics.remove_body(ball.body);
}

fn step_physics(simulation: &mut Simulation) {
    let seconds = simulation.delta().seconds();
    let (world, resources) = simulation.world_and_resources();
    let physics = resources.get_or_default::<PhysicsWorld>();
    let (sender, collisions) = channel();
    physics.integration_parameters.dt = seconds;
    physics.step_with_events(&(), &ChannelEventCollector::new(sender, channel().0, channel().0));

    for (at, ball) in &mut world.query::<(&mut Position, &Ball)>() {
        if let Some(body) = physics.bodies.get(ball.body) {
            (at.0.x, at.0.y) = body.translation().into();
        }
    }
    let owner = |collider: ColliderHandle| Entity::from_bits(physics.colliders[collider].user_data as u64);
    let started = collisions.try_iter().filter(|collision| collision.started());
    let pairs = Vec::from_iter(started.filter_map(|hit| owner(hit.collider1()).zip(owner(hit.collider2()))));
    for (from, to) in pairs.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]) {
        simulation.send_from(from, to, Hit).expect("`Hit` is registered");
    }
}

const SCENE: &str = r#"(
    maps: {
        "body": (enter: [add_body()], exit: [remove_body()]),
        "egg": (include: "body", on: [(event: "hit", do: [despawn()])]),
    },
    prefabs: {"egg": (components: {"Ball": (radius: 0.1, fixed: false)}, maps: "egg")},
    entities: [
        (components: {"Ball": (radius: 5, fixed: true), "Position": (0, -5)}, maps: "body"),
        (prefab: "egg", components: {"Position": (-0.5, 1.3)}),
        (prefab: "egg", components: {"Position": (0.5, 3.5)}),
    ],
)"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Ball>("Ball")?;
    registry.event::<Hit>("hit")?;
    registry.behavior("add_body", add_body)?;
    registry.behavior("remove_body", remove_body)?;
    registry.system("physics", Phase::LateUpdate, step_physics)?;

    let mut simulation = Simulation::new(registry, Options::default());
    simulation.resources_mut().insert(PhysicsWorld::new());
    simulation.load(&Scene::from_ron(SCENE)?)?;

    for expected in [3, 2, 1] {
        (0..20).try_for_each(|_| simulation.tick())?;
        let bodies = simulation.resources().get::<PhysicsWorld>().ok_or("no physics")?.bodies.len();
        let entities = simulation.world().len() as usize;
        println!("after {} ticks: {entities} entities, {bodies} bodies", simulation.ticks());
        assert_eq!((entities, bodies), (expected, expected));
    }
    Ok(())
}
