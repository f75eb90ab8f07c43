//! One line of `compare --json`.

use serde::{Deserialize, Serialize};

/// How one engine did at one workload, size and thread count.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// The workload's name.
    pub workload: String,
    /// Its size.
    pub entities: usize,
    /// The entrant's name.
    pub engine: String,
    /// The threads it had.
    pub threads: usize,
    /// The median tick.
    pub median_ns: u64,
    /// The time that 99% of ticks kept within.
    pub p99_ns: u64,
    /// The heap that it held, where the allocator can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<usize>,
    /// The share of its time that it spent outside forks, if it forked and keeps count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub serial_share: Option<f64>,
    /// The lines of code that the workload takes in this engine, where they are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<usize>,
}

/// Why an engine is in a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// BECS, or a variant of it.
    Ours,
    /// It does less than the workload asks, to show how fast that could be.
    Limit,
    /// One to beat.
    Peer,
}

impl Role {
    /// The role that an entrant's name gives it.
    pub fn of(engine: &str) -> Self {
        match engine.split('-').next() {
            Some("becs") => Self::Ours,
            Some("floor" | "limit") => Self::Limit,
            _ => Self::Peer,
        }
    }
}
