//! Scenes to and from text and files.

use std::io;
use std::path::Path;

use super::folder::{Disk, Embedded, Noting};
use super::{gltf, includes, scxml};
use crate::base::disk::write_file;
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::behavior::registry::Registry;
use crate::data::{Data, Kind, UNNAMED_FILE};
use crate::model::scene::Scene;

/// A file format for scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// `.ron`, the format for writing by hand.
    Ron,
    /// `.json`, the same model for tools.
    Json,
    /// `.scxml`, a W3C statechart, which becomes one map on one entity. It is read but never written.
    Scxml,
    /// `.gltf`, a model with the scene in its `extras`. See [`Scene::open`] and [`Scene::write`].
    Gltf,
    /// `.glb`, the same in glTF's binary container.
    Glb,
}

impl Format {
    /// The format that a file's extension names, in upper or lower case.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ron" => Some(Self::Ron),
            "json" => Some(Self::Json),
            "scxml" => Some(Self::Scxml),
            "gltf" => Some(Self::Gltf),
            "glb" => Some(Self::Glb),
            _ => None,
        }
    }

    pub(super) fn is_model(self) -> bool {
        matches!(self, Self::Gltf | Self::Glb)
    }

    pub(super) fn of_file(path: &Path) -> Result<Self, Error> {
        let unknown =
            || format!("the name `{}` must end in .ron, .json, .gltf, .glb or .scxml", path.display());
        Self::from_path(path).ok_or_else(|| Error::new(unknown()))
    }
}

impl Scene {
    /// Reads a file and merges in the files that it includes.
    ///
    /// Includes are relative to the file that names them and come before it, each file once. The includer's
    /// `tick_rate`, `seed`, bindings and resource members win. Two files may not define the same map,
    /// prefab or action.
    ///
    /// A glTF model's nodes become entities, placed by the components that [`Registry::gltf_components`] names. The keys
    /// `model` and `collider` become such components too.
    pub fn open(path: impl AsRef<Path>, registry: &Registry, limits: &Limits) -> Result<Self, Error> {
        includes::gather(path.as_ref(), limits, &mut Disk, &registry.gltf_components)
    }

    /// Like [`open`](Self::open), for files that are not on disk. `read` is given paths with `.` and `..`
    /// worked out.
    pub fn open_with(
        path: impl AsRef<Path>,
        registry: &Registry,
        limits: &Limits,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        includes::gather(path.as_ref(), limits, &mut Embedded(read), &registry.gltf_components)
    }

    /// Like [`open`](Self::open), and tells `note` of each path before it is looked for, so that a tool can
    /// watch them.
    pub fn open_noting(
        path: impl AsRef<Path>,
        registry: &Registry,
        limits: &Limits,
        note: impl FnMut(&Path),
    ) -> Result<Self, Error> {
        includes::gather(path.as_ref(), limits, &mut Noting(note.into()), &registry.gltf_components)
    }

    /// Reads one file's text, leaving its includes in [`include`](Self::include). Errors give `file_name`.
    pub fn parse(file_name: &str, text: &str, format: Format, limits: &Limits) -> Result<Self, Error> {
        if text.len() as u64 > limits.file_bytes {
            return Err(too_many_bytes(file_name, limits));
        }
        match format {
            Format::Ron => Self::from_data(Data::read_ron(file_name, text)?),
            Format::Json => Self::from_data(Data::read_json(file_name, text)?),
            Format::Scxml => scxml::import(file_name, text, limits),
            Format::Gltf | Format::Glb => Err(needs_a_registry("open").context(file_name)),
        }
    }

    pub(super) fn from_data(mut data: Data) -> Result<Self, Error> {
        check_version(&data)?;
        if let Kind::Record(members) = &mut data.kind {
            // It is for editors.
            members.retain(|(key, _)| key.as_str() != "$schema");
        }
        data.parse()
    }

    /// Reads RON under the default limits.
    pub fn from_ron(text: &str) -> Result<Self, Error> {
        Self::parse(UNNAMED_FILE, text, Format::Ron, &Limits::default())
    }

