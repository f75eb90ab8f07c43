//! A copy of a world's columns, and the way back.
//!
//! Emptying a hecs world and filling it again costs several times a copy of its bytes. So columns are copied
//! over the rows that are there, and only rows that now hold another entity are despawned and spawned.
//!
//! A transient component has no copy, so an entity that has one, and belongs in the copy, is never despawned.

use std::any::TypeId;
use std::collections::HashSet;

use hecs::{Archetype, ColumnBatch, ColumnBatchType, Entity, World};

use crate::base::entity_ids::{first_generation, freed_ids, id_count, visit_archetypes};
use crate::behavior::registry::Registry;
use crate::behavior::types::Types;
use crate::storage::{ColumnCopy, SlotType, StoredType};

#[derive(Default)]
pub(super) struct WorldCopy {
    /// By archetype.
    tables: Vec<TableCopy>,
    freed: Vec<Entity>,
}

#[derive(Default)]
struct TableCopy {
    types: Vec<TypeId>,
    entities: Vec<Entity>,
    /// One for each type that is not transient.
    columns: Vec<(StoredType, Box<dyn ColumnCopy>)>,
}

/// How one archetype's rows differ from a table's.
#[derive(Default)]
struct TableRepair {
    table: usize,
    /// The rows that hold another entity, and those entities.
    misplaced: Vec<u32>,
    strangers: Vec<Entity>,
    /// The entities past the table's end.
    surplus: Vec<Entity>,
    /// The rows past the archetype's end.
    missing: Vec<u32>,
}

impl WorldCopy {
    pub fn take(&mut self, world: &World, registry: &Registry) {
        self.tables.resize_with(world.archetypes().len(), TableCopy::default);
        visit_archetypes(world, |index, archetype, entities| {
            let table = &mut self.tables[index];
            if !table.matches(archetype) {
                table.types = archetype.component_types().collect();
                let stored = archetype.component_types().filter_map(|id| registry.types.stored(id));
                table.columns = stored.filter_map(|stored| Some((stored, stored.new_copy()?))).collect();
            }
            for (stored, copy) in &mut table.columns {
                stored.read(archetype, |column| copy.take(column));
            }
            table.entities.resize(archetype.len() as usize, Entity::DANGLING);
            if let Some(entities) = entities {
                table.entities.iter_mut().zip(entities).for_each(|(copy, entity)| *copy = entity);
            }
            debug_assert!(
                table.entities.iter().map(|entity| entity.id()).eq(archetype.ids().iter().copied()),
                "hecs visits archetypes in order"
            );
        });
        self.freed.clear();
        self.freed.extend(freed_ids(world));
    }

    pub fn put_back(&self, world: &mut World, types: &Types) {
        world.flush();
        let mut repairs = self.overwrite(world);
        if repairs.is_empty() && freed_ids(world).eq(self.freed.iter().copied()) {
            return;
        }
        let staying = self.spare_transients(world, types, &mut repairs);
        let past = |entities: &[Entity]| entities.iter().map(|entity| entity.id() + 1).max().unwrap_or(0);
        let ids_then =
            self.tables.iter().map(|table| past(&table.entities)).fold(past(&self.freed), u32::max);
        let ids_now = id_count(world);

        // An entity that is wanted in one row may be in the way in another, so all rows are vacated first, by
        // putting stand-ins there.
        let leaving = repairs.iter().map(|repair| past(&repair.strangers).max(past(&repair.surplus)));
        let mut spare_ids = leaving.fold(ids_then, u32::max)..;
        let mut stand_ins = Vec::new();
        for repair in &repairs {
            // They would land in another archetype if the table has a transient component.
            let count = if self.tables.get(repair.table).is_some_and(TableCopy::is_whole) {
                repair.misplaced.len()
            } else {
                0
            };
            let entities: Vec<_> = spare_ids.by_ref().take(count).map(first_generation).collect();
            despawn_backwards(world, &repair.surplus);
            self.append(world, repair.table, &repair.misplaced[..count], &entities);
            despawn_backwards(world, &repair.strangers);
            stand_ins.push(entities);
        }
        for (repair, stand_ins) in repairs.iter().zip(&stand_ins) {
            let rows: Vec<_> = repair.rows().collect();
            let entities: Vec<_> =
                rows.iter().map(|&row| self.tables[repair.table].entities[row as usize]).collect();
            self.append(world, repair.table, &rows, &entities);
            despawn_backwards(world, stand_ins);
        }
        staying.iter().for_each(|(table, rows)| self.put_back_in_place(world, types, *table, rows));
        let unused = (ids_then..ids_now.max(spare_ids.start)).rev().map(first_generation);
        world.set_freelist(&unused.chain(self.freed.iter().copied()).collect::<Vec<_>>());
    }

