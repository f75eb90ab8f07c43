//! One player's bindings, checked and compiled: a pure function from a reading of devices to a frame.

use glam::Vec2;

use super::buttons::{ButtonSet, Key};
use super::devices::Reading;
use super::maths::{ByDirection, past_dead_zone};
use super::{Action, ActionKind, Actions, Axis, Binding, Button, Direction, InputFrame, PadButton, Side};
use crate::base::error::Error;
use crate::data::Table;

const MODIFIERS: ButtonSet =
    1 << Key::Shift as u32 | 1 << Key::Control as u32 | 1 << Key::Alt as u32 | 1 << Key::Meta as u32;

/// Chords are compared with every other binding on every tick, so their number needs a bound.
const MAX_BINDINGS_PER_ACTION: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Wiring {
    switches: Vec<ButtonBinding>,
    /// The buttons of each switch that has several.
    chords: Vec<ButtonSet>,
    analog: Vec<AnalogBinding>,
    pointers: Vec<Action>,
}

/// What one player's chords remember from the last reading.
#[derive(Clone, Debug, Default)]
pub(super) struct Grip {
    down: ButtonSet,
    /// The chords with a modifier that are on, and the other buttons of all that have been.
    begun: Vec<ButtonSet>,
    kept: ButtonSet,
}

/// Buttons that push an action one way while all are down.
#[derive(Clone, Debug)]
struct ButtonBinding {
    action: Action,
    buttons: ButtonSet,
    direction: Direction,
}

/// An analog source that adds to an action.
#[derive(Clone, Debug)]
struct AnalogBinding {
    action: Action,
    source: AnalogSource,
    scale: Vec2,
    /// The component that an axis or button takes.
    along: Axis,
}

#[derive(Clone, Copy, Debug)]
enum AnalogSource {
    Stick(Side, f32),
    Trigger(Side, f32),
    Wheel,
    Motion,
}

/// Why a binding cannot be used.
type Unusable = &'static str;

fn require(condition: bool, fault: Unusable) -> Result<(), Unusable> {
    if condition { Ok(()) } else { Err(fault) }
}

impl Wiring {
    pub fn new(actions: &Actions, table: &Table<Vec<Binding>>) -> Result<Self, Error> {
        let mut wiring = Self::default();
        for (name, bindings) in table.iter() {
            let action = actions.find(name)?;
            let error = |message: String| Error::new(message).at(&name.span);
            if bindings.len() > MAX_BINDINGS_PER_ACTION {
                return Err(error(format!(
                    "`{}` has over {MAX_BINDINGS_PER_ACTION} bindings",
                    action.name()
                )));
            }
            for (number, binding) in (1..).zip(bindings) {
                wiring
                    .add(action, binding)
                    .map_err(|fault| error(format!("binding {number} of `{}`: {fault}", action.name())))?;
            }
        }
        Ok(wiring)
    }

    pub fn frame(&self, actions: &Actions, reading: &Reading, grip: &mut Grip) -> InputFrame {
        let contains = |outer: ButtonSet, inner: ButtonSet| outer & inner == inner;
        let is_down = |buttons| contains(reading.buttons, buttons);
        let is_longer = |chord, buttons| chord != buttons && contains(chord, buttons);
        let fresh = reading.buttons & !std::mem::replace(&mut grip.down, reading.buttons);

        // A chord with a modifier begins with one of its other buttons, and keeps those until they are let go.
        let is_modified = |chord: ButtonSet| chord & MODIFIERS != 0 && chord & !MODIFIERS != 0;
        grip.begun.retain(|&chord| is_down(chord));
        for &chord in self
            .chords
            .iter()
            .filter(|&&chord| is_modified(chord) && chord & fresh & !MODIFIERS != 0 && is_down(chord))
        {
            if !self.chords.iter().any(|&other| is_longer(other, chord) && is_down(other))
                && !grip.begun.contains(&chord)
            {
                grip.begun.push(chord);
            }
        }
        grip.kept =
            grip.begun.iter().fold(grip.kept, |kept, chord| kept | chord & !MODIFIERS) & reading.buttons;

        let is_on = |buttons| {
            if is_modified(buttons) {
                grip.begun.contains(&buttons)
            } else {
                is_down(buttons) && buttons & grip.kept == 0
            }
        };
        let in_longer_chord =
            |buttons| self.chords.iter().any(|&chord| is_longer(chord, buttons) && is_on(chord));
        let mut pushed = ByDirection::default();
        for switch in self.switches.iter().filter(|it| is_on(it.buttons) && !in_longer_chord(it.buttons)) {
            pushed.add(switch.direction, switch.action.bit());
        }
        let mut frame = InputFrame::default();
        for action in actions.iter().filter(|action| action.kind() != ActionKind::Pointer) {
            let analog = self.analog.iter().filter(|analog_binding| analog_binding.action == action);
            frame.set_vector(
                action,
                analog.fold(pushed.push(action.bit()), |sum, analog_binding| {
                    sum + analog_binding.read(reading)
                }),
            );
        }
        if let Some(position) = reading.pointer {
            self.pointers.iter().for_each(|&action| frame.set_vector(action, position));
        }
        frame
    }

