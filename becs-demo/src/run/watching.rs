//! `--watch`: ticks in real time, with reloads between them.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use becs_core::{Options, Registry, Simulation};

use super::watcher::Watcher;
use crate::console;
use crate::source::{self, Source};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub(crate) struct Watching {
    watcher: Watcher,
    last_look: Instant,
    next_tick: Instant,
}

impl Watching {
    pub fn start(source: &Source, registry: Registry, options: Options) -> Result<(Simulation, Self)> {
        let path = &source.path;
        ensure!(
            (path.is_file() || !source.mods.is_empty()) && !source.is_save(),
            "--watch needs a scene's file, and `{}` is not one",
            path.display()
        );
        let (watcher, scene) = Watcher::open(source.clone(), &registry, &options.limits)?;
        let simulation = source::load(&scene, registry, options)?;
        console::say(format_args!("watching {}", path.display()));
        Ok((simulation, Self { watcher, last_look: Instant::now(), next_tick: Instant::now() }))
    }

    /// Sleeps until the next tick is due, and reloads if need be.
    pub fn await_tick(&mut self, simulation: &mut Simulation) {
        let now = Instant::now();
        std::thread::sleep(self.next_tick.saturating_duration_since(now));
        self.next_tick = self.next_tick.max(now) + Duration::from_secs(1) / simulation.tick_rate();
        self.look(simulation);
    }

    /// Reloads if the files have changed, and says how that went, on the console too. If they are broken, the
    /// game goes on as it was.
    pub fn look(&mut self, simulation: &mut Simulation) -> Option<Result<()>> {
        if self.last_look.elapsed() < BETWEEN_LOOKS {
            return None;
        }
        self.last_look = Instant::now();
        let reloaded = self.watcher.poll(simulation)?.map(|warnings| {
            warnings.iter().for_each(console::warn);
            console::say(format_args!("reloaded before tick {}", simulation.ticks()));
        });
        Some(reloaded.map_err(anyhow::Error::from).inspect_err(console::error))
    }
}
