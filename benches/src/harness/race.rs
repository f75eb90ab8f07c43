//! Runs a workload's engines in turns.
//!
//! A machine's speed drifts by more than the differences we measure. So all engines live in one process and
//! take short turns, round after round: whatever slows one down slows the others too.

use std::collections::BTreeMap;
use std::time::Duration;
use std::{error, fmt};

use super::{Burst, Engine, Entrant, Setup, Workload, heap};

/// The size and length of a race.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Entities in each engine's world.
    pub entities: usize,
    /// Threads for the engines that use several.
    pub threads: usize,
    /// Turns that each engine takes; at least one.
    pub rounds: usize,
}

impl Plan {
    /// Enough to make a turn last some milliseconds, at a few nanoseconds an entity.
    fn ticks_per_turn(&self, weight: usize) -> usize {
        (2_000_000 / self.entities.saturating_mul(weight).max(1)).clamp(5, 200)
    }
}

/// How one engine did at one thread count.
#[derive(Debug)]
pub struct Standing {
    /// The entrant's name.
    pub engine: &'static str,
    /// The threads it had.
    pub threads: usize,
    /// The heap that it held after its first turn, where the allocator can tell.
    pub bytes: Option<usize>,
    /// The entrant's lines of code.
    pub lines: Option<usize>,
    times: Vec<Duration>,
    /// After the first turn, in which an engine may still be setting itself up.
    total_time: Duration,
    parallel_time: Duration,
}

impl Standing {
    /// The time that this percentage of ticks kept within, by nearest rank.
    pub fn percentile(&self, percent: usize) -> Duration {
        let mut times = self.times.clone();
        let rank = (times.len() * percent).div_ceil(100).clamp(1, times.len());
        *times.select_nth_unstable(rank - 1).1
    }

    /// The median time of a tick.
    pub fn median(&self) -> Duration {
        self.percentile(50)
    }

    /// The share of its time that it spent outside forks, if it forked and keeps count.
    pub fn serial_share(&self) -> Option<f64> {
        (self.threads > 1 && !self.parallel_time.is_zero())
            .then(|| (1.0 - self.parallel_time.div_duration_f64(self.total_time)).max(0.0))
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.threads == 1 { "" } else { "s" };
        write!(f, "{} on {} thread{plural}", self.engine, self.threads)
    }
}

/// Two engines ran the same ticks and hold different values.
#[derive(Debug)]
pub struct Mismatch(String);

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for Mismatch {}

struct Runner {
    engine: Box<dyn Engine>,
    slow: bool,
    group: usize,
    standing: Standing,
}

impl Runner {
    /// Builds the engine and gives it its first turn. Nothing else runs meanwhile, so the heap's growth is its own.
    fn start(entrant: &Entrant, setup: Setup, burst: &mut Burst) -> Self {
        let before = heap::bytes_in_use();
        let mut engine = entrant.build(setup);
        engine.run(burst);
        let bytes = before.zip(heap::bytes_in_use());
        let standing = Standing {
            engine: entrant.name,
            threads: setup.threads,
            bytes: bytes.map(|(before, after)| after.saturating_sub(before + engine.bookkeeping())),
            lines: entrant.lines,
            times: burst.times().to_vec(),
            total_time: Duration::ZERO,
            parallel_time: Duration::ZERO,
        };
        Self { engine, slow: entrant.slow, group: entrant.group, standing }
    }

    fn take_turn(&mut self, burst: &mut Burst) {
        let before = self.engine.parallel_time().unwrap_or_default();
        self.engine.run(burst);
        self.standing.parallel_time += self.engine.parallel_time().unwrap_or_default() - before;
        self.standing.total_time += burst.total();
        self.standing.times.extend_from_slice(burst.times());
    }
}

/// Times the entrants, and checks that they agree after the first round and after the last.
///
/// The early check covers the slow entrants, which stop there, at the same tick as everyone else.
pub fn race(workload: &Workload, plan: Plan) -> Result<Vec<Standing>, Mismatch> {
    let mut burst = Burst::new(plan.ticks_per_turn(workload.weight));
    let mut runners = Vec::new();
    for entrant in &workload.entrants {
        for threads in entrant.thread_counts(plan.threads) {
            runners.push(Runner::start(entrant, Setup { entities: plan.entities, threads }, &mut burst));
        }
    }
    let mut running: Vec<_> = runners.iter_mut().collect();
    check(&running, plan.entities)?;

    running.retain(|runner| !runner.slow);
    for _ in 1..plan.rounds {
        running.iter_mut().for_each(|runner| runner.take_turn(&mut burst));
    }
    check(&running, plan.entities)?;

    Ok(runners.into_iter().map(|runner| runner.standing).collect())
}

/// Engines share their arithmetic, so values must be equal exactly. A NaN equals nothing, and fails.
fn check(runners: &[&mut Runner], entities: usize) -> Result<(), Mismatch> {
    let mut firsts = BTreeMap::new();
    for runner in runners {
        let (other, Some(found)) = (&runner.standing, runner.engine.values()) else { continue };
        let Some((first, expected)) = firsts.get(&runner.group) else {
            firsts.insert(runner.group, (other, found));
            continue;
        };
        let difference = if found.len() != expected.len() {
            format!("it has {} values instead of {}", found.len(), expected.len())
        } else if let Some(at) = found.iter().zip(expected).position(|(a, b)| a != b) {
            let width = expected.len().div_ceil(entities.max(1));
            let (entity, value) = (at / width, at % width);
            format!("value {value} of entity {entity} is {} instead of {}", found[at], expected[at])
        } else {
            continue;
        };
        return Err(Mismatch(format!("{other} disagrees with {first}: {difference}")));
    }
    Ok(())
}
