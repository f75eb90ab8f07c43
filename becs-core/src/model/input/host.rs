//! The host's side of input: device events in, one frame for each player and tick out.

use glam::Vec2;

use super::devices::Devices;
use super::maths::finite;
use super::wiring::{Grip, Wiring};
use super::{Action, Actions, Binding, Bindings, Button, InputFrame, Key, MouseButton, PadButton, Side};
use crate::base::error::Error;

/// Collects device events at any rate, and gives each tick one [`InputFrame`] for each player.
///
/// Presses and releases are latched: each is seen by exactly one tick, however many ticks a rendered frame
/// runs. All players share the keyboard and mouse, and each has a gamepad. Non-finite values count as 0.
///
/// Up to four taps queue for each button. The tick that sees a click sees the pointer where the click was made.
/// Sticks and triggers are not latched: a tick reads their latest position.
#[derive(Clone, Debug, Default)]
pub struct Input {
    actions: Actions,
    bindings: Bindings,
    players: Vec<Player>,
}

/// Each player has a copy of the shared devices, so that one can be polled without draining another.
#[derive(Clone, Debug, Default)]
struct Player {
    wiring: Wiring,
    grip: Grip,
    devices: Devices,
    /// What the host gave in place of the devices.
    given: Option<InputFrame>,
    latched: InputFrame,
}

impl Player {
    fn poll(&mut self, actions: &Actions) -> InputFrame {
        self.wiring.frame(actions, &self.devices.read(), &mut self.grip)
    }
}

/// Device events.
impl Input {
    /// A key went down or up. Repeats are ignored.
    pub fn key(&mut self, key: Key, down: bool) {
        self.shared().for_each(|devices| devices.set_button(Button::Key(key), down));
    }

    /// A mouse button went down or up.
    pub fn mouse_button(&mut self, button: MouseButton, down: bool) {
        self.shared().for_each(|devices| devices.set_button(Button::Mouse(button), down));
    }

    /// The mouse moved by `delta`, with y upward.
    pub fn motion(&mut self, delta: Vec2) {
        self.shared().for_each(|devices| devices.now.motion += finite(delta));
    }

    /// The wheel turned by `lines`, with y upward.
    pub fn wheel(&mut self, lines: Vec2) {
        self.shared().for_each(|devices| devices.now.wheel += finite(lines));
    }

    /// The pointer is at `position`, in the coordinates that the game works in, or has left.
    pub fn pointer(&mut self, position: Option<Vec2>) {
        self.shared().for_each(|devices| devices.now.pointer = position.map(finite));
    }

    /// A button of `player`'s gamepad went down or up.
    pub fn pad_button(&mut self, player: u8, button: PadButton, down: bool) {
        self.player(player).devices.set_button(Button::Pad(button), down);
    }

    /// A stick of `player`'s gamepad is at `position`, from −1 to 1 with y upward, before any dead zone.
    pub fn stick(&mut self, player: u8, side: Side, position: Vec2) {
        self.player(player).devices.now.sticks[side as usize] = finite(position);
    }

    /// A trigger of `player`'s gamepad is at `travel`, from 0 to 1, before any dead zone.
    pub fn trigger(&mut self, player: u8, side: Side, travel: f32) {
        let travel = if travel.is_finite() && travel > 0.0 { travel } else { 0.0 };
        self.player(player).devices.now.triggers[side as usize] = travel;
    }

    /// Returns every device to rest. Call it on losing focus, after which no release would arrive.
    pub fn release_all(&mut self) {
        self.shared().for_each(Devices::release_all);
    }

    fn shared(&mut self) -> impl Iterator<Item = &mut Devices> {
        self.players.iter_mut().map(|player| &mut player.devices)
    }

    fn player(&mut self, player: u8) -> &mut Player {
        self.call(usize::from(player) + 1);
        &mut self.players[usize::from(player)]
    }

    fn call(&mut self, players: usize) {
        self.players.resize_with(self.players.len().max(players), Player::default);
    }
}

/// Actions and bindings.
impl Input {
    pub(crate) fn new(actions: &Actions, bindings: &Bindings) -> Result<Self, Error> {
        let mut input = Self { actions: actions.clone(), ..Self::default() };
        input.set_bindings(bindings.clone())?;
        Ok(input)
    }

    /// Takes on actions and bindings that have been loaded together. Keys that are down stay down.
    pub(crate) fn redefine(&mut self, actions: &Actions, bindings: &Bindings) {
        self.actions = actions.clone();
        self.set_bindings(bindings.clone()).expect("loading has checked them");
    }

    /// The scene's actions.
    pub fn actions(&self) -> &Actions {
        &self.actions
    }

    /// The bindings in use, to show or to save.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Replaces all bindings from the next tick on. Keys that are down stay down, with their new meaning.
    ///
    /// # Errors
    /// If a binding names no action or does not suit it. Nothing changes then.
    pub fn set_bindings(&mut self, bindings: Bindings) -> Result<(), Error> {
        let wirings = bindings.players().iter().map(|table| Wiring::new(&self.actions, table));
        let mut wirings = wirings.collect::<Result<Vec<_>, _>>()?.into_iter();
        self.call(wirings.len());
        for player in &mut self.players {
            player.wiring = wirings.next().unwrap_or_default();
        }
        self.bindings = bindings;
        Ok(())
    }

    /// Replaces what drives `action` for `player`.
    ///
    /// # Errors
    /// As [`set_bindings`](Self::set_bindings).
    pub fn rebind(&mut self, player: u8, action: Action, to: Vec<Binding>) -> Result<(), Error> {
        let mut bindings = self.bindings.clone();
        bindings.set(player, action.name().as_str(), to);
        self.set_bindings(bindings)
    }
}

/// Frames.
impl Input {
    /// The players that have had bindings, a gamepad or a given frame. The others' frames are empty.
    pub fn players(&self) -> impl Iterator<Item = u8> + use<> {
        (0..=u8::MAX).take(self.players.len())
    }

    /// What the current tick sees of `player`, or the last one between ticks: the thing to record.
    #[inline]
    pub fn frame(&self, player: u8) -> InputFrame {
        self.players.get(usize::from(player)).map(|player| player.latched).unwrap_or_default()
    }

    /// Gives `frame` to every tick from the next on, in place of `player`'s devices.
    pub fn set_frame(&mut self, player: u8, frame: InputFrame) {
        self.player(player).given = Some(frame.finite());
    }

    /// Undoes [`set_frame`](Self::set_frame). Taps that were made in the meantime are dropped.
    pub fn use_devices(&mut self, player: u8) {
        let player = self.player(player);
        if player.given.take().is_some() {
            player.devices.drop_backlog();
        }
    }

    /// Takes one tick's worth of input from `player`'s devices, without running a tick.
    ///
    /// Netcode sends this to its peers, and passes the frames they agree on to
    /// [`set_frame`](Self::set_frame). Ticks leave such a player's devices alone, so resimulating loses no tap.
    pub fn poll(&mut self, player: u8) -> InputFrame {
        self.players.get_mut(usize::from(player)).map(|player| player.poll(&self.actions)).unwrap_or_default()
    }

    /// Fixes the frames of the tick that is starting.
    pub(crate) fn latch(&mut self) {
        for player in &mut self.players {
            player.latched = player.given.unwrap_or_else(|| player.poll(&self.actions));
        }
    }
}
