//! Gathering entities' nodes into cohorts.

use std::collections::HashMap;

use hecs::World;

use crate::behavior::registry::Registry;
use crate::load::Program;
use crate::run::engine::{Active, Cohort, Configuration, EntityState, NEVER, StateCell, for_each_row};
use crate::storage::Row;

pub fn cohorts(world: &World, program: &Program, registry: &Registry, stamp: u32) -> Vec<Cohort<Row>> {
    let (mut cohorts, mut positions) = (Vec::new(), HashMap::new());
    for_each_row(world, |row, state: &EntityState| {
        if state.maps.is_empty() || state.stamp != stamp {
            return;
        }
        let position = *positions.entry(configuration(state)).or_insert_with_key(|configuration| {
            let columns = configuration
                .cells(program)
                .into_iter()
                .map(|cell| (cell, cell.fresh(program, registry, 0)))
                .collect();
            cohorts.push(Cohort { configuration: configuration.clone(), entities: Vec::new(), columns });
            cohorts.len() - 1
        });
        cohorts[position].entities.push(row);
        for (cell, column) in &mut cohorts[position].columns {
            match *cell {
                StateCell::Target(id) => column.push(state.active[&id].target),
                StateCell::Age(id) => column.push(state.active[&id].age),
                StateCell::Rest(id) => column.push(state.rests.get(&id).copied().unwrap_or(NEVER)),
                StateCell::Word(id, index) => column.push(state.active[&id].words[&index]),
                StateCell::Memory(site) => {
                    column.extend_from(&state.active[&program.site(site).node].memory[&site], [0])
                }
            }
        }
    });
    cohorts
}

fn configuration(state: &EntityState) -> Configuration {
    let active = state.active.iter().map(|(&id, activation)| {
        (id, Active { status: activation.status, pauses: activation.pauses, fresh: activation.fresh })
    });
    Configuration {
        maps: state.maps.clone(),
        active: active.collect(),
        finished: state.active.values().flat_map(|activation| activation.finished.clone()).collect(),
        history: state.history.clone(),
        off: state.off.clone(),
    }
}
