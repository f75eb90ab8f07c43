//! The peers' search: one team's units, sorted into square cells by counting.

use std::hint::select_unpredictable;

use glam::{Vec2, Vec3};

/// No search reaches further, so it looks at three rows of three cells at most.
const CELL_SIDE: f32 = 12.0;

#[derive(Clone, Copy)]
struct Spot<E> {
    at: Vec2,
    serial: u32,
    entity: E,
}

/// `E` is an engine's handle of an entity.
pub struct Grid<E> {
    columns: u32,
    /// Each with its cell.
    added: Vec<(u32, Spot<E>)>,
    spots: Vec<Spot<E>>,
    starts: Vec<u32>,
}

impl<E: Copy> Grid<E> {
    pub fn new(side: f32) -> Self {
        let columns = (side / CELL_SIDE) as u32 + 1;
        let starts = vec![0; (columns * columns) as usize + 1];
        Self { columns, added: Vec::new(), spots: Vec::new(), starts }
    }

    #[inline]
    fn line(&self, along: f32) -> u32 {
        // In this sum the nearest whole number is the low bits, which is quicker than a cast.
        const WHOLE: f32 = (1 << 23) as f32;
        let (cells, last) = (along * (1.0 / CELL_SIDE) - 0.5, (self.columns as i32 - 1) as f32);
        let cells = if cells > 0.0 { cells } else { 0.0 };
        (if cells < last { cells } else { last } + WHOLE).to_bits() - WHOLE.to_bits()
    }

    #[inline]
    pub fn add(&mut self, entity: E, serial: u32, at: Vec3) {
        let cell = self.line(at.y) * self.columns + self.line(at.x);
        self.added.push((cell, Spot { at: at.truncate(), serial, entity }));
    }

    /// Puts what has been added in the place of what was there.
    pub fn sort(&mut self) {
        let Some(&(_, any)) = self.added.first() else { return };
        self.spots.resize(self.added.len(), any);
        self.starts.fill(0);
        self.added.iter().for_each(|&(cell, _)| self.starts[cell as usize] += 1);
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        for (cell, spot) in self.added.drain(..) {
            self.starts[cell as usize] -= 1;
            self.spots[self.starts[cell as usize] as usize] = spot;
        }
    }

    #[inline]
    pub fn nearest(&self, from: Vec3, within: f32) -> Option<E> {
        let (from, reach) = (from.truncate(), within * 1.001);
        let (left, right) = (self.line(from.x - reach), self.line(from.x + reach));
        // Squares sort as their bits do.
        let (mut least, mut nearest) = (u64::from((within * within).to_bits() + 1) << 32, None);
        for row in self.line(from.y - reach)..=self.line(from.y + reach) {
            let start = |column| self.starts[(row * self.columns + column) as usize] as usize;
            for spot in &self.spots[start(left)..start(right + 1)] {
                let rank = u64::from(from.distance_squared(spot.at).to_bits()) << 32 | u64::from(spot.serial);
                (least, nearest) = (least.min(rank), select_unpredictable(rank < least, Some(spot), nearest));
            }
        }
        nearest.map(|spot| spot.entity)
    }
}
