//! The records of a measurement, and the questions that are asked of them.

use crate::Result;
use crate::machine::Machine;
use crate::record::{Record, Role};

/// Everything that was measured.
pub struct Figures {
    pub machine: Machine,
    pub default: Results,
    pub v3: Results,
}

/// A workload and a size.
pub type Case = (&'static str, usize);

/// The records of one build.
#[derive(Default)]
pub struct Results(Vec<Record>);

impl Results {
    /// Adds the records in some JSON Lines.
    pub fn add(&mut self, lines: &str) -> Result<()> {
        for record in serde_json::Deserializer::from_str(lines).into_iter::<Record>() {
            let record = record?;
            if record.median_ns == 0 || record.entities == 0 {
                return Err(
                    format!("{} has no time or no entities in `{}`", record.engine, record.workload).into()
                );
            }
            self.0.push(record);
        }
        Ok(())
    }

    /// The records of one case. It is an error if BECS is not among them.
    pub fn race(&self, case: Case) -> Result<Race<'_>> {
        let records: Vec<_> =
            self.0.iter().filter(|record| (&*record.workload, record.entities) == case).collect();
        let becs =
            fastest(&records, |record| record.engine == "becs").ok_or_else(|| missing("`becs`", case))?;
        Ok(Race { case, records, becs })
    }

    pub fn races(&self, cases: &[Case]) -> Result<Vec<Race<'_>>> {
        cases.iter().map(|&case| self.race(case)).collect()
    }
}

/// The engines that took turns at one case.
pub struct Race<'a> {
    pub case: Case,
    pub records: Vec<&'a Record>,
    /// At its best thread count.
    pub becs: &'a Record,
}

impl<'a> Race<'a> {
    /// An engine at its best thread count.
    pub fn engine(&self, name: &str) -> Result<&'a Record> {
        Ok(fastest(&self.records, |record| record.engine == name)
            .ok_or_else(|| missing(&format!("`{name}`"), self.case))?)
    }

    /// BECS on this many threads.
    pub fn becs_on(&self, threads: usize) -> Result<&'a Record> {
        let found = fastest(&self.records, |record| record.engine == "becs" && record.threads == threads);
        Ok(found.ok_or_else(|| missing(&format!("`becs` on {threads} threads"), self.case))?)
    }

    /// The best peer, at its best thread count.
    pub fn best_peer(&self) -> Result<&'a Record> {
        Ok(fastest(&self.records, |record| Role::of(&record.engine) == Role::Peer)
            .ok_or_else(|| missing("a peer", self.case))?)
    }

    /// How many times as fast as the best peer BECS is.
    pub fn speed(&self) -> Result<f64> {
        Ok(time_ratio(self.best_peer()?, self.becs))
    }
}

fn fastest<'a>(records: &[&'a Record], wanted: impl Fn(&Record) -> bool) -> Option<&'a Record> {
    records.iter().copied().filter(|record| wanted(record)).min_by_key(|record| record.median_ns)
}

fn missing(who: &str, (workload, entities): Case) -> String {
    format!("there is no record of {who} in `{workload}` at {entities} entities")
}

/// How many times as long as the other's one's median tick is.
pub fn time_ratio(one: &Record, other: &Record) -> f64 {
    one.median_ns as f64 / other.median_ns as f64
}

/// The median tick, in nanoseconds an entity.
pub fn per_entity(record: &Record) -> f64 {
    record.median_ns as f64 / record.entities as f64
}

/// The share of the work that is serial, given the share of the time on `threads` that was.
pub fn serial_work(serial_time: f64, threads: usize) -> f64 {
    serial_time / (serial_time + (1.0 - serial_time) * threads as f64)
}

/// Amdahl's law: how many times as fast as one core `cores` can be.
pub fn amdahl(serial_work: f64, cores: usize) -> f64 {
    1.0 / (serial_work + (1.0 - serial_work) / cores as f64)
}
