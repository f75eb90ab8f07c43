//! Expressions that the host asks about, as a debugger does.

use std::cell::Cell;

use hecs::Entity;

use super::Simulation;
use crate::base::error::Error;
use crate::behavior::call::{FieldBinding, Needs, Whose};
use crate::behavior::link;
use crate::data::{Data, Kind};
use crate::expression::walk::Surroundings;
use crate::expression::{Leaf, Wish};
use crate::storage::Datum;

impl Simulation {
    /// Checks an expression such as `Health.current < Game.danger`, and returns a function that works it out for an entity.
    ///
    /// That gives `None` if the entity lacks one of the fields, or the result is not finite. For an expression that needs no
    /// entity, [`Entity::DANGLING`] will do.
    ///
    /// # Errors
    /// If it is not a valid expression, or uses what only a call has: a target, an event, `random`, a scorer or a condition.
    pub fn evaluator(&self, expression: &str) -> Result<impl Fn(Entity) -> Option<Datum> + use<'_>, Error> {
        let written =
            Data::from(Kind::Tagged("expr".into(), Box::new(Kind::Text(expression.to_owned()).into())));
        let (formula, links) = link::linked(&self.registry.types, &self.game.program.scene_names, || {
            link::formula(&written, Wish::Any)
        })?;
        if links.needs.intersects(Needs::TARGET | Needs::EVENT | Needs::RANDOM) || !links.calls.is_empty() {
            return Err(Error::new(
                "outside a map, an expression has no target, event, `random`, scorers or conditions",
            ));
        }
        Ok(move |entity| {
            let asked =
                Asked { simulation: self, bindings: &links.bindings, entity, is_lacking: Cell::new(false) };
            formula.walk(&asked, &mut Vec::new()).ok().filter(|_| !asked.is_lacking.get())
        })
    }
}

struct Asked<'a> {
    simulation: &'a Simulation,
    bindings: &'a [FieldBinding],
    entity: Entity,
    is_lacking: Cell<bool>,
}

impl Surroundings for Asked<'_> {
    fn read(&self, leaf: Leaf) -> Datum {
        let (store, delta) = (&self.simulation.game.store, self.simulation.delta());
        let value = match leaf {
            Leaf::Field(slot) => match self.bindings[slot] {
                FieldBinding::Own { component, ref layout, .. } => {
                    store.field(self.entity, component, layout)
                }
                FieldBinding::Other { whose: Whose::Named(entity), component, ref layout, .. } => {
                    store.field(entity, component, layout)
                }
                FieldBinding::Resource { ref layout, .. } => store.resource_field(layout),
                _ => None,
            },
            Leaf::Myself => store.contains(self.entity).then(|| self.entity.into()),
            Leaf::Step => Some(delta.seconds().into()),
            Leaf::Time => Some((delta.tick() as f64 / f64::from(self.simulation.tick_rate())).into()),
            _ => Some(Datum::Integer(0)),
        };
        self.is_lacking.set(self.is_lacking.get() || value.is_none());
        value.unwrap_or(Datum::Integer(0))
    }

    fn write(&self, _: usize, _: Datum) {}
}
