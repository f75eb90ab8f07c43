//! Which records go into which section.

use crate::record::Record;
use crate::results::{Case, Figures, Race, per_entity, time_ratio};
use crate::tables::{self, Head, Table, bytes_per_entity, thousands};
use crate::{Result, charts, targets};

const BY_SIZE: Head = |(_, entities)| thousands(entities);
const BY_NAME: Head = |(workload, _)| format!("`{workload}`");
const BY_BOTH: Head = |(workload, entities)| format!("`{workload}`, {}", thousands(entities));
const BY_MAPS: Head = |case| thousands(maps(case));

/// Sections that are a table of times.
const TIMES: &[(&str, Head, &[Case])] = &[
    (
        "pipeline",
        BY_BOTH,
        &[("pipeline", 10_000), ("pipeline", 100_000), ("pipeline", 1_000_000), ("deep", 1_000_000)],
    ),
    (
        "states",
        BY_NAME,
        &[
            ("states-0", 100_000),
            ("states-1", 100_000),
            ("states-10", 100_000),
            ("waiting-event", 100_000),
            ("waiting-timer", 100_000),
        ],
    ),
    ("kinds", BY_BOTH, &[("kinds", 1_000), ("kinds", 100_000), ("smallgame", 2_000)]),
    (
        "interact",
        BY_NAME,
        &[
            ("interact-read-random", 100_000),
            ("interact-read-victim", 100_000),
            ("interact-write-random", 100_000),
            ("interact-write-victim", 100_000),
        ],
    ),
    ("churn", BY_NAME, &[("churn", 100_000)]),
    (
        "actors",
        BY_NAME,
        &[("guards", 100_000), ("guards-spot", 100_000), ("guards-tenfold", 1_000_000), ("utility", 100_000)],
    ),
    (
        "snapshot",
        BY_BOTH,
        &[
            ("snapshot", 100_000),
            ("snapshot-churn", 100_000),
            ("snapshot-save", 100_000),
            ("snapshot-save", 1_000_000),
        ],
    ),
    (
        "suite",
        BY_NAME,
        &[
            ("suite-insert", 10_000),
            ("suite-iterate", 10_000),
            ("suite-fragmented", 520),
            ("suite-heavy", 1_000),
            ("suite-add-remove", 10_000),
        ],
    ),
];

/// The README's rows, which are the same whoever wins them.
const HEADLINE: &[(&str, Case)] = &[
    ("eight small behaviors", ("pipeline", 100_000)),
    ("eight small behaviors", ("pipeline", 1_000_000)),
    ("32 small behaviors", ("deep", 1_000_000)),
    ("a state machine, with 1% changing state each tick", ("states-1", 100_000)),
    ("a state machine, with none changing", ("states-0", 100_000)),
    ("256 kinds of entity", ("kinds", 100_000)),
    ("a small game of 150 behaviors", ("smallgame", 2_000)),
    ("reading another entity", ("interact-read-random", 100_000)),
    ("writing another entity", ("interact-write-random", 100_000)),
    ("spawning and despawning, with hooks", ("churn", 100_000)),
    ("adding and removing a component", ("suite-add-remove", 10_000)),
    ("guard dogs that search for targets", ("guards", 100_000)),
    ("utility AI", ("utility", 100_000)),
];

const BOTH_BUILDS: &[Case] = &[
    ("pipeline", 100_000),
    ("pipeline", 1_000_000),
    ("deep", 1_000_000),
    ("states-0", 100_000),
    ("states-1", 100_000),
    ("states-10", 100_000),
    ("kinds", 1_000),
    ("kinds", 100_000),
    ("smallgame", 2_000),
];

const THREADED: &[Case] = &[
    ("pipeline", 100_000),
    ("pipeline", 1_000_000),
    ("deep", 1_000_000),
    ("states-10", 100_000),
    ("kinds", 100_000),
    ("interact-read-random", 100_000),
    ("interact-write-random", 100_000),
    ("churn", 100_000),
    ("guards", 100_000),
    ("utility", 100_000),
];

const SIZES: [usize; 5] = [1_000, 10_000, 100_000, 1_000_000, 10_000_000];
const MAPS: [&str; 5] =
    ["scaling-maps-1", "scaling-maps-10", "scaling-maps-100", "scaling-maps-1000", "scaling-maps-10000"];

fn maps((workload, _): Case) -> usize {
    workload.trim_start_matches("scaling-maps-").parse().expect("the name ends in the number")
}

/// Each chart's path from the manual, and its text.
#[derive(Default)]
pub struct Charts(pub Vec<(String, String)>);

impl Charts {
    /// Keeps a chart, and returns the Markdown that shows it.
    fn add(&mut self, name: &str, title: &str, draw: impl FnOnce(&str) -> Result<String>) -> Result<String> {
        let path = format!("charts/{name}.svg");
        let image = format!("![{title}]({path})\n");
        self.0.push((path, draw(title)?));
        Ok(image)
    }
}

