//! A scene and its models in one file.
//!
//! `Scene::write` leaves the models out, and `Scene::write_with_models` takes them in. Both need the registry, because
//! it says which components place a node. For components of your own, call `Registry::gltf_components`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::container::Model;
use super::extras::{self, Export};
use super::json::{Json, integer, text};
use super::model_file::ModelFile;
use super::nodes::FreeNames;
use super::write::{self, Attaching};
use super::{format_of, joining, reference};
use crate::base::disk::write_file;
use crate::base::error::{Error, Warning};
use crate::base::limits::Limits;
use crate::behavior::link::RESERVED_ENTITY_NAMES;
use crate::behavior::registry::{GltfComponents, Registry};
use crate::data::Data;
use crate::formats::Format;
use crate::model::scene::Scene;

impl Scene {
    /// The models that its prefabs and entities are drawn from, by the names that [`ModelFile::open`] takes.
    pub fn model_files(&self, registry: &Registry) -> Vec<String> {
        let uses = reference::templates(self)
            .filter_map(|template| reference::of_component(template, &registry.gltf_components));
        let mut seen = HashSet::new();
        uses.map(|(file, ..)| file).filter(|file| seen.insert(*file)).map(str::to_owned).collect()
    }

    /// Writes a `.glb` or `.gltf` that holds the scene and those of `models` that it uses, and so needs no other file.
    ///
    /// The warnings name what could not be taken in: a model that stays a file of its own, an image, or an extension.
    pub fn write_with_models(
        &self,
        path: impl AsRef<Path>,
        models: &[ModelFile],
        registry: &Registry,
    ) -> Result<Vec<Warning>, Error> {
        let (bytes, warnings) = self.to_bytes(format_of(path.as_ref())?, models, registry)?;
        write_file(path.as_ref(), bytes).map(|()| warnings)
    }

    /// The scene as a file in memory. glTF and GLB take in `models`, as with [`write_with_models`](Self::write_with_models).
    pub fn to_bytes(
        &self,
        format: Format,
        models: &[ModelFile],
        registry: &Registry,
    ) -> Result<(Vec<u8>, Vec<Warning>), Error> {
        if !format.is_model() {
            return Ok((self.to_text(format)?.into_bytes(), Vec::new()));
        }
        let (names, mut packer) = (&registry.gltf_components, ModelPacker::new(self));
        for (model, role) in roles(self, models, names) {
            let stored = packer.binary.len();
            if let Err(error) = packer.add(model, role) {
                packer.binary.truncate(stored);
                packer
                    .warnings
                    .push(error.context(format!("`{}` stays a file of its own", model.name())).into());
            }
        }
        let scene = packer.redirected(names);
        let mut json = packer.json.unwrap_or_else(|| Model::empty().json);
        joining::finish(&mut json, &packer.binary);
        write::embed(&scene, &mut json, Attaching::ToOwnNodes, names, &Limits::default())?;
        Ok((Model::with_binary(json, &packer.binary).to_bytes(format)?, packer.warnings))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ModelRole {
    /// Its nodes are entities.
    Included,
    /// It is there for the key `model`. Its nodes go below one more, which stands for the whole file.
    Library,
}

/// The included come first. One whose nodes are entities is a library as well if it is also drawn whole.
fn roles<'m>(
    scene: &Scene,
    models: &'m [ModelFile],
    names: &GltfComponents,
) -> Vec<(&'m ModelFile, ModelRole)> {
    let uses = reference::templates(scene).filter_map(|template| reference::of_component(template, names));
    let uses: HashSet<_> = uses.map(|(file, node, alone)| (file, node.is_empty(), alone)).collect();
    let mut roles = BTreeSet::new();
    for (place, model) in models.iter().enumerate() {
        let is_used = |whole, alone| uses.contains(&(model.name(), whole, alone));
        let is_included = is_used(false, true);
        roles.extend(is_included.then_some((ModelRole::Included, place)));
        roles.extend(
            (is_used(true, false) || is_used(false, false) && !is_included)
                .then_some((ModelRole::Library, place)),
        );
    }
    roles.into_iter().map(|(role, place)| (&models[place], role)).collect()
}

struct ModelPacker<'a> {
    scene: &'a Scene,
    json: Option<Data>,
    binary: Vec<u8>,
    /// The names of entities that no node has yet. No other node may get them.
    entity_names: HashSet<&'a str>,
    node_names: FreeNames,
    animation_names: FreeNames,
    /// By file and node: what that is called in the result.
    renamed: HashMap<(&'a str, &'a str), String>,
    warnings: Vec<Warning>,
}

