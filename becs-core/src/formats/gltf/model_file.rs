//! A whole model, for a renderer.

use std::io;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};

use super::accessors::{self, Buffers};
use super::animations::Keyframes;
use super::container::Model;
use super::json::{Json, integer};
use super::nodes::Tree;
use super::outline::Outline;
use super::{clips, format_of, uris};
use crate::base::error::{Error, Warning};
use crate::base::limits::Limits;
use crate::data::{Data, Kind};
use crate::formats::folder::{Embedded, Folder, Noting, Storage, folder_of};

/// A glTF model with its buffers and images: what a renderer draws from, and [`Scene::write_with_models`] packs.
///
/// Its files are read by the rules of [`Scene::open`]. One that cannot be read is an error only where it is used.
///
/// [`Scene::write_with_models`]: crate::Scene::write_with_models
/// [`Scene::open`]: crate::Scene::open
pub struct ModelFile {
    name: String,
    json: Data,
    pub(super) outline: Outline,
    pub(super) buffers: Vec<Result<Vec<u8>, Error>>,
    /// For each image that has a URI.
    pub(super) images: Vec<Option<Result<Vec<u8>, Error>>>,
    nodes: Vec<ModelNode>,
    warnings: Vec<Warning>,
    paths: Vec<PathBuf>,
}

/// A node of a [`ModelFile`]'s default scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelNode {
    /// What a scene calls it. No other has that name.
    pub name: String,
    /// Its place in the JSON's `nodes`.
    pub index: usize,
    /// Its parent's place in [`ModelFile::nodes`].
    pub parent: Option<usize>,
    /// Where it is at rest, in its parent's space.
    pub translation: Vec3,
    /// How it is turned then.
    pub rotation: Quat,
    /// How it is stretched then.
    pub scale: Vec3,
    /// How it moves, as in [`GltfComponents::clips`](crate::GltfComponents::clips).
    pub clips: Data,
    /// How its morph weights change, by animation: `interpolation`, `times`, and `values` with a number for each target.
    pub morph_clips: Data,
}

/// Buffers that have all been read, and the sum of their lengths.
struct ReadBuffers<'a>(&'a [Result<Vec<u8>, Error>], usize);

impl Buffers for ReadBuffers<'_> {
    fn bytes(&mut self, index: usize) -> Result<&[u8], Error> {
        self.0[index].as_deref().map_err(Error::clone)
    }

    fn bytes_read(&self) -> usize {
        self.1
    }
}

impl ModelFile {
    /// Reads the model that the scene in the file `scene` calls `name`.
    pub fn open(scene: impl AsRef<Path>, name: &str, limits: &Limits) -> Result<Self, Error> {
        let mut paths = Vec::new();
        let model = Self::read(
            scene.as_ref(),
            name,
            limits,
            &mut Noting((|path: &Path| paths.push(path.to_owned())).into()),
        )?;
        paths.retain(|path| path.is_file());
        paths.dedup();
        Ok(Self { paths, ..model })
    }

    /// Like [`open`](Self::open), for files that are not on disk.
    pub fn open_with(
        scene: impl AsRef<Path>,
        name: &str,
        limits: &Limits,
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        Self::read(scene.as_ref(), name, limits, &mut Embedded(read))
    }

