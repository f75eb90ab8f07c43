//! Synthesised sound effects.

use becs_core::Symbol;
use becs_std_behaviors::Sounds;

use crate::support::{error, load};

const RATE: u32 = 20_000;

fn scene(effect: &str) -> String {
    format!(r#"(resources: {{"Sounds": {{"it": ({effect})}}}})"#)
}

fn samples(effect: &str) -> Vec<f32> {
    let game = load(&scene(effect));
    let sounds = game.resources().get::<Sounds>().unwrap();
    assert!(sounds.get(Symbol::new("another")).is_none());
    sounds.get(Symbol::new("it")).unwrap().samples(RATE)
}

#[track_caller]
fn assert_pitch(samples: &[f32], hertz: f32) {
    let cycles = samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count() as f32;
    let expected = hertz * samples.len() as f32 / RATE as f32;
    assert!((cycles - expected).abs() <= 1.5, "{cycles} cycles, and {hertz} Hz would give {expected}");
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).max_by(f32::total_cmp).unwrap()
}

#[test]
fn notes_share_the_time_and_have_their_pitches() {
    for wave in ["sine", "triangle", "square", "saw"] {
        let tune = samples(&format!(r#"wave: {wave}, notes: "A4 C4 - F#5 Bb2 1000", seconds: 3"#));
        assert_eq!(tune.len(), 60_000);
        for (note, hertz) in tune.chunks(10_000).zip([440.0, 261.6, 0.0, 740.0, 116.5, 1000.0]) {
            assert_pitch(note, hertz);
        }
        assert_eq!(peak(&tune[20_001..29_999]), 0.0);
    }
}

#[test]
fn a_slide_rises_evenly_through_the_octaves() {
    let slide = samples(r#"notes: "200 800", slide: true, seconds: 4"#);
    for (start, hertz) in [(0, 200.0), (39_500, 400.0), (79_000, 800.0)] {
        assert_pitch(&slide[start..start + 1000], hertz);
    }
}

#[test]
fn the_envelope_and_the_volume_shape_each_note() {
    let two = samples(r#"wave: square, notes: "A4 A4", seconds: 1, attack: 0.2, release: 0.4, volume: 0.8"#);
    for (index, level) in [(0, 0.0), (1000, 0.4), (4000, 0.8), (8000, 0.4), (11_000, 0.4), (19_999, 0.0)] {
        assert!((two[index].abs() - level).abs() < 0.001, "sample {index} is {}", two[index]);
    }
}

#[test]
fn noise_is_centred_and_within_its_volume() {
    let noise = samples(r#"wave: noise, notes: "5000", seconds: 1, attack: 0, release: 0"#);
    assert!((noise.iter().sum::<f32>() / noise.len() as f32).abs() < 0.02);
    assert!((0.49..=0.5).contains(&peak(&noise)));
}

#[test]
fn a_bad_effect_is_refused() {
    for (effect, cause) in [
        ("seconds: 0", "`seconds` must be more than 0"),
        ("seconds: 11", "at most 10 seconds"),
        ("volume: 2", "`volume` must be from 0 to 1"),
        ("attack: -1", "`attack` must be from 0 to 1"),
        ("release: 3", "`release` must be from 0 to 1"),
        (r#"notes: " ""#, "1 to 256 notes, not 0"),
        (&format!(r#"notes: "{}""#, "A4 ".repeat(257)), "1 to 256 notes, not 257"),
        (r#"notes: "A4 H4""#, "`H4` is not a note"),
        (r#"notes: "é""#, "`é` is not a note"),
        (r#"notes: "NaN""#, "`NaN` is not a note"),
        (r#"notes: "30000""#, "`30000` is not a note"),
        (r#"notes: "A4 -", slide: true"#, "a slide cannot have a rest"),
    ] {
        let error = error(&scene(effect));
        assert!(error.contains(cause), "{effect}: {error}");
    }
}
