//! A copy of a world's columns, and the way back.
//!
//! Emptying a hecs world and filling it again costs several times a copy of its bytes. So columns are copied
//! over the rows that are there, and only rows that now hold another entity are despawned and spawned.

use std::any::TypeId;
use std::ops::Range;

use hecs::{Archetype, ColumnBatchType, Entity, World};

use crate::base::entity_ids::{first_generation, freed_ids, id_count};
use crate::behavior::registry::Registry;
use crate::storage::{ColumnCopy, StoredType};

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
struct Patch {
    table: usize,
    /// The rows that hold another entity, and those entities.
    misplaced: Vec<u32>,
    strangers: Vec<Entity>,
    /// The entities past the table's end.
    surplus: Vec<Entity>,
    /// The rows past the archetype's end.
    missing: Range<u32>,
}

/// Visits each archetype, with its position and its entities by row.
fn visit_archetypes(
    world: &World,
    mut visit: impl FnMut(usize, &Archetype, Option<hecs::Batch<'_, Entity>>),
) {
    let mut query = world.query::<Entity>();
    let mut batches = query.iter_batched(u32::MAX);
    for (index, archetype) in world.archetypes().enumerate() {
        visit(index, archetype, if archetype.is_empty() { None } else { batches.next() });
    }
}

impl WorldCopy {
    pub fn take(&mut self, world: &World, registry: &Registry) {
        self.tables.resize_with(world.archetypes().len(), TableCopy::default);
        visit_archetypes(world, |index, archetype, entities| {
            let table = &mut self.tables[index];
            if !table.matches(archetype) {
                table.types = archetype.component_types().collect();
                let stored = registry.types.components_of(archetype).map(|component| component.stored);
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

    pub fn put_back(&self, world: &mut World) {
        world.flush();
        let patches = self.overwrite(world);
        if patches.is_empty() && freed_ids(world).eq(self.freed.iter().copied()) {
            return;
        }
        let past = |entities: &[Entity]| entities.iter().map(|entity| entity.id() + 1).max().unwrap_or(0);
        let ids_then =
            self.tables.iter().map(|table| past(&table.entities)).fold(past(&self.freed), u32::max);
        let ids_now = id_count(world);

        // An entity that is wanted in one row may be in the way in another, so all rows are vacated first, by
        // putting stand-ins there.
        let leaving = patches.iter().map(|patch| past(&patch.strangers).max(past(&patch.surplus)));
        let mut spare_ids = leaving.fold(ids_then, u32::max)..;
        let mut stand_ins = Vec::new();
        for patch in &patches {
            let entities: Vec<_> =
                spare_ids.by_ref().take(patch.misplaced.len()).map(first_generation).collect();
            despawn_backwards(world, &patch.surplus);
            self.append(world, patch.table, &patch.misplaced, &entities);
            despawn_backwards(world, &patch.strangers);
            stand_ins.push(entities);
        }
        for (patch, stand_ins) in patches.iter().zip(&stand_ins) {
            let rows: Vec<_> = patch.missing.clone().chain(patch.misplaced.iter().copied()).collect();
            let entities: Vec<_> =
                rows.iter().map(|&row| self.tables[patch.table].entities[row as usize]).collect();
            self.append(world, patch.table, &rows, &entities);
            despawn_backwards(world, stand_ins);
        }
        let unused = (ids_then..ids_now.max(spare_ids.start)).rev().map(first_generation);
        world.set_freelist(&unused.chain(self.freed.iter().copied()).collect::<Vec<_>>());
    }

    /// Copies the columns over the rows that are there, and finds what is left to do.
    fn overwrite(&self, world: &World) -> Vec<Patch> {
        let mut patches = Vec::new();
        visit_archetypes(world, |index, archetype, entities| {
            let table = self.tables.get(index);
            let matching = table.filter(|table| table.matches(archetype));
            matching
                .iter()
                .flat_map(|table| &table.columns)
                .for_each(|(_, column)| column.put_back(archetype));

            let wanted = matching.map_or(&[][..], |table| &table.entities);
            let shared = archetype.len().min(wanted.len() as u32);
            let mut patch =
                Patch { table: index, missing: shared..table.map_or(0, TableCopy::len), ..Patch::default() };
            if let Some(mut entities) = entities {
                for ((row, &wanted), entity) in (0..).zip(wanted).zip(&mut entities) {
                    if entity != wanted {
                        patch.misplaced.push(row);
                        patch.strangers.push(entity);
                    }
                }
                patch.surplus.extend(entities);
            }
            if !(patch.misplaced.is_empty() && patch.surplus.is_empty() && patch.missing.is_empty()) {
                patches.push(patch);
            }
        });
        let absent = self.tables.iter().enumerate().skip(world.archetypes().len());
        patches.extend(absent.map(|(table, copy)| Patch {
            table,
            missing: 0..copy.len(),
            ..Patch::default()
        }));
        patches
    }

    /// Spawns these entities, with the values of a table's rows.
    fn append(&self, world: &mut World, table: usize, rows: &[u32], entities: &[Entity]) {
        if rows.is_empty() {
            return;
        }
        let (columns, mut types) = (&self.tables[table].columns, ColumnBatchType::new());
        columns.iter().for_each(|(stored, _)| stored.declare(&mut types));
        let batch = types.into_batch(rows.len() as u32);
        columns.iter().for_each(|(_, column)| column.fill(&batch, rows));
        // A batch takes its ids from the freelist, in order. `spawn_at` would search that for each.
        world.set_freelist(entities);
        world.spawn_column_batch(batch.build().expect("every column was filled"));
    }
}

impl TableCopy {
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
