//! What a simulation has done, and what went wrong on the way.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::Simulation;
use crate::base::error::{Error, ErrorKind};
use crate::base::ids::{FunctionId, NodeId, SiteId};
use crate::base::limits::Limit;
use crate::base::symbol::Symbol;
use crate::base::text::{Location, printable};
use crate::behavior::call::{Phase, Skip};
use crate::simulation::DropReport;

/// A tick could not be run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickError {
    /// A function or a system panicked. The tick is half done, so the simulation refuses to go on.
    #[non_exhaustive]
    Panic {
        /// Its registered name.
        function: Symbol,
        /// The panic's message.
        message: String,
    },
    /// The game went past one of the [`Limits`](crate::Limits). The simulation refuses to go on.
    #[non_exhaustive]
    Limit {
        /// Which.
        limit: Limit,
        /// Its value.
        value: u64,
    },
    /// A system returned an error. The tick is half done, so the simulation refuses to go on.
    #[non_exhaustive]
    System {
        /// Its registered name.
        system: Symbol,
        /// The error's message.
        message: String,
    },
    /// Phases were called out of turn. Nothing has run.
    #[non_exhaustive]
    OutOfTurn {
        /// The phase that is next.
        next: Phase,
    },
}

impl fmt::Display for TickError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic { function, message } => write!(f, "`{function}` panicked: {message}"),
            Self::Limit { limit, value } => {
                write!(f, "the game went past the limit `{limit}`, which is {value}")
            }
            Self::OutOfTurn { next } => write!(f, "the next phase is `{next}`"),
            Self::System { system, message } => write!(f, "the system `{system}` failed: {message}"),
        }
    }
}

impl std::error::Error for TickError {}

impl From<TickError> for Error {
    fn from(error: TickError) -> Self {
        let kind = match error {
            TickError::Panic { .. } | TickError::System { .. } => ErrorKind::Stopped,
            TickError::Limit { limit, .. } => ErrorKind::Limit(limit),
            TickError::OutOfTurn { .. } => ErrorKind::Busy,
        };
        Self::of_kind(kind, error.to_string())
    }
}

/// Totals since the simulation began.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The functions that have run, by name.
    pub functions: Vec<FunctionReport>,
    /// The calls that were skipped.
    pub skips: Vec<SkipReport>,
    /// The loops that were cut.
    pub loops: Vec<LoopReport>,
    /// The commands that could not be carried out.
    pub dropped: Vec<DropReport>,
    /// Entities spawned by behaviors.
    pub spawned: u64,
    /// Entities despawned in `commit`.
    pub despawned: u64,
    /// Entities with maps that the host despawned directly, so that their exits did not run.
    pub despawned_directly: u64,
    /// Commits that left exits for the next tick, having run as many waves as the limit allows.
    pub postponed_commits: u64,
    /// Events for the host that were dropped because it did not drain them.
    pub undrained_events: u64,
    /// How long the executor has had several threads at work. The rest of a tick's time does not shrink with
    /// more cores, unless it is in a system that uses them itself.
    pub parallel_time: Duration,
}

/// How much one function has run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FunctionReport {
    /// Its name.
    pub name: Symbol,
    /// Its calls, one for each entity, counting skipped ones.
    pub calls: u64,
    /// The batches that those came in.
    pub batches: u64,
    /// The time of all threads in it, if [`Options::profile`](crate::Options::profile) is on.
    pub time: Duration,
}

/// One call of a map that was skipped for one reason.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkipReport {
    /// The path of its node.
    pub node: Symbol,
    /// Its function.
    pub function: Symbol,
    /// Where it is written.
    pub location: Option<Location>,
    /// Why.
    pub reason: Skip,
    /// How many times.
    pub count: u64,
}

impl fmt::Display for SkipReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { node, function, location, reason, count } = self;
        location.iter().try_for_each(|location| write!(f, "{location}: "))?;
        let (node, times) = (printable(node.as_str()), if *count == 1 { "time" } else { "times" });
        write!(f, "`{function}` in `{node}` was skipped {count} {times}: {reason}")
    }
}

/// One node at which steps went past [`Limits::steps_per_stimulus`](crate::Limits::steps_per_stimulus).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoopReport {
    /// Its path.
    pub node: Symbol,
    /// How many times.
    pub count: u64,
}

#[derive(Default)]
pub(super) struct Counters {
    pub totals: Report,
    skips: BTreeMap<(SiteId, Skip), u64>,
    loops: BTreeMap<NodeId, u64>,
}

impl Counters {
    /// Drops the counts that go by the ids of a program, which is being replaced.
    pub fn forget_places(&mut self) {
        self.skips.clear();
        self.loops.clear();
    }
}

impl Simulation {
    pub(super) fn count_phase(&mut self) {
        for (site, skip, count) in self.game.outbox.skips.drain(..) {
            *self.host.counters.skips.entry((site, skip)).or_default() += count;
        }
        for (node, count) in self.host.log.loops.drain(..) {
            *self.host.counters.loops.entry(node).or_default() += count;
        }
    }

    /// What has run, and what was skipped or cut short.
    pub fn report(&self) -> Report {
        let name = |function: FunctionId| self.registry.function_info(function).meta.name;
        let mut usage = self.host.log.usage.clone();
        self.game.engine.add_usage(&mut usage);
        let used = usage.iter().enumerate().filter(|(_, usage)| usage.batches > 0);
        let mut functions: Vec<_> = used
            .map(|(index, usage)| FunctionReport {
                name: name(FunctionId::new(index)),
                calls: usage.calls,
                batches: usage.batches,
                time: usage.time,
            })
            .collect();
        functions.sort_by_key(|function| function.name);
        let skips = self.host.counters.skips.iter().map(|(&(site, reason), &count)| {
            let site = self.game.program.site(site);
            let (node, location) =
                (self.game.program.node(site.node).path, site.written.function.span.location());
            SkipReport { node, function: name(site.function), location, reason, count }
        });
        Report {
            functions,
            skips: skips.collect(),
            loops: self
                .host
                .counters
                .loops
                .iter()
                .map(|(&node, &count)| LoopReport { node: self.game.program.node(node).path, count })
                .collect(),
            parallel_time: self.host.log.forked,
            despawned_directly: self.host.log.vanished,
            ..self.host.counters.totals.clone()
        }
    }
}
