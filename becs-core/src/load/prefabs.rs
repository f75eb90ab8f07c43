//! Loading prefabs and entities.

use hecs::{Entity, EntityBuilderClone};

use super::{Loader, PrefabDef, Setting};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::ids::{ComponentId, MapId, PrefabId};
use crate::base::limits::Limit;
use crate::base::symbol::Symbol;
use crate::behavior::args::ValueSource;
use crate::behavior::link::{Bound, SceneNames};
use crate::data::{Data, Kind, Located, Name, bytes_of_names, size_of_bytes};
use crate::model::map::{Call, Node};
use crate::model::scene::Template;
use crate::storage::Datum;

/// A template together with the prefabs that it is based on.
#[derive(Default)]
struct Flattened<'t> {
    components: Vec<(ComponentId, Data)>,
    settings: Vec<WrittenSetting<'t>>,
    maps: Vec<&'t Name>,
    overrides: Vec<(&'t Name, &'t Call)>,
    supplied: Vec<ComponentId>,
    /// Each relation, and the owner's name.
    owners: Vec<(&'t Name, &'t Name)>,
    is_patched: bool,
}

/// One entry of a `set`, with its field looked up.
struct WrittenSetting<'t> {
    path: &'t Name,
    component: ComponentId,
    bound: Bound,
    value: &'t Data,
}

impl<'t> Flattened<'t> {
    fn add_map(&mut self, map: &'t Name, limit: usize) -> Result<(), Error> {
        if self.maps.len() == limit {
            let cause = format!("more than {limit} maps on one entity");
            return Err(Error::new(cause).past(Limit::MapsPerEntity).at(&map.span));
        }
        if self.maps.contains(&map) {
            return Err(Error::new(format!("the map `{map}` is added twice")).at(&map.span));
        }
        self.maps.push(map);
        Ok(())
    }
}

impl Template {
    pub(crate) fn how_many(&self) -> u64 {
        self.count.as_deref().copied().unwrap_or(1)
    }

    /// What is copied for each template that starts from this one.
    fn bytes(&self) -> usize {
        let values = self.components.iter().chain(self.set.iter());
        let values = values.map(|(name, value)| bytes_of_names([name]) + value.bytes());
        let overrides = self.with.iter().flat_map(|(path, calls)| calls.iter().map(move |call| (path, call)));
        let overrides = overrides.map(|(path, call)| bytes_of_names([path]) + call.bytes());
        let names =
            self.maps.iter().chain(&self.supplied).chain(self.relations.iter().map(|(_, owner)| owner));
        bytes_of_names(names) + values.chain(overrides).sum::<usize>()
    }
}

impl PrefabDef {
    /// Whether a spawn of it will have a component.
    pub fn has(&self, component: ComponentId) -> bool {
        self.components.contains(&component) || self.supplied.contains(&component)
    }

    pub fn check_owners(
        &self,
        scene_names: &SceneNames,
        exists: impl Fn(Entity) -> bool,
    ) -> Result<(), Error> {
        let Some((relation, owner)) = self.owners.iter().find(|(_, owner)| !exists(owner.value)) else {
            return Ok(());
        };
        let name = scene_names
            .entities
            .iter()
            .find(|&(_, &named)| named == owner.value)
            .map_or("", |(name, _)| name);
        Err(Error::new(format!("`{name}` is gone, so it can have no member in `{relation}`")).at(&owner.span))
    }
}

impl<'a> Loader<'a> {
    pub(super) fn prefab(&mut self, name: &Name, template: &Template) -> Result<PrefabDef, Error> {
        let for_entities = template
            .name
            .as_ref()
            .map(|name| &name.span)
            .or(template.count.as_ref().map(|count| &count.span));
        if let Some(span) = for_entities {
            return Err(Error::new("`name` and `count` belong to `entities`, not to a prefab").at(span));
        }
        let prefab = self.template(template, Some(&format!("the prefab `{name}`")))?;
        let (id, is_patched) = (
            Some(PrefabId::new(self.program.prefabs.len())),
            prefab.is_patched || self.patched.contains(name.as_str()),
        );
        Ok(PrefabDef { id, name: Symbol::new(name), is_patched, ..prefab })
    }

    pub(super) fn entities(&mut self, template: &Located<Template>) -> Result<PrefabDef, Error> {
        let what = template.name.as_ref().map_or_else(|| "an entity".to_owned(), |name| format!("`{name}`"));
        // What only the prefab lacks has been said of the prefab.
        let entities = self
            .template(template, (template.prefab.is_none() || !template.maps.is_empty()).then_some(&what))?;
        if let Some(&missing) = entities.supplied.first().filter(|_| template.how_many() > 0) {
            let name = self.registry.types.component(missing).name();
            return Err(
                Error::new(format!("{what} must be given `{name}`, which is `supplied`")).at(&template.span)
            );
        }
        let collider = self
            .registry
            .gltf_components
            .collider
            .and_then(|name| self.registry.types.component_named(name).ok());
        if template.how_many() > 0
            && self.wants_bounds(template)
            && !collider.is_some_and(|collider| entities.has(collider))
        {
            let cause = format!(
                "{what} has `collider`, and no glTF node or `model` to take the bounds of was opened with it"
            );
            return Err(Error::new(cause).at(&template.span));
        }
        Ok(PrefabDef {
            id: template.prefab.as_ref().and_then(|name| self.program.prefab_ids.find(name)),
            ..entities
        })
    }

