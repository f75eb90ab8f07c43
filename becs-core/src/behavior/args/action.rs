//! An action as an argument.

use serde::{Deserialize, Deserializer, de};

use crate::behavior::link;
use crate::data::Handle;
use crate::data::scope;
use crate::model::input::Action;

impl Action {
    /// The handle for a name, for a default or for the builder. It takes on its meaning when it is loaded, and
    /// reading or pressing it before that panics in a debug build: a behavior gets its handles from its arguments,
    /// and a host from [`Actions::get`](crate::input::Actions::get).
    pub fn new(name: &str) -> Self {
        scope::in_default(link::action(name)).unwrap_or_else(|| Self::unbound(name))
    }
}

impl From<&str> for Action {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Action.announce();
        link::action(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
