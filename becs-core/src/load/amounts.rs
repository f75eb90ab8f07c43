//! A node's durations, weights and counts, which may be computed.

use super::Loader;
use super::calls::CallPath;
use crate::base::error::Error;
use crate::base::ids::SiteId;
use crate::behavior::args::ticks_in;
use crate::behavior::call::Needs;
use crate::behavior::link;
use crate::data::{Data, Located};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount<T> {
    Fixed(T),
    /// What this scorer gives.
    Computed(SiteId),
}

impl<T> Amount<T> {
    pub fn site(self) -> Option<SiteId> {
        if let Self::Computed(site) = self { Some(site) } else { None }
    }
}

impl Amount<u32> {
    #[inline]
    pub fn may_exceed(self, bound: u32) -> bool {
        !matches!(self, Self::Fixed(fixed) if fixed <= bound)
    }
}

type Written = Option<Located<f64>>;

impl Loader<'_> {
    /// `check` converts a number that is known now.
    pub(super) fn amount<T>(
        &mut self,
        written: &Written,
        call_path: CallPath,
        default: T,
        check: impl FnOnce(f64) -> Result<T, String>,
    ) -> Result<Amount<T>, Error> {
        let Some(written) = written else { return Ok(Amount::Fixed(default)) };
        let number = match written.computed.as_deref() {
            None => written.value,
            Some(computed) => match self.constant_number(computed) {
                Some(number) => number,
                None => return self.computed_score(computed, call_path).map(Amount::Computed),
            },
        };
        check(number).map(Amount::Fixed).map_err(|cause| Error::new(cause).at(&written.span))
    }

    fn constant_number(&self, written: &Data) -> Option<f64> {
        link::linked(&self.registry.types, &self.program.scene_names, || written.parse())
            .ok()
            .map(|(number, _)| number)
    }

    /// In ticks, and `least` at least.
    pub(super) fn duration(
        &mut self,
        written: &Written,
        call_path: CallPath,
        least: u32,
    ) -> Result<Amount<u32>, Error> {
        let tick_rate = self.program.scene_names.tick_rate;
        self.amount(written, call_path, least, |seconds| Ok(ticks_in(seconds, tick_rate)?.max(least)))
    }

    /// A duration that is read at each choice. Drawn anew each time, it would nearly always come out short.
    pub(super) fn steady_duration(
        &mut self,
        key: &str,
        written: &Written,
        call_path: CallPath,
        least: u32,
    ) -> Result<Amount<u32>, Error> {
        let duration = self.duration(written, call_path.within(key, 0), least)?;
        match duration
            .site()
            .zip(written.as_ref())
            .filter(|&(site, _)| self.program.site(site).needs.contains(Needs::RANDOM))
        {
            Some((_, written)) => Err(Error::new(format!(
                "`{key}` is read at each choice, so it cannot be random; draw it into a field, and name that"
            ))
            .at(&written.span)),
            None => Ok(duration),
        }
    }

    pub(super) fn count(
        &mut self,
        key: &str,
        written: &Written,
        call_path: CallPath,
        least: u32,
    ) -> Result<Amount<u32>, Error> {
        self.amount(written, call_path.within(key, 0), least, |count| match count as u32 {
            whole if f64::from(whole) == count && whole >= least => Ok(whole),
            _ => Err(format!("`{key}` is a whole number from {least} to {}", u32::MAX)),
        })
    }
}
