//! What passes between an engine and a kernel: a batch of calls, and what they leave behind.

mod batch;
mod budget;
mod cause;
mod command;
mod computation;
mod delta;
mod envelope;
mod inserts;
mod job;
mod outbox;
mod phase;
mod random;
mod signature;
mod site;
mod skip;
mod sums;
mod target;

pub(crate) use self::batch::{
    Batch, CallContext, CallInputs, CallResult, DecideStep, Frame, Inputs, JobContext, Results, Want,
};
pub(crate) use self::budget::QueueBudget;
pub use self::cause::{Cause, Status};
pub use self::command::Control;
pub(crate) use self::command::{Command, CommandKind};
pub(crate) use self::computation::{Body, Computation, Computed, ComputedArgument};
pub use self::delta::Delta;
pub(crate) use self::envelope::Envelope;
pub use self::envelope::Recipient;
pub(crate) use self::inserts::{InsertId, InsertQueue};
pub(crate) use self::job::Job;
pub(crate) use self::outbox::Outbox;
pub use self::phase::Phase;
pub(crate) use self::phase::PhaseSet;
pub use self::random::Random;
pub(crate) use self::random::RandomKeys;
pub(crate) use self::signature::{Access, MemorySummer, MemoryType, Needs, Signature, conflict};
pub(crate) use self::site::{FieldBinding, Site, Whose};
pub use self::skip::Skip;
pub(crate) use self::sums::{SumColumn, Sums};
pub(crate) use self::target::{CallTarget, TargetResolver};
