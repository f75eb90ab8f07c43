//! Numbers that look random and are always the same, for what is no part of the game.

/// One round. Three hide any pattern.
#[inline]
pub(crate) fn scramble(bits: u32) -> u32 {
    (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1)
}
