//! A race's results, for people and for scripts.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::Standing;

/// The results of one workload at one size.
pub struct Report<'a> {
    /// The workload's name.
    pub workload: &'a str,
    /// Its size.
    pub entities: usize,
    /// One for each engine and thread count.
    pub standings: &'a [Standing],
}

#[derive(Serialize)]
struct Line<'a> {
    workload: &'a str,
    entities: usize,
    engine: &'a str,
    threads: usize,
    median_ns: u128,
    p99_ns: u128,
}

impl Report<'_> {
    /// Writes one JSON object a line. Times are for one tick.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        for standing in self.standings {
            let line = Line {
                workload: self.workload,
                entities: self.entities,
                engine: standing.engine,
                threads: standing.threads,
                median_ns: standing.median().as_nanos(),
                p99_ns: standing.percentile(99).as_nanos(),
            };
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        Ok(())
    }

    /// Writes a table, in which our rows also say how they compare with the best peer.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let best_peer = self.standings.iter().filter(|s| is_peer(s.engine)).min_by_key(|s| s.median());
        let micros = |time: Duration| time.as_secs_f64() * 1e6;

        writeln!(out, "{}, {} entities", self.workload, self.entities)?;
        writeln!(out, "  engine              threads  ns/entity   median µs      p99 µs")?;
        for standing in self.standings {
            let Standing { engine, threads, .. } = standing;
            let (median, p99) = (micros(standing.median()), micros(standing.percentile(99)));
            let per_entity = median * 1e3 / self.entities as f64;
            write!(out, "  {engine:<20}{threads:>7}{per_entity:>11.2}{median:>12.1}{p99:>12.1}")?;
            if let Some(peer) = best_peer.filter(|_| is_ours(engine)) {
                write!(out, "  {:.2} times as fast as {peer}", micros(peer.median()) / median)?;
            }
            writeln!(out)?;
        }
        writeln!(out)
    }
}

fn is_ours(engine: &str) -> bool {
    engine == "becs" || engine.starts_with("becs-")
}

fn is_peer(engine: &str) -> bool {
    !(is_ours(engine) || engine == "floor" || engine.starts_with("limit-"))
}
