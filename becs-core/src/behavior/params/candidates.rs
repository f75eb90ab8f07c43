//! What a finder offers.

use hecs::Entity;

use super::context_param;
use crate::behavior::call::{CallContext, Needs, Want};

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
        let batch = call.job.batch;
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
