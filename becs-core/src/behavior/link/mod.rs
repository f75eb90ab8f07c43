//! What a handle's `Deserialize` consults while a scene is being loaded.
//!
//! Outside a load, names are taken on trust and fields stay unbound.

mod computed;
mod fields;
mod formulas;
mod namespace;
mod scene_names;
mod tag_use;

use std::any::TypeId;
use std::sync::Arc;

use hecs::{BuiltEntityClone, Entity, EntityBuilderClone};

pub(crate) use self::computed::{PLACEHOLDERS, has_computed_arguments, take_arguments, try_placeholder};
pub(crate) use self::fields::{Bound, color, expect_events, field, spawn_field, variants};
pub(crate) use self::formulas::{assignments, computed_value, constant, formula, joined_lanes, stand_in};
pub use self::namespace::Namespace;
pub(crate) use self::scene_names::SceneNames;
pub use self::tag_use::TagUse;
use crate::base::error::Error;
use crate::base::ids::ComponentId;
use crate::base::symbol::Symbol;
use crate::base::text::Span;
use crate::behavior::call::{ComputedArgument, FieldBinding, Needs};
use crate::behavior::types::Types;
use crate::data::scope::{self, Resolver, outside_a_load};
use crate::data::{Data, Located, Name, Table};
use crate::expression::{Type, Vocabulary};
use crate::model::input::Action;
use crate::model::map::Call;
use crate::storage::Payload;

pub const DEFAULT_TICK_RATE: u32 = 60;
/// Words that have a meaning of their own where an entity is named.
pub const RESERVED_ENTITY_NAMES: [&str; 5] = ["self", "target", "sender", "everyone", "host"];
/// The slot of a handle that was made outside a load.
pub const UNBOUND: usize = usize::MAX;

/// What the handles in one parsed value asked for.
#[derive(Clone, Default)]
pub struct Links {
    pub bindings: Vec<FieldBinding>,
    pub needs: Needs,
    pub maps: Vec<Name>,
    pub tags: Vec<(TagUse, Located<Symbol>)>,
    pub names: Vec<NameUse>,
    pub spawns: SpawnMentions,
    /// The slots that only formulas read. They are read before the function borrows anything.
    pub formula_slots: Vec<usize>,
    pub arguments: Vec<ComputedArgument>,
    /// The scorers and conditions that formulas ask.
    pub calls: Vec<(Call, Type)>,
    salt: u64,
}

impl Links {
    /// Refuses what has a meaning only in a call.
    pub fn check_is_data(&self) -> Result<(), Error> {
        match self.bindings.is_empty() && self.arguments.is_empty() {
            true => Ok(()),
            false => Err(Error::new("a field can be named, or a value computed, only in a call's arguments")),
        }
    }
}

/// What a call's arguments say of the things that it spawns.
#[derive(Clone, Default)]
pub struct SpawnMentions {
    pub prefabs: Vec<Symbol>,
    /// The components whose fields are set, each with the field.
    pub fields: Vec<(ComponentId, Name)>,
    /// The components that are given whole.
    pub components: Vec<ComponentId>,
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
    Relation,
    Field,
}

#[derive(Clone)]
struct Linker {
    types: Arc<Types>,
    scene_names: Arc<SceneNames>,
    links: Links,
    /// Names of prefabs, maps, nodes and tags are neither checked nor noted.
    is_trusting: bool,
    /// The types of the events that can set the call off.
    events: Vec<TypeId>,
    /// What is parsed in the place of a computed number.
    placeholder: i128,
    /// While a function's own formula is read: its arguments.
    stand_in_for: Option<Data>,
}

impl Resolver for Linker {
    fn entity(&self, name: &str) -> Result<Entity, Error> {
        self.scene_names.entity(name)
    }

    fn constant(&mut self, expression: &Name) -> Result<Data, Error> {
        self.constant_value(expression).map(|constant| constant.ty.written(constant.value))
    }

    fn fork(&self) -> Box<dyn Resolver> {
        Box::new(self.clone())
    }
}

/// Runs `parse` with handles resolving against these names.
pub fn linked<T>(
    types: &Arc<Types>,
    scene_names: &Arc<SceneNames>,
    parse: impl FnOnce() -> Result<T, Error>,
) -> Result<(T, Links), Error> {
    let (types, scene_names) = (types.clone(), scene_names.clone());
    let linker = Linker {
        types,
        scene_names,
        links: Links::default(),
        is_trusting: false,
        events: Vec::new(),
        placeholder: PLACEHOLDERS[0],
        stand_in_for: None,
    };
    scope::resolving(linker, parse).map(|(value, linker)| (value, linker.links))
}

