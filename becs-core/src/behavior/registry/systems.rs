//! Ordinary systems, as the registry keeps them.

use std::any::Any;
use std::sync::Arc;

use super::{Metadata, Registered, Registry, refusal};
use crate::base::error::Error;
use crate::behavior::call::Phase;

/// It takes the simulation, of which the registry knows nothing.
type Run = dyn Fn(&mut dyn Any) -> Result<(), Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct System {
    pub meta: Metadata,
    pub before: Phase,
    pub run: Arc<Run>,
}

impl Registry {
    pub(crate) fn add_system(
        &mut self,
        name: &str,
        before: Phase,
        run: Arc<Run>,
    ) -> Result<Registered<'_, ()>, Error> {
        let meta = Metadata::new(name)?;
        if self.systems.iter().any(|system| system.meta.name == meta.name) {
            return Err(refusal(name, "another system has that name"));
        }
        Ok(self.systems.push_mut(System { meta, before, run }).meta.registered())
    }
}
