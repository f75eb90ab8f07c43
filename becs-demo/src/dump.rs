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
    #[serde(skip_serializing_if = "Table::is_empty")]
    relations: Table<String>,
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
        components.iter_mut().for_each(|(_, value)| value.name_entities(&|other| labels.id(other)));
        json += &serde_json::to_string(&Dumped {
            id: entity.id(),
            name: labels.name(entity),
            components,
            active: simulation.active_leaves(entity),
            relations: simulation
                .relations()
                .owners(entity)
                .map(|(relation, owner)| (relation.symbol().as_str(), labels.id(owner)))
                .collect(),
        })?;
    }
    json += "\n]";
    let mut resources = simulation.declared_resources();
    if !resources.is_empty() {
        resources.iter_mut().for_each(|(_, value)| value.name_entities(&|other| labels.id(other)));
        json += &format!(", \"resources\": {}", serde_json::to_string(&resources)?);
    }
    Ok(json + "}\n")
}

#[cfg(test)]
mod tests {
    use becs_core::{Entity, Fields, Options, Registry, Scene};
    use serde::Deserialize;

    use super::*;

    #[derive(Clone, Default, Serialize, Deserialize, Fields)]
    struct Friend(Option<Entity>);

    #[test]
    fn entities_in_components_go_by_name_or_id() {
        let mut registry = Registry::new();
        registry.component::<Friend>("Friend").unwrap();
        let mut simulation = Simulation::new(registry, Options::default());
        let scene = r#"(entities: [(name: "rex", components: {"Friend": "rex"})])"#;
        simulation.load(&Scene::from_ron(scene).unwrap()).unwrap();
        let world = simulation.world_mut();
        let (stray, late) = (world.spawn((Friend(None),)), world.spawn(()));
        world.despawn(late).unwrap();
        // The first of these takes the id of the dead one.
        world.spawn((Friend(Some(late)),));
        world.spawn((Friend(Some(stray)),));

        let dump: serde_json::Value = serde_json::from_str(&dump(&simulation).unwrap()).unwrap();
        let friends = [0, 1, 2, 3].map(|id| dump["entities"][id]["components"]["Friend"].as_str());
        assert_eq!(friends, [Some("rex"), None, Some("#2 (gone)"), Some("#1")]);
    }
}
