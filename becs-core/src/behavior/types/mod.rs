//! The components, resources and events that data can name.

mod components;
mod declared;
mod events;
mod fields;
mod metadata;
mod names;
#[cfg(feature = "formats")]
mod packing;
mod resources;
#[cfg(feature = "formats")]
mod saving;
#[cfg(feature = "formats")]
mod versions;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::TypeIdMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::symbol::Symbol;
use crate::expression::Type;
use crate::storage::{SlotType, StoredType};

pub(crate) use self::components::{ComponentType, RustComponent, remove_component};
#[cfg(feature = "formats")]
pub(crate) use self::declared::DeclaredMember;
pub(crate) use self::declared::{ColorNames, DeclaredType, Members, TypedValue, color_named};
pub(crate) use self::events::{EventType, RustEvent};
pub(crate) use self::fields::{FieldInfo, FieldList, Owner};
pub use self::metadata::Registered;
#[cfg(feature = "formats")]
pub(crate) use self::metadata::full_name;
pub(crate) use self::metadata::{Metadata, NAME_RULE, check_name, refusal};
pub(crate) use self::names::{NameTable, Taken};
#[cfg(feature = "formats")]
pub(crate) use self::packing::Packer;
use self::resources::ResourceType;
pub(crate) use self::resources::RustResource;
#[cfg(feature = "formats")]
pub(crate) use self::saving::{CellStorage, ComponentStorage, ValueStorage};
#[cfg(feature = "formats")]
pub use self::versions::Versioned;
#[cfg(feature = "formats")]
use self::versions::Versions;
use crate::base::ids::ComponentId;
use crate::base::symbol::SymbolTable;
use crate::storage::Store;

/// A function's arguments: any type that serde can read and write.
///
/// Give it `#[serde(default)]` and a `Default`, and files need name only what differs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold a function's arguments",
    label = "needs `{Self}: Serialize + Deserialize`",
    note = "derive `serde::Serialize` and `serde::Deserialize` for it; components belong in the first parameter"
)]
pub trait Args: Serialize + DeserializeOwned + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Args for T {}

/// How the values of a type are read, written, hashed and saved.
#[derive(Clone)]
pub(crate) enum Codec<Rust> {
    Rust(Rust),
    Declared(Arc<DeclaredType>),
}

/// The part of the registry that parameters and arguments need.
#[derive(Clone, Default)]
pub struct Types {
    pub(crate) components: Vec<ComponentType>,
    component_ids: TypeIdMap<ComponentId>,
    pub(crate) resources: Vec<ResourceType>,
    /// Components and resources share their names, as the first part of a field's path.
    owners: NameTable<Owner>,
    pub(crate) fields: Vec<FieldInfo>,
    field_ids: SymbolTable<u32>,
    pub(crate) events: Vec<EventType>,
    event_ids: NameTable<usize>,
    /// The components that saves and snapshots may leave out.
    pub(crate) transient: Vec<TypeId>,
    pub(crate) colors: Option<ColorNames>,
    /// The scorers and the conditions under each of their names, with what they give.
    pub(crate) answers: BTreeMap<Symbol, Type>,
    #[cfg(feature = "formats")]
    versions: TypeIdMap<Versions>,
}

impl Types {
    /// Whether saves and snapshots leave a component out.
    pub(crate) fn is_transient(&self, type_id: TypeId) -> bool {
        self.transient.contains(&type_id)
            && self.component_id(type_id).is_none_or(|id| self.component(id).codec.is_none())
    }

    /// An empty world for these types, with each registered resource at its default.
    pub(crate) fn new_store(&self) -> Store {
        let (components, resources) = self.stored_types();
        let mut store = Store::new(components, resources);
        self.registered_resources().for_each(|(_, codec)| store.resources_mut().insert_any(codec.fresh()));
        store
    }

    /// The components and the resources, by id.
    pub(crate) fn stored_types(&self) -> (Vec<StoredType>, Vec<TypeId>) {
        (
            self.components.iter().map(|component| component.stored).collect(),
            self.resources.iter().map(|resource| resource.type_id).collect(),
        )
    }

    /// A world keeps its archetypes when their slots are no longer declared, so those count too.
    pub(crate) fn stored(&self, type_id: TypeId) -> Option<StoredType> {
        self.component_id(type_id)
            .map(|id| self.component(id).stored)
            .or_else(|| Some(SlotType::find(type_id)?.stored))
    }
}
