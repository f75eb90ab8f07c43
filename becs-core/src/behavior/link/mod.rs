//! What a handle's `Deserialize` consults while a scene is being loaded.
//!
//! serde passes no context down to a user's nested argument types, so the loader lends its names to this
//! thread for the length of one parse. Outside a load, names are taken on trust and fields stay unbound.

mod namespace;
mod tag_use;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hecs::{BuiltEntityClone, Entity, EntityBuilderClone};
use serde::de;

pub use self::namespace::Namespace;
pub use self::tag_use::TagUse;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::text::Span;
use crate::behavior::call::{FieldBinding, Needs};
use crate::behavior::registry::Registry;
use crate::data::{Data, Located, Name, Table};
use crate::model::input::{Action, Actions};
use crate::storage::{FieldKind, Payload};

pub const DEFAULT_TICK_RATE: u32 = 60;
/// Words that have a meaning of their own where an entity is named.
pub const RESERVED_ENTITY_NAMES: [&str; 5] = ["self", "target", "sender", "everyone", "host"];
/// The slot of a handle that was made outside a load.
pub const UNBOUND: usize = usize::MAX;

/// The names that the loaded scenes define.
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
}

/// What the handles in one parsed value asked for.
#[derive(Clone, Default)]
pub struct Links {
    pub bindings: Vec<FieldBinding>,
    pub needs: Needs,
    pub maps: Vec<Name>,
    pub tags: Vec<(TagUse, Located<Symbol>)>,
    pub names: Vec<NameUse>,
    salt: u64,
}

/// A definition or a mention in a library's [`Namespace`].
#[derive(Clone)]
pub struct NameUse {
    pub namespace: Namespace,
    pub name: Located<Symbol>,
    pub is_definition: bool,
}

#[derive(Clone, Copy)]
pub enum NameKind {
    Prefab,
    Map,
    Node,
    Group,
    Field,
}

/// A field's place among its call's bindings.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub slot: usize,
    pub kind: FieldKind,
}

impl Default for Bound {
    fn default() -> Self {
        Self { slot: UNBOUND, kind: FieldKind::Number }
    }
}

struct Linker {
    registry: Arc<Registry>,
    scene_names: Arc<SceneNames>,
    links: Links,
    /// The last error in full; serde carries only its message.
    raised: Option<Error>,
    /// An error in a `Default`, which has no way to return one.
    broken_default: Option<Error>,
    /// Names of prefabs, maps, nodes and tags are neither checked nor noted.
    is_trusting: bool,
}

thread_local! {
    static SCOPE: RefCell<Option<Linker>> = const { RefCell::new(None) };
}

/// Runs `parse` with handles resolving against these names.
pub fn linked<T>(
    registry: &Arc<Registry>,
    scene_names: &Arc<SceneNames>,
    parse: impl FnOnce() -> Result<T, Error>,
) -> Result<(T, Links), Error> {
    struct Restore(Option<Linker>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPE.set(self.0.take());
        }
    }

    let (registry, scene_names) = (registry.clone(), scene_names.clone());
    let linker = Linker {
        registry,
        scene_names,
        links: Links::default(),
        raised: None,
        broken_default: None,
        is_trusting: false,
    };
    let _outer = Restore(SCOPE.replace(Some(linker)));
    let parsed = parse();
    let Linker { links, raised, broken_default, .. } = SCOPE.take().expect("the scope was set above");
    match (parsed, raised, broken_default) {
        // It comes first, since a check may have tripped over the stand-in for what is missing.
        (.., Some(error)) => Err(error.context("in a default")),
        (Err(error), Some(raised), _) if error.message().contains(raised.message()) => Err(raised),
        (Err(error), ..) => Err(error),
        (Ok(value), ..) => Ok((value, links)),
    }
}

