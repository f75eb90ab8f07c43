//! A race's results, for people and for scripts.

use std::io::{self, Write};
use std::time::Duration;

use super::{Record, Role, Standing};

/// The results of one workload at one size.
pub struct Report<'a> {
    /// The workload's name.
    pub workload: &'a str,
    /// Its size.
    pub entities: usize,
    /// One for each engine and thread count.
    pub standings: &'a [Standing],
}

impl Report<'_> {
    /// Writes one JSON object a line. Times are for one tick.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        for standing in self.standings {
            let record = Record {
                workload: self.workload.into(),
                entities: self.entities,
                engine: standing.engine.into(),
                threads: standing.threads,
                median_ns: standing.median().as_nanos() as u64,
                p99_ns: standing.percentile(99).as_nanos() as u64,
                bytes: standing.bytes,
                serial_share: standing.serial_share(),
                lines: standing.lines,
            };
            writeln!(out, "{}", serde_json::to_string(&record)?)?;
        }
        Ok(())
    }

    /// Writes a table, in which our rows also say how they compare with the best peer.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let best_peer =
            self.standings.iter().filter(|s| Role::of(s.engine) == Role::Peer).min_by_key(|s| s.median());
        let micros = |time: Duration| time.as_secs_f64() * 1e6;

        writeln!(out, "{}, {} entities", self.workload, self.entities)?;
        writeln!(
            out,
            "  engine              threads  ns/entity   median µs      p99 µs  bytes/entity  serial"
        )?;
        for standing in self.standings {
            let Standing { engine, threads, .. } = standing;
            let (median, p99) = (micros(standing.median()), micros(standing.percentile(99)));
            let per_entity = median * 1e3 / self.entities as f64;
            write!(out, "  {engine:<20}{threads:>7}{per_entity:>11.2}{median:>12.1}{p99:>12.1}")?;
            let bytes = standing.bytes.map(|bytes| (bytes / self.entities).to_string()).unwrap_or_default();
            let serial = standing.serial_share().map(|share| format!("{:.0}%", share * 100.0));
            write!(out, "{bytes:>14}{:>8}", serial.unwrap_or_default())?;
            if let Some(peer) = best_peer.filter(|_| Role::of(engine) == Role::Ours) {
                write!(out, "  {:.2} times as fast as {peer}", micros(peer.median()) / median)?;
            }
            writeln!(out)?;
        }
        writeln!(out)
    }
}
