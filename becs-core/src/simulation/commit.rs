//! `commit`: links and exits in waves, then inserts and removals, then despawns, then spawns.

use std::ops::Range;

use hecs::Entity;

use super::command_order::{CommandKinds, CommitBuffers};
use super::limits::within;
use super::{Simulation, TickError};
use crate::base::ids::MapId;
use crate::base::limits::Limit;
use crate::base::radix;
use crate::base::symbol::Symbol;
use crate::behavior::call::{Command, CommandKind};
use crate::behavior::types::Owner;
use crate::load::PrefabDef;
use crate::simulation::Dropped;

impl Simulation {
    pub(super) fn commit(&mut self) -> Result<(), TickError> {
        if std::mem::take(&mut self.game.may_have_orphans) {
            let commands = &mut self.game.outbox.commands;
            self.game.ownership.release_orphans(self.game.store.world(), |owned| {
                commands.push(Command { source: None, kind: CommandKind::Despawn(owned) })
            });
        }
        self.apply_commands()?;
        self.game.engine.end_tick(
            &mut self.game.store,
            &self.game.program,
            self.game.tick,
            &mut self.host.log,
        );
        self.game.tick += 1;
        self.host.counters.totals.undrained_events +=
            self.host.event_queue.hand_to_host(&mut self.game.outbox.events, self.game.tick) as u64;
        Ok(())
    }

    pub(super) fn apply_commands(&mut self) -> Result<(), TickError> {
        if !self.game.outbox.commands.is_empty() {
            let mut buffers = std::mem::take(&mut self.host.buffers);
            self.run_exits(&mut buffers)?;
            let commands = std::mem::take(&mut self.game.outbox.commands);
            buffers.sort(&commands, 0..commands.len());
            let kinds = CommandKinds::among(&commands);
            if kinds.changes {
                self.apply_changes(&commands, &mut buffers)?;
            }
            self.apply_despawns(&commands, &buffers);
            if kinds.spawns || !buffers.departed.is_empty() {
                if kinds.owned_spawns || !self.game.program.scene_names.relations.is_empty() {
                    self.cancel_released_spawns(&commands, &mut buffers);
                }
                self.apply_spawns(&commands, &buffers)?;
            }
            buffers.clear();
            buffers.departed.clear();
            self.game.outbox.commands = commands;
            self.game.outbox.clear_commands();
            self.game.outbox.commands.append(&mut buffers.postponed);
            self.host.buffers = buffers;
        }
        Ok(())
    }

    /// Exits may despawn more entities, whose exits make the next wave.
    fn run_exits(&mut self, buffers: &mut CommitBuffers) -> Result<(), TickError> {
        let mut seen = 0;
        self.apply_links(buffers, 0..self.game.outbox.commands.len());
        for wave in 0.. {
            self.despawn_released(seen);
            let commands = &mut self.game.outbox.commands;
            let new = std::mem::replace(&mut seen, commands.len())..commands.len();
            let is_exit = |command: &Command| {
                matches!(command.kind, CommandKind::Despawn(_) | CommandKind::RemoveMap(..))
            };
            if !commands[new.clone()].iter().any(is_exit) {
                break;
            }
            if wave == self.options.limits.steps_per_stimulus.max(1) {
                buffers.postponed.extend(commands.extract_if(new, |command| is_exit(command)));
                buffers.clear();
                self.host.counters.totals.postponed_commits += 1;
                break;
            }
            self.list_leaving(buffers, new);
            let (engine, context) = self.context();
            engine.leave(context, &buffers.leaving_maps, &buffers.leaving);
            self.check_outbox()?;
            buffers.departed.extend(&buffers.leaving);
            if wave > 0 {
                buffers.departed.sort_unstable();
                buffers.departed.dedup();
            }
            self.apply_links(buffers, seen..self.game.outbox.commands.len());
            self.despawn_members(&buffers.leaving, &buffers.departed);
            // Whatever a leaving entity still owns goes in the next wave.
            for &owner in &buffers.leaving {
                let commands = &mut self.game.outbox.commands;
                self.game.ownership.release(owner, None, |owned| {
                    commands.push(Command { source: Some(owner), kind: CommandKind::Despawn(owned) })
                });
            }
        }
        Ok(())
    }

