//! An event as an argument.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::symbol::Symbol;
use crate::behavior::link;
use crate::data::scope;
use crate::data::{Data, Handle};
use crate::storage::{FieldLayout, Payload};

/// An event that is known by its name, not by a Rust type. A file writes it as `"opened"`, or with a payload
/// `hit(amount: 3)`. `Emit<NamedEvent>` sends it.
#[derive(Clone)]
pub struct NamedEvent {
    pub(crate) name: Symbol,
    pub(crate) payload: Payload,
    /// Each member that is computed, with its position among the call's computed arguments.
    pub(crate) computed: Vec<(FieldLayout, usize)>,
    /// `None` if it is only a name, so that making such a one allocates nothing.
    written: Option<Data>,
}

impl NamedEvent {
    /// The event of this name, without a payload.
    pub fn new(name: &str) -> Self {
        Symbol::new(name).into()
    }

    pub(crate) fn parsed(name: Symbol, payload: Payload, written: Data) -> Self {
        Self { name, payload, computed: Vec::new(), written: Some(written) }
    }

    /// The event's name.
    pub fn name(&self) -> Symbol {
        self.name
    }
}

impl From<Symbol> for NamedEvent {
    fn from(name: Symbol) -> Self {
        Self { name, payload: Payload::new(()), computed: Vec::new(), written: None }
    }
}

impl From<&str> for NamedEvent {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl std::fmt::Debug for NamedEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.written {
            Some(written) => written.fmt(f),
            None => self.name.fmt(f),
        }
    }
}

impl Serialize for NamedEvent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.written {
            Some(written) => written.serialize(serializer),
            None => self.name.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for NamedEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::NamedEvent.announce();
        let written = Data::deserialize(deserializer)?;
        let expected = || de::Error::custom("expected an event, such as `\"opened\"` or `hit(amount: 3)`");
        let (name, payload) = written.as_tagged().ok_or_else(expected)?;
        let (name, payload, computed) = link::event(&name, &payload).map_err(scope::raise)?;
        Ok(Self { computed, ..Self::parsed(name, payload, written) })
    }
}
