//! From a scene to a program. Nothing here touches the world, so a failed load leaves it as it was.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hecs::{EntityBuilderClone, World};

use super::expand::Expander;
use super::patches::with_patches_applied;
use super::{PrefabDef, Program};
use crate::base::entity_ids::upcoming_ids;
use crate::base::error::{Error, Warning};
use crate::base::ids::{ComponentId, MapId, PrefabId};
use crate::base::limits::{Limit, Limits};
use crate::base::symbol::Symbol;
use crate::base::text::Span;
use crate::behavior::link::{self, Links, NameUse, SpawnMentions, TagUse};
use crate::behavior::registry::Registry;
use crate::data::{Data, Erased, Located, Name, Names, Table, ValueType};
use crate::model::input::{Actions, Input};
use crate::model::map::Node;
use crate::model::scene::Scene;

/// Each despawn looks at every relation.
const MOST_RELATIONS: usize = 256;

/// A scene that has passed every check, ready to be put into the world.
pub(crate) struct Loaded {
    pub program: Program,
    pub resources: Vec<Erased>,
    pub spawns: Vec<(PrefabDef, u64)>,
    pub warnings: Vec<Warning>,
}

/// Each path and call. A digest would not do, since it takes `0`, `false` and `None` for one value.
type OverridesAsText = Vec<(String, String)>;

/// What a load needs of the simulation.
#[derive(Clone, Copy)]
pub(crate) struct LoadContext<'a> {
    pub registry: &'a Arc<Registry>,
    pub limits: &'a Limits,
    /// Where the entities will go.
    pub world: &'a World,
    /// Adds what the engine keeps on each entity that has maps.
    pub add_state_component: fn(&mut EntityBuilderClone),
}

pub(crate) struct Loader<'a> {
    pub(super) registry: &'a Arc<Registry>,
    pub(super) limits: &'a Limits,
    pub(super) program: Program,
    pub(super) warnings: Vec<Warning>,
    pub(super) expander: Expander<'a>,
    /// Maps that work only as part of another, and why.
    pub(super) fragments: HashMap<String, Error>,
    pub(super) variants: HashMap<u64, MapId>,
    /// What these maps have become under these overrides.
    pub(super) overridden: HashMap<(Vec<MapId>, OverridesAsText), Vec<MapId>>,
    pub(super) prefabs: HashMap<&'a str, &'a crate::model::scene::Template>,
    pub(super) add_state_component: fn(&mut EntityBuilderClone),
    pub(super) bind: &'a Table<Names>,
    pub(super) bind_places: HashMap<&'a str, usize>,
    /// By map: each component that its calls require, and the first call that does.
    pub(super) requirements: HashMap<MapId, Vec<(ComponentId, Name)>>,
    pub(super) mentioned_tags: Vec<(TagUse, Located<Symbol>)>,
    pub(super) used_names: Vec<NameUse>,
    mentioned_maps: Vec<Name>,
    /// The calls that set fields of what they spawn.
    pub(super) spawners: Vec<(Name, SpawnMentions)>,
    /// The prefabs that any scene's patches name.
    pub(super) patched: HashSet<&'a str>,
    warned: HashSet<String>,
    /// The types of the events that set off the handler which is being loaded.
    pub(super) events: Vec<TypeId>,
}