/// Runs a parse whose result is thrown away, and with it all that its handles asked for.
pub fn on_trial<T>(parse: impl FnOnce() -> T) -> T {
    let before = with(|linker| (linker.links.clone(), linker.raised.take(), linker.broken_default.take()));
    let result = parse();
    if let Some(before) = before {
        with(|linker| (linker.links, linker.raised, linker.broken_default) = before);
    }
    result
}

/// Runs `read` on the values of a running game, whose handles may name what is gone or was never there.
pub fn restoring<T>(
    registry: &Arc<Registry>,
    scene_names: &Arc<SceneNames>,
    read: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let (outcome, _) = linked(registry, scene_names, || {
        with(|linker| linker.is_trusting = true);
        Ok(read())
    })?;
    outcome
}

fn with<T>(work: impl FnOnce(&mut Linker) -> T) -> Option<T> {
    SCOPE.with_borrow_mut(|linker| linker.as_mut().map(work))
}

fn outside_a_load(what: &str, name: &str) -> Error {
    Error::new(format!("the {what} `{name}` can be resolved only while a scene is being loaded"))
}

/// Passes an error through serde without losing its position or its suggestion.
pub fn raise<E: de::Error>(error: Error) -> E {
    let passed = E::custom(error.message());
    with(|linker| linker.raised = Some(error.at(&Span::current())));
    passed
}

/// Keeps an error for the end of the parse, where there is no way to return it.
pub fn in_default<T>(result: Result<T, Error>) -> Option<T> {
    result.map_err(|error| with(|linker| linker.broken_default = Some(error))).ok()
}

pub fn tick_rate() -> u32 {
    with(|linker| linker.scene_names.tick_rate).unwrap_or(DEFAULT_TICK_RATE)
}

pub fn need(needs: Needs) {
    with(|linker| linker.links.needs |= needs);
}

/// A number for a random range that no other range of the call has.
pub fn salt() -> u64 {
    need(Needs::RANDOM);
    with(|linker| {
        linker.links.salt += 1;
        linker.links.salt
    })
    .unwrap_or(0)
}

pub fn mention(kind: NameKind, name: &str) -> Result<(), Error> {
    let checked = with(|linker| {
        let (what, known) = match kind {
            _ if linker.is_trusting => return Ok(()),
            NameKind::Prefab => ("prefab", &linker.scene_names.prefabs),
            NameKind::Node => ("node", &linker.scene_names.nodes),
            NameKind::Group => ("group", &linker.scene_names.groups),
            NameKind::Map => {
                linker.links.maps.push(Name { value: name.to_owned(), span: Span::current() });
                ("map", &linker.scene_names.maps)
            }
            NameKind::Field => return linker.registry.component_field(name).map(|_| ()),
        };
        if known.contains(name) { Ok(()) } else { Err(Error::unknown(what, name, known)) }
    });
    checked.unwrap_or(Ok(()))
}

pub fn note_tag(how: TagUse, tag: Symbol) {
    with(|linker| {
        if !linker.is_trusting {
            linker.links.tags.push((how, Located { value: tag, span: Span::current() }));
        }
    });
}

pub fn note_name(namespace: Namespace, name: Symbol, is_definition: bool) {
    with(|linker| {
        if !linker.is_trusting {
            let name = Located { value: name, span: Span::current() };
            linker.links.names.push(NameUse { namespace, name, is_definition });
        }
    });
}

pub fn entity(name: &str) -> Result<Entity, Error> {
    let found = with(|linker| {
        let entities = &linker.scene_names.entities;
        entities.get(name).copied().ok_or_else(|| Error::unknown("entity", name, entities.keys()))
    });
    found.unwrap_or_else(|| Err(outside_a_load("entity", name)))
}

pub fn entity_bits(name: &str) -> Result<u64, Error> {
    entity(name).map(|entity| entity.to_bits().get())
}

pub fn action(name: &str) -> Result<Action, Error> {
    let found = with(|linker| {
        let actions = &linker.scene_names.actions;
        actions
            .get(name)
            .ok_or_else(|| Error::unknown("action", name, actions.iter().map(|a| a.name().as_str())))
    });
    found.unwrap_or_else(|| Err(outside_a_load("action", name)))
}

