//! The executor keeps a crowd's targets, and where they are, from one tick to the next. Nothing may show that.

use becs_core::{Commands, Delta, Entity, Error, Fields, Lookup, Out, Registry};
use serde::{Deserialize, Serialize};

use crate::game::Health;
use crate::harness::scene;

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Seen(f32);

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Marked(bool);

const POSTS: u32 = 8;

/// The posts are spawned first, and each has its id as its health.
fn post(me: Entity, &period: &u64, delta: Delta, posts: Lookup<&Health>) -> Option<Entity> {
    let id = (u64::from(me.id()) + delta.tick() / period) % u64::from(POSTS);
    Entity::from_bits(1 << 32 | id).filter(|&post| id.is_multiple_of(2) || posts.get(post).is_some())
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Seen>("Seen")?;
    registry.finder("post", post)?;
    registry.behavior("label", |(me, health): (Entity, &mut Health)| health.0 = me.id() as f32)?;
    registry.behavior("regard", |seen: &mut Seen, post: Out<&Health>| {
        assert_eq!(post.0, post.entity().id() as f32, "it is the target's own row");
        seen.0 += 1.0;
    })?;
    // Each moves another post into its row.
    registry.behavior("shift", |(): (), delta: Delta, mut commands: Commands| {
        let me = commands.myself();
        match (me.id(), delta.tick()) {
            (0, 3) | (3, 12) => commands.despawn(me),
            (1, 6) => commands.insert(me, Marked(true)),
            (1, 9) => commands.remove::<Marked>(me),
            _ => {}
        }
    })?;
    Ok(())
}

fn calls_after_15_ticks(period: u64, expected: f32) {
    let members = format!(
        r#"maps: {{
            "post": (enter: [label()], update: [shift()]),
            "watcher": (target: post({period}), update: [regard()]),
        }},
        entities: [
            (count: {POSTS}, components: {{"Health": 0}}, maps: "post"),
            (count: 64, components: {{"Seen": 0}}, maps: "watcher"),
        ]"#
    );
    scene(&members).with(register).play(|game| {
        (0..15).for_each(|_| game.tick().unwrap());
        assert_eq!(game.world().query::<&Seen>().iter().map(|seen| seen.0).sum::<f32>(), expected);
    });
}

#[test]
fn a_target_is_found_wherever_it_moves_and_lost_when_it_dies() {
    // Eight watch each post. One is gone for 11 ticks and another for 2.
    calls_after_15_ticks(100, 8.0 * (8.0 * 15.0 - 11.0 - 2.0));
}

#[test]
fn a_new_target_takes_the_old_ones_place() {
    calls_after_15_ticks(2, 8.0 * (8.0 * 15.0 - 11.0 - 2.0));
}
