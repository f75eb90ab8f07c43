//! Breakpoints, the log of events, and the search for a field's last change.

use super::*;

/// `wolf` bites in ticks 6, 12 and so on, and each bite arrives a tick later.
const HUNT: &str = r#"(
    declare: (events: {"bite": (depth: 0), "howl": ()}, resources: {"Game": (bites: int(0))}),
    maps: {
        "wolf": (target: named("deer"), on: [(every: 0.1, do: [
            strike(damage: 10), emit(event: bite(depth: expr("Game.bites")), to: target), emit(event: "howl", to: everyone), calc("Game.bites += 1"),
        ])]),
        "deer": (states: [
            (name: "graze", on: [(event: "bite", when: expr("event.depth >= 1"), to: "flee")]),
            (name: "flee", on: [(after: 0.15, to: "hide")]),
            (name: "hide"),
        ]),
    },
    entities: [(name: "deer", maps: "deer", components: {"Health": ()}), (name: "wolf", maps: "wolf", components: {"Position": (0, 0)})],
)"#;

/// How many ticks are done when the game next pauses.
fn plays_until(rig: &mut Rig) -> u64 {
    rig.game_mut().is_paused = false;
    assert!((0..100).any(|_| (rig.window.step(), rig.game().is_paused).1), "it does not stop");
    rig.settle().simulation().ticks()
}

#[test]
fn breakpoints_stop_at_an_entry_an_event_and_an_expression() {
    for (kind, text, ticks, words) in [
        ("A node is entered", "flee", 14, "deer entered deer/flee"),
        ("An event arrives", "howl", 8, "got `howl`"),
        ("An expression becomes true", "Health.current < 75", 19, "deer came to have"),
        ("An expression becomes true", "Game.bites == 1", 7, "the game came to have"),
    ] {
        let mut rig = Rig::of(HUNT);
        // The host hears a broadcast a tick before the entities do.
        let first = plays_until(rig.click("Breakpoints").enter(kind, text));
        assert_eq!(if text == "howl" { plays_until(&mut rig) } else { first }, ticks, "{text}");
        rig.assert_shows(words);
    }
}

#[test]
fn a_breakpoint_can_be_one_entitys_and_outlasts_a_restart() {
    let mut rig = Rig::of(HUNT);
    rig.click("Select deer").click("Node deer/hide").click("Break here").assert_shows("only for deer");
    assert_eq!([plays_until(&mut rig), plays_until(rig.press(Key::F5))], [23, 23]);
}

#[test]
fn a_breakpoint_that_could_never_stop_is_refused() {
    let mut rig = Rig::of(HUNT);
    rig.click("Breakpoints").enter("A node is entered", "flea").assert_shows("did you mean `flee`?");
    rig.enter("An event arrives", "bight").assert_shows("unknown event");
    rig.enter("An expression becomes true", "Health.current").assert_shows("must be true or false");
    assert!(
        !rig.enter("An expression becomes true", "target.Health.max > 0")
            .assert_shows("no target")
            .shows("Stop at")
    );
}

#[test]
fn the_log_has_each_event_with_what_came_of_it_even_from_before_the_selection() {
    let mut rig = Rig::of(HUNT);
    rig.run(21).click("Select deer").click("Events").assert_shows("bite (depth: 0.0) from wolf");
    rig.assert_shows(
        r#"deer/graze has a handler, but its condition expr("event.depth >= 1") is false (event.depth = 0.0"#,
    );
    rig.assert_shows("to flee of deer/graze")
        .assert_shows("only nodes that are not active have a handler for it: deer/graze");
    rig.assert_shows("howl from wolf").assert_shows("none of its maps has a handler for it");
    assert_eq!(rig.click("Go to tick 7").simulation().ticks(), 8);
    assert!(!rig.shows("to flee of"));
}

#[test]
fn the_timeline_marks_the_selections_transitions() {
    let mut rig = Rig::of(HUNT);
    let marks = |rig: &Rig| {
        let is_mark = |shape: &_| matches!(shape, eframe::egui::Shape::LineSegment { stroke, .. } if stroke.color == super::super::style::TARGET);
        rig.window.output().shapes.iter().filter(|clipped| is_mark(&clipped.shape)).count()
    };
    assert_eq!([marks(rig.run(40).scrub(18)), marks(rig.click("Select deer"))], [0, 3]);
    let stops = ["next", "previous", "previous"]
        .map(|way| rig.click(&format!("Go to the {way} transition")).simulation().ticks());
    assert_eq!(stops, [23, 14, 1]);
}

#[test]
fn a_field_leads_back_to_the_call_that_changed_it_on_whatever_entity() {
    let mut rig = Rig::of(HUNT);
    rig.run(17).click("Select deer").click("Go to the last change of Health.current");
    rig.assert_shows("In tick 12, Health.current went from 90.0 to 80.0.");
    rig.assert_shows("from strike(damage: 10), in wolf of wolf.");
    assert_eq!(
        rig.click("Go to the last change of Health.current").assert_shows("In tick 6,").simulation().ticks(),
        7
    );
    assert_eq!(
        rig.click("Go to the last change of Health.max").assert_shows("No earlier tick").simulation().ticks(),
        7
    );
    rig.scrub(17)
        .click("Resources")
        .click("Go to the last change of Game.bites")
        .assert_shows(r#"from 1 to 2. It was written by calc("Game.bites += 1")"#);
    rig.click("Go to that node").assert_shows("strike(damage: 10) on deer ran");
}

#[test]
fn a_nan_leads_back_to_where_it_came_from() {
    let mut rig = Rig::of(&HUNT.replace("strike(damage: 10)", "spoil()"));
    rig.run(17).click("Select wolf").click("Go to the last change of Position");
    rig.assert_shows("In tick 6,").assert_shows("written by spoil()");
}
