//! Which components a phase must copy, so that reads of other entities see its start.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use super::Loader;
use super::calls::Borrows;
use crate::base::error::Error;
use crate::base::ids::ComponentId;
use crate::behavior::call::{Phase, PhaseSet};
use crate::model::input::Controller;

/// A component that a phase both writes and reads on other entities.
#[derive(Clone, Copy)]
pub(crate) struct PhaseCopy {
    pub component: ComponentId,
    /// Whether it matters only where entities write their own, so that other archetypes need no copy.
    pub is_for_own_writes: bool,
}

/// By phase: a Bloom filter of the components that entities write on themselves, outside the queue.
#[derive(Clone, Copy, Default)]
pub(crate) struct OwnWrites([u64; 6]);

impl OwnWrites {
    pub const ALL: Self = Self([u64::MAX; 6]);

    fn insert(&mut self, phase: Phase, component: ComponentId) {
        self.0[phase as usize] |= 1 << (component.index() % 64);
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(all, own)| *all |= own);
    }

    pub fn may_have(&self, phase: Phase, component: ComponentId) -> bool {
        self.0[phase as usize] >> (component.index() % 64) & 1 == 1
    }
}

impl Loader<'_> {
    pub(super) fn plan_copies(&mut self) -> Result<(), Error> {
        self.repeat_searches();
        for phase in [Phase::Decide, Phase::Update, Phase::LateUpdate, Phase::Commit] {
            self.program.copies[phase as usize] = self.copies(phase)?;
        }
        Ok(())
    }

    fn copies(&mut self, phase: Phase) -> Result<Vec<PhaseCopy>, Error> {
        // Serial calls write after the parallel ones have read, so only other serial calls could see it.
        let (mut written_early, mut written_late) = (BTreeSet::new(), BTreeSet::new());
        let (mut read_early, mut read_late) = (BTreeMap::new(), BTreeMap::new());
        for site in self.program.sites.iter().filter(|site| site.phases.contains(phase)) {
            let (written, read) = match site.serial {
                true => (&mut written_late, &mut read_late),
                false => (&mut written_early, &mut read_early),
            };
            let borrows = Borrows::of(site, self.registry);
            let map = &mut self.program.maps[self.program.nodes[site.node.index()].map.index()];
            for access in borrows.components().filter(|access| access.write) {
                written.insert(access.id);
                if !site.serial {
                    map.own_writes.insert(phase, access.id);
                }
            }
            let named = borrows.target.iter().chain(&borrows.others).filter(|_| !site.writes_target);
            read.extend(borrows.lookup.iter().chain(named).map(|access| (access.id, site)));
        }
        if let (Phase::Decide, Some(controller)) =
            (phase, self.registry.types.component_id(TypeId::of::<Controller>()))
        {
            for node in
                self.program.nodes.iter().filter(|node| node.handlers.iter().any(|handler| handler.consume))
            {
                written_early.insert(controller);
                self.program.maps[node.map.index()].own_writes.insert(phase, controller);
            }
        }
        read_early.retain(|id, _| written_early.contains(id));
        read_late.retain(|id, _| written_early.contains(id) || written_late.contains(id));
        written_late.retain(|id| read_late.contains_key(id));
        read_early.append(&mut read_late);

        if let Some((&id, site)) =
            read_early.iter().find(|(id, _)| !self.registry.types.component(**id).stored.is_cloneable())
        {
            let (function, name) = (&site.written.function, self.registry.types.component(id).name());
            return Err(Error::new(format!(
                "`{function}` reads `{name}` on other entities in a phase that also writes it, which takes a copy; \
                 register it with `Registry::component`"
            ))
            .at(&function.span));
        }
        let copy = |component| PhaseCopy { component, is_for_own_writes: !written_late.contains(&component) };
        Ok(read_early.into_keys().map(copy).collect())
    }

    /// Under `each`, the search runs again before every call, in that call's phase.
    fn repeat_searches(&mut self) {
        let mut by_scope = BTreeMap::<_, PhaseSet>::new();
        for site in &self.program.sites {
            if let Some(scope) =
                self.program.node(site.node).scope.filter(|&scope| self.program.node(scope).each)
            {
                by_scope.entry(scope).or_default().add(site.phases);
            }
        }
        for (scope, phases) in by_scope {
            for site in self.program.node(scope).gate_calls() {
                self.program
                    .site(site)
                    .family()
                    .for_each(|site| self.program.sites[site.index()].phases.add(phases));
            }
        }
    }
}
