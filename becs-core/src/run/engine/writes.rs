//! What a traced call changes, by writing or by command.

use hecs::Entity;

use super::{Env, TraceEvent};
use crate::base::symbol::Symbol;
use crate::behavior::call::{Batch, CommandKind, FieldBinding, Site, Whose};
use crate::behavior::registry::FunctionInfo;
use crate::behavior::types::Owner;
use crate::storage::{Datum, Row};

/// A field of an entity or of a resource, with its value.
type FieldValue = (Option<Entity>, Symbol, Datum);

/// How things stood before a batch's only call.
pub(super) struct Before {
    fields: Vec<FieldValue>,
    commands: usize,
}

impl Before {
    pub fn of(env: &Env<'_>, info: &FunctionInfo, site: &Site, batch: &Batch<'_>, row: Row) -> Self {
        Self { fields: fields(env, info, site, batch, row), commands: batch.outbox.borrow().commands.len() }
    }

    pub fn changes(
        self,
        env: &Env<'_>,
        info: &FunctionInfo,
        site: &Site,
        batch: &Batch<'_>,
        row: Row,
    ) -> Vec<TraceEvent> {
        // By their text too, since a NaN differs from itself.
        let differ = |one: Datum, other: Datum| one != other && format!("{one:?}") != format!("{other:?}");
        let pairs = self.fields.into_iter().zip(fields(env, info, site, batch, row));
        let changed = pairs.filter(|(before, after)| differ(before.2, after.2));
        let changed =
            changed.map(|((owner, field, from), (.., to))| TraceEvent::Changed { owner, field, from, to });
        let outbox = batch.outbox.borrow();
        let commanded = outbox.commands.iter().skip(self.commands).filter_map(|command| match command.kind {
            CommandKind::Edit(entity, ..)
            | CommandKind::Insert(entity, _)
            | CommandKind::Remove(entity, _)
            | CommandKind::RemoveNamed(entity, _)
            | CommandKind::StoreSpawn(.., entity) => Some(TraceEvent::Commanded(entity)),
            _ => None,
        });
        changed.chain(commanded).collect()
    }
}

/// Every field that a batch's only call may write, as it is now.
#[allow(unsafe_code)]
fn fields(env: &Env<'_>, info: &FunctionInfo, site: &Site, batch: &Batch<'_>, row: Row) -> Vec<FieldValue> {
    let (view, signature) = (env.frame.view, &info.signature);
    let own = Some(view.live(row.archetype).entity(row.index));
    let target = batch.inputs.targets.get(batch.first).and_then(|target| target.entity());
    let sender = batch.inputs.events.get(batch.first).and_then(|event| event.sender);

    let borrowed =
        [(own, &signature.own), (target, &signature.target)].into_iter().flat_map(|(entity, accesses)| {
            accesses
                .iter()
                .filter(|access| access.write)
                .map(move |access| (entity, Owner::Component(access.id)))
        });
    let resources = signature
        .resources
        .iter()
        .filter(|access| access.write)
        .map(|access| (None, Owner::Resource(access.id)));
    let named = site.bindings.iter().filter_map(|binding| match *binding {
        FieldBinding::Own { component, write: true, .. } => Some((own, Owner::Component(component))),
        FieldBinding::Target { component, write: true, .. } => Some((target, Owner::Component(component))),
        FieldBinding::Other { whose: Whose::Sender, component, write: true, .. } => {
            Some((sender, Owner::Component(component)))
        }
        FieldBinding::Other { whose: Whose::Named(entity), component, write: true, .. } => {
            Some((Some(entity), Owner::Component(component)))
        }
        FieldBinding::Resource { resource, write: true, .. } => Some((None, Owner::Resource(resource))),
        _ => None,
    });
    let written = Vec::from_iter(borrowed.chain(resources).chain(named));

    let mut readings = Vec::new();
    for (place, &(entity, owner)) in written.iter().enumerate() {
        let fields = env.setup.registry.types.fields.iter().filter(|field| field.owner == owner);
        let fields = fields.filter(|_| !written[..place].contains(&(entity, owner)));
        readings.extend(fields.filter_map(|field| {
            // SAFETY: the call borrows this very value for writing, and is not running.
            let value = unsafe {
                match owner {
                    Owner::Resource(resource) => view.read_resource(resource, &field.layout),
                    Owner::Component(component) => {
                        let row = view.locate(entity?)?;
                        view.live(row.archetype).read(component, &field.layout, row.index)
                    }
                }
            };
            Some((entity, field.path, value?))
        }));
    }
    readings
}
