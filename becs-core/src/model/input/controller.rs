//! An entity's side of input.

use std::mem;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Action, Actions, Input, InputFrame};

/// What can happen to an action in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edge {
    /// It is held, and was not on the tick before.
    Started,
    /// It is held. True on the first tick too.
    Held,
    /// It was held on the tick before, and is no longer.
    Ended,
    /// It started or ended, or its value differs from the tick before.
    Changed,
}

/// The component that holds an entity's input source and its actions at this tick.
///
/// A scene writes `"Controller": (player: 0)`, or `"Controller": ()` for an entity that behaviors drive.
/// What is read from it is fixed at the start of a tick; what is written takes effect at the next.
///
/// An action that is opposed, overridden, blocked or taken over ends as if it had been released, and starts
/// again if it is still held when that is over. A consumed one needs a new press.
///
/// Consuming affects only this entity, and clears the action's edges in that tick. A change of source forgets what
/// was consumed. Intents obey the same rules and length limits as a player's input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controller {
    /// The player who drives the entity. With none, behaviors do.
    pub player: Option<u8>,
    state: ControllerState,
}

/// What a save or a hash holds besides the player, and a scene has no say in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct ControllerState {
    takeovers: u32,
    blocks: Counts,
    /// What behaviors ask of the next tick.
    intent: InputFrame,
    /// Where `current` came from.
    source: Driver,
    /// The actions that the source holds, suppressed or not.
    requested: u64,
    consumed: u64,
    current: InputFrame,
    /// The actions that were held on the tick before.
    previous: u64,
    changed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Driver {
    #[default]
    Behaviors,
    Takeover,
    Player(u8),
}

/// A controller in a scene.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Controller")]
struct WrittenController {
    #[serde(default)]
    player: Option<u8>,
}

/// A text format holds only the player, and a binary one holds everything.
impl Serialize for Controller {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => WrittenController { player: self.player }.serialize(serializer),
            false => (self.player, &self.state).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Controller {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => WrittenController::deserialize(deserializer)
                .map(|WrittenController { player }| Self { player, ..Self::default() }),
            false => Deserialize::deserialize(deserializer).map(|(player, state)| Self { player, state }),
        }
    }
}

/// Reading.
impl Controller {
    /// A controller that `player` drives. The default one is driven by behaviors.
    pub fn for_player(player: u8) -> Self {
        Self { player: Some(player), ..Self::default() }
    }

    /// See [`Edge::Held`].
    #[inline]
    pub fn held(&self, action: Action) -> bool {
        self.edges(Edge::Held) & action.bit() != 0
    }

    /// See [`Edge::Started`].
    #[inline]
    pub fn started(&self, action: Action) -> bool {
        self.edges(Edge::Started) & action.bit() != 0
    }

    /// See [`Edge::Ended`].
    #[inline]
    pub fn ended(&self, action: Action) -> bool {
        self.edges(Edge::Ended) & action.bit() != 0
    }

    /// See [`Edge::Changed`].
    #[inline]
    pub fn changed(&self, action: Action) -> bool {
        self.edges(Edge::Changed) & action.bit() != 0
    }

    /// An axis's value, a button's 0 or 1, or the x of a vector or pointer.
    #[inline]
    pub fn value(&self, action: Action) -> f32 {
        self.state.current.value(action)
    }

    /// A vector's or pointer's value; a button's or axis's is in x. Zero unless the action is held.
    #[inline]
    pub fn vector(&self, action: Action) -> Vec2 {
        self.state.current.vector(action)
    }

    /// The actions that show `edge`, as bits by [`Action::index`].
    #[inline]
    pub(crate) fn edges(&self, edge: Edge) -> u64 {
        let held = self.state.current.held_set();
        match edge {
            Edge::Started => held & !self.state.previous,
            Edge::Held => held,
            Edge::Ended => self.state.previous & !held,
            Edge::Changed => self.state.changed,
        }
    }
}

/// Intents. Each lasts for the next tick only, so a behavior that stops running lets go of everything.
/// They are ignored while a player drives the entity.
impl Controller {
    /// Holds `action` for the next tick.
    #[inline]
    pub fn press(&mut self, action: Action) {
        self.state.intent.press(action);
    }

    /// Withdraws an earlier intent for `action`.
    #[inline]
    pub fn release(&mut self, action: Action) {
        self.state.intent.release(action);
    }

