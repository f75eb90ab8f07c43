//! Random streams that do not depend on who ran first.

use super::{Batch, CallContext, CallTarget, DecideStep, JobContext};
use crate::base::digest::{Digest, GOLDEN, mix};
use crate::storage::ArchetypeView;

/// A random stream of this call's own, keyed by seed, entity, target, tick, phase, call path and step.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    /// The stream for a key of your own.
    #[inline]
    pub fn new(key: u64) -> Self {
        Self(key)
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        // In f64, where the width of no range overflows.
        (f64::from(low) + (f64::from(high) - f64::from(low)) * f64::from(self.unit())) as f32
    }

    /// A whole number less than `count`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }
}

/// What the keys of a job's random streams are made from.
#[derive(Clone, Copy)]
pub struct RandomKeys<'a> {
    /// What they start with. The site's key covers its path and its list.
    shared: Digest,
    table: ArchetypeView<'a>,
    targets: &'a [CallTarget],
    steps: &'a [DecideStep],
}

impl<'a> RandomKeys<'a> {
    #[inline(always)]
    pub fn new(&JobContext { batch, site, table, .. }: &JobContext<'a>) -> Self {
        let (Batch { frame, inputs, computed, .. }, mut shared) = (batch, Digest::default());
        shared.word(frame.seed ^ site.key ^ computed.salt).word(frame.delta.tick() << 3 | frame.phase as u64);
        Self { shared, table, targets: inputs.targets, steps: inputs.steps }
    }

    #[inline(always)]
    pub fn of(mut self, call: CallContext<'_>) -> u64 {
        let target = self.targets.get(call.position).and_then(|target| target.entity());
        let step = self.steps.get(call.position).copied().unwrap_or_default();
        self.shared
            .word(self.table.entity(call.row as u32).to_bits().get())
            .word(target.map_or(0, |target| target.to_bits().get()))
            .word(u64::from(step.count) << 32 | u64::from(step.event))
            .finish()
    }
}
