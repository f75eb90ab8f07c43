//! The names that the loaded scenes define.

use std::collections::{BTreeMap, BTreeSet};

use hecs::Entity;

use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::types::{EventType, TypedValue, Types};
use crate::model::input::{Action, Actions};
use crate::model::scene::Relation;

#[derive(Clone, Default)]
pub struct SceneNames {
    pub tick_rate: u32,
    pub prefabs: BTreeSet<String>,
    pub maps: BTreeSet<String>,
    pub nodes: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    /// Those without a payload.
    pub events: BTreeSet<String>,
    pub entities: BTreeMap<String, Entity>,
    pub actions: Actions,
    pub(crate) constants: BTreeMap<String, TypedValue>,
    pub relations: BTreeMap<Symbol, Relation>,
}

impl SceneNames {
    pub(crate) fn action(&self, name: &str) -> Result<Action, Error> {
        let valid = self.actions.iter().map(|action| action.name().as_str());
        self.actions.get(name).ok_or_else(|| Error::unknown("action", name, valid))
    }

    pub(crate) fn entity(&self, name: &str) -> Result<Entity, Error> {
        self.entities.get(name).copied().ok_or_else(|| Error::unknown("entity", name, self.entities.keys()))
    }

    pub(crate) fn relation(&self, name: &str) -> Result<Symbol, Error> {
        let known = Symbol::find(name).filter(|name| self.relations.contains_key(name));
        known.ok_or_else(|| Error::unknown("relation", name, self.relations.keys().map(|name| name.as_str())))
    }

    /// Whether a handler of this name would hear one of the scenes' own events.
    pub(crate) fn declares_event(&self, name: &str) -> bool {
        let prefix = format!("{name}.");
        self.events.contains(name)
            || self.events.range(prefix.clone()..).next().is_some_and(|longer| longer.starts_with(&prefix))
    }

    /// The registered event of this name, unless it has yielded that to one of the scenes' own.
    pub(crate) fn registered_event<'t>(&self, types: &'t Types, name: &str) -> Option<&'t EventType> {
        types.event_named(name).filter(|event| event.meta.full_name == name || !self.declares_event(name))
    }

    pub(crate) fn event_names<'a>(&'a self, types: &'a Types) -> impl Iterator<Item = &'a str> {
        let registered = types.events.iter().map(|EventType { meta, .. }| {
            if self.declares_event(meta.name.as_str()) { meta.full_name.as_str() } else { meta.name.as_str() }
        });
        self.events.iter().map(String::as_str).chain(registered)
    }
}