/// Runs `read` on the values of a running game, whose handles may name what is gone or was never there.
pub fn restoring<T>(
    types: &Arc<Types>,
    scene_names: &Arc<SceneNames>,
    read: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let (outcome, _) = linked(types, scene_names, || {
        with(|linker| linker.is_trusting = true);
        Ok(read())
    })?;
    outcome
}

fn with<T>(work: impl FnOnce(&mut Linker) -> T) -> Option<T> {
    scope::with_resolver(work)
}

pub fn is_loading() -> bool {
    with(|_| ()).is_some()
}

pub fn tick_rate() -> u32 {
    with(|linker| linker.scene_names.tick_rate).unwrap_or(DEFAULT_TICK_RATE)
}

pub fn need(needs: Needs) {
    with(|linker| linker.links.needs |= needs);
}

/// A number for a random range that no other range of the call has.
pub fn salt() -> u64 {
    with(Linker::salt).unwrap_or(0)
}

pub fn mention(kind: NameKind, name: &str) -> Result<(), Error> {
    let checked = with(|linker| {
        let (what, known) = match kind {
            _ if linker.is_trusting => return Ok(()),
            NameKind::Prefab if linker.scene_names.prefabs.contains(name) => {
                linker.links.spawns.prefabs.push(Symbol::new(name));
                return Ok(());
            }
            NameKind::Prefab => ("prefab", &linker.scene_names.prefabs),
            NameKind::Relation => return linker.scene_names.relation(name).map(drop),
            NameKind::Node => ("node", &linker.scene_names.nodes),
            NameKind::Group => ("group", &linker.scene_names.groups),
            NameKind::Map => {
                linker.links.maps.push(Name::placed(name.to_owned(), Span::current()));
                ("map", &linker.scene_names.maps)
            }
            NameKind::Field => {
                let (component, _) = linker.types.component_field(name)?;
                linker.links.spawns.fields.push((component, Name::placed(name.to_owned(), Span::current())));
                return Ok(());
            }
        };
        if known.contains(name) { Ok(()) } else { Err(Error::unknown(what, name, known)) }
    });
    checked.unwrap_or(Ok(()))
}

pub fn note_tag(how: TagUse, tag: Symbol) {
    with(|linker| {
        if !linker.is_trusting {
            linker.links.tags.push((how, Located::placed(tag, Span::current())));
        }
    });
}

pub fn note_name(namespace: Namespace, name: Symbol, is_definition: bool) {
    with(|linker| {
        if !linker.is_trusting {
            let name = Located::placed(name, Span::current());
            linker.links.names.push(NameUse { namespace, name, is_definition });
        }
    });
}

pub fn action(name: &str) -> Result<Action, Error> {
    with(|linker| linker.scene_names.action(name)).unwrap_or_else(|| Err(outside_a_load("action", name)))
}

/// The name that an event is sent under, its payload, and which computed argument each other member is.
pub fn event(name: &Name, payload: &Data) -> Result<(Symbol, Payload, computed::ComputedMembers), Error> {
    // The payload may hold handles, so the linker is not borrowed while it is parsed.
    let (types, scene_names) = with(|linker| (linker.types.clone(), linker.scene_names.clone()))
        .ok_or_else(|| outside_a_load("event", name))?;
    match scene_names.registered_event(&types, name) {
        // A name that the scene lists needs no payload, even if a registered event has it too.
        Some(event) if payload.is_empty() && scene_names.events.contains(name.as_str()) => {
            Ok((event.meta.full_name, event.parse(payload).unwrap_or(Payload::new(())), Vec::new()))
        }
        Some(event) => {
            let (payload, members) = computed::take_payload(payload, event)?;
            Ok((event.meta.full_name, event.parse(&payload)?, members))
        }
        None if scene_names.events.contains(name.as_str()) => {
            payload.parse().map(|()| (Symbol::new(name), Payload::new(()), Vec::new()))
        }
        None => Err(Error::unknown("event", name, scene_names.event_names(&types)).at(&name.span)),
    }
}

pub fn component(name: &str) -> Result<usize, Error> {
    let bound = with(|linker| {
        let component = linker.types.component_named(name)?;
        Ok(linker.bind(FieldBinding::Component(component)))
    });
    bound.unwrap_or(Ok(UNBOUND))
}

pub fn components(written: &Table<Data>) -> Result<BuiltEntityClone, Error> {
    let mut bundle = EntityBuilderClone::new();
    // A component may hold handles, so the linker is not borrowed while it is parsed.
    if let Some(types) = with(|linker| linker.types.clone()) {
        written.iter().try_for_each(|(name, data)| {
            let id = types.written_component(name)?;
            with(|linker| linker.links.spawns.components.push(id));
            types.component(id).parse(data, &mut bundle)
        })?;
    }
    Ok(bundle.build())
}
