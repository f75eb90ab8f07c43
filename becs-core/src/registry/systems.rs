//! Ordinary systems, as the registry keeps them.

use std::any::Any;
use std::sync::Arc;

use super::{About, Registered, Registry, refusal};
use crate::behavior::Phase;
use crate::error::Error;

/// It takes the simulation, of which the registry knows nothing.
type Run = dyn Fn(&mut dyn Any) -> Result<(), Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct System {
    pub about: About,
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
        let about = About::new(name)?;
        if self.systems.iter().any(|system| system.about.name == about.name) {
            return Err(refusal(name, "another system has that name"));
        }
        Ok(self.systems.push_mut(System { about, before, run }).about.registered())
    }
}
