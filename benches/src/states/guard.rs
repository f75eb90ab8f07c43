//! Which state an entity starts in, and when it leaves one.

use std::hint::black_box;

use crate::body::{components, random};

/// How many states there are.
pub const STATES: u32 = 8;

/// Each state's share of the range of a hash.
const WINDOW: u32 = u32::MAX / STATES + 1;

components! {
    /// Random bits that make each entity change state on ticks of its own.
    Key(u32);
}

/// The key of the entity spawned `index`th.
pub fn key(index: usize) -> Key {
    Key(random(index, 16))
}

/// The state that it starts in. Neighbours' states are unrelated.
pub fn initial_state(index: usize) -> u32 {
    random(index, 17) % STATES
}

/// The threshold at which [`should_leave`] holds for about this percentage of entities, 12 at most.
pub fn threshold(percent: u32) -> u32 {
    assert!(percent <= 100 / STATES, "at {percent}% the guards of two states could hold at once");
    // Hidden from the optimiser, which could otherwise drop the guard at 0%.
    black_box(u32::MAX / 100 * percent)
}

/// Whether an entity leaves `state` in this tick, counting ticks from 0.
///
/// The hash must fall in the state's own window, so at most one state's guard holds for an entity in a tick.
/// An engine that asks again after a transition therefore gets the same result as one that asks once.
#[inline]
pub fn should_leave(key: &Key, tick: u32, state: u32, threshold: u32) -> bool {
    let hash = (key.0 ^ tick.wrapping_mul(0x9E37_79B9)).wrapping_mul(0x85EB_CA6B);
    hash.wrapping_sub(state.wrapping_mul(WINDOW)) < threshold
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guards_hold_at_the_asked_rate_and_one_at_a_time() {
        for percent in [0, 1, 10] {
            let threshold = threshold(percent);
            let mut changes = 0_u32;
            for index in 0..1000 {
                let mut state = initial_state(index);
                for tick in 0..100 {
                    let holds = |state| should_leave(&key(index), tick, state, threshold);
                    assert!((0..STATES).filter(|&s| holds(s)).count() <= 1, "entity {index}, tick {tick}");
                    if holds(state) {
                        state = (state + 1) % STATES;
                        changes += 1;
                    }
                }
            }
            assert!(changes.abs_diff(percent * 1000) <= percent * 100, "{changes} changes at {percent}%");
        }
    }
}
