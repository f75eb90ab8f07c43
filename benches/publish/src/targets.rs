//! What BECS aims for, and whether it got there.

use self::Goal::*;
use crate::Result;
use crate::measure::THREADS;
use crate::results::{Case, Results, time_ratio};
use crate::tables::{Table, thousands};

/// A goal for BECS. Where it names no engine, it is against the best peer.
#[derive(Clone, Copy)]
pub enum Goal {
    /// At least this many times as fast.
    Faster(f64, Option<&'static str>),
    /// At most this many times as long.
    Within(f64, Option<&'static str>),
    /// At most this many times as long, or a microsecond longer.
    WithinOrMicrosecond(f64),
    /// At least this many times as fast as itself on one thread.
    Scales(f64),
    /// At most this many times as long as itself in another case.
    GrowsFrom(f64, Case),
}

const TARGETS: &[(Case, Goal)] = &[
    (("pipeline", 100_000), Faster(1.5, None)),
    (("pipeline", 1_000_000), Faster(1.5, None)),
    (("pipeline", 1_000_000), Within(1.4, Some("floor"))),
    (("deep", 1_000_000), Faster(2.0, None)),
    (("states-0", 100_000), Faster(1.0, None)),
    (("states-1", 100_000), Faster(2.0, None)),
    (("states-10", 100_000), Faster(2.0, None)),
    (("kinds", 1_000), Faster(1.2, None)),
    (("kinds", 100_000), Faster(1.2, None)),
    (("smallgame", 2_000), Faster(2.0, None)),
    (("interact-read-random", 100_000), Within(1.3, None)),
    (("interact-read-victim", 100_000), Within(1.3, None)),
    (("interact-write-random", 100_000), Within(1.3, None)),
    (("interact-write-victim", 100_000), Within(1.3, None)),
    (("churn", 100_000), Faster(1.0, None)),
    (("guards", 100_000), Within(1.3, None)),
    (("guards", 100_000), Faster(3.0, Some("bonsai"))),
    (("guards-tenfold", 1_000_000), GrowsFrom(15.0, ("guards", 100_000))),
    (("utility", 100_000), Within(1.3, None)),
    (("snapshot", 100_000), Within(2.0, Some("floor"))),
    (("snapshot-save", 1_000_000), Within(1.5, None)),
    (("suite-insert", 10_000), Within(1.5, None)),
    (("suite-iterate", 10_000), WithinOrMicrosecond(1.2)),
    (("suite-fragmented", 520), WithinOrMicrosecond(1.2)),
    (("suite-heavy", 1_000), WithinOrMicrosecond(1.2)),
    (("suite-heavy", 1_000), Scales(1.8)),
    (("suite-add-remove", 10_000), Within(1.5, None)),
];

/// A goal and its outcome, in words.
pub struct Verdict {
    pub goal: String,
    pub against: String,
    pub measured: String,
    pub is_met: bool,
}

impl Goal {
    /// Ratios are rounded against BECS, so that a miss never reads as the goal itself.
    pub fn judge(self, results: &Results, case: Case) -> Result<Verdict> {
        let race = results.race(case)?;
        let (other, against) = match self {
            Faster(_, Some(name)) | Within(_, Some(name)) => (race.engine(name)?, format!("`{name}`")),
            Scales(_) => (race.becs_on(1)?, "itself on 1 thread".into()),
            GrowsFrom(_, smaller) => (results.race(smaller)?.becs, format!("itself in `{}`", smaller.0)),
            _ => race.best_peer().map(|peer| (peer, format!("`{}`", peer.engine)))?,
        };
        let becs = if let Scales(_) = self { race.becs_on(THREADS)? } else { race.becs };
        let hundredths = |one: u64, other: u64| 100.0 * one as f64 / other as f64;
        let speed = format!("{:.2}", hundredths(other.median_ns, becs.median_ns).floor() / 100.0);
        let time = format!("{:.2}", hundredths(becs.median_ns, other.median_ns).ceil() / 100.0);
        let (goal, measured, is_met) = match self {
            Faster(times, _) | Scales(times) => {
                (format!("speed ≥ {times}"), speed, time_ratio(other, becs) >= times)
            }
            Within(times, _) | GrowsFrom(times, _) => {
                (format!("time ≤ {times}"), time, time_ratio(becs, other) <= times)
            }
            WithinOrMicrosecond(times) => {
                let more = (becs.median_ns as f64 - other.median_ns as f64) / 1e3;
                let is_met = time_ratio(becs, other) <= times || more <= 1.0;
                (format!("time ≤ {times}, or 1 µs more"), format!("{time} ({more:+.2} µs)"), is_met)
            }
        };
        Ok(Verdict { goal, against, measured, is_met })
    }
}

/// How many targets are met, as a sentence.
pub fn tally(results: &Results) -> Result<String> {
    let verdicts =
        TARGETS.iter().map(|&(case, goal)| goal.judge(results, case)).collect::<Result<Vec<_>>>()?;
    let met = verdicts.iter().filter(|verdict| verdict.is_met).count();
    Ok(format!("BECS meets {met} of its {} targets.", verdicts.len()))
}

pub fn table(results: &Results) -> Result<Table> {
    let mut table = Table::new(["Workload", "Entities", "Against", "Target", "Measured", "Result"]);
    for &(case, goal) in TARGETS {
        let Verdict { goal, against, measured, is_met } = goal.judge(results, case)?;
        let result = if is_met { "met" } else { "**missed**" };
        table.row([format!("`{}`", case.0), thousands(case.1), against, goal, measured, result.into()]);
    }
    Ok(table)
}
