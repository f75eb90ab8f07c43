//! Plays the sounds that a game asks for.

use std::collections::HashMap;
use std::num::NonZero;
use std::time::Duration;

use becs_core::{HostEvent, Symbol};
use becs_std_behaviors::{Sound, Sounds};
use rodio::buffer::SamplesBuffer;
use rodio::mixer::Mixer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};
use web_time::Instant;

use crate::console;

const RATE: SampleRate = NonZero::new(44_100).unwrap();
/// Further sounds are dropped while so many are playing.
const MOST_VOICES: usize = 24;
const MOST_VOLUME: f32 = 4.0;
/// Four octaves, up or down.
const MOST_PITCH: f32 = 16.0;

/// Opens the default device when the first sound is made, or in a page, when that is allowed.
#[derive(Default)]
pub(super) struct Speaker {
    device: Option<Result<MixerDeviceSink, String>>,
    voices: Voices,
}

impl Speaker {
    /// Plays the sounds among one tick's events.
    pub fn play(&mut self, events: &[HostEvent], sounds: Option<&Sounds>) {
        let mut asked = events.iter().filter_map(HostEvent::get::<Sound>).peekable();
        if asked.peek().is_some()
            && let Some(sounds) = sounds
            && (self.device.is_some() || !cfg!(browser))
            && let Ok(device) = self.device.get_or_insert_with(open_device)
        {
            self.voices.start(asked, sounds, device.mixer(), Instant::now());
        }
    }

    /// A browser lets a page start its sound only once the user has pressed something, and some only just then.
    #[cfg(browser)]
    pub fn allow(&mut self) {
        self.device.get_or_insert_with(open_device);
    }

    /// Why nothing can be heard.
    pub fn trouble(&self) -> Option<&str> {
        self.device.as_ref()?.as_ref().err().map(String::as_str)
    }
}

fn open_device() -> Result<MixerDeviceSink, String> {
    let mut device = DeviceSinkBuilder::open_default_sink()
        .map_err(|error| format!("there is no sound, since no device would open: {error}"))
        .inspect_err(|why| console::warn(why))?;
    device.log_on_drop(false);
    Ok(device)
}

#[derive(Default)]
struct Voices {
    sounds: Sounds,
    /// `None` for a name that the scene lacks.
    samples: HashMap<Symbol, Option<SamplesBuffer>>,
    /// What is playing, with when it began and for how long.
    playing: Vec<(Symbol, Instant, Duration)>,
}

impl Voices {
    fn start(&mut self, asked: impl Iterator<Item = Sound>, sounds: &Sounds, mixer: &Mixer, now: Instant) {
        if !self.sounds.is_same(sounds) {
            self.sounds = sounds.clone();
            self.samples.clear();
        }
        self.playing.retain(|&(_, began, length)| now < began + length);
        for Sound { name, volume, pitch, .. } in asked.filter(|sound| sound.volume > 0.0 && sound.pitch > 0.0)
        {
            if self.playing.len() >= MOST_VOICES {
                break;
            }
            // A crowd that makes one sound at one moment would add up to a crack.
            if self.playing.iter().any(|&(other, began, _)| (other, began) == (name, now)) {
                continue;
            }
            let samples = self.samples.entry(name).or_insert_with(|| {
                if sounds.get(name).is_none() {
                    console::warn(format_args!("the scene's `Sounds` has no `{name}`"));
                }
                Some(SamplesBuffer::new(NonZero::<u16>::MIN, RATE, sounds.get(name)?.samples(RATE.get())))
            });
            let Some(samples) = samples.clone() else { continue };
            let voice =
                samples.speed(pitch.clamp(1.0 / MOST_PITCH, MOST_PITCH)).amplify(volume.min(MOST_VOLUME));
            self.playing.push((name, now, voice.total_duration().unwrap_or_default()));
            mixer.add(voice);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The loudest sample, and how many are not silent.
    fn heard(asked: &[(&str, f32, f32)]) -> (f32, usize) {
        let beep =
            r#"{"beep": {"wave": "square", "seconds": 0.1, "attack": 0, "release": 0, "volume": 0.5}}"#;
        let sounds = serde_json::from_str(beep).unwrap();
        let (mixer, output) = rodio::mixer::mixer(NonZero::<u16>::MIN, RATE);
        let asked = asked.iter().map(|&(name, volume, pitch)| {
            let mut sound = Sound::new(name);
            (sound.volume, sound.pitch) = (volume, pitch);
            sound
        });
        Voices::default().start(asked, &sounds, &mixer, Instant::now());
        let samples: Vec<_> = output.take(RATE.get() as usize).filter(|&sample| sample != 0.0).collect();
        (samples.iter().copied().fold(0.0, f32::max), samples.len())
    }

    #[test]
    fn a_sound_is_mixed_at_its_volume_and_pitch() {
        assert_eq!(heard(&[("beep", 0.5, 1.0)]), (0.25, 4410));
        assert!(heard(&[("beep", 1.0, 2.0)]).1.abs_diff(2205) < 100);
    }

    #[test]
    fn a_crowd_is_no_louder_than_one_and_nonsense_is_silent() {
        assert_eq!(heard(&[("beep", 1.0, 1.0); 1000]), (0.5, 4410));
        assert_eq!(heard(&[("boop", 1.0, 1.0), ("beep", f32::NAN, 1.0), ("beep", 1.0, 0.0)]), (0.0, 0));
    }
}