/// The README's table, from the best ratio to the worst.
pub fn headline(figures: &Figures) -> Result<String> {
    let mut rows = Vec::new();
    for &(work, case) in HEADLINE {
        rows.push((figures.default.race(case)?.speed()?, work, case.1));
    }
    rows.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut table = Table::new(["Work", "Entities", "Speed"]);
    for (speed, work, entities) in rows {
        let loss = if speed < 1.0 { " (slower)" } else { "" };
        table.row([work.into(), thousands(entities), format!("{speed:.2}{loss}")]);
    }
    let v3 = |entities| figures.v3.race(("pipeline", entities))?.speed();
    Ok(format!(
        "{table}\nWith every engine built for x86-64-v3, the figures for eight small behaviors are {:.2} at 100,000 \
         entities\nand {:.2} at 1,000,000. {}",
        v3(100_000)?,
        v3(1_000_000)?,
        targets::tally(&figures.default)?
    ))
}

/// The sections of `docs/performance.md`, by name.
pub fn manual(figures: &Figures, charts: &mut Charts) -> Result<Vec<(&'static str, String)>> {
    let results = &figures.default;
    let mut sections = vec![
        ("machine", figures.machine.to_string()),
        ("overview", overview(figures, charts)?),
        ("targets", format!("{}\n\n{}", targets::tally(results)?, targets::table(results)?)),
        ("ablation", ablation(&results.race(("ablation", 1_000_000))?, charts)?),
        ("x86-64-v3", tables::builds(figures, BOTH_BUILDS)?.to_string()),
        ("threads", tables::threads(&results.races(THREADED)?)?.to_string()),
    ];
    let races = results.races(&SIZES.map(|size| ("scaling-entities", size)))?;
    sections.push(("scaling-entities", scaling("entities", &races, BY_SIZE, |case| case.1, charts)?));
    let races = results.races(&MAPS.map(|workload| (workload, 100_000)))?;
    sections.push(("scaling-maps", scaling("maps", &races, BY_MAPS, maps, charts)?));
    for &(name, head, cases) in TIMES {
        sections.push((name, tables::times(&results.races(cases)?, head).to_string()));
    }
    Ok(sections)
}

/// Every case that has a peer.
fn overview(figures: &Figures, charts: &mut Charts) -> Result<String> {
    let mut bars = Vec::new();
    for race in figures.default.races(&Vec::from_iter(TIMES.iter().flat_map(|section| section.2).copied()))? {
        bars.extend(
            race.speed().ok().map(|speed| (format!("{}, {}", race.case.0, thousands(race.case.1)), speed)),
        );
    }
    charts
        .add("speed", "How many times as fast as the best peer BECS is", |title| charts::ratios(title, &bars))
}

fn ablation(race: &Race<'_>, charts: &mut Charts) -> Result<String> {
    let bar = |record: &&Record| {
        Some((format!("no {}", record.engine.strip_prefix("becs-no-")?), time_ratio(record, race.becs)))
    };
    let bars: Vec<_> = race.records.iter().filter_map(bar).collect();
    let chart = charts
        .add("ablation", "How many times as long a tick takes", |title| charts::ratios(title, &bars))?;
    Ok(format!("{chart}\n{}", tables::ablation(race)))
}

/// Time and then memory, each as a chart and a table.
fn scaling(
    axis: &str,
    races: &[Race<'_>],
    head: Head,
    x: fn(Case) -> usize,
    charts: &mut Charts,
) -> Result<String> {
    // `hecs` stands for whichever engine on hecs is fastest.
    let mut chart = |name: &str, title: &str, y: fn(&Race<'_>, &str) -> Option<f64>| {
        let line = |family: &'static str| {
            let point = |race: &Race<'_>| {
                let members = race.records.iter().filter(|record| record.engine.starts_with(family));
                Some((x(race.case) as f64, y(race, &members.min_by_key(|record| record.median_ns)?.engine)?))
            };
            (family, races.iter().filter_map(point).collect::<Vec<_>>())
        };
        let lines = ["becs", "hecs", "bevy", "flecs"].map(line);
        if lines[0].1.is_empty() {
            return Err(format!("the records of scaling by {axis} have no {name}").into());
        }
        charts.add(&format!("{axis}-{name}"), title, |title| charts::lines(title, axis, &lines))
    };
    let time = chart("time", "Nanoseconds an entity a tick", |race, engine| {
        race.engine(engine).ok().map(per_entity)
    })?;
    let memory = chart("memory", "Bytes an entity", bytes_per_entity)?;
    Ok(format!("{time}\n{}\n{memory}\n{}", tables::times(races, head), tables::memory(races, head)))
}
