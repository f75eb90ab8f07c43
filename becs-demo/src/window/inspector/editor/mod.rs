//! The editor of maps. Every change is a hot reload of the whole scene.

mod address;
mod calls;
mod desk;
mod draft;
mod fields;
mod lists;
mod node;
mod overrides;

use std::sync::Arc;

use anyhow::{Result, ensure};
use becs_core::{Error, Registry, Scene, Simulation};
use eframe::egui::Ui;

pub(super) use self::address::LivePath;
use self::address::{Address, Library};
use self::desk::Desk;
use super::history::Revision;
use super::style::TROUBLE;
use crate::run::Plan;
use crate::window::game::Game;

#[derive(Default)]
pub(super) struct Editor {
    pub is_open: bool,
    /// Or why there is nothing to edit. It is read when the inspector is first opened.
    desk: Option<Result<Desk, String>>,
    revision: Revision,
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
            let scene = read(game).map_err(|error| format!("{error:#}"))?;
            Ok(Desk::new(scene, game.simulation().registry()))
        });
    }

    /// The game has reloaded its files.
    pub fn read_again(&mut self, game: &Game) {
        self.revision += 1;
        match &mut self.desk {
            // If they have been broken again meanwhile, the game is about to say so.
            Some(Ok(desk)) => read(game).into_iter().for_each(|scene| desk.draft.replace(scene)),
            Some(Err(_)) => {
                self.desk = None;
                self.read_once(game);
            }
            None => {}
        }
    }

    /// The game has started afresh from its files. It gets the edits back, unless those have changed.
    pub fn restarted(&mut self, game: &mut Game) {
        let Some(Ok(desk)) = &mut self.desk else { return self.read_again(game) };
        match read(game) {
            Ok(scene) if scene != *desk.draft.original => desk.draft.replace(scene),
            _ if Arc::ptr_eq(&desk.draft.running, &desk.draft.original) => {}
            _ => game.error = self.reload(game.simulation_mut()).err().map(|error| error.to_string()),
        }
    }

    /// Gives a game that has gone back in time the maps of the present.
    pub fn reload(&self, simulation: &mut Simulation) -> Result<(), Error> {
        self.desk.iter().flatten().try_for_each(|desk| simulation.reload(&desk.draft.running).map(drop))
    }

    pub fn go_to(&mut self, live: &LivePath, registry: &Registry) {
        if let Some(Ok(desk)) = &mut self.desk {
            let library = Library { scene: &desk.draft.running, registry };
            desk.at = library.locate(live).unwrap_or_else(|| Address::root(live.map));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        match &mut self.desk {
            Some(Ok(desk)) => {
                let running = desk.draft.running.clone();
                desk.show(ui, game);
                self.revision += u64::from(!Arc::ptr_eq(&running, &desk.draft.running));
            }
            Some(Err(error)) => _ = ui.colored_label(TROUBLE, &*error),
            None => {}
        }
    }
}

fn read(game: &Game) -> Result<Scene> {
    let Plan { source, options, .. } = &game.run.plan;
    ensure!(!source.is_save(), "This game came from a save. Open its scene to edit the maps.");
    Ok(source.open(game.simulation().registry(), &options.limits, |_| ())?)
}
