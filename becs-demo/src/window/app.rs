//! What the window holds, and the order of one frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use becs_core::Registry;
use eframe::egui::{CentralPanel, Context, Frame, Ui, ViewportCommand};

use super::gallery::Gallery;
use super::game::Game;
use super::inspector::Inspector;
use super::save_dialog::{self, SaveDialog, Wording};
use super::stage::Stage;
use super::toolbar::{self, Request, Status};
use super::touch_keys::TouchKeys;
use super::{controls, dropped, theme};
use crate::console;
use crate::run::Plan;
use crate::source::Source;
use crate::storage::{Disk, Storage};

/// How often a paused game's files are looked at, and those that are on their way.
const IDLE_FRAME: Duration = Duration::from_millis(50);

const SAVING: Wording = Wording {
    heading: "Save the game",
    about: "A save holds the game as it is now. Open it like a scene, to play on from here.",
    loss: "Replacing it loses what it holds.",
};

pub(super) struct App {
    registry: Registry,
    /// What the command line asked for. Its log, recording and tick count go with its scene alone.
    commanded: Plan,
    /// The last game of that scene once another has taken its place, or why it did not load.
    set_aside: Option<Result<Game>>,
    /// What was last opened or tried, which a restart opens again.
    current: Plan,
    pub game: Option<Game>,
    /// Why that would not load. The game before it goes on.
    pub load_error: Option<String>,
    /// What is to be done when the files that are on their way have come.
    awaited: Option<Awaited>,
    save_dialog: Option<SaveDialog>,
    /// The user has asked to choose files, which only a page can offer.
    pub wants_files: bool,
    pub inspector: Inspector,
    gallery: Gallery,
    pub stage: Stage,
    touch_keys: TouchKeys,
    /// When the last frame began, if the game was running then.
    clock: Option<f64>,
    /// Whether the planned ticks were done in the last frame.
    was_over: bool,
    title: String,
    #[cfg(feature = "sound")]
    pub speaker: super::speaker::Speaker,
    #[cfg(feature = "gamepad")]
    gamepads: super::gamepads::Gamepads,
}

enum Awaited {
    Start,
    Models,
}

impl App {
    pub fn new(plan: Plan, registry: Registry, shows_gallery: bool) -> Self {
        let mut app = Self {
            registry,
            commanded: plan.clone(),
            set_aside: None,
            current: plan,
            game: None,
            load_error: None,
            awaited: None,
            save_dialog: None,
            wants_files: false,
            inspector: Inspector::default(),
            gallery: Gallery::new(shows_gallery),
            stage: Stage::default(),
            touch_keys: TouchKeys::default(),
            clock: None,
            was_over: false,
            title: String::new(),
            #[cfg(feature = "sound")]
            speaker: Default::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Default::default(),
        };
        app.start();
        app
    }

    /// The last game of the scene on the command line, or why it never loaded.
    pub fn end(self) -> Result<Game> {
        let playing = self.game.filter(|game| game.source() == self.commanded.source.path);
        playing.map(Ok).or(self.set_aside).expect("it was tried first")
    }

    pub fn show(&mut self, ui: &mut Ui) {
        controls::leave_shortcuts(ui.ctx());
        let dropped = ui
            .input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if !dropped.is_empty() {
            self.open_dropped(dropped, Arc::new(Disk));
        }
        self.await_files(ui.ctx());
        if let Some(game) = &self.game {
            controls::reserve_tab(ui.ctx(), game.simulation().input());
        }
        let status = Status {
            game: self.game.as_ref(),
            shows_gallery: self.gallery.is_open,
            shows_inspector: self.inspector.is_open(),
            shows_touch_keys: !self.touch_keys.is_hidden,
            is_view_moved: self.stage.is_moved(),
            sound: self.sound_trouble(),
        };
        if let Some(request) = toolbar::show(ui, &status) {
            self.grant(request, ui.ctx());
        }
        self.show_error(ui);
        if let Some(name) = self.gallery.show(ui, &self.registry, self.game.as_ref().map(Game::source)) {
            self.open(Source::new(name, self.commanded.source.storage.clone()));
        }
        if let Some(game) = self.game.as_mut().filter(|_| self.inspector.is_open()) {
            self.inspector.show(ui, game, self.stage.view);
        }
        self.show_save_dialog(ui);
        CentralPanel::default().frame(Frame::NONE.fill(theme::BACKDROP)).show(ui, |ui| self.play(ui));
        self.retitle(ui.ctx());
    }