    fn read(scene: &Path, name: &str, limits: &Limits, storage: &mut dyn Storage) -> Result<Self, Error> {
        let (path, mut folder) = (folder_of(scene).join(name), Folder::around(scene, limits, storage)?);
        let format = format_of(&path)?;
        let bytes = if path == scene { folder.read(&path) } else { folder.read_inside(&path) }?;
        let model = Model::parse(&path.display().to_string(), &bytes, format, limits)?;
        let list = |key| model.json.items(key).unwrap_or_default();
        let buffers = (0..list("buffers").len())
            .map(|index| Ok(accessors::fetch_buffer(&model, index, &path, &mut folder)?.into()));
        let buffers = Vec::from_iter(buffers);
        let images = list("images")
            .iter()
            .map(|image| Some(uris::fetch(image.member("uri")?, &path, &mut folder)))
            .collect();

        let mut stored =
            ReadBuffers(&buffers, buffers.iter().flatten().map(Vec::len).sum::<usize>() + bytes.len());
        let mut keys = Keyframes::new(&model.json, &mut stored, limits);
        let outline = Outline::new(Tree::read(&model.json)?, &mut keys)?;
        let mut warnings = Vec::new();
        let mut warn =
            |error: &Error| warnings.push(error.clone().context("animations are not drawn").into());
        let mut clips = clips::read(&mut keys).inspect_err(&mut warn).unwrap_or_default();
        let mut morphs = clips::read_morphs(&mut keys).inspect_err(&mut warn).unwrap_or_default();
        let nodes = outline.tree.nodes.iter().map(|node| {
            Ok(ModelNode {
                name: node.label.clone(),
                index: node.index,
                parent: node.parent,
                translation: node.pose.translation.as_vec3(),
                rotation: node.pose.rotation.as_quat(),
                scale: node.pose.scale.as_vec3(),
                clips: Data::of(&clips.remove(&node.index).unwrap_or_default())?,
                morph_clips: Data::of(&morphs.remove(&node.index).unwrap_or_default())?,
            })
        });
        let nodes = nodes.collect::<Result<_, Error>>()?;
        Ok(Self {
            name: name.to_owned(),
            json: model.json,
            outline,
            buffers,
            images,
            nodes,
            warnings,
            paths: Vec::new(),
        })
    }

    /// What the scene calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files on disk that it was read from.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Why animations are missing from its nodes.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Its JSON, as it was written.
    pub fn json(&self) -> &Data {
        &self.json
    }

    /// The nodes of its default scene. Parents come before their children.
    pub fn nodes(&self) -> &[ModelNode] {
        &self.nodes
    }

    /// The place in [`nodes`](Self::nodes) of the one that has this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.outline.find(name)
    }

    /// The places of the nodes that move when an animation is played on `root`, or on the whole model, in order. They are
    /// its subtree, and the skeletons of the skins there.
    ///
    /// # Panics
    /// If `root` is not a place in [`nodes`](Self::nodes).
    pub fn moved_with(&self, root: Option<usize>) -> Vec<usize> {
        self.outline.moved_with(root)
    }

    /// The numbers of an accessor whose elements have so many `lanes`: 1 to 4, or 16. It may be normalized, strided or sparse.
    ///
    /// # Errors
    /// If it has another type, more than `most` elements, or a fault.
    pub fn numbers(&self, accessor: usize, lanes: usize, most: usize) -> Result<Vec<f32>, Error> {
        let accessor = accessors::item(&self.json, "accessors", "accessor", &integer(accessor))?;
        match accessor.required::<usize>("count")? {
            count if count > most => {
                Err(accessor
                    .fault(format!("this accessor has {count} elements, and there is room for {most}")))
            }
            _ => accessors::unpack(&self.json, accessor, lanes, &mut ReadBuffers(&self.buffers, 0)),
        }
    }

    /// The bytes of an image's file.
    pub fn image(&self, index: usize) -> Result<&[u8], Error> {
        let image = accessors::item(&self.json, "images", "image", &integer(index))?;
        if let Some(bytes) = &self.images[index] {
            return bytes.as_deref().map_err(Error::clone);
        }
        let view = accessors::item(&self.json, "bufferViews", "buffer view", image.object("bufferView")?)?;
        let (buffer, range) = accessors::extent(&self.json, view)?;
        self.buffers[buffer]
            .as_deref()
            .map_err(Error::clone)?
            .get(range)
            .ok_or_else(|| accessors::past_its_buffer(view))
    }

    /// A warning about the part of the JSON at a pointer such as `/meshes/0`, which is named in it. It lies where the
    /// error does, or failing that, at that part.
    pub fn warning(&self, pointer: &str, error: Error) -> Warning {
        let mut part = &self.json;
        for step in pointer.split('/').skip(1) {
            let next = match &part.kind {
                Kind::List(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
                _ => part.member(step),
            };
            let Some(next) = next else { break };
            part = next;
        }
        error.context(pointer.trim_start_matches('/')).at(&part.span).into()
    }
}

impl std::fmt::Debug for ModelFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ModelFile").field(&self.name).finish()
    }
}
