//! Files as people save them give the clean files' game, or an error that names the cause.

use becs_core::{Error, Limits, Options, Scene, Simulation};
use becs_demo::InputLog;

use crate::support::Sandbox;

/// The scene, what it includes, and an input log.
const FILES: [(&str, &str); 5] = [
    ("game.ron", include_str!("game.ron")),
    ("keys.json", include_str!("keys.json")),
    ("chart.scxml", include_str!("chart.scxml")),
    ("level.gltf", include_str!("level.gltf")),
    ("input.jsonl", include_str!("input.jsonl")),
];

/// The hash after a second of play, with each file named by `rename` and turned into bytes by `save`.
fn play(rename: fn(&str) -> String, save: impl Fn(&str, String) -> Vec<u8>) -> Result<u64, Error> {
    let sandbox = Sandbox::new();
    for (name, text) in FILES {
        let text = FILES.iter().fold(text.to_owned(), |text, (other, _)| text.replace(other, &rename(other)));
        sandbox.write(&rename(name), save(name, text));
    }
    let registry = becs_std_behaviors::registry();
    let scene = Scene::open(sandbox.path(&rename("game.ron")), &registry, &Limits::default())?;
    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&scene)?;
    InputLog::open(sandbox.path(&rename("input.jsonl")), &simulation)?.play(&mut simulation, 10).unwrap();
    Ok(simulation.hash())
}

fn play_edited(file: &str, edit: impl Fn(String) -> String) -> Result<u64, Error> {
    play(str::to_owned, |name, text| if name == file { edit(text) } else { text }.into())
}

fn clean() -> u64 {
    play(str::to_owned, |_, text| text.into()).unwrap()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_line_endings_and_white_space_change_nothing() {
    type Save = fn(String) -> Vec<u8>;
    let forms: [(&str, Save); 9] = [
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("UTF-16 from Windows", |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes)),
        ("big-endian UTF-16", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("UTF-16 without a mark", |text| utf16(&text, u16::to_le_bytes)),
        ("tabs", |text| text.replace("    ", "\t").replace("], ", "],\t").into()),
        ("blank lines", |text| text.replace('\n', " \n\n \t\n").into()),
        ("no last line break", |text| text.trim_end().into()),
    ];
    for (form, save) in forms {
        let hash =
            play(str::to_owned, |_, text| save(text)).unwrap_or_else(|error| panic!("{form}: {error}"));
        assert_eq!(hash, clean(), "{form}");
    }
}

#[test]
fn file_names_may_have_capitals_accents_and_spaces() {
    assert_eq!(
        play(|name| format!("Été à la plage {}", name.to_uppercase()), |_, text| text.into()).unwrap(),
        clean()
    );
}

#[test]
fn every_whole_number_may_have_a_fraction_or_an_exponent() {
    for suffix in [".0", "e0", "00E-2"] {
        let respell = |word: &str| match word.strip_suffix([' ', ',', '(', ')', '[', ']', '}']) {
            Some("0") => word.replace('0', "0.0"),
            Some(digits) if digits.parse::<u32>().is_ok() => {
                format!("{digits}{suffix}{}", &word[digits.len()..])
            }
            _ => word.to_owned(),
        };
        let save = |_: &str, text: String| {
            String::from_iter(text.split_inclusive([' ', ',', '(', ')', '[', ']', '}']).map(respell)).into()
        };
        assert_eq!(play(str::to_owned, save).unwrap(), clean(), "{suffix}");
    }
    let with_count = |count| play_edited("game.ron", |text| text.replace("count: 100", count)).unwrap();
    assert_eq!(with_count("count: 1e2"), clean());
    assert_ne!(with_count("count: 1e1"), clean());
}

#[test]
fn ron_and_scxml_take_comments_and_json_says_that_it_does_not() {
    let commented = |text: String| text.replace('\n', " // é, \"(\n").replace(": ", ": /* ) /* ] */ */ ");
    let with_commas = |text: String| text.replace("\"]", "\",]").replace(")]", "),]").replace("0)", "0,)");
    assert_eq!(play_edited("game.ron", commented).unwrap(), clean());
    assert_eq!(play_edited("game.ron", with_commas).unwrap(), clean());
    assert_eq!(play_edited("chart.scxml", |text| text.replace(">\n", "><!-- <é> -->\n")).unwrap(), clean());
    for file in ["keys.json", "level.gltf", "input.jsonl"] {
        assert_refused(file, "}\n", "} // the end\n", "JSON allows no comments");
        assert_refused(file, "\"}", "\",}", "JSON allows no comma before a closing bracket");
    }
}

#[track_caller]
fn assert_refused(file: &str, clean: &str, spoiled: &str, cause: &str) {
    let error = play_edited(file, |text| text.replacen(clean, spoiled, 1)).unwrap_err();
    let is_placed = error.location().is_some_and(|place| place.file.contains(file));
    assert!(is_placed && error.to_string().contains(cause), "{file}: {spoiled} gives {error}");
}

#[test]
fn a_duplicate_key_is_an_error_wherever_it_is() {
    for (file, member) in [
        ("game.ron", "seed: 7"),
        ("game.ron", "strength: 3"),
        ("game.ron", r##""k": "#223""##),
        ("game.ron", r#""gold": 5"#),
        ("keys.json", r#""version": 1"#),
        ("keys.json", r#""saut périlleux": [{"key": "space"}]"#),
        ("level.gltf", r#""scene": 0"#),
        ("level.gltf", r#""Angle": 0"#),
        ("level.gltf", r#"\"count\": 2"#),
        ("level.gltf", "update: [spin(2)]"),
        ("input.jsonl", r#""tick": 2"#),
        ("input.jsonl", r#""move": 0.5"#),
    ] {
        assert_refused(file, member, &format!("{member}, {member}"), "duplicate key");
    }
    assert_refused("chart.scxml", r#"id="open""#, r#"id="open" id="ajar""#, "'id' is already defined");
}

#[test]
fn what_cannot_be_read_is_named() {
    for (file, _) in FILES {
        let latin1 = |text: String| text.chars().map(|letter| letter as u8).collect();
        let error = play(str::to_owned, |name, text| if name == file { latin1(text) } else { text.into() });
        let error = error.unwrap_err().to_string();
        assert!(error.contains(file) && error.contains("save the file as UTF-8"), "{error}");
    }
    assert_refused("level.gltf", r#""becs": {"#, r#""BECS": {"#, "did you mean `becs`?");
    assert_refused("game.ron", "count: 100", "count: 100.5", "expected a whole number");
    assert_refused("input.jsonl", r#""tick": 2"#, r#""tick": "2""#, "expected a whole number");
    assert_refused("input.jsonl", "}\n", "}\n\u{feff}", "a byte-order mark");
}
