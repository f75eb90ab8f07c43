//! The editor of maps, prefabs and declared data. Every change is a hot reload of the whole scene.

mod address;
mod calls;
mod declared;
mod desk;
mod draft;
mod graph;
mod node;
mod overrides;
mod prefabs;
mod saving;

use std::sync::Arc;

use anyhow::{Result, ensure};
use becs_core::{Entity, Error, Registry, Scene, SceneFiles, Simulation, Symbol};
use eframe::egui::Ui;

pub(super) use self::address::LivePath;
use self::desk::Desk;
use super::history::Revision;
use super::style::TROUBLE;
use super::subject::Subject;
use crate::run::Plan;
use crate::window::game::Game;

#[derive(Default)]
pub(super) struct Editor {
    /// Whether the form is shown.
    pub is_open: bool,
    pub shows_graph: bool,
    /// Or why there is nothing to edit. It is read when the inspector is first opened.
    desk: Option<Result<Desk, String>>,
    revision: Revision,
    /// The selection that it last went to.
    followed: Option<(Entity, Option<Symbol>)>,
}

impl Editor {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.desk.iter().flatten().any(|desk| !desk.draft.is_stored())
    }

    pub fn read_once(&mut self, game: &Game) {
        self.desk.get_or_insert_with(|| {
            let (scene, files) = read(game).map_err(|error| format!("{error:#}"))?;
            Ok(Desk::new(scene, files, game.simulation().registry()))
        });
    }

    /// The game has read its files again. It gets the edits back, unless the files say something else now.
    pub fn read_again(&mut self, game: &mut Game) {
        self.revision += 1;
        let desk = match &mut self.desk {
            Some(Ok(desk)) => desk,
            Some(Err(_)) => {
                self.desk = None;
                return self.read_once(game);
            }
            None => return,
        };
        // If they have been broken again meanwhile, the game is about to say so.
        if let Ok((scene, files)) = read(game) {
            desk.saving.files = files;
            if scene != *desk.draft.original {
                if !desk.draft.is_stored() {
                    game.error = Some(
                        "The files have changed, and replace your unsaved edits. Undo brings those back."
                            .into(),
                    );
                }
                return desk.draft.replace(scene);
            }
        }
        if !Arc::ptr_eq(&desk.draft.running, &desk.draft.original) {
            game.error = self.reload(game.simulation_mut()).err().map(|error| error.to_string());
        }
    }

    /// Gives a game that has gone back in time the maps of the present.
    pub fn reload(&self, simulation: &mut Simulation) -> Result<(), Error> {
        self.desk.iter().flatten().try_for_each(|desk| simulation.reload(&desk.draft.running).map(drop))
    }

    /// Whether this was the selection when it was last asked.
    pub fn follows(&mut self, entity: Entity, node: Option<Symbol>) -> bool {
        self.followed.replace((entity, node)) == Some((entity, node))
    }

    pub fn go_to(&mut self, live: &LivePath, registry: &Registry) {
        self.desk.iter_mut().flatten().for_each(|desk| desk.go_to(live, registry));
    }

    pub fn show_form(&mut self, ui: &mut Ui, game: &mut Game) {
        self.with_desk(ui, |ui, desk| desk.show_form(ui, game));
    }

    pub fn show_graph(&mut self, ui: &mut Ui, game: &mut Game, subject: Option<&Subject>) {
        let has_form = self.is_open;
        // A new transition needs a trigger, which the form has.
        self.is_open |=
            self.with_desk(ui, |ui, desk| desk.show_graph(ui, game, subject, has_form)) == Some(true);
    }

    /// Tries what the panels have changed on the game.
    pub fn settle(&mut self, ui: &Ui, game: &mut Game) {
        if let Some(Ok(desk)) = &mut self.desk {
            self.revision += u64::from(desk.settle(ui, game, self.is_open || self.shows_graph));
        }
    }

    fn with_desk<T>(&mut self, ui: &mut Ui, show: impl FnOnce(&mut Ui, &mut Desk) -> T) -> Option<T> {
        self.desk
            .as_mut()?
            .as_mut()
            .map_err(|error| ui.colored_label(TROUBLE, &*error))
            .ok()
            .map(|desk| show(ui, desk))
    }
}

/// A bundled scene has no files.
fn read(game: &Game) -> Result<(Scene, Option<SceneFiles>)> {
    let (Plan { source, options, .. }, registry) = (&game.run.plan, game.simulation().registry());
    ensure!(!source.is_save(), "This game came from a save. Open its scene to edit the maps.");
    // This also refuses a link that leads out of the scene's folder.
    let scene = source.open(registry, &options.limits, |_| ())?;
    if source.is_bundled() {
        return Ok((scene, None));
    }
    let paths = Vec::from_iter([&source.path].into_iter().chain(&source.mods).cloned());
    let files = SceneFiles::open(&paths, registry, &options.limits, |path| source.storage.read(path)).ok();
    Ok((files.as_ref().map_or(scene, |files| files.scene().clone()), files))
}
