use super::*;

#[track_caller]
fn assert_refused(actions: &str, bindings: &str, expected: &str) {
    let error = load(actions, bindings).unwrap_err();
    let said = format!("{} {}", error.message(), error.suggestion().unwrap_or_default());
    assert!(said.contains(expected), "{said:?} lacks {expected:?}");
    assert!(error.location().is_some(), "{said:?} has no position");
}

#[test]
fn bad_actions_are_refused() {
    for (actions, expected) in [
        (r#"{"jump": (overrides: "cruoch"), "crouch": ()}"#, "crouch"),
        (r#"{"a": (opposes: "a")}"#, "cannot oppose itself"),
        (r#"{"a": (opposes: "b"), "b": (kind: axis)}"#, "`b` is not a button"),
        (r#"{"a": (stacks: {"b": up}), "b": ()}"#, "needs `kind: axis`"),
        (r#"{"c": (), "a": (overrides: "b"), "b": (overrides: ["a", "c"])}"#, "loop through `a`, `b`;"),
        (r#"{"a": (kind: axis, stacks: {"b": up}, overrides: "b"), "b": ()}"#, "loop through `a`, `b`;"),
    ] {
        assert_refused(actions, "{}", expected);
    }
}

#[test]
fn the_number_of_actions_is_limited() {
    for (limit, spec) in [(Actions::MAX, "()"), (Actions::MAX_ANALOG, "(kind: axis)")] {
        let actions = |count| {
            format!("{{{}}}", (1..=count).map(|i| format!(r#""a{i}": {spec}"#)).collect::<Vec<_>>().join(","))
        };
        let mut rig = Rig::new(&actions(limit), &format!(r#"{{"a{limit}": [key(z)]}}"#));
        assert_eq!(rig.down(Key::Z).tick(), format!("+a{limit}"));
        assert_refused(&actions(limit + 1), "{}", &format!("can have {limit} actions"));
    }
}

#[test]
fn bad_bindings_are_refused() {
    for (bindings, expected) in [
        (r#"{"jmup": []}"#, "jump"),
        (r#"{"jump": [key(spcae)]}"#, "space"),
        (r#"{"jump": [key(a), dpad]}"#, "binding 2 of `jump`"),
        (r#"{"jump": [chord([key(a), key(a)])]}"#, "two different buttons"),
        (r#"{"move": [key(w)]}"#, "needs directions"),
        (r#"{"move": [keys()]}"#, "`keys` needs"),
        (r#"{"move": [pointer]}"#, "kind: pointer"),
        (r#"{"move": [motion()]}"#, "unbounded"),
        (r#"{"move": [stick(side: left, dead_zone: 1)]}"#, "dead_zone"),
        (r#"{"move": [stick(side: left, deadzone: 0.1)]}"#, "deadzone"),
    ] {
        assert_refused(r#"{"jump": (), "move": (kind: vector)}"#, bindings, expected);
    }
}

#[test]
fn later_bindings_win_for_each_player_and_action() {
    let mut bindings: Bindings = parse(r#"{"a": [key(a)], "b": [key(b)]}"#).unwrap();
    bindings.merge(parse(r#"[{"b": [key(x)]}, {"a": [key(y)]}, {}]"#).unwrap());
    assert_eq!(bindings, parse(r#"[{"a": [key(a)], "b": [key(x)]}, {"a": [key(y)]}]"#).unwrap());
}

#[test]
fn bindings_round_trip() {
    let one = r#"{"a": [key(digit1), mouse(left), pad(left_bumper), chord([key(control), mouse(right)]), dpad,
        keys(left: a, right: d), stick(side: right, along: y, invert_y: true), trigger(side: left), wheel(),
        motion(scale: 0.1), pointer]}"#;
    for text in ["{}", one, &format!("[{{}}, {one}]")] {
        let bindings: Bindings = parse(text).unwrap();
        assert_eq!(parse::<Bindings>(&Data::of(&bindings).unwrap().to_ron()).unwrap(), bindings);
        assert_eq!(
            Data::from_json(&Data::of(&bindings).unwrap().to_json()).unwrap().parse::<Bindings>().unwrap(),
            bindings
        );
    }
}

#[test]
fn an_action_made_by_name_is_resolved_during_a_load() {
    use std::sync::Arc;

    use crate::behavior::link::{SceneNames, linked};

    let actions = Actions::new(&parse(r#"{"jump": (), "move": (kind: vector)}"#).unwrap()).unwrap();
    let (registry, scene_names) = (Arc::default(), Arc::new(SceneNames { actions, ..SceneNames::default() }));
    let resolve = |name| linked(&registry, &scene_names, || Ok(Action::new(name))).map(|(action, _)| action);
    assert_eq!(resolve("move").ok(), scene_names.actions.get("move"));
    assert!(resolve("dash").unwrap_err().to_string().contains("`dash`"));
    let checked = linked(&registry, &scene_names, || {
        Err::<(), _>(Error::new(format!("{:?}", Action::new("dash").kind())))
    });
    assert!(checked.is_err_and(|error| error.to_string().contains("`dash`")), "the cause beats its effect");
    assert_eq!(Data::of(&Action::new("dash")).unwrap().to_string(), "\"dash\"");
}
