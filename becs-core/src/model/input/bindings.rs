//! Bindings as they are written.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Button, Key, MouseButton, PadButton};
use crate::data::{Name, Table, is_default};

/// One way in which devices drive an action.
///
/// The analog ones can also drive a button, which is held while their value is positive.
///
/// Dead zones are scaled and radial: a deflection `v` reads zero up to the dead zone `d`, and then
/// `(|v| − d) / (1 − d)`, at most 1, in the direction of `v`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Binding {
    /// A key: `key(space)`.
    Key(Key),
    /// A mouse button: `mouse(left)`.
    Mouse(MouseButton),
    /// A gamepad button: `pad(south)`.
    Pad(PadButton),
    /// Buttons held together: `chord([key(control), key(s)])`. It silences the bindings that it contains.
    Chord(Vec<Button>),
    /// Two keys as an axis, or four as a vector: `keys(left: a, right: d)`.
    Keys {
        /// Toward +y, or an axis's positive end.
        #[serde(default, skip_serializing_if = "is_default")]
        up: Option<Key>,
        /// Toward −y, or an axis's negative end.
        #[serde(default, skip_serializing_if = "is_default")]
        down: Option<Key>,
        /// Toward −x, or an axis's negative end.
        #[serde(default, skip_serializing_if = "is_default")]
        left: Option<Key>,
        /// Toward +x, or an axis's positive end.
        #[serde(default, skip_serializing_if = "is_default")]
        right: Option<Key>,
    },
    /// The directional pad as a vector, or its left and right as an axis.
    Dpad,
    /// A gamepad stick: `stick(side: left, dead_zone: 0.2)`.
    Stick {
        /// Which stick.
        side: Side,
        /// The component that drives an axis or button. The default is x.
        #[serde(default, skip_serializing_if = "is_default")]
        along: Option<Axis>,
        /// The deflection below which it reads zero, from 0 to under 1. The default is 0.15.
        #[serde(default = "dead_zone")]
        dead_zone: f32,
        /// What its value is multiplied by. The default is 1.
        #[serde(default = "one")]
        scale: f32,
        /// Swap up and down.
        #[serde(default, skip_serializing_if = "is_default")]
        invert_y: bool,
    },
    /// A gamepad trigger, from 0 to 1: `trigger(side: right)`.
    Trigger {
        /// Which trigger.
        side: Side,
        /// The travel below which it reads zero, from 0 to under 1. The default is 0.15.
        #[serde(default = "dead_zone")]
        dead_zone: f32,
        /// What its value is multiplied by. The default is 1.
        #[serde(default = "one")]
        scale: f32,
    },
    /// How far the wheel turned since the last tick: `wheel()`.
    Wheel {
        /// The component that drives an axis or button. The default is y.
        #[serde(default, skip_serializing_if = "is_default")]
        along: Option<Axis>,
        /// What its value is multiplied by. The default is 1.
        #[serde(default = "one")]
        scale: f32,
    },
    /// How far the mouse moved since the last tick, for an `unbounded` action: `motion(scale: 0.01)`.
    Motion {
        /// The component that drives an axis or button. The default is x.
        #[serde(default, skip_serializing_if = "is_default")]
        along: Option<Axis>,
        /// What its value is multiplied by. The default is 1.
        #[serde(default = "one")]
        scale: f32,
        /// Swap up and down.
        #[serde(default, skip_serializing_if = "is_default")]
        invert_y: bool,
    },
    /// Where the pointer is, for an action of that kind.
    Pointer,
}

fn dead_zone() -> f32 {
    0.15
}

fn one() -> f32 {
    1.0
}

/// One of a gamepad's two sticks or triggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Under the left hand.
    Left,
    /// Under the right hand.
    Right,
}

/// One component of a stick, the wheel or the mouse's motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// Rightward.
    X,
    /// Upward.
    Y,
}

/// Which devices drive which actions, for each player.
///
/// One player's are written as a map, `{"jump": [key(space), pad(south)]}`, and those of several as a list
/// of maps that starts with player 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    /// Never ends in an empty table, so that equal bindings compare equal.
    players: Vec<Table<Vec<Binding>>>,
}

impl Bindings {
    /// What drives `action` for `player`.
    pub fn get(&self, player: u8, action: &str) -> &[Binding] {
        self.players.get(usize::from(player)).and_then(|table| table.get(action)).map_or(&[], Vec::as_slice)
    }

    /// Replaces what drives `action` for `player`.
    pub fn set(&mut self, player: u8, action: &str, bindings: Vec<Binding>) {
        self.table_of(player.into()).insert(Name::from(action), bindings);
    }

    /// Takes in `other`, whose bindings replace those for the same player and action.
    pub(crate) fn merge(&mut self, other: Self) {
        for (player, table) in other.players.into_iter().enumerate() {
            self.table_of(player).merge(table, |earlier, later| *earlier = later);
        }
    }

    pub(super) fn players(&self) -> &[Table<Vec<Binding>>] {
        &self.players
    }

    fn table_of(&mut self, player: usize) -> &mut Table<Vec<Binding>> {
        self.players.resize_with(self.players.len().max(player + 1), Table::default);
        &mut self.players[player]
    }
}

impl Serialize for Bindings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.players.as_slice() {
            [only] => only.serialize(serializer),
            players => players.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Bindings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut players = deserializer.deserialize_any(OneOrMorePlayers)?;
        if players.len() > usize::from(u8::MAX) + 1 {
            return Err(de::Error::custom("there can be bindings for at most 256 players"));
        }
        while players.pop_if(|table| table.is_empty()).is_some() {}
        Ok(Self { players })
    }
}

struct OneOrMorePlayers;

impl<'de> de::Visitor<'de> for OneOrMorePlayers {
    type Value = Vec<Table<Vec<Binding>>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from actions to lists of bindings, or a list with such a map for each player")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(map)).map(|table| vec![table])
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(seq))
    }
}
