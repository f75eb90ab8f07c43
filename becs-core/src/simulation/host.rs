//! What the host can do to a running game.

use std::any::{TypeId, type_name};
use std::collections::BTreeSet;

use hecs::{Component, Entity};

use super::{HostEvent, Simulation};
use crate::base::error::Error;
use crate::base::ids::{MapId, PrefabId};
use crate::base::symbol::Symbol;
use crate::base::text::shortened;
use crate::behavior::args::{MapName, NamedEvent, PrefabName};
use crate::behavior::call::{Command, CommandKind, Control, Envelope, Phase, Recipient};
use crate::behavior::link;
use crate::data::{Data, Kind};
use crate::model::input::Action;
use crate::storage::Payload;

impl Simulation {
    /// Spawns a prefab now. Its maps are entered in the next `decide`.
    pub fn spawn(&mut self, prefab: &str) -> Result<Entity, Error> {
        self.spawn_given(self.prefab_id(prefab)?, &[])
    }

    /// Spawns a prefab now, with components that are added to its own or replace them.
    ///
    /// # Errors
    /// If they lack one that the prefab lists as `supplied`, or an owner that it names is gone. Nothing is spawned then.
    pub fn spawn_with(
        &mut self,
        prefab: PrefabName,
        components: impl hecs::DynamicBundle,
    ) -> Result<Entity, Error> {
        let prefab = self.prefab_id(prefab.symbol().as_str())?;
        let entity = components.with_ids(|given| self.spawn_given(prefab, given))?;
        self.game.store.world_mut().insert(entity, components).expect("it was just spawned");
        Ok(entity)
    }

    fn spawn_given(&mut self, prefab: PrefabId, given: &[TypeId]) -> Result<Entity, Error> {
        let program = self.game.program.clone();
        let prefab = &program.prefabs[prefab.index()];
        let mut supplied = prefab.supplied.iter().map(|&id| self.registry.types.component(id));
        if let Some(missing) = supplied.find(|component| !given.contains(&component.stored.id())) {
            return Err(Error::new(format!(
                "`{}` must be supplied with `{}`; use `spawn_with`",
                prefab.name,
                missing.name()
            )));
        }
        prefab.check_owners(&program.scene_names, |owner| self.game.store.contains(owner))?;
        self.check_room(1, prefab.bytes)?;
        let entity = self.instantiate(prefab);
        prefab.owners.iter().for_each(|(relation, owner)| self.make_room(*relation, [entity, owner.value]));
        self.join_owners(prefab, entity);
        Ok(entity)
    }

    /// Adds a map to any entity of the world, unless it has it. It is entered in the next `decide`.
    pub fn add_map(&mut self, entity: Entity, map: &str) -> Result<(), Error> {
        let name = self.game.program.map(self.map_id(map)?).name;
        if !self.game.store.contains(entity) {
            return Err(Error::new(format!("`{map}` cannot be added to an entity that does not exist")));
        }
        Ok(self.add_map_now(entity, name, &mut Vec::new())?)
    }

    /// The handle of a loaded prefab, for a component or a resource that behaviors spawn from. Unlike
    /// [`PrefabName::new`], it fails if there is none.
    pub fn prefab_name(&self, name: &str) -> Result<PrefabName, Error> {
        self.prefab_id(name).map(|_| PrefabName::new(name))
    }

    /// The handle of a loaded map. Unlike [`MapName::new`], it fails if there is none that can be added.
    pub fn map_name(&self, name: &str) -> Result<MapName, Error> {
        self.map_id(name).map(|_| MapName::new(name))
    }

    /// The handle of a declared action. It fails, with a suggestion, if there is none.
    pub fn action(&self, name: &str) -> Result<Action, Error> {
        self.game.program.scene_names.action(name)
    }

    fn prefab_id(&self, name: &str) -> Result<PrefabId, Error> {
        let program = &self.game.program;
        program
            .prefab_ids
            .find(name)
            .ok_or_else(|| Error::unknown("prefab", name, &program.scene_names.prefabs))
    }

    pub(super) fn map_id(&self, name: &str) -> Result<MapId, Error> {
        let names = self.game.program.maps.iter().map(|map| map.name.as_str());
        self.game.program.map_ids.find(name).ok_or_else(|| Error::unknown("map", name, names))
    }

    /// Has the next `commit` run a map's exits and remove it.
    pub fn remove_map(&mut self, entity: Entity, map: &str) -> Result<(), Error> {
        let name = self.game.program.map(self.map_id(map)?).name;
        self.game.outbox.commands.push(Command { source: None, kind: CommandKind::RemoveMap(entity, name) });
        Ok(())
    }

