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

    /// The records of one case.
    pub fn records(&self, case: Case) -> impl Iterator<Item = &Record> {
        self.0.iter().filter(move |record| (&*record.workload, record.entities) == case)
    }

    /// The fastest record of a side in a case.
    pub fn best(&self, case: Case, side: Side<'_>) -> Result<&Record> {
        let is_wanted = |record: &&Record| match side {
            Side::Engine(name) => record.engine == name,
            Side::OnThreads(name, threads) => record.engine == name && record.threads == threads,
            Side::BestPeer => Role::of(&record.engine) == Role::Peer,
        };
        self.records(case).filter(is_wanted).min_by_key(|record| record.median_ns).ok_or_else(|| {
            let who = match side {
                Side::Engine(name) => format!("`{name}`"),
                Side::OnThreads(name, threads) => format!("`{name}` with `threads` of {threads}"),
                Side::BestPeer => "a peer".into(),
            };
            format!("there is no record of {who} in `{}` at {} entities", case.0, case.1).into()
        })
    }

    /// A side's median tick, in nanoseconds.
    pub fn time(&self, case: Case, side: Side<'_>) -> Result<f64> {
        Ok(self.best(case, side)?.median_ns as f64)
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

/// One side of a comparison.
#[derive(Clone, Copy)]
pub enum Side<'a> {
    /// An engine at its best thread count.
    Engine(&'a str),
    /// An engine on this many threads.
    OnThreads(&'a str, usize),
    /// The fastest peer, at its best thread count.
    BestPeer,
}

/// BECS at its best thread count.
pub const BECS: Side<'static> = Side::Engine("becs");

/// The runs of one build.
pub struct Results {
    runs: Vec<Run>,
    /// Each time's median over the runs.
    pub medians: Run,
}

impl Results {
    /// It is an error unless the runs have the same records.
    pub fn new(runs: Vec<Run>) -> Result<Self> {
        let mut medians = Run::default();
        for record in &runs.iter().max_by_key(|run| run.0.len()).ok_or("there are no runs")?.0 {
            let all = runs.iter().map(|run| run.like(record)).collect::<Result<Vec<_>>>()?;
            let median = |time: fn(&Record) -> u64| {
                Spread::of(all.iter().map(|record| time(record) as f64).collect()).median as u64
            };
            medians.0.push(Record {
                median_ns: median(|record| record.median_ns),
                p99_ns: median(|record| record.p99_ns),
                ..record.clone()
            });
        }
        Ok(Self { runs, medians })
    }

    /// A figure that is taken within each run, since the machine's speed drifts between them.
    pub fn spread(&self, figure: impl Fn(&Run) -> Result<f64>) -> Result<Spread> {
        self.runs.iter().map(figure).collect::<Result<_>>().map(Spread::of)
    }

    /// How many times as fast as another side BECS is.
    pub fn speed(&self, case: Case, other: Side<'_>) -> Result<Spread> {
        self.spread(|run| Ok(run.time(case, other)? / run.time(case, BECS)?))
    }
}

/// One figure over all the runs.
#[derive(Clone, Copy)]
pub struct Spread {
    pub lowest: f64,
    pub median: f64,
    pub highest: f64,
}

impl Spread {
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        Self { lowest: values[0], median: values[values.len() / 2], highest: values[values.len() - 1] }
    }
}
