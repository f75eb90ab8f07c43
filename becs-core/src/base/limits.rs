//! Bounds on what a file or a running game may ask for.

use std::fmt;

/// Bounds that turn runaway input into a quick error. Each error names the field here that raises it.
///
/// Exactly a limit's value is allowed. Give the same limits to `Scene::open` and in `Options`. Some costs have no
/// limit:
///
/// - What a component keeps on the heap is estimated when it is spawned, and not counted after that.
/// - A tick's time is not bounded: a search of every entity by every other is quadratic, and still runs.
/// - Each distinct name is kept until the process ends.
/// - Each `Simulation::load` copies the definitions that are already loaded, so many scenes load faster as the
///   includes of one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in a scene file, together with the files it includes and the buffers it needs.
    ///
    /// It also bounds an input log, and the maps in a save.
    pub file_bytes: u64,
    /// Depth of nodes in a map after includes, of prefabs based on prefabs, and of included files.
    ///
    /// It also bounds the depth of maps that include maps.
    pub nesting: usize,
    /// Nodes in one map, after includes.
    pub nodes_per_map: usize,
    /// The size of all that is loaded, with includes, overrides and prefabs written out. A node, a handler and a
    /// call count 1 each, and so does each KiB of bulkier data.
    ///
    /// - A node, a handler or a call counts 1 each time that it is included, and 1 more for each KiB of its names and
    ///   arguments.
    /// - An override counts as much again as the map or included node that it applies to. Entities with equal
    ///   overrides share that.
    /// - A prefab counts 1 for each KiB, in each prefab and each item of `entities` that starts from it, whatever the
    ///   item's `count`.
    /// - An SCXML `<parallel>` whose `done.state` event triggers a transition counts a little over twice the square
    ///   of the number of `<final>` states in its regions. About 900 fit in the default.
    ///
    /// A key or a value counts as 64 bytes plus the length of its text.
    pub scene_size: usize,
    /// Nodes in a glTF model.
    pub model_nodes: usize,
    /// Maps on one entity.
    pub maps_per_entity: usize,
    /// Entities in the world.
    pub entities: u32,
    /// Spawns in one tick.
    pub spawns_per_tick: usize,
    /// Commands of every kind in one tick: spawns and their values, despawns, inserts and the rest.
    pub commands_per_tick: usize,
    /// Event deliveries in one tick, and events that are waiting for a later one.
    ///
    /// A broadcast counts once for each entity whose maps have a handler for it.
    pub deliveries_per_tick: usize,
    /// Bytes of waiting events, of commands, and of the entities that one tick spawns. Each may take this much, and 256
    /// more for each entity in the world.
    ///
    /// A waiting event counts as 128 bytes, and a command as 64.
    pub tick_bytes: usize,
    /// Bytes of the world's components.
    pub world_bytes: u64,
    /// Steps that one stimulus may cause in one entity, and waves of exits in one commit. A step beyond these is
    /// the last, and is reported as a loop.
    pub steps_per_stimulus: u32,
    /// Ticks that [`Simulation::advance`](crate::Simulation::advance) runs for one frame.
    pub catch_up_ticks: u32,
    /// Let includes and a model's URIs reach files outside the folder of the scene that was opened.
    pub leave_scene_folder: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 64 << 20,
            nesting: 32,
            nodes_per_map: 4096,
            scene_size: 2_000_000,
            model_nodes: 250_000,
            maps_per_entity: 16,
            entities: 16_000_000,
            spawns_per_tick: 1_000_000,
            commands_per_tick: 16_000_000,
            deliveries_per_tick: 16_000_000,
            tick_bytes: 160 << 20,
            world_bytes: 4 << 30,
            steps_per_stimulus: 128,
            catch_up_ticks: 8,
            leave_scene_folder: false,
        }
    }
}

macro_rules! limits {
    ($($variant:ident $field:ident),*) => {
        /// One of the [`Limits`] that it is an error to go past. It prints as its field's name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[doc = concat!("[`Limits::", stringify!($field), "`]")] $variant,)*
        }

        impl fmt::Display for Limit {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => stringify!($field)),* })
            }
        }
    };
}

limits! {
    FileBytes file_bytes,
    Nesting nesting,
    NodesPerMap nodes_per_map,
    SceneSize scene_size,
    ModelNodes model_nodes,
    MapsPerEntity maps_per_entity,
    Entities entities,
    SpawnsPerTick spawns_per_tick,
    CommandsPerTick commands_per_tick,
    DeliveriesPerTick deliveries_per_tick,
    LeaveSceneFolder leave_scene_folder, TickBytes tick_bytes, WorldBytes world_bytes
}
