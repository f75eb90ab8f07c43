//! Several scenes as one.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::Declarations;
#[cfg(feature = "formats")]
use super::Template;
use crate::base::error::Error;
use crate::data::{Name, Table};
use crate::model::scene::Scene;

impl Scene {
    /// This scene with another laid over it, as a mod is over a game. It is as if `over` had included this one: its
    /// definitions and entities come after these, and so do its [`patches`](Self::patches).
    ///
    /// # Errors
    /// If both define a map, a prefab, an action or a relation of the same name.
    pub fn overlay(self, over: Self) -> Result<Self, Error> {
        let include = self.include.iter().chain(&over.include).cloned().collect();
        let (version, mut merged) = (self.version.max(over.version), Merged::default());
        merged.add(self)?;
        merged.add(over)?;
        Ok(Self { version, include, ..merged.scene })
    }
}

#[cfg(feature = "formats")]
impl Template {
    /// Adds what another template says of the same entity. Where both speak, that one wins.
    pub(crate) fn add(&mut self, over: Self) {
        let Self {
            name: _,
            prefab,
            count,
            model,
            collider,
            components,
            supplied,
            set,
            maps,
            with,
            relations,
        } = over;
        self.prefab = prefab.or(self.prefab.take());
        self.count = count.or(self.count.take());
        self.model = model.or(self.model.take());
        self.collider = collider.or(self.collider.take());
        self.components.merge(components, |(_, old), (_, new)| old.merge(&new));
        self.supplied.extend(supplied.0);
        self.set.merge(set, |old, new| *old = new);
        self.maps.extend(maps.0);
        self.with.merge(with, |(_, old), (_, new)| old.extend(new));
        self.relations.merge(relations, |old, new| *old = new);
    }
}

/// The scenes merged so far.
#[derive(Default)]
pub(crate) struct Merged {
    pub scene: Scene,
    /// The index of each name in its table, which keeps merging linear.
    places: Places,
    events: HashSet<String>,
}

impl Merged {
    pub fn add(&mut self, file: Scene) -> Result<(), Error> {
        let Self { scene, places, events: known_events } = self;
        // Naming every field makes a new one a compile error here.
        let Scene {
            version: _,
            include: _,
            tick_rate,
            seed,
            declare,
            events,
            actions,
            bindings,
            resources,
            maps,
            bind,
            prefabs,
            entities,
            relations,
            patches,
            warnings,
        } = file;
        scene.tick_rate = tick_rate.or(scene.tick_rate.take());
        scene.seed = seed.or(scene.seed);
        scene.events.extend(events.0.into_iter().filter(|event| known_events.insert(event.value.clone())));
        scene.bindings.merge(bindings);
        scene.entities.extend(entities);
        scene.add_bound(bind);
        scene.patches.extend(patches);
        scene.warnings.0.extend(warnings.0);
        for (name, value) in resources.0 {
            match claim(places, "resource", &name, scene.resources.len()) {
                Some(earlier) => scene.resources.0[earlier].1.merge(&value),
                None => scene.resources.0.push((name, value)),
            }
        }
        let Declarations { constants, components, resources, events } = declare;
        define(places, "constant", &mut scene.declare.constants, constants)?;
        define(places, "component", &mut scene.declare.components, components)?;
        define(places, "declared resource", &mut scene.declare.resources, resources)?;
        define(places, "event", &mut scene.declare.events, events)?;
        define(places, "action", &mut scene.actions, actions)?;
        define(places, "relation", &mut scene.relations, relations)?;
        define(places, "map", &mut scene.maps, maps)?;
        define(places, "prefab", &mut scene.prefabs, prefabs)
    }
}

type Places = HashMap<(&'static str, String), usize>;

/// Gives `name` the place `next`, or returns the place that it already has.
fn claim(places: &mut Places, what: &'static str, name: &Name, next: usize) -> Option<usize> {
    match places.entry((what, name.value.clone())) {
        Entry::Occupied(earlier) => Some(*earlier.get()),
        Entry::Vacant(free) => {
            free.insert(next);
            None
        }
    }
}

fn define<T>(
    places: &mut Places,
    what: &'static str,
    table: &mut Table<T>,
    new: Table<T>,
) -> Result<(), Error> {
    for (name, value) in new.0 {
        if let Some(earlier) = claim(places, what, &name, table.len()) {
            let place = table.0[earlier].0.span.location().map(|at| format!(" at {at}")).unwrap_or_default();
            return Err(Error::new(format!("the {what} `{name}` is already defined{place}")).at(&name.span));
        }
        table.0.push((name, value));
    }
    Ok(())
}