    fn apply_links(&mut self, buffers: &mut CommitBuffers, range: Range<usize>) {
        if self.game.outbox.commands[range.clone()]
            .iter()
            .any(|command| matches!(command.kind, CommandKind::Relate(..)))
        {
            buffers.sort(&self.game.outbox.commands, range);
            for &(_, index) in &buffers.order {
                if let CommandKind::Relate(relation, member, owner) = self.game.outbox.commands[index].kind {
                    self.set_owner(relation, member, owner, &buffers.departed);
                }
            }
        }
    }

    fn despawn_released(&mut self, from: usize) {
        let commands = &mut self.game.outbox.commands;
        for index in from..commands.len() {
            if let Command { source: source @ Some(owner), kind: CommandKind::Release(node) } =
                commands[index]
            {
                self.game.ownership.release(owner, Some(node), |owned| {
                    commands.push(Command { source, kind: CommandKind::Despawn(owned) })
                });
            }
        }
    }

    fn list_leaving(&mut self, buffers: &mut CommitBuffers, commands: Range<usize>) {
        let CommitBuffers { leaving_maps, leaving, spare_entities, maps, .. } = buffers;
        leaving_maps.clear();
        leaving.clear();
        for command in &self.game.outbox.commands[commands] {
            match command.kind {
                CommandKind::Despawn(entity) => leaving.push(entity),
                CommandKind::RemoveMap(entity, name) => {
                    leaving_maps.extend(self.map_on(entity, name, maps).map(|map| (entity, map)))
                }
                _ => {}
            }
        }
        radix::sort(leaving, spare_entities, |entity| entity.id());
        leaving.dedup();
        leaving_maps.sort_unstable_by_key(|&(entity, map)| (entity, self.game.program.map(map).name));
        leaving_maps.dedup();
    }

    /// The entity's map of this name, or its variant of it. `maps` is left holding all that it has.
    fn map_on(&self, entity: Entity, name: Symbol, maps: &mut Vec<MapId>) -> Option<MapId> {
        maps.clear();
        self.game.engine.maps(self.game.store.world(), entity, maps);
        maps.iter().copied().find(|&map| self.game.program.map(map).name == name)
    }

