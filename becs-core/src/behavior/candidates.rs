//! What a finder offers.

use hecs::Entity;

use super::Needs;
use super::batch::Seat;
use super::param::seat_param;

/// Which of a finder's candidates will be looked at. A finder may use it to do less work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wanted {
    /// All, in order.
    All,
    /// Only the first.
    First,
    /// Only whether this entity, the present target, is still among them.
    Only(Entity),
}

/// [`Wanted`] for a whole batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    All,
    First,
    Sought,
}

/// Where a finder puts its candidates, best first.
pub struct Candidates<'a> {
    seat: Seat<'a>,
    wanted: Wanted,
    satisfied: bool,
}

impl<'a> Candidates<'a> {
    #[inline]
    pub(super) fn new(seat: Seat<'a>) -> Self {
        let batch = seat.scope.batch;
        let wanted = match batch.want {
            Want::All => Wanted::All,
            Want::First => Wanted::First,
            Want::Sought => Wanted::Only(batch.sides.sought[seat.position].unwrap_or(Entity::DANGLING)),
        };
        Self { seat, wanted, satisfied: false }
    }

    /// Which candidates will be looked at. Pushing others is harmless.
    #[inline]
    pub fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Offers the next candidate, and returns whether more are wanted. Dead entities are passed over.
    #[inline]
    pub fn push(&mut self, entity: Entity) -> bool {
        let unwanted = self.satisfied || matches!(self.wanted, Wanted::Only(sought) if sought != entity);
        if !unwanted && self.seat.view().locate(entity).is_some() {
            self.seat.outbox().found.push((self.seat.position as u32, entity));
            self.satisfied = self.wanted != Wanted::All;
        }
        !self.satisfied
    }
}

seat_param!([] Candidates<'_> as Candidates<'a>, Needs::CANDIDATES, |seat| Ok(Candidates::new(seat)));
