//! Applying a scene's patches to its definitions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::expand::path_matches;
use super::prefabs::is_given;
use crate::base::error::Error;
use crate::behavior::registry::Registry;
use crate::data::{Data, Name, Table};
use crate::load::Program;
use crate::model::map::{Children, Node, Overrides, Rule};
use crate::model::scene::{MapPatch, Patch, PrefabPatch, Scene, Template};

/// The scene with its patches made. In their place is one that changes nothing, and names the prefabs and resources
/// that they changed: a reload brings those changes to the running game.
pub(super) fn with_patches_applied<'s>(
    scene: &'s Scene,
    earlier: &Program,
    registry: &Registry,
) -> Result<Cow<'s, Scene>, Error> {
    if scene.patches.is_empty() {
        return Ok(Cow::Borrowed(scene));
    }
    let mut patched = Scene { patches: Vec::new(), ..scene.clone() };
    let (maps, prefabs) = (Definitions::of("map", &scene.maps), Definitions::of("prefab", &scene.prefabs));
    for patch in &scene.patches {
        for (name, changes) in patch.maps.iter() {
            patch_map(name, &mut patched.maps.0[maps.find(name, &earlier.written.maps)?].1, changes)?;
        }
        for (name, changes) in patch.prefabs.iter() {
            patch_prefab(
                name,
                &mut patched.prefabs.0[prefabs.find(name, &earlier.written.prefabs)?].1,
                changes,
            )?;
        }
        for (name, changes) in patch.resources.iter() {
            let (_, codec) = registry.types.resource_named(name).map_err(|error| error.at(&name.span))?;
            if patched.resources.get(name).is_none() {
                if earlier.has_loaded {
                    let cause = format!(
                        "the resource `{name}` is already loaded; lay this scene over the game's, and reload"
                    );
                    return Err(Error::new(cause).at(&name.span));
                }
                patched.resources.insert(name.clone(), codec.write(&*codec.fresh())?);
            }
            patched
                .resources
                .get_mut(name)
                .into_iter()
                .filter(|_| *changes != Data::default())
                .for_each(|value| value.merge(changes));
        }
    }
    let prefabs = scene
        .patches
        .iter()
        .flat_map(|patch| patch.prefabs.iter())
        .map(|(name, _)| (name.clone(), PrefabPatch::default()));
    let resources = scene
        .patches
        .iter()
        .flat_map(|patch| patch.resources.iter())
        .map(|(name, _)| (name.clone(), Data::default()));
    patched.patches.push(Patch {
        prefabs: prefabs.collect(),
        resources: resources.collect(),
        ..Patch::default()
    });
    Ok(Cow::Owned(patched))
}

impl Scene {
    /// The values of the resources that its patches name.
    pub(super) fn patched_resources(&self) -> Table<Data> {
        let is_patched = |name: &Name| self.patches.iter().any(|patch| patch.resources.get(name).is_some());
        self.resources
            .iter()
            .filter(|(name, _)| is_patched(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }
}

/// Where each definition is in its table.
struct Definitions<'s> {
    what: &'static str,
    places: BTreeMap<&'s str, usize>,
}

impl<'s> Definitions<'s> {
    fn of<T>(what: &'static str, table: &'s Table<T>) -> Self {
        Self { what, places: table.iter().map(|(name, _)| name.as_str()).zip(0..).collect() }
    }