    fn play(&mut self, ui: &mut Ui) {
        let Some(game) = &mut self.game else {
            let hint = if self.awaited.is_some() {
                ""
            } else {
                "Drop a scene's file here, or choose one under Scenes."
            };
            ui.centered_and_justified(|ui| ui.weak(hint));
            return;
        };
        self.inspector.guard_edits(ui.ctx(), game);
        if game.reload_if_changed() {
            self.inspector.reloaded(game);
        }
        let area = self.stage.listen(ui, game, &mut self.inspector);
        self.touch_keys.show(ui, area, game);
        #[cfg(feature = "gamepad")]
        self.gamepads.report(game, ui.input(|input| input.focused));

        let now = ui.input(|input| input.time);
        self.clock = self.clock.filter(|_| self.save_dialog.is_none());
        let elapsed = Duration::try_from_secs_f64(now - self.clock.unwrap_or(now)).unwrap_or_default();
        game.advance(elapsed, |game| {
            let went_well = self.inspector.tick(game);
            #[cfg(feature = "sound")]
            self.speaker.play(&game.run.events, game.simulation().resources().get());
            went_well
        });
        self.clock = (!game.is_paused).then_some(now);
        self.stage.paint(ui, area, game, &self.inspector);

        // Only once, since a second request would close the window over edits that are not saved.
        let was_over = std::mem::replace(&mut self.was_over, game.run.is_over());
        if self.was_over && !was_over {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        } else if self.clock.is_some() || elapsed > Duration::ZERO {
            ui.ctx().request_repaint();
        } else if game.run.watching.is_some() {
            ui.ctx().request_repaint_after(IDLE_FRAME);
        }
    }

