//! Small changes to a file. Most keep its syntax, so that they reach the loader and the tick.

use becs_core::Random;

use crate::Kind;
use crate::framing::{join_glb, join_save, split_glb, split_save};
use crate::pieces::{Piece, Sort, pieces};

const NUMBERS: [&str; 18] = [
    "0",
    "-0.0",
    "1",
    "-1",
    "2",
    "0.5",
    "1e-9",
    "1e-45",
    "255",
    "65536",
    "1e9",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "1e19",
    "3e38",
    "-3e38",
];

const WORDS: [&[u8]; 11] = [
    &[0],
    &[1],
    &[2],
    &[0xFF],
    &[0; 8],
    &[0xFF; 4],
    &[0xFF; 8],
    &i32::MAX.to_le_bytes(),
    &i32::MIN.to_le_bytes(),
    &f32::INFINITY.to_le_bytes(),
    &f32::MIN.to_le_bytes(),
];

impl Kind {
    /// The file with one change, which may borrow from `donor`. The same `seed` gives the same change.
    pub fn mutate(self, file: &[u8], donor: &[u8], seed: u64) -> Vec<u8> {
        let mut dice = Dice(Random::new(Random::new(seed).bits()));
        let framed = match self {
            _ if dice.below(10) == 0 => None,
            Self::Scene | Self::Scxml => dice.change_text(file, donor),
            Self::Save => dice.change_save(file, donor),
            Self::Glb => dice.change_glb(file, donor),
        };
        framed.unwrap_or_else(|| dice.change_bytes(file))
    }
}

struct Dice(Random);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count.max(1) as u64) as usize
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        let index = self.below(items.len());
        items.into_iter().nth(index)
    }

    fn change_save(&mut self, save: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
        let [before, maps, state] = split_save(save)?;
        Some(match self.below(8) {
            0 => join_save([&self.change_bytes(before), maps, state]),
            1 | 2 => join_save([before, &self.change_text(maps, split_save(donor)?[1])?, state]),
            _ => join_save([before, maps, &self.change_bytes(state)]),
        })
    }

    fn change_glb(&mut self, glb: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
        let [json, binary] = split_glb(glb)?;
        Some(match self.below(4) {
            0 if !binary.is_empty() => join_glb([json, &self.change_bytes(binary)]),
            _ => join_glb([&self.change_text(json, split_glb(donor)?[0])?, binary]),
        })
    }

    fn change_text(&mut self, text: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
        let Piece { sort, range } = self.pick(pieces(text))?;
        let (before, old, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        if sort == Sort::Number {
            return Some([before, self.pick(NUMBERS)?.as_bytes(), after].concat());
        }
        let source = self.pick([text, donor])?;
        let alike = pieces(source).into_iter().filter(|piece| piece.sort == sort);
        let new = self.pick(alike).map_or(old, |piece| &source[piece.range]);
        let separator: &[u8] = if matches!(sort, Sort::Item(_)) { b"," } else { b"" };
        Some(match self.below(4) {
            0 => [before, after.strip_prefix(separator).unwrap_or(after)].concat(),
            1 => [before, new, separator, old, after].concat(),
            _ => [before, new, after].concat(),
        })
    }

    fn change_bytes(&mut self, bytes: &[u8]) -> Vec<u8> {
        let (before, rest) = bytes.split_at(self.below(bytes.len()));
        let (run, after) = rest.split_at((1 + self.below(16)).min(rest.len()));
        let over = |new: &[u8]| [before, new, rest.get(new.len()..).unwrap_or_default()].concat();
        match self.below(12) {
            0 => before.to_vec(),
            1 => [before, after].concat(),
            2 => [before, run, rest].concat(),
            3..=6 => over(&[run.first().unwrap_or(&0) ^ (1 << self.below(8))]),
            _ => over(WORDS[self.below(WORDS.len())]),
        }
    }
}
