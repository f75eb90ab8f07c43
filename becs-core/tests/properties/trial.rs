//! One seed's scenes, run to the end.

use std::collections::BTreeSet;

use becs_core::*;

use crate::calls::Names;
use crate::coverage::Coverage;
use crate::dice::Dice;
use crate::functions::Ledger;
use crate::host::Meddling;
use crate::lockstep::{Lockstep, Verdict, same};
use crate::scenes::scene;

const PHASES: [Phase; 5] = [Phase::Input, Phase::Decide, Phase::Update, Phase::LateUpdate, Phase::Commit];

#[derive(Clone, Copy)]
pub struct Scale {
    pub ticks: usize,
    pub crowd: usize,
    /// Whether entities have many maps, and maps many regions.
    pub overlaps: bool,
}

impl Scale {
    pub const SMALL: Self = Self { ticks: 16, crowd: 0, overlaps: false };
}

pub struct Trial<'a> {
    scale: Scale,
    dice: Dice,
    lockstep: Lockstep,
    names: Names,
    scenes: Vec<String>,
    is_traced: bool,
    /// The nodes that the trace has entered and not yet exited.
    active: BTreeSet<(Entity, Symbol)>,
    /// Those that the host despawned without their exits.
    vanished: BTreeSet<Entity>,
    coverage: &'a mut Coverage,
}

impl<'a> Trial<'a> {
    pub fn run(seed: u64, scale: Scale, coverage: &'a mut Coverage) -> Verdict {
        let (mut dice, mut limits) = (Dice::new(seed), Limits::default());
        limits.steps_per_stimulus = dice.pick(&[1, 2, 5, 12, 12, 12, 24]);
        limits.deliveries_per_tick = if scale.overlaps { 4000 } else { 1000 + 40 * scale.crowd };
        let mut trial = Self {
            lockstep: Lockstep::new(&mut dice, &limits),
            is_traced: (scale.crowd == 0 && seed.is_multiple_of(3))
                || std::env::var_os("BECS_TRACE").is_some(),
            scale,
            dice,
            names: Names::default(),
            scenes: Vec::new(),
            active: BTreeSet::new(),
            vanished: BTreeSet::new(),
            coverage,
        };
        trial.play().map_err(|failure| {
            let (tick, options) = (trial.lockstep.reference().ticks(), &trial.lockstep.options);
            format!("{}\nseed {seed}, after {tick} ticks ({options})\n{failure}", trial.scenes.join("\n"))
        })
    }

    fn play(&mut self) -> Verdict {
        if self.is_traced {
            self.lockstep.start_tracing();
        }
        self.load()?;
        let ticks = self.scale.ticks;
        let (second_load, calm) = (self.dice.below(3 * ticks), self.dice.pick(&[2, 4, 12, 1000]));
        for tick in 0..ticks {
            let entities = self.lockstep.take_roll();
            if !self.dice.one_in(3) {
                let (dice, names) = (self.dice.fork(), &self.names);
                self.lockstep
                    .all("input", |game| Meddling { dice: dice.clone(), names, entities: &[] }.play(game))?;
            }
            let loads_before = self.dice.pick(&PHASES);
            for phase in PHASES {
                if (tick, phase) == (second_load, loads_before) {
                    self.load()?;
                }
                while !entities.is_empty() && self.dice.one_in(calm) {
                    self.meddle(&entities)?;
                }
                let is_the_end = (tick, phase) == (ticks - 1, Phase::Commit);
                for entity in if is_the_end { self.lockstep.entities() } else { Vec::new() } {
                    self.lockstep.games.iter_mut().for_each(|game| game.despawn(entity));
                }
                if !self.phase(phase)? {
                    return Ok(());
                }
            }
            self.lockstep.compare(tick % 4 == 3)?;
        }
        self.coverage.note_fast_paths(&self.lockstep);
        self.coverage.note_report(&self.lockstep.games[1].report());
        self.check_every_entry_had_its_exit()
    }

    fn load(&mut self) -> Verdict {
        let Scale { crowd, overlaps, .. } = if self.scenes.is_empty() { self.scale } else { Scale::SMALL };
        let text = scene(&mut self.dice.fork(), &mut self.names, crowd, overlaps);
        self.coverage.note_scene(&text);
        self.scenes.push(text.clone());
        let scene = Scene::from_ron(&text).map_err(|error| error.to_string())?;
        self.lockstep.all("loading", |game| game.load(&scene).map(drop).map_err(|error| error.to_string()))?
    }

    fn meddle(&mut self, entities: &[Entity]) -> Verdict {
        let (dice, names) = (self.dice.fork(), &self.names);
        let act = |game: &mut Simulation| Meddling { dice: dice.clone(), names, entities }.apply(game);
        self.vanished.extend(self.lockstep.all("the host's act", act)?);
        Ok(())
    }

    /// Returns whether the game can go on: one whose events multiply runs into a limit.
    fn phase(&mut self, phase: Phase) -> Verdict<bool> {
        let is_drawn = self.dice.one_in(6);
        let run = |game: &mut Simulation| {
            game.run_phase(phase)?;
            if is_drawn { game.draw(0.5) } else { Ok(()) }
        };
        match self.lockstep.all(&format!("{phase:?}"), run)? {
            Ok(()) => {}
            Err(TickError::Limit { .. }) => return Ok(false),
            Err(error) => return Err(error.to_string()),
        }
        for record in self.lockstep.compare_traces()? {
            self.coverage.note_record(&record);
            let is_in_turn = match record.event {
                TraceEvent::Entered(_) => self.active.insert((record.entity, record.node)),
                TraceEvent::Exited(_) => self.active.remove(&(record.entity, record.node)),
                TraceEvent::Finished(_) => self.active.contains(&(record.entity, record.node)),
                _ => true,
            };
            if !is_in_turn {
                return Err(format!("entries and exits do not alternate: {record:?}"));
            }
        }
        Ok(true)
    }

    fn check_every_entry_had_its_exit(&mut self) -> Verdict {
        self.active.retain(|(entity, _)| !self.vanished.contains(entity));
        same("nodes that never exited", &BTreeSet::new(), &self.active)?;
        for game in &self.lockstep.games {
            let ledger = game.resources().get::<Ledger>().unwrap().0.lock().unwrap();
            let open =
                ledger.iter().find(|&((entity, _), &open)| open != 0 && !self.vanished.contains(entity));
            same("an `enter` without its `exit`", &None, &open)?;
        }
        Ok(())
    }
}