    /// The scene as the text of a file.
    pub fn to_text(&self, format: Format) -> Result<String, Error> {
        let write = match format {
            Format::Ron => Data::to_ron,
            Format::Json => Data::to_json,
            Format::Gltf | Format::Glb => return Err(needs_a_registry("write")),
            Format::Scxml => {
                return Err(Error::new("SCXML can be read but not written; use .ron or .json"));
            }
        };
        Ok(write(&Data::of(self)?) + "\n")
    }

    /// Writes the scene in the format that the path's extension names, with
    /// [`write_atomically`](crate::write_atomically). A glTF model gets a node for each entity, and no meshes: for
    /// those, see [`write_with_models`](Self::write_with_models).
    pub fn write(&self, path: impl AsRef<Path>, registry: &Registry) -> Result<(), Error> {
        let path = path.as_ref();
        match Format::of_file(path)? {
            format if format.is_model() => write_file(path, gltf::to_bytes(self, format, registry)?),
            format => write_file(path, self.to_text(format)?),
        }
    }
}

fn needs_a_registry(method: &str) -> Error {
    Error::new(format!("glTF needs a registry, which says what places a node: use `Scene::{method}`"))
}

pub(super) fn too_many_bytes(file: &str, limits: &Limits) -> Error {
    let limit = limits.file_bytes;
    Error::new(format!("`{file}` takes the scene past {limit} bytes")).past(Limit::FileBytes)
}

/// Comes before the rest is parsed, since a newer file's new keys would be reported as misspellings.
fn check_version(scene: &Data) -> Result<(), Error> {
    let members = match &scene.kind {
        Kind::Record(members) => members,
        Kind::Tagged(_, inner) => return check_version(inner),
        _ => return Ok(()),
    };
    let Some((_, version)) = members.iter().find(|(key, _)| key.value == "version") else { return Ok(()) };
    Scene::check_version(version.parse()?).map_err(|error| error.at(&version.span))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::base::disk::write_atomically;
    use crate::base::error::ErrorKind;

    const DOG: &str = r#"(
    version: 1,
    events: "bark",
    maps: {
        "dog": (
            late_update: [integrate()],
            history: deep,
            states: [
                (name: "alive", on: [(when: compare(field: "Health.current", at_most: 0), to: "dead")]),
                (name: "dead", enter: [wait(0.2)]),
            ],
        ),
    },
    entities: [(count: 3, components: {"Position": (1, 2.5, 0)}, set: {"Position.x": random(0, 9)})],
)
"#;

    #[test]
    fn a_scene_is_written_as_it_would_be_by_hand() {
        assert_eq!(Scene::from_ron(DOG).unwrap().to_text(Format::Ron).unwrap(), DOG);
    }

    #[test]
    fn a_written_file_opens_again_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let scene = Scene::from_ron(DOG).unwrap();
        for name in ["mon chien é.RON", "dog.Json", "dog.Json"] {
            scene.write(folder.path().join(name), &Registry::new()).unwrap();
            let opened = Scene::open(folder.path().join(name), &Registry::new(), &Limits::default()).unwrap();
            assert_eq!(opened.to_text(Format::Json).unwrap(), scene.to_text(Format::Json).unwrap());
        }
        assert_eq!(write_atomically(folder.path(), "x").unwrap_err().kind(), io::ErrorKind::InvalidInput);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_newer_version_is_reported_before_its_new_keys() {
        let error = Scene::from_ron("(weather: 1, version: 2)").unwrap_err();
        assert_eq!(error.message(), "the scene's version, 2, is newer than this BECS, which reads up to 1");
        assert_eq!((error.kind(), error.location().unwrap().column), (ErrorKind::Newer, 23));
    }

    #[test]
    fn the_deepest_maps_fit_a_small_stack() {
        let nested = |depth: usize| {
            let leaf = "(on: [(when: all([not(any([has(component: \"A\")]))]))])";
            format!("(maps: {{\"m\": {}{leaf}{}}})", "(states: [".repeat(depth), "])".repeat(depth))
        };
        let load = move || {
            let json = Scene::from_ron(&nested(70)).unwrap().to_text(Format::Json).unwrap();
            Scene::parse("m.json", &json, Format::Json, &Limits::default()).unwrap();
            Scene::from_ron(&nested(10_000)).unwrap_err().message().to_owned()
        };
        let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(load).unwrap();
        assert_eq!(thread.join().unwrap(), "brackets are nested more than 160 deep");
    }
}
