//! Making and removing entities and components.

use std::fmt;

use becs_core::{
    Commands, ComponentName, Components, FieldKind, PrefabName, Registry, RegistryError, SpawnField, Value,
    Values, Who,
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::check::{self, Checked};

/// Arguments of [`spawn`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spawn {
    /// What to spawn.
    pub prefab: PrefabName,
    /// Its `Position`, such as `field("Position")` for the spawner's. By default it keeps the prefab's.
    pub at: Option<Value>,
    /// What to add to `at`.
    pub offset: Option<Value>,
    /// Values for its fields, worked out on the spawner.
    #[serde(default)]
    pub set: Settings,
    /// Whether it is despawned when the spawning node exits.
    #[serde(default)]
    pub owned: bool,
    #[serde(skip, default = "position")]
    position: SpawnField,
}

fn position() -> SpawnField {
    SpawnField::new("Position")
}

impl Spawn {
    /// Spawns a prefab as it is.
    pub fn new(prefab: PrefabName) -> Self {
        Self { prefab, at: None, offset: None, set: Settings::default(), owned: false, position: position() }
    }

    fn check(&self) -> Checked {
        if self.offset.is_some() && self.at.is_none() {
            return Err("`offset` needs an `at`, such as `field(\"Position\")`".into());
        }
        self.at.iter().try_for_each(|at| check::holds("at", FieldKind::Vector, at))?;
        self.offset.iter().try_for_each(|offset| check::holds("offset", FieldKind::Vector, offset))?;
        self.set.0.iter().try_for_each(|(field, value)| {
            field.kind().map_or(Ok(()), |kind| check::holds(field.symbol().as_str(), kind, value))
        })
    }
}

/// Fields and their values, in order. Files write `{"Velocity.x": random(-1, 1)}`.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub Vec<(SpawnField, Value)>);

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
pub fn spawn(values: Values, args: &Spawn, mut commands: Commands) {
    let vector = |value: &Option<Value>| values.get(value.as_ref()?).vector();
    let mut new = commands.spawn(args.prefab);
    if let Some(at) = vector(&args.at) {
        new.set(args.position, at + vector(&args.offset).unwrap_or_default());
    }
    for (field, value) in &args.set.0 {
        new.set(*field, values.get(value));
    }
    if args.owned {
        new.owned();
    }
}

/// Arguments of [`despawn`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Despawn {
    /// Whom; `self` by default.
    pub who: Who,
}

/// Despawns an entity at the end of the tick, after running its exits.
pub fn despawn(values: Values, args: &Despawn, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.who) {
        commands.despawn(entity);
    }
}

/// Arguments of [`insert`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Insert {
    /// What to add, written as a prefab's components are.
    pub components: Components,
    /// To whom; `self` by default.
    #[serde(default)]
    pub of: Who,
}

/// Adds or replaces components at the end of the tick.
pub fn insert(values: Values, args: &Insert, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.insert_all(entity, &args.components);
    }
}

/// Arguments of [`remove`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remove {
    /// What to remove.
    pub component: ComponentName,
    /// From whom; `self` by default.
    #[serde(default)]
    pub of: Who,
}

/// Removes a component at the end of the tick, if it is there.
pub fn remove(values: Values, args: &Remove, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.remove_named(entity, &args.component);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry
        .behavior("spawn", spawn)?
        .doc("Spawns a prefab, `at` a place, with fields `set`, and `owned` by the node if asked")
        .check(Spawn::check);
    registry.behavior("despawn", despawn)?.doc("Despawns self, the target or another entity");
    registry.behavior("insert", insert)?.doc("Adds or replaces components of self or another entity");
    registry.behavior("remove", remove)?.doc("Removes a component of self or another entity");
    Ok(())
}
