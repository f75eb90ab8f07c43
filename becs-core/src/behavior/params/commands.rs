//! Changes to the world's structure, queued for `commit`.

use std::cell::RefMut;
use std::sync::Arc;

use hecs::{BuiltEntityClone, Component, Entity, EntityRef, World};

use super::context_param;
use crate::behavior::args::{
    ComponentName, Components, FieldMut, GroupName, MapName, NodeName, PrefabName, RelationName, SpawnField,
};
use crate::behavior::call::{CallContext, CommandKind, Control, FieldBinding, InsertId, JobContext, Needs};
use crate::storage::Datum;

/// Queues changes for this tick's `commit`. A command about an entity that is gone by then does nothing.
pub struct Commands<'a>(CallContext<'a>);

impl<'a> Commands<'a> {
    // Queueing is kept out of line, so that a function that seldom does it is small enough to inline in its kernel.
    #[inline(always)]
    fn push(&mut self, kind: CommandKind) {
        #[inline(never)]
        fn queue<'a>(job: &JobContext<'a>, row: usize) -> RefMut<'a, CommandKind> {
            let (batch, source) = (job.batch, job.table.entity(row as u32));
            RefMut::map(batch.outbox.borrow_mut(), |outbox| outbox.queue(source, batch.frame.budget))
        }
        *queue(self.0.job, self.0.row) = kind;
    }

    #[inline(always)]
    fn wrap(&mut self, component: impl Component) -> InsertId {
        #[inline(never)]
        fn wrap(job: &JobContext<'_>, component: impl Component) -> InsertId {
            job.batch.outbox.borrow_mut().inserts.add(component, deliver)
        }
        wrap(self.0.job, component)
    }

    fn wrap_all(&mut self, components: &Components) -> InsertId {
        struct Several(Arc<BuiltEntityClone>);
        let insert = |Several(bundle), world: &mut World, entity, _| _ = world.insert(entity, &*bundle);
        self.0.outbox().inserts.add(Several(components.bundle.clone()), insert)
    }

    /// The entity that the call is running on.
    #[inline]
    pub fn myself(&self) -> Entity {
        self.0.entity()
    }

    /// Spawns a prefab.
    #[inline]
    pub fn spawn(&mut self, prefab: PrefabName) -> Spawn<'_, 'a> {
        self.push(CommandKind::Spawn(prefab.symbol()));
        Spawn(self)
    }

    /// Despawns an entity, after running its exits.
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        self.push(CommandKind::Despawn(entity));
    }

    /// Adds or replaces a component.
    #[inline]
    pub fn insert(&mut self, entity: Entity, component: impl Component) {
        let insert_id = self.wrap(component);
        self.push(CommandKind::Insert(entity, insert_id));
    }

    /// Adds or replaces the components that an argument gives.
    pub fn insert_all(&mut self, entity: Entity, components: &Components) {
        let insert_id = self.wrap_all(components);
        self.push(CommandKind::Insert(entity, insert_id));
    }

    /// Removes a component, if it is there.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.push(CommandKind::Remove(entity, |world, entity| _ = world.remove_one::<T>(entity)));
    }

    /// Removes the component that an argument names, if it is there.
    pub fn remove_named(&mut self, entity: Entity, component: ComponentName) {
        self.push(CommandKind::RemoveNamed(entity, component.symbol()));
    }

    /// Has `edit` called with an entity and a value, among the inserts and removals.
    ///
    /// It suits a call that seldom writes another entity: unlike `Out<&mut T>`, it leaves the call parallel.
    pub fn edit(&mut self, entity: Entity, value: impl Into<Datum>, edit: fn(EntityRef<'_>, Datum)) {
        self.push(CommandKind::Edit(entity, edit, value.into()));
    }

    /// Adds a map, unless the entity has it.
    pub fn add_map(&mut self, entity: Entity, map: MapName) {
        self.push(CommandKind::AddMap(entity, map.symbol()));
    }

    /// Removes a map, after running its exits.
    pub fn remove_map(&mut self, entity: Entity, map: MapName) {
        self.push(CommandKind::RemoveMap(entity, map.symbol()));
    }

    /// Makes an entity a member of `owner`, in place of any other in that relation. Links change before exits run, so
    /// this can save it from an owner that is being despawned.
    pub fn relate(&mut self, relation: RelationName, member: Entity, owner: Entity) {
        self.push(CommandKind::Relate(relation.symbol(), member, Some(owner)));
    }

    /// Takes an entity from its owner, if it has one.
    pub fn unrelate(&mut self, relation: RelationName, member: Entity) {
        self.push(CommandKind::Relate(relation.symbol(), member, None));
    }

    /// Pauses, resumes, restarts or switches every node of this name on an entity.
    pub fn control(&mut self, entity: Entity, control: Control, node: NodeName) {
        self.push(CommandKind::Control(entity, control, node.symbol()));
    }

    /// Pauses every map of a group, on every entity. Two pauses need two resumes.
    pub fn pause_group(&mut self, group: GroupName) {
        self.push(CommandKind::PauseGroup(group.symbol(), true));
    }

    /// Takes back one [`pause_group`](Self::pause_group).
    pub fn resume_group(&mut self, group: GroupName) {
        self.push(CommandKind::PauseGroup(group.symbol(), false));
    }
}

