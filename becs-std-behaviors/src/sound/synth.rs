//! Small sound effects, written in the scene itself so that they travel with it in every format.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use becs_core::{Fields, Symbol};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::check;
use crate::noise::scramble;

const MAX_SECONDS: f32 = 10.0;
const MAX_NOTES: usize = 256;
const MAX_HERTZ: f32 = 20_000.0;
const MAX_RATE: u32 = 192_000;
const REST: &str = "-";

/// The resource that holds a scene's sound effects by name. Clones share them.
#[derive(Clone, Debug, Default, Fields)]
pub struct Sounds(#[fields(skip)] Arc<BTreeMap<Symbol, SoundEffect>>);

impl Sounds {
    /// The effect that a [`Sound`](crate::Sound) names, if the scene has it.
    pub fn get(&self, name: Symbol) -> Option<&SoundEffect> {
        self.0.get(&name)
    }

    /// Whether one is a clone of the other, so that samples made from it are still good.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Serialize for Sounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, effect)| (name, &effect.written)))
    }
}

impl<'de> Deserialize<'de> for Sounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(|effects| Self(Arc::new(effects)))
    }
}

/// One voice that plays a few notes, or slides through them.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct SoundEffect {
    written: Written,
    /// In hertz, with 0 for a rest. There is at least one.
    pitches: Vec<f32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, rename = "Effect")]
struct Written {
    wave: Wave,
    notes: String,
    slide: bool,
    seconds: f32,
    attack: f32,
    release: f32,
    volume: f32,
}

impl Default for Written {
    fn default() -> Self {
        let (wave, notes) = (Wave::Sine, "A4".into());
        Self { wave, notes, slide: false, seconds: 0.2, attack: 0.02, release: 0.7, volume: 0.5 }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    Noise,
}

impl Wave {
    /// From -1 to 1, after so many cycles.
    fn at(self, cycles: f64) -> f32 {
        let phase = cycles.fract() as f32;
        match self {
            Self::Sine => libm::sinf(TAU * phase),
            Self::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
            Self::Square if phase < 0.5 => 1.0,
            Self::Square => -1.0,
            Self::Saw => 2.0 * phase - 1.0,
            Self::Noise => {
                // A new level each half cycle, so that a low note rumbles and a high one hisses.
                scramble(scramble(scramble((2.0 * cycles) as u32 + 1))) as i32 as f32 / i32::MAX as f32
            }
        }
    }
}

impl SoundEffect {
    /// Its mono samples from -1 to 1, at `rate` a second. A rate above 192,000 counts as that.
    pub fn samples(&self, rate: u32) -> Vec<f32> {
        let Written { wave, seconds, volume, .. } = self.written;
        let rate = rate.min(MAX_RATE);
        let count = (seconds * rate as f32).round() as u32;
        let mut cycles = 0.0;
        let sample = |index| {
            let (hertz, along) = self.note_at(index as f32 / count as f32);
            cycles += f64::from(hertz) / f64::from(rate);
            if hertz > 0.0 { wave.at(cycles) * self.envelope(along) * volume } else { 0.0 }
        };
        (0..count).map(sample).collect()
    }

    /// The pitch at a share of the whole, and how far its note has got. A slide is one note.
    fn note_at(&self, share: f32) -> (f32, f32) {
        let (slide, last) = (self.written.slide, self.pitches.len() - 1);
        let place = share * if slide { last } else { last + 1 } as f32;
        let [from, to] = [0, 1].map(|ahead| self.pitches[(place as usize + ahead).min(last)]);
        if slide { (from * libm::powf(to / from, place.fract()), share) } else { (from, place.fract()) }
    }

    fn envelope(&self, along: f32) -> f32 {
        let ramp = |gone: f32, length: f32| if gone < length { gone / length } else { 1.0 };
        ramp(along, self.written.attack) * ramp(1.0 - along, self.written.release)
    }
}

impl TryFrom<Written> for SoundEffect {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        check::positive("seconds", written.seconds)?;
        if written.seconds > MAX_SECONDS {
            return Err(format!("a sound lasts at most {MAX_SECONDS} seconds, not {}", written.seconds));
        }
        check::fraction("attack", written.attack)?;
        check::fraction("release", written.release)?;
        check::fraction("volume", written.volume)?;
        let pitches = written.notes.split_whitespace().map(pitch).collect::<Result<Vec<_>, _>>()?;
        if !(1..=MAX_NOTES).contains(&pitches.len()) {
            return Err(format!("a sound has 1 to {MAX_NOTES} notes, not {}", pitches.len()));
        }
        if written.slide && pitches.contains(&0.0) {
            return Err("a slide cannot have a rest".into());
        }
        Ok(Self { written, pitches })
    }
}

fn pitch(note: &str) -> Result<f32, String> {
    if note == REST {
        return Ok(0.0);
    }
    let hertz = note.parse().ok().or_else(|| named_pitch(note));
    hertz.filter(|hertz| (1.0..=MAX_HERTZ).contains(hertz)).ok_or_else(|| {
        format!("`{note}` is not a note such as `C4`, `F#5` or `Bb2`, 1 to {MAX_HERTZ} hertz, or the rest `{REST}`")
    })
}

fn named_pitch(note: &str) -> Option<f32> {
    let (letter, accidental, octave) = match *note.as_bytes() {
        [letter, octave] => (letter, 0.0, octave),
        [letter, b'#', octave] => (letter, 1.0, octave),
        [letter, b'b', octave] => (letter, -1.0, octave),
        _ => return None,
    };
    let above_c = b"C.D.EF.G.A.B".iter().position(|&key| key == letter && key != b'.')?;
    let above_a4 = above_c as f32 + accidental - 9.0 + 12.0 * (char::from(octave).to_digit(10)? as f32 - 4.0);
    Some(440.0 * libm::exp2f(above_a4 / 12.0))
}
