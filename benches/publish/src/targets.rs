//! What BECS aims for, and whether it got there.

use self::Goal::*;
use crate::Result;
use crate::measure::THREADS;
use crate::published::{Published, or_published};
use crate::results::{Case, Results, Run, median};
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
    /// At most this many times as long as itself at a tenth of the size, on one thread.
    Tenfold(f64),
    /// With eight regions, at most this many times as long as with one, on one thread.
    EightRegions(f64),
    /// A 99th percentile of at most this many times the median, on one thread.
    Steady(f64),
}

const TARGETS: &[(Case, Goal)] = &[
    (("pipeline", 100_000), Faster(1.5, None)),
    (("pipeline", 1_000_000), Faster(1.5, None)),
    (("pipeline", 1_000_000), Within(1.4, Some("floor"))),
    (("deep", 1_000_000), Faster(2.0, None)),
    (("states-0", 100_000), Faster(1.0, None)),
    (("states-1", 100_000), Faster(1.5, None)),
    (("states-10", 100_000), Faster(1.5, None)),
    (("overlap-4", 1_000), Faster(1.0, None)),
    (("overlap-4", 100_000), Faster(1.5, None)),
    (("overlap-8", 1_000), Faster(1.0, None)),
    (("overlap-8", 100_000), Faster(1.5, None)),
    (("overlap-16", 1_000), Faster(1.0, None)),
    (("overlap-16", 100_000), Faster(1.5, None)),
    (("regions-maps", 10_000), EightRegions(14.0)),
    (("regions-shuffled", 10_000), EightRegions(14.0)),
    (("regions-parallel", 10_000), EightRegions(14.0)),
    (("regions-nested", 10_000), EightRegions(14.0)),
    (("regions-sequences", 10_000), EightRegions(14.0)),
    (("regions-timers", 10_000), EightRegions(14.0)),
    (("regions-reflexes", 10_000), EightRegions(14.0)),
    (("regions-utility", 10_000), EightRegions(14.0)),
    (("regions-added", 10_000), EightRegions(14.0)),
    (("many-maps", 10_000), Tenfold(13.0)),
    (("many-maps", 100_000), Tenfold(13.0)),
    (("states-0", 100_000), Steady(3.0)),
    (("states-1", 100_000), Steady(3.0)),
    (("states-10", 100_000), Steady(3.0)),
    (("overlap-1", 100_000), Steady(3.0)),
    (("overlap-4", 100_000), Steady(3.0)),
    (("overlap-8", 100_000), Steady(3.0)),
    (("overlap-16", 100_000), Steady(3.0)),
    (("kinds", 100_000), Steady(3.0)),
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
    (("formula", 100_000), Within(3.0, None)),
    (("formula", 100_000), Faster(4.0, Some("luau"))),
    (("snapshot", 100_000), Within(2.0, Some("floor"))),
    (("snapshot-save", 1_000_000), Within(1.5, None)),
    (("snapshot-checksum", 50_000), Within(2.0, Some("limit-snapshot"))),
    (("suite-insert", 10_000), Within(1.5, None)),
    (("suite-iterate", 10_000), WithinOrMicrosecond(1.2)),
    (("suite-fragmented", 520), WithinOrMicrosecond(1.2)),
    (("suite-heavy", 1_000), WithinOrMicrosecond(1.2)),
    (("suite-heavy", 1_000), Scales(1.8)),
    (("suite-add-remove", 10_000), Within(1.5, None)),
];

/// How a goal came out.
pub struct Verdict {
    pub against: String,
    pub measured: String,
    pub is_met: bool,
    /// Our time as a multiple of the other side's.
    time: f64,
}

impl Goal {
    fn words(self) -> String {
        match self {
            Faster(times, _) | Scales(times) => format!("speed ≥ {times}"),
            Within(times, _) | GrowsFrom(times, _) => format!("time ≤ {times}"),
            WithinOrMicrosecond(times) => format!("time ≤ {times}, or 1 µs more"),
            Tenfold(times) | EightRegions(times) => format!("time ≤ {times}, on 1 thread"),
            Steady(times) => format!("99th percentile ≤ {times}, on 1 thread"),
        }
    }

