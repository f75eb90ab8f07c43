//! Controlling nodes, groups and maps from a map.

use becs_core::{Commands, Control, MapName, NodeName, Registry, RegistryError, Symbol, Values, Who};
use serde::{Deserialize, Serialize};

/// Arguments of the behaviors that control a node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OnNode {
    /// Which node. A map's root has the map's name.
    pub node: NodeName,
    /// Whose; `self` by default.
    #[serde(default)]
    pub of: Who,
}

macro_rules! controls {
    ($($name:ident $control:ident $doc:literal;)*) => {
        $(
            #[doc = concat!($doc, ".")]
            pub fn $name(values: Values, args: &OnNode, mut commands: Commands) {
                if let Some(entity) = values.entity(&args.of) {
                    commands.control(entity, Control::$control, args.node);
                }
            }
        )*

        fn register_controls(registry: &mut Registry) -> Result<(), RegistryError> {
            $(registry.behavior(stringify!($name), $name)?.doc($doc);)*
            Ok(())
        }
    };
}

controls! {
    pause Pause "Freezes a node of self or another entity; pauses are counted";
    resume Resume "Takes back one `pause`";
    restart Restart "Exits a node and enters it again";
    switch_off SwitchOff "Exits a node and keeps it from being entered; it is counted";
    switch_on SwitchOn "Takes back one `switch_off`";
}

/// Arguments of [`pause_group`] and [`resume_group`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OnGroup {
    /// What the maps give as their `group`.
    pub group: Symbol,
}

/// Pauses every map of a group, on every entity. Pauses are counted.
pub fn pause_group((): (), args: &OnGroup, mut commands: Commands) {
    commands.pause_group(args.group);
}

/// Takes back one [`pause_group`].
pub fn resume_group((): (), args: &OnGroup, mut commands: Commands) {
    commands.resume_group(args.group);
}

/// Arguments of [`add_map`] and [`remove_map`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OnMap {
    /// Which map.
    pub map: MapName,
    /// Whose; `self` by default.
    #[serde(default)]
    pub of: Who,
}

/// Attaches a map, unless the entity has it.
pub fn add_map(values: Values, args: &OnMap, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.add_map(entity, args.map);
    }
}

/// Removes a map, after running its exits.
pub fn remove_map(values: Values, args: &OnMap, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.remove_map(entity, args.map);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("pause_group", pause_group)?.doc("Pauses every map of a group; pauses are counted");
    registry.behavior("resume_group", resume_group)?.doc("Takes back one `pause_group`");
    registry.behavior("add_map", add_map)?.doc("Attaches a map to self or another entity, unless it has it");
    registry.behavior("remove_map", remove_map)?.doc("Removes a map, after running its exits");
    register_controls(registry)
}
