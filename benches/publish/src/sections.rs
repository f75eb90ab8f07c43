//! Which records go into which section.

use crate::published::{Published, or_published};
use crate::results::{Case, Figures, Race, Results, per_entity};
use crate::tables::{self, Head, SPEED, Table, V3_SPEED, bytes_per_entity, thousands};
use crate::{Result, charts, targets};

const BY_SIZE: Head = |(_, entities)| thousands(entities);
const BY_NAME: Head = |(workload, _)| format!("`{workload}`");
const BY_BOTH: Head = |(workload, entities)| format!("`{workload}`, {}", thousands(entities));
const BY_MAPS: Head = |case| thousands(maps(case));
const BY_TENS: Head = |(_, entities)| format!("{} maps", thousands(entities / 10));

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
    (
        "overlap",
        BY_NAME,
        &[("overlap-1", 100_000), ("overlap-4", 100_000), ("overlap-8", 100_000), ("overlap-16", 100_000)],
    ),
    (
        "overlap-small",
        BY_NAME,
        &[("overlap-1", 1_000), ("overlap-4", 1_000), ("overlap-8", 1_000), ("overlap-16", 1_000)],
    ),
    ("many-maps", BY_TENS, &[("many-maps", 1_000), ("many-maps", 10_000), ("many-maps", 100_000)]),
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
    ("formula", BY_NAME, &[("formula", 100_000), ("formula-add", 100_000)]),
    (
        "snapshot",
        BY_BOTH,
        &[
            ("snapshot", 100_000),
            ("snapshot-churn", 100_000),
            ("snapshot-save", 100_000),
            ("snapshot-save", 1_000_000),
            ("snapshot-checksum", 50_000),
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
    ("eight state machines on each entity", ("overlap-8", 100_000)),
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
    ("overlap-8", 100_000),
    ("kinds", 100_000),
    ("interact-read-random", 100_000),
    ("interact-write-random", 100_000),
    ("churn", 100_000),
    ("guards", 100_000),
    ("utility", 100_000),
];

const REGIONS: [&str; 9] = [
    "regions-maps",
    "regions-shuffled",
    "regions-parallel",
    "regions-nested",
    "regions-sequences",
    "regions-timers",
    "regions-reflexes",
    "regions-utility",
    "regions-added",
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

/// BECS's speed in a case of [`TIMES`], if it has a peer.
fn speed(results: &Results, case: Case, published: Published<'_>) -> Result<Option<f64>> {
    or_published(results.race(case).map(|race| race.speed().ok()), || {
        let column = |cases: &[Case]| cases.iter().position(|&other| other == case);
        let (section, column) = TIMES.iter().find_map(|&(name, _, cases)| Some((name, column(cases)?)))?;
        published.section(section).map(|_| published.number(section, &[SPEED], 1 + column))
    })
}

/// The README's table, from the best ratio to the worst. `published` is the manual.
pub fn headline(figures: &Figures, published: Published<'_>) -> Result<String> {
    let mut rows = Vec::new();
    for &(work, case) in HEADLINE {
        let speed = speed(&figures.default, case, published)?;
        rows.push((speed.ok_or_else(|| format!("`{}` has no speed to show", case.0))?, work, case.1));
    }
    rows.sort_by(|one, other| other.0.total_cmp(&one.0));
    let mut table = Table::new(["Work", "Entities", "Speed"]);
    for (speed, work, entities) in rows {
        let loss = if speed < 1.0 { " (slower)" } else { "" };
        table.row([work.into(), thousands(entities), format!("{speed:.2}{loss}")]);
    }
    let v3 = |entities| {
        let case = ("pipeline", entities);
        let measured = figures.v3.race(case).and_then(|race| race.speed());
        or_published(measured, || published.number("x86-64-v3", &tables::key(case), V3_SPEED))
    };
    Ok(format!(
        "{table}\nWith every engine built for x86-64-v3, the figures for eight small behaviors are {:.2} at 100,000 \
         entities\nand {:.2} at 1,000,000. {}",
        v3(100_000)?,
        v3(1_000_000)?,
        targets::table(&figures.default, published)?.0
    ))
}

/// The sections of `docs/performance.md`, by name. Those that have not been measured are as they were.
pub fn manual(
    figures: &Figures,
    published: Published<'_>,
    charts: &mut Charts,
) -> Result<Vec<(&'static str, String)>> {
    let results = &figures.default;
    let (tally, targets) = targets::table(results, published)?;
    let mut sections = vec![
        ("machine", figures.machine.to_string()),
        ("overview", overview(results, published, charts)?),
        ("targets", format!("{tally}\n\n{targets}")),
        ("x86-64-v3", tables::builds(figures, BOTH_BUILDS, published)?.to_string()),
        ("threads", tables::threads(results, THREADED, published)?.to_string()),
    ];
    let mut add = |name, cases: &[Case], render: &mut dyn FnMut(&[Race<'_>]) -> Result<String>| {
        let section = results.races(cases).and_then(|races| render(&races));
        or_published(section, || published.section(name).map(Into::into))
            .map(|section| sections.push((name, section)))
    };
    add("ablation", &[("ablation", 1_000_000)], &mut |races| ablation(&races[0], charts))?;
    add("regions", &REGIONS.map(|workload| (workload, 10_000)), &mut |races| {
        Ok(tables::regions(races)?.to_string())
    })?;
    add("scaling-entities", &SIZES.map(|size| ("scaling-entities", size)), &mut |races| {
        scaling("entities", races, BY_SIZE, |case| case.1, charts)
    })?;
    add("scaling-maps", &MAPS.map(|workload| (workload, 100_000)), &mut |races| {
        scaling("maps", races, BY_MAPS, maps, charts)
    })?;
    for &(name, head, cases) in TIMES {
        add(name, cases, &mut |races| Ok(tables::times(races, head).to_string()))?;
    }
    Ok(sections)
}

/// Every case that has a peer.
fn overview(results: &Results, published: Published<'_>, charts: &mut Charts) -> Result<String> {
    let mut bars = Vec::new();
    for &case in TIMES.iter().flat_map(|section| section.2) {
        let name = format!("{}, {}", case.0, thousands(case.1));
        bars.extend(speed(results, case, published)?.map(|speed| (name, speed)));
    }
    charts
        .add("speed", "How many times as fast as the best peer BECS is", |title| charts::ratios(title, &bars))
}

fn ablation(race: &Race<'_>, charts: &mut Charts) -> Result<String> {
    let mut bars = Vec::new();
    for record in &race.records {
        if let Some(part) = record.engine.strip_prefix("becs-no-") {
            bars.push((format!("no {part}"), tables::slowdown(race, record)?));
        }
    }
    let chart = charts
        .add("ablation", "How many times as long a tick takes", |title| charts::ratios(title, &bars))?;
    Ok(format!("{chart}\n{}", tables::ablation(race)?))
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
