//! The reference interpreter and two executors, run side by side.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::LazyLock;
use std::time::Duration;

use becs_core::HostEvent;
use becs_core::*;

use crate::dice::Dice;
use crate::functions::{Canvas, Hit, Ledger, Roster, registry};

static POOLS: LazyLock<[Threads; 3]> =
    LazyLock::new(|| [1, 2, 3].map(|count| Threads::count(count).unwrap()));

pub type Verdict<T = ()> = Result<T, String>;

pub struct Lockstep {
    /// The reference; an executor that is looked at after every tick; and one that is seldom looked at and
    /// never traced, since looking makes an executor drop what it knows about the world.
    pub games: [Simulation; 3],
    /// The executors' options, for a failure's message.
    pub options: String,
}

impl Lockstep {
    pub fn new(dice: &mut Dice, limits: &Limits) -> Self {
        let (registry, mut described) = (registry(), String::new());
        let games = [true, false, false].map(|reference| {
            let mut options = Options::default();
            (options.reference, options.limits) = (reference, limits.clone());
            if !reference {
                let threads = dice.below(POOLS.len());
                options.threads = POOLS[threads].clone();
                options.tuning.tile_rows =
                    dice.pick(&[1, 3, 64, options.tuning.tile_rows, options.tuning.tile_rows]);
                options.simd = dice.one_in(2);
                // With the second, some phases start alone and then fork.
                options.tuning.parallel_from = Duration::from_micros(dice.pick(&[0, 0, 10]));
                (options.sort_rows, options.tuning.sort_rows_after) =
                    dice.pick(&[(false, 1), (true, 1), (true, 1), (true, 3)]);
                options.tuning.lookahead_from = dice.pick(&[1, options.tuning.lookahead_from]);
                described += &format!(
                    "{} threads, tiles of {}, simd {}, forks from {:?}, looks ahead from {}, sorts after {:?}; ",
                    threads + 1,
                    options.tuning.tile_rows,
                    options.simd,
                    options.tuning.parallel_from,
                    options.tuning.lookahead_from,
                    options.sort_rows.then_some(options.tuning.sort_rows_after)
                );
            }
            let mut game = Simulation::new(registry.clone(), options);
            game.resources_mut().insert(Ledger::default());
            game.resources_mut().insert(Canvas::default());
            game
        });
        Self { games, options: format!("{described}{} steps a stimulus", limits.steps_per_stimulus) }
    }

    /// The seed chooses the executors' options.
    pub fn with_scene(seed: u64, text: &str) -> Self {
        Self::with_limits(seed, text, &Limits::default())
    }

    pub fn with_limits(seed: u64, text: &str, limits: &Limits) -> Self {
        let mut lockstep = Self::new(&mut Dice::new(seed), limits);
        let scene = Scene::from_ron(text).unwrap();
        lockstep.games.iter_mut().for_each(|game| _ = game.load(&scene).unwrap());
        lockstep.options += &format!(", seed {seed}\n{text}");
        lockstep
    }

