//! The kinds of target, and whether BECS meets one.

use std::fmt;

use crate::Result;
use crate::markdown;
use crate::measure::THREADS;
use crate::results::Side::{BestPeer, Engine, OnThreads};
use crate::results::{BECS, Case, Results, Run};

/// A target against the best peer.
#[derive(Clone, Copy)]
pub enum PeerTarget {
    /// At least this many times as fast.
    Speed(f64),
    /// At most this many times as long.
    Within(f64),
    /// At most this many times as long, or a microsecond longer.
    WithinOrMicrosecond(f64),
}

impl PeerTarget {
    /// The target in terms of speed, which stands beside it, and whether it is met.
    pub fn judge(self, results: &Results, case: Case, tally: &mut Tally) -> Result<String> {
        let median = |figure: fn(f64, f64) -> f64| -> Result<f64> {
            Ok(results.spread(|run| Ok(figure(run.time(case, BECS)?, run.time(case, BestPeer)?)))?.median)
        };
        let speed = results.speed(case, BestPeer)?.median;
        let (time, extra_ns) = (median(|ours, peer| ours / peer)?, median(|ours, peer| ours - peer)?);
        Ok(match self {
            Self::Speed(least) => tally.count(&least.to_string(), speed >= least),
            Self::Within(most) => tally.count(&format!("1/{most}"), time <= most),
            Self::WithinOrMicrosecond(most) => {
                tally.count(&format!("1/{most} or +1 µs"), time <= most || extra_ns <= 1e3)
            }
        })
    }
}

/// A ratio that has a target, and is not against the best peer.
#[derive(Clone, Copy, PartialEq)]
pub enum Ratio {
    SpeedAgainst(&'static str),
    TimeAgainst(&'static str),
    /// Against BECS in another case.
    TimeAgainstCase(Case),
    /// The speed on several threads against one.
    Threads,
    /// Against a tenth of the size, on one thread.
    Tenfold,
    /// Against one region, on one thread.
    EightRegions,
    /// The 99th percentile against the median, on one thread.
    Tail,
}

impl Ratio {
    /// The ratio as measured, and then the target and whether it is met.
    pub fn judge(self, results: &Results, case: Case, bound: f64, tally: &mut Tally) -> Result<[String; 2]> {
        let spread = results.spread(|run| self.in_run(run, case))?;
        Ok(if matches!(self, Self::SpeedAgainst(_) | Self::Threads) {
            [markdown::speed(spread), tally.count(&format!("≥{bound}"), spread.median >= bound)]
        } else {
            [markdown::cost(spread), tally.count(&format!("≤{bound}"), spread.median <= bound)]
        })
    }

    fn in_run(self, run: &Run, case: Case) -> Result<f64> {
        let (time, serial) = (|side| run.time(case, side), OnThreads("becs", 1));
        Ok(match self {
            Self::SpeedAgainst(engine) => time(Engine(engine))? / time(BECS)?,
            Self::TimeAgainst(engine) => time(BECS)? / time(Engine(engine))?,
            Self::TimeAgainstCase(other) => time(BECS)? / run.time(other, BECS)?,
            Self::Threads => time(serial)? / time(OnThreads("becs", THREADS))?,
            Self::Tenfold => time(serial)? / run.time((case.0, case.1 / 10), serial)?,
            Self::EightRegions => time(OnThreads("becs-8", 1))? / time(OnThreads("becs-1", 1))?,
            Self::Tail => run.best(case, serial)?.p99_ns as f64 / time(serial)?,
        })
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SpeedAgainst(engine) => write!(f, "speed against `{engine}`"),
            Self::TimeAgainst(other) | Self::TimeAgainstCase((other, _)) => {
                write!(f, "tick against `{other}`")
            }
            Self::Threads => write!(f, "speed on {THREADS} threads against 1"),
            Self::Tenfold => write!(f, "tick against a tenth of the size, on 1 thread"),
            Self::EightRegions => write!(f, "tick with eight regions against one, on 1 thread"),
            Self::Tail => write!(f, "p99 against the median, on 1 thread"),
        }
    }
}

/// How many targets have been judged, and how many of them are met.
#[derive(Default)]
pub struct Tally {
    met: usize,
    all: usize,
}

impl Tally {
    /// Counts a target, and returns its cell.
    fn count(&mut self, target: &str, is_met: bool) -> String {
        self.all += 1;
        self.met += usize::from(is_met);
        format!("{target}, {}", if is_met { "met" } else { "**missed**" })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BECS meets {} of its {} targets.", self.met, self.all)
    }
}
