//! The window on a desktop.

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use becs_core::Registry;
use eframe::egui::{Event, Key, Ui, ViewportBuilder, ViewportCommand, ViewportId};

use super::app::App;
use super::game::Game;
use super::theme;
use crate::run::Plan;
use crate::{console, interrupt};

/// Plays until the window is closed, and gives the game of the planned scene, or why it did not load.
///
/// The outer error says why there can be no window. Nothing has been read or run then.
pub(crate) fn open(
    plan: Plan,
    registry: &Registry,
    shows_gallery: bool,
) -> Result<anyhow::Result<Game>, String> {
    if !may_have_display() {
        return Err("there is no display".into());
    }
    let viewport =
        ViewportBuilder::default().with_inner_size([1440.0, 800.0]).with_min_inner_size([480.0, 320.0]);
    // With its own shortcuts for the clipboard, eframe would keep those keys from the game.
    let options =
        eframe::NativeOptions { viewport, centered: true, clipboard_shortcuts: false, ..Default::default() };
    let mut app = None;
    let slot = &mut app;
    // The window's libraries panic if one of the system's is missing.
    let ran = catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native(
            "BECS",
            options,
            Box::new(move |creation| {
                theme::apply(&creation.egui_ctx);
                let app = slot.insert(App::new(plan, registry.clone(), shows_gallery));
                let context = creation.egui_ctx.clone();
                interrupt::defer(move || {
                    context.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close)
                });
                Ok(Box::new(Shell(app)))
            }),
        )
    }));
    match (app, ran) {
        (Some(app), Ok(closed)) => {
            closed.unwrap_or_else(|error| console::warn(format_args!("the window was lost: {error}")));
            Ok(app.end())
        }
        (Some(_), Err(panic)) => resume_unwind(panic),
        (None, Ok(Err(error))) => Err(format!("no window would open ({error})")),
        (None, _) => Err("no window would open".into()),
    }
}

fn may_have_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// Lends the app to eframe, so that it outlives the window.
struct Shell<'a>(&'a mut App);

impl eframe::App for Shell<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        for command in ui.input(|input| Vec::from_iter(input.events.iter().filter_map(clipboard_command))) {
            ui.ctx().send_viewport_cmd(command);
        }
        self.0.show(ui);
    }
}

fn clipboard_command(event: &Event) -> Option<ViewportCommand> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    match (key, modifiers.command, modifiers.shift) {
        (Key::Cut, ..) | (Key::X, true, _) => Some(ViewportCommand::RequestCut),
        (Key::Copy, ..) | (Key::C | Key::Insert, true, _) => Some(ViewportCommand::RequestCopy),
        (Key::Paste, ..) | (Key::V, true, _) | (Key::Insert, _, true) => Some(ViewportCommand::RequestPaste),
        _ => None,
    }
}
