//! A JSON Schema for scenes.
//!
//! Registered types need only serde, so their shapes are [traced](trace) through `Deserialize`, and so is
//! the scene's own model. [`spelling`] turns shapes into schemas, and [`document`] adds what the registry
//! knows: which functions, components and fields there are.

mod declared;
mod document;
mod spelling;
mod trace;

use std::collections::BTreeSet;
use std::sync::Arc;

use hecs::Entity;

use self::trace::{SAMPLE_NAME, Shape, Tracer};
use crate::base::symbol::Symbol;
use crate::behavior::link::{self, SceneNames};
use crate::behavior::registry::{Entry, Registry, Role};
use crate::behavior::types::{FieldInfo, Owner};
use crate::data::{Data, Kind, Table, ValueType};
use crate::model::input::{ActionSpec, Actions};
use crate::model::scene::Relation;
use crate::simulation::Simulation;

/// A registered thing, with what files write for it.
struct Traced {
    entry: Entry,
    shape: Shape,
    defaults: Table<Data>,
}

impl Simulation {
    /// The [schema](Registry::schema) of its registry, with the types that its scenes have declared and no others.
    pub fn schema(&self) -> String {
        format!("{:#}\n", self.registry_with_declared().closed_schema())
    }
}

impl Registry {
    /// A JSON Schema (draft 2020-12) for scenes that use this registry, with descriptions and defaults.
    ///
    /// It knows the shapes of arguments and components, but neither a scene's own names nor the checks that
    /// were registered, so a scene that it accepts may still fail to load. In a scene that has `declare` or `include`,
    /// any name may be a declared type's; [`Simulation::schema`] knows which are.
    pub fn schema(&self) -> String {
        format!("{:#}\n", declared::allow_any(self.closed_schema()))
    }

    fn closed_schema(&self) -> serde_json::Value {
        self.tracing(|tracer| {
            let entries = self.entries().into_iter();
            let traced: Vec<_> = entries.filter_map(|entry| self.trace(entry, tracer)).collect();
            document::write(self, &traced, tracer)
        })
    }

    /// The defaults of an entry's arguments or members. Those that are required are left out.
    pub fn defaults(&self, entry: &Entry) -> Table<Data> {
        self.tracing(|tracer| {
            self.trace(entry.clone(), tracer).map(|traced| traced.defaults).unwrap_or_default()
        })
    }

    /// `None` for an opaque component, which no file can give.
    fn trace(&self, entry: Entry, tracer: &mut Tracer) -> Option<Traced> {
        let Some(value_type) = entry.value_type else {
            let declared = match entry.role {
                Role::Event => self.types.event_named(entry.full_name)?.meta.declared.as_ref(),
                _ => self.types.declared(Symbol::find(entry.full_name)?),
            }?;
            return Some(Traced { entry, shape: declared::shape(declared), defaults: declared.defaults() });
        };
        let shape = tracer.trace(value_type);
        Some(Traced { defaults: defaults(value_type, &shape, tracer).unwrap_or_default(), entry, shape })
    }

    /// Runs `work` where handles resolve, as if a scene had one of everything.
    fn tracing<T>(&self, work: impl FnOnce(&mut Tracer) -> T) -> T {
        let names = || BTreeSet::from([SAMPLE_NAME.to_owned()]);
        let scene_names = SceneNames {
            tick_rate: link::DEFAULT_TICK_RATE,
            prefabs: names(),
            maps: names(),
            nodes: names(),
            groups: names(),
            relations: [(Symbol::new(SAMPLE_NAME), Relation::default())].into(),
            events: names(),
            constants: Default::default(),
            entities: [(SAMPLE_NAME.to_owned(), Entity::DANGLING)].into(),
            actions: Actions::new(&Table(vec![(SAMPLE_NAME.into(), ActionSpec::default())]))
                .unwrap_or_default(),
        };
        let field = field_paths(self, Role::Component).next().unwrap_or_default();
        let mut result = None;
        // Its error can only be a default that names something of a real scene.
        let _ = link::linked(&self.types, &Arc::new(scene_names), || {
            result = Some(work(&mut Tracer::new(field)));
            Ok(())
        });
        result.expect("the work was run")
    }
}

/// Parses a record of only the required members, and sees what is written back.
fn defaults(value_type: ValueType, shape: &Shape, tracer: &Tracer) -> Option<Table<Data>> {
    let Shape::Struct(members) = tracer.plain(shape) else { return None };
    let Kind::Record(mut written) =
        value_type.write(&*value_type.parse(&tracer.sample(shape)?).ok()?).ok()?.kind
    else {
        return None;
    };
    written.retain(|(key, _)| {
        members.iter().any(|member| member.key == key.as_str() && member.required.is_none())
    });
    Some(Table(written))
}

/// The fields of every component, or of every resource.
fn field_paths(registry: &Registry, role: Role) -> impl Iterator<Item = &'static str> {
    let has_role =
        move |field: &&FieldInfo| matches!(field.owner, Owner::Component(_)) == (role == Role::Component);
    registry
        .types
        .fields
        .iter()
        .filter(has_role)
        .flat_map(|field| [Some(field.path), (field.full_path != field.path).then_some(field.full_path)])
        .flatten()
        .map(Symbol::as_str)
}
