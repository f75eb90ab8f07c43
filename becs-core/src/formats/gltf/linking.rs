//! Linking a scene to its models, once all its files are merged.
//!
//! Entities join the nodes of their names, the keys `model` and `collider` become components, and the nodes that are
//! only the patterns of prefabs leave the entities.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use glam::{DQuat, DVec3};
use serde::Serialize;

use super::accessors::LazyBuffers;
use super::animations::Keyframes;
use super::container::Model;
use super::nodes::Tree;
use super::outline::Outline;
use super::placement::{Placer, set_at};
use super::pose::{Pose, WrittenPose};
use super::read::NodeEntities;
use super::{colliders, format_of, reference};
use crate::base::error::{Error, Warning};
use crate::base::text::{Span, shortened};
use crate::behavior::registry::GltfComponents;
use crate::data::{Data, Name, Table};
use crate::formats::folder::{Folder, folder_of, plain, portable};
use crate::model::scene::{Scene, Template};

pub(in crate::formats) struct ModelLinker<'a> {
    /// The folder of the file that was opened. Models are named from there.
    root: &'a Path,
    names: &'a GltfComponents,
    /// By name, in the order of reading. One that only the key `model` names has no slots.
    models: Vec<(String, NodeEntities)>,
    places: HashMap<String, usize>,
    /// How many more nodes and animations may be looked at for the lists in components.
    work_left: usize,
}

/// A model, and a node in it.
type NodePlace = (usize, usize);

/// See [`GltfComponents::model`].
#[derive(Serialize)]
struct ModelComponent<'a> {
    file: &'a str,
    node: &'a str,
    alone: bool,
    animations: Table<f32>,
    moves: Vec<Data>,
}

impl<'a> ModelLinker<'a> {
    pub fn new(root: &'a Path, names: &'a GltfComponents) -> Self {
        Self { root, names, models: Vec::new(), places: HashMap::new(), work_left: 0 }
    }

    /// Takes note of a file's scene, before that is merged in after so many entities.
    pub fn add(
        &mut self,
        path: &Path,
        scene: &mut Scene,
        nodes: Option<NodeEntities>,
        entities: usize,
    ) -> Result<(), Error> {
        let (root, own_name) = (self.root, nodes.as_ref().map(|_| name_from(self.root, path)));
        let rebased = |file: &str| match file {
            "" => Ok(own_name.clone().unwrap_or_default()),
            _ => portable(file).map(|file| name_from(root, &folder_of(path).join(file))),
        };
        for template in reference::templates_mut(scene) {
            if let Some(model) = &mut template.model {
                let (file, node) = reference::split(model);
                model.value = reference::join(&rebased(file).map_err(|error| model.blame(error))?, node);
            }
            if let Some((file, node, _)) = reference::of_component(template, self.names) {
                let (file, node) = (rebased(file)?, node.to_owned());
                reference::redirect(template, self.names, file, node);
            }
        }
        if let Some((name, mut nodes)) = own_name.zip(nodes) {
            nodes.slots.iter_mut().for_each(|slot| *slot += entities);
            self.places.insert(name.clone(), self.models.len());
            self.models.push((name, nodes));
        }
        Ok(())
    }

    pub fn link(mut self, mut scene: Scene, folder: &mut Folder<'_>) -> Result<Scene, Error> {
        self.work_left = folder.limits.scene_size;
        for template in reference::templates_mut(&mut scene) {
            self.open_model_of(template, folder)?;
        }
        let (mut nodes, mut is_gone) = (vec![None; scene.entities.len()], vec![false; scene.entities.len()]);
        self.find_nodes(&mut scene, &mut nodes, &mut is_gone);
        self.join_namesakes(&mut scene, &nodes, &mut is_gone);

        let placer = Placer::new(self.names, &scene, folder.limits);
        let prefabs = scene.prefabs.iter().map(|(name, prefab)| (prefab, &name.span, None));
        let entities =
            scene.entities.iter().zip(nodes).map(|(entity, node)| (&entity.value, &entity.span, node));
        let (mut changes, mut warning) = (Vec::new(), None);
        for (template, span, node) in prefabs.chain(entities) {
            let collider = self.collider_of(template, node, &placer)?;
            let model = self.model_of(template, node, &placer, &scene, &is_gone)?;
            if self.work_left == 0 && !self.models.is_empty() {
                warning.get_or_insert_with(|| too_many_animated(span));
            }
            changes.push((span.clone(), collider, model));
        }
        for (template, (span, collider, model)) in reference::templates_mut(&mut scene).zip(changes) {
            if let Some((name, component)) = self.names.model.zip(model) {
                set_at(template, span.clone(), name, &component)?;
            }
            if let Some((name, members)) = self.names.collider.zip(collider) {
                colliders::give(template, &span, name, members);
            }
        }
        scene.warnings.0.extend(warning);
        let mut is_gone = is_gone.into_iter();
        scene.entities.retain(|_| is_gone.next() == Some(false));
        Ok(scene)
    }

