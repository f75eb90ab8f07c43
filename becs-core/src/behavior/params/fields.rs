//! Reaching the fields that a call's arguments name.

use hecs::Entity;

use crate::behavior::call::{CallContext, FieldBinding, JobContext, Needs, Skip, TargetResolver};
use crate::storage::{ArchetypeView, Datum, FieldColumn, FieldLayout};

impl JobContext<'_> {
    /// Sees that the entity's own fields and the resources are there. Returns whether each row needs a check too.
    #[inline]
    pub(crate) fn check_fields(&self) -> Result<bool, Skip> {
        for binding in &self.site.bindings {
            match binding {
                FieldBinding::Own { component, .. } if !self.table.has(*component) => {
                    return Err(Skip::MissingComponent);
                }
                FieldBinding::Resource { resource, .. } if !self.batch.frame.view.has_resource(*resource) => {
                    return Err(Skip::MissingResource);
                }
                _ => {}
            }
        }
        Ok(self.site.needs.intersects(Needs::LIVE_TARGET | Needs::EVENT | Needs::OTHERS))
    }

    /// The field in the first slot, if that is the entity's own.
    #[inline]
    pub(super) fn first_field(&self) -> Option<FieldColumn> {
        match self.site.bindings.first()? {
            FieldBinding::Own { component, layout, .. } => self.table.field_column(*component, layout),
            _ => None,
        }
    }

    /// Sees that the target is alive, and that it, the other entities and the event have the fields named.
    pub(crate) fn check_row(&self, row: usize, position: usize) -> Result<(), Skip> {
        let (call, site) = (CallContext { job: self, row, position }, self.site);
        let target = site
            .needs
            .contains(Needs::LIVE_TARGET)
            .then(|| TargetResolver::new(self).target(call))
            .transpose()?;
        for binding in &site.bindings {
            match binding {
                FieldBinding::Target { component, .. }
                    if !target.is_some_and(|(_, table, _)| table.has(*component)) =>
                {
                    return Err(Skip::TargetLacksComponent);
                }
                FieldBinding::Other { whose, component, .. }
                    if !call.other(*whose).is_some_and(|(_, table, _)| table.has(*component)) =>
                {
                    return Err(Skip::NoEntity);
                }
                FieldBinding::Event(layouts) if call.event_field(layouts).is_none() => {
                    return Err(Skip::OtherEvent);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl<'a> CallContext<'a> {
    /// The target, if the call needs a live one.
    #[inline]
    pub(super) fn live_target(self) -> Option<(Entity, ArchetypeView<'a>, u32)> {
        let is_needed = self.job.site.needs.contains(Needs::LIVE_TARGET);
        is_needed.then(|| TargetResolver::new(self.job).target(self).ok()).flatten()
    }

    #[inline]
    fn event_field(self, layouts: &[FieldLayout]) -> Option<Datum> {
        let event = self.event()?;
        layouts.iter().find_map(|layout| event.payload.read(layout))
    }

    /// `binding` is one of the call's.
    #[inline]
    pub(crate) fn read_field(self, binding: &FieldBinding) -> Option<Datum> {
        // SAFETY: loading made each binding for its type, and checked it against what the call borrows (promises 2 and 3).
        unsafe {
            match binding {
                FieldBinding::Own { component, layout, .. } => {
                    self.job.table.read(*component, layout, self.row as u32)
                }
                FieldBinding::Target { component, layout, .. } => {
                    self.live_target().and_then(|(_, table, row)| table.read(*component, layout, row))
                }
                FieldBinding::Other { whose, component, layout, .. } => {
                    self.other(*whose).and_then(|(_, table, row)| table.read(*component, layout, row))
                }
                FieldBinding::Resource { resource, layout, .. } => {
                    self.view().read_resource(*resource, layout)
                }
                FieldBinding::Event(layouts) => self.event_field(layouts),
                FieldBinding::Component(_) => None,
            }
        }
    }

    #[inline]
    pub(crate) fn write_field(self, slot: usize, value: Datum) {
        const CHECKED: &str = "a call whose fields are missing is skipped";
        // SAFETY: as above. A call that writes another entity or a resource is serial.
        unsafe {
            match self.job.site.bindings.get(slot) {
                Some(FieldBinding::Own { component, layout, write: true }) => {
                    self.job.table.write(*component, layout, self.row as u32, value)
                }
                Some(FieldBinding::Target { component, layout, write: true }) => {
                    let (_, table, row) = self.live_target().expect(CHECKED);
                    table.write(*component, layout, row, value);
                }
                Some(FieldBinding::Other { whose, component, layout, write: true }) => {
                    let (_, table, row) = self.other(*whose).expect(CHECKED);
                    table.write(*component, layout, row, value);
                }
                Some(FieldBinding::Resource { resource, layout, write: true }) => {
                    self.view().write_resource(*resource, layout, value)
                }
                _ => panic!("a field handle works only as an argument of its call"),
            }
        }
    }
}
