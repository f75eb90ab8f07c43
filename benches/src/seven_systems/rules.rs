//! The components, and what each system does to one entity.

use glam::Vec2;

use crate::actors::{TICK_RATE, unit};
use crate::body::random;

const STEP: f32 = 1.0 / TICK_RATE as f32;
const COLUMNS: usize = 256;
const ROWS: usize = 128;

macro_rules! components {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Default)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
        $item
    )*};
}

components! {
    pub struct Place(pub Vec2);
    pub struct Speed(pub Vec2);
    pub struct Glyph(pub u8);

    pub struct Data {
        count: u32,
        is_odd: bool,
        pub drift: f64,
        /// The last of its random numbers.
        pub drawn: u32,
    }

    pub struct Character {
        glyph: u8,
        full: i32,
        attack: i32,
        defence: i32,
    }

    pub struct Vigor {
        pub points: i32,
        stage: Stage,
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Dead,
    Spawning,
    Alive,
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Resource))]
pub struct Frame {
    pub cells: Box<[u8; COLUMNS * ROWS]>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { cells: Box::new([b' '; COLUMNS * ROWS]) }
    }
}

impl Frame {
    pub fn clear(&mut self) {
        self.cells.fill(b' ');
    }

    /// The screen wraps round.
    #[inline]
    pub fn draw(&mut self, at: &Place, glyph: &Glyph) {
        let cell =
            &mut self.cells[at.0.y as i32 as usize % ROWS * COLUMNS + at.0.x as i32 as usize % COLUMNS];
        *cell = glyph.0.max(*cell);
    }
}

impl Place {
    pub fn new(index: usize) -> Self {
        Self(Vec2::new(unit(index, 0) * COLUMNS as f32, unit(index, 1) * ROWS as f32))
    }
}

impl Data {
    pub fn new(index: usize) -> Self {
        Self { count: random(index, 2) % 10, drawn: random(index, 3) | 1, ..Self::default() }
    }

    /// Marsaglia's xorshift.
    #[inline]
    fn draw(&mut self) -> u32 {
        self.drawn ^= self.drawn << 13;
        self.drawn ^= self.drawn >> 17;
        self.drawn ^= self.drawn << 5;
        self.drawn
    }
}

impl Character {
    /// A hero, a monster or a bystander.
    pub fn new(index: usize) -> Self {
        let roll = |stream, sides| (random(index, stream) % sides) as i32;
        let glyph = b"@kh"[roll(4, 3) as usize];
        Self { glyph, full: 5 + roll(5, 10), attack: roll(6, 8), defence: roll(7, 5) }
    }
}

#[inline]
pub fn advance((at, speed): (&mut Place, &Speed)) {
    at.0 += speed.0 * STEP;
}

#[inline]
pub fn update_data(data: &mut Data) {
    (data.count, data.is_odd) = ((data.count + 1) % 1_000_000, !data.is_odd);
    data.drift += f64::from(STEP) / 10_000.0;
    data.draw();
}

#[inline]
pub fn steer((speed, data, at): (&mut Speed, &mut Data, &Place)) {
    if data.count.is_multiple_of(10) {
        let (slow, fast) = ((data.draw() % 5) as f32, (data.draw() % 16) as f32 - 7.0);
        speed.0 = if at.0.x > at.0.y { Vec2::new(fast, slow) } else { Vec2::new(slow, fast) };
    }
}

#[inline]
pub fn die_and_respawn((vigor, character): (&mut Vigor, &Character)) {
    *vigor = match vigor.stage {
        Stage::Dead => Vigor { points: character.full, stage: Stage::Spawning },
        _ if vigor.points <= 0 => Vigor { points: 0, stage: Stage::Dead },
        _ => Vigor { stage: Stage::Alive, ..*vigor },
    };
}

#[inline]
pub fn take_damage((vigor, character): (&mut Vigor, &Character)) {
    vigor.points = (vigor.points - (character.attack - character.defence).max(0)).max(0);
}

#[inline]
pub fn choose_glyph((glyph, vigor, character): (&mut Glyph, &Vigor, &Character)) {
    glyph.0 = match vigor.stage {
        Stage::Dead => b'|',
        Stage::Spawning => b'_',
        Stage::Alive => character.glyph,
    };
}