    /// The verdict of the run whose ratio is the median.
    pub fn judge(self, results: &Results, case: Case) -> Result<Verdict> {
        results.race(case)?;
        let verdicts =
            results.runs.iter().map(|run| self.judge_run(run, case)).collect::<Result<Vec<_>>>()?;
        Ok(median(verdicts, |verdict| verdict.time).expect("a case that was measured has a run"))
    }

    /// Our time, the other side's, and what that is called.
    fn sides(self, run: &Run, case: Case) -> Result<(u64, u64, String)> {
        let race = run.race(case)?;
        let (ours, other, against) = match self {
            Faster(_, Some(name)) | Within(_, Some(name)) => {
                (race.becs()?, race.engine(name)?, format!("`{name}`"))
            }
            Faster(..) | Within(..) | WithinOrMicrosecond(_) => {
                let peer = race.best_peer()?;
                (race.becs()?, peer, format!("`{}`", peer.engine))
            }
            Scales(_) => {
                (race.engine_on("becs", THREADS)?, race.engine_on("becs", 1)?, "itself on 1 thread".into())
            }
            GrowsFrom(_, smaller) => {
                (race.becs()?, run.race(smaller)?.becs()?, format!("itself in `{}`", smaller.0))
            }
            Tenfold(_) => {
                let smaller = run.race((case.0, case.1 / 10))?.engine_on("becs", 1)?;
                (race.engine_on("becs", 1)?, smaller, format!("itself at {}", thousands(smaller.entities)))
            }
            EightRegions(_) => {
                (race.engine_on("becs-8", 1)?, race.engine_on("becs-1", 1)?, "itself with one region".into())
            }
            Steady(_) => {
                let becs = race.engine_on("becs", 1)?;
                return Ok((becs.p99_ns, becs.median_ns, "its median tick".into()));
            }
        };
        Ok((ours.median_ns, other.median_ns, against))
    }

    /// Ratios are rounded against BECS, so that a miss never reads as the goal itself.
    fn judge_run(self, run: &Run, case: Case) -> Result<Verdict> {
        let (ours, other, against) = self.sides(run, case)?;
        let (ours, other) = (ours as f64, other as f64);
        let time = ours / other;
        let rounded_speed = format!("{:.2}", (100.0 * other / ours).floor() / 100.0);
        let rounded_time = format!("{:.2}", (100.0 * ours / other).ceil() / 100.0);
        let (measured, is_met) = match self {
            Faster(times, _) | Scales(times) => (rounded_speed, other / ours >= times),
            Within(times, _) | GrowsFrom(times, _) | Tenfold(times) | EightRegions(times) | Steady(times) => {
                (rounded_time, time <= times)
            }
            WithinOrMicrosecond(times) => {
                let more = (ours - other) / 1e3;
                (format!("{rounded_time} ({more:+.2} µs)"), time <= times || more <= 1.0)
            }
        };
        Ok(Verdict { against, measured, is_met, time })
    }
}

/// How many targets are met, as a sentence, and the table of them.
pub fn table(results: &Results, published: Published<'_>) -> Result<(String, Table)> {
    let mut table = Table::new(["Workload", "Entities", "Against", "Target", "Measured", "Result"]);
    let mut met = 0;
    for &(case, goal) in TARGETS {
        let key = [format!("`{}`", case.0), thousands(case.1), goal.words()];
        let row = goal.judge(results, case).map(|Verdict { against, measured, is_met, .. }| {
            let [workload, entities, goal] = key.clone();
            vec![
                workload,
                entities,
                against,
                goal,
                measured,
                if is_met { "met" } else { "**missed**" }.into(),
            ]
        });
        let row = or_published(row, || published.row("targets", &key))?;
        met += usize::from(row.last().is_some_and(|result| result == "met"));
        table.row(row);
    }
    Ok((format!("BECS meets {met} of its {} targets.", TARGETS.len()), table))
}
