//! Commands that could not be carried out.

use std::fmt;

use hecs::Entity;

use crate::base::symbol::Symbol;
use crate::base::text::printable;
use crate::simulation::Simulation;

/// A kind of command that did nothing, or less than it asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Dropped {
    /// A spawn of a prefab that is not loaded.
    UnknownPrefab(Symbol),
    /// Adding a map that is not loaded.
    UnknownMap(Symbol),
    /// A control of a node that no map has.
    UnknownNode(Symbol),
    /// A link in a relation that is not declared.
    UnknownRelation(Symbol),
    /// A link, in this relation, of an entity that is gone.
    DeadRelative(Symbol),
    /// A link, in this relation, of an entity to itself.
    OwnOwner(Symbol),
    /// A value for a field that the new entity lacks.
    #[non_exhaustive]
    MissingField {
        /// What was spawned.
        prefab: Symbol,
        /// The field's path.
        field: Symbol,
    },
    /// A spawn without a component that its prefab lists as `supplied`. The entity is spawned all the same.
    #[non_exhaustive]
    NotSupplied {
        /// What was spawned.
        prefab: Symbol,
        /// What it lacks.
        component: Symbol,
    },
    /// A spawn of this prefab, whose spawner lacks the field to store it in.
    NotStored(Symbol),
    /// Something that a system could not do, in its own words.
    BySystem(&'static str),
    /// An amount [for a total](crate::AddTo) that is not finite, or a sum whose total was gone when the phase ended.
    NotAdded,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&match self {
            Self::UnknownPrefab(name) => format!("there is no prefab `{name}` to spawn"),
            Self::UnknownMap(name) => format!("there is no map `{name}` to add"),
            Self::UnknownNode(name) => format!("there is no node `{name}` to control"),
            Self::UnknownRelation(name) => format!("there is no relation `{name}`"),
            Self::DeadRelative(name) => format!("an entity that is gone cannot be linked in `{name}`"),
            Self::OwnOwner(name) => format!("an entity cannot be its own owner in `{name}`"),
            Self::MissingField { prefab, field } => format!("a new `{prefab}` has no `{field}` to set"),
            Self::NotSupplied { prefab, component } => {
                format!("a new `{prefab}` was not supplied with `{component}`")
            }
            Self::NotAdded => "an amount is not finite, or the total to add it to is gone".to_owned(),
            Self::BySystem(what) => (*what).to_owned(),
            Self::NotStored(prefab) => format!("the field to store a new `{prefab}` in is missing"),
        }))
    }
}

/// How often one kind of command was dropped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DropReport {
    /// What went wrong.
    pub cause: Dropped,
    /// The entity that it was about, the first time: the one that is gone, that lacks something, or that asked.
    pub entity: Option<Entity>,
    /// How many times.
    pub count: u64,
}

impl fmt::Display for DropReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} {}", self.cause, self.count, if self.count == 1 { "time" } else { "times" })?;
        self.entity.iter().try_for_each(|entity| write!(f, ", first for #{}", entity.id()))?;
        f.write_str(")")
    }
}

impl Simulation {
    /// Counts something that a system could not do for an entity, under [`Report::dropped`](crate::Report::dropped).
    pub fn report_dropped(&mut self, what: &'static str, entity: Entity) {
        self.note_dropped(Dropped::BySystem(what), Some(entity));
    }

    /// Puts what a phase's calls have added into the resources.
    pub(super) fn apply_sums(&mut self) {
        let lost = self.game.outbox.sums.apply(self.game.store.resources_mut());
        (0..lost).for_each(|_| self.note_dropped(Dropped::NotAdded, None));
    }

    #[cold]
    pub(super) fn note_dropped(&mut self, cause: Dropped, entity: Option<Entity>) {
        let all = &mut self.host.counters.totals.dropped;
        match all.binary_search_by_key(&cause, |report| report.cause) {
            Ok(index) => all[index].count += 1,
            Err(index) => all.insert(index, DropReport { cause, entity, count: 1 }),
        }
    }
}
