//! Reloading a scene when its files change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use becs_core::{Error, Limits, Registry, Scene, Simulation, Warning};

use crate::source::Source;

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

/// Watches a scene's file and those that it includes.
pub(super) struct Watcher {
    source: Source,
    limits: Limits,
    files: Vec<PathBuf>,
    /// As the files were when they were last read, and when they were last looked at.
    read: Vec<Stamp>,
    seen: Vec<Stamp>,
}

impl Watcher {
    /// Opens a scene, and starts to watch it.
    pub fn open(source: Source, registry: &Registry, limits: &Limits) -> Result<(Self, Scene), Error> {
        let (files, read, seen) = Default::default();
        let mut watcher = Self { source, limits: limits.clone(), files, read, seen };
        watcher.read(registry).map(|scene| (watcher, scene))
    }

    /// Reloads the scene if it has changed, and says how that went. Call it between ticks.
    ///
    /// A change counts once it has stood since the last call, so that a half-written file is seldom read.
    pub fn poll(&mut self, simulation: &mut Simulation) -> Option<Result<Vec<Warning>, Error>> {
        let earlier = std::mem::replace(&mut self.seen, self.files.iter().map(|file| stamp(file)).collect());
        (self.seen == earlier && self.seen != self.read)
            .then(|| simulation.reload(&self.read(simulation.registry())?))
    }

    /// Stamps each file before it is read, so that no change is missed.
    fn read(&mut self, registry: &Registry) -> Result<Scene, Error> {
        self.files.clear();
        self.read.clear();
        self.source.open(registry, &self.limits, |file| {
            self.files.push(file.to_owned());
            self.read.push(stamp(file));
        })
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use becs_core::Options;

    use super::*;

    #[test]
    fn it_follows_includes_and_outlasts_broken_and_missing_files() {
        let folder = tempfile::tempdir().unwrap();
        let [scene, maps] = ["scene.ron", "maps.ron"].map(|name| folder.path().join(name));
        let with_state = |name: &str| format!(r#"(maps: {{"m": (states: [(name: "{name}")])}})"#);
        fs::write(&scene, r#"(include: "maps.ron", entities: [(name: "a", maps: ["m"])])"#).unwrap();
        fs::write(&maps, with_state("one")).unwrap();
        let (mut watcher, scene) =
            Watcher::open(Source::on_disk(scene, &[]), &Registry::new(), &Limits::default()).unwrap();
        let mut simulation = Simulation::new(Registry::new(), Options::default());
        simulation.load(&scene).unwrap();
        let mut outcome = || {
            let reloads = (0..3).filter_map(|_| watcher.poll(&mut simulation));
            let reloads = Vec::from_iter(reloads.map(|reload| reload.is_ok()));
            simulation.tick().unwrap();
            (reloads, simulation.active_leaves(simulation.entity("a").unwrap())[0])
        };
        assert_eq!(outcome(), (vec![], "one"));
        fs::write(&maps, "(maps: {").unwrap();
        assert_eq!(outcome(), (vec![false], "one"));
        fs::remove_file(&maps).unwrap();
        assert_eq!(outcome(), (vec![false], "one"));
        fs::write(&maps, with_state("second")).unwrap();
        assert_eq!(outcome(), (vec![true], "second"));
    }
}
