//! Bringing the values of declared types from their old forms to their new.
//!
//! A member keeps its value if it has the same name and a kind that can hold that. The others start as the new scene
//! would start them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use hecs::{Entity, EntityBuilderClone, World};

use super::patched::sample;
use crate::base::entity_ids::visit_archetypes;
use crate::base::error::{Error, Warning};
use crate::base::symbol::Symbol;
use crate::behavior::types::{DeclaredType, Owner, Types};
use crate::data::Erased;
use crate::load::{PrefabDef, Program};
use crate::simulation::Simulation;
use crate::storage::Payload;

/// The values of the declared types that a reload changes, taken out of the game.
pub(super) struct TakenValues {
    components: Vec<TakenColumn>,
    resources: Vec<(Symbol, Arc<DeclaredType>, Vec<u64>)>,
    old: Arc<Types>,
}

/// A component's name and old type, who had it, and their words.
type TakenColumn = (Symbol, Arc<DeclaredType>, Vec<Entity>, Vec<u64>);

/// What could not be kept.
#[derive(Default)]
struct Losses(BTreeSet<String>);

fn component(types: &Types, name: Symbol) -> Option<&Arc<DeclaredType>> {
    types.declared(name).filter(|_| matches!(types.owner(name), Some(Owner::Component(_))))
}

fn resource(types: &Types, name: Symbol) -> Option<&Arc<DeclaredType>> {
    types.declared(name).filter(|_| matches!(types.owner(name), Some(Owner::Resource(_))))
}

impl Simulation {
    /// All are taken out before any is put back, since one may get another's slot.
    pub(super) fn take_declared_values(&mut self, new: &Program) -> TakenValues {
        let (old, new) = (self.registry.types.clone(), new.registry(&self.base).types.clone());
        let is_kept = |successor: Option<&Arc<DeclaredType>>, declared| {
            successor.is_some_and(|successor| successor.is_like(declared))
        };
        let (mut components, mut resources) = (Vec::new(), Vec::new());
        for (name, declared) in
            old.declared_components().filter(|&(name, declared)| !is_kept(component(&new, name), declared))
        {
            let (entities, words) = rows_of(self.game.store.world(), declared);
            entities.iter().for_each(|&entity| (declared.slot.remove)(self.game.store.world_mut(), entity));
            components.push((name, declared.clone(), entities, words));
        }
        for (name, declared) in
            old.declared_resources().filter(|&(name, declared)| !is_kept(resource(&new, name), declared))
        {
            let words =
                self.resources().get_any(declared.id()).map(|value| declared.slot.words(value).to_vec());
            resources.extend(words.map(|words| (name, declared.clone(), words)));
        }
        TakenValues { components, resources, old }
    }

    /// The new program is in. `named` has what its scene gives its named entities, and `given` its resources.
    pub(super) fn put_declared_values(
        &mut self,
        taken: TakenValues,
        named: &HashMap<Entity, &PrefabDef>,
        given: &[Erased],
    ) -> Vec<Warning> {
        let (types, program, mut losses) =
            (self.registry.types.clone(), self.game.program.clone(), Losses::default());
        for (name, old, entities, words) in taken.components {
            let Some(new) = component(&types, name) else {
                losses.0.extend(
                    entities
                        .first()
                        .map(|_| format!("the component `{name}` is gone, and its values with it")),
                );
                continue;
            };
            let mut starts = HashMap::new();
            for (&entity, words) in entities.iter().zip(words.chunks(old.slot.width())) {
                let prefab = named.get(&entity).copied().or(self
                    .game
                    .prefabs
                    .get(entity)
                    .map(|id| &program.prefabs[id.index()]));
                let start = starts
                    .entry(prefab.map(std::ptr::from_ref))
                    .or_insert_with(|| starting_words(prefab, new, &types));
                let mut bundle = EntityBuilderClone::new();
                new.slot.add(&losses.convert(name, (&old, words), (new, start)), &mut bundle);
                _ = self.game.store.world_mut().insert(entity, &bundle.build());
            }
        }
        for (name, new) in types
            .declared_resources()
            .filter(|&(name, new)| resource(&taken.old, name).is_none_or(|old| !old.is_like(new)))
        {
            let start = given
                .iter()
                .find(|value| (***value).type_id() == new.id())
                .map_or(&new.default[..], |value| new.slot.words(&**value));
            let old = taken.resources.iter().find(|(same, ..)| *same == name);
            let words = old.map_or_else(
                || start.to_vec(),
                |(_, old, words)| losses.convert(name, (old, words), (new, start)),
            );
            self.game.store.resources_mut().insert_any(new.slot.boxed(&words));
        }
        let gone = taken.resources.iter().filter(|(name, ..)| resource(&types, *name).is_none());
        losses
            .0
            .extend(gone.map(|(name, ..)| format!("the resource `{name}` is gone, and its value with it")));
        let for_host = self.host.event_queue.for_host.iter_mut().map(|event| &mut event.0);
        for event in self.game.outbox.events.iter_mut().chain(for_host) {
            let [old, new] = [&taken.old, &types]
                .map(|types| types.event_sent_as(event.name).and_then(|known| known.meta.declared.as_ref()));
            if let Some((old, words)) = old.and_then(|old| Some((old, old.words_of(&event.payload)?))) {
                event.payload = new.map_or(Payload::new(()), |new| {
                    Payload::of_words(
                        new.slot,
                        &losses.convert(event.name, (old, &words), (new, &new.default)),
                    )
                });
            }
        }
        losses.0.into_iter().map(|message| Error::new(message).into()).collect()
    }
}

impl Losses {
    fn convert(
        &mut self,
        name: Symbol,
        (old, words): (&DeclaredType, &[u64]),
        (new, start): (&DeclaredType, &[u64]),
    ) -> Vec<u64> {
        let mut converted = start.to_vec();
        for (member, value) in old.members.iter().zip(old.values(words)) {
            match new.members.iter().find(|successor| successor.name == member.name) {
                Some(successor) if successor.ty.kind().accepts(value.kind()) => {
                    successor.layout.write_words(&mut converted, value)
                }
                Some(successor) => {
                    let path =
                        if member.name == "" { name.to_string() } else { format!("{name}.{}", member.name) };
                    self.0.insert(format!(
                        "`{path}` was {} and is now {}, so it starts afresh",
                        member.ty, successor.ty
                    ));
                }
                None => {}
            }
        }
        converted
    }
}

/// The entities that have a declared component, and their words.
fn rows_of(world: &World, declared: &DeclaredType) -> (Vec<Entity>, Vec<u64>) {
    let (mut entities, mut words) = (Vec::new(), Vec::new());
    visit_archetypes(world, |_, archetype, rows| {
        let has_it = declared
            .slot
            .stored
            .read(archetype, |column| words.extend(declared.slot.rows(column).flatten()))
            .is_some();
        entities.extend(rows.filter(|_| has_it).into_iter().flatten());
    });
    (entities, words)
}

fn starting_words(prefab: Option<&PrefabDef>, declared: &DeclaredType, types: &Types) -> Vec<u64> {
    let mut samples = types.new_store();
    prefab.into_iter().for_each(|prefab| _ = sample(prefab, types, &mut samples));
    Some(rows_of(samples.world(), declared).1)
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| declared.default.clone())
}
