use super::*;

/// `text`, changed to have the value of `new`.
#[track_caller]
fn edited(text: &str, new: &str) -> String {
    let is_json = text.starts_with('{');
    let old = if is_json { Data::from_json(text) } else { Data::from_ron(text) }.unwrap();
    let new = if is_json { Data::from_json(new) } else { Data::from_ron(new) }.unwrap();
    let mut document = EditedText::new(text, is_json).unwrap();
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
fn the_comments_of_a_deleted_item_stay() {
    let text = edited(DOG, "(speed: 1000, states: [])");
    assert_eq!(
        text.split_once("// fast\n").unwrap().1,
        "    states: [ // in order\n        // At rest.\n        /* Awake. */\n    // for ever\n    ],\n)\n"
    );
}

#[test]
fn no_comment_is_lost_when_an_item_cannot_be_recognised() {
    let text =
        "(a: [\n\t(name: \"x\", // why\n\t url: \"//\" /* é\n è */),\n\t(name: \"y\", // why\n\t b: []),\n])";
    for new in [r#"(a: [(name: "y", b: [(name: "z", url: "/")])])"#, "(a: [])", "(a: 1)", "()"] {
        let edited = edited(text, new);
        assert_eq!([edited.matches("// why").count(), edited.matches("è */").count()], [2, 1], "{edited}");
        assert_eq!(Data::from_ron(&edited).unwrap(), Data::from_ron(new).unwrap());
    }
}

#[test]
fn a_renamed_item_is_the_one_that_it_is_most_like() {
    let (first, second) =
        (r#"(name: "a", repeat: true)"#, r#"(name: "b", /* Twice. */ repeat: true, times: 2)"#);
    let renamed = format!("(s: [{}])", second.replace('b', "c"));
    assert_eq!(edited(&format!("(s: [{first}, {second}])"), &renamed), renamed);
}

#[test]
fn what_was_filled_in_on_reading_stays_unwritten() {
    let [old, new] = ["true", "false"]
        .map(|solid| Data::from_ron(&format!("(a: 1, box: (size: 2, solid: {solid}))")).unwrap());
    let mut document = EditedText::new("(a: 1)", false).unwrap();
    document.change(&[], Some(&old), Some(&new)).unwrap();
    assert_eq!(document.text(), "(a: 1, box: (solid: false))");
}
