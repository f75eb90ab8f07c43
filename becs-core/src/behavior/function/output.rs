//! What a function may return, and where its values go.

use hecs::Entity;

use crate::behavior::call::{Batch, CallResult, Needs, Results, Skip, Status, Want};
use crate::storage::View;

/// A return type, and where its values go.
#[diagnostic::on_unimplemented(
    message = "BECS has no use for a function that returns `{Self}`",
    label = "returns `{Self}`",
    note = "a behavior returns `()` or `Status`, a condition `bool`, a scorer `f32` and a finder `Option<Entity>`"
)]
pub trait Output: Sized {
    /// What is kept for each call.
    type Cell: 'static;
    const NEEDS: Needs = Needs::empty();

    /// The cells for calls up to position `end`. New ones say that the call was skipped.
    fn cells(results: &mut Results, end: usize) -> &mut [Self::Cell];
    fn store(self, cell: &mut Self::Cell);
    #[inline(always)]
    fn store_skip(_: Skip, _: &mut Self::Cell) {}
    /// Follows a job, whose first call has this position.
    #[inline(always)]
    fn end_job(_: &mut [Self::Cell], _: &Batch<'_>, _: usize) {}
}

/// What a behavior returns: `()` or [`Status`]. This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a behavior returns `()` or `Status`, not `{Self}`",
    label = "returns `{Self}`",
    note = "register a function that returns `bool` with `condition`, and one that returns `f32` with `scorer`"
)]
pub trait BehaviorOutput: Output {}

impl BehaviorOutput for () {}

impl BehaviorOutput for Status {}

/// What a finder returns: `Option<Entity>`, or `()` if it takes [`Candidates`](crate::Candidates).
///
/// This trait is sealed.
#[diagnostic::on_unimplemented(
    message = "a finder returns `Option<Entity>` or `()`, not `{Self}`",
    note = "to offer several entities, take a `Candidates` parameter and push them in order"
)]
pub trait FinderOutput: Output {}

impl FinderOutput for () {}

impl FinderOutput for Option<Entity> {}

#[inline(always)]
fn no_cells<'a>(end: usize) -> &'a mut [()] {
    // Values of no size take no memory, so nothing leaks.
    vec![(); end].leak()
}

fn grown<T: Copy>(cells: &mut Vec<T>, end: usize, skipped: T) -> &mut [T] {
    cells.resize(end.max(cells.len()), skipped);
    &mut cells[..end]
}

impl Output for () {
    type Cell = ();

    #[inline(always)]
    fn cells(_: &mut Results, end: usize) -> &mut [()] {
        no_cells(end)
    }

    #[inline(always)]
    fn store(self, (): &mut ()) {}
}

impl Output for Status {
    type Cell = CallResult;
    const NEEDS: Needs = Needs::STATUS;

    fn cells(results: &mut Results, end: usize) -> &mut [CallResult] {
        grown(&mut results.answers, end, CallResult::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut CallResult) {
        *cell = match self {
            Self::Running => CallResult::No,
            Self::Done => CallResult::Yes,
            Self::Failed => CallResult::Failed,
        };
    }

    #[inline(always)]
    fn store_skip(skip: Skip, cell: &mut CallResult) {
        if skip == Skip::NoTarget {
            *cell = CallResult::Failed;
        }
    }
}

impl Output for bool {
    type Cell = CallResult;

    fn cells(results: &mut Results, end: usize) -> &mut [CallResult] {
        grown(&mut results.answers, end, CallResult::No)
    }

    #[inline(always)]
    fn store(self, cell: &mut CallResult) {
        *cell = self.into();
    }
}

impl Output for f32 {
    type Cell = Self;

    fn cells(results: &mut Results, end: usize) -> &mut [Self] {
        grown(&mut results.scores, end, Self::NAN)
    }

    #[inline(always)]
    fn store(self, cell: &mut Self) {
        *cell = self;
    }
}

impl Output for Option<Entity> {
    type Cell = Self;
    const NEEDS: Needs = Needs::CANDIDATES;

    fn cells(results: &mut Results, end: usize) -> &mut [Self] {
        grown(&mut results.picks, end, None)
    }

    #[inline(always)]
    fn store(self, cell: &mut Self) {
        *cell = self;
    }

    fn end_job(picks: &mut [Self], batch: &Batch<'_>, first: usize) {
        offer_picks(picks, batch, first);
    }
}

/// Makes candidates of the entities that consecutive calls have returned, as [`Candidates::push`] would.
fn offer_picks(picks: &mut [Option<Entity>], batch: &Batch<'_>, first: usize) {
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