    fn grant(&mut self, request: Request, context: &Context) {
        match (request, &mut self.game) {
            (Request::Gallery, _) => self.gallery.is_open ^= true,
            (Request::Restart, _) => self.start(),
            (Request::ResetView, _) => self.stage.reset_view(),
            (Request::FullScreen, _) => {
                let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            (Request::Pause, Some(game)) => game.is_paused ^= true,
            (Request::Inspector, Some(game)) => self.inspector.set_open(!self.inspector.is_open(), game),
            (Request::SaveGame, Some(game)) => {
                let ending = format!("-{}.save", game.simulation().ticks());
                self.save_dialog =
                    Some(SaveDialog::new(&SAVING, &save_dialog::suggested_path(game.source(), &ending)));
            }
            (Request::TouchKeys, _) => self.touch_keys.is_hidden ^= true,
            (Request::Open, _) => self.wants_files = true,
            (Request::Pause | Request::Inspector | Request::SaveGame, None) => {}
        }
        context.request_repaint();
    }

    /// The game stands still meanwhile.
    fn show_save_dialog(&mut self, ui: &Ui) {
        let (Some(dialog), Some(game)) = (&mut self.save_dialog, &mut self.game) else { return };
        let storage = game.run.plan.source.storage.clone();
        if dialog.show(ui, &*storage, |path| storage.write(path, &game.simulation_mut().save()?)).is_some() {
            self.save_dialog = None;
        }
    }

    pub fn open_dropped(&mut self, paths: Vec<PathBuf>, storage: Arc<dyn Storage>) {
        let Some(mut source) = dropped::to_play(paths, &storage, &self.registry) else { return };
        if let Some(earlier) =
            self.game.as_ref().map(|game| &game.run.plan.source).filter(|_| source.is_save())
        {
            source.lender = earlier.lender.clone().or_else(|| Some(Arc::new(earlier.clone())));
        }
        self.open(source);
    }

    /// Opens a bundled scene, a save, or a scene's file, which is then watched if it is on disk.
    fn open(&mut self, source: Source) {
        let is_on_disk = source.storage.has(&source.path);
        self.current = if source.path == self.commanded.source.path && (is_on_disk || source.is_bundled()) {
            self.commanded.clone()
        } else {
            let mut options = self.commanded.options.clone();
            options.seed = None;
            let watch = source.path.is_absolute() && source.path.is_file() && !source.is_save();
            Plan { source, options, watch, ..Plan::default() }
        };
        self.start();
    }

    fn await_files(&mut self, context: &Context) {
        let playing = self.game.as_ref().map(|game| &game.run.plan.source);
        if self.current.source.is_waiting() || playing.is_some_and(Source::is_waiting) {
            self.awaited.get_or_insert(Awaited::Models);
            return context.request_repaint_after(IDLE_FRAME);
        }
        match self.awaited.take() {
            Some(Awaited::Start) => self.start(),
            Some(Awaited::Models) => self.game.iter_mut().for_each(Game::read_models),
            None => return,
        }
        context.request_repaint();
    }

    fn start(&mut self) {
        let started = Game::start(self.current.clone(), self.registry.clone());
        self.awaited = self.current.source.is_waiting().then_some(Awaited::Start);
        match started {
            _ if self.awaited.is_some() => {}
            Ok(mut game) => {
                self.inspector.change_game(self.game.as_ref(), &mut game);
                let is_commanded = |game: &Game| game.source() == self.commanded.source.path;
                if let Some(earlier) = self.game.replace(game).filter(is_commanded) {
                    self.set_aside = Some(Ok(earlier));
                }
                (self.load_error, self.clock, self.stage) = (None, None, Stage::default());
            }
            Err(error) => {
                self.load_error = Some(format!("{error:#}"));
                if self.game.is_none() && self.set_aside.is_none() {
                    self.set_aside = Some(Err(error));
                } else {
                    console::error(&error);
                }
            }
        }
    }

    fn show_error(&mut self, ui: &mut Ui) {
        let of_game = self.game.as_mut().map(|game| &mut game.error);
        let Some(error) =
            [Some(&mut self.load_error), of_game].into_iter().flatten().find(|error| error.is_some())
        else {
            return;
        };
        if error.take_if(|text| toolbar::show_error(ui, text)).is_some()
            && let Some(game) = &self.game
        {
            self.current = game.run.plan.clone();
        }
    }

    /// Why the game's sounds are not heard, once it has made one.
    fn sound_trouble(&self) -> Option<&str> {
        #[cfg(feature = "sound")]
        return self.speaker.trouble();
        #[cfg(not(feature = "sound"))]
        self.game
            .as_ref()
            .filter(|game| game.run.summary.has_seen("sound"))
            .map(|_| "Build with `--features sound` to hear this scene.")
    }

    pub fn title(&self) -> String {
        self.game.as_ref().map_or("BECS".into(), |game| format!("{} - BECS", game.source().display()))
    }

    /// What the window shows, for those who cannot see it.
    #[cfg(browser)]
    pub fn description(&self) -> String {
        let game = self.game.as_ref();
        let playing = game.map(|game| {
            format!("{} {}.", if game.is_paused { "Paused:" } else { "Playing" }, game.source().display())
        });
        let panels = [
            (self.inspector.is_open(), "The inspector is open."),
            (self.gallery.is_open, "The gallery is open."),
        ];
        let panels = panels.into_iter().filter(|panel| panel.0).map(|panel| panel.1);
        let error = self.load_error.as_deref().or(game.and_then(|game| game.error.as_deref()));
        Vec::from_iter(playing.as_deref().into_iter().chain(panels).chain(error)).join(" ")
    }

    fn retitle(&mut self, context: &Context) {
        let title = self.title();
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