pub fn event(name: &Name, payload: &Data) -> Result<Payload, Error> {
    // The payload may hold handles, so the scope is not borrowed while it is parsed.
    let (registry, scene_names) = with(|linker| (linker.registry.clone(), linker.scene_names.clone()))
        .ok_or_else(|| outside_a_load("event", name))?;
    match registry.event_named(name) {
        Some(event) => event.parse(payload),
        None if scene_names.events.contains(name.as_str()) => payload.parse().map(|()| Payload::new(())),
        None => Err(Error::unknown("event", name, scene_names.event_names(&registry)).at(&name.span)),
    }
}

impl SceneNames {
    pub fn event_names<'a>(&'a self, registry: &'a Registry) -> impl Iterator<Item = &'a str> {
        let typed = registry.event_types().map(|event| event.meta.name.as_str());
        self.events.iter().map(String::as_str).chain(typed)
    }
}

pub fn component(name: &str) -> Result<usize, Error> {
    let bound = with(|linker| {
        let component = linker.registry.component_named(name)?;
        Ok(linker.bind(FieldBinding::Component(component)))
    });
    bound.unwrap_or(Ok(UNBOUND))
}

pub fn components(written: &Table<Data>) -> Result<BuiltEntityClone, Error> {
    let mut bundle = EntityBuilderClone::new();
    // A component may hold handles, so the scope is not borrowed while it is parsed.
    if let Some(registry) = with(|linker| linker.registry.clone()) {
        written
            .iter()
            .try_for_each(|(name, data)| registry.parse_component(name, data, &mut bundle).map(drop))?;
    }
    Ok(bundle.build())
}

pub fn field(path: &str, write: bool) -> Result<Bound, Error> {
    with(|linker| linker.bind_field(path, write)).unwrap_or(Ok(Bound::default()))
}

pub fn field_kind(path: Symbol) -> Option<FieldKind> {
    with(|linker| linker.registry.field(path.as_str()).ok().map(|field| field.layout.kind()))?
}

pub fn variants(path: Symbol) -> Option<Vec<Symbol>> {
    let path = path.as_str().strip_prefix("target.").unwrap_or(path.as_str());
    with(|linker| linker.registry.field(path).ok()?.layout.variants())?
}

impl Linker {
    fn bind(&mut self, binding: FieldBinding) -> usize {
        self.links.bindings.push(binding);
        self.links.bindings.len() - 1
    }

    fn bind_field(&mut self, path: &str, write: bool) -> Result<Bound, Error> {
        let (binding, kind) = if let Some(member) = path.strip_prefix("target.") {
            let (component, layout) = self.registry.component_field(member)?;
            self.links.needs |= Needs::TARGET | Needs::LIVE_TARGET;
            (FieldBinding::Target { component, layout: layout.clone(), write }, layout.kind())
        } else if path == "event" || path.starts_with("event.") {
            if write {
                return Err(Error::new(format!("`{path}` cannot be written: an event is read-only")));
            }
            let fields = || self.registry.event_types().flat_map(|event| &event.fields);
            let layouts: Vec<_> =
                fields().filter(|(name, _)| name == path).map(|(_, layout)| layout.clone()).collect();
            let first = layouts
                .first()
                .ok_or_else(|| Error::unknown("field", path, fields().map(|(name, _)| name)))?;
            let kind = first.kind();
            self.links.needs |= Needs::EVENT;
            (FieldBinding::Event(layouts), kind)
        } else {
            let field = self.registry.field(path)?;
            let layout = field.layout.clone();
            let binding = match field.owner {
                crate::behavior::registry::Owner::Component(component) => {
                    FieldBinding::Own { component, layout, write }
                }
                crate::behavior::registry::Owner::Resource(resource) => {
                    FieldBinding::Resource { resource, layout, write }
                }
            };
            (binding, field.layout.kind())
        };
        Ok(Bound { slot: self.bind(binding), kind })
    }
}