    /// Ticks without the host's meddling, and panics at the first difference.
    pub fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.take_roll();
            self.all("the tick", Simulation::tick).unwrap().unwrap();
            if let Err(why) = self.compare(true) {
                panic!("{why}\nafter {} ticks with {}", self.reference().ticks(), self.options);
            }
        }
    }

    /// Each of the executors' fast paths, and whether either has taken it.
    pub fn fast_paths(&self) -> impl Iterator<Item = (&'static str, bool)> {
        let [one, other] = [1, 2].map(|index| self.games[index].fast_paths());
        one.into_iter().zip(other).map(|((name, one), (_, other))| (name, one || other))
    }

    pub fn reference(&self) -> &Simulation {
        &self.games[0]
    }

    /// Does the same to every simulation, and sees that the same comes of it.
    pub fn all<T: PartialEq + Debug>(
        &mut self,
        what: &str,
        act: impl Fn(&mut Simulation) -> T,
    ) -> Verdict<T> {
        let [expected, one, other] = self.games.each_mut().map(act);
        [one, other].iter().try_for_each(|found| same(what, &expected, found)).map(|()| expected)
    }

    /// The living entities, which finders will now choose from.
    pub fn take_roll(&mut self) -> Vec<Entity> {
        let entities = self.entities();
        self.games.iter_mut().for_each(|game| _ = game.resources_mut().insert(Roster(entities.clone())));
        entities
    }

    pub fn entities(&self) -> Vec<Entity> {
        BTreeSet::from_iter(self.reference().world().iter().map(|entity| entity.entity()))
            .into_iter()
            .collect()
    }

    pub fn start_tracing(&mut self) {
        let mut filter = TraceFilter::default();
        (filter.events, filter.changes) = (true, true);
        self.games[..2].iter_mut().for_each(|game| game.set_trace(Some(filter)));
    }

    /// The executor's trace since the last call, if it tells the same story as the reference's.
    pub fn compare_traces(&mut self) -> Verdict<Vec<TraceRecord>> {
        let (expected, found) = (self.games[0].take_trace(), self.games[1].take_trace());
        // The executor asks fewer questions, so only what was done is compared.
        let is_deed = |record: &&TraceRecord| match &record.event {
            TraceEvent::Call { outcome, .. } => matches!(outcome, Outcome::Ran | Outcome::Status(_)),
            event => !matches!(event, TraceEvent::Scored { .. } | TraceEvent::Barred(_)),
        };
        let [one, other] =
            [&expected, &found].map(|trace| trace.iter().filter(is_deed).map(Some).chain([None]));
        one.zip(other).try_for_each(|(one, other)| same("the trace", &one, &other))?;
        Ok(found)
    }

    /// Compares everything that can be seen between ticks.
    pub fn compare(&mut self, thoroughly: bool) -> Verdict {
        let expected = self.reference().hash();
        for game in &self.games[1..if thoroughly { 3 } else { 2 }] {
            if game.hash() != expected {
                self.explain(game)?;
                return Err("the hashes differ in clocks, memory, resources or queues".into());
            }
        }
        if thoroughly {
            let [_, one, other] = &mut self.games;
            same("the checksum", &one.checksum(), &other.checksum())?;
        }
        self.all("the host's events", |game| {
            let open =
                |event: HostEvent| (event.name(), event.sender(), event.get().map(|hit: Hit| hit.amount));
            Vec::from_iter(game.drain_events().map(open))
        })?;
        self.all("the drawing", |game| game.resources().get::<Canvas>().map(|canvas| canvas.0))?;
        self.all("the report", |game| {
            let Report { dropped, loops, spawned, despawned, despawned_directly, postponed_commits, .. } =
                game.report();
            (dropped, loops, spawned, despawned, despawned_directly, postponed_commits)
        })?;
        Ok(())
    }

    fn explain(&self, game: &Simulation) -> Verdict {
        for entity in self.entities() {
            let [expected, found] = [self.reference(), game].map(|game| game.nodes(entity));
            for (expected, found) in expected.iter().zip(&found) {
                same(&format!("a node of {entity:?}"), expected, found)?;
            }
            let [expected, found] = [self.reference(), game].map(|game| {
                Vec::from_iter(
                    game.components(entity).unwrap().iter().map(|(name, data)| format!("{name}{data}")),
                )
            });
            same(&format!("the components of {entity:?}"), &expected, &found)?;
        }
        Ok(())
    }
}

pub fn same<T: PartialEq + Debug>(what: &str, expected: &T, found: &T) -> Verdict {
    // A part of an expression may be NaN.
    if expected == found || format!("{expected:?}") == format!("{found:?}") {
        Ok(())
    } else {
        Err(format!("{what}:\n  expected {expected:?}\n     found {found:?}"))
    }
}
