//! A call, bound to its place in a map.

use std::sync::Arc;

use hecs::Entity;

use super::{Computation, Needs, PhaseSet};
use crate::base::ids::{ComponentId, FunctionId, NodeId, ResourceId, SiteId};
use crate::model::map::Call;
use crate::storage::{FieldLayout, SharedAny};

/// A function with parsed arguments, and everything that an executor must know to schedule it.
#[derive(Clone)]
pub struct Site {
    pub id: SiteId,
    pub function: FunctionId,
    pub node: NodeId,
    pub args: SharedAny,
    /// What the arguments' fields refer to, by slot.
    pub bindings: Vec<FieldBinding>,
    /// The function's needs and its arguments'.
    pub needs: Needs,
    /// A hash of the call's path, for its random stream.
    pub key: u64,
    /// It writes another entity. So it sees the live components of those that it names, and runs after the phase's other calls.
    pub writes_target: bool,
    /// It writes its target or a resource.
    pub serial: bool,
    /// With itself as the target it would borrow a component twice.
    pub aliases_itself: bool,
    /// When it can run. The copies that make reading other entities sound are planned from this.
    pub phases: PhaseSet,
    pub written: Arc<Call>,
    pub computation: Option<Arc<Computation>>,
    /// The calls inside its expressions are the sites from this one up to its own.
    pub first_inner: SiteId,
}

/// What a field argument refers to.
#[derive(Clone, Debug)]
pub enum FieldBinding {
    Own {
        component: ComponentId,
        layout: FieldLayout,
        write: bool,
    },
    Target {
        component: ComponentId,
        layout: FieldLayout,
        write: bool,
    },
    Other {
        whose: Whose,
        component: ComponentId,
        layout: FieldLayout,
        write: bool,
    },
    Resource {
        resource: ResourceId,
        layout: FieldLayout,
        write: bool,
    },
    /// The field of that name in each event type that has one.
    Event(Vec<FieldLayout>),
    /// Only asked whether it is there.
    Component(ComponentId),
}

/// An entity, other than self and the target, that a path can start with.
#[derive(Clone, Copy, Debug)]
pub enum Whose {
    Sender,
    Named(Entity),
}

impl Site {
    /// It, and the calls inside it.
    pub fn family(&self) -> impl Iterator<Item = SiteId> + use<> {
        (self.first_inner.0..=self.id.0).map(SiteId)
    }
}

impl FieldBinding {
    /// For an event's field, the first.
    pub fn layout(&self) -> Option<&FieldLayout> {
        match self {
            Self::Own { layout, .. }
            | Self::Target { layout, .. }
            | Self::Other { layout, .. }
            | Self::Resource { layout, .. } => Some(layout),
            Self::Event(layouts) => layouts.first(),
            Self::Component(_) => None,
        }
    }
}
