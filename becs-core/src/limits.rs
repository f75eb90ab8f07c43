//! Bounds on what a file or a running game may ask for.

/// Bounds that turn runaway input into a quick error. Each error names the field here that raises it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in a scene file, together with the files it includes and the buffers it needs.
    pub file_bytes: u64,
    /// Depth of nodes in a map after includes, of prefabs based on prefabs, and of included files.
    pub nesting: usize,
    /// Nodes in one map, after includes.
    pub nodes_per_map: usize,
    /// Nodes and calls in all maps and their variants, after includes.
    pub scene_size: usize,
    /// Nodes in a glTF model.
    pub model_nodes: usize,
    /// Maps on one entity.
    pub maps_per_entity: usize,
    /// Entities in the world.
    pub entities: u32,
    /// Spawns in one tick.
    pub spawns_per_tick: usize,
    /// Event deliveries in one tick.
    pub deliveries_per_tick: usize,
    /// Steps that one stimulus may cause in one entity, and waves of exits in one commit.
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
            deliveries_per_tick: 16_000_000,
            steps_per_stimulus: 128,
            catch_up_ticks: 8,
            leave_scene_folder: false,
        }
    }
}
