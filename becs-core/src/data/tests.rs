//! Reading, parsing and writing together.

use std::collections::BTreeMap;
use std::fmt::Debug;

use glam::Vec3;
use serde::Deserialize;

use super::*;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Health {
    #[serde(alias = "hp")]
    current: f32,
    lives: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    None,
    Dot,
    Ball(f32),
    Line(Vec3, Vec3),
    Slab { depth: f64 },
}

#[derive(Debug, PartialEq, Deserialize)]
struct Flat {
    name: String,
    #[serde(flatten)]
    health: Health,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Loose {
    Wide { width: f64 },
    Health(Health),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "kind")]
enum Inner {
    Mortal(Health),
}

fn ron(text: &str) -> Data {
    Data::from_ron(text).unwrap()
}

fn parse<T: DeserializeOwned>(text: &str) -> T {
    ron(text).parse().unwrap()
}

fn parse_args<T: Serialize + DeserializeOwned + Send + Sync + 'static>(data: &Data) -> Result<T, Error> {
    ValueType::of::<T>().parse_args(data).map(|value| unboxed(value))
}

fn headline(error: &Error) -> String {
    error.to_string().lines().next().unwrap().replace("<text>:", "")
}

fn fault<T: DeserializeOwned + Debug>(text: &str) -> String {
    headline(&Data::from_ron(text).and_then(|data| data.parse::<T>()).unwrap_err())
}

