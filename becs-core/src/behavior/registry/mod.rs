//! The types and functions that data can name.

mod builtin;
mod functions;
mod gltf;
mod intrinsics;
mod systems;
mod types;

use std::any::{Any, TypeId};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use hecs::TypeIdMap;

pub(crate) use self::builtin::{InState, Subject};
pub(crate) use self::functions::FunctionInfo;
pub use self::gltf::{GltfComponents, GltfPose};
pub(crate) use self::types::Owner;
use self::types::{ComponentType, EventType, FieldInfo, ResourceType};
use crate::base::error::Error;
use crate::base::ids::{ComponentId, FunctionId};
use crate::base::member_docs::MemberDocs;
use crate::base::symbol::{Symbol, SymbolTable};
use crate::behavior::types::{Args, Versions};
use crate::data::{Data, Name, Prober, Table};
use crate::model::map::{Intrinsic, Node};

/// Components, resources, events and functions, under the names that files use for them.
///
/// Register a function from the crate that defines it, in a `register` function that the crate exports, or
/// mark it `#[inline]`. Otherwise its kernel cannot inline it, and runs several times slower.
#[derive(Clone)]
pub struct Registry {
    components: Vec<ComponentType>,
    component_ids: TypeIdMap<ComponentId>,
    resources: Vec<ResourceType>,
    events: Vec<EventType>,
    /// Components and resources share their names, as the first part of a field's path.
    owners: SymbolTable<Owner>,
    fields: Vec<FieldInfo>,
    field_ids: SymbolTable<u32>,
    functions: Vec<FunctionInfo>,
    function_ids: SymbolTable<FunctionId>,
    #[cfg(feature = "formats")]
    pub(crate) versions: TypeIdMap<Versions>,
    transient: Vec<TypeId>,
    pub(crate) parts: Table<Node>,
    pub(crate) systems: Vec<systems::System>,
    pub(crate) gltf_components: GltfComponents,
}

/// What a name in the [`Registry`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// A function that acts.
    Behavior,
    /// A function that returns `bool`.
    Condition,
    /// A function that returns `f32`.
    Scorer,
    /// A function that offers targets.
    Finder,
    /// A component.
    Component,
    /// A resource.
    Resource,
    /// An event with a payload.
    Event,
    /// An ordinary system.
    System,
}

impl Role {
    /// Whether maps can call it.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Behavior | Self::Condition | Self::Scorer | Self::Finder)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One entry of a [`Registry`], for tools and documentation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Its name in files.
    pub name: &'static str,
    /// What it is.
    pub role: Role,
    /// One line about it.
    pub doc: &'static str,
    /// A function's arguments, or a type's fields.
    pub members: Vec<String>,
    /// What [`Registered::member_docs`] gave: names as files write them, each with its line.
    pub member_docs: &'static [(&'static str, &'static str)],
    pub(crate) written_type: Option<WrittenType>,
}

/// What tools can ask about the type that files write for an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WrittenType {
    pub prober: Prober,
    /// Parses a value and writes it out again, with its defaults filled in.
    pub rewrite: fn(&Data) -> Result<Data, Error>,
}

impl WrittenType {
    fn of<T: Args>() -> Option<Self> {
        Some(Self { prober: Prober::of::<T>(), rewrite: |data| Data::of(&data.parse::<T>()?) })
    }
}

type Check = Arc<dyn Fn(&dyn Any) -> Result<(), String> + Send + Sync>;

/// What every registered thing has.
#[derive(Clone)]
pub(crate) struct Metadata {
    pub name: Symbol,
    doc: &'static str,
    member_docs: &'static [(&'static str, &'static str)],
    check: Option<Check>,
    written_type: Option<WrittenType>,
}

impl Metadata {
    fn new(name: &str) -> Result<Self, Error> {
        let mut letters = name.chars();
        let starts_well = letters.next().is_some_and(|first| first.is_alphabetic() || first == '_');
        if !starts_well || !letters.all(|letter| letter.is_alphanumeric() || letter == '_') {
            return Err(refusal(name, "a name is made of letters, digits and underscores"));
        }
        Ok(Self { name: Symbol::new(name), doc: "", member_docs: &[], check: None, written_type: None })
    }

