//! What a finder offers.

use hecs::Entity;

use super::context_param;
use crate::behavior::call::{CallContext, JobContext, Needs, Want};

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
            Want::First | Want::Returned => (Wanted::First, 1),
            Want::Few(count) => (Wanted::Few(count as usize), count as usize),
            Want::Sought => {
                let sought = batch.inputs.sought[call.position];
                (Wanted::Only(sought.unwrap_or(Entity::DANGLING)), sought.is_some().into())
            }
        };
        Self { call, wanted, room }
    }

    /// Which candidates will be looked at. Pushing others is harmless.
    #[inline]
    pub fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Offers the next candidate, and returns whether more are wanted. Dead entities are passed over.
    #[inline(always)]
    pub fn push(&mut self, entity: Entity) -> bool {
        if self.room > 0 && !matches!(self.wanted, Wanted::Only(sought) if sought != entity) {
            // One that is sought is alive, and from a list of all the kernel drops the dead.
            let is_checked = matches!(self.wanted, Wanted::First | Wanted::Few(_));
            self.room -= usize::from(offer(self.call.job, self.call.position as u32, entity, is_checked));
        }
        self.room > 0
    }
}

/// Returns whether it was taken.
#[inline(never)]
fn offer(job: &JobContext<'_>, position: u32, entity: Entity, is_checked: bool) -> bool {
    let is_taken = !is_checked || job.batch.frame.view.locate(entity).is_some();
    if is_taken {
        job.batch.outbox.borrow_mut().found.push((position, entity));
    }
    is_taken
}

context_param!([] Candidates<'_> as Candidates<'a>, Needs::CANDIDATES, |call| Ok(Candidates::new(call)));
