//! Which components a phase must copy, so that reads of other entities see its start.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use super::Loader;
use super::calls::Borrows;
use super::lints::all_calls;
use crate::base::error::Error;
use crate::base::ids::{ComponentId, SiteId};
use crate::behavior::call::Phase;
use crate::model::input::Controller;

impl Loader<'_> {
    pub(super) fn plan_copies(&mut self) -> Result<(), Error> {
        for phase in [Phase::Decide, Phase::Update, Phase::LateUpdate, Phase::Commit] {
            self.program.copies[phase as usize] = self.copies(phase)?;
        }
        Ok(())
    }

    fn copies(&self, phase: Phase) -> Result<Vec<ComponentId>, Error> {
        // Serial calls write after the parallel ones have read, so only other serial calls could see it.
        let (mut written_early, mut written_late) = (BTreeSet::new(), BTreeSet::new());
        let (mut read_early, mut read_late) = (BTreeMap::new(), BTreeMap::new());
        for site in self.sites_of(phase).into_iter().map(|site| self.program.site(site)) {
            let (written, read) = match site.serial {
                true => (&mut written_late, &mut read_late),
                false => (&mut written_early, &mut read_early),
            };
            let borrows = Borrows::of(site, self.registry);
            written.extend(
                borrows
                    .own
                    .iter()
                    .chain(&borrows.target)
                    .filter(|access| access.write)
                    .map(|access| access.id),
            );
            let target = if site.writes_target { &[][..] } else { &borrows.target };
            read.extend(borrows.lookup.iter().chain(target).map(|access| (access.id, site)));
        }
        if phase == Phase::Decide
            && self.program.nodes.iter().flat_map(|node| &node.handlers).any(|handler| handler.consume)
        {
            written_early.extend(self.registry.component_id(TypeId::of::<Controller>()));
        }
        read_early.retain(|id, _| written_early.contains(id));
        read_late.retain(|id, _| written_early.contains(id) || written_late.contains(id));
        read_early.append(&mut read_late);

        if let Some((&id, site)) =
            read_early.iter().find(|(id, _)| self.registry.component_type(**id).copy.is_none())
        {
            let (function, name) = (&site.written.function, self.registry.component_type(id).name());
            return Err(Error::new(format!(
                "`{function}` reads `{name}` on other entities in a phase that also writes it, which takes a copy; \
                 register it with `Registry::component`"
            ))
            .at(&function.span));
        }
        Ok(read_early.into_keys().collect())
    }

    fn sites_of(&self, phase: Phase) -> Vec<SiteId> {
        let mut sites = Vec::new();
        for node in &self.program.nodes {
            let first = sites.len();
            match phase {
                Phase::Decide => {
                    let per_tick =
                        [Phase::Update, Phase::LateUpdate, Phase::Draw].map(|phase| node.list(phase));
                    // A list's ids are consecutive.
                    let is_per_tick =
                        |site: &SiteId| per_tick.iter().any(|list| list.binary_search(site).is_ok());
                    sites.extend(all_calls(node).chain(node.finder).filter(|site| !is_per_tick(site)));
                }
                Phase::Commit => sites.extend(&node.exit),
                _ => sites.extend(node.list(phase)),
            }
            // Under `each`, the search runs again before every call.
            let each = node.scope.map(|scope| self.program.node(scope)).filter(|scope| scope.each);
            if let Some(scope) = each.filter(|_| sites.len() > first) {
                sites.extend(scope.gate_calls());
            }
        }
        sites
    }
}
