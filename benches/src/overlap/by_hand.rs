//! What the peers share: an enum for each region, in one component.
//!
//! Each region is compiled by itself with its arguments as constants, as if it had been written out.

use std::array;

use super::guard::initial_state;
use crate::states::Key;

#[derive(Clone, Copy)]
pub enum State {
    First,
    Second,
    Third,
    Fourth,
}

impl State {
    #[inline]
    pub fn numbered(number: u32) -> Self {
        match number % 4 {
            0 => Self::First,
            1 => Self::Second,
            2 => Self::Third,
            _ => Self::Fourth,
        }
    }
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component))]
pub struct States<const K: usize>(pub [State; K]);

impl<const K: usize> States<K> {
    pub fn initial(key: &Key) -> Self {
        Self(array::from_fn(|region| State::numbered(initial_state(key, region))))
    }
}

/// Evaluates `$each` for each of the first `$count` regions, with its number as a constant.
macro_rules! each_region {
    ($region:ident < $count:ident => $each:expr) => {
        each_region!($region < $count => $each; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($region:ident < $count:ident => $each:expr; $($number:literal)*) => {$({
        const $region: usize = $number;
        if const { $region < $count } {
            $each;
        }
    })*};
}
pub(super) use each_region;
