//! Controlling nodes, groups and maps from a map.

use becs_core::{Commands, Control, Error, GroupName, MapName, NodeName, Registry, Values, Who};

use crate::arguments::arguments;
use crate::describe::Describe;

arguments! {
    /// Arguments of `pause`, `resume`, `restart`, `switch_off` and `switch_on`.
    struct OnNode as OnNodeCall {
        /// Which node. A map's root has the map's name.
        node: NodeName,
        /// Whose it is.
        of: Who = Who::default(),
    }
}

macro_rules! controls {
    ($($name:ident $control:ident $doc:literal;)*) => {
        $(
            fn $name(values: Values, args: &OnNode, mut commands: Commands) {
                if let Some(entity) = values.entity(&args.of) {
                    commands.control(entity, Control::$control, args.node);
                }
            }
        )*

        fn register_controls(registry: &mut Registry) -> Result<(), Error> {
            $(registry.behavior(stringify!($name), $name)?.describe($doc);)*
            Ok(())
        }
    };
}

controls! {
    pause Pause "Freezes a node of self or another entity; two pauses need two resumes";
    resume Resume "Takes back one `pause`";
    restart Restart "Exits a node and enters it again";
    switch_off SwitchOff "Exits a node and keeps it from being entered; each use needs its own `switch_on`";
    switch_on SwitchOn "Takes back one `switch_off`";
}

arguments! {
    /// Arguments of `pause_group` and `resume_group`.
    struct OnGroup as OnGroupCall {
        /// What the maps give as their `group`.
        group: GroupName,
    }
}

/// Pauses every map of a group, on every entity. Two pauses need two resumes.
fn pause_group((): (), args: &OnGroup, mut commands: Commands) {
    commands.pause_group(args.group);
}

/// Takes back one `pause_group`.
fn resume_group((): (), args: &OnGroup, mut commands: Commands) {
    commands.resume_group(args.group);
}

arguments! {
    /// Arguments of `add_map` and `remove_map`.
    struct OnMap as OnMapCall {
        /// Which map.
        map: MapName,
        /// Whose it is.
        of: Who = Who::default(),
    }
}

/// Attaches a map, unless the entity has it.
fn add_map(values: Values, args: &OnMap, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.add_map(entity, args.map);
    }
}

/// Removes a map, after running its exits.
fn remove_map(values: Values, args: &OnMap, mut commands: Commands) {
    if let Some(entity) = values.entity(&args.of) {
        commands.remove_map(entity, args.map);
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("pause_group", pause_group)?
        .describe("Pauses every map of a group; two pauses need two resumes");
    registry.behavior("resume_group", resume_group)?.describe("Takes back one `pause_group`");
    registry
        .behavior("add_map", add_map)?
        .describe("Attaches a map to self or another entity, unless it has it");
    registry.behavior("remove_map", remove_map)?.describe("Removes a map, after running its exits");
    register_controls(registry)
}
