//! The dialog that asks where to write a file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use eframe::egui::{Id, Key, Modal, TextEdit, Ui};

use super::theme;
use crate::storage::Storage;

/// What the dialog says.
pub(super) struct Wording {
    pub heading: &'static str,
    pub about: &'static str,
    /// What replacing a file would cost.
    pub loss: &'static str,
}

pub(super) struct SaveDialog {
    wording: &'static Wording,
    path: String,
    /// The path is taken, and the user is being asked about that.
    is_asking: bool,
    error: Option<String>,
}

pub(super) enum Ending {
    Saved(PathBuf),
    Cancelled,
}

impl SaveDialog {
    pub fn new(wording: &'static Wording, path: &Path) -> Self {
        Self { wording, path: path.display().to_string(), is_asking: false, error: None }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        storage: &dyn Storage,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Option<Ending> {
        let modal = Modal::new(Id::unique(self.wording.heading)).show(ui.ctx(), |ui| {
            ui.set_width(theme::dialog_width(ui));
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.heading(self.wording.heading);
            let is_to_be_written =
                if self.is_asking { self.ask_to_replace(ui) } else { self.ask_for_path(ui, storage) };
            is_to_be_written.then(|| write(self.path.as_ref()))
        });
        match &modal.inner {
            Some(Ok(())) => return Some(Ending::Saved(PathBuf::from(&self.path))),
            Some(Err(error)) => (self.error, self.is_asking) = (Some(format!("{error:#}")), false),
            None => {}
        }
        modal.should_close().then_some(Ending::Cancelled)
    }

    fn ask_for_path(&mut self, ui: &mut Ui, storage: &dyn Storage) -> bool {
        ui.label(self.wording.about);
        let field =
            ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).accessible_name("File");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
            field.request_focus();
        }
        if let Some(error) = &self.error {
            ui.colored_label(theme::TROUBLE, error);
        }
        let is_pressed = ui.horizontal(|ui| {
            let is_pressed = ui.button("Save").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            is_pressed
        });
        let is_wanted = is_entered || is_pressed.inner;
        self.is_asking = is_wanted && storage.has(self.path.as_ref());
        is_wanted && !self.is_asking
    }

    fn ask_to_replace(&mut self, ui: &mut Ui) -> bool {
        ui.colored_label(theme::ACCENT, format!("`{}` already exists.", self.path));
        ui.label(self.wording.loss);
        let answer = |ui: &mut Ui| {
            self.is_asking = !ui.button("Choose another name").clicked();
            ui.button("Replace it").clicked()
        };
        ui.horizontal(answer).inner
    }
}

/// Beside the game's own file, and named after it.
pub(super) fn suggested_path(source: &Path, ending: &str) -> PathBuf {
    let mut name = source.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    source.with_file_name(name)
}
