//! Making scenes in Rust. Whatever has no method here is a public field.

use serde::Serialize;

use super::{Scene, Template};
use crate::base::error::Error;
use crate::data::Data;
use crate::model::map::Node;

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a map, or replaces the one of that name.
    pub fn map(mut self, name: &str, root: Node) -> Self {
        self.maps.insert(name, root);
        self
    }

    /// Adds a prefab, or replaces the one of that name.
    pub fn prefab(mut self, name: &str, template: Template) -> Self {
        self.prefabs.insert(name, template);
        self
    }

    /// Adds an entity, or as many as the template's [`count`](Template::count()) says.
    pub fn entity(mut self, template: Template) -> Self {
        self.entities.push(template.into());
        self
    }
}

impl Template {
    /// An empty template.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty template for one entity with a name.
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    /// Sets the prefab to start from.
    pub fn prefab(self, prefab: &str) -> Self {
        Self { prefab: Some(prefab.into()), ..self }
    }

    /// Sets how many entities there are.
    pub fn count(self, count: u64) -> Self {
        Self { count: Some(count.into()), ..self }
    }

    /// Adds the component that is registered under `name`. It fails only if the value's `Serialize` does.
    pub fn component(mut self, name: &str, value: &impl Serialize) -> Result<Self, Error> {
        self.components.insert(name, Data::of(value)?);
        Ok(self)
    }

    /// Adds a map.
    pub fn map(mut self, map: &str) -> Self {
        self.maps.push(map.into());
        self
    }
}
