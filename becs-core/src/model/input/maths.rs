//! The vector arithmetic of input, with the same bits on every platform.

use glam::Vec2;

use super::Direction;

/// `v` with each non-finite component replaced by 0.
#[inline]
pub(super) fn finite(v: Vec2) -> Vec2 {
    v.map(|x| if x.is_finite() { x } else { 0.0 })
}

/// `v`, shortened to length 1 if it is longer. The result passes unchanged, so a replay gives the same bits.
#[inline]
pub(super) fn at_most_unit(v: Vec2) -> Vec2 {
    let mut v = if v.length_squared() <= 1.0 { v } else { with_length(v, 1.0) };
    // Rounding can leave it a hair too long.
    while v.length_squared() > 1.0 {
        v *= 1.0_f32.next_down();
    }
    v
}

/// Scaled radial: zero up to `radius`, then rising smoothly to length 1, in the direction of `v`.
pub(super) fn past_dead_zone(v: Vec2, radius: f32) -> Vec2 {
    let (length, radius) = (length(v), f64::from(radius));
    if length <= radius { Vec2::ZERO } else { with_length(v, ((length - radius) / (1.0 - radius)).min(1.0)) }
}

fn with_length(v: Vec2, wanted: f64) -> Vec2 {
    let length = length(v);
    v.map(|x| (f64::from(x) / length * wanted) as f32)
}

/// In `f64`, where the square of any `f32` neither overflows nor vanishes.
fn length(v: Vec2) -> f64 {
    let (x, y) = (f64::from(v.x), f64::from(v.y));
    libm::sqrt(x * x + y * y)
}

/// A set of actions for each direction.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByDirection([u64; 4]);

impl ByDirection {
    pub fn add(&mut self, direction: Direction, actions: u64) {
        self.0[direction as usize] |= actions;
    }

    /// The actions in any direction.
    pub fn members(&self) -> u64 {
        self.0.iter().fold(0, |all, set| all | set)
    }

    /// Where `actions` push. A direction counts once, opposites cancel, and a diagonal has length 1.
    pub fn push(&self, actions: u64) -> Vec2 {
        use Direction::{Down, Left, Right, Up};
        let toward = |direction: Direction| f32::from(self.0[direction as usize] & actions != 0);
        at_most_unit(Vec2::new(toward(Right) - toward(Left), toward(Up) - toward(Down)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_vector_is_not_shortened_again() {
        for (x, y) in (1..200_u8).flat_map(|x| (1..200_u8).map(move |y| (x, y))) {
            let unit = at_most_unit(Vec2::new(x.into(), y.into()));
            assert!((0.999_999..=1.0).contains(&unit.length_squared()), "{x}, {y}");
            assert_eq!(at_most_unit(unit), unit);
        }
    }
}