impl Loader<'_> {
    /// Adds `scene` to a copy of `earlier`.
    pub fn load(scene: &Scene, earlier: &Program, context: LoadContext<'_>) -> Result<Loaded, Error> {
        let LoadContext { registry, limits, world, add_state_component } = context;
        let mut program = earlier.clone();
        program.declare(&scene.declare, registry)?;
        let registry = &program.registry(registry).clone();
        let (scene, context) =
            (&*with_patches_applied(scene, earlier, registry)?, LoadContext { registry, ..context });
        let mut written = std::mem::take(&mut program.written);
        add_definitions(&mut written, scene)?;
        let maps = earlier.parts.iter().chain(written.maps.iter()).map(|(name, node)| (name.as_str(), node));
        let maps = registry.parts_by_any_name().chain(maps).collect();
        let mut expander = Expander::new(&maps, registry, limits, earlier.size);
        expander.check_size(scene.maps.iter().map(|(name, _)| name))?;
        let expanded = scene.maps.iter().map(|(name, _)| Ok((name, expander.expand(name)?)));
        let expanded: Vec<_> = expanded.collect::<Result<_, Error>>()?;

        let included = includes_of(&written.maps);
        note_parts(&mut program.parts, registry, included.clone());

        let scene_names = Arc::make_mut(&mut program.scene_names);
        scene_names.tick_rate = tick_rate(scene, scene_names.tick_rate)?;
        scene_names.actions = Actions::new(&written.actions)?;
        scene_names.prefabs.extend(scene.prefabs.iter().map(|(name, _)| name.to_string()));
        scene_names
            .relations
            .extend(scene.relations.iter().map(|(name, &relation)| (Symbol::new(name), relation)));
        for event in scene.events.iter() {
            scene_names.events.insert(event.to_string());
        }
        for (name, root) in &expanded {
            scene_names.maps.insert(name.to_string());
            scene_names.groups.extend(root.group.iter().map(|group| group.to_string()));
            root.visit_paths(&mut Vec::new(), &mut |path| {
                scene_names.nodes.extend((0..path.len()).map(|start| path[start..].join("/")));
            });
        }
        name_entities(scene, world, limits, scene_names)?;
        Input::new(&scene_names.actions, &written.bindings)?;

        let mut loader = Loader {
            registry,
            limits,
            variants: program
                .maps
                .iter()
                .enumerate()
                .map(|(index, map)| (map.key, MapId::new(index)))
                .collect(),
            program,
            warnings: scene.warnings.0.clone(),
            expander,
            fragments: HashMap::new(),
            overridden: HashMap::new(),
            prefabs: written.prefabs.iter().map(|(name, prefab)| (name.as_str(), prefab)).collect(),
            add_state_component,
            bind: &written.bind,
            bind_places: written.bind.iter().map(|(tag, _)| tag.as_str()).zip(0..).collect(),
            requirements: HashMap::new(),
            mentioned_tags: Vec::new(),
            used_names: Vec::new(),
            mentioned_maps: Vec::new(),
            spawners: Vec::new(),
            patched: written
                .patches
                .iter()
                .flat_map(|patch| patch.prefabs.iter())
                .map(|(name, _)| name.as_str())
                .collect(),
            warned: HashSet::new(),
            events: Vec::new(),
        };
        loader.add_maps(expanded, &included)?;
        for (name, template) in scene.prefabs.iter() {
            let prefab = loader.prefab(name, template)?;
            loader.program.prefab_ids.insert(Symbol::new(name), PrefabId::new(loader.program.prefabs.len()));
            loader.program.prefabs.push(prefab);
        }
        let spawns =
            scene.entities.iter().map(|entities| Ok((loader.entities(entities)?, entities.how_many())));
        let spawns = spawns.collect::<Result<Vec<_>, Error>>()?;
        check_spawns(scene, &spawns, &loader.program, earlier, context)?;
        loader.lint_spawners();
        let resources = scene
            .resources
            .iter()
            .map(|(name, data)| loader.resource(name, data))
            .collect::<Result<_, _>>()?;
        for name in &loader.mentioned_maps {
            loader.map_named(name)?;
        }
        loader.settle_tags()?;
        loader.warn_of_undefined_names();
        loader.plan_copies()?;

        loader.program.size = loader.expander.size;
        let Loader { mut program, warnings, .. } = loader;
        (program.written, program.has_loaded) = (written, true);
        program.patched_resources.merge(scene.patched_resources(), |old, new| *old = new);
        program.note_source(scene, &spawns);
        Ok(Loaded { program, resources, spawns, warnings })
    }

    fn add_maps(&mut self, expanded: Vec<(&Name, Node)>, included: &HashSet<&str>) -> Result<(), Error> {
        for (name, root) in expanded {
            let (nodes, sites, warnings) =
                (self.program.nodes.len(), self.program.sites.len(), self.warnings.len());
            let added = self.add_map(name, root, Self::variant_key(name, &[]));
            // A map that others include may rely on their nodes and targets, and is judged as part of them.
            let is_part = included.contains(name.as_str());
            if is_part {
                for warning in self.warnings.drain(warnings..) {
                    self.warned.remove(&warning.to_string());
                }
            }
            match added {
                Ok(id) => self.program.map_ids.insert(Symbol::new(name), id),
                Err(error) if is_part => {
                    self.program.nodes.truncate(nodes);
                    self.program.sites.truncate(sites);
                    self.program.arguments.truncate(sites);
                    self.fragments.insert(name.to_string(), error);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(super) fn map_named(&self, name: &Name) -> Result<MapId, Error> {
        self.program.map_ids.find(name).ok_or_else(|| match self.fragments.get(name.as_str()) {
            Some(error) => error.clone().context(format!("`{name}` cannot be added by itself")),
            None if self.registry.parts_by_any_name().any(|(part, _)| part == name.as_str()) => {
                Error::new(format!("`{name}` is a ready-made part; add a map that includes it"))
                    .at(&name.span)
            }
            None => Error::unknown("map", name, &self.program.scene_names.maps).at(&name.span),
        })
    }

    fn resource(&mut self, name: &Name, data: &Data) -> Result<Erased, Error> {
        let (meta, codec) = self.registry.types.resource_named(name).map_err(|error| error.at(&name.span))?;
        self.linked_data(&data.span, || {
            if meta.declared.is_some() { codec.parse(data) } else { meta.parse(data, ValueType::parse) }
        })
    }

    /// Parses something that may hold handles.
    pub(super) fn linked<T>(
        &mut self,
        span: &Span,
        parse: impl FnOnce() -> Result<T, Error>,
    ) -> Result<(T, Links), Error> {
        let (value, mut links) =
            link::linked(&self.registry.types, &self.program.scene_names, parse).map_err(|e| e.at(span))?;
        self.mentioned_maps.append(&mut links.maps);
        self.mentioned_tags.append(&mut links.tags);
        self.used_names.append(&mut links.names);
        Ok((value, links))
    }

    /// Parses a component or a resource, where there is no call for a field to be bound to.
    pub(super) fn linked_data<T>(
        &mut self,
        span: &Span,
        parse: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (value, links) = self.linked(span, parse)?;
        links.check_is_data().map(|()| value).map_err(|error| error.at(span))
    }

    /// Warns once, however many maps include the place.
    pub(super) fn warn(&mut self, message: String, span: &Span) {
        let warning = Warning::new(message, span);
        if self.warned.insert(warning.to_string()) {
            self.warnings.push(warning);
        }
    }
}

fn add_definitions(written: &mut Scene, scene: &Scene) -> Result<(), Error> {
    fn add<T: Clone>(what: &str, known: &mut Table<T>, new: &Table<T>) -> Result<(), Error> {
        let taken: HashSet<_> = known.iter().map(|(name, _)| name.as_str()).collect();
        if let Some((name, _)) = new.iter().find(|(name, _)| taken.contains(name.as_str())) {
            return Err(Error::new(format!("the {what} `{name}` is already loaded")).at(&name.span));
        }
        known.0.extend_from_slice(&new.0);
        Ok(())
    }

    Scene::check_version(scene.version)?;
    if let Some(file) = scene.include.first() {
        return Err(Error::new("a scene that includes files must be read with `Scene::open`").at(&file.span));
    }
    written.events.extend_from_slice(&scene.events);
    written.bindings.merge(scene.bindings.clone());
    written.add_bound(scene.bind.clone());
    add("action", &mut written.actions, &scene.actions)?;
    add("relation", &mut written.relations, &scene.relations)?;
    if let Some((name, _)) = written.relations.iter().nth(MOST_RELATIONS) {
        return Err(Error::new(format!("there can be {MOST_RELATIONS} relations")).at(&name.span));
    }
    written.patches.extend_from_slice(&scene.patches);
    add("map", &mut written.maps, &scene.maps)?;
    add("prefab", &mut written.prefabs, &scene.prefabs)
}

/// Adds the parts that are included, and those that they include.
fn note_parts<'a>(parts: &mut Table<Node>, registry: &'a Registry, mut included: HashSet<&'a str>) {
    while let Some((name, root)) =
        registry.parts_by_any_name().find(|(name, _)| included.contains(name) && parts.get(name).is_none())
    {
        collect_includes(root, &mut included);
        parts.insert(name, root.clone());
    }
}

fn includes_of(maps: &Table<Node>) -> HashSet<&str> {
    let mut included = HashSet::new();
    maps.iter().for_each(|(_, root)| collect_includes(root, &mut included));
    included
}

/// `earlier` is 0 before the first load.
fn tick_rate(scene: &Scene, earlier: u32) -> Result<u32, Error> {
    let Some(rate) = &scene.tick_rate else {
        return Ok(if earlier == 0 { link::DEFAULT_TICK_RATE } else { earlier });
    };
    match rate.value {
        0 => Err(Error::new("`tick_rate` must be at least 1").at(&rate.span)),
        value if earlier == 0 || value == earlier => Ok(value),
        _ => {
            Err(Error::new(format!("the simulation already runs at {earlier} ticks a second")).at(&rate.span))
        }
    }
}

fn collect_includes<'a>(node: &'a Node, included: &mut HashSet<&'a str>) {
    included.extend(node.include.iter().map(|name| name.as_str()));
    for child in node.rules().flat_map(|(_, children)| children.iter()) {
        collect_includes(child, included);
    }
}

/// Sees that the scene's entities have room, and that their owners will be there.
fn check_spawns(
    scene: &Scene,
    spawns: &[(PrefabDef, u64)],
    program: &Program,
    earlier: &Program,
    context: LoadContext<'_>,
) -> Result<(), Error> {
    let LoadContext { registry, limits, world, .. } = context;
    let gone: HashSet<_> =
        earlier.scene_names.entities.values().filter(|&&entity| !world.contains(entity)).collect();
    let mut bytes = registry.types.bytes_of(world);
    for (written, (prefab, count)) in scene.entities.iter().zip(spawns).filter(|(_, (_, count))| *count > 0) {
        prefab.check_owners(&program.scene_names, |owner| !gone.contains(&owner))?;
        bytes = bytes.saturating_add(prefab.bytes.saturating_mul(*count));
        if bytes > limits.world_bytes {
            let cause = format!("the entities would take more than {} bytes", limits.world_bytes);
            return Err(Error::new(cause)
                .past(Limit::WorldBytes)
                .at(written.count.as_ref().map_or(&written.span, |count| &count.span)));
        }
    }
    Ok(())
}

/// Works out the ids that the named entities are going to get, so that anything can refer to them.
fn name_entities(
    scene: &Scene,
    world: &World,
    limits: &Limits,
    scene_names: &mut link::SceneNames,
) -> Result<(), Error> {
    let upcoming = upcoming_ids(world);
    let mut spawned = 0_u64;
    for entities in &scene.entities {
        let total = spawned.saturating_add(entities.how_many());
        if total.saturating_add(world.len().into()) > limits.entities.into() {
            let cause = format!("there would be more than {} entities", limits.entities);
            return Err(Error::new(cause)
                .past(Limit::Entities)
                .at(entities.count.as_ref().map_or(&entities.span, |count| &count.span)));
        }
        if let Some(name) = &entities.name {
            let refuse = |cause: String| Err(Error::new(cause).at(&name.span));
            if entities.how_many() != 1 {
                return refuse(format!(
                    "`{name}` names {} entities, and a name is for one",
                    entities.how_many()
                ));
            }
            if link::RESERVED_ENTITY_NAMES.contains(&name.as_str()) {
                return refuse(format!(
                    "`{name}` has a meaning of its own in arguments, and cannot name an entity"
                ));
            }
            if scene_names.entities.insert(name.to_string(), upcoming(spawned as u32)).is_some() {
                return refuse(format!("two entities are named `{name}`"));
            }
        }
        spawned = total;
    }
    Ok(())
}
