//! What a host does with a file: load it, feed it input, tick, draw and save.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use becs_core::input::Key;
use becs_core::{Error, Options, Recipient, Registry, Scene, Simulation, Symbol, Threads, TickError};
use becs_std_behaviors::DrawList;

use crate::Kind;
use crate::framing::resealed;

/// One for each tick.
const KEYS: [Key; 5] = [Key::D, Key::Enter, Key::Space, Key::W, Key::E];

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(becs_std_behaviors::registry);

impl Kind {
    /// Loads the file and plays it for a few ticks.
    ///
    /// # Errors
    /// With the message for the user, if the file is refused or the game goes past a limit.
    ///
    /// # Panics
    /// If BECS or a standard behavior does, which is always a bug.
    pub fn try_file(self, file: &[u8]) -> Result<(), String> {
        let mut simulation = self.open(file).map_err(|error| error.to_string())?;
        match play(&mut simulation) {
            Err(error @ TickError::Panic { .. }) => panic!("{error}"),
            played => played.map_err(|error| error.to_string())?,
        }
        simulation.hash();
        simulation.save().map(drop).map_err(|error| error.to_string())
    }

    fn open(self, file: &[u8]) -> Result<Simulation, Error> {
        let limits = &options().limits;
        let in_memory = |name: &str| {
            let read = |path: &Path| {
                if path == Path::new(name) { Ok(file.to_vec()) } else { Err(io::ErrorKind::NotFound.into()) }
            };
            Scene::open_with(name, &REGISTRY, limits, read)
        };
        match self {
            Self::Scene => {
                start(&in_memory(if file.starts_with(b"{") { "scene.json" } else { "scene.ron" })?)
            }
            Self::Scxml => start(&in_memory("chart.scxml")?),
            Self::Save => {
                let mut simulation = Simulation::new(REGISTRY.clone(), options());
                simulation.load_save(&resealed(file)).map(|()| simulation)
            }
            Self::Glb => start(&in_memory("model.glb")?),
        }
    }
}

/// Limits so low that whatever stays within them is quick and small.
fn options() -> Options {
    let mut options = Options::default();
    options.threads = Threads::one();
    let limits = &mut options.limits;
    (limits.scene_size, limits.model_nodes, limits.entities) = (10_000, 500, 500);
    (limits.commands_per_tick, limits.deliveries_per_tick) = (10_000, 10_000);
    options
}

pub fn start(scene: &Scene) -> Result<Simulation, Error> {
    let mut simulation = Simulation::new(REGISTRY.clone(), options());
    simulation.load(scene)?.iter().for_each(|warning| drop(warning.to_string()));
    Ok(simulation)
}

pub fn play(simulation: &mut Simulation) -> Result<(), TickError> {
    let events: Vec<_> = simulation.event_names().map(Symbol::new).collect();
    for (tick, key) in KEYS.into_iter().enumerate() {
        simulation.input_mut().key(key, true);
        events.get(tick).into_iter().for_each(|&event| simulation.send_named(Recipient::Everyone, event));
        simulation.tick()?;
        DrawList::of(simulation, 0.5)?;
    }
    Ok(())
}