    /// Reads the model that a template names, and gives the name its file if it has none.
    fn open_model_of(&mut self, template: &mut Template, folder: &mut Folder<'_>) -> Result<(), Error> {
        // A converted scene has the component already, and plays without the file.
        let is_converted = reference::of_component(template, self.names).is_some();
        let Some(model) = &mut template.model else { return Ok(()) };
        let (file, node) = reference::split(model);
        let opened = match file {
            "" => self.model_with(node),
            _ => self.open(file, folder),
        };
        let (file, outline) = match opened {
            Ok(place) => (&self.models[place].0, &self.models[place].1.outline),
            Err(_) if is_converted => return Ok(()),
            Err(error) => return Err(model.blame(error)),
        };
        if !node.is_empty() && outline.find(node).is_none() {
            return Err(model.blame(Error::unknown(
                "node",
                node,
                outline.tree.nodes.iter().map(|node| &node.label),
            )));
        }
        model.value = reference::join(file, node);
        Ok(())
    }

    fn model_with(&self, node: &str) -> Result<usize, Error> {
        let included = self
            .models
            .iter()
            .map(|(_, model)| model)
            .enumerate()
            .filter(|(_, model)| !model.slots.is_empty());
        let labels =
            included.clone().flat_map(|(_, model)| &model.outline.tree.nodes).map(|node| &node.label);
        let mut places = included.filter_map(|(place, model)| model.outline.find(node).map(|_| place));
        places.next().ok_or_else(|| Error::unknown("node", node, labels))
    }

    fn open(&mut self, file: &str, folder: &mut Folder<'_>) -> Result<usize, Error> {
        if let Some(&place) = self.places.get(file) {
            return Ok(place);
        }
        let (path, limits) = (self.root.join(file), folder.limits);
        let (format, bytes) = (format_of(&path)?, folder.read_inside(&path)?);
        let model = Model::parse(&path.display().to_string(), &bytes, format, limits)?;
        let mut buffers = LazyBuffers::new(&model, &path, bytes.len(), folder);
        let outline =
            Outline::new(Tree::read(&model.json)?, &mut Keyframes::new(&model.json, &mut buffers, limits))?;
        self.places.insert(file.to_owned(), self.models.len());
        self.models.push((file.to_owned(), NodeEntities { outline, slots: Vec::new() }));
        Ok(self.models.len() - 1)
    }

    /// Says for each entity which node it is, or that it is only a pattern.
    fn find_nodes(&self, scene: &mut Scene, nodes: &mut [Option<NodePlace>], is_gone: &mut [bool]) {
        let (mut of_prefabs, mut warnings) = (reference::of_prefabs(scene), Vec::new());
        for (model, (file, NodeEntities { outline, slots })) in self.models.iter().enumerate() {
            let patterns = outline.tree.patterns(&of_prefabs.remove(file.as_str()).unwrap_or_default());
            for (place, (&slot, is_pattern)) in slots.iter().zip(patterns).enumerate() {
                (nodes[slot], is_gone[slot]) = ((!is_pattern).then_some((model, place)), is_pattern);
                let node = &outline.tree.nodes[place];
                if is_pattern && node.has_data {
                    let label = shortened(&node.label);
                    let message = format!(
                        "`becs` has no effect on `{label}`, which is part of a prefab's `model` and no entity"
                    );
                    warnings.push(Warning::new(message, &scene.entities[slot].span));
                }
            }
        }
        scene.warnings.0.extend(warnings);
    }

    /// Adds each entity that has a node's name to that node.
    fn join_namesakes(&mut self, scene: &mut Scene, nodes: &[Option<NodePlace>], is_gone: &mut [bool]) {
        let name_at =
            |scene: &Scene, slot: usize| scene.entities[slot].name.as_ref().map(|name| name.value.clone());
        let named = nodes.iter().enumerate().filter_map(|(slot, &node)| Some((node?, slot)));
        let named: HashMap<_, _> =
            named.filter_map(|(node, slot)| Some((name_at(scene, slot)?, (node, slot)))).collect();
        for slot in (0..nodes.len()).filter(|&slot| nodes[slot].is_none() && !named.is_empty()) {
            let namesake = name_at(scene, slot).filter(|_| !is_gone[slot]).and_then(|name| named.get(&name));
            let Some(&((model, place), node_slot)) = namesake else { continue };
            let over = std::mem::take(&mut scene.entities[slot]);
            scene.entities[node_slot].add(over.value);
            scene.entities[node_slot].span = over.span;
            self.models[model].1.outline.tree.nodes[place].has_data = true;
            is_gone[slot] = true;
        }
    }

