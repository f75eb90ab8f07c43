//! Making entities from prefabs. Their maps are entered in the next `decide`.

use hecs::{ColumnBatchType, Entity, World};

use super::Simulation;
use crate::base::digest::Digest;
use crate::base::entity_ids::upcoming_ids;
use crate::base::ids::SiteId;
use crate::base::symbol::Symbol;
use crate::behavior::args::ValueSource;
use crate::behavior::call::{Command, CommandKind, FieldBinding, Random};
use crate::behavior::types::Owner;
use crate::load::PrefabDef;
use crate::run::engine::{AddedMap, Cohort, Configuration};
use crate::simulation::Dropped;
use crate::storage::{Datum, Row};

/// From this many, entities are made a column at a time.
const CROWD: u32 = 64;

impl Simulation {
    /// Spawns a scene's entities. They are linked last, since a member may come before its owner.
    pub(super) fn populate(&mut self, spawns: &[(PrefabDef, u64)]) {
        // A newcomer may get the id of one of them.
        if spawns.iter().any(|&(_, count)| count > 0) {
            self.unlink_the_dead();
        }
        let (mut members, mut first) = (Vec::new(), 0);
        let upcoming = upcoming_ids(self.game.store.world());
        for (prefab, count) in spawns {
            let own = first..first + *count as u32;
            first = own.end;
            members.extend((!prefab.owners.is_empty()).then(|| (prefab, Vec::from_iter(own.map(&upcoming)))));
        }
        drop(upcoming);
        spawns.iter().for_each(|(prefab, count)| self.instantiate_many(prefab, *count as u32));
        for (prefab, entities) in members {
            entities.into_iter().for_each(|entity| self.join_owners(prefab, entity));
        }
    }

    /// Spawns a prefab, and carries out those of the commands that are about it.
    pub(super) fn spawn_as_told<'c>(
        &mut self,
        prefab: &PrefabDef,
        commands: impl Iterator<Item = &'c Command>,
    ) {
        let entity = self.instantiate(prefab);
        self.join_owners(prefab, entity);
        self.host.counters.totals.spawned += 1;
        for &Command { source, kind } in commands {
            match (kind, source) {
                (CommandKind::SetOnSpawn(field, value), _) if !self.set_on_spawn(entity, field, value) => {
                    self.note_dropped(Dropped::MissingField { prefab: prefab.name, field }, source)
                }
                (CommandKind::AddToSpawn(insert_id), _) => {
                    self.game.outbox.inserts.deliver(insert_id, self.game.store.world_mut(), entity, true)
                }
                (CommandKind::OwnSpawn(node), Some(owner)) => self.game.ownership.add(owner, node, entity),
                (CommandKind::RelateSpawn(relation, owner), _) => {
                    self.set_owner(relation, entity, Some(owner), &[])
                }
                (CommandKind::StoreSpawn(site, slot, holder), _)
                    if !self.store(site, slot, holder, entity) =>
                {
                    self.note_dropped(Dropped::NotStored(prefab.name), Some(holder))
                }
                _ => {}
            }
        }
        for &component in &prefab.supplied {
            let component = self.registry.types.component(component);
            let found = self.game.store.world().entity(entity);
            if found.is_ok_and(|found| found.component_types().all(|id| id != component.stored.id())) {
                let component = component.meta.as_ref().expect("it was found by its name").name;
                self.note_dropped(Dropped::NotSupplied { prefab: prefab.name, component }, Some(entity));
            }
        }
    }

    /// Returns false if the field is missing from something that is still there.
    fn store(&mut self, site: SiteId, slot: usize, holder: Entity, entity: Entity) -> bool {
        let store = &mut self.game.store;
        match &self.game.program.site(site).bindings[slot] {
            FieldBinding::Own { component, layout, .. }
            | FieldBinding::Target { component, layout, .. }
            | FieldBinding::Other { component, layout, .. } => {
                store.set_field(holder, *component, layout, entity.into()) || !store.contains(holder)
            }
            FieldBinding::Resource { layout, .. } => store.set_resource_field(layout, entity.into()),
            _ => false,
        }
    }

    /// An owner that is spawned from its members' prefab is not its own member.
    #[inline]
    pub(super) fn join_owners(&mut self, prefab: &PrefabDef, entity: Entity) {
        for (relation, owner) in prefab.owners.iter().filter(|(_, owner)| owner.value != entity) {
            self.set_owner(*relation, entity, Some(owner.value), &[]);
        }
    }

    pub(super) fn instantiate(&mut self, prefab: &PrefabDef) -> Entity {
        let entity = self.game.store.world_mut().spawn(&prefab.bundle);
        self.finish_spawn(prefab, entity);
        if !prefab.maps.is_empty() {
            self.game.engine.add_first_maps(
                self.game.store.world_mut(),
                &self.game.program,
                entity,
                &prefab.maps,
            );
        }
        entity
    }

    /// The same as so many calls of [`instantiate`](Self::instantiate).
    fn instantiate_many(&mut self, prefab: &PrefabDef, count: u32) {
        // A batch would take the ids that are used again in the opposite order.
        let singly =
            if count < CROWD { count } else { count.min(self.game.store.world().freelist().len() as u32) };
        (0..singly).for_each(|_| _ = self.instantiate(prefab));
        if singly == count {
            return;
        }
        let (first, count) = (self.spawn_copies(prefab, count - singly), count - singly);
        let rows = Vec::from_iter((first.index..first.index + count).map(|index| Row { index, ..first }));
        if !prefab.settings.is_empty() || prefab.id.is_some() {
            for row in &rows {
                let entity = row.entity(self.game.store.world());
                self.finish_spawn(prefab, entity);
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

    fn finish_spawn(&mut self, prefab: &PrefabDef, entity: Entity) {
        prefab.id.into_iter().for_each(|id| self.game.prefabs.note(entity, id));
        for setting in &prefab.settings {
            let key = || {
                Digest::default().word(self.game.seed).word(setting.key).word(entity.to_bits().get()).finish()
            };
            let value = setting
                .high
                .map_or(setting.low, |high| ValueSource::draw(setting.low, high, Random::new(key())));
            self.set_on_spawn(entity, setting.field, value);
        }
    }

    fn set_on_spawn(&mut self, entity: Entity, path: Symbol, value: Datum) -> bool {
        self.registry.types.field_at(path).is_some_and(|field| match field.owner {
            Owner::Component(component) => self.game.store.set_field(entity, component, &field.layout, value),
            Owner::Resource(_) => false,
        })
    }
}