/// Overwriting a component takes a fraction of the time that hecs needs to insert it.
fn deliver<T: Component>(component: T, world: &mut World, entity: Entity, is_likely_there: bool) {
    match is_likely_there.then(|| world.query_one_mut::<&mut T>(entity)) {
        Some(Ok(present)) => *present = component,
        _ => _ = world.insert_one(entity, component),
    }
}

context_param!([] Commands<'_> as Commands<'a>, Needs::COMMANDS, |call| Ok(Commands(call)));

/// A queued spawn, to add values to.
pub struct Spawn<'c, 'a>(&'c mut Commands<'a>);

impl Spawn<'_, '_> {
    /// Sets a field. If the new entity lacks it, that is [reported](crate::Report::dropped).
    pub fn set(&mut self, field: SpawnField, value: impl Into<Datum>) -> &mut Self {
        self.0.push(CommandKind::SetOnSpawn(field.symbol(), value.into()));
        self
    }

    /// Adds a component, or replaces the prefab's.
    #[inline]
    pub fn insert(&mut self, component: impl Component) -> &mut Self {
        let insert_id = self.0.wrap(component);
        self.0.push(CommandKind::AddToSpawn(insert_id));
        self
    }

    /// Adds the components that an argument gives, or replaces the prefab's.
    pub fn insert_all(&mut self, components: &Components) -> &mut Self {
        let insert_id = self.0.wrap_all(components);
        self.0.push(CommandKind::AddToSpawn(insert_id));
        self
    }

    /// Makes the new entity a member of `owner`.
    pub fn relate(&mut self, relation: RelationName, owner: Entity) -> &mut Self {
        self.0.push(CommandKind::RelateSpawn(relation.symbol(), owner));
        self
    }

    /// Has the new entity written, once it exists, in a field that is one of this call's arguments.
    pub fn store(&mut self, field: &FieldMut) -> &mut Self {
        let (call, slot) = (self.0.0, field.bound.slot);
        let holder = match call
            .job
            .site
            .bindings
            .get(slot)
            .expect("a field handle works only as an argument of its call")
        {
            FieldBinding::Target { .. } => call.target_entity().unwrap_or(Entity::DANGLING),
            FieldBinding::Other { whose, .. } => {
                call.other(*whose).map_or(Entity::DANGLING, |(entity, ..)| entity)
            }
            _ => call.entity(),
        };
        self.0.push(CommandKind::StoreSpawn(call.job.site.id, slot, holder));
        self
    }

    /// Has the new entity despawned when the calling node next exits.
    pub fn owned(&mut self) -> &mut Self {
        self.0.push(CommandKind::OwnSpawn(self.0.0.job.site.node));
        self
    }
}
