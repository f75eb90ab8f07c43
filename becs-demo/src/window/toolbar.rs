//! The strips along the top: buttons with their keys, figures about the run, and errors.

use eframe::egui::Event;
use eframe::egui::{Align, Button, Frame, Key, Label, Layout, Margin, Panel, RichText, ScrollArea, Ui};

use super::game::Game;
use super::theme;
use crate::console::counted;

/// In points. With less room than this, the buttons are in a menu.
const BUTTONS_WIDTH: f32 = 680.0;
/// In points: the height of a button that a finger can hit.
const FINGER: f32 = 36.0;

/// What a button or its key asks of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Inspector,
    Gallery,
    Pause,
    ResetView,
    Restart,
    FullScreen,
    SaveGame,
    Open,
    TouchKeys,
}

impl Request {
    const WITH_KEYS: [Self; 6] =
        [Self::Inspector, Self::Gallery, Self::Pause, Self::ResetView, Self::Restart, Self::FullScreen];

    /// The request that a key makes. The game never gets such a key.
    pub fn of(key: Key) -> Option<Self> {
        Self::WITH_KEYS.into_iter().find(|request| request.key() == Some(key))
    }

    fn key(self) -> Option<Key> {
        match self {
            Self::Inspector => Some(Key::F1),
            Self::Gallery => Some(Key::F2),
            Self::Pause => Some(Key::F3),
            Self::ResetView => Some(Key::F4),
            Self::Restart => Some(Key::F5),
            Self::FullScreen => Some(Key::F11),
            Self::SaveGame | Self::Open | Self::TouchKeys => None,
        }
    }
}

pub(super) struct Status<'a> {
    pub game: Option<&'a Game>,
    pub shows_gallery: bool,
    pub shows_inspector: bool,
    pub shows_touch_keys: bool,
    pub is_view_moved: bool,
    /// Why there is no sound.
    pub sound: Option<&'a str>,
}

pub(super) fn show(ui: &mut Ui, status: &Status<'_>) -> Option<Request> {
    let mut asked = ui.input(|input| {
        input.events.iter().find_map(|event| match *event {
            Event::Key { key, pressed: true, repeat: false, .. } => Request::of(key),
            _ => None,
        })
    });
    let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin::symmetric(10, 6));
    Panel::top("toolbar").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("BECS").size(16.0).extra_letter_spacing(2.0).color(theme::ACCENT));
            ui.add_space(6.0);
            let clicked = if ui.available_width() < BUTTONS_WIDTH {
                ui.menu_button("Menu", |ui| {
                    ui.spacing_mut().interact_size.y = FINGER;
                    show_buttons(ui, status)
                })
                .inner
                .flatten()
            } else {
                show_buttons(ui, status)
            };
            asked = clicked.or(asked);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_figures(ui, status));
        });
    });
    asked
}

fn show_buttons(ui: &mut Ui, status: &Status<'_>) -> Option<Request> {
    let (mut clicked, is_touched) = (None, ui.input(|input| input.has_touch_screen()));
    let mut button = |label: &str, request: Request, is_on: bool, is_enabled: bool| {
        let button = Button::selectable(is_on, label).shortcut_text(request.key().map_or("", Key::name));
        if ui.add_enabled(is_enabled, button).clicked() {
            clicked = Some(request);
        }
    };
    let has_game = status.game.is_some();
    button("Inspector", Request::Inspector, status.shows_inspector, has_game);
    button("Scenes", Request::Gallery, status.shows_gallery, true);
    button("Pause", Request::Pause, status.game.is_some_and(|game| game.is_paused), has_game);
    button("Reset view", Request::ResetView, false, status.is_view_moved);
    button("Restart", Request::Restart, false, true);
    button("Save game", Request::SaveGame, false, has_game);
    if cfg!(browser) {
        button("Open", Request::Open, false, true);
    }
    if is_touched {
        button("Keys", Request::TouchKeys, status.shows_touch_keys, has_game);
    }
    clicked
}

fn show_figures(ui: &mut Ui, status: &Status<'_>) {
    if let Some(why) = status.sound {
        ui.colored_label(theme::ACCENT, "no sound").on_hover_text(why);
        ui.separator();
    }
    if let Some(game) = status.game {
        let simulation = game.simulation();
        let entities = counted(simulation.world().len().into(), "entity", "entities");
        let milliseconds = game.run.summary.recent_tick().as_secs_f64() * 1e3;
        let tick = format!("tick {:<5}", simulation.ticks());
        let has_room = ui.available_width() > 360.0;
        let figures =
            if has_room { format!("{entities}   {milliseconds:5.2} ms a tick   {tick}") } else { tick };
        ui.add(Label::new(RichText::new(figures).monospace().weak()).truncate());
    }
}

/// Says whether it was dismissed.
pub(super) fn show_error(ui: &mut Ui, error: &str) -> bool {
    let frame = Frame::NONE.fill(theme::ERROR_FILL).inner_margin(Margin::symmetric(12, 8));
    let shown = Panel::top("error").frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let is_dismissed = ui.button("Dismiss").clicked();
            let text = Label::new(RichText::new(error).monospace().color(theme::ERROR_TEXT)).wrap();
            let scroll = ScrollArea::vertical()
                .max_height(160.0)
                .min_scrolled_height(160.0)
                .auto_shrink([false, true]);
            ui.vertical(|ui| scroll.show(ui, |ui| ui.add(text)));
            is_dismissed
        })
    });
    shown.inner.inner
}