#[test]
fn ron_maps_onto_its_json_twin() {
    let cases = [
        ("f(a: 1)", r#"{"f": {"a": 1}}"#),
        ("f()", r#"{"f": {}}"#),
        ("f(g(x),)", r#"{"f": {"g": "x"}}"#),
        ("f(1, -2.5)", r#"{"f": [1, -2.5]}"#),
        ("[(), (1), Some(true), None, 'c', 0x10, 1_000]", r#"[{}, 1, true, null, "c", 16, 1000]"#),
        ("{1: r#\"a\"b\"#, \"é\\n\": r}", r#"{"1": "a\"b", "é\n": "r"}"#),
        ("\u{feff}#![enable(implicit_some)] // (\r\n( /* ) */ r#final\t: b, ) // end", r#"{"final": "b"}"#),
    ];
    for (text, json) in cases {
        assert_eq!(ron(text).to_json(), json);
        assert_eq!(Data::from_json(json).unwrap().to_json(), json);
        assert_eq!(ron(&ron(text).to_ron()), ron(text));
    }
}

#[test]
fn faults_in_text_have_positions() {
    assert_eq!(fault::<Data>("(a: 1,\n é: 2, a: 3)"), "2:8: duplicate key `a`");
    assert_eq!(fault::<Data>("(a: 1\n b: 2)"), "2:2: expected comma");
    assert_eq!(fault::<Data>(&("{".repeat(40) + "a" + &":1}".repeat(40))), "1:3: a key cannot hold a map");
    for number in ["NaN", "inf", "-inf", "1e999"] {
        assert_eq!(fault::<Data>(&format!("[{number}]")), "1:2: numbers must be finite");
    }
    let json = |text: &str| headline(&Data::from_json(text).unwrap_err());
    assert_eq!(json("{\"é\": 1,\n \"é\": 2}"), "2:2: duplicate key `é`");
    assert_eq!(json("[\"é\" 1]"), "1:6: expected `,` or `]`");
    assert_eq!(json("[1e999]"), "1:2: number out of range");
    assert_eq!(
        json(&("[".repeat(9999) + &"]".repeat(9999))),
        "1:162: brackets are nested more than 160 deep"
    );
}

#[test]
fn faults_in_values_point_at_the_innermost() {
    assert_eq!(fault::<Vec<Health>>("[(), (livs: 1)]"), "1:7: unknown key `livs`; did you mean `lives`?");
    assert_eq!(
        fault::<Health>("(lives: 1.5)"),
        "1:9: expected a whole number from 0 to 255, found the number 1.5"
    );
    assert_eq!(fault::<Health>("(hp: \"a\")"), "1:6: expected a number, found the text \"a\"");
    assert_eq!(fault::<Health>("(hp: 1e39)"), "1:6: 1e39 is too large for a 32-bit number");
    assert_eq!(fault::<Shape>("Bal(1)"), "1:1: unknown variant `Bal`; did you mean `Ball`?");
    assert_eq!(fault::<Vec<Shape>>("[Slab()]"), "1:2: missing key `depth`");
    assert_eq!(fault::<Vec3>("(1, 2, 3, 4)"), "1:1: expected a list of 3, found a list of 4");
    assert_eq!(fault::<()>("(a: 1)"), "1:2: unknown key `a`; none is expected here");
    assert_eq!(Data::of(&f32::NAN).unwrap().parse::<f32>().unwrap_err().message(), "numbers must be finite");
    assert_eq!(Data::of(&f32::NAN).unwrap().to_json(), "null");
}

#[test]
fn values_may_be_written_as_people_write_them() {
    assert_eq!(parse::<Health>("Health(hp: 2, lives: 1e2)"), Health { current: 2.0, lives: 100 });
    assert_eq!(parse::<Option<Vec3>>("(1, 2)"), Some(Vec3::new(1.0, 2.0, 0.0)));
    assert_eq!(parse::<Vec<Names>>(r#"["a", ["a"]]"#), vec![Names::from_iter(["a"]); 2]);
}

#[test]
fn buffered_types_are_as_strict_as_others() {
    assert_eq!(parse::<Flat>("Flat(name: a, hp: 2, lives: 3.0)").health, Health { current: 2.0, lives: 3 });
    assert_eq!(fault::<Flat>("(name: a, mana: 2)"), "1:11: unknown key `mana`");
    assert_eq!(fault::<Flat>("(name: a, hp: 1e39)"), "1:15: 1e39 is too large for a 32-bit number");
    // With `width` spoiled, the second variant would match: that must not make `width` unknown.
    assert_eq!(parse::<Loose>("(width: 1e39)"), Loose::Wide { width: 1e39 });
    assert_eq!(fault::<Vec<Loose>>("[(hp: 1), (width: 1, mana: 2)]"), "1:22: unknown key `mana`");
    assert_eq!(parse::<Inner>("(kind: Mortal)"), Inner::Mortal(Health::default()));
    assert_eq!(fault::<Inner>("(kind: Mortal, mana: 2)"), "1:16: unknown key `mana`");
    assert_eq!(parse::<serde_json::Value>("(a: f(b: 1.0))").to_string(), r#"{"a":{"f":{"b":1.0}}}"#);
}

#[test]
fn the_last_of_many_buffered_values_is_still_checked() {
    let text = format!("[{}\n(kind: Mortal, mana: 2)]", "(kind: Mortal, hp: 1),".repeat(5000));
    assert_eq!(fault::<Vec<Inner>>(&text), "2:16: unknown key `mana`");
}

#[test]
fn an_argument_without_a_key_is_the_first() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Draw {
        shape: Shape,
    }
    assert_eq!(parse_args::<Health>(&ron("0.5")).unwrap(), Health { current: 0.5, lives: 0 });
    for args in [ron("Ball(1)"), ron("(shape: Ball(1))"), Data::from_json(r#"{"Ball": 1}"#).unwrap()] {
        assert_eq!(parse_args::<Draw>(&args).unwrap(), Draw { shape: Shape::Ball(1.0) });
    }
    assert_eq!(parse_args::<Draw>(&ron("(shap: Dot)")).unwrap_err().suggestion(), Some("shape"));
    assert_eq!((ValueType::of::<Draw>().keys(), ValueType::of::<f32>().keys()), (&["shape"][..], &[][..]));
}

#[test]
fn rust_values_survive_both_formats() {
    type Mixed = (Vec<Shape>, BTreeMap<(i8, bool), Option<u64>>, [String; 1]);
    let shapes = vec![Shape::None, Shape::Dot, Shape::Ball(0.1), Shape::Line(Vec3::X, Vec3::Y)];
    let value: Mixed = (shapes, [((-1, true), Some(u64::MAX)), ((0, false), None)].into(), ["\0'\"".into()]);
    let data = Data::of(&value).unwrap();
    let expected = r#"(
    ["None", Dot, Ball(0.1), Line((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))],
    {"(-1, true)": 18446744073709551615, "(0, false)": None},
    ["\0'\""],
)"#;
    assert_eq!(data.to_ron(), expected);
    assert_eq!(parse::<Mixed>(expected), value);
    assert_eq!(Data::from_json(&data.to_json()).unwrap().parse::<Mixed>().unwrap(), value);
}

#[test]
fn an_f32_keeps_its_bits() {
    let spread = (0..u32::MAX).step_by(1_000_003).map(f32::from_bits).filter(|number| number.is_finite());
    for number in spread.chain([7.038_531e-26, -0.0, f32::MAX]) {
        let data = Data::of(&number).unwrap();
        for read in [ron(&data.to_ron()), Data::from_json(&data.to_json()).unwrap()] {
            assert_eq!(read.parse::<f32>().unwrap().to_bits(), number.to_bits(), "{number:e}");
        }
    }
}

#[test]
fn nested_data_and_names_keep_their_positions() {
    let table: Table<Located<Data>> = parse("{\n  \"a\": f(1)}");
    let (name, value) = &table.0[0];
    assert_eq!(value.value, ron("f(1)"));
    let spans = [&name.span, &value.span, &value.as_tagged().unwrap().1.span, &Span::current()];
    assert_eq!(format!("{spans:?}"), "[<text>:2:3, <text>:2:8, <text>:2:10, nowhere]");
}

#[test]
fn merging_changes_only_the_written_keys() {
    let mut data = ron("(a: (x: 1), b: 2)");
    data.merge(&ron("(c: 3, a: (y: 4))"));
    assert_eq!(data.to_string(), "(a: (y: 4), b: 2, c: 3)");
    data.merge(&ron("5"));
    assert_eq!(data.to_string(), "5");
}

#[test]
fn no_cut_or_stray_character_causes_a_panic() {
    let text = "(a: [f(é, 'x'), {\"k\": -1e3}], /* c */ b: Some(r#\"s\"#), c: 1..2) // d";
    for (at, _) in text.char_indices() {
        for stray in ["", "(", ")", "]", "\"", "#", ":", ",", "/", ".", "r", "b", "\0"] {
            for rest in ["", &text[at..]] {
                let broken = format!("{}{stray}{rest}", &text[..at]);
                for result in [Data::from_ron(&broken), Data::from_json(&broken)] {
                    assert!(result.err().is_none_or(|error| error.to_string().starts_with("<text>:1:")));
                }
            }
        }
    }
}

#[test]
fn json_lines_keep_their_positions() {
    let place = |error: Error| error.location().unwrap().to_string();
    let lines = Data::from_json_lines("log", "\u{feff}[1]\r\n\r\n  [2, true]\n3").unwrap();
    assert_eq!(lines.iter().map(Data::to_json).collect::<Vec<_>>(), ["[1]", "[2, true]", "3"]);
    assert_eq!(place(lines[1].parse::<Vec<u8>>().unwrap_err()), "log:3:7");
    assert_eq!(place(Data::from_json_lines("log", "1\n[2] [3]\n").unwrap_err()), "log:2:5");
    assert_eq!(place(Data::from_json_lines("log", "1\n[2,\n3]\n").unwrap_err()), "log:2:3");
}

#[test]
fn entities_can_be_named_and_numbers_with_the_same_bits_are_left() {
    #[derive(Serialize)]
    struct Owner(hecs::Entity);

    let entity = hecs::World::new().spawn(());
    let mut data = Data::of(&(Owner(entity), Some(entity), vec![entity], entity.to_bits())).unwrap();
    data.name_entities(&|entity| format!("#{}", entity.id()));
    assert_eq!(data.to_json(), r##"["#0", "#0", ["#0"], 4294967296]"##);
}

#[test]
fn a_column_counts_characters_on_a_line_of_any_length() {
    for words in [0, 170, 171, 3000] {
        let text = format!("[é,\n{}1e999]", "\"é🐕\",".repeat(words));
        assert_eq!(fault::<Data>(&text), format!("2:{}: numbers must be finite", 5 * words + 1));
    }
}

#[test]
fn a_text_of_several_lines_is_the_same_with_windows_line_endings() {
    assert_eq!(parse::<Vec<String>>("[\"a\r\nb\",\r\nr\"c\r\nd\", \"\\r\\n\"]"), ["a\nb", "c\nd", "\r\n"]);
}

#[test]
fn well_known_slips_are_named() {
    let in_both = [
        ("", "the file is empty"),
        (" \n", "the file is empty"),
        ("```\n1\n```", "code fence"),
        ("[“a”]", "double quotes"),
        ("[1,\u{a0}2]", "a no-break space here (U+00A0)"),
        ("[1\u{200b}]", "U+200B"),
        ("[1]\n\u{feff}[2]", "a byte-order mark"),
        ("[1]\n\u{1a}", "a control character"),
        (r#"["parts\sounds.ron"]"#, "in a path use `/`"),
        ("[NaN]", "finite"),
    ];
    let in_ron =
        [("# note\n()", "a comment starts with `//`"), ("[1, # one\n2]", "a comment starts with `//`")];
    let in_json = [
        ("{\"a\": 1,\n}", "no comma"),
        ("[1, ]", "no comma"),
        ("[1, // one\n2]", "no comments"),
        ("{'a': 1}", "double quotes"),
        ("[1 2]", "expected `,` or `]`"),
    ];
    let ron = in_both.iter().chain(&in_ron).map(|(text, cause)| (Data::from_ron(text), cause));
    let json = in_both.iter().chain(&in_json).map(|(text, cause)| (Data::from_json(text), cause));
    for (read, cause) in ron.chain(json) {
        let error = read.unwrap_err();
        assert!(error.message().contains(cause), "`{cause}` is not in: {error}");
    }
}
