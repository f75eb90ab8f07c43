//! Writing an edited scene back into the files that it came from.

use std::io;
use std::path::{Path, PathBuf};

use super::files::Format;
use super::folder::plain;
use super::gltf::Properties;
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::behavior::registry::Registry;
use crate::data::{Data, EditedText, Kind, Located, decode_text, encode_like};
use crate::model::scene::{Scene, Template};

/// A scene with the files that it was read from, for an editor.
///
/// ```
/// use becs_core::{Limits, Registry, SceneFiles};
///
/// let (registry, limits) = (Registry::new(), Limits::default());
/// let files = SceneFiles::open(&["game.ron".into()], &registry, &limits, |_| Ok(b"(seed: 1) // Lucky.".into()))?;
/// let mut scene = files.scene().clone();
/// scene.seed = Some(7);
/// let edited = files.edited(&scene, &registry)?;
/// assert_eq!(edited.files().next().unwrap().1, b"(seed: 7) // Lucky.");
/// # Ok::<(), becs_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneFiles {
    scene: Scene,
    /// The game, and then its mods.
    roots: Vec<PathBuf>,
    /// In the order in which they were first read.
    files: Vec<(PathBuf, Vec<u8>)>,
    limits: Limits,
}

impl SceneFiles {
    /// Reads the first of `paths` as [`Scene::open_with`] does, and [lays the others over it](Scene::overlay).
    pub fn open(
        paths: &[PathBuf],
        registry: &Registry,
        limits: &Limits,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        let mut files = Vec::<(PathBuf, Vec<u8>)>::new();
        let mut keep = |path: &Path| match files.iter().find(|file| file.0 == path) {
            Some((_, bytes)) => Ok(bytes.clone()),
            None => read(path).inspect(|bytes| files.push((path.to_owned(), bytes.clone()))),
        };
        let scenes = paths.iter().map(|path| Scene::open_with(path, registry, limits, &mut keep));
        let scene = scenes.reduce(|game, over| game?.overlay(over?)).unwrap_or(Ok(Scene::default()))?;
        Ok(Self { scene, roots: paths.to_vec(), files, limits: limits.clone() })
    }

    /// What the files say.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Each file's path and contents.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files.iter().map(|(path, bytes)| (&**path, &**bytes))
    }

    /// The same files, changed to say what `scene` does. Nothing is written to disk.
    ///
    /// Each difference is made where the old value is written, in RON, in JSON, or in a glTF model's `becs` properties. Comments,
    /// layout, includes and encodings stay. A new map, prefab or declaration goes into the first file.
    ///
    /// # Errors
    /// If the files would not read back as `scene`: for one, if entities were added or removed, or an SCXML chart was changed.
    pub fn edited(&self, scene: &Scene, registry: &Registry) -> Result<Self, Error> {
        let mut files = self
            .files
            .iter()
            .map(|(path, bytes)| OpenFile::new(path, bytes, &self.limits))
            .collect::<Result<Vec<_>, _>>()?;
        let [old, new] =
            [&self.scene, scene].map(|scene| Data::of(&Scene { entities: Vec::new(), ..scene.clone() }));
        // Entities are found by their lines, which any change can shift.
        let entities = self.scene.entities.iter().zip(&scene.entities).filter(|(old, new)| old != new);
        let entities = Vec::from_iter(entities.map(|(old, new)| (find_entity(&files, old), old, new)));
        change_definitions(&mut files, &mut Vec::new(), Some(&old?), Some(&new?))?;
        for (found, old, new) in entities {
            let (file, text, position) = found.ok_or_else(|| Error::new(CANNOT))?;
            let (document, old, new) = (files[file].texts[text].edit(), Data::of(old)?, Data::of(new)?);
            match position {
                Some(position) => document.change_item("entities", position, &old, &new)?,
                None => document.change(&[], Some(&old), Some(&new))?,
            }
        }

        let files =
            files.iter().map(|file| Ok((file.path, file.to_bytes()?))).collect::<Result<Vec<_>, Error>>()?;
        let read = |path: &Path| {
            files
                .iter()
                .find(|file| file.0 == path)
                .map(|file| file.1.clone())
                .ok_or(io::ErrorKind::NotFound.into())
        };
        let edited =
            Self::open(&self.roots, registry, &self.limits, read).map_err(|error| error.context(CANNOT))?;
        if meaning(&edited.scene)? == meaning(scene)? { Ok(edited) } else { Err(Error::new(CANNOT)) }
    }
}

const CANNOT: &str = "this edit cannot be made in the scene's own files";

/// A file with the texts in it that can be edited.
struct OpenFile<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    model: Option<Properties<'a>>,
    texts: Vec<OpenText>,
}

