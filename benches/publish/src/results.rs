//! The records of a measurement, and the questions that are asked of them.

use std::{error, fmt, slice};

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

/// The records of one run of each job.
#[derive(Default)]
pub struct Run(Vec<Record>);

impl Run {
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

    /// One case in this run alone.
    pub fn race(&self, case: Case) -> Result<Race<'_>> {
        Race::new(case, self, slice::from_ref(self))
    }

    /// The record of the same engine, case and thread count.
    fn like(&self, other: &Record) -> Result<&Record> {
        let found = self.0.iter().find(|record| {
            (record.entities, record.threads, &record.workload, &record.engine)
                == (other.entities, other.threads, &other.workload, &other.engine)
        });
        Ok(found.ok_or_else(|| format!("not every run has `{}` in `{}`", other.engine, other.workload))?)
    }
}

/// The runs of one build.
#[derive(Default)]
pub struct Results {
    pub runs: Vec<Run>,
    /// Each figure's median over the runs.
    medians: Run,
}

impl Results {
    /// It is an error unless the runs have the same records.
    pub fn new(runs: Vec<Run>) -> Result<Self> {
        let mut medians = Run::default();
        for record in runs.iter().max_by_key(|run| run.0.len()).into_iter().flat_map(|run| &run.0) {
            let all = runs.iter().map(|run| run.like(record)).collect::<Result<Vec<_>>>()?;
            let of = |figure: fn(&Record) -> Option<f64>| {
                median(all.iter().filter_map(|record| figure(record)), |&value| value)
            };
            medians.0.push(Record {
                median_ns: of(|record| Some(record.median_ns as f64)).unwrap_or_default() as u64,
                p99_ns: of(|record| Some(record.p99_ns as f64)).unwrap_or_default() as u64,
                bytes: of(|record| Some(record.bytes? as f64)).map(|bytes| bytes as usize),
                serial_share: of(|record| record.serial_share),
                ..record.clone()
            });
        }
        Ok(Self { runs, medians })
    }

    /// The medians of one case. The error is [`Unmeasured`] if there are none.
    pub fn race(&self, case: Case) -> Result<Race<'_>> {
        Race::new(case, &self.medians, &self.runs)
    }

    /// Several cases that are shown together, so that all must have been measured if any was.
    pub fn races(&self, cases: &[Case]) -> Result<Vec<Race<'_>>> {
        let measured = cases.iter().find(|&&case| self.race(case).is_ok());
        let race = |&case: &Case| {
            self.race(case).map_err(|error| match measured {
                Some((other, _)) => format!("{error}, and shares a table with `{other}`, which has").into(),
                None => error,
            })
        };
        cases.iter().map(race).collect()
    }
}

/// A case has no records at all.
#[derive(Debug)]
pub struct Unmeasured(Case);

impl fmt::Display for Unmeasured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self((workload, entities)) = self;
        write!(f, "`{workload}` at {entities} entities has not been measured")
    }
}

impl error::Error for Unmeasured {}

/// The engines that took turns at one case.
pub struct Race<'a> {
    pub case: Case,
    pub records: Vec<&'a Record>,
    runs: &'a [Run],
}

impl<'a> Race<'a> {
    fn new(case: Case, shown: &'a Run, runs: &'a [Run]) -> Result<Self> {
        let records =
            Vec::from_iter(shown.0.iter().filter(|record| (&*record.workload, record.entities) == case));
        if records.is_empty() {
            return Err(Unmeasured(case).into());
        }
        Ok(Self { case, records, runs })
    }

    /// An engine at its best thread count.
    pub fn engine(&self, name: &str) -> Result<&'a Record> {
        Ok(fastest(&self.records, |record| record.engine == name)
            .ok_or_else(|| missing(&format!("`{name}`"), self.case))?)
    }

    /// An engine on this many threads.
    pub fn engine_on(&self, name: &str, threads: usize) -> Result<&'a Record> {
        let found = fastest(&self.records, |record| record.engine == name && record.threads == threads);
        Ok(found.ok_or_else(|| missing(&format!("`{name}` on {threads} threads"), self.case))?)
    }

    /// BECS at its best thread count.
    pub fn becs(&self) -> Result<&'a Record> {
        self.engine("becs")
    }

    /// The best peer, at its best thread count.
    pub fn best_peer(&self) -> Result<&'a Record> {
        Ok(fastest(&self.records, |record| Role::of(&record.engine) == Role::Peer)
            .ok_or_else(|| missing("a peer", self.case))?)
    }

    /// The median of a ratio that is taken within each run, since the machine's speed drifts between them.
    pub fn ratio(&self, ratio: impl Fn(&Self) -> Result<f64>) -> Result<f64> {
        let ratios = self.runs.iter().map(|run| ratio(&run.race(self.case)?)).collect::<Result<Vec<_>>>()?;
        Ok(median(ratios, |&ratio| ratio).ok_or(Unmeasured(self.case))?)
    }

    /// How many times as fast as the best peer BECS is.
    pub fn speed(&self) -> Result<f64> {
        self.ratio(|race| Ok(time_ratio(race.best_peer()?, race.becs()?)))
    }
}

/// The item in the middle, by some number.
pub fn median<T>(items: impl IntoIterator<Item = T>, by: impl Fn(&T) -> f64) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|one, other| by(one).total_cmp(&by(other)));
    let middle = items.len() / 2;
    items.into_iter().nth(middle)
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