impl<'a> ModelPacker<'a> {
    fn new(scene: &'a Scene) -> Self {
        let entity_names: HashSet<_> =
            scene.entities.iter().filter_map(|entity| Some(entity.name.as_ref()?.as_str())).collect();
        let node_names = FreeNames::without(entity_names.iter().chain(&RESERVED_ENTITY_NAMES).copied());
        Self {
            scene,
            json: None,
            binary: Vec::new(),
            entity_names,
            node_names,
            animation_names: FreeNames::default(),
            renamed: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    fn add(&mut self, model: &'a ModelFile, role: ModelRole) -> Result<(), Error> {
        let lost = if self.json.is_some() { joining::lost_extensions(model.json())? } else { Vec::new() };
        let mut json = joining::inline(model, &mut self.binary)?;
        let unread = model.images.iter().flatten().filter_map(|image| image.as_ref().err());
        self.warnings.extend(unread.map(|error| error.clone().context("an image is left out").into()));
        let lost =
            lost.iter().map(|name| format!("{name} is left out, since this model is joined to another"));
        self.warnings.extend(lost.map(|message| Warning::new(message, &model.json().span)));

        self.name_animations(model, &mut json)?;
        self.name_nodes(model, role, &mut json);
        let mut roots =
            Vec::from_iter(model.nodes().iter().filter(|node| node.parent.is_none()).map(|node| node.index));
        let listed = BTreeSet::from_iter(roots.iter().copied());
        json.items_mut("nodes").iter_mut().for_each(|node| write::unlink(node, "children", &listed));
        if role == ModelRole::Library {
            roots = vec![self.add_library_node(model, &roots, &mut json)?];
        }

        let Some(whole) = &mut self.json else {
            let kept = model.outline.tree.scene.filter(|_| role == ModelRole::Included);
            if kept.is_none() {
                *json.items_mut("scenes") = vec![Data::default()];
            }
            *json.slot("scene") = integer(kept.unwrap_or(0));
            *json.items_mut("scenes")[kept.unwrap_or(0)].items_mut("nodes") =
                roots.into_iter().map(integer).collect();
            self.json = Some(json);
            return Ok(());
        };
        let (home, offset) = (whole.required::<usize>("scene")?, whole.items("nodes")?.len());
        whole.items_mut("scenes")[home]
            .items_mut("nodes")
            .extend(roots.into_iter().map(|root| integer(offset + root)));
        joining::append(whole, json)
    }

    /// Two models may each have a `Walk`, and editors keep only one of a name.
    fn name_animations(&mut self, model: &ModelFile, json: &mut Data) -> Result<(), Error> {
        for (animation, (name, _)) in json.items_mut("animations").iter_mut().zip(&model.outline.animations) {
            let free = self.animation_names.take(name);
            if free != *name {
                extras::write(animation, extras::NAME, name.clone())?;
            }
            *animation.slot("name") = text(free);
        }
        Ok(())
    }

    /// A node that is an entity keeps its name, and the others make way.
    fn name_nodes(&mut self, model: &'a ModelFile, role: ModelRole, json: &mut Data) {
        let tree = &model.outline.tree;
        let patterns =
            tree.patterns(&reference::of_prefabs(self.scene).remove(model.name()).unwrap_or_default());
        for (node, is_pattern) in tree.nodes.iter().zip(patterns) {
            let is_entity = role == ModelRole::Included && !is_pattern;
            let own =
                node.entity.name.as_ref().filter(|name| is_entity && self.entity_names.remove(name.as_str()));
            let name = own.map_or_else(|| self.node_names.take(&node.label), |name| name.value.clone());
            let written = &mut json.items_mut("nodes")[node.index];
            *written.slot("name") = text(name.as_str());
            if role == ModelRole::Library {
                [extras::DATA, extras::EXPORT].into_iter().for_each(|key| extras::remove(written, key));
            }
            self.renamed.entry((model.name(), &node.label)).or_insert(name);
        }
    }

    /// Returns its index.
    fn add_library_node(
        &mut self,
        model: &'a ModelFile,
        roots: &[usize],
        json: &mut Data,
    ) -> Result<usize, Error> {
        let name = self.node_names.take(model.name().rsplit('/').next().unwrap_or_default());
        let mut node = Data::default();
        *node.slot("name") = text(name.as_str());
        roots.iter().for_each(|&root| node.items_mut("children").push(integer(root)));
        extras::write(
            &mut node,
            extras::EXPORT,
            Data::of(&Export { library: true, ..Export::default() })?.to_string(),
        )?;
        json.items_mut("nodes").push(node);
        self.renamed.insert((model.name(), ""), name);
        Ok(json.items("nodes")?.len() - 1)
    }

    /// The scene, with what it took from the models that were added taken from its own file.
    fn redirected(&self, names: &GltfComponents) -> Scene {
        let mut scene = self.scene.clone();
        for template in reference::templates_mut(&mut scene) {
            let used = reference::of_component(template, names);
            let Some(node) = used.and_then(|(file, node, _)| self.renamed.get(&(file, node)).cloned()) else {
                continue;
            };
            match template.model.as_mut().zip(names.model) {
                Some((model, component)) => {
                    model.value = reference::join("", &node);
                    template.components.remove(component);
                }
                None => reference::redirect(template, names, String::new(), node),
            }
        }
        scene
    }
}