    /// Takes the entities that have a transient component, and belong in some table, out of the repairs. Returns their
    /// rows in each.
    fn spare_transients(
        &self,
        world: &World,
        types: &Types,
        repairs: &mut [TableRepair],
    ) -> Vec<(usize, Vec<u32>)> {
        if types.transient.is_empty() {
            return Vec::new();
        }
        let has_transient = |entity| {
            world.entity(entity).is_ok_and(|found| found.component_types().any(|id| types.is_transient(id)))
        };
        let (mut staying, mut spared) = (Vec::new(), HashSet::new());
        for repair in repairs.iter_mut().filter(|repair| repair.table < self.tables.len()) {
            let entity = |row: u32| self.tables[repair.table].entities[row as usize];
            let stays = |row: &mut u32| has_transient(entity(*row));
            let rows = Vec::from_iter(
                repair.missing.extract_if(.., stays).chain(repair.misplaced.extract_if(.., stays)),
            );
            spared.extend(rows.iter().map(|&row| entity(row)));
            staying.extend((!rows.is_empty()).then_some((repair.table, rows)));
        }
        for TableRepair { strangers, surplus, .. } in repairs {
            [strangers, surplus]
                .into_iter()
                .for_each(|leaving| leaving.retain(|entity| !spared.contains(entity)));
        }
        staying
    }

    /// Gives living entities the components of these rows, and takes away their others that are not transient.
    fn put_back_in_place(&self, world: &mut World, types: &Types, table: usize, rows: &[u32]) {
        let (table, mut aside, mut gained) = (&self.tables[table], World::new(), Vec::new());
        let copies = Vec::from_iter(aside.spawn_column_batch(table.batch(rows)));
        for (&row, copy) in rows.iter().zip(copies) {
            let entity = table.entities[row as usize];
            let present = world.entity(entity).into_iter().flat_map(|found| found.component_types());
            let new = present.filter(|&id| !table.types.contains(&id) && !types.is_transient(id));
            gained.extend(new.filter_map(|id| {
                SlotType::find(id)
                    .map(|slot| slot.remove)
                    .or_else(|| types.component(types.component_id(id)?).remove)
            }));
            gained.drain(..).for_each(|remove| remove(world, entity));
            _ = aside.take(copy).map(|components| world.insert(entity, components));
        }
    }

    /// Copies the columns over the rows that are there, and finds what is left to do.
    fn overwrite(&self, world: &World) -> Vec<TableRepair> {
        let mut repairs = Vec::new();
        visit_archetypes(world, |index, archetype, entities| {
            let table = self.tables.get(index);
            let matching = table.filter(|table| table.matches(archetype));
            matching
                .iter()
                .flat_map(|table| &table.columns)
                .for_each(|(_, column)| column.put_back(archetype));

            let wanted = matching.map_or(&[][..], |table| &table.entities);
            let shared = archetype.len().min(wanted.len() as u32);
            let mut repair = TableRepair {
                table: index,
                missing: Vec::from_iter(shared..table.map_or(0, TableCopy::len)),
                ..TableRepair::default()
            };
            if let Some(mut entities) = entities {
                for ((row, &wanted), entity) in (0..).zip(wanted).zip(&mut entities) {
                    if entity != wanted {
                        repair.misplaced.push(row);
                        repair.strangers.push(entity);
                    }
                }
                repair.surplus.extend(entities);
            }
            if !(repair.misplaced.is_empty() && repair.surplus.is_empty() && repair.missing.is_empty()) {
                repairs.push(repair);
            }
        });
        let absent = self.tables.iter().enumerate().skip(world.archetypes().len());
        repairs.extend(absent.map(|(table, copy)| TableRepair {
            table,
            missing: Vec::from_iter(0..copy.len()),
            ..TableRepair::default()
        }));
        repairs
    }

    /// Spawns these entities, with the values of a table's rows.
    fn append(&self, world: &mut World, table: usize, rows: &[u32], entities: &[Entity]) {
        if rows.is_empty() {
            return;
        }
        // A batch takes its ids from the freelist, in order. `spawn_at` would search that for each.
        world.set_freelist(entities);
        world.spawn_column_batch(self.tables[table].batch(rows));
    }
}

impl TableRepair {
    /// The table's rows that have to be spawned.
    fn rows(&self) -> impl Iterator<Item = u32> {
        self.missing.iter().chain(&self.misplaced).copied()
    }
}

impl TableCopy {
    fn batch(&self, rows: &[u32]) -> ColumnBatch {
        let mut types = ColumnBatchType::new();
        self.columns.iter().for_each(|(stored, _)| stored.declare(&mut types));
        let batch = types.into_batch(rows.len() as u32);
        self.columns.iter().for_each(|(_, column)| column.fill(&batch, rows));
        batch.build().expect("every column was filled")
    }

    /// Whether it has a copy of every column.
    fn is_whole(&self) -> bool {
        self.columns.len() == self.types.len()
    }

    fn len(&self) -> u32 {
        self.entities.len() as u32
    }

    fn matches(&self, archetype: &Archetype) -> bool {
        archetype.component_types().eq(self.types.iter().copied())
    }
}

/// hecs fills each gap with the last row, so rows that were just appended take these places in order.
fn despawn_backwards(world: &mut World, entities: &[Entity]) {
    entities.iter().rev().for_each(|&entity| _ = world.despawn(entity));
}
