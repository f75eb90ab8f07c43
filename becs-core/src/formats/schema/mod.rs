//! A JSON Schema for scenes.
//!
//! Registered types need only serde, so their shapes are [traced](trace) through `Deserialize`, and so is
//! the scene's own model. [`spelling`] turns shapes into schemas, and [`document`] adds what the registry
//! knows: which functions, components and fields there are.

mod document;
mod spelling;
mod trace;

use std::collections::BTreeSet;
use std::sync::Arc;

use hecs::Entity;

use self::trace::{SAMPLE_NAME, Shape, Tracer};
use crate::behavior::link::{self, SceneNames};
use crate::behavior::registry::{Entry, Registry, Role, WrittenType};
use crate::data::{Data, Kind, Table};
use crate::model::input::{ActionSpec, Actions};

/// A registered thing, with what files write for it.
struct Traced {
    entry: Entry,
    shape: Shape,
    defaults: Table<Data>,
}

impl Registry {
    /// A JSON Schema (draft 2020-12) for scenes that use this registry, with descriptions and defaults.
    ///
    /// It knows the shapes of arguments and components, but neither a scene's own names nor the checks that
    /// were registered, so a scene that it accepts may still fail to load.
    pub fn schema(&self) -> String {
        self.tracing(|tracer| {
            let entries = self.entries().into_iter();
            let traced: Vec<_> = entries.filter_map(|entry| self.trace(entry, tracer)).collect();
            format!("{:#}\n", document::write(self, &traced, tracer))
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
        let written_type = entry.written_type?;
        let shape = tracer.trace(written_type.prober);
        Some(Traced { defaults: defaults(written_type, &shape, tracer).unwrap_or_default(), entry, shape })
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
            events: names(),
            entities: [(SAMPLE_NAME.to_owned(), Entity::DANGLING)].into(),
            actions: Actions::new(&Table(vec![(SAMPLE_NAME.into(), ActionSpec::default())]))
                .unwrap_or_default(),
        };
        let field = self.field_paths(Role::Component).next().unwrap_or_default();
        let mut result = None;
        // Its error can only be a default that names something of a real scene.
        let _ = link::linked(&Arc::new(self.clone()), &Arc::new(scene_names), || {
            result = Some(work(&mut Tracer::new(field)));
            Ok(())
        });
        result.expect("the work was run")
    }
}

/// Parses a record of only the required members, and sees what is written back.
fn defaults(written_type: WrittenType, shape: &Shape, tracer: &Tracer) -> Option<Table<Data>> {
    let Shape::Struct(members) = tracer.plain(shape) else { return None };
    let Kind::Record(mut written) = (written_type.rewrite)(&tracer.sample(shape)?).ok()?.kind else {
        return None;
    };
    written.retain(|(key, _)| {
        members.iter().any(|member| member.key == key.as_str() && member.required.is_none())
    });
    Some(Table(written))
}
