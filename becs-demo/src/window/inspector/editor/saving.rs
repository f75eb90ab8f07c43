//! Saving the edits: into the scene's own files, or as one new file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use becs_core::{Scene, SceneFiles};
use eframe::egui::{Id, Modal, Ui};

use super::draft::Draft;
use crate::files;
use crate::window::game::Game;
use crate::window::save_dialog::{self, Ending, SaveDialog, Wording};
use crate::window::theme;

const COPYING: Wording = Wording {
    heading: "Save the scene as one file",
    about: "It becomes one .ron, .json, .gltf or .glb file, with its includes merged in and no comments.",
    loss: "Replacing it loses whatever else it holds: comments, layout, includes, or meshes that the scene does not show.",
};

#[derive(Default)]
pub(super) struct Saving {
    /// As they were when they were last read or written.
    pub files: Option<SceneFiles>,
    question: Option<Question>,
    /// What came of the last saving.
    pub outcome: Option<Result<String, String>>,
}

enum Question {
    Where(SaveDialog),
    /// Someone else has changed these files.
    Overwrite(Vec<PathBuf>),
}

impl Saving {
    pub fn new(files: Option<SceneFiles>) -> Self {
        Self { files, ..Self::default() }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn save(&mut self, draft: &mut Draft, game: &Game) {
        if self.files.is_some() { self.write_in_place(draft, game, &[]) } else { self.save_as(game) }
    }

    pub fn save_as(&mut self, game: &Game) {
        // A game that was one file stays one.
        let ending = if files::holds_models(game.source()) { "-edited.glb" } else { "-edited.ron" };
        self.question = Some(Question::Where(SaveDialog::new(
            &COPYING,
            &save_dialog::suggested_path(game.source(), ending),
        )));
    }

    pub fn ask(&mut self, ui: &Ui, draft: &mut Draft, game: &Game) {
        let (plan, registry) = (&game.run.plan, game.simulation().registry());
        let (storage, scene): (_, &Scene) = (&*plan.source.storage, &draft.running);
        match &mut self.question {
            Some(Question::Where(dialog)) => {
                let write = |path: &Path| {
                    storage.write_scene(path, scene, &plan.model_finder().open_all(scene, registry), registry)
                };
                let Some(ending) = dialog.show(ui, storage, write) else { return };
                self.question = None;
                if let Ending::Saved(path) = ending {
                    self.outcome = Some(Ok(format!("saved as {}", path.display())));
                    draft.note_stored();
                }
            }
            Some(Question::Overwrite(paths)) => {
                let (paths, Some(is_wanted)) = (paths.clone(), ask_to_overwrite(ui, paths)) else { return };
                self.question = None;
                if is_wanted {
                    self.write_in_place(draft, game, &paths);
                }
            }
            None => {}
        }
    }

    /// The user has agreed to lose what others did to `given_up`.
    fn write_in_place(&mut self, draft: &mut Draft, game: &Game, given_up: &[PathBuf]) {
        self.outcome = self
            .try_in_place(draft, game, given_up)
            .map_err(|error| format!("Not saved: {error:#}"))
            .transpose();
    }

    fn try_in_place(
        &mut self,
        draft: &mut Draft,
        game: &Game,
        given_up: &[PathBuf],
    ) -> Result<Option<String>> {
        let (Some(files), storage) = (&self.files, &game.run.plan.source.storage) else { return Ok(None) };
        let edited = files.edited(&draft.running, game.simulation().registry())?;
        let as_read = |path: &Path| files.files().find(|file| file.0 == path).map(|file| file.1);
        let changed = Vec::from_iter(edited.files().filter(|&(path, bytes)| as_read(path) != Some(bytes)));
        let is_foreign = |&(path, ours): &(&Path, &[u8])| {
            draft.is_outdated
                || !storage.read(path).is_ok_and(|now| Some(&*now) == as_read(path) || now == ours)
        };
        let foreign =
            Vec::from_iter(changed.iter().filter(|file| is_foreign(file)).map(|file| file.0.to_owned()));
        if foreign.iter().any(|path| !given_up.contains(path)) {
            self.question = Some(Question::Overwrite(foreign));
            return Ok(None);
        }
        changed.iter().try_for_each(|(path, bytes)| storage.write(path, bytes))?;
        let names = Vec::from_iter(
            changed.iter().map(|(path, _)| path.file_name().unwrap_or_default().to_string_lossy()),
        );
        let outcome = if names.is_empty() {
            "nothing to save".to_owned()
        } else {
            format!("saved {}", names.join(", "))
        };
        draft.note_stored();
        (draft.original, draft.is_outdated) = (edited.scene().clone().into(), false);
        self.files = Some(edited);
        Ok(Some(outcome))
    }
}

fn ask_to_overwrite(ui: &Ui, paths: &[PathBuf]) -> Option<bool> {
    let modal = Modal::new(Id::unique("overwrite")).show(ui.ctx(), |ui| {
        ui.set_width(theme::dialog_width(ui));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading("Changed on disk");
        paths.iter().for_each(|path| {
            _ = ui
                .colored_label(theme::ACCENT, format!("`{}` has changed since it was read.", path.display()))
        });
        ui.label(
            "Overwriting loses those changes. To keep both, cancel and save your edits as another file.",
        );
        ui.horizontal(|ui| {
            [("Cancel", false), ("Overwrite", true)]
                .into_iter()
                .filter(|(label, _)| ui.button(*label).clicked())
                .last()
        })
        .inner
    });
    modal.inner.map(|(_, answer)| answer).or(modal.should_close().then_some(false))
}
