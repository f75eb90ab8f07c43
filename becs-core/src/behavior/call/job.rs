//! One site's calls on some rows of one archetype.

use std::ops::Range;

use crate::base::ids::SiteId;
use crate::storage::Row;

/// From this length, consecutive rows within a list are worth a job of their own.
const RUN: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub site: SiteId,
    pub archetype: u32,
    /// The first row, or the row that the listed offsets count from.
    pub base: u32,
    pub len: u32,
    /// Where the offsets start in [`Batch::offsets`](super::Batch). Without them the rows are consecutive.
    pub listed: Option<u32>,
}

impl Job {
    pub fn single(site: SiteId, row: Row) -> Self {
        Self { site, archetype: row.archetype, base: row.index, len: 1, listed: None }
    }

    /// The rows at `len` offsets from `first`, which are listed from `start` on.
    #[inline]
    pub fn listed(site: SiteId, first: Row, start: u32, len: u32) -> Self {
        Self { site, archetype: first.archetype, base: first.index, len, listed: Some(start) }
    }

    pub fn row(&self, offsets: &[u16], index: u32) -> Row {
        let offset = self.listed.map_or(index, |start| offsets[(start + index) as usize].into());
        Row { archetype: self.archetype, index: self.base + offset }
    }

    /// Its part of a batch's offsets, unless its rows are consecutive.
    #[inline(always)]
    pub fn offsets<'a>(&self, all: &'a [u16]) -> Option<&'a [u16]> {
        self.listed.map(|start| &all[start as usize..][..self.len as usize])
    }

    /// Some of its calls.
    #[inline]
    pub fn part(self, calls: Range<u32>) -> Self {
        let len = calls.end - calls.start;
        match self.listed {
            Some(start) => Self { len, listed: Some(start + calls.start), ..self },
            None => Self { len, base: self.base + calls.start, ..self },
        }
    }

    /// The same calls, with no list if that is one run.
    #[inline]
    pub fn unlisted_if_consecutive(self, all: &[u16]) -> Self {
        let is_run = |offsets: &[u16], first: u16, last: u16| {
            usize::from(last.wrapping_sub(first)) + 1 == offsets.len()
                && consecutive(offsets) == offsets.len()
        };
        match self.offsets(all) {
            Some(offsets @ &[first, .., last]) if is_run(offsets, first, last) => {
                Self { base: self.base + u32::from(first), listed: None, ..self }
            }
            _ => self,
        }
    }

    /// Appends the same calls in the same order, with the long runs of consecutive rows as such.
    pub fn split(self, offsets: &[u16], out: &mut Vec<Self>) {
        let Some(start) = self.listed else { return out.push(self) };
        let offsets = &offsets[start as usize..][..self.len as usize];
        let listed = |from: usize, to: usize| {
            (from < to).then(|| Self { len: (to - from) as u32, listed: Some(start + from as u32), ..self })
        };
        let (shortest, mut done, mut at) = (RUN.min(offsets.len()).max(1), 0, 0);
        while let Some(&last) = offsets.get(at + shortest - 1) {
            let may_be_run = usize::from(last.wrapping_sub(offsets[at])) == shortest - 1;
            let run = if may_be_run { consecutive(&offsets[at..]) } else { 0 };
            if run >= shortest {
                out.extend(listed(done, at));
                out.push(Self {
                    base: self.base + u32::from(offsets[at]),
                    len: run as u32,
                    listed: None,
                    ..self
                });
                done = at + run;
            }
            at += run.max(shortest);
        }
        out.extend(listed(done, offsets.len()));
    }
}

/// How many offsets count up from the first.
fn consecutive(offsets: &[u16]) -> usize {
    let mut next = offsets[0];
    // A block has no early exit, so that it vectorises.
    let blocks = offsets.as_chunks::<RUN>().0.iter().take_while(|block| {
        let differs = (0..RUN).fold(0, |differs, at| differs | (block[at] ^ next.wrapping_add(at as u16)));
        next = next.wrapping_add(RUN as u16);
        differs == 0
    });
    let whole = blocks.count() * RUN;
    let expected = usize::from(offsets[0]) + whole..;
    whole
        + offsets[whole..]
            .iter()
            .zip(expected)
            .take_while(|&(&offset, next)| usize::from(offset) == next)
            .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each job's length, and whether it is listed.
    fn split(offsets: &[u16]) -> Vec<(u32, bool)> {
        let all = [&[7, 7], offsets].concat();
        let (job, mut jobs) =
            (Job::listed(SiteId(0), Row { archetype: 1, index: 100 }, 2, offsets.len() as u32), Vec::new());
        job.split(&all, &mut jobs);
        let rows = |jobs: &[Job]| {
            Vec::from_iter(jobs.iter().flat_map(|job| (0..job.len).map(|at| job.row(&all, at))))
        };
        assert_eq!(rows(&jobs), rows(&[job]));
        jobs.iter().map(|job| (job.len, job.listed.is_some())).collect()
    }

    #[test]
    fn runs_become_jobs_of_their_own() {
        assert_eq!(split(&[]), []);
        assert_eq!(split(&[4, 5, 6]), [(3, false)]);
        assert_eq!(split(&[4, 4, 6]), [(3, true)]);
        assert_eq!(split(&Vec::from_iter((0..70).chain(71..200))), [(70, false), (129, false)]);
        assert_eq!(
            split(&Vec::from_iter((0..70).chain([900]).chain(70..150))),
            [(70, false), (32, true), (49, false)]
        );
        assert_eq!(split(&Vec::from_iter((0..200).step_by(2))), [(100, true)]);
    }
}