struct OpenText {
    document: EditedText,
    /// The name of the glTF node whose entity it describes. Otherwise it is a scene.
    node: Option<String>,
    is_changed: bool,
}

impl<'a> OpenFile<'a> {
    fn new(path: &'a Path, bytes: &'a [u8], limits: &Limits) -> Result<Self, Error> {
        let name = path.display().to_string();
        let (model, texts) = match Format::from_path(path) {
            Some(format @ (Format::Ron | Format::Json)) => {
                (None, vec![(None, EditedText::new(&decode_text(&name, bytes)?, format == Format::Json)?)])
            }
            Some(format @ (Format::Gltf | Format::Glb)) => {
                let model = Properties::parse(&name, bytes, format, limits)?;
                let texts = model.documents()?;
                (Some(model), texts)
            }
            _ => (None, Vec::new()),
        };
        let texts = texts.into_iter().map(|(node, document)| OpenText { document, node, is_changed: false });
        Ok(Self { path, bytes, model, texts: texts.collect() })
    }

    fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        match &self.model {
            _ if !self.texts.iter().any(|text| text.is_changed) => Ok(self.bytes.to_vec()),
            Some(model) => {
                model.with(self.texts.iter().map(|text| text.is_changed.then(|| text.document.text())))
            }
            None => Ok(encode_like(self.bytes, &self.texts[0].document.text())),
        }
    }
}

impl OpenText {
    fn edit(&mut self) -> &mut EditedText {
        self.is_changed = true;
        &mut self.document
    }
}

/// Goes down through the tables that are merged from several files, and changes each entry in the file that has it.
fn change_definitions<'d>(
    files: &mut [OpenFile<'_>],
    path: &mut Vec<&'d str>,
    old: Option<&'d Data>,
    new: Option<&'d Data>,
) -> Result<(), Error> {
    const TABLES: [&str; 7] = ["declare", "maps", "prefabs", "actions", "relations", "resources", "bind"];
    if old == new {
        return Ok(());
    }
    if matches!(path[..], [] | ["declare", _]) || matches!(path[..], [key] if TABLES.contains(&key)) {
        let [old, new] = [old, new].map(|value| {
            if let Some(Data { kind: Kind::Record(members), .. }) = value { &members[..] } else { &[] }
        });
        let find = |members: &'d [(Located<String>, Data)], key: &Located<String>| {
            members.iter().find(|member| member.0 == *key).map(|member| &member.1)
        };
        for (key, _) in old.iter().chain(new.iter().filter(|(key, _)| find(old, key).is_none())) {
            path.push(key);
            change_definitions(files, path, find(old, key), find(new, key))?;
            path.pop();
        }
        return Ok(());
    }
    let mut scenes =
        Vec::from_iter(files.iter_mut().flat_map(|file| &mut file.texts).filter(|text| text.node.is_none()));
    let holder = scenes.iter().position(|text| text.document.has(path)).unwrap_or(0);
    scenes.get_mut(holder).ok_or_else(|| Error::new(CANNOT))?.edit().change(path, old, new)
}

/// Its file, its text there, and its place in `entities` unless the text is a glTF node's.
fn find_entity(files: &[OpenFile<'_>], entity: &Located<Template>) -> Option<(usize, usize, Option<usize>)> {
    let listed = entity.span.location().and_then(|at| {
        let file =
            files.iter().position(|file| file.model.is_none() && plain(at.file.as_ref()) == file.path)?;
        Some((file, 0, Some(files[file].texts.first()?.document.position("entities", &at)?)))
    });
    listed.or_else(|| {
        let name = entity.name.as_ref()?.as_str();
        let place =
            |file: &OpenFile<'_>| file.texts.iter().position(|text| text.node.as_deref() == Some(name));
        files.iter().enumerate().find_map(|(file, open)| Some((file, place(open)?, None)))
    })
}

/// The same for scenes that differ only in the order of their keys, or as RON does from its JSON twin.
fn meaning(scene: &Scene) -> Result<u64, Error> {
    fn sort(data: &mut Data) {
        match &mut data.kind {
            Kind::Record(members) => {
                members.sort_by(|one, other| one.0.as_str().cmp(&other.0));
                members.iter_mut().for_each(|member| sort(&mut member.1));
            }
            Kind::List(items) => items.iter_mut().for_each(sort),
            Kind::Tagged(_, inner) => sort(inner),
            _ => {}
        }
    }
    let (mut data, mut digest) = (Data::of(scene)?, Digest::default());
    sort(&mut data);
    data.digest(&mut digest);
    Ok(digest.finish())
}
