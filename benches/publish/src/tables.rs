//! The documents' tables. No two in the manual show the same figure.

use crate::Result;
use crate::cases::{FUSED, HEADLINE, OTHER_TARGETS, SKIRMISH, V3, WITH_PEERS, WITHOUT_PEERS};
use crate::markdown::{self, Table, figure, thousands};
use crate::measure::THREADS;
use crate::results::Side::{BestPeer, Engine, OnThreads};
use crate::results::{BECS, Case, Results, Side};
use crate::targets::Tally;

const FUSED_LOOP: &str = "limit-fused";

/// The heads of [`against_peer`].
const AGAINST_PEER: [&str; 6] = ["BECS", "p99", "Best peer", "Time", "p99", "Speed"];

fn median(results: &Results, case: Case, side: Side<'_>) -> Result<String> {
    Ok(figure(results.medians.time(case, side)? / case.1 as f64))
}

fn p99(results: &Results, case: Case, side: Side<'_>) -> Result<String> {
    Ok(figure(results.medians.best(case, side)?.p99_ns as f64 / case.1 as f64))
}

/// An engine's median on one thread and on several.
fn on_both(results: &Results, case: Case, engine: &str) -> String {
    let on = |threads| median(results, case, OnThreads(engine, threads)).unwrap_or_else(|_| "–".into());
    [1, THREADS].map(on).join(" / ")
}

pub fn speed(results: &Results, case: Case, other: Side<'_>) -> Result<String> {
    results.speed(case, other).map(markdown::speed)
}

pub fn against_peer(results: &Results, case: Case) -> Result<[String; 6]> {
    Ok([
        on_both(results, case, "becs"),
        p99(results, case, BECS)?,
        format!("`{}`", results.medians.best(case, BestPeer)?.engine),
        median(results, case, BestPeer)?,
        p99(results, case, BestPeer)?,
        speed(results, case, BestPeer)?,
    ])
}

fn name((workload, entities): Case) -> [String; 2] {
    [format!("`{workload}`"), thousands(entities)]
}

/// Only a workload's first row says what it does.
fn name_and_work(case: Case, work: &str, is_first: bool) -> [String; 3] {
    let [workload, entities] = name(case);
    [workload, if is_first { work.into() } else { String::new() }, entities]
}

/// A column for each size, and a row for each engine.
pub fn skirmish(results: &Results, tally: &mut Tally) -> Result<Table> {
    let cases = SKIRMISH.map(|(units, _)| ("skirmish", units));
    let sizes = cases.map(|(_, units)| format!("{} units", thousands(units)));
    let mut table = Table::new(["Engine".into()].into_iter().chain(sizes).chain(["Lines of code".into()]));

    let mut engines = Vec::from_iter(results.medians.records(cases[0]));
    engines.dedup_by_key(|record| &record.engine);
    for record in engines {
        let engine = &record.engine;
        let lines = record.lines.ok_or_else(|| format!("`{engine}` has no count of lines in `skirmish`"))?;
        let times = cases.map(|case| on_both(results, case, engine));
        table.row([format!("`{engine}`")].into_iter().chain(times).chain([thousands(lines)]));
    }

    let mut rows = ["p99 of BECS", "p99 of the best peer", "Speed", "Target"].map(|head| vec![head.into()]);
    for (case, (_, target)) in cases.into_iter().zip(SKIRMISH) {
        rows[0].push(p99(results, case, BECS)?);
        rows[1].push(p99(results, case, BestPeer)?);
        rows[2].push(speed(results, case, BestPeer)?);
        rows[3].push(target.judge(results, case, tally)?);
    }
    rows.into_iter().for_each(|row| table.row(row));
    Ok(table)
}

pub fn with_peers(results: &Results, tally: &mut Tally) -> Result<Table> {
    let mut table =
        Table::new(["Workload", "Work", "Entities"].into_iter().chain(AGAINST_PEER).chain(["Target"]));
    for &(workload, work, sizes) in WITH_PEERS {
        for (index, &(entities, target)) in sizes.iter().enumerate() {
            let case = (workload, entities);
            let cells = name_and_work(case, work, index == 0).into_iter().chain(against_peer(results, case)?);
            table.row(cells.chain(target.map(|target| target.judge(results, case, tally)).transpose()?));
        }
    }
    Ok(table)
}

pub fn without_peers(results: &Results) -> Result<Table> {
    let mut table = Table::new(["Workload", "Work", "Entities", "BECS", "p99"]);
    for &(workload, work, sizes) in WITHOUT_PEERS {
        for (index, &entities) in sizes.iter().enumerate() {
            let case = (workload, entities);
            let times = [on_both(results, case, "becs"), p99(results, case, BECS)?];
            table.row(name_and_work(case, work, index == 0).into_iter().chain(times));
        }
    }
    Ok(table)
}

/// Of neighbouring rows with the same ratio, only the first names it.
pub fn other_targets(results: &Results, tally: &mut Tally) -> Result<Table> {
    let mut table = Table::new(["Ratio", "Workload", "Entities", "Measured", "Target"]);
    let mut above = None;
    for &(case, ratio, bound) in OTHER_TARGETS {
        let words = if above.replace(ratio) == Some(ratio) { String::new() } else { ratio.to_string() };
        table.row([words].into_iter().chain(name(case)).chain(ratio.judge(results, case, bound, tally)?));
    }
    Ok(table)
}

pub fn fused(results: &Results) -> Result<Table> {
    let mut table = Table::new(["Entities", "The fused loop", "p99", "BECS's speed against it"]);
    for case in FUSED {
        table.row([
            thousands(case.1),
            on_both(results, case, FUSED_LOOP),
            p99(results, case, Engine(FUSED_LOOP))?,
            speed(results, case, Engine(FUSED_LOOP))?,
        ]);
    }
    Ok(table)
}

pub fn v3(results: &Results) -> Result<Table> {
    let mut table = Table::new(["Workload", "Entities"].into_iter().chain(AGAINST_PEER));
    for case in V3 {
        table.row(name(case).into_iter().chain(against_peer(results, case)?));
    }
    Ok(table)
}

/// The README's table.
pub fn headline(results: &Results) -> Result<Table> {
    let mut table = Table::new(["Work", "Entities", "Against systems", "Against one hand-fused loop"]);
    for &(work, case) in HEADLINE {
        let fused = FUSED.contains(&case).then(|| speed(results, case, Engine(FUSED_LOOP))).transpose()?;
        table.row([work.into(), thousands(case.1), speed(results, case, BestPeer)?].into_iter().chain(fused));
    }
    Ok(table)
}
