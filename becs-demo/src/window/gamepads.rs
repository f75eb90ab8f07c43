//! Gamepads. Each that is connected goes to the lowest player who has none.

use becs_core::glam::Vec2;
use becs_core::input::{Input, PadButton, Side};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};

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
        let system = Gilrs::new()
            .inspect_err(|error| console::warn(format_args!("there are no gamepads: {error}")))
            .ok();
        let connected = system.iter().flat_map(Gilrs::gamepads).map(|(id, _)| (Some(id), Pad::default()));
        Self { seats: connected.collect(), system }
    }
}

impl Gamepads {
    /// Tells the game what has happened since the last frame, if the window has the focus.
    pub fn report(&mut self, game: &mut Game, has_focus: bool) {
        while let Some(event) = self.system.as_mut().and_then(Gilrs::next_event) {
            let seat_of = |id| self.seats.iter().position(|&(seated, _)| seated == id);
            let seat = seat_of(Some(event.id)).or_else(|| seat_of(None)).unwrap_or(self.seats.len());
            self.seats.resize_with(self.seats.len().max(seat + 1), Default::default);
            let (id, pad) = &mut self.seats[seat];
            *id = (event.event != EventType::Disconnected).then_some(event.id);
            if has_focus
                && let Ok(player) = u8::try_from(seat)
                && let Some(input) = game.devices(matches!(event.event, EventType::ButtonPressed(..)))
            {
                pad.operate(event.event, player, input);
            }
        }
    }
}

/// Where its sticks are, since an event tells of one axis.
#[derive(Default)]
struct Pad {
    left: Vec2,
    right: Vec2,
}

impl Pad {
    fn operate(&mut self, event: EventType, player: u8, input: &mut Input) {
        match event {
            EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                if let Some(&(_, button)) = BUTTONS.iter().find(|(theirs, _)| *theirs == button) {
                    input.pad_button(player, button, matches!(event, EventType::ButtonPressed(..)));
                }
            }
            EventType::ButtonChanged(Button::LeftTrigger2, travel, _) => {
                input.trigger(player, Side::Left, travel)
            }
            EventType::ButtonChanged(Button::RightTrigger2, travel, _) => {
                input.trigger(player, Side::Right, travel)
            }
            EventType::AxisChanged(Axis::LeftStickX, value, _) => self.left.x = value,
            EventType::AxisChanged(Axis::LeftStickY, value, _) => self.left.y = value,
            EventType::AxisChanged(Axis::RightStickX, value, _) => self.right.x = value,
            EventType::AxisChanged(Axis::RightStickY, value, _) => self.right.y = value,
            EventType::Disconnected => {
                *self = Self::default();
                BUTTONS.iter().for_each(|&(_, button)| input.pad_button(player, button, false));
                [Side::Left, Side::Right].into_iter().for_each(|side| input.trigger(player, side, 0.0));
            }
            _ => {}
        }
        input.stick(player, Side::Left, self.left);
        input.stick(player, Side::Right, self.right);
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
            events.iter().for_each(|&event| pad.operate(event, 0, input));
            let frame = input.poll(0);
            (frame.held(actions[0]), frame.vector(actions[1]))
        };
        let pushes = [(Axis::LeftStickX, 0.5), (Axis::LeftStickY, -0.25)];
        let [across, up] = pushes.map(|(axis, value)| EventType::AxisChanged(axis, value, code));
        let (is_jumping, heading) = after(&[EventType::ButtonPressed(Button::South, code), across, up]);
        assert!(is_jumping && heading.abs_diff_eq(Vec2::new(0.5, -0.25), 1e-6));
        assert_eq!(after(&[EventType::Disconnected]), (false, Vec2::ZERO));
    }
}
