//! The order in which hecs hands out ids, and lists entities.

use hecs::{Archetype, Entity, World};

/// The entity with this id that has had no predecessor.
pub(crate) fn first_generation(id: u32) -> Entity {
    Entity::from_bits(1 << 32 | u64::from(id)).expect("the generation is not 0")
}

/// How many ids the world has room for, living or free.
pub(crate) fn id_count(world: &World) -> u32 {
    world.len() + world.freelist().len() as u32
}

/// The ids that wait to be used again.
///
/// hecs cannot forget an id, so a rollback frees the later ones in the order in which it would have made them
/// anyway. Those are left out here, since they change nothing.
pub(crate) fn freed_ids(world: &World) -> impl Iterator<Item = Entity> {
    let mut unused = (0..id_count(world)).rev().map(first_generation);
    world.freelist().skip_while(move |&free| Some(free) == unused.next())
}

/// The id of the nth entity that is yet to be spawned. Free ids are taken from the back, and then come new ones.
pub(crate) fn upcoming_ids(world: &World) -> impl Fn(u32) -> Entity {
    let free: Vec<Entity> = world.freelist().collect();
    move |nth| {
        free.iter().rev().nth(nth as usize).copied().unwrap_or_else(|| first_generation(world.len() + nth))
    }
}

/// Visits each archetype, with its position and its entities by row.
pub(crate) fn visit_archetypes(
    world: &World,
    mut visit: impl FnMut(usize, &Archetype, Option<hecs::Batch<'_, Entity>>),
) {
    let mut query = world.query::<Entity>();
    let mut batches = query.iter_batched(u32::MAX);
    for (index, archetype) in world.archetypes().enumerate() {
        visit(index, archetype, if archetype.is_empty() { None } else { batches.next() });
    }
}
