//! What the registry says of the functions that have no kernel.

use super::{Entry, InState, Role};
use crate::behavior::types::Metadata;
use crate::data::ValueType;
use crate::model::map::Intrinsic;

impl Intrinsic {
    pub(super) fn role(self) -> Role {
        if self == Self::SinceLastRun { Role::Scorer } else { Role::Condition }
    }

    pub(super) fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::All | Self::Any | Self::Not => &[".."],
            Self::InState => &["node", "of"],
            Self::SinceLastRun => &[],
        }
    }

    pub(super) fn entry(self) -> Entry {
        let doc = match self {
            Self::All => "Whether every one of these conditions holds",
            Self::Any => "Whether at least one of these conditions holds",
            Self::Not => "Whether this condition does not hold",
            Self::InState => "Whether a node is active, on self or on the target",
            Self::SinceLastRun => "The seconds since the choice being scored last exited",
        };
        let args = if self == Self::InState { ValueType::of::<InState>() } else { ValueType::of::<()>() };
        let mut meta = Metadata::new(self.name(), None, Some(args)).expect("the name is valid");
        meta.doc = doc;
        Entry::new(&meta, self.role(), self.arguments())
    }
}
