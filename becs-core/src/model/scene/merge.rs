//! Several scenes as one.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use crate::base::error::Error;
use crate::base::limits::Limits;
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
        } = file;
        scene.tick_rate = tick_rate.or(scene.tick_rate.take());
        scene.seed = seed.or(scene.seed);
        scene.events.extend(events.0.into_iter().filter(|event| known_events.insert(event.value.clone())));
        scene.bindings.merge(bindings);
        scene.entities.extend(entities);
        scene.add_bound(bind);
        scene.patches.extend(patches);
        for (name, value) in resources.0 {
            match claim(places, "resource", &name, scene.resources.len()) {
                Some(earlier) => scene.resources.0[earlier].1.merge(&value),
                None => scene.resources.0.push((name, value)),
            }
        }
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

#[cfg(test)]
mod tests {
    use std::{fs, io};

    use super::*;
    use crate::Registry;

    /// Opens the first of `files`.
    fn open(files: &[(&str, &str)], limits: &Limits) -> Result<Scene, Error> {
        Scene::open_with(files[0].0, &Registry::new(), limits, |path| {
            let found = files.iter().find(|(name, _)| Path::new(name) == path);
            found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
        })
    }

    fn fault(files: &[(&str, &str)], limits: &Limits) -> String {
        open(files, limits).unwrap_err().to_string().lines().next().unwrap().to_owned()
    }

    #[test]
    fn included_files_come_first_and_once() {
        let files = [
            (
                "a.ron",
                r#"(include: ["lib/b.ron", "c.json"], seed: 1, events: "e", resources: {"R": (x: 1)})"#,
            ),
            ("lib/b.ron", r#"(include: "../c.json", seed: 2, events: ["e", "f"], entities: [(name: "b")])"#),
            (
                "c.json",
                r#"{"tick_rate": 30, "resources": {"R": {"x": 3, "y": 3}}, "entities": [{"name": "c"}]}"#,
            ),
        ];
        let merged = r#"(tick_rate: 30, seed: 1, events: ["e", "f"], resources: {"R": (x: 1, y: 3)},
            entities: [(name: "c"), (name: "b")])"#;
        assert_eq!(open(&files, &Limits::default()).unwrap(), Scene::from_ron(merged).unwrap());
    }

    #[test]
    fn cycles_clashes_and_missing_files_name_their_places() {
        let limits = Limits::default();
        let a = ("a.ron", r#"(include: "b.ron", maps: {"m": ()})"#);
        assert_eq!(
            fault(&[a, ("b.ron", r#"(include: "./a.ron")"#)], &limits),
            "b.ron:1:11: files include each other: a.ron -> b.ron -> a.ron"
        );
        assert_eq!(
            fault(&[a, ("b.ron", r#"(maps: {"m": ()})"#)], &limits),
            "a.ron:1:27: the map `m` is already defined at b.ron:1:9"
        );
        assert_eq!(fault(&[a], &limits), "a.ron:1:11: cannot read `b.ron`: entity not found");
        assert!(fault(&[("a.ron", r#"(include: "lib\new.ron")"#)], &limits).ends_with("or use `/`"));
    }

    #[test]
    fn each_limit_is_named() {
        let files = [("in/a.ron", r#"(include: "../b.ron")"#), ("b.ron", "()")];
        assert_eq!(
            fault(&files, &Limits::default()),
            "in/a.ron:1:11: `in/../b.ron` is outside the scene's folder (the limit `leave_scene_folder`)"
        );
        let free = Limits { leave_scene_folder: true, file_bytes: 23, nesting: 1, ..Limits::default() };
        assert!(open(&files, &free).is_ok());
        assert_eq!(
            fault(&files, &Limits { file_bytes: 22, ..free }),
            "in/a.ron:1:11: `in/../b.ron` takes the scene past 22 bytes (the limit `file_bytes`)"
        );
        assert_eq!(
            fault(&files, &Limits { nesting: 0, ..free }),
            "in/a.ron:1:11: includes are nested more than 0 deep (the limit `nesting`)"
        );
    }

    #[cfg(unix)]
    #[test]
    fn a_link_does_not_lead_out_of_the_folder() {
        let root = tempfile::tempdir().unwrap();
        let at = |name: &str| root.path().join(name);
        fs::create_dir(at("in")).unwrap();
        fs::write(at("in/a.ron"), r#"(include: "link.ron")"#).unwrap();
        fs::write(at("b.ron"), "()").unwrap();
        std::os::unix::fs::symlink(at("b.ron"), at("in/link.ron")).unwrap();
        let error = Scene::open(at("in/a.ron"), &Registry::new(), &Limits::default()).unwrap_err();
        assert!(error.message().ends_with("is outside the scene's folder (the limit `leave_scene_folder`)"));
    }
}