    /// Has the next `commit` run an entity's exits and despawn it.
    pub fn despawn(&mut self, entity: Entity) {
        self.game.outbox.commands.push(Command { source: None, kind: CommandKind::Despawn(entity) });
    }

    /// Pauses, resumes, restarts or switches an entity's nodes of this name, in the next `decide`. It fails if no
    /// map has such a node.
    pub fn control(&mut self, entity: Entity, control: Control, node: &str) -> Result<(), Error> {
        self.game.controls.push((
            entity,
            control,
            known("node", node, &self.game.program.scene_names.nodes)?,
        ));
        Ok(())
    }

    /// Pauses every map of a group from the next `decide` on. Two pauses need two resumes.
    pub fn pause_group(&mut self, group: &str) -> Result<(), Error> {
        known("group", group, &self.game.program.scene_names.groups)
            .map(|group| self.count_group_pause(group, true))
    }

    /// Takes back one [`pause_group`](Self::pause_group).
    pub fn resume_group(&mut self, group: &str) -> Result<(), Error> {
        known("group", group, &self.game.program.scene_names.groups)
            .map(|group| self.count_group_pause(group, false))
    }

    /// Sends an event of a registered type. It arrives in the next `decide`, before those of entities.
    pub fn send<T: Component + Copy>(&mut self, to: impl Into<Recipient>, event: T) -> Result<(), Error> {
        self.send_typed(None, to.into(), event)
    }

    /// Sends an event on an entity's behalf, as a physics system does with a contact.
    pub fn send_from<T: Component + Copy>(
        &mut self,
        sender: Entity,
        to: impl Into<Recipient>,
        event: T,
    ) -> Result<(), Error> {
        self.send_typed(Some(sender), to.into(), event)
    }

    fn send_typed<T: Component + Copy>(
        &mut self,
        sender: Option<Entity>,
        to: Recipient,
        event: T,
    ) -> Result<(), Error> {
        let name = self.registry.types.event_of_type(TypeId::of::<T>()).map(|event| event.meta.full_name);
        let name =
            name.ok_or_else(|| Error::new(format!("the event `{}` is not registered", type_name::<T>())))?;
        self.post(sender, to, name, Payload::new(event));
        Ok(())
    }

    /// Like [`send`](Self::send), for a name or for what [`parse_event`](Self::parse_event) made. A name need not be
    /// declared, since a handler can match a prefix. It is sent as it is spelt, so give an event that
    /// [yields](crate::Registry::yielding) its full name.
    pub fn send_named(&mut self, to: impl Into<Recipient>, event: impl Into<NamedEvent>) {
        let NamedEvent { name, payload, .. } = event.into();
        self.post(None, to.into(), name, payload);
    }

    /// Makes an event from its written form. A registered event's payload is checked as in a scene, and any other
    /// name takes none.
    pub fn parse_event(&self, name: &str, payload: &Data) -> Result<NamedEvent, Error> {
        let (types, scene_names) = (&self.registry.types, &self.game.program.scene_names);
        let registered = scene_names.registered_event(types, name);
        let parse = || match registered {
            Some(event) => event.parse(payload),
            None => payload.parse().map(Payload::new::<()>).map_err(|_| {
                Error::new(format!("the event `{}` has no payload", shortened(name))).at(&payload.span)
            }),
        };
        let (parsed, _) = link::linked(types, scene_names, parse)?;
        let sent_as = registered.map_or_else(|| Symbol::new(name), |event| event.meta.full_name);
        Ok(NamedEvent::parsed(sent_as, parsed, Kind::Tagged(name.into(), Box::new(payload.clone())).into()))
    }

    fn post(&mut self, sender: Option<Entity>, to: Recipient, name: Symbol, payload: Payload) {
        let to = if to == Recipient::Myself { sender.map_or(Recipient::Host, Recipient::Entity) } else { to };
        let due = self.game.tick + u64::from(self.host.next_phase > Phase::Decide || to == Recipient::Host);
        self.game.outbox.events.push(Envelope::new(name, payload, sender, to, due));
    }

    /// Takes the events that were sent to the host or to everyone in the ticks so far.
    ///
    /// What the host itself sends to everyone before `decide` is input to that tick, and does not come back.
    pub fn drain_events(&mut self) -> impl Iterator<Item = HostEvent> {
        self.host.event_queue.for_host.drain(..)
    }
}

fn known(what: &str, name: &str, names: &BTreeSet<String>) -> Result<Symbol, Error> {
    if names.contains(name) { Ok(Symbol::new(name)) } else { Err(Error::unknown(what, name, names)) }
}
