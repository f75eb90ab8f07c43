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
    seat: Seat<'a>,
    wanted: Wanted,
    /// How many more are wanted.
    room: usize,
}

impl<'a> Candidates<'a> {
    #[inline]
    pub(super) fn new(seat: Seat<'a>) -> Self {
        let batch = seat.scope.batch;
        let (wanted, room) = match batch.want {
            Want::All => (Wanted::All, usize::MAX),
            Want::First => (Wanted::First, 1),
            Want::Few(count) => (Wanted::Few(count as usize), count as usize),
            Want::Sought => (Wanted::Only(batch.sides.sought[seat.position].unwrap_or(Entity::DANGLING)), 1),
        };
        Self { seat, wanted, room }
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
        if !unwanted && self.seat.view().locate(entity).is_some() {
            self.seat.outbox().found.push((self.seat.position as u32, entity));
            self.room -= 1;
        }
        self.room > 0
    }
}

seat_param!([] Candidates<'_> as Candidates<'a>, Needs::CANDIDATES, |seat| Ok(Candidates::new(seat)));
