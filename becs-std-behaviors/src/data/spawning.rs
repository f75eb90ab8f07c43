//! Making and removing entities and components.

use std::fmt;

use becs_core::{
    Commands, ComponentName, Components, Delta, Error, FieldKind, FieldMut, Memory, PrefabName, Random,
    Registry, RelationName, SpawnField, Value, Values, Who,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::flow::{Countdown, Wait};
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::space::pose::Position;

arguments! {
    /// Arguments of `spawn`.
    struct Spawn as SpawnCall {
        /// What to spawn.
        prefab: PrefabName,
        /// Its `Position`, such as `field("Position")` for the spawner's. By default it keeps the prefab's.
        at: Option<Value> = None,
        /// What to add to `at`.
        offset: Option<Value> = None,
        /// Values for its fields, worked out on the spawner.
        set: Settings = Settings::default(),
        /// Whether it is despawned when the spawning node exits.
        owned: bool = false,
        /// Components to add. One that the prefab has is replaced whole, so use `set` to change one member.
        components: Option<Components> = None,
        /// A relation in which it becomes a member of the spawner.
        join: Option<RelationName> = None,
        /// A field in which to keep the new entity, once it exists.
        store: Option<FieldMut> = None,
        /// How many to spawn. The other arguments are worked out for each, and `index` counts them from 0.
        count: u32 = 1,
    }
}

impl Spawn {
    fn check(&self) -> Checked {
        if self.offset.is_some() && self.at.is_none() {
            return Err("`offset` needs an `at`, such as `field(\"Position\")`".into());
        }
        self.at.iter().try_for_each(|at| check::holds("at", FieldKind::Vector, at))?;
        self.offset.iter().try_for_each(|offset| check::holds("offset", FieldKind::Vector, offset))?;
        if let Some(kind) = self.store.map(|field| field.kind()).filter(|&kind| kind != FieldKind::Entity) {
            return Err(format!("`store` holds {kind}, not an entity"));
        }
        self.set.0.iter().try_for_each(|(field, value)| field.check(value))
    }
}

/// Fields and their values, in order. Files write `{"Velocity.x": random(-1, 1)}`.
#[derive(Clone, Debug, Default)]
pub struct Settings(Vec<(SpawnField, Value)>);

impl<F: Into<SpawnField>, V: Into<Value>> FromIterator<(F, V)> for Settings {
    fn from_iter<I: IntoIterator<Item = (F, V)>>(settings: I) -> Self {
        Self(settings.into_iter().map(|(field, value)| (field.into(), value.into())).collect())
    }
}

impl<F: Into<SpawnField>, V: Into<Value>, const N: usize> From<[(F, V); N]> for Settings {
    fn from(settings: [(F, V); N]) -> Self {
        settings.into_iter().collect()
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(field, value)| (field, value)))
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;

        impl<'de> de::Visitor<'de> for Entries {
            type Value = Settings;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("fields and their values")
            }

            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Settings, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Settings)
            }
        }

        deserializer.deserialize_map(Entries)
    }
}

/// Spawns a prefab at the end of the tick.
fn spawn(values: Values, args: &Spawn, mut commands: Commands) {
    let vector = |value: &Option<Value>| values.get(value.as_ref()?).vector();
    let spawner = commands.myself();
    let mut new = commands.spawn(args.prefab);
    args.components.iter().for_each(|components| _ = new.insert_all(components));
    args.join.into_iter().for_each(|relation| _ = new.relate(relation, spawner));
    args.store.iter().for_each(|field| _ = new.store(field));
    if let Some(at) = vector(&args.at) {
        new.set(Position::spawn_field(), at + vector(&args.offset).unwrap_or_default());
    }
    for (field, value) in &args.set.0 {
        new.set(*field, values.get(value));
    }
    if args.owned {
        new.owned();
    }
}

arguments! {
    /// Arguments of `despawn`.
    struct Despawn as DespawnCall {
        /// Whom.
        of: Who = Who::default(),
    }
}

/// Despawns an entity at the end of the tick, after running its exits.
fn despawn(values: Values, args: &Despawn, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.despawn(entity);
    }
}

/// Despawns the entity when the call has run for a time.
fn lifetime(
    (): (),
    args: &Wait,
    delta: Delta,
    mut left: Memory<Countdown>,
    random: Random,
    mut commands: Commands,
) {
    if left.tick(args, delta, random) {
        commands.despawn(commands.myself());
    }
}

arguments! {
    /// Arguments of `insert`.
    struct Insert as InsertCall {
        /// What to add, written as a prefab's components are. One that is there is replaced whole.
        components: Components,
        /// To whom.
        of: Who = Who::default(),
    }
}

/// Adds or replaces components at the end of the tick.
fn insert(values: Values, args: &Insert, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.insert_all(entity, &args.components);
    }
}

arguments! {
    /// Arguments of `remove`.
    struct Remove as RemoveCall {
        /// What to remove.
        component: ComponentName,
        /// From whom.
        of: Who = Who::default(),
    }
}

/// Removes a component at the end of the tick, if it is there.
fn remove(values: Values, args: &Remove, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.remove_named(entity, args.component);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("spawn", spawn)?
        .describe("Spawns a prefab, `at` a place, with fields `set`, and `owned` by the node if asked")
        .check(Spawn::check)
        .repeated(|args| args.count);
    registry.behavior("despawn", despawn)?.describe("Despawns self, the target or another entity");
    registry
        .behavior("lifetime", lifetime)?
        .describe("Despawns the entity after `seconds`, or a random time from that `up_to` another")
        .check(Wait::check);
    registry.behavior("insert", insert)?.describe("Adds or replaces components of self or another entity");
    registry.behavior("remove", remove)?.describe("Removes a component of self or another entity");
    Ok(())
}
