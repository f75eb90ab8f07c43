//! Records as Markdown tables.

use std::fmt;

use crate::Result;
use crate::measure::THREADS;
use crate::record::Record;
use crate::results::{Case, Figures, Race, amdahl, per_entity, serial_work, time_ratio};

pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(heads: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(vec![heads.into_iter().map(Into::into).collect()])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().collect());
    }

    /// A table with a column for each race.
    fn across(races: &[Race<'_>], head: Head) -> Self {
        Self::new(["Engine".into()].into_iter().chain(races.iter().map(|race| head(race.case))))
    }

    /// Adds a row with a cell for each race, unless none has anything to say.
    fn across_row(&mut self, name: &str, races: &[Race<'_>], cell: impl Fn(&Race<'_>) -> Option<String>) {
        let cells: Vec<_> = races.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            self.row([name.into()].into_iter().chain(cells.into_iter().map(Option::unwrap_or_default)));
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, cells) in self.0.iter().enumerate() {
            writeln!(f, "| {} |", cells.join(" | "))?;
            if index == 0 {
                writeln!(f, "{}|", "|---".repeat(cells.len()))?;
            }
        }
        Ok(())
    }
}

/// How a case is named at the head of its column.
pub type Head = fn(Case) -> String;

pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        high => format!("{},{:03}", thousands(high), number % 1000),
    }
}

/// To three figures, or to two decimals if that is fewer.
pub fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => thousands(value.round() as usize),
    }
}

/// The engines of these races, in the order that they first ran.
fn engines<'a>(races: &[Race<'a>]) -> Vec<&'a str> {
    let mut engines = Vec::new();
    for record in races.iter().flat_map(|race| &race.records) {
        if !engines.contains(&record.engine.as_str()) {
            engines.push(record.engine.as_str());
        }
    }
    engines
}

/// Every engine's median on one thread and on several, then the tails and the ratio of the best on each side.
pub fn times(races: &[Race<'_>], head: Head) -> Table {
    let mut table = Table::across(races, head);
    for engine in engines(races) {
        table.across_row(&format!("`{engine}`"), races, |race| {
            let on = |threads| {
                race.records.iter().find(|record| record.engine == engine && record.threads == threads)
            };
            let cells = [1, THREADS]
                .map(|threads| on(threads).map_or("–".into(), |record| figure(per_entity(record))));
            race.engine(engine).is_ok().then(|| cells.join(" / "))
        });
    }
    let tail = |record: &Record| figure(record.p99_ns as f64 / record.entities as f64);
    table.across_row("99th percentile of BECS", races, |race| Some(tail(race.becs)));
    table.across_row("99th percentile of the best peer", races, |race| race.best_peer().ok().map(tail));
    table.across_row("**BECS's speed**", races, |race| {
        race.speed().ok().map(|speed| format!("**{speed:.2}**"))
    });
    table
}

/// The bytes an entity of an engine at its best thread count.
pub fn bytes_per_entity(race: &Race<'_>, engine: &str) -> Option<f64> {
    let record = race.engine(engine).ok()?;
    Some(record.bytes? as f64 / record.entities as f64)
}

pub fn memory(races: &[Race<'_>], head: Head) -> Table {
    let mut table = Table::across(races, head);
    for engine in engines(races) {
        table.across_row(&format!("`{engine}`"), races, |race| bytes_per_entity(race, engine).map(figure));
    }
    table
}

pub fn ablation(race: &Race<'_>) -> Table {
    let mut table = Table::new(["Engine", "Threads", "Median", "Times as long"]);
    for record in &race.records {
        let ratio = figure(time_ratio(record, race.becs));
        table.row([
            format!("`{}`", record.engine),
            record.threads.to_string(),
            figure(per_entity(record)),
            ratio,
        ]);
    }
    table
}

pub fn builds(figures: &Figures, cases: &[Case]) -> Result<Table> {
    let mut table = Table::new([
        "Workload",
        "Entities",
        "BECS",
        "Best peer",
        "BECS's speed",
        "The same in the default build",
    ]);
    for &case in cases {
        let race = figures.v3.race(case)?;
        let peer = race.best_peer()?;
        table.row([
            format!("`{}`", case.0),
            thousands(case.1),
            figure(per_entity(race.becs)),
            format!("{} (`{}`)", figure(per_entity(peer)), peer.engine),
            format!("**{:.2}**", race.speed()?),
            format!("{:.2}", figures.default.race(case)?.speed()?),
        ]);
    }
    Ok(table)
}

pub fn threads(races: &[Race<'_>]) -> Result<Table> {
    let mut table = Table::new([
        "Workload",
        "Entities",
        "Serial share of the tick",
        "Speed-up on 2 cores, measured",
        "Speed-up on 16 cores, estimated",
    ]);
    for race in races {
        let (one, several) = (race.becs_on(1)?, race.becs_on(THREADS)?);
        // A tick that never forks is all serial.
        let share = several.serial_share.unwrap_or(1.0);
        table.row([
            format!("`{}`", race.case.0),
            thousands(race.case.1),
            format!("{:.1}%", share * 100.0),
            format!("{:.2}", time_ratio(one, several)),
            format!("at most {:.1}", amdahl(serial_work(share, THREADS), 16)),
        ]);
    }
    Ok(table)
}
