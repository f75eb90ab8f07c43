//! The keyboard, the mouse and touch, from the window to the game.

use becs_core::glam::Vec2;
use becs_core::input::{Binding, Button, Input, Key};
use eframe::egui::{self, Event, FocusDirection, MouseWheelUnit, PointerButton, Pos2, Response, TouchPhase};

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
    /// The keys that are down, and came with no place on the keyboard.
    down_by_name: Vec<egui::Key>,
    /// Where a finger last was. The pointer stays there, so that a tap ends where it began.
    finger: Option<Pos2>,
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
            // egui tells a repeat by the key's letter, which Shift can change between a press and its release. The game
            // ignores true repeats by itself.
            Event::Key { key, .. } => has_keys && Request::of(key).is_none(),
            Event::ModifiersChanged(_) => has_keys,
            Event::PointerButton { pressed, modifiers, .. } => !pressed || takes_clicks && !modifiers.command,
            Event::MouseWheel { modifiers, .. } => takes_clicks && !modifiers.command,
            Event::MouseMoved(_) => takes_clicks,
            Event::WindowFocused(false) | Event::Touch { phase: TouchPhase::Cancel, .. } => true,
            _ => false,
        };
        let (mut events, pointer) = context.input(|input| {
            self.follow_finger(input, has_pointer);
            let mut events: Vec<_> =
                input.events.iter().filter(|event| is_for_game(event)).cloned().collect();
            // A page is told only where the pointer is.
            events.extend((cfg!(browser) && takes_clicks).then(|| Event::MouseMoved(input.pointer.delta())));
            (events, self.finger.or(input.pointer.hover_pos().filter(|_| has_pointer)))
        });
        events.retain(|event| self.is_real(event));
        let is_press = |event: &Event| {
            matches!(event, Event::Key { pressed: true, .. } | Event::PointerButton { pressed: true, .. })
        };
        let Some(input) = game.devices(events.iter().any(is_press)) else { return };

        if are_keys_elsewhere && !were_elsewhere {
            input.release_all();
        }
        let in_world = |at: Option<Pos2>| Some(view?.to_world(at?));
        for event in &events {
            if let Event::PointerButton { pos, .. } = *event {
                input.pointer(in_world(Some(pos)));
            }
            operate(event, input);
        }
        // On every frame, since the camera can move under a pointer that is still.
        input.pointer(in_world(pointer));
    }

    fn follow_finger(&mut self, input: &egui::InputState, is_on_stage: bool) {
        if input.events.iter().any(|event| matches!(event, Event::Touch { .. })) {
            self.finger = input.pointer.interact_pos().filter(|_| is_on_stage);
        } else if input.events.iter().any(|event| matches!(event, Event::PointerMoved(_))) {
            self.finger = None;
        }
    }

    /// When Control is let go in a page, eframe makes up a release for every other key. Those have no place.
    fn is_real(&mut self, event: &Event) -> bool {
        let &Event::Key { key, physical_key: None, pressed, .. } = event else { return true };
        let was_down = self.down_by_name.contains(&key);
        self.down_by_name.retain(|&other| other != key);
        self.down_by_name.extend(pressed.then_some(key));
        pressed || was_down
    }
}

/// egui would close the window on Ctrl+Q, and scale it on Ctrl with +, − or 0.
pub(super) fn leave_shortcuts(context: &egui::Context) {
    context.options_mut(|options| {
        options.quit_shortcuts.clear();
        options.zoom_with_keyboard = false;
    });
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
        Event::Touch { phase: TouchPhase::Cancel, .. } => {
            input.mouse_button(keys::mouse_button(PointerButton::Primary), false)
        }
        Event::WindowFocused(false) => input.release_all(),
        _ => {}
    }
}
