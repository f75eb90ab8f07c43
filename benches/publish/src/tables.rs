//! Records as Markdown tables.

use std::fmt;

use crate::Result;
use crate::measure::THREADS;
use crate::published::{Published, or_published};
use crate::record::Record;
use crate::results::{Case, Figures, Race, Results, amdahl, per_entity, serial_work, time_ratio};

/// The head of the row of speeds in a table of [`times`].
pub const SPEED: &str = "**BECS's speed**";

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

/// An engine's median on one thread and on several.
fn on_both(race: &Race<'_>, engine: &str) -> String {
    let on =
        |threads| race.engine_on(engine, threads).map_or("–".into(), |record| figure(per_entity(record)));
    [1, THREADS].map(on).join(" / ")
}

/// Every engine's median on one thread and on several, then the tails and the ratio of the best on each side.
pub fn times(races: &[Race<'_>], head: Head) -> Table {
    let mut table = Table::across(races, head);
    for engine in engines(races) {
        table.across_row(&format!("`{engine}`"), races, |race| {
            race.engine(engine).is_ok().then(|| on_both(race, engine))
        });
    }
    let tail = |record: &Record| figure(record.p99_ns as f64 / record.entities as f64);
    table.across_row("99th percentile of BECS", races, |race| race.becs().ok().map(tail));
    table.across_row("99th percentile of the best peer", races, |race| race.best_peer().ok().map(tail));
    table.across_row(SPEED, races, |race| race.speed().ok().map(|speed| format!("**{speed:.2}**")));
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

/// How many times as long as BECS's a record's tick is.
pub fn slowdown(race: &Race<'_>, record: &Record) -> Result<f64> {
    race.ratio(|race| Ok(time_ratio(race.engine_on(&record.engine, record.threads)?, race.becs()?)))
}

pub fn ablation(race: &Race<'_>) -> Result<Table> {
    let mut table = Table::new(["Engine", "Threads", "Median", "Times as long"]);
    for record in &race.records {
        table.row([
            format!("`{}`", record.engine),
            record.threads.to_string(),
            figure(per_entity(record)),
            figure(slowdown(race, record)?),
        ]);
    }
    Ok(table)
}

pub fn regions(races: &[Race<'_>]) -> Result<Table> {
    let mut table = Table::new(["Workload", "One region", "Eight regions", "Times as long, on 1 thread"]);
    for race in races {
        let ratio =
            race.ratio(|race| Ok(time_ratio(race.engine_on("becs-8", 1)?, race.engine_on("becs-1", 1)?)))?;
        table.row([
            format!("`{}`", race.case.0),
            on_both(race, "becs-1"),
            on_both(race, "becs-8"),
            figure(ratio),
        ]);
    }
    Ok(table)
}

/// The cells that name a case in a table with a row for each.
pub fn key((workload, entities): Case) -> [String; 2] {
    [format!("`{workload}`"), thousands(entities)]
}

/// The column of the speed in the table of [`builds`].
pub const V3_SPEED: usize = 4;

pub fn builds(figures: &Figures, cases: &[Case], published: Published<'_>) -> Result<Table> {
    let mut table = Table::new([
        "Workload",
        "Entities",
        "BECS",
        "Best peer",
        "BECS's speed",
        "The same in the default build",
    ]);
    let row = |case| -> Result<Vec<String>> {
        let race = figures.v3.race(case)?;
        let peer = race.best_peer()?;
        let cells = [
            figure(per_entity(race.becs()?)),
            format!("{} (`{}`)", figure(per_entity(peer)), peer.engine),
            format!("**{:.2}**", race.speed()?),
            format!("{:.2}", figures.default.race(case)?.speed()?),
        ];
        Ok(key(case).into_iter().chain(cells).collect())
    };
    for &case in cases {
        table.row(or_published(row(case), || published.row("x86-64-v3", &key(case)))?);
    }
    Ok(table)
}

pub fn threads(results: &Results, cases: &[Case], published: Published<'_>) -> Result<Table> {
    let mut table = Table::new([
        "Workload",
        "Entities",
        "Serial share of the tick",
        "Speed-up on 2 cores, measured",
        "Speed-up on 16 cores, estimated",
    ]);
    let row = |case| -> Result<Vec<String>> {
        let race = results.race(case)?;
        // A tick that never forks is all serial.
        let share = race.ratio(|race| Ok(race.engine_on("becs", THREADS)?.serial_share.unwrap_or(1.0)))?;
        let gain =
            race.ratio(|race| Ok(time_ratio(race.engine_on("becs", 1)?, race.engine_on("becs", THREADS)?)))?;
        let cells = [
            format!("{:.1}%", share * 100.0),
            format!("{gain:.2}"),
            format!("at most {:.1}", amdahl(serial_work(share, THREADS), 16)),
        ];
        Ok(key(case).into_iter().chain(cells).collect())
    };
    for &case in cases {
        table.row(or_published(row(case), || published.row("threads", &key(case)))?);
    }
    Ok(table)
}