    fn template(&mut self, template: &Template, lint_as: Option<&str>) -> Result<PrefabDef, Error> {
        self.check_model(template)?;
        let (mut flat, earlier_tags) = (self.flatten(template)?, self.mentioned_tags.len());
        let mut bundle = EntityBuilderClone::new();
        for (id, data) in &flat.components {
            self.linked_data(&data.span, || self.registry.types.component(*id).parse(data, &mut bundle))?;
        }
        let present = Vec::from_iter(flat.components.iter().map(|&(id, _)| id));
        for name in self.bound_maps(earlier_tags) {
            if !flat.maps.contains(&name) {
                flat.add_map(name, self.limits.maps_per_entity)?;
            }
        }
        let settings =
            flat.settings.iter().map(|setting| self.setting(setting, &present)).collect::<Result<_, _>>()?;
        let maps = self.variants(&flat)?;
        if !maps.is_empty() {
            (self.add_state_component)(&mut bundle);
        }
        let owners = flat
            .owners
            .iter()
            .map(|&(relation, owner)| self.owner(relation, owner))
            .collect::<Result<_, _>>()?;
        flat.supplied.retain(|id| !present.contains(id));
        let bytes = flat.components.iter().map(|(id, data)| {
            let stored = self.registry.types.component(*id).stored;
            // Its written form is the only guide to what a value keeps on the heap.
            (stored.size() + if stored.owns_memory() { data.bytes() / 4 } else { 0 }) as u64
        });
        let prefab = PrefabDef {
            id: None,
            name: Symbol::default(),
            bytes: bytes.sum(),
            components: present,
            supplied: flat.supplied,
            owners,
            is_patched: flat.is_patched,
            bundle: bundle.build(),
            settings,
            maps,
        };
        if let Some(what) = lint_as {
            self.lint_prefab(what, &prefab, |id| prefab.has(id));
        }
        Ok(prefab)
    }

    /// Whether a template that has been flattened, and so has no cycle, has the key `collider`.
    fn wants_bounds(&self, template: &Template) -> bool {
        let base = |layer: &&Template| self.prefabs.get(layer.prefab.as_ref()?.as_str()).copied();
        std::iter::successors(Some(template), base).any(|layer| layer.collider.is_some())
    }

    /// Opening a scene turns the key `model` into a component.
    fn check_model(&self, template: &Template) -> Result<(), Error> {
        let Some(model) = &template.model else { return Ok(()) };
        let cause = match self.registry.gltf_components.model {
            Some(component) if template.components.get(component).is_some() => return Ok(()),
            Some(_) => "a scene that names a `model` must be read with `Scene::open`",
            None => "`model` needs a component, which `Registry::gltf_components` names",
        };
        Err(Error::new(cause).at(&model.span))
    }

    fn owner(&self, relation: &Name, owner: &Name) -> Result<(Symbol, Located<Entity>), Error> {
        let scene_names = &self.program.scene_names;
        let value = scene_names.entity(owner).map_err(|error| error.at(&owner.span))?;
        Ok((
            scene_names.relation(relation).map_err(|error| error.at(&relation.span))?,
            Located::placed(value, owner.span.clone()),
        ))
    }

