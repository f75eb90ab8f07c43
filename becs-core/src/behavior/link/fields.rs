//! From a path to a call's binding.

use std::any::TypeId;

use super::{Linker, UNBOUND, with};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::call::{FieldBinding, Needs, Whose};
use crate::behavior::types::{Owner, color_named};
use crate::expression::Type;
use crate::storage::{FieldKind, FieldLayout};

/// A field's place among its call's bindings.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub slot: usize,
    pub kind: FieldKind,
    /// It is a vector of four, so it can be given a color's name.
    pub is_color: bool,
}

impl Default for Bound {
    fn default() -> Self {
        Self { slot: UNBOUND, kind: FieldKind::Number, is_color: false }
    }
}

impl Bound {
    /// For a field that is in no call.
    pub fn of(layout: &FieldLayout) -> Self {
        Self { slot: UNBOUND, kind: layout.kind(), is_color: layout.lanes() == 4 }
    }
}

pub fn field(path: &str, write: bool) -> Result<Bound, Error> {
    let bind = |linker: &mut Linker| {
        let binding = linker.find_field(path, write)?.ok_or_else(|| linker.unknown_field(path))?;
        let bound = binding.layout().map(Bound::of).unwrap_or_default();
        Ok(Bound { slot: linker.bind(binding), ..bound })
    };
    with(bind).unwrap_or(Ok(Bound::default()))
}

pub fn spawn_field(path: Symbol) -> Option<Bound> {
    with(|linker| linker.types.field_at(path).map(|field| Bound::of(&field.layout)))?
}

pub fn variants(path: Symbol) -> Option<Vec<Symbol>> {
    let binding = with(|linker| linker.find_field(path.as_str(), false))?.ok()??;
    binding.layout().filter(|_| !matches!(binding, FieldBinding::Event(_)))?.variants()
}

pub fn color(name: Symbol) -> Result<[f32; 4], Error> {
    color_named(with(|linker| linker.types.colors).flatten(), name.as_str())
}

/// Says which events can set off the call that is being parsed.
pub fn expect_events(events: &[TypeId]) {
    with(|linker| linker.events = events.to_vec());
}

impl Linker {
    pub(super) fn bind(&mut self, binding: FieldBinding) -> usize {
        self.links.needs |= match binding {
            FieldBinding::Target { .. } => Needs::TARGET | Needs::LIVE_TARGET,
            FieldBinding::Other { whose: Whose::Sender, .. } => Needs::OTHERS | Needs::EVENT,
            FieldBinding::Other { .. } => Needs::OTHERS,
            FieldBinding::Event(_) => Needs::EVENT,
            _ => Needs::empty(),
        };
        self.links.bindings.push(binding);
        self.links.bindings.len() - 1
    }

    pub(super) fn find_field(&self, path: &str, write: bool) -> Result<Option<FieldBinding>, Error> {
        if let Some(field) = self.types.find_field(path) {
            let layout = field.layout.clone();
            return Ok(Some(match field.owner {
                Owner::Component(component) => FieldBinding::Own { component, layout, write },
                Owner::Resource(resource) => FieldBinding::Resource { resource, layout, write },
            }));
        }
        if path.split('.').next() == Some("event") {
            return self.event_field(path, write);
        }
        let Some((holder, member)) = self.split_holder(path) else { return Ok(None) };
        if self.types.find_field(member).is_none() {
            return Ok(None);
        }
        let (component, layout) = self.types.component_field(member)?;
        let layout = layout.clone();
        Ok(Some(match holder {
            "self" => FieldBinding::Own { component, layout, write },
            "target" => FieldBinding::Target { component, layout, write },
            "sender" => FieldBinding::Other { whose: Whose::Sender, component, layout, write },
            _ => FieldBinding::Other {
                whose: Whose::Named(self.scene_names.entity(holder)?),
                component,
                layout,
                write,
            },
        }))
    }

    /// The entity that a path starts with, and the rest.
    pub(super) fn split_holder<'p>(&self, path: &'p str) -> Option<(&'p str, &'p str)> {
        let is_entity = |name: &str| {
            ["self", "target", "sender"].contains(&name) || self.scene_names.entities.contains_key(name)
        };
        path.match_indices('.')
            .map(|(at, _)| (&path[..at], &path[at + 1..]))
            .find(|(holder, _)| is_entity(holder))
    }

    fn event_field(&self, path: &str, write: bool) -> Result<Option<FieldBinding>, Error> {
        if write {
            return Err(Error::new(format!("`{path}` cannot be written: an event is read-only")));
        }
        // The first decides the field's kind, so it is one that can come here, or else not one that a library has added.
        let mut events = Vec::from_iter(&self.types.events);
        events.sort_by_key(|event| (!self.events.contains(&event.id()), event.yields()));
        let fields = events.into_iter().flat_map(|event| event.fields.iter().chain(&event.own_fields));
        let layouts =
            Vec::from_iter(fields.filter(|(name, _)| name == path).map(|(_, layout)| layout.clone()));
        Ok((!layouts.is_empty()).then_some(FieldBinding::Event(layouts)))
    }

    pub(super) fn event_paths(&self) -> impl Iterator<Item = &str> {
        self.types
            .events
            .iter()
            .flat_map(|event| event.fields.iter().chain(&event.own_fields))
            .map(|(path, _)| path.as_str())
    }

    pub(super) fn unknown_field(&self, path: &str) -> Error {
        if path.split('.').next() == Some("event") {
            return Error::unknown("field", path, self.event_paths());
        }
        self.types.unknown_field(self.split_holder(path).map_or(path, |(_, member)| member))
    }
}

/// Keeps those of an event's layouts that a formula can read as the first one's type.
pub(super) fn keep_alike(layouts: &mut Vec<FieldLayout>) {
    let (first, is_number) = (Type::of(&layouts[0]), |ty: Type| matches!(ty, Type::Number | Type::Integer));
    layouts.retain(|layout| {
        Type::of(layout).kind() == first.kind() || is_number(first) && is_number(Type::of(layout))
    });
}
