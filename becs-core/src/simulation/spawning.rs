//! Making entities from prefabs. Their maps are entered in the next `decide`.

use hecs::{ColumnBatchType, Entity, World};

use super::Simulation;
use crate::base::digest::Digest;
use crate::base::symbol::Symbol;
use crate::behavior::args::ValueSource;
use crate::behavior::call::Random;
use crate::behavior::types::Owner;
use crate::load::PrefabDef;
use crate::run::engine::{AddedMap, Cohort, Configuration};
use crate::storage::{Datum, Row};

/// From this many, entities are made a column at a time.
const CROWD: u32 = 64;

impl Simulation {
    pub(super) fn instantiate(&mut self, prefab: &PrefabDef) -> Entity {
        let entity = self.game.store.world_mut().spawn(&prefab.bundle);
        self.apply_settings(prefab, entity);
        if !prefab.maps.is_empty() {
            self.game.engine.add_maps(self.game.store.world_mut(), &self.game.program, entity, &prefab.maps);
        }
        entity
    }

    /// The same as so many calls of [`instantiate`](Self::instantiate).
    pub(super) fn instantiate_many(&mut self, prefab: &PrefabDef, count: u32) {
        // A batch would take the ids that are used again in the opposite order.
        let singly =
            if count < CROWD { count } else { count.min(self.game.store.world().freelist().len() as u32) };
        (0..singly).for_each(|_| _ = self.instantiate(prefab));
        if singly == count {
            return;
        }
        let (first, count) = (self.spawn_copies(prefab, count - singly), count - singly);
        let rows = Vec::from_iter((first.index..first.index + count).map(|index| Row { index, ..first }));
        if !prefab.settings.is_empty() {
            for row in &rows {
                let entity = row.entity(self.game.store.world());
                self.apply_settings(prefab, entity);
            }
        }
        if !prefab.maps.is_empty() {
            let (program, registry) = (&*self.game.program, &*self.registry);
            let maps = prefab.maps.iter().map(|&map| AddedMap { map, held: false }).collect();
            let configuration = Configuration { maps, ..Configuration::default() };
            let cells = configuration.cells(program).into_iter();
            let columns = cells.map(|cell| (cell, cell.fresh(program, registry, count))).collect();
            let cohort = Cohort { configuration, entities: rows, columns };
            self.game.engine.import(self.game.store.world_mut(), program, &cohort, self.game.tick);
        }
    }

    /// Returns the first of the new rows.
    fn spawn_copies(&mut self, prefab: &PrefabDef, count: u32) -> Row {
        let (mut sample, mut types, mut columns) = (World::new(), ColumnBatchType::new(), Vec::new());
        sample.spawn(&prefab.bundle);
        let archetype =
            sample.archetypes().find(|archetype| !archetype.is_empty()).expect("it has an entity");
        for component in self.registry.types.components_of(archetype) {
            let mut column = component.stored.new_copy().expect("a prefab's components can be cloned");
            component.stored.read(archetype, |values| column.take(values));
            component.stored.declare(&mut types);
            columns.push(column);
        }
        let (batch, rows) = (types.into_batch(count), vec![0; count as usize]);
        columns.iter().for_each(|column| column.fill(&batch, &rows));
        let first = self
            .game
            .store
            .world_mut()
            .spawn_column_batch(batch.build().expect("every column was filled"))
            .next();
        first.and_then(|entity| Row::of(self.game.store.world(), entity)).expect("there is at least one")
    }

    fn apply_settings(&mut self, prefab: &PrefabDef, entity: Entity) {
        for setting in &prefab.settings {
            let key = || {
                Digest::default().word(self.game.seed).word(setting.key).word(entity.to_bits().get()).finish()
            };
            let value = setting
                .high
                .map_or(setting.low, |high| ValueSource::draw(setting.low, high, Random::new(key())));
            self.set_field(entity, setting.field, value);
        }
    }

    pub(super) fn set_field(&mut self, entity: Entity, path: Symbol, value: Datum) {
        if let Some(field) = self.registry.types.field_at(path)
            && let Owner::Component(component) = field.owner
        {
            self.game.store.set_field(entity, component, &field.layout, value);
        }
    }
}