    fn add(&mut self, action: Action, binding: &Binding) -> Result<(), Unusable> {
        let kind = action.kind();
        require(
            (kind == ActionKind::Pointer) == (*binding == Binding::Pointer),
            "`pointer` and actions of `kind: pointer` go only with each other",
        )?;
        let scaled = |scale: f32, invert_y: bool| Vec2::new(scale, if invert_y { -scale } else { scale });
        match *binding {
            Binding::Key(key) => self.add_buttons(action, Button::Key(key).bit()),
            Binding::Mouse(button) => self.add_buttons(action, Button::Mouse(button).bit()),
            Binding::Pad(button) => self.add_buttons(action, Button::Pad(button).bit()),
            Binding::Chord(ref buttons) => {
                let buttons = buttons.iter().fold(0, |all, button| all | button.bit());
                require(buttons.count_ones() >= 2, "a chord needs at least two different buttons")?;
                self.chords.push(buttons);
                self.add_buttons(action, buttons)
            }
            Binding::Keys { up, down, left, right } => {
                self.add_cross(action, [up, down, left, right].map(|key| key.map(Button::Key)))
            }
            Binding::Dpad => {
                let [up, down, left, right] =
                    [PadButton::Up, PadButton::Down, PadButton::Left, PadButton::Right]
                        .map(|button| Some(Button::Pad(button)));
                let vertical = |button: Option<Button>| button.filter(|_| kind == ActionKind::Vector);
                self.add_cross(action, [vertical(up), vertical(down), left, right])
            }
            Binding::Stick { side, along, dead_zone, scale, invert_y } => {
                self.add_dial(action, AnalogSource::Stick(side, dead_zone), scaled(scale, invert_y), along)
            }
            Binding::Trigger { side, dead_zone, scale } => {
                require(kind != ActionKind::Vector, "a trigger cannot drive a vector")?;
                self.add_dial(action, AnalogSource::Trigger(side, dead_zone), Vec2::splat(scale), None)
            }
            Binding::Wheel { along, scale } => {
                self.add_dial(action, AnalogSource::Wheel, Vec2::splat(scale), along)
            }
            Binding::Motion { along, scale, invert_y } => {
                require(!action.is_bounded(), "motion would be cut to length 1; declare `unbounded: true`")?;
                self.add_dial(action, AnalogSource::Motion, scaled(scale, invert_y), along)
            }
            Binding::Pointer => {
                self.pointers.push(action);
                Ok(())
            }
        }
    }

    fn add_buttons(&mut self, action: Action, buttons: ButtonSet) -> Result<(), Unusable> {
        require(action.kind() != ActionKind::Vector, "a vector needs directions; use `keys` or `dpad`")?;
        self.switches.push(ButtonBinding { action, buttons, direction: Direction::Right });
        Ok(())
    }

    fn add_cross(&mut self, action: Action, cross: [Option<Button>; 4]) -> Result<(), Unusable> {
        require(action.kind() != ActionKind::Button, "directions need `kind: axis` or `kind: vector`")?;
        require(cross != [None; 4], "`keys` needs `up`, `down`, `left` or `right`")?;
        let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
        self.switches.extend(cross.into_iter().zip(directions).filter_map(|(button, direction)| {
            Some(ButtonBinding { action, buttons: button?.bit(), direction: direction.on(action.kind()) })
        }));
        Ok(())
    }

    fn add_dial(
        &mut self,
        action: Action,
        source: AnalogSource,
        scale: Vec2,
        along: Option<Axis>,
    ) -> Result<(), Unusable> {
        require(scale.is_finite(), "`scale` must be finite")?;
        require(
            along.is_none() || action.kind() != ActionKind::Vector,
            "a vector takes both axes; remove `along`",
        )?;
        if let AnalogSource::Stick(_, dead_zone) | AnalogSource::Trigger(_, dead_zone) = source {
            require((0.0..1.0).contains(&dead_zone), "`dead_zone` must be at least 0 and less than 1")?;
        }
        let along = along.unwrap_or(if matches!(source, AnalogSource::Wheel) { Axis::Y } else { Axis::X });
        self.analog.push(AnalogBinding { action, source, scale, along });
        Ok(())
    }
}

impl AnalogBinding {
    fn read(&self, reading: &Reading) -> Vec2 {
        let vector = self.scale
            * match self.source {
                AnalogSource::Stick(side, radius) => past_dead_zone(reading.sticks[side as usize], radius),
                AnalogSource::Trigger(side, radius) => {
                    past_dead_zone(Vec2::X * reading.triggers[side as usize], radius)
                }
                AnalogSource::Wheel => reading.wheel,
                AnalogSource::Motion => reading.motion,
            };
        let value = vector[self.along as usize];
        match self.action.kind() {
            ActionKind::Button => Vec2::new(f32::from(value > 0.0), 0.0),
            ActionKind::Axis => Vec2::new(value, 0.0),
            ActionKind::Vector | ActionKind::Pointer => vector,
        }
    }
}
