//! The keyboard and the mouse, from the window to the game.

use becs_core::glam::Vec2;
use becs_core::input::{Binding, Button, Input, Key};
use eframe::egui::{self, Event, FocusDirection, MouseWheelUnit, Response};

use super::game::Game;
use super::keys;
use super::toolbar::Request;
use super::view::View;

const POINTS_IN_A_LINE: f32 = 40.0;
const LINES_IN_A_PAGE: f32 = 20.0;

#[derive(Default)]
pub(super) struct Controls {
    /// In the last frame the keys went to a widget, a dialog or another window.
    were_keys_elsewhere: bool,
}

impl Controls {
    /// Tells the game of this frame's events. `stage` is where it is drawn.
    pub fn report(&mut self, stage: &Response, view: Option<View>, game: &mut Game) {
        let context = &stage.ctx;
        let is_in_widget =
            context.memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some());
        let are_keys_elsewhere = is_in_widget || context.input(|input| !input.focused);
        // The Enter or Escape that leaves a field is not for the game.
        let were_elsewhere = std::mem::replace(&mut self.were_keys_elsewhere, are_keys_elsewhere);
        let has_keys = !are_keys_elsewhere && !were_elsewhere;
        let has_pointer = stage.contains_pointer() || stage.dragged();
        // Clicks that pick entities in a paused game would otherwise all arrive when it goes on.
        let takes_clicks = stage.contains_pointer() && !game.is_paused;

        let is_for_game = |event: &Event| match *event {
            Event::Key { key, repeat, .. } => has_keys && !repeat && Request::of(key).is_none(),
            Event::ModifiersChanged(_) => has_keys,
            Event::PointerButton { pressed, modifiers, .. } => !pressed || takes_clicks && !modifiers.command,
            Event::MouseWheel { modifiers, .. } => takes_clicks && !modifiers.command,
            Event::MouseMoved(_) => takes_clicks,
            Event::WindowFocused(false) => true,
            _ => false,
        };
        let (events, pointer) = context.input(|input| {
            let events: Vec<_> = input.events.iter().filter(|event| is_for_game(event)).cloned().collect();
            (events, input.pointer.hover_pos().filter(|_| has_pointer))
        });
        let is_press = |event: &Event| {
            matches!(event, Event::Key { pressed: true, .. } | Event::PointerButton { pressed: true, .. })
        };
        let Some(input) = game.devices(events.iter().any(is_press)) else { return };

        if are_keys_elsewhere && !were_elsewhere {
            input.release_all();
        }
        let in_world = |at: Option<egui::Pos2>| Some(view?.to_world(at?));
        for event in &events {
            if let Event::PointerButton { pos, .. } = *event {
                input.pointer(in_world(Some(pos)));
            }
            operate(event, input);
        }
        // On every frame, since the camera can move under a pointer that is still.
        input.pointer(in_world(pointer));
    }
}

/// Keeps Tab from moving among the widgets if the scene has a use for it. Call it before any is added.
pub(super) fn reserve_tab(context: &egui::Context, input: &Input) {
    let is_pressed = context.input(|input| input.key_pressed(egui::Key::Tab));
    if is_pressed
        && context.memory(|memory| memory.focused().is_none())
        && binds(input, |binding| keys::uses(binding, Button::Key(Key::Tab)))
    {
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
}

/// Whether any player has such a binding.
pub(super) fn binds(input: &Input, is_such: impl Fn(&Binding) -> bool) -> bool {
    let of_player = |player| {
        input.actions().iter().flat_map(move |action| input.bindings().get(player, action.name().as_str()))
    };
    input.players().flat_map(of_player).any(is_such)
}

fn operate(event: &Event, input: &mut Input) {
    match *event {
        Event::Key { key, physical_key, pressed, .. } => {
            if let Some(key) = keys::key(physical_key.unwrap_or(key)) {
                input.key(key, pressed);
            }
        }
        Event::ModifiersChanged(held) => {
            for (key, is_down) in [(Key::Shift, held.shift), (Key::Control, held.ctrl), (Key::Alt, held.alt)]
            {
                input.key(key, is_down);
            }
        }
        Event::PointerButton { button, pressed, .. } => {
            input.mouse_button(keys::mouse_button(button), pressed)
        }
        Event::MouseMoved(by) => input.motion(Vec2::new(by.x, -by.y)),
        Event::MouseWheel { unit, delta, .. } => {
            let lines = match unit {
                MouseWheelUnit::Point => delta / POINTS_IN_A_LINE,
                MouseWheelUnit::Line => delta,
                MouseWheelUnit::Page => delta * LINES_IN_A_PAGE,
            };
            // egui says which way the content moves, which along x is against the wheel.
            input.wheel(Vec2::new(-lines.x, lines.y));
        }
        Event::WindowFocused(false) => input.release_all(),
        _ => {}
    }
}