    fn flatten<'t>(&mut self, template: &'t Template) -> Result<Flattened<'t>, Error>
    where
        'a: 't,
    {
        let (mut chain, mut names) = (vec![template], Vec::<&str>::new());
        while let Some(name) = chain.last().and_then(|last| last.prefab.as_ref()) {
            let refuse = |cause: String| Err(Error::new(cause).at(&name.span));
            if let Some(start) = names.iter().position(|earlier| earlier == &name.as_str()) {
                return refuse(format!(
                    "prefabs are based on each other: {} -> {name}",
                    names[start..].join(" -> ")
                ));
            }
            if names.len() == self.limits.nesting {
                let cause = format!("prefabs are nested more than {} deep", self.limits.nesting);
                return Err(Error::new(cause).past(Limit::Nesting).at(&name.span));
            }
            let unknown = || Error::unknown("prefab", name, &self.program.scene_names.prefabs).at(&name.span);
            chain.push(self.prefabs.get(name.as_str()).ok_or_else(unknown)?);
            names.push(name);
        }

        if let Some(base) = &template.prefab {
            let inherited = chain[1..].iter().map(|layer| layer.bytes()).sum();
            self.expander.grow(size_of_bytes(inherited), &base.span)?;
        }

        let is_patched = names.iter().any(|name| self.patched.contains(name));
        let mut flat = Flattened { is_patched, ..Flattened::default() };
        for layer in chain.into_iter().rev() {
            for (name, data) in layer.components.iter() {
                let id = self.registry.types.written_component(name)?;
                // A component that is written out is not then overwritten by the prefab's random values.
                flat.settings.retain(|setting| setting.component != id || !is_given(setting.path, data));
                match flat.components.iter_mut().find(|(earlier, _)| *earlier == id) {
                    Some((_, base)) => {
                        base.merge(data);
                        base.span = data.span.clone();
                    }
                    None => flat.components.push((id, data.clone())),
                }
            }
            for (path, value) in layer.set.iter() {
                let (component, layout) =
                    self.registry.types.component_field(path).map_err(|error| error.at(&path.span))?;
                flat.settings.push(WrittenSetting { path, component, bound: Bound::of(layout), value });
            }
            for name in layer.supplied.iter() {
                let id = self.registry.types.component_named(name).map_err(|error| error.at(&name.span))?;
                flat.supplied.extend(Some(id).filter(|id| !flat.supplied.contains(id)));
            }
            flat.owners.retain(|(relation, _)| layer.relations.get(relation).is_none());
            flat.owners.extend(layer.relations.iter());
            for name in layer.maps.iter() {
                flat.add_map(name, self.limits.maps_per_entity)?;
            }
            flat.overrides.extend(
                layer.with.iter().flat_map(|(path, calls)| calls.iter().map(move |call| (path, call))),
            );
        }
        Ok(flat)
    }

    fn setting(&mut self, written: &WrittenSetting<'_>, present: &[ComponentId]) -> Result<Setting, Error> {
        let &WrittenSetting { path, component, bound, value: data } = written;
        if !present.contains(&component) {
            let name = self.registry.types.component(component).name();
            return Err(Error::new(format!(
                "`{name}` is not among the components, so `{path}` cannot be set"
            ))
            .at(&path.span));
        }
        let field = Symbol::new(path);
        let (source, _) = self.linked(&data.span, || {
            let source = ValueSource::parse(data)?;
            let source = source
                .color_for(bound)
                .map_err(Error::new)?
                .map_or(source, |color| ValueSource::Literal(Datum::Vector(color)));
            source.fits(field, bound).map(|()| source).map_err(Error::new)
        })?;
        let (low, high) = match source {
            ValueSource::Literal(value) => (value, None),
            ValueSource::Random { low, high, .. } => (low, Some(high)),
            _ => {
                return Err(
                    Error::new("`set` takes a literal, `random(..)` or a named entity").at(&data.span)
                );
            }
        };
        Ok(Setting { field, key: Digest::of(&field), low, high })
    }

    /// The template's maps, as variants where its overrides change them. Equal overrides share one variant.
    fn variants(&mut self, flat: &Flattened<'_>) -> Result<Vec<MapId>, Error> {
        let maps = flat.maps.iter().map(|name| self.map_named(name)).collect::<Result<Vec<_>, _>>()?;
        if flat.overrides.is_empty() {
            return Ok(maps);
        }
        let written = flat.overrides.iter().map(|(path, call)| (path.to_string(), call.to_string()));
        let request = (maps, written.collect());
        if let Some(known) = self.overridden.get(&request) {
            return Ok(known.clone());
        }
        let variants = self.make_variants(flat, request.0.clone())?;
        self.overridden.insert(request, variants.clone());
        Ok(variants)
    }

    fn make_variants(&mut self, flat: &Flattened<'_>, mut maps: Vec<MapId>) -> Result<Vec<MapId>, Error> {
        let mut applied = vec![false; flat.overrides.len()];
        for (map, name) in maps.iter_mut().zip(&flat.maps) {
            let mut variant = Node::clone(&self.program.map(*map).expanded);
            let mut changes = Vec::new();
            for ((path, call), applied) in flat.overrides.iter().zip(&mut applied) {
                if self.expander.apply_override(&mut variant, path, call)? {
                    *applied = true;
                    changes.push((*path, *call));
                }
            }
            if changes.is_empty() {
                continue;
            }
            let key = Self::variant_key(name, &changes);
            *map = match self.variants.get(&key) {
                // An argument's type may tell `1.0` from `1`, though the key does not.
                Some(&known) if *self.program.map(known).expanded == variant => known,
                _ => self.add_map(name, variant, key)?,
            };
        }
        match applied.iter().position(|applied| !applied).map(|index| flat.overrides[index]) {
            None => Ok(maps),
            Some((path, call)) => {
                let roots = maps.iter().map(|&map| Node::clone(&self.program.map(map).expanded));
                Err(Node::new().rule(crate::model::map::Rule::Parallel, roots).unmatched(path, call))
            }
        }
    }
}

/// Whether `data`, written for a component, covers its field at `path`.
pub(super) fn is_given(path: &str, data: &Data) -> bool {
    match (&data.kind, path.split('.').nth(1)) {
        (Kind::Record(members), Some(member)) => members.iter().any(|(key, _)| key.as_str() == member),
        _ => true,
    }
}
