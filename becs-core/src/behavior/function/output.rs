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
    const KIND: OutputKind;
    const NEEDS: Needs = Needs::empty();

    /// The cells of the calls, by position.
    fn cells(results: &mut Results) -> &mut [Self::Cell];

    fn store(self, cell: &mut Self::Cell);

    #[inline(always)]
    fn store_skip(_: Skip, _: &mut Self::Cell) {}
}

/// Which of the results a function fills.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Nothing,
    Answers,
    Scores,
    Picks,
    /// Not by returning, but through `Candidates`.
    Offers,
}

impl OutputKind {
    /// Adds cells for a batch's calls, which say that those were skipped.
    #[inline]
    pub fn make_room(self, batch: &Batch<'_>, results: &mut Results) {
        fn grow<T: Copy>(cells: &mut Vec<T>, batch: &Batch<'_>, skipped: T) {
            let end = batch.first + batch.jobs.iter().map(|job| job.len as usize).sum::<usize>();
            cells.resize(end.max(cells.len()), skipped);
        }
        match self {
            Self::Nothing | Self::Offers => {}
            Self::Answers => grow(&mut results.answers, batch, CallResult::No),
            Self::Scores => grow(&mut results.scores, batch, f32::NAN),
            Self::Picks => grow(&mut results.picks, batch, Entity::DANGLING),
        }
    }

    /// Follows a batch, whose calls end at this position.
    #[inline]
    pub fn finish(self, batch: &Batch<'_>, results: &Results, end: usize) {
        match (self, batch.want) {
            (Self::Picks, Want::Returned) => {}
            (Self::Picks, _) => offer_picks(&results.picks[batch.first..end], batch),
            (Self::Offers, Want::All) => drop_dead(batch),
            _ => {}
        }
    }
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

impl Output for () {
    type Cell = ();
    const KIND: OutputKind = OutputKind::Nothing;

    #[inline(always)]
    fn cells(_: &mut Results) -> &mut [()] {
        // Values of no size take no memory, so nothing leaks.
        vec![(); usize::MAX].leak()
    }

    #[inline(always)]
    fn store(self, (): &mut ()) {}
}

impl Output for Status {
    type Cell = CallResult;
    const NEEDS: Needs = Needs::STATUS;
    const KIND: OutputKind = OutputKind::Answers;

    #[inline(always)]
    fn cells(results: &mut Results) -> &mut [CallResult] {
        &mut results.answers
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
    const KIND: OutputKind = OutputKind::Answers;

    #[inline(always)]
    fn cells(results: &mut Results) -> &mut [CallResult] {
        &mut results.answers
    }

    #[inline(always)]
    fn store(self, cell: &mut CallResult) {
        *cell = self.into();
    }
}

impl Output for f32 {
    type Cell = Self;
    const KIND: OutputKind = OutputKind::Scores;

    #[inline(always)]
    fn cells(results: &mut Results) -> &mut [Self] {
        &mut results.scores
    }

    #[inline(always)]
    fn store(self, cell: &mut Self) {
        *cell = self;
    }
}

impl Output for Option<Entity> {
    type Cell = Entity;
    const KIND: OutputKind = OutputKind::Picks;
    const NEEDS: Needs = Needs::CANDIDATES;

    #[inline(always)]
    fn cells(results: &mut Results) -> &mut [Entity] {
        &mut results.picks
    }

    #[inline(always)]
    fn store(self, cell: &mut Entity) {
        *cell = self.unwrap_or(Entity::DANGLING);
    }
}

/// Makes candidates of the entities that a batch's calls have returned, as [`Candidates::push`] would.
fn offer_picks(picks: &[Entity], batch: &Batch<'_>) {
    let (found, entries) =
        (&mut batch.outbox.borrow_mut().found, (batch.first as u32..).zip(picks.iter().copied()));
    if batch.want == Want::Sought {
        return found.extend(entries.filter(|&(at, pick)| Some(pick) == batch.inputs.sought[at as usize]));
    }
    let start = found.len();
    found.extend(entries);
    let count = keep_living(&mut found[start..], batch.frame.view);
    found.truncate(start + count);
}

/// Where all candidates are wanted, they are looked up afterwards: a tight loop waits for many at once.
fn drop_dead(batch: &Batch<'_>) {
    let found = &mut batch.outbox.borrow_mut().found;
    let start = found.partition_point(|&(at, _)| (at as usize) < batch.first);
    let count = keep_living(&mut found[start..], batch.frame.view);
    found.truncate(start + count);
}

/// A function of its own, so that the compiler knows that `found` is none of the tables that it reads.
#[inline(never)]
fn keep_living(found: &mut [(u32, Entity)], view: View<'_>) -> usize {
    let mut count = 0;
    for at in 0..found.len() {
        found[count] = found[at];
        count += usize::from(view.locate(found[at].1).is_some());
    }
    count
}
