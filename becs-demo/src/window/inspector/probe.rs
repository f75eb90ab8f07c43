//! All that the inspector does to a tick. It exists only while the inspector is open.

use anyhow::Result;
use becs_core::{Entity, Simulation, TraceFilter};

use super::batches::Batches;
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
    fn start(&mut self, simulation: &mut Simulation) {
        match &mut self.batches {
            Some(batches) => batches.start(simulation),
            None => simulation.set_trace(self.subject.as_ref().map(|it| TraceFilter::entity(it.entity))),
        }
    }

    fn stop(&mut self, simulation: &mut Simulation) {
        simulation.set_trace(None);
        match (&mut self.batches, &mut self.subject) {
            (Some(batches), _) => batches.stop(simulation),
            (None, Some(subject)) => subject.take_trace(simulation),
            (None, None) => {}
        }
    }
}

impl Probe {
    /// Runs a new tick, in place of any that were remembered from here on. Says whether it went well.
    pub fn tick(&mut self, game: &mut Game, editor: &Editor) -> bool {
        let remembered = self.history.before_tick(game.simulation_mut(), editor.revision());
        self.history_error = remembered.err().map(|error| error.to_string());
        self.instruments.start(game.simulation_mut());
        let went_well = game.tick();
        self.instruments.stop(game.simulation_mut());
        self.history.after_tick(game.simulation(), &game.run.input);
        went_well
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

    /// Goes to when so many ticks were done. Edits are not undone.
    pub fn seek(&mut self, game: &mut Game, editor: &Editor, ticks: u64) {
        if let Err(error) = self.try_seek(game, editor, ticks) {
            game.error = Some(format!("{error:#}"));
        }
    }

    fn try_seek(&mut self, game: &mut Game, editor: &Editor, ticks: u64) -> Result<()> {
        let (simulation, instruments) = (&mut game.run.simulation, &mut self.instruments);
        instruments.subject.iter_mut().for_each(Subject::forget_trace);
        instruments.batches.iter_mut().for_each(Batches::clear);
        let sought = self.history.seek(simulation, ticks, |simulation| {
            instruments.start(simulation);
            let ticked = simulation.tick();
            instruments.stop(simulation);
            ticked
        });
        game.run.input.rewind(simulation.input_mut());
        if sought? != editor.revision() {
            editor.reload(simulation)?;
        }
        Ok(())
    }

    pub fn select(&mut self, entity: Option<Entity>, game: &mut Game, editor: &Editor) {
        self.instruments.subject = entity.map(|entity| Subject::new(entity, game.simulation()));
        self.look_again(game, editor);
    }

    /// Runs the last ticks of a paused game again, for an instrument that was not at work in them.
    pub fn look_again(&mut self, game: &mut Game, editor: &Editor) {
        let now = game.simulation().ticks();
        if game.is_paused && now.checked_sub(1).is_some_and(|last| self.history.revision_in(last).is_some()) {
            self.seek(game, editor, now);
        }
    }
}
