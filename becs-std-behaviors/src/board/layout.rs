//! Rows of letters, and what each letter means.

use std::ops::RangeInclusive;

use becs_core::{MemberDocs, Name, PrefabName, Table};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::arguments::arguments;
use crate::check;
use crate::draw::color::Color;
use crate::draw::images::ImageName;
use crate::tags::set::Tags;
use crate::tags::tag::Tag;

/// What a letter of a board stands for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TileKind {
    /// Its terrain: for senses, for events, and to name it when painting.
    pub tags: Tags,
    /// Whether it stops walking and sight.
    pub solid: bool,
    /// A prop or an actor to spawn on it when the board is laid.
    pub spawn: Option<PrefabName>,
    /// What it is filled with when it is drawn.
    pub color: Option<Color>,
    /// An image to draw over that. Each cell picks one of its frames, so that a field of them has no pattern.
    pub image: Option<ImageName>,
    /// An image of its top edge, which is drawn turned to each neighbor that has not the same `edge`.
    pub edge: Option<ImageName>,
    /// How many frames of those images play in a second.
    pub frame_rate: f32,
}

arguments! {
    /// Arguments of `board`.
    struct Plot(rename = "Layout", expecting = "a record (Layout)") as BoardCall {
        /// A letter for each tile, from the top row down.
        rows: Vec<Name> = Vec::new(),
        /// The kind of tile that each letter stands for.
        legend: Table<TileKind> = Table::default(),
        /// The side of a tile.
        cell: f32 = 1.0,
        /// The center of the bottom left tile.
        origin: Vec2 = Vec2::ZERO,
    }
}

/// Square tiles in the XY plane. Cell (0, 0) is the bottom left one, and all outside the board is open.
///
/// Files write its `rows` from the top, a `legend` from letter to [`TileKind`], the side of a `cell` (1), and
/// the `origin`, which is the center of cell (0, 0).
#[derive(Clone, Debug)]
pub struct Layout {
    legend: Vec<(char, TileKind)>,
    /// Places in the legend, from the bottom row up.
    cells: Vec<u8>,
    size: IVec2,
    side: f32,
    origin: Vec2,
}

impl MemberDocs for Layout {
    const MEMBER_DOCS: &[(&str, &str)] = Plot::MEMBER_DOCS;
}

impl Default for Layout {
    fn default() -> Self {
        Self { legend: Vec::new(), cells: Vec::new(), size: IVec2::ZERO, side: 1.0, origin: Vec2::ZERO }
    }
}

impl Layout {
    /// How many columns and rows it has.
    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    #[inline]
    pub(super) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// The side of a cell.
    #[inline]
    pub fn cell_size(&self) -> f32 {
        self.side
    }

