//! Why a call is running.

use hecs::Entity;

use super::context_param;
use crate::behavior::call::{Cause, Needs, Status};

/// Why this call is running. It is how an `exit` asks whether its node finished or was interrupted.
#[derive(Clone, Copy, Debug)]
pub struct Trigger {
    cause: Cause,
    status: Status,
    sender: Option<Entity>,
}

impl Trigger {
    /// What set the call off.
    #[inline]
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// In an `exit`: how the node stood, which is `Running` if it was interrupted. Elsewhere `Running`.
    #[inline]
    pub fn status(&self) -> Status {
        self.status
    }

    /// The entity that sent the event, if an entity's event is the cause.
    #[inline]
    pub fn sender(&self) -> Option<Entity> {
        self.sender
    }
}

context_param!([] Trigger as Trigger, Needs::EVENT, |call| Ok(Trigger {
    cause: call.job.batch.cause,
    status: call.job.batch.status,
    sender: call.event().and_then(|event| event.sender),
}));
