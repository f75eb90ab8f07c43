//! Why a call did not run.

use std::fmt;

/// Why a call did not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Skip {
    /// The entity lacks a component that the call needs.
    MissingComponent,
    /// The target lacks a component that the call needs.
    TargetLacksComponent,
    /// The target was despawned, or there is none.
    NoTarget,
    /// The entity is its own target, and the call would borrow one component twice.
    Aliased,
    /// A resource that the call needs is absent.
    MissingResource,
    /// The call reads an event, and something else triggered it.
    OtherEvent,
    /// A path starts with `sender` or an entity's name, and that entity is gone or lacks the component.
    NoEntity,
    /// An expression gave a number that is not finite.
    NotFinite,
    /// A computed argument has a value that the function refuses.
    BadArgument,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingComponent => "the entity lacks a component",
            Self::TargetLacksComponent => "the target lacks a component",
            Self::NoTarget => "the target is gone, or there is none",
            Self::Aliased => "the entity is its own target",
            Self::MissingResource => "a resource is absent",
            Self::OtherEvent => "it was not triggered by its event",
            Self::NoEntity => "an entity that it names is gone, or lacks a component",
            Self::NotFinite => "an expression gave a number that is not finite",
            Self::BadArgument => "a computed argument is out of range",
        })
    }
}
