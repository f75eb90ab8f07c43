//! Gamepads. Each that is connected goes to the lowest player who has none.

use becs_core::glam::Vec2;
use becs_core::input::{Input, PadButton, Side};
use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, Event, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use super::game::Game;
use crate::console;

const BUTTONS: [(Button, PadButton); 14] = [
    (Button::South, PadButton::South),
    (Button::East, PadButton::East),
    (Button::West, PadButton::West),
    (Button::North, PadButton::North),
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
    (Button::LeftTrigger, PadButton::LeftBumper),
    (Button::RightTrigger, PadButton::RightBumper),
    (Button::LeftThumb, PadButton::LeftStick),
    (Button::RightThumb, PadButton::RightStick),
    (Button::Select, PadButton::Select),
    (Button::Start, PadButton::Start),
];

pub(super) struct Gamepads {
    system: Option<Gilrs>,
    /// By player.
    seats: Vec<(Option<GamepadId>, Pad)>,
}

impl Default for Gamepads {
    fn default() -> Self {
        // Its filters have a dead zone, and so has each binding.
        let system = GilrsBuilder::new()
            .with_default_filters(false)
            .build()
            .inspect_err(|error| console::warn(format_args!("there are no gamepads: {error}")))
            .ok();
        let connected = system.iter().flat_map(Gilrs::gamepads).map(|(id, _)| (Some(id), Pad::default()));
        Self { seats: connected.collect(), system }
    }
}

impl Gamepads {
    /// Tells the game what has happened since the last frame, if the window has the focus.
    pub fn report(&mut self, game: &mut Game, has_focus: bool) {
        while let Some(Event { id, event, .. }) = self.next_event() {
            let seat_of = |id| self.seats.iter().position(|&(seated, _)| seated == id);
            let seat = seat_of(Some(id)).or_else(|| seat_of(None)).unwrap_or(self.seats.len());
            self.seats.resize_with(self.seats.len().max(seat + 1), Default::default);
            self.seats[seat].0 = (event != EventType::Disconnected).then_some(id);
            self.seats[seat].1.follow(event);
            // After each event, so that a tap within one frame is not lost.
            self.tell(game, has_focus, matches!(event, EventType::ButtonPressed(..)));
        }
        // The game may be new, or have let go of everything.
        self.tell(game, has_focus, false);
    }

    fn next_event(&mut self) -> Option<Event> {
        let system = self.system.as_mut()?;
        system.next_event().filter_ev(&axis_dpad_to_button, system)
    }

    fn tell(&self, game: &mut Game, has_focus: bool, is_press: bool) {
        if has_focus && let Some(input) = game.devices(is_press) {
            self.seats.iter().zip(0..=u8::MAX).for_each(|((_, pad), player)| pad.tell(player, input));
        }
    }
}

/// How a gamepad stands. It is followed without the focus too, since an event tells only of a change.
#[derive(Default)]
struct Pad {
    buttons: [bool; BUTTONS.len()],
    sticks: [Vec2; 2],
    triggers: [f32; 2],
}

impl Pad {
    fn follow(&mut self, event: EventType) {
        match event {
            EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                if let Some(place) = BUTTONS.iter().position(|(theirs, _)| *theirs == button) {
                    self.buttons[place] = matches!(event, EventType::ButtonPressed(..));
                }
            }
            EventType::ButtonChanged(Button::LeftTrigger2, travel, _) => self.triggers[0] = travel,
            EventType::ButtonChanged(Button::RightTrigger2, travel, _) => self.triggers[1] = travel,
            EventType::AxisChanged(Axis::LeftStickX, value, _) => self.sticks[0].x = value,
            EventType::AxisChanged(Axis::LeftStickY, value, _) => self.sticks[0].y = value,
            EventType::AxisChanged(Axis::RightStickX, value, _) => self.sticks[1].x = value,
            EventType::AxisChanged(Axis::RightStickY, value, _) => self.sticks[1].y = value,
            EventType::Disconnected => *self = Self::default(),
            _ => {}
        }
    }

    fn tell(&self, player: u8, input: &mut Input) {
        BUTTONS
            .iter()
            .zip(self.buttons)
            .for_each(|(&(_, button), is_down)| input.pad_button(player, button, is_down));
        for (place, side) in [Side::Left, Side::Right].into_iter().enumerate() {
            input.stick(player, side, self.sticks[place]);
            input.trigger(player, side, self.triggers[place]);
        }
    }
}

#[cfg(test)]
mod tests {
    use becs_core::{Options, Registry, Scene, Simulation};

    use super::*;

    #[test]
    fn a_pad_drives_actions_until_it_is_unplugged() {
        let scene = r#"(actions: {"jump": (), "move": (kind: vector)},
            bindings: {"jump": [pad(south)], "move": [stick(side: left, dead_zone: 0)]})"#;
        let mut simulation = Simulation::new(Registry::new(), Options::default());
        simulation.load(&Scene::from_ron(scene).unwrap()).unwrap();
        let (input, mut pad, code) =
            (simulation.input_mut(), Pad::default(), Button::South.to_nec().unwrap());
        let actions: Vec<_> = input.actions().iter().collect();
        let mut after = |events: &[EventType]| {
            // The window loses the focus, and a tick passes.
            input.release_all();
            input.poll(0);
            events.iter().for_each(|&event| pad.follow(event));
            pad.tell(0, input);
            let frame = input.poll(0);
            (frame.held(actions[0]), frame.vector(actions[1]))
        };
        let pushes = [(Axis::LeftStickX, 0.5), (Axis::LeftStickY, -0.25)];
        let [across, up] = pushes.map(|(axis, value)| EventType::AxisChanged(axis, value, code));
        let (is_jumping, heading) = after(&[EventType::ButtonPressed(Button::South, code), across, up]);
        assert!(is_jumping && heading.abs_diff_eq(Vec2::new(0.5, -0.25), 1e-6));
        let back = EventType::AxisChanged(Axis::LeftStickX, 0.0, code);
        assert!(after(&[back]).1.abs_diff_eq(Vec2::new(0.0, -0.25), 1e-6));
        assert_eq!(after(&[EventType::Disconnected]), (false, Vec2::ZERO));
    }
}