    /// The cell that a point is in, which may be off the board.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        // Clamped, so that stepping from any cell cannot overflow.
        let cells = self.in_cells(point).clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        // `floor` would be a call on the default target.
        let whole = cells.as_ivec2();
        whole - IVec2::from(whole.as_vec2().cmpgt(cells))
    }

    /// A point, measured in cells from the board's bottom left corner.
    #[inline]
    pub(super) fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.side + 0.5
    }

    /// The center of a cell.
    #[inline]
    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.side
    }

    /// The tile in a cell, if that is on the board.
    #[inline]
    pub fn tile(&self, cell: IVec2) -> Option<&TileKind> {
        self.index(cell).map(|index| &self.legend[usize::from(self.cells[index])].1)
    }

    /// Whether a cell is solid.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.tile(cell).is_some_and(|tile| tile.solid)
    }

    pub(super) fn is_floor(&self, cell: IVec2) -> bool {
        self.tile(cell).is_some_and(|tile| !tile.solid)
    }

    /// Every cell and its tile, from the bottom row up.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, &TileKind)> {
        self.cells_in(IVec2::ZERO, self.size).filter_map(|cell| Some((cell, self.tile(cell)?)))
    }

    /// Each stretch of equal tiles in a row: its first cell, its length and its kind.
    pub(super) fn runs(&self) -> impl Iterator<Item = (IVec2, i32, &TileKind)> {
        (0..).zip(self.rows()).flat_map(move |(y, row)| {
            row.chunk_by(u8::eq).scan(0, move |x, run| {
                let (first, count) = (IVec2::new(*x, y), run.len() as i32);
                *x += count;
                Some((first, count, &self.legend[usize::from(run[0])].1))
            })
        })
    }

    fn rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.cells.chunks(self.size.x.max(1) as usize)
    }

    #[inline]
    pub(super) fn index(&self, cell: IVec2) -> Option<usize> {
        let is_on_board = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_on_board.then(|| cell.y as usize * self.size.x as usize + cell.x as usize)
    }

    /// Those of the columns (axis 0) or rows (1) from `low` to `high` that are on the board.
    #[inline]
    pub(super) fn lines(&self, axis: usize, low: i32, high: i32) -> RangeInclusive<i32> {
        low.max(0)..=high.min(self.size[axis] - 1)
    }

    /// The board's cells in a rectangle, corners included.
    pub(super) fn cells_in(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let columns = self.lines(0, low.x, high.x);
        self.lines(1, low.y, high.y).flat_map(move |y| columns.clone().map(move |x| IVec2::new(x, y)))
    }

    /// The place in the legend of the first kind that has this tag.
    pub(super) fn kind_with(&self, tag: Tag) -> Option<u8> {
        self.legend.iter().position(|(_, kind)| kind.tags.has(tag)).map(|place| place as u8)
    }

    /// The index of the cell whose center is exactly this point.
    #[inline]
    pub(super) fn index_of_center(&self, point: Vec2) -> Option<usize> {
        let cell = self.in_cells(point).as_ivec2();
        self.index(cell).filter(|_| self.center(cell) == point)
    }

    /// The place in the legend of the cell with this index.
    #[inline]
    pub(super) fn kind_of(&self, index: usize) -> usize {
        self.cells[index].into()
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &TileKind> {
        self.legend.iter().map(|(_, kind)| kind)
    }

    /// How many tiles there are of each kind.
    pub(super) fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.legend.len()];
        self.cells.iter().for_each(|&kind| counts[usize::from(kind)] += 1);
        counts
    }

    /// Returns the kind that was there, if the cell is on the board.
    pub(super) fn set(&mut self, cell: IVec2, kind: u8) -> Option<u8> {
        self.index(cell).map(|index| std::mem::replace(&mut self.cells[index], kind))
    }
}

impl Serialize for Layout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text =
            |row: &[u8]| String::from_iter(row.iter().map(|&kind| self.legend[usize::from(kind)].0)).into();
        let mut legend = Table::default();
        self.legend.iter().for_each(|&(letter, kind)| legend.insert(letter.to_string(), kind));
        let rows = self.rows().rev().map(text).collect();
        Plot { rows, legend, cell: self.side, origin: self.origin }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Layout {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Plot { rows, legend, cell, origin } = Plot::deserialize(deserializer)?;
        check::positive("cell", cell).map_err(de::Error::custom)?;
        let legend = read_legend(&legend)?;
        let width = rows.first().map_or(0, |row| row.chars().count());
        let mut cells = Vec::new();
        for (number, row) in (1..).zip(&rows) {
            let length = row.chars().count();
            if length != width {
                return Err(row.error(format!("row {number} has {length} tiles, and the first has {width}")));
            }
            for letter in row.letters() {
                let kind = legend.iter().position(|(known, _)| *known == *letter);
                let unknown =
                    || letter.error(format!("the tile `{letter}` in row {number} is not in the legend"));
                cells.push(kind.ok_or_else(unknown)? as u8);
            }
        }
        let cells = cells.chunks(width.max(1)).rev().flatten().copied().collect();
        Ok(Self { legend, cells, size: IVec2::new(width as i32, rows.len() as i32), side: cell, origin })
    }
}

fn read_legend<E: de::Error>(written: &Table<TileKind>) -> Result<Vec<(char, TileKind)>, E> {
    if let Some((key, _)) = written.iter().nth(usize::from(u8::MAX) + 1) {
        return Err(key.error("a legend has room for 256 kinds of tile"));
    }
    let letter =
        |key: &Name| key.parse().map_err(|_| key.error(format!("a tile is one letter, and `{key}` is not")));
    let entry = |(key, kind): (&Name, &TileKind)| {
        check::not_negative("frame_rate", kind.frame_rate).map_err(|cause| key.error(cause))?;
        Ok((letter(key)?, *kind))
    };
    written.iter().map(entry).collect()
}
