//! The window, driven through egui with no display and no graphics card.

mod drawing;
mod input;
#[cfg(feature = "models")]
mod models;
mod page;
mod scenes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use becs_core::Simulation;
use becs_core::glam::Vec2;
use eframe::egui::{Area, DroppedFile, Event, Id, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::app::App;
use super::game::Game;
use super::view::View;
use crate::run::Plan;
use crate::source::Source;

/// The app beside a text field, in a folder of its own. Each frame is as long as a tick.
struct Window {
    harness: Harness<'static, (App, String)>,
    folder: TempDir,
}

impl Window {
    fn of(scene: &str) -> Self {
        Self::planned(scene, |_, _| {})
    }

    /// `scene` is written to `scene.ron`.
    fn planned(scene: &str, change: impl FnOnce(&mut Plan, &Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut plan =
            Plan { source: Source::on_disk(folder.path().join("scene.ron"), &[]), ..Plan::default() };
        std::fs::write(&plan.source.path, scene).unwrap();
        change(&mut plan, folder.path());
        let app = App::new(plan, becs_std_behaviors::registry(), false);
        let builder =
            Harness::builder().with_size([1200.0, 900.0]).with_step_dt(1.0 / 60.0).allow_missing_glyphs();
        let mut harness = builder.build_ui_state(
            |ui, (app, typed): &mut (App, String)| {
                app.show(ui);
                Area::new(Id::unique("field")).fixed_pos([900.0, 840.0]).show(ui.ctx(), |ui| {
                    let label = ui.label("field");
                    ui.text_edit_singleline(typed).labelled_by(label.id);
                });
                // Or the harness would run a varying number of frames while it waits for quiet.
                ui.ctx().request_repaint();
            },
            (app, String::new()),
        );
        harness.step();
        Self { harness, folder }
    }

    fn game(&mut self) -> &mut Game {
        self.harness.state_mut().0.game.as_mut().expect("a game is running")
    }

    fn simulation(&mut self) -> &mut Simulation {
        self.game().simulation_mut()
    }

    fn view(&self) -> View {
        self.harness.state().0.stage.view.unwrap()
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }

    fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.step();
    }

    fn key(&mut self, key: Key, pressed: bool) {
        self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE });
    }

    fn tap(&mut self, key: Key) {
        self.key(key, true);
        self.key(key, false);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label_contains(label).click();
        self.harness.run_steps(2);
    }

    fn drop_file(&mut self, path: PathBuf) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        self.harness.run_steps(2);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// What the last tick saw of one of the first player's actions, if it was held.
    fn action(&mut self, name: &str) -> Option<Vec2> {
        let input = self.simulation().input();
        let action = input.actions().iter().find(|action| action.name().as_str() == name).unwrap();
        input.frame(0).held(action).then(|| input.frame(0).vector(action))
    }

    fn close(self) -> anyhow::Result<Game> {
        self.harness.into_state().0.end()
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
