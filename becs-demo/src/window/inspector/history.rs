//! The recent past, as a snapshot every few ticks and the input of every tick.
//!
//! A run is deterministic, so any tick between two snapshots can be had by running it again. That also gives the
//! trace of a tick that nobody was tracing at the time.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use becs_core::input::InputFrame;
use becs_core::{Error, NamedEvent, Recipient, Simulation, Snapshot, TickError};

use crate::input_log::InputLog;

const TICKS_APART: u64 = 15;
/// The most entities in all snapshots together, unless two alone have more.
const ROOM: u64 = 2_000_000;
/// What a snapshot counts as beside its entities, for its maps and its ticks' input.
const OVERHEAD: u64 = 8_000;
/// How many entities times ticks may be run only to lengthen a trace: at each seek, and once for a new selection.
const RUN_UP_WORK: u64 = 200_000;
const CATCH_UP_WORK: u64 = 5_000_000;
const LONGEST_RUN_UP: u64 = 120;

/// Counts the reloads of a game. No snapshot's ticks straddle one.
pub(super) type Revision = u64;

#[derive(Default)]
pub(super) struct History {
    /// The oldest first. Each starts where the last one ends.
    spans: VecDeque<Span>,
}

/// A snapshot and the ticks that followed it.
#[derive(Default)]
struct Span {
    snapshot: Snapshot,
    start: u64,
    revision: Revision,
    /// The user changed the world just before it, so no ticks lead to it.
    is_edited: bool,
    /// The most entities that the snapshot has had to hold, since its buffers never shrink.
    capacity: u64,
    ticks: Vec<Stimuli>,
}

/// What the host gave to one tick.
struct Stimuli {
    /// By player.
    frames: Vec<InputFrame>,
    events: Vec<(Recipient, NamedEvent)>,
}

impl Span {
    fn end(&self) -> u64 {
        self.start + self.ticks.len() as u64
    }
}

impl History {
    /// The tick counts that [`seek`](Self::seek) can go to.
    pub fn reach(&self) -> Option<RangeInclusive<u64>> {
        Some(self.spans.front()?.start..=self.spans.back()?.end())
    }

    /// The revision that a tick ran under, if it is remembered.
    pub fn revision_in(&self, tick: u64) -> Option<Revision> {
        self.spans.iter().find(|span| (span.start..span.end()).contains(&tick)).map(|span| span.revision)
    }

    /// How many ticks to run before the one that is sought, for the sake of the trace.
    pub fn run_up(simulation: &Simulation, is_catching_up: bool) -> u64 {
        let entities = u64::from(simulation.world().len().max(1));
        if is_catching_up { CATCH_UP_WORK / entities } else { (RUN_UP_WORK / entities).min(LONGEST_RUN_UP) }
    }

    /// Forgets what came after the present, and takes a snapshot if one is due or the user has changed the world.
    pub fn branch(
        &mut self,
        simulation: &mut Simulation,
        revision: Revision,
        mut is_edited: bool,
    ) -> Result<(), Error> {
        let (now, mut spare) = (simulation.ticks(), None);
        while let Some(span) = self.spans.pop_back_if(|span| span.start >= now) {
            is_edited |= span.start == now && span.is_edited;
            spare = Some(span);
        }
        if let Some(last) = self.spans.back_mut() {
            last.ticks.truncate((now - last.start) as usize);
            if last.end() < now {
                self.spans.clear();
            } else if !is_edited && last.revision == revision && now < last.start + TICKS_APART {
                return Ok(());
            }
        }

        let entities = u64::from(simulation.world().len());
        // The margin is for the buffers that are taken over, which may be larger than is needed.
        while self.spans.len() > 1 && self.size() + entities + entities / 4 + OVERHEAD > ROOM {
            spare = self.spans.pop_front();
        }
        let mut span = spare.filter(|span| span.capacity <= entities + entities / 4).unwrap_or_default();
        simulation.snapshot(&mut span.snapshot).inspect_err(|_| self.spans.clear())?;
        (span.start, span.revision, span.capacity) = (now, revision, span.capacity.max(entities));
        span.is_edited = is_edited;
        span.ticks.clear();
        self.spans.push_back(span);
        Ok(())
    }

    /// Notes what the tick that has just run was given.
    pub fn after_tick(&mut self, simulation: &Simulation, log: &InputLog) {
        if let Some(last) = self.spans.back_mut().filter(|last| last.end() + 1 == simulation.ticks()) {
            let input = simulation.input();
            let frames = input.players().map(|player| input.frame(player)).collect();
            last.ticks.push(Stimuli { frames, events: log.sent_at(last.end()) });
        }
    }

    /// Puts the game back to when `ticks` were done, and returns the revision that it then has.
    ///
    /// It runs the last of those ticks again with `tick`, and at least `run_up` before it, as far as they are remembered.
    pub fn seek(
        &self,
        simulation: &mut Simulation,
        (ticks, run_up): (u64, u64),
        mut tick: impl FnMut(&mut Simulation) -> Result<(), TickError>,
    ) -> Result<Revision> {
        let is_reachable = self.reach().is_some_and(|reach| reach.contains(&ticks));
        let starting_before = |tick: u64| self.spans.partition_point(|span| span.start < tick).max(1) - 1;
        let last = Some(starting_before(ticks)).filter(|_| is_reachable);
        let last = last.with_context(|| format!("tick {ticks} is not remembered"))?;

        let replayed =
            self.spans.range(starting_before(ticks.saturating_sub(run_up))..=last).try_for_each(|span| {
                simulation.restore(&span.snapshot)?;
                for stimuli in span.ticks.iter().take((ticks - span.start) as usize) {
                    stimuli.give(simulation);
                    tick(simulation)?;
                    // The host has had these already.
                    simulation.drain_events().for_each(drop);
                }
                anyhow::Ok(())
            });
        simulation.input().players().for_each(|player| simulation.input_mut().use_devices(player));
        replayed?;
        let edited = self.spans.get(last + 1).filter(|next| next.start == ticks && next.is_edited);
        edited.map_or(Ok(()), |edited| simulation.restore(&edited.snapshot))?;
        Ok(edited.unwrap_or(&self.spans[last]).revision)
    }

    /// In entities.
    fn size(&self) -> u64 {
        self.spans.iter().map(|span| span.capacity + OVERHEAD).sum()
    }
}

impl Stimuli {
    fn give(&self, simulation: &mut Simulation) {
        for player in simulation.input().players() {
            let frame = self.frames.get(usize::from(player)).copied().unwrap_or_default();
            simulation.input_mut().set_frame(player, frame);
        }
        self.events.iter().for_each(|(to, event)| simulation.send_named(*to, event.clone()));
    }
}

#[cfg(test)]
mod tests {
    use becs_core::{Options, Scene};

    use super::*;

    /// A reload calls for a snapshot in each of these ticks.
    fn history_of(entities: u64, ticks: u64) -> History {
        let scene = format!(r#"(entities: [(count: {entities}, components: {{"Angle": 0}})])"#);
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
        simulation.load(&Scene::from_ron(&scene).unwrap()).unwrap();
        let mut history = History::default();
        for revision in 0..ticks {
            history.branch(&mut simulation, revision, false).unwrap();
            simulation.tick().unwrap();
            history.after_tick(&simulation, &InputLog::default());
            assert!(history.size() <= ROOM, "{} at tick {revision}", history.size());
        }
        history
    }

    #[test]
    fn a_larger_world_has_fewer_snapshots() {
        assert_eq!(history_of(10, 300).reach(), Some(51..=300));
        assert_eq!(history_of(200_000, 20).reach(), Some(11..=20));
    }
}
