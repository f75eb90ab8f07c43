//! Gathering entities' nodes into cohorts.

use std::collections::HashMap;

use hecs::World;

use crate::engine::{Active, Cell, Cohort, Configuration, MindState, NEVER, for_each_row};
use crate::program::Program;
use crate::raw::{Row, Words};
use crate::registry::Registry;

pub fn cohorts(world: &World, program: &Program, registry: &Registry, edition: u32) -> Vec<Cohort<Row>> {
    let (mut cohorts, mut positions) = (Vec::new(), HashMap::new());
    for_each_row(world, |row, mind: &MindState| {
        if mind.maps.is_empty() || mind.edition != edition {
            return;
        }
        let position = *positions.entry(configuration(mind)).or_insert_with_key(|configuration| {
            let columns =
                configuration.cells(program).into_iter().map(|cell| (cell, Words::default())).collect();
            cohorts.push(Cohort { configuration: configuration.clone(), entities: Vec::new(), columns });
            cohorts.len() - 1
        });
        cohorts[position].entities.push(row);
        for (cell, column) in &mut cohorts[position].columns {
            let width = cell.width(program, registry);
            let at = column.grow(width);
            match *cell {
                Cell::Target(id) => column.write(at, mind.active[&id].target),
                Cell::Age(id) => column.write(at, mind.active[&id].age),
                Cell::Rest(id) => column.write(at, mind.rests.get(&id).copied().unwrap_or(NEVER)),
                Cell::Shadow(id, index) => column.write(at, mind.active[&id].shadows[&index]),
                Cell::Memory(site) => {
                    column.copy_from(at, &mind.active[&program.site(site).node].memory[&site], 0, width)
                }
            }
        }
    });
    cohorts
}

fn configuration(mind: &MindState) -> Configuration {
    let active = mind
        .active
        .iter()
        .map(|(&id, stay)| (id, Active { status: stay.status, pauses: stay.pauses, fresh: stay.fresh }));
    Configuration {
        maps: mind.maps.clone(),
        active: active.collect(),
        finished: mind.active.values().flat_map(|stay| stay.finished.clone()).collect(),
        history: mind.history.clone(),
        off: mind.off.clone(),
    }
}
