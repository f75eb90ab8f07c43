//! Ordinary systems, as the registry keeps them.

use std::any::Any;
use std::sync::Arc;

use super::Registry;
use crate::base::error::Error;
use crate::behavior::call::Phase;
use crate::behavior::types::{Metadata, Registered, refusal};

/// It takes the simulation, of which the registry knows nothing.
type Run = dyn Fn(&mut dyn Any) -> Result<(), Error> + Send + Sync;

#[derive(Clone)]
pub(crate) struct System {
    pub meta: Metadata,
    pub moment: Moment,
    pub run: Arc<Run>,
}

/// When a system runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Moment {
    Before(Phase),
    After(Phase),
}

impl Registry {
    pub(crate) fn add_system(
        &mut self,
        name: &str,
        moment: Moment,
        run: Arc<Run>,
    ) -> Result<Registered<'_, ()>, Error> {
        let (meta, index) = (Metadata::new(name, self.library, None)?, self.systems.len());
        let claim = self.system_ids.claim(meta.name, meta.full_name, index);
        let loser = claim.map_err(|_| refusal(name, "another system has that name"))?;
        self.systems.push(System { meta, moment, run });
        if let Some(meta) = loser.map(|loser| &mut self.systems[loser].meta) {
            meta.name = meta.full_name;
        }
        Registered::new(Ok(&mut self.systems[index].meta))
    }
}
