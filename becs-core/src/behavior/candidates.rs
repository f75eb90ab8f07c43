//! What a finder offers.

use hecs::Entity;

use super::batch::CallContext;
use super::param::context_param;
use super::{Batch, Needs};
use crate::storage::View;

/// Which of a finder's candidates will be looked at. A finder may use it to do less work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// All, in order.
    All,
    /// Only the first.
    First,
    /// Only this many, in order. If none of them will do, the finder is asked again for more.
    Few(usize),
    /// Only whether this entity, the present target, is still among them.
    Only(Entity),
}

/// [`Wanted`] for a whole batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    All,
    First,
    Few(u32),
    Sought,
}

/// Where a finder puts its candidates, best first.
pub struct Candidates<'a> {
    call: CallContext<'a>,
    wanted: Wanted,
    /// How many more are wanted.
    room: usize,
}

impl<'a> Candidates<'a> {
    #[inline]
    fn new(call: CallContext<'a>) -> Self {
        let batch = call.job_context.batch;
        let (wanted, room) = match batch.want {
            Want::All => (Wanted::All, usize::MAX),
            Want::First => (Wanted::First, 1),
            Want::Few(count) => (Wanted::Few(count as usize), count as usize),
            Want::Sought => (Wanted::Only(batch.inputs.sought[call.position].unwrap_or(Entity::DANGLING)), 1),
        };
        Self { call, wanted, room }
    }

    /// Which candidates will be looked at. Pushing others is harmless.
    #[inline]
    pub fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Offers the next candidate, and returns whether more are wanted. Dead entities are passed over.
    #[inline]
    pub fn push(&mut self, entity: Entity) -> bool {
        let unwanted = self.room == 0 || matches!(self.wanted, Wanted::Only(sought) if sought != entity);
        if !unwanted && self.call.view().locate(entity).is_some() {
            self.call.outbox().found.push((self.call.position as u32, entity));
            self.room -= 1;
        }
        self.room > 0
    }
}

context_param!([] Candidates<'_> as Candidates<'a>, Needs::CANDIDATES, |call| Ok(Candidates::new(call)));

/// Makes candidates of the entities that consecutive calls have returned, as [`Candidates::push`] would.
pub(super) fn offer_picks(picks: &mut [Option<Entity>], batch: &Batch<'_>, first: usize) {
    if batch.want == Want::Sought {
        let bits = |entity: Option<Entity>| entity.map_or(0, |entity| entity.to_bits().get());
        let unwanted = picks
            .iter_mut()
            .zip(&batch.inputs.sought[first..])
            .filter(|(one, other)| bits(**one) != bits(**other));
        unwanted.for_each(|(pick, _)| *pick = None);
    }
    let (found, view) = (&mut batch.outbox.borrow_mut().found, batch.frame.view);
    let start = found.len();
    found.resize(start + picks.len(), (0, Entity::DANGLING));
    let count = list_living(picks, first as u32, view, &mut found[start..]);
    found.truncate(start + count);
}

/// A function of its own, so that the compiler knows that `out` is none of the tables that it reads.
#[inline(never)]
fn list_living(picks: &[Option<Entity>], first: u32, view: View<'_>, out: &mut [(u32, Entity)]) -> usize {
    let mut count = 0;
    for (position, pick) in (first..).zip(picks) {
        if let &Some(entity) = pick {
            out[count] = (position, entity);
            count += usize::from(view.locate(entity).is_some());
        }
    }
    count
}
