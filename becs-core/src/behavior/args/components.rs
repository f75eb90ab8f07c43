//! Whole components as an argument.

use std::sync::Arc;

use hecs::{BuiltEntityClone, EntityBuilderClone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::behavior::link;
use crate::data::scope;
use crate::data::{Data, Handle, Table};

/// Components by name, written as a prefab's are: `{"Wings": (), "Health": (max: 5)}`. They are parsed once, at
/// load, and [`Commands::insert_all`](crate::Commands::insert_all) gives an entity copies of them.
#[derive(Clone)]
pub struct Components {
    pub(crate) bundle: Arc<BuiltEntityClone>,
    written: Table<Data>,
}

impl Components {
    /// These components, for a default or for the builder.
    pub fn new(written: Table<Data>) -> Self {
        let bundle = scope::in_default(link::components(&written));
        Self { bundle: bundle.unwrap_or_else(|| EntityBuilderClone::new().build()).into(), written }
    }
}

impl std::fmt::Debug for Components {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.fmt(f)
    }
}

impl Serialize for Components {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Components {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Components.announce();
        let written = Table::deserialize(deserializer)?;
        Ok(Self { bundle: link::components(&written).map_err(scope::raise)?.into(), written })
    }
}