    fn apply_changes(&mut self, commands: &[Command], buffers: &mut CommitBuffers) -> Result<(), TickError> {
        for &(_, index) in &buffers.order {
            let kind = &commands[index].kind;
            if let CommandKind::Insert(entity, _)
            | CommandKind::Remove(entity, _)
            | CommandKind::RemoveNamed(entity, _) = *kind
            {
                self.game.engine.moving(self.game.store.world_mut(), entity);
            }
            match *kind {
                CommandKind::Insert(entity, insert_id) => {
                    self.game.outbox.inserts.deliver(insert_id, self.game.store.world_mut(), entity, false)
                }
                CommandKind::Remove(entity, remove) => remove(self.game.store.world_mut(), entity),
                CommandKind::RemoveNamed(entity, name) => {
                    if let Some(Owner::Component(component)) = self.registry.types.owner(name) {
                        let remove = self.registry.types.component(component).remove.expect("it has a name");
                        remove(self.game.store.world_mut(), entity);
                    }
                }
                CommandKind::Edit(entity, edit, value) => {
                    _ = self.game.store.world().entity(entity).map(|entity| edit(entity, value))
                }
                CommandKind::AddMap(entity, name) => self.add_map_now(entity, name, &mut buffers.maps)?,
                CommandKind::Control(entity, _, node)
                    if !self.game.program.scene_names.nodes.contains(node.as_str()) =>
                {
                    self.note_dropped(Dropped::UnknownNode(node), Some(entity))
                }
                CommandKind::Control(entity, control, node) => {
                    self.game.controls.push((entity, control, node))
                }
                CommandKind::PauseGroup(group, pause) => self.count_group_pause(group, pause),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn add_map_now(
        &mut self,
        entity: Entity,
        name: Symbol,
        maps: &mut Vec<MapId>,
    ) -> Result<(), TickError> {
        let Some(map) = self.game.program.map_ids.get(name) else {
            self.note_dropped(Dropped::UnknownMap(name), Some(entity));
            return Ok(());
        };
        self.add_variant(entity, map, maps)
    }

    /// Adds this very map, unless the entity has it or another variant of it.
    pub(super) fn add_variant(
        &mut self,
        entity: Entity,
        map: MapId,
        maps: &mut Vec<MapId>,
    ) -> Result<(), TickError> {
        let name = self.game.program.map(map).name;
        if self.game.store.contains(entity) && self.map_on(entity, name, maps).is_none() {
            within(Limit::MapsPerEntity, maps.len() + 1, self.options.limits.maps_per_entity)?;
            self.game.engine.add_maps(self.game.store.world_mut(), &self.game.program, entity, &[map]);
        }
        Ok(())
    }

    pub(super) fn count_group_pause(&mut self, group: Symbol, pause: bool) {
        let groups = &mut self.game.paused_groups;
        match (groups.binary_search_by_key(&group, |&(name, _)| name), pause) {
            (Ok(index), true) => groups[index].1 = groups[index].1.saturating_add(1),
            (Ok(index), false) if groups[index].1 > 1 => groups[index].1 -= 1,
            (Ok(index), false) => _ = groups.remove(index),
            (Err(index), true) => groups.insert(index, (group, 1)),
            (Err(_), false) => {}
        }
    }

    fn apply_despawns(&mut self, commands: &[Command], buffers: &CommitBuffers) {
        if buffers.departed.is_empty() {
            return;
        }
        self.game.engine.despawning(&mut self.game.store, &buffers.departed);
        for &(_, index) in &buffers.order {
            if let CommandKind::Despawn(entity) = commands[index].kind {
                self.game.ownership.forget(entity);
                self.game.relations.forget(entity);
                self.host.counters.totals.despawned +=
                    u64::from(self.game.store.world_mut().despawn(entity).is_ok());
            }
        }
    }

    fn apply_spawns(&mut self, commands: &[Command], buffers: &CommitBuffers) -> Result<(), TickError> {
        let program = self.game.program.clone();
        let spawns = buffers.order.iter().enumerate().filter_map(|(position, &(_, index))| {
            match commands[index].kind {
                CommandKind::Spawn(name) => Some((position, name, program.prefab(name))),
                _ => None,
            }
        });
        let add = |(count, bytes): (usize, u64), prefab: Option<&PrefabDef>| {
            (count + 1, bytes + prefab.map_or(0, |prefab| prefab.bytes))
        };
        let (count, bytes) = spawns.clone().map(|(.., prefab)| prefab).fold((0, 0), add);
        self.check_spawns(count, bytes)?;
        for (position, name, prefab) in spawns {
            let mut own = buffers.order[position..].iter().map(|&(_, index)| &commands[index]);
            let source = own.next().and_then(|spawn| spawn.source);
            match prefab {
                Some(prefab) => self.spawn_as_told(
                    prefab,
                    own.take_while(|next| {
                        next.source == source && !matches!(next.kind, CommandKind::Spawn(_))
                    }),
                ),
                None => self.note_dropped(Dropped::UnknownPrefab(name), source),
            }
        }
        Ok(())
    }

    /// Drops the spawns that would have gone with a node that has exited, or with an owner that has been despawned.
    fn cancel_released_spawns(
        &self,
        commands: &[Command],
        CommitBuffers { order, released, .. }: &mut CommitBuffers,
    ) {
        const DROPPED: usize = usize::MAX;
        let is_fatal = |relation, owner| !self.game.store.contains(owner) && self.despawns_members(relation);
        for given in order.chunk_by_mut(|one, other| one.0 == other.0) {
            released.clear();
            let (mut end, mut is_cancelled) = (given.len(), false);
            for position in (0..given.len()).rev() {
                let index = given[position].1;
                match commands[index].kind {
                    CommandKind::Release(node) if !released.contains(&node) => released.push(node),
                    CommandKind::OwnSpawn(node) => {
                        is_cancelled |= released.contains(&node)
                            || commands[index].source.is_some_and(|owner| !self.game.store.contains(owner));
                    }
                    CommandKind::RelateSpawn(relation, owner) => is_cancelled |= is_fatal(relation, owner),
                    CommandKind::Spawn(name) => {
                        let mut owners =
                            self.game.program.prefab(name).into_iter().flat_map(|prefab| &prefab.owners);
                        if std::mem::take(&mut is_cancelled)
                            || owners.any(|(relation, owner)| is_fatal(*relation, owner.value))
                        {
                            given[position..end].iter_mut().for_each(|entry| entry.1 = DROPPED);
                        }
                        end = position;
                    }
                    _ => {}
                }
            }
        }
        order.retain(|&(_, index)| index != DROPPED);
    }
}
