//! A scene file and the files it includes, merged into one scene.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::Format;
use super::folder::{Folder, Storage, folder_of, portable};
use super::gltf::{self, ModelLinker, NodeEntities};
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::behavior::registry::GltfComponents;
use crate::data::decode_text;
use crate::model::scene::{Merged, Scene};

pub(super) fn gather(
    path: &Path,
    limits: &Limits,
    storage: &mut dyn Storage,
    gltf_components: &GltfComponents,
) -> Result<Scene, Error> {
    let mut reader = IncludeReader {
        folder: Folder::around(path, limits, storage)?,
        gltf_components,
        chain: Vec::new(),
        seen: HashSet::new(),
        merged: Merged::default(),
        models: ModelLinker::new(folder_of(path), gltf_components),
    };
    reader.visit(path)?;
    reader.models.link(reader.merged.scene, &mut reader.folder)
}

struct IncludeReader<'a> {
    folder: Folder<'a>,
    gltf_components: &'a GltfComponents,
    /// The identity and name of each file on the way from the scene to the current one.
    chain: Vec<(PathBuf, String)>,
    seen: HashSet<PathBuf>,
    merged: Merged,
    models: ModelLinker<'a>,
}

impl IncludeReader<'_> {
    fn visit(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.display().to_string();
        let identity = self.folder.identify(path)?;
        self.check_nesting(&identity)?;
        if !self.seen.insert(identity.clone()) {
            return Ok(());
        }
        let (mut scene, nodes) = self.read(path, &name)?;

        self.chain.push((identity, name));
        for include in &scene.include {
            let visited = portable(include).and_then(|relative| self.visit(&folder_of(path).join(relative)));
            visited.map_err(|error| error.at(&include.span))?;
        }
        self.chain.pop();
        self.models.add(path, &mut scene, nodes, self.merged.scene.entities.len())?;
        self.merged.add(scene)
    }

    fn read(&mut self, path: &Path, name: &str) -> Result<(Scene, Option<NodeEntities>), Error> {
        let format = Format::of_file(path)?;
        let bytes =
            if self.chain.is_empty() { self.folder.read(path) } else { self.folder.read_inside(path) }?;
        if !format.is_model() {
            return Ok((Scene::parse(name, &decode_text(name, &bytes)?, format, self.folder.limits)?, None));
        }
        let (scene, nodes) = gltf::read(path, &bytes, format, self.gltf_components, &mut self.folder)?;
        Ok((scene, Some(nodes)))
    }

    /// Whether the current file may include this one.
    fn check_nesting(&self, identity: &Path) -> Result<(), Error> {
        if let Some(start) = self.chain.iter().position(|(open, _)| open == identity) {
            let cycle: Vec<_> = self.chain[start..].iter().map(|(_, name)| name.as_str()).collect();
            return Err(Error::new(format!(
                "files include each other: {} -> {}",
                cycle.join(" -> "),
                cycle[0]
            )));
        }
        let nesting = self.folder.limits.nesting;
        if self.chain.len() > nesting {
            return Err(
                Error::new(format!("includes are nested more than {nesting} deep")).past(Limit::Nesting)
            );
        }
        Ok(())
    }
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