    /// Sets `action` for the next tick, as [`InputFrame::set_value`] does.
    #[inline]
    pub fn set_value(&mut self, action: Action, value: f32) {
        self.state.intent.set_value(action, value);
    }

    /// Sets `action` for the next tick, as [`InputFrame::set_vector`] does.
    #[inline]
    pub fn set_vector(&mut self, action: Action, vector: Vec2) {
        self.state.intent.set_vector(action, vector);
    }
}

/// Taking control away. These nest, so that overlapping effects need not know of each other.
impl Controller {
    /// Lets intents replace the player's input, until a matching [`hand_back`](Self::hand_back).
    ///
    /// At either switch, every held action ends, and cannot start again before the tick after.
    #[inline]
    pub fn take_over(&mut self) {
        self.state.takeovers = self.state.takeovers.saturating_add(1);
    }

    /// Undoes one [`take_over`](Self::take_over), if there is one.
    #[inline]
    pub fn hand_back(&mut self) {
        self.state.takeovers = self.state.takeovers.saturating_sub(1);
    }

    /// Whether a takeover is in force: the entity's own AI should then write no intents.
    #[inline]
    pub fn is_taken_over(&self) -> bool {
        self.state.takeovers > 0
    }

    /// Suppresses `action` until a matching [`unblock`](Self::unblock). The count stops at 255.
    #[inline]
    pub fn block(&mut self, action: Action) {
        self.state.blocks.set(action, self.state.blocks.get(action).saturating_add(1));
    }

    /// Undoes one [`block`](Self::block), if there is one.
    #[inline]
    pub fn unblock(&mut self, action: Action) {
        self.state.blocks.set(action, self.state.blocks.get(action).saturating_sub(1));
    }

    /// Whether a block on `action` is in force.
    #[inline]
    pub fn is_blocked(&self, action: Action) -> bool {
        self.state.blocks.nonzero() & action.bit() != 0
    }
}

impl Controller {
    /// Moves on to the tick that `input` has latched.
    pub(crate) fn advance(&mut self, actions: &Actions, input: &Input) {
        let intent = mem::take(&mut self.state.intent);
        let (source, frame) = match self.player {
            _ if self.is_taken_over() => (Driver::Takeover, intent),
            Some(player) => (Driver::Player(player), input.frame(player)),
            None => (Driver::Behaviors, intent),
        };
        let before = self.state.current;
        let mut muted = self.state.blocks.nonzero();
        if mem::replace(&mut self.state.source, source) != source {
            // A hold never passes from one source to another: the old one's ends before the new one's starts.
            muted |= before.held_set();
            self.state.consumed = 0;
        }
        self.state.requested = actions.rules.requested(&frame);
        self.state.consumed &= self.state.requested;
        self.state.current = actions.rules.apply(&frame, muted | self.state.consumed);

        self.state.consumed |= actions.need_new_press & self.state.requested & !self.state.current.held_set();
        self.state.previous = before.held_set();
        let moved =
            actions.iter().filter(|&action| self.state.current.vector(action) != before.vector(action));
        self.state.changed =
            moved.fold(self.state.previous ^ self.state.current.held_set(), |all, action| all | action.bit());
    }

    /// Hides `action`, with its edges, from now until its source releases it.
    pub(crate) fn consume(&mut self, action: Action) {
        // If it is already released, the next press is a new one and must get through.
        self.state.consumed |= action.bit() & self.state.requested;
        self.state.current.release(action);
        self.state.previous &= !action.bit();
        self.state.changed &= !action.bit();
    }
}

/// A `u8` for each action, stored by bit plane so that each tick finds the nonzero ones in eight ORs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Counts([u64; 8]);

impl Counts {
    #[inline]
    fn get(&self, action: Action) -> u8 {
        self.0.iter().rfold(0, |count, plane| count << 1 | u8::from(plane & action.bit() != 0))
    }

    #[inline]
    fn set(&mut self, action: Action, count: u8) {
        for (place, plane) in self.0.iter_mut().enumerate() {
            *plane = *plane & !action.bit() | if count >> place & 1 == 1 { action.bit() } else { 0 };
        }
    }

    #[inline]
    fn nonzero(&self) -> u64 {
        self.0.iter().fold(0, |all, plane| all | plane)
    }
}
