//! The cells of a grid, fitted to what is in it.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::tree::Bounds;

const SPOTS_PER_CELL: f64 = 2.0;
/// From this number up to its double, a float holds just the whole numbers.
const WHOLE: f32 = (1 << 23) as f32;

/// How points map to cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub bounds: Bounds,
    axes: [usize; 2],
    /// Each twice over: the corner of the bounds along the axes, and `last`.
    corner: Vec4,
    last_lines: Vec4,
    /// The last column and the last row.
    pub last: [u32; 2],
    cell_side: f32,
    cells_per_unit: f32,
}

impl Frame {
    pub fn fit(bounds: Bounds, spots: usize) -> Self {
        let extent = bounds.high.as_dvec3() - bounds.low.as_dvec3();
        let axes = [[1, 2], [0, 2], [0, 1]][extent.min_position()];
        let [width, height] = axes.map(|axis| extent[axis]);
        let cells = (spots as f64 / SPOTS_PER_CELL).clamp(1.0, f64::from(WHOLE / 2.0));
        let side = (width * height / cells).sqrt().max(width.max(height) / cells).max(1e-15);
        let last = [width, height].map(|length| (length / side) as u32);
        let twice = |[x, y]: [f32; 2]| Vec4::new(x, y, x, y);
        let (corner, last_lines) =
            (twice(axes.map(|axis| bounds.low[axis])), twice(last.map(|line| line as f32)));
        Self {
            bounds,
            axes,
            corner,
            last_lines,
            last,
            cell_side: side as f32,
            cells_per_unit: (1.0 / side) as f32,
        }
    }

    /// The column and row of a point that is moved by the first two lanes of `shift`, and then by the other two. Neither
    /// ever falls as the shift rises.
    #[inline(always)]
    fn lines(&self, at: Vec3, shift: Vec4) -> [u32; 4] {
        let (x, y) =
            (if self.axes[0] == 0 { at.x } else { at.y }, if self.axes[1] == 1 { at.y } else { at.z });
        let cells = (Vec4::new(x, y, x, y) + shift - self.corner) * self.cells_per_unit - 0.5;
        let cells = Vec4::select(cells.cmpgt(Vec4::ZERO), cells, Vec4::ZERO);
        // A cast would first test for what cannot be. In this sum, the nearest whole number is the low bits.
        let sums = Vec4::select(cells.cmplt(self.last_lines), cells, self.last_lines) + WHOLE;
        sums.to_array().map(|sum| sum.to_bits() - WHOLE.to_bits())
    }

    #[inline]
    pub fn cell(&self, column: u32, row: u32) -> usize {
        row as usize * (self.last[0] as usize + 1) + column as usize
    }

    #[inline]
    pub fn cell_at(&self, at: Vec3) -> usize {
        let [column, row, ..] = self.lines(at, Vec4::ZERO);
        self.cell(column, row)
    }

    /// The columns of a row that reach the positive side of all these planes through `from`, and one more each way.
    pub fn columns_within(&self, row: u32, from: Vec3, sides: &[Vec3; 4]) -> Range<u32> {
        let ([across, along], mut strip) = (self.axes, self.bounds);
        let bottom = strip.low[along] + row as f32 * self.cell_side;
        (strip.low[along], strip.high[along]) = (bottom - self.cell_side, bottom + 2.0 * self.cell_side);
        (strip.low[across], strip.high[across]) = (from[across], from[across]);
        let (mut least, mut most) = (f32::NEG_INFINITY, f32::INFINITY);
        for &side in sides {
            let (room, slope) = (strip.furthest_along(side, from), side[across]);
            if slope > 0.0 {
                least = least.max(-room / slope);
            } else if slope < 0.0 {
                most = most.min(-room / slope);
            } else if room < 0.0 {
                return 0..0;
            }
        }
        let [first, _, last, _] = self.lines(from, Vec4::new(least, 0.0, most, 0.0));
        first.saturating_sub(1)..last + 2
    }

    /// The columns and the rows that a circle touches.
    #[inline]
    pub fn touched(&self, center: Vec3, radius: f32) -> [Range<u32>; 2] {
        let [left, bottom, right, top] = self.lines(center, Vec4::new(-1.0, -1.0, 1.0, 1.0) * radius);
        [left..right + 1, bottom..top + 1]
    }

    /// The square of the radius that most likely holds so many.
    #[inline]
    pub fn likely(&self, wanted: usize) -> f32 {
        self.cell_side * self.cell_side * (0.4 + 0.25 * wanted as f32)
    }

    #[inline]
    pub fn is_everything(&self, columns: &Range<u32>, rows: &Range<u32>) -> bool {
        (columns.start | rows.start == 0) & (columns.end > self.last[0]) & (rows.end > self.last[1])
    }
}
