//! The dialog that saves the scene.

use std::path::{Path, PathBuf};

use becs_core::{Registry, Scene};
use eframe::egui::{Id, Key, Modal, TextEdit, Ui};

use crate::files;
use crate::source::ModelFinder;
use crate::window::inspector::style::{TARGET, TROUBLE};

pub(super) struct SaveDialog {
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
    pub fn new(path: &Path) -> Self {
        Self { path: path.display().to_string(), is_asking: false, error: None }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        scene: &Scene,
        registry: &Registry,
        models: &ModelFinder,
    ) -> Option<Ending> {
        let modal = Modal::new(Id::unique("save the scene")).show(ui.ctx(), |ui| {
            ui.set_width(420.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            ui.heading("Save the scene");
            let is_to_be_written =
                if self.is_asking { self.ask_to_replace(ui) } else { self.ask_for_path(ui) };
            is_to_be_written.then(|| {
                files::write_if_it_loads(self.path.as_ref(), registry, |draft| {
                    files::write_scene(draft, scene, &models.open_all(scene, registry), registry)
                })
            })
        });
        match &modal.inner {
            Some(Ok(())) => return Some(Ending::Saved(PathBuf::from(&self.path))),
            Some(Err(error)) => (self.error, self.is_asking) = (Some(format!("{error:#}")), false),
            None => {}
        }
        modal.should_close().then_some(Ending::Cancelled)
    }

    fn ask_for_path(&mut self, ui: &mut Ui) -> bool {
        ui.label(
            "It becomes one .ron, .json, .gltf or .glb file, with its includes merged in and no comments.",
        );
        let field =
            ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY)).accessible_name("File");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
            field.request_focus();
        }
        if let Some(error) = &self.error {
            ui.colored_label(TROUBLE, error);
        }
        let is_pressed = ui.horizontal(|ui| {
            let is_pressed = ui.button("Save").clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            is_pressed
        });
        let is_wanted = is_entered || is_pressed.inner;
        // A link counts, even one that leads nowhere.
        self.is_asking = is_wanted && Path::new(&self.path).symlink_metadata().is_ok();
        is_wanted && !self.is_asking
    }

    fn ask_to_replace(&mut self, ui: &mut Ui) -> bool {
        ui.colored_label(TARGET, format!("`{}` already exists.", self.path));
        ui.label(
            "Replacing it loses whatever else it holds: comments, layout, includes, or meshes that the scene does not show.",
        );
        let answer = |ui: &mut Ui| {
            self.is_asking = !ui.button("Choose another name").clicked();
            ui.button("Replace it").clicked()
        };
        ui.horizontal(answer).inner
    }
}

/// Beside the scene's own file, and never that file.
pub(super) fn suggested_path(source: &Path) -> PathBuf {
    let mut name = source.file_stem().unwrap_or_default().to_owned();
    name.push("-edited.ron");
    source.with_file_name(name)
}
