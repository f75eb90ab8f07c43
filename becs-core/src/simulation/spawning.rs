//! Making entities from prefabs. Their maps are entered in the next `decide`.

use hecs::{ColumnBatchType, Entity, World};

use super::Simulation;
use crate::base::digest::Digest;
use crate::base::symbol::Symbol;
use crate::behavior::args::ValueSource;
use crate::behavior::call::Random;
use crate::behavior::registry::Owner;
use crate::load::PrefabDef;
use crate::run::engine::{AddedMap, Cohort, Configuration};
use crate::storage::{Datum, Row};

/// From this many, entities are made a column at a time.
const CROWD: u32 = 64;

impl Simulation {
    pub(super) fn instantiate(&mut self, prefab: &PrefabDef) -> Entity {
        let entity = self.world.spawn(&prefab.bundle);
        self.apply_settings(prefab, entity);
        if !prefab.maps.is_empty() {
            self.engine.add_maps(&mut self.world, &self.program, entity, &prefab.maps);
        }
        entity
    }

    /// The same as so many calls of [`instantiate`](Self::instantiate).
    pub(super) fn instantiate_many(&mut self, prefab: &PrefabDef, count: u32) {
        // A batch would take the ids that are used again in the opposite order.
        let singly = if count < CROWD { count } else { count.min(self.world.freelist().len() as u32) };
        (0..singly).for_each(|_| _ = self.instantiate(prefab));
        if singly == count {
            return;
        }
        let (first, count) = (self.spawn_copies(prefab, count - singly), count - singly);
        let rows = Vec::from_iter((first.index..first.index + count).map(|index| Row { index, ..first }));
        if !prefab.settings.is_empty() {
            rows.iter().for_each(|row| self.apply_settings(prefab, row.entity(&self.world)));
        }
        if !prefab.maps.is_empty() {
            let (program, registry) = (&*self.program, &*self.registry);
            let maps = prefab.maps.iter().map(|&map| AddedMap { map, held: false }).collect();
            let configuration = Configuration { maps, ..Configuration::default() };
            let cells = configuration.cells(program).into_iter();
            let columns = cells.map(|cell| (cell, cell.fresh(program, registry, count))).collect();
            let cohort = Cohort { configuration, entities: rows, columns };
            self.engine.import(&mut self.world, program, &cohort, self.tick);
        }
    }

    /// Returns the first of the new rows.
    fn spawn_copies(&mut self, prefab: &PrefabDef, count: u32) -> Row {
        let (mut sample, mut types, mut columns) = (World::new(), ColumnBatchType::new(), Vec::new());
        sample.spawn(&prefab.bundle);
        let archetype =
            sample.archetypes().find(|archetype| !archetype.is_empty()).expect("it has an entity");
        for type_id in archetype.component_types() {
            let new_copy =
                self.registry.component_id(type_id).and_then(|id| self.registry.component_type(id).new_copy);
            let mut column = new_copy.expect("a prefab's components are registered, and can be cloned")();
            column.take(archetype);
            column.declare(&mut types);
            columns.push(column);
        }
        let (batch, rows) = (types.into_batch(count), vec![0; count as usize]);
        columns.iter().for_each(|column| column.fill(&batch, &rows));
        let first = self.world.spawn_column_batch(batch.build().expect("every column was filled")).next();
        first.and_then(|entity| Row::of(&self.world, entity)).expect("there is at least one")
    }

    fn apply_settings(&mut self, prefab: &PrefabDef, entity: Entity) {
        for setting in &prefab.settings {
            let key =
                || Digest::default().word(self.seed).word(setting.key).word(entity.to_bits().get()).finish();
            let value = setting
                .high
                .map_or(setting.low, |high| ValueSource::draw(setting.low, high, Random::new(key())));
            self.set_field(entity, setting.field, value);
        }
    }

    pub(super) fn set_field(&mut self, entity: Entity, path: Symbol, value: Datum) {
        if let Some(field) = self.registry.field_at(path)
            && let Owner::Component(component) = field.owner
        {
            field.layout.write_to(
                &mut self.world,
                entity,
                self.registry.component_type(component).find,
                value,
            );
        }
    }
}
