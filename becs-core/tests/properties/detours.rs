//! Rollbacks, saves and reloads in the middle of random games.

use becs_core::*;

use crate::calls::Names;
use crate::dice::Dice;
use crate::functions::Ledger;
use crate::host::Meddling;
use crate::lockstep::{Lockstep, Verdict, same};
use crate::scenes::scene;

const TICKS: usize = 10;

/// The last of the three games goes straight on. The others take detours, which must leave no mark.
pub struct Journey {
    dice: Dice,
    lockstep: Lockstep,
    names: Names,
    scenes: Vec<String>,
    snapshots: [Snapshot; 2],
}

impl Journey {
    /// Returns whether the game ran to its end.
    pub fn run(seed: u64) -> Verdict<bool> {
        let (mut dice, mut limits) = (Dice::new(seed), Limits::default());
        (limits.steps_per_stimulus, limits.deliveries_per_tick) = (dice.pick(&[1, 5, 12]), 1000);
        let mut lockstep = Lockstep::new(&mut dice, &limits);
        // It would remember the abandoned futures.
        lockstep.games.iter_mut().for_each(|game| _ = game.resources_mut().remove::<Ledger>());
        let (names, scenes, snapshots) = Default::default();
        let mut journey = Self { dice, lockstep, names, scenes, snapshots };
        journey.play().map_err(|failure| {
            let tick = journey.lockstep.games[2].ticks();
            format!("{}\nseed {seed}, after {tick} ticks\n{failure}", journey.scenes.join("\n"))
        })
    }

    fn play(&mut self) -> Verdict<bool> {
        let mut current = self.new_scene();
        self.lockstep.all("loading", |game| game.load(&current).unwrap().len())?;
        for _ in 0..TICKS {
            let entities = self.lockstep.take_roll();
            let (dice, names) = (self.dice.fork(), &self.names);
            self.lockstep.all("the host", |game| meddle(game, dice.clone(), names, &entities))?;
            let detour = match self.dice.below(9) {
                0..=2 => self.roll_back(&entities).map(|()| "a rollback"),
                3..=5 => self.swap_saves().map(|()| "swapping saves"),
                6 | 7 => self.lockstep.games[..2]
                    .iter_mut()
                    .try_for_each(|game| game.reload(&current).map(drop))
                    .map(|()| "reloading the same scene"),
                _ => {
                    current = self.new_scene();
                    let reload =
                        |game: &mut Simulation| game.reload(&current).map(|_| "reloading another scene");
                    self.lockstep.games.each_mut().map(reload).into_iter().last().expect("there are three")
                }
            };
            // The exits that a reload runs can send events too.
            if detour.as_ref().is_err_and(|error| matches!(error.kind(), ErrorKind::Limit(_))) {
                return Ok(false);
            }
            self.compare(detour.map_err(|error| error.to_string())?)?;
            match self.lockstep.all("a tick", Simulation::tick)? {
                Ok(()) => self.compare("the tick that followed")?,
                Err(TickError::Limit { .. }) => return Ok(false),
                Err(error) => return Err(error.to_string()),
            }
        }
        Ok(true)
    }

    /// Every first scene uses the same names, so one can be reloaded over another.
    fn new_scene(&mut self) -> Scene {
        self.names = Names::default();
        let overlaps = self.dice.one_in(4);
        Scene::from_ron(self.scenes.push_mut(scene(&mut self.dice.fork(), &mut self.names, 0, overlaps)))
            .unwrap()
    }

    fn compare(&mut self, after: &str) -> Verdict {
        let [_, executor, steady] = self.lockstep.games.each_mut().map(Simulation::checksum);
        same(&format!("the checksum after {after}"), &steady, &executor)?;
        let [reference, executor, steady] = self.lockstep.games.each_ref().map(Simulation::hash);
        same(&format!("the hashes after {after}"), &[steady; 2], &[reference, executor])
    }

    fn roll_back(&mut self, entities: &[Entity]) -> Result<(), Error> {
        for (game, snapshot) in self.lockstep.games.iter_mut().zip(&mut self.snapshots) {
            game.snapshot(snapshot)?;
            for _ in 0..=self.dice.below(2) {
                let mut names = self.names.clone();
                if self.dice.one_in(4) {
                    game.load(&Scene::from_ron(&scene(&mut self.dice.fork(), &mut names, 0, false))?)?;
                }
                for _ in 0..self.dice.below(4) {
                    meddle(game, self.dice.fork(), &names, entities);
                    _ = game.tick();
                }
                for &phase in &[Phase::Input, Phase::Decide, Phase::Update][..self.dice.pick(&[0, 0, 2, 3])] {
                    _ = game.run_phase(phase);
                }
                game.restore(snapshot)?;
            }
        }
        // Input belongs to the host, which has to give it again.
        let input = self.lockstep.games[2].input().clone();
        self.lockstep.games[..2].iter_mut().for_each(|game| *game.input_mut() = input.clone());
        Ok(())
    }

    fn swap_saves(&mut self) -> Result<(), Error> {
        let [reference, executor, _] = &mut self.lockstep.games;
        let saves = (reference.save()?, executor.save()?);
        executor.load_save(&saves.0)?;
        reference.load_save(&saves.1)
    }
}

fn meddle(game: &mut Simulation, mut dice: Dice, names: &Names, entities: &[Entity]) {
    Meddling { dice: dice.fork(), names, entities }.play(game);
    while !entities.is_empty() && !dice.one_in(3) {
        Meddling { dice: dice.fork(), names, entities }.apply(game);
    }
}