    /// The model and the node that a key `model` names, if the file could be read.
    fn named(&self, model: &Name) -> Option<(usize, Option<usize>)> {
        let (file, node) = reference::split(model);
        let place = *self.places.get(file)?;
        Some((place, self.models[place].1.outline.find(node)))
    }

    /// What the key `collider` gives a template, if it has that and something to take the bounds of.
    fn collider_of(
        &self,
        template: &Template,
        node: Option<NodePlace>,
        placer: &Placer<'_>,
    ) -> Result<Option<Table<Data>>, Error> {
        let kind = placer.layers(template).find_map(|layer| layer.collider.as_ref());
        let Some((kind, component)) = kind.zip(self.names.collider) else { return Ok(None) };
        let (bounds, pose) = match (placer.layers(template).find_map(|layer| layer.model.as_ref()), node) {
            (Some(model), _) => {
                let Some((place, root)) = self.named(model) else { return Ok(None) };
                let no_mesh =
                    || Error::new(format!("`{}` has no mesh to take the bounds of", shortened(model)));
                let bounds =
                    self.models[place].1.outline.model_bounds(root).ok_or_else(|| kind.blame(no_mesh()))?;
                // Unturned, it is the same wherever the entity is and however large.
                let pose = Pose { translation: DVec3::ZERO, ..placer.pose(template, false) };
                let pose =
                    if pose.rotation == DQuat::IDENTITY { Pose { scale: DVec3::ONE, ..pose } } else { pose };
                (bounds.transformed(pose.matrix()), pose)
            }
            (None, Some((model, place))) => {
                let outline = &self.models[model].1.outline;
                let cube = || (!colliders::has_bounds(template, component)).then(|| outline.cube(place));
                let Some(bounds) = outline.node_bounds(place).or_else(cube) else { return Ok(None) };
                (bounds, outline.nodes[place].world)
            }
            _ => return Ok(None),
        };
        let is_written = |member: &str| placer.is_written(template, component, member);
        colliders::members(bounds, pose, kind.value, is_written).map(Some)
    }

    /// The component that says what a template is drawn from, if it needs one of its own.
    fn model_of(
        &mut self,
        template: &Template,
        node: Option<NodePlace>,
        placer: &Placer<'_>,
        scene: &Scene,
        is_gone: &[bool],
    ) -> Result<Option<Data>, Error> {
        let is_node_alone = placer.layers(template).all(|layer| layer.model.is_none());
        let own_node = node.filter(|_| is_node_alone).map(|(model, place)| (model, Some(place)));
        let named = template.model.as_ref().and_then(|model| self.named(model));
        let Some((model, root)) = named.or(own_node) else { return Ok(None) };
        let (file, NodeEntities { outline, slots }) = &self.models[model];

        // Only an entity that someone has given a map can play an animation.
        let may_play = !outline.animations.is_empty()
            && root.is_none_or(|root| !is_node_alone || outline.tree.nodes[root].has_data);
        let moved = if may_play && self.work_left > 0 { outline.moved_with(root) } else { Vec::new() };
        let work: usize = moved.iter().map(|&place| 1 + outline.nodes[place].animations.len()).sum();
        let ancestors = root.filter(|_| work > 0).map_or(0, |root| outline.nodes[root].depth);
        self.work_left = self.work_left.saturating_sub(work + ancestors);

        let animations =
            BTreeSet::from_iter(moved.iter().flat_map(|&place| &outline.nodes[place].animations));
        let animations: Table<_> =
            animations.into_iter().map(|&index| outline.animations[index].clone()).collect();
        if is_node_alone && animations.is_empty() && !root.is_some_and(|root| outline.nodes[root].is_seen) {
            return Ok(None);
        }
        let mut moves = Vec::new();
        for &place in
            moved.iter().filter(|&&place| is_node_alone && !outline.nodes[place].animations.is_empty())
        {
            let Some(entity) = scene.entities[slots[place]].name.as_ref().filter(|_| !is_gone[slots[place]])
            else {
                continue;
            };
            let mut rest = Data::of(&WrittenPose::from(outline.tree.nodes[place].pose))?;
            rest.merge(&Data::of(&Table::from_iter([("entity", entity)]))?);
            moves.push(rest);
        }
        let node = root.map_or("", |root| &outline.tree.nodes[root].label);
        Data::of(&ModelComponent { file, node, alone: is_node_alone, animations, moves }).map(Some)
    }
}

/// What a scene in the folder `root` calls the file at `path`.
fn name_from(root: &Path, path: &Path) -> String {
    plain(path.strip_prefix(root).unwrap_or(path)).to_string_lossy().replace('\\', "/")
}

fn too_many_animated(span: &Span) -> Warning {
    Warning::new(
        "later entities cannot play a model's animations: together they would move too many nodes (the limit `scene_size`)",
        span,
    )
}
