//! The window in a web page.

mod page;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock};

use becs_core::{Clock, Options, Registry, Threads};
use eframe::egui::{Context, Event, Ui};
use wasm_bindgen_futures::spawn_local;
use web_time::Instant;

pub(crate) use self::page::warn;
use self::page::{Files, Page};
use super::app::App;
use super::theme;
use crate::BundledScene;
use crate::run::Plan;
use crate::source::Source;
use crate::storage::InMemory;

/// Starts to play the scene that the page asks for, or else `default_scene`, or else the bundled game.
pub(crate) fn open(registry: Registry, default_scene: Option<&Path>) -> ExitCode {
    // There is no unwinding here, so a panic is the end.
    std::panic::set_hook(Box::new(|panic| page::fail(&format!("The game has crashed: {panic}"))));
    let scene = page::scene().map(PathBuf::from).or(default_scene.map(Path::to_owned));
    let shows_gallery = scene.is_none();
    let site = Arc::new(InMemory::on_site(Arc::new(Page)));
    let source = Source::new(scene.unwrap_or(BundledScene::GAME.into()), site);
    let plan = Plan { source, options: options(), ..Plan::default() };
    spawn_local(async move {
        let create = Box::new(move |creation: &eframe::CreationContext<'_>| {
            theme::apply(&creation.egui_ctx);
            let (sender, dropped) = channel();
            spawn_local(pass_on_files(sender, creation.egui_ctx.clone()));
            let app = App::new(plan, registry, shows_gallery && page::width() >= theme::NARROW);
            Ok(Box::new(Shell { app, dropped }) as Box<dyn eframe::App>)
        });
        match eframe::WebRunner::new().start(page::canvas(), eframe::WebOptions::default(), create).await {
            Ok(()) => page::started(),
            Err(error) => page::fail(&format!("The game cannot be drawn here: {}", page::describe(&error))),
        }
    });
    ExitCode::SUCCESS
}

fn options() -> Options {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let mut options = Options::default();
    (options.threads, options.clock) = (Threads::one(), Clock::new(|| START.elapsed()));
    options
}

async fn pass_on_files(sender: Sender<Result<Files, String>>, context: Context) {
    while sender.send(page::next_files().await).is_ok() {
        context.request_repaint();
    }
}

struct Shell {
    app: App,
    dropped: Receiver<Result<Files, String>>,
}

impl eframe::App for Shell {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        for files in self.dropped.try_iter() {
            let Ok(files) = files.map_err(|error| self.app.load_error = Some(error)) else { continue };
            let paths = files.iter().map(|(path, _)| path.clone()).collect();
            self.app.open_dropped(paths, Arc::new(InMemory::dropped(Arc::new(Page), files)));
        }
        #[cfg(feature = "sound")]
        if page::has_been_used() {
            self.app.speaker.allow();
        }
        // While ⌘ is held, macOS tells a page of no key that is let go.
        if ui.input(|input| input.events.iter().any(is_command_release))
            && let Some(input) = self.app.game.as_mut().and_then(|game| game.devices(false))
        {
            input.release_all();
        }
        self.app.show(ui);
        if std::mem::take(&mut self.app.wants_files) {
            page::choose_files();
        }
        page::report(&self.app.title(), &self.app.description(), self.app.inspector.has_unsaved_edits());
    }
}

fn is_command_release(event: &Event) -> bool {
    use eframe::egui::Key::{SuperLeft, SuperRight};
    matches!(event, Event::Key { key: SuperLeft | SuperRight, pressed: false, .. })
}
