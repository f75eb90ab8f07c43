//! The world as JSON, for scripts.

use anyhow::Result;
use becs_core::{Data, Simulation, Table};
use serde::Serialize;

use crate::labels::Labels;

#[derive(Serialize)]
struct Dumped<'a> {
    id: u32,
    name: Option<&'a str>,
    components: Table<Data>,
    active: Vec<&'a str>,
}

/// Every entity, in the order of their ids and one a line, so that two dumps can be compared with `diff`.
pub(crate) fn dump(simulation: &Simulation) -> Result<String> {
    let labels = Labels::of(simulation);
    let mut entities: Vec<_> = simulation.world().iter().map(|entity| entity.entity()).collect();
    entities.sort_unstable_by_key(|entity| entity.id());

    let mut json = format!("{{\"tick\": {}, \"entities\": [", simulation.ticks());
    for (index, &entity) in entities.iter().enumerate() {
        json += if index == 0 { "\n" } else { ",\n" };
        let mut components = simulation.components(entity)?;
        components.0.iter_mut().for_each(|(_, value)| value.name_entities(&|other| labels.label(other)));
        json += &serde_json::to_string(&Dumped {
            id: entity.id(),
            name: labels.name(entity),
            components,
            active: simulation.active_leaves(entity),
        })?;
    }
    Ok(json + "\n]}\n")
}
