//! Parting rows by their answers to a yes-or-no question, in a time that goes with the number that move.

use crate::behavior::Mark;

/// Moves the rows that gave the rarer answer to the end. Returns the other answer, and how many gave that.
pub fn move_fewest_to_end(offsets: &mut [u16], marks: &[Mark]) -> (bool, usize) {
    // A byte cannot overflow within a block, and bytes add up many at a time.
    let count =
        |block: &[Mark]| usize::from(block.iter().fold(0_u8, |sum, &mark| sum.wrapping_add(mark as u8)));
    let yeses: usize = marks.chunks(224).map(count).sum();
    let most = 2 * yeses > marks.len();
    (most, if yeses == 0 || yeses == marks.len() { marks.len() } else { move_to_end(offsets, marks, !most) })
}

/// Moves the rows that gave this answer to the end. Returns how many others there are.
pub fn move_to_end(offsets: &mut [u16], marks: &[Mark], answer: bool) -> usize {
    let mut end = offsets.len();
    let mut move_bits = |first: usize, mut bits: u64| {
        while let Some(highest) = bits.checked_ilog2() {
            bits ^= 1 << highest;
            end -= 1;
            offsets.swap(first + highest as usize, end);
        }
    };
    let (blocks, rest) = marks.as_chunks::<64>();
    let is_moved = |&mark: &Mark| u64::from(mark == answer.into());
    move_bits(blocks.len() * 64, rest.iter().rev().fold(0, |bits, mark| bits << 1 | is_moved(mark)));
    for (index, block) in blocks.iter().enumerate().rev() {
        // The multiplication gathers the low bit of each of eight bytes into the top one.
        let pack = |marks: &[Mark; 8]| {
            u64::from_le_bytes(marks.map(|mark| mark as u8)).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        let yeses = block.as_chunks().0.iter().rev().fold(0, |bits, marks| bits << 8 | pack(marks));
        move_bits(index * 64, if answer { yeses } else { !yeses });
    }
    end
}
