//! Which state a region starts in, and when it leaves one.

use crate::states::{self, Key};

/// How many states a region has.
pub const STATES: usize = 4;

/// The share of a hash's range in which a guard holds: 2%.
const THRESHOLD: u32 = u32::MAX / 50;

/// Bits that make a region change state on ticks of its own.
pub const fn salt(region: usize) -> u32 {
    (region as u32 + 1).wrapping_mul(0xC2B2_AE35)
}

/// The state that a region starts in. Each of 16 regions has two bits of the key to itself.
#[inline]
pub fn initial_state(key: &Key, region: usize) -> u32 {
    key.0 >> (region % 16 * 2) & 3
}

/// The guard of `states`, which holds for at most one of a region's states in a tick.
#[inline]
pub fn should_leave(key: &Key, tick: u32, salt: u32, state: u32) -> bool {
    states::should_leave(&Key(key.0 ^ salt), tick, state, THRESHOLD)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::overlap::REGIONS;
    use crate::states::key;

    #[test]
    fn regions_move_at_the_asked_rate_and_independently() {
        let mut together = [[0_u32; REGIONS]; REGIONS];
        for key in (0..5000).map(key) {
            let mut states: [_; REGIONS] = std::array::from_fn(|region| initial_state(&key, region));
            for tick in 0..100 {
                let holds = |region, state| should_leave(&key, tick, salt(region), state);
                let moved = Vec::from_iter((0..REGIONS).filter(|&region| holds(region, states[region])));
                for &region in &moved {
                    states[region] = (states[region] + 1) % STATES as u32;
                    assert!(!holds(region, states[region]), "{key:?} moves twice in tick {tick}");
                    moved.iter().for_each(|&other| together[region][other] += 1);
                }
            }
        }
        for (region, counts) in together.iter().enumerate() {
            for (other, &count) in counts.iter().enumerate() {
                // 2% of 500,000, and 2% of those.
                let expected = if other == region { 9_500..10_500 } else { 130..270 };
                assert!(expected.contains(&count), "{region} and {other} move together {count} times");
            }
        }
    }
}