    fn find<T>(&self, name: &Name, loaded: &Table<T>) -> Result<usize, Error> {
        let error = || match loaded.get(name) {
            Some(_) => Error::new(format!(
                "the {} `{name}` is already loaded; lay this scene over its own, and reload",
                self.what
            )),
            None => Error::unknown(self.what, name, self.places.keys()),
        };
        self.places
            .get(name.as_str())
            .copied()
            .ok_or_else(|| error().context("a patch matches nothing").at(&name.span))
    }
}

fn patch_prefab(name: &Name, prefab: &mut Template, patch: &PrefabPatch) -> Result<(), Error> {
    let PrefabPatch { remove_components, remove_maps, components, set, maps, with } = patch;
    let lacks = |what: &str, own: &Name| {
        Error::new(format!("the prefab `{name}` has no {what} `{own}` of its own to remove")).at(&own.span)
    };
    let is_of = |path: &Name, component: &Name| path.split('.').next() == Some(component);
    for component in remove_components {
        prefab.components.remove(component).ok_or_else(|| lacks("component", component))?;
        prefab.set.0.retain(|(path, _)| !is_of(path, component));
    }
    for map in remove_maps {
        let place = prefab.maps.iter().position(|own| own == map).ok_or_else(|| lacks("map", map))?;
        prefab.maps.remove(place);
    }
    for (component, value) in components.iter() {
        prefab.set.0.retain(|(path, _)| !(is_of(path, component) && is_given(path, value)));
    }
    prefab.components.merge(components.clone(), |(_, own), (_, value)| own.merge(&value));
    prefab.set.merge(set.clone(), |own, new| *own = new);
    prefab.maps.extend_from_slice(maps);
    add_overrides(&mut prefab.with, with);
    Ok(())
}

fn add_overrides(own: &mut Overrides, more: &Overrides) {
    own.merge(more.clone(), |(_, calls), (_, more)| calls.extend(more));
}

fn patch_map(name: &Name, root: &mut Node, patch: &MapPatch) -> Result<(), Error> {
    let MapPatch { remove, replace, merge, before, with } = patch;
    for path in remove {
        let (siblings, place) = siblings_of(name, root, path)?;
        siblings.remove(place);
    }
    for (path, new) in replace.iter() {
        let way = find(name, root, path)?;
        let node = descend(root, &way);
        *node = Node { name: new.name.clone().or(node.known_as().cloned()), ..new.clone() };
    }
    for (path, more) in merge.iter() {
        let way = find(name, root, path)?;
        let node = descend(root, &way);
        node.name = more.name.clone().or(node.known_as().cloned());
        node.absorb(more, |children| Ok(children.to_vec()))?;
        node.include.extend_from_slice(&more.include);
        add_overrides(&mut node.with, &more.with);
    }
    for (path, new) in before.iter() {
        let (siblings, place) = siblings_of(name, root, path)?;
        siblings.splice(place..place, new.iter().cloned());
    }
    add_overrides(&mut root.with, with);
    Ok(())
}

/// The positions of the children on the way to the one node that `path` names.
fn find(map: &Name, root: &Node, path: &Name) -> Result<Vec<usize>, Error> {
    fn visit<'n>(
        node: &'n Node,
        names: Vec<&'n str>,
        way: Vec<usize>,
        named: &mut Vec<(Vec<&'n str>, Vec<usize>)>,
    ) {
        for (place, child) in node.children().iter().flat_map(|(_, children)| children.iter()).enumerate() {
            let names =
                Vec::from_iter(names.iter().copied().chain(child.known_as().map(|name| name.as_str())));
            let way = [&way[..], &[place]].concat();
            named.extend(child.known_as().map(|_| (names.clone(), way.clone())));
            visit(child, names, way, named);
        }
    }
    let mut named = vec![(vec![map.as_str()], Vec::new())];
    visit(root, vec![map.as_str()], Vec::new(), &mut named);
    let mut matches = named.iter().filter(|(names, _)| path_matches(path, names.iter().copied()));
    let error = match (matches.next(), matches.next()) {
        (Some((_, way)), None) => return Ok(way.clone()),
        (Some((one, _)), Some((other, _))) => Error::new(format!(
            "`{path}` could be `{}` or `{}`; write more of the path",
            one.join("/"),
            other.join("/")
        )),
        (None, _) => Error::unknown("node", path, named.iter().filter_map(|(names, _)| names.last()))
            .context(format!("a patch of `{map}` matches nothing")),
    };
    Err(error.at(&path.span))
}

fn descend<'n>(root: &'n mut Node, way: &[usize]) -> &'n mut Node {
    way.iter().fold(root, |node, &place| node.children_mut().nth(place).expect("it was found there"))
}

fn siblings_of<'n>(map: &Name, root: &'n mut Node, path: &Name) -> Result<(&'n mut Children, usize), Error> {
    let mut way = find(map, root, path)?;
    let place = way.pop().ok_or_else(|| {
        Error::new(format!("`{path}` is the map's root, which has no siblings")).at(&path.span)
    })?;
    let parent = descend(root, &way);
    let rule = parent.children().map_or(Rule::States, |(rule, _)| rule);
    Ok((parent.slot(rule).get_or_insert_default(), place))
}
