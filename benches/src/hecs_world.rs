//! What the engines that keep bodies in a hecs world have in common.

use hecs::{Batch, Entity, Query, World};

use crate::body::{self, Age, Angle, Health, Opacity, Position, Velocity};

/// The values of every body, given that none was despawned and so entities sort in the order spawned.
pub fn values(world: &World) -> Vec<f32> {
    let mut query = world.query::<(Entity, (&Position, &Velocity, &Angle, &Age, &Opacity, &Health))>();
    let mut rows: Vec<_> = query.iter().collect();
    rows.sort_unstable_by_key(|(entity, _)| entity.id());
    rows.into_iter().flat_map(|(_, b)| body::values((*b.0, *b.1, *b.2, *b.3, *b.4, *b.5))).collect()
}

/// Visits a query's rows, in about this many batches on the current rayon pool. One runs on the calling thread.
pub fn for_each<Q: Query>(world: &mut World, count: usize, visit: impl Fn(Q::Item<'_>) + Sync)
where
    for<'a> Q::Item<'a>: Send,
{
    let rows = world.len().div_ceil(count as u32).max(1);
    let batches = world.query_mut::<Q>().into_iter_batched(rows);
    if count == 1 {
        batches.for_each(|batch| visit_batch(batch, &visit));
    } else {
        rayon::scope(|scope| batches.for_each(|batch| scope.spawn(|_| visit_batch(batch, &visit))));
    }
}

/// Kept apart so that `visit` has one caller, and is inlined into the loop however large it is.
#[inline(never)]
fn visit_batch<Q: Query>(batch: Batch<'_, Q>, visit: &impl Fn(Q::Item<'_>)) {
    for row in batch {
        visit(row);
    }
}
