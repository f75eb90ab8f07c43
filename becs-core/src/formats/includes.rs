//! A scene file and the files it includes, merged into one scene.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files::Format;
use super::folder::{Folder, Storage, folder_of};
use super::gltf;
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::behavior::registry::GltfComponents;
use crate::data::{Name, Table, decode_text};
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
    };
    reader.visit(path)?;
    Ok(reader.merged.scene)
}

struct IncludeReader<'a> {
    folder: Folder<'a>,
    gltf_components: &'a GltfComponents,
    /// The identity and name of each file on the way from the scene to the current one.
    chain: Vec<(PathBuf, String)>,
    seen: HashSet<PathBuf>,
    merged: Merged,
}

impl IncludeReader<'_> {
    fn visit(&mut self, path: &Path) -> Result<(), Error> {
        let name = path.display().to_string();
        let identity = self.folder.identify(path)?;
        self.check_nesting(&identity)?;
        if !self.seen.insert(identity.clone()) {
            return Ok(());
        }
        let scene = self.read(path, &name)?;

        self.chain.push((identity, name));
        for include in &scene.include {
            let visited = portable(include).and_then(|relative| self.visit(&folder_of(path).join(relative)));
            visited.map_err(|error| error.at(&include.span))?;
        }
        self.chain.pop();
        self.merged.add(scene)
    }

    fn read(&mut self, path: &Path, name: &str) -> Result<Scene, Error> {
        let format = Format::of_file(path)?;
        let bytes =
            if self.chain.is_empty() { self.folder.read(path) } else { self.folder.read_inside(path) }?;
        if !format.is_model() {
            return Scene::parse(name, &decode_text(name, &bytes)?, format, self.folder.limits);
        }
        gltf::read(path, &bytes, format, self.gltf_components, &mut self.folder)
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

/// A scene saved on Windows should open everywhere.
fn portable(path: &str) -> Result<String, Error> {
    if path.contains(char::is_control) {
        let cause = r"this path has an escape such as `\n` or `\t`; write a backslash as `\\`, or use `/`";
        return Err(Error::new(cause));
    }
    Ok(path.replace('\\', "/"))
}
