//! The types and functions that data can name.

mod builtin;
mod functions;
mod gltf;
mod intrinsics;
mod parts;
mod special;
mod systems;
mod types;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::builtin::{InState, Subject};
pub(crate) use self::functions::FunctionInfo;
pub use self::gltf::{GltfComponents, GltfPose};
pub(crate) use self::parts::Part;
pub(crate) use self::special::{Branches, Calc, Expression, Special};
pub(crate) use self::systems::{Moment, System};
use crate::base::error::Error;
use crate::base::ids::FunctionId;
use crate::base::symbol::Symbol;
use crate::behavior::types::{Metadata, NameTable, Types, check_name};
use crate::model::map::Intrinsic;

/// Components, resources, events and functions, under the names that files use for them.
///
/// Register a function from the crate that defines it, in a `register` function that the crate exports, or
/// mark it `#[inline]`. Otherwise its kernel cannot inline it, and runs several times slower.
///
/// glam's `length` and `normalize` also keep that loop from being vectorised, because BECS builds glam on `libm`, whose
/// square root the compiler cannot see through. `length_squared().sqrt()` gives the same bits.
#[derive(Clone)]
pub struct Registry {
    /// Shared with each parse that is under way.
    pub(crate) types: Arc<Types>,
    functions: Vec<FunctionInfo>,
    function_ids: NameTable<FunctionId>,
    parts: Vec<Part>,
    #[cfg(feature = "formats")]
    part_ids: NameTable<usize>,
    pub(crate) systems: Vec<System>,
    system_ids: NameTable<usize>,
    pub(crate) gltf_components: GltfComponents,
    /// Whose names are being registered, if they yield.
    library: Option<Symbol>,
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
    /// What [`Registered::member_docs`](crate::Registered::member_docs) gave: names as files write them, each with its line.
    pub member_docs: &'static [(&'static str, &'static str)],
    #[cfg(feature = "formats")]
    pub(crate) full_name: &'static str,
    /// What files write for it.
    #[cfg(feature = "formats")]
    pub(crate) value_type: Option<crate::data::ValueType>,
}

impl Entry {
    fn new(meta: &Metadata, role: Role, members: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            name: meta.name.as_str(),
            role,
            doc: meta.doc,
            members: members.into_iter().map(|member| member.to_string()).collect(),
            member_docs: meta.member_docs,
            #[cfg(feature = "formats")]
            value_type: meta.value_type,
            #[cfg(feature = "formats")]
            full_name: meta.full_name.as_str(),
        }
    }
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
            types: Arc::default(),
            functions: Vec::new(),
            function_ids: NameTable::default(),
            parts: Vec::new(),
            #[cfg(feature = "formats")]
            part_ids: NameTable::default(),
            systems: Vec::new(),
            system_ids: NameTable::default(),
            gltf_components: GltfComponents::default(),
            library: None,
        };
        builtin::register(&mut registry).expect("the built-in functions are valid");
        registry
    }

    /// Runs `register`, and has all that it registers yield its name to anything else that wants it, whether that is
    /// registered earlier or later, or declared by a scene. This is how a library adds names without breaking its
    /// users.
    ///
    /// Each is also known as `library::name`, which nothing can take. The library's own parts and defaults must use
    /// that full name. Saves and the hash always do, and its events are sent under it. Their fields have
    /// the full path `event.library::name.field`.
    ///
    /// If two libraries yield the same name, the one that is registered later gets it. So yours wins over the standard
    /// library if you register it afterwards. An event's full name is what `HostEvent::name` gives, and what
    /// `Simulation::send_named` takes.
    ///
    /// ```
    /// let mut registry = becs_core::Registry::new();
    /// registry.condition("is_hungry", |(): ()| true).unwrap();
    /// registry.yielding("farm", |registry| registry.condition("is_hungry", |(): ()| false).map(drop)).unwrap();
    ///
    /// let names: Vec<_> = registry.entries().iter().map(|entry| entry.name).collect();
    /// assert!(names.contains(&"is_hungry") && names.contains(&"farm::is_hungry"));
    /// ```
    pub fn yielding(
        &mut self,
        library: &str,
        register: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        check_name(library)?;
        let outer = self.library.replace(Symbol::new(library));
        let registered = register(self);
        self.library = outer;
        registered
    }

    // Not inlined, or users' crates would compile the clone.
    #[inline(never)]
    pub(crate) fn types_mut(&mut self) -> &mut Types {
        Arc::make_mut(&mut self.types)
    }

    /// Everything that is registered, by role and then by name.
    pub fn entries(&self) -> Vec<Entry> {
        let Types { components, resources, events, fields, .. } = &*self.types;
        let fields_of = |meta: &Metadata| {
            let owner = self.types.owner(meta.full_name);
            fields.iter().filter(move |field| Some(field.owner) == owner).map(|field| field.path)
        };
        let intrinsics = Intrinsic::EACH.into_iter().map(Intrinsic::entry);
        let functions = self
            .functions
            .iter()
            .map(|function| Entry::new(&function.meta, function.role, function.arguments));
        let components = components.iter().filter_map(|component| {
            Some(Entry::new(component.meta.as_ref()?, Role::Component, fields_of(component.meta.as_ref()?)))
        });
        let resources = resources.iter().filter_map(|resource| {
            Some(Entry::new(resource.meta.as_ref()?, Role::Resource, fields_of(resource.meta.as_ref()?)))
        });
        let events = events
            .iter()
            .map(|event| Entry::new(&event.meta, Role::Event, event.fields.iter().map(|(path, _)| path)));
        let systems = self.systems.iter().map(|system| Entry::new(&system.meta, Role::System, [""; 0]));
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
