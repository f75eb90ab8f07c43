//! All that the inspector does to a tick. It exists only while the inspector is open.

use anyhow::Result;
use becs_core::{Entity, Simulation, Symbol, TickError, TraceFilter, TraceRecord};

use super::batches::Batches;
use super::breakpoints::Breakpoints;
use super::editor::Editor;
use super::history::History;
use super::subject::Subject;
use crate::window::game::Game;

#[derive(Default)]
pub(super) struct Probe {
    pub history: History,
    /// Why no snapshot could be taken, the last time that one was due.
    pub history_error: Option<String>,
    pub instruments: Instruments,
    pub breakpoints: Breakpoints,
    pub finding: Option<Finding>,
}

/// Why the game has stopped where it has: a breakpoint, or the last change of a field.
pub(super) struct Finding {
    /// It is shown while so many ticks are done.
    pub ticks: u64,
    pub words: String,
    /// The entity and the node that did it.
    pub culprit: Option<(Entity, Symbol)>,
    /// The field that was asked about.
    pub field: Option<(Option<Entity>, String)>,
}

/// Tracing a call slows it, so only one of the two is at work at a time.
#[derive(Default)]
pub(super) struct Instruments {
    pub subject: Option<Subject>,
    /// Present while their panel is in view.
    pub batches: Option<Batches>,
}

impl Instruments {
    /// They are switched on for a tick at a time, so they see no `draw` call and are never left on.
    fn start(&mut self, simulation: &mut Simulation, watches_everyone: bool) {
        let subject = self.subject.as_mut().filter(|_| self.batches.is_none());
        let mut filter =
            TraceFilter::entity(subject.as_ref().map_or(Entity::DANGLING, |subject| subject.entity));
        (filter.events, filter.others) = (true, watches_everyone);
        simulation.set_trace((subject.is_some() || watches_everyone).then_some(filter));
        subject.into_iter().for_each(|subject| subject.before_tick(simulation));
        self.batches.iter_mut().for_each(|batches| batches.start(simulation));
    }

    /// Returns all that was traced.
    fn stop(&mut self, simulation: &mut Simulation) -> Vec<TraceRecord> {
        simulation.set_trace(None);
        let records = simulation.take_trace();
        match (&mut self.batches, &mut self.subject) {
            (Some(batches), _) => batches.stop(simulation),
            (None, Some(subject)) => subject.after_tick(simulation, &records),
            (None, None) => {}
        }
        records
    }
}

impl Probe {
    /// Runs a new tick, in place of any that were remembered from here on. Says whether it went well.
    pub fn tick(&mut self, game: &mut Game, editor: &Editor) -> bool {
        self.branch(game, editor, false);
        self.breakpoints.before_tick(game.simulation());
        self.instruments.start(game.simulation_mut(), self.breakpoints.need_a_trace());
        let went_well = game.tick();
        let records = self.instruments.stop(game.simulation_mut());
        self.history.after_tick(game.simulation(), &game.run.input);
        if let Some((finding, entity)) =
            self.breakpoints.after_tick(game.simulation(), &records, &game.run.events)
        {
            (game.is_paused, self.finding) = (true, Some(finding));
            entity.into_iter().for_each(|entity| self.select(Some(entity), game));
        }
        went_well
    }

    /// Forgets the future. `is_edited` says that the user has just changed the world.
    pub fn branch(&mut self, game: &mut Game, editor: &Editor, is_edited: bool) {
        let remembered = self.history.branch(game.simulation_mut(), editor.revision(), is_edited);
        self.history_error = remembered.err().map(|error| error.to_string());
        let (now, kept) = (game.simulation().ticks(), self.history.reach().map_or(0, |reach| *reach.start()));
        self.instruments.subject.iter_mut().for_each(|subject| subject.journal.keep(kept..now));
    }

    /// Goes on by one tick: the one that is remembered, unless the scene has been edited since.
    pub fn step(&mut self, game: &mut Game, editor: &Editor) {
        let now = game.simulation().ticks();
        if self.history.revision_in(now) == Some(editor.revision()) {
            self.seek(game, editor, now + 1);
        } else if !game.run.is_over() {
            self.tick(game, editor);
        }
    }

    /// Goes to when so many ticks were done. Edits of the scene are not undone.
    pub fn seek(&mut self, game: &mut Game, editor: &Editor, ticks: u64) {
        self.seek_after(game, editor, (ticks, History::run_up(game.simulation(), false)));
    }

    fn seek_after(&mut self, game: &mut Game, editor: &Editor, ticks_and_run_up: (u64, u64)) {
        let instruments = &mut self.instruments;
        instruments.subject.iter_mut().for_each(Subject::forget_trace);
        instruments.batches.iter_mut().for_each(Batches::clear);
        replay(&self.history, game, editor, ticks_and_run_up, |simulation| {
            instruments.start(simulation, false);
            let ticked = simulation.tick();
            instruments.stop(simulation);
            ticked
        });
    }

    pub fn select(&mut self, entity: Option<Entity>, game: &Game) {
        if entity != self.selected() {
            self.instruments.subject = entity.map(|entity| Subject::new(entity, game.simulation()));
        }
    }

    pub fn selected(&self) -> Option<Entity> {
        self.instruments.subject.as_ref().map(|subject| subject.entity)
    }

    /// Once the game is paused, runs what is remembered again for a new selection, which was not traced then.
    pub fn catch_up(&mut self, game: &mut Game, editor: &Editor) {
        let subject = self
            .instruments
            .subject
            .as_mut()
            .filter(|_| game.is_paused && self.instruments.batches.is_none());
        if subject.is_some_and(|subject| std::mem::take(&mut subject.is_new))
            && self.remembers_last_tick(game)
        {
            let (now, run_up) = (game.simulation().ticks(), History::run_up(game.simulation(), true));
            let end = self.history.reach().map_or(now, |reach| *reach.end()).min(now + run_up / 2);
            self.seek_after(game, editor, (end, run_up));
            if end != now {
                self.seek(game, editor, now);
            }
        }
    }

    /// Runs the last ticks of a paused game again, for an instrument that was not at work in them.
    pub fn look_again(&mut self, game: &mut Game, editor: &Editor) {
        if game.is_paused && self.remembers_last_tick(game) {
            self.seek(game, editor, game.simulation().ticks());
        }
    }

    pub fn remembers_last_tick(&self, game: &Game) -> bool {
        game.simulation().ticks().checked_sub(1).is_some_and(|last| self.history.revision_in(last).is_some())
    }
}

/// [`History::seek`], after which the game has the maps and the input log of the present.
pub(super) fn replay(
    history: &History,
    game: &mut Game,
    editor: &Editor,
    ticks_and_run_up: (u64, u64),
    tick: impl FnMut(&mut Simulation) -> Result<(), TickError>,
) {
    let simulation = &mut game.run.simulation;
    let sought = history.seek(simulation, ticks_and_run_up, tick);
    game.run.input.rewind(simulation.input_mut());
    let reloaded = sought.and_then(|revision| {
        Ok(if revision == editor.revision() { Ok(()) } else { editor.reload(simulation) }?)
    });
    if let Err(error) = reloaded {
        game.error = Some(format!("{error:#}"));
    }
}
