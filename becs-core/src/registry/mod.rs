//! The types and functions that data can name.

mod functions;
mod nodes;
mod parts;
mod storage;
mod types;
mod versions;

use std::any::{Any, TypeId};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use hecs::TypeIdMap;

pub(crate) use self::functions::FunctionInfo;
pub use self::nodes::{NodeComponents, PoseComponents};
pub(crate) use self::storage::{ColumnCopy, ComponentStorage, Erased, WordStorage, batch_with};
pub(crate) use self::types::{ComponentType, EventType, FieldInfo, Owner, ResourceType};
pub use self::versions::Versioned;
use crate::behavior::{Args, builtin};
use crate::data::{Data, Prober};
use crate::error::LoadError;
use crate::ids::{ComponentId, FunctionId};
use crate::symbol::{Symbol, SymbolTable};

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
    versions: TypeIdMap<versions::Versions>,
    transient: Vec<TypeId>,
    parts: crate::data::Table<crate::map::Node>,
    pub(crate) systems: Vec<crate::simulation::System>,
    pub(crate) node_components: NodeComponents,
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
    pub(crate) form: Option<Form>,
}

/// What tools can ask about the type that files write for an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub prober: Prober,
    /// Parses a value and writes it out again, with its defaults filled in.
    pub rewrite: fn(&Data) -> Result<Data, LoadError>,
}

impl Form {
    fn of<T: Args>() -> Option<Self> {
        Some(Self { prober: Prober::of::<T>(), rewrite: |data| Data::of(&data.parse::<T>()?) })
    }
}

/// The functions that take other calls or look at nodes, which the executors work out themselves.
pub(crate) const INTRINSICS: [(&str, Role, &[&str], &str); 5] = [
    ("all", Role::Condition, &[".."], "Whether every one of these conditions holds"),
    ("any", Role::Condition, &[".."], "Whether at least one of these conditions holds"),
    ("not", Role::Condition, &[".."], "Whether this condition does not hold"),
    ("in_state", Role::Condition, &["node", "of"], "Whether a node is active, on self or on the target"),
    ("since_last_run", Role::Scorer, &[], "The seconds since the choice being scored last exited"),
];

type Check = Arc<dyn Fn(&dyn Any) -> Result<(), String> + Send + Sync>;

/// What every registered thing has.
#[derive(Clone)]
pub(crate) struct About {
    pub name: Symbol,
    doc: &'static str,
    check: Option<Check>,
    form: Option<Form>,
}

impl About {
    fn new(name: &str) -> Result<Self, RegistryError> {
        let mut letters = name.chars();
        let starts_well = letters.next().is_some_and(|first| first.is_alphabetic() || first == '_');
        if !starts_well || !letters.all(|letter| letter.is_alphanumeric() || letter == '_') {
            return Err(RegistryError::new(name, "a name is made of letters, digits and underscores"));
        }
        Ok(Self { name: Symbol::new(name), doc: "", check: None, form: None })
    }

    pub fn check(&self, value: &dyn Any) -> Result<(), String> {
        self.check.as_ref().map_or(Ok(()), |check| check(value))
    }

    fn registered<T>(&mut self) -> Registered<'_, T> {
        Registered { about: self, value: PhantomData }
    }

    /// For something that files write as a `T`.
    fn written_as<T: Args>(&mut self) -> Registered<'_, T> {
        self.form = Form::of::<T>();
        self.registered()
    }

    fn entry(&self, role: Role, members: impl IntoIterator<Item = impl ToString>) -> Entry {
        let members = members.into_iter().map(|member| member.to_string()).collect();
        Entry { name: self.name.as_str(), role, doc: self.doc, members, form: self.form }
    }
}

/// Something just registered, to add details to. `T` is what files write for it.
pub struct Registered<'r, T> {
    about: &'r mut About,
    value: PhantomData<fn(T)>,
}

impl<T: 'static> Registered<'_, T> {
    /// Gives it one line of documentation.
    pub fn doc(self, doc: &'static str) -> Self {
        self.about.doc = doc;
        self
    }

    /// Has every value that a file gives checked at load. The message becomes an error with its position.
    pub fn check(self, check: fn(&T) -> Result<(), String>) -> Self {
        self.about.check = Some(Arc::new(move |value| value.downcast_ref().map_or(Ok(()), check)));
        self
    }
}

/// Something could not be registered.
#[derive(Clone, Debug)]
pub struct RegistryError {
    name: String,
    cause: String,
}

impl RegistryError {
    fn new(name: &str, cause: impl Into<String>) -> Self {
        Self { name: name.to_owned(), cause: cause.into() }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot register `{}`: {}", self.name, self.cause)
    }
}

impl std::error::Error for RegistryError {}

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
            versions: TypeIdMap::default(),
            transient: Vec::new(),
            parts: Default::default(),
            systems: Vec::new(),
            node_components: NodeComponents::default(),
        };
        builtin::register(&mut registry).expect("the built-in functions are valid");
        registry
    }

    /// Everything that is registered, by role and then by name.
    pub fn entries(&self) -> Vec<Entry> {
        let fields_of = |type_id: TypeId| {
            self.fields.iter().filter(move |field| field.place.owner() == type_id).map(|field| field.path)
        };
        let intrinsics = INTRINSICS.iter().map(|&(name, role, members, doc)| {
            let form = if name == "in_state" { Form::of::<builtin::InState>() } else { Form::of::<()>() };
            About { name: Symbol::new(name), doc, check: None, form }.entry(role, members)
        });
        let functions =
            self.functions.iter().map(|function| function.about.entry(function.role, function.arguments));
        let components = (self.components.iter()).filter_map(|component| {
            Some(component.about.as_ref()?.entry(Role::Component, fields_of(component.type_id)))
        });
        let resources = (self.resources.iter()).filter_map(|resource| {
            Some(resource.about.as_ref()?.entry(Role::Resource, fields_of(resource.type_id)))
        });
        let events = (self.events.iter())
            .map(|event| event.about.entry(Role::Event, event.fields.iter().map(|(path, _)| path)));
        let mut entries: Vec<_> =
            intrinsics.chain(functions).chain(components).chain(resources).chain(events).collect();
        entries.sort_by_key(|entry| (entry.role, entry.name));
        entries
    }
}