    pub fn check(&self, value: &dyn Any) -> Result<(), String> {
        self.check.as_ref().map_or(Ok(()), |check| check(value))
    }

    fn registered<T>(&mut self) -> Registered<'_, T> {
        Registered { meta: self, value: PhantomData }
    }

    /// For something that files write as a `T`.
    fn written_as<T: Args>(&mut self) -> Registered<'_, T> {
        self.written_type = WrittenType::of::<T>();
        self.registered()
    }

    fn entry(&self, role: Role, members: impl IntoIterator<Item = impl ToString>) -> Entry {
        let members = members.into_iter().map(|member| member.to_string()).collect();
        Entry {
            name: self.name.as_str(),
            role,
            doc: self.doc,
            members,
            member_docs: self.member_docs,
            written_type: self.written_type,
        }
    }
}

/// Something just registered, to add details to. `T` is what files write for it.
pub struct Registered<'r, T> {
    meta: &'r mut Metadata,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Registered<'_, T> {
    /// Gives it one line of documentation.
    pub fn doc(self, doc: &'static str) -> Self {
        self.meta.doc = doc;
        self
    }

    /// Gives each of its members the line that is its doc comment.
    pub fn member_docs(self) -> Self
    where
        T: MemberDocs,
    {
        self.meta.member_docs = T::MEMBER_DOCS;
        self
    }

    /// Has every value that a file gives checked at load. The message becomes an error with its position.
    pub fn check(self, check: fn(&T) -> Result<(), String>) -> Self {
        self.meta.check = Some(Arc::new(move |value| value.downcast_ref().map_or(Ok(()), check)));
        self
    }
}

pub(crate) fn refusal(name: &str, cause: impl fmt::Display) -> Error {
    Error::new(format!("cannot register `{name}`: {cause}"))
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// A registry with only the built-in functions.
    pub fn new() -> Self {
        let mut registry = Self {
            components: Vec::new(),
            component_ids: TypeIdMap::default(),
            resources: Vec::new(),
            events: Vec::new(),
            owners: SymbolTable::default(),
            fields: Vec::new(),
            field_ids: SymbolTable::default(),
            functions: Vec::new(),
            function_ids: SymbolTable::default(),
            #[cfg(feature = "formats")]
            versions: TypeIdMap::default(),
            transient: Vec::new(),
            parts: Default::default(),
            systems: Vec::new(),
            gltf_components: GltfComponents::default(),
        };
        builtin::register(&mut registry).expect("the built-in functions are valid");
        registry
    }

    /// The ready-made maps that any node can `include`.
    pub fn parts(&self) -> impl Iterator<Item = (&Name, &Node)> {
        self.parts.iter()
    }

    /// Everything that is registered, by role and then by name.
    pub fn entries(&self) -> Vec<Entry> {
        let fields_of = |type_id: TypeId| {
            self.fields.iter().filter(move |field| field.layout.owner() == type_id).map(|field| field.path)
        };
        let intrinsics = Intrinsic::EACH.into_iter().map(Intrinsic::entry);
        let functions =
            self.functions.iter().map(|function| function.meta.entry(function.role, function.arguments));
        let components = (self.components.iter()).filter_map(|component| {
            Some(component.meta.as_ref()?.entry(Role::Component, fields_of(component.type_id)))
        });
        let resources = (self.resources.iter()).filter_map(|resource| {
            Some(resource.meta.as_ref()?.entry(Role::Resource, fields_of(resource.type_id)))
        });
        let events = (self.events.iter())
            .map(|event| event.meta.entry(Role::Event, event.fields.iter().map(|(path, _)| path)));
        let systems = self.systems.iter().map(|system| system.meta.entry(Role::System, [""; 0]));
        let mut entries: Vec<_> = intrinsics
            .chain(functions)
            .chain(components)
            .chain(resources)
            .chain(events)
            .chain(systems)
            .collect();
        entries.sort_by_key(|entry| (entry.role, entry.name));
        entries
    }
}
