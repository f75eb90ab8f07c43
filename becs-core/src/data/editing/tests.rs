use super::*;

/// `text`, changed to have the value of `new`.
#[track_caller]
fn edited(text: &str, new: &str) -> String {
    let is_json = text.starts_with('{');
    let old = if is_json { Data::from_json(text) } else { Data::from_ron(text) }.unwrap();
    let new = if is_json { Data::from_json(new) } else { Data::from_ron(new) }.unwrap();
    let mut document = Document::new(text, is_json).unwrap();
    document.change(&[], Some(&old), Some(&new)).unwrap();
    document.text()
}

const DOG: &str = r#"// A dog.
(
    speed : 1_000, // fast
    states: [ // in order
        // At rest.
        (name: "nap", update: [wait(0.50)]),

        /* Awake. */
        (name: "run", update: [go(speed: 2,  to: (1, 2))]), // for ever
    ],
)
"#;

#[test]
fn a_value_changes_and_nothing_else_does() {
    for (from, to) in [
        ("0.50", "0.75"),
        ("speed: 2", "speed: 3"),
        ("(1, 2)", "(1, 9)"),
        ("\"nap\"", "\"doze\""),
        ("states", "reflexes"),
    ] {
        for text in [
            DOG.to_owned(),
            DOG.replace('\n', "\r\n"),
            DOG.replacen('\n', "\r\n", 5),
            DOG.replace("    ", "\t"),
        ] {
            assert_eq!(edited(&text, &DOG.replace(from, to)), text.replace(from, to));
        }
    }
}

#[test]
fn items_are_added_in_the_manner_of_their_neighbours() {
    let new = r#"(speed: 1000, states: [(name: "nap", repeat: true, update: [wait(0.5), yawn()]),
        (name: "run", update: [go(speed: 2, to: (1, 2))]), (name: "eat")], old: true)"#;
    let expected = DOG.replace("update: [wait(0.50)]", "repeat: true, update: [wait(0.50), yawn()]");
    let expected = expected.replace("ever\n    ],", "ever\n        (name: \"eat\"),\n    ],\n    old: true,");
    assert_eq!(edited(DOG, new), expected);
    assert_eq!(edited("(a: 1 // one\n)", "(a: 1, b: 2)"), "(a: 1, // one\n b: 2\n)");
    assert_eq!(
        edited("{\n  \"a\": [1]\n}", r#"{"a": [1, 2], "b": {}}"#),
        "{\n  \"a\": [1, 2],\n  \"b\": {}\n}"
    );
}

#[test]
fn comments_move_with_their_items() {
    let (nap, run) =
        (r#"(name: "nap", update: [wait(0.5)]"#, r#"(name: "run", update: [go(speed: 2, to: (1, 2))]"#);
    let swapped = r#"// A dog.
(
    speed : 1_000, // fast
    states: [ // in order
        /* Awake. */
        (name: "run", update: [go(speed: 2,  to: (1, 2))]), // for ever
        // At rest.
        (name: "nap", update: [wait(0.50)]),
    ],
)
"#;
    assert_eq!(edited(DOG, &format!("(speed: 1000, states: [{run}), {nap})])")), swapped);
    let nested = edited(DOG, &format!("(speed: 1000, states: [{run}, states: [{nap})])])"));
    let lines = Vec::from_iter(nested.lines().map(str::trim));
    assert_eq!(
        lines[6..9],
        ["// At rest.", r#"(name: "nap", update: [wait(0.50)]),"#, "]), // for ever"],
        "{nested}"
    );
    assert_eq!(nested.matches("At rest").count(), 1);
}

#[test]
fn the_comments_above_a_deleted_item_stay() {
    let text = edited(DOG, "(states: [])");
    assert_eq!(
        text,
        "// A dog.\n(\n    states: [ // in order\n        // At rest.\n        /* Awake. */\n    ],\n)\n"
    );
}
