//! Selecting, the live tree and the batches.

use super::*;

#[test]
fn a_click_in_the_world_shows_an_entity_and_why_its_nodes_wait() {
    let mut rig = Rig::bundled("guard-dog");
    while rig.simulation().active_leaves(rig.simulation().entity("dog").unwrap()) != ["bark"] {
        rig.run(20);
    }
    // The tick is over, so the trace has to come from running it again.
    let (hash, [x, y, _]) = (rig.simulation().hash(), rig.position("human"));
    rig.click_in_world(x, y).assert_shows("human/alive/fetch").assert_shows("on apple");
    rig.click_in_world(-0.3, -0.3).assert_shows("on human").assert_shows("(current: 40.0, max: 40.0");
    rig.assert_shows(r#"nearest(tag: "human", within: 8) found no target"#);
    rig.assert_shows("an earlier reflex, `bark`, won");
    assert!(rig.assert_shows("waits for `[compare(").shows("dead") && !rig.shows("is the active state"));
    rig.click("Node dog/alive/bark").assert_shows("update: look_at() on human ran");
    assert_eq!(rig.simulation().hash(), hash);
    rig.click_in_world(15.0, -7.0).assert_shows("Select dog");
}

#[test]
fn clicking_again_reaches_what_lies_behind() {
    let mut rig = Rig::of(
        r#"(maps: {"front": (draw: [shape(), shape()]), "back": (draw: [shape(size: 9, layer: -1)])},
            entities: [(maps: "front"), (maps: "back")])"#,
    );
    let mut click = || {
        ["front", "back"].map({
            rig.run(1).click_in_world(0.0, 0.0);
            |map| rig.shows(map)
        })
    };
    assert_eq!([click(), click(), click()], [[true, false], [false, true], [true, false]]);
}

#[test]
fn the_list_is_searched_by_name_id_tag_and_node() {
    let mut rig = Rig::bundled("guard-dog");
    let mut found = |search: &str| {
        rig.run(1).enter("Search entities", search);
        ["dog", "rabbit", "#5", "#6"].map(|label| rig.shows(&format!("Select {label}")))
    };
    assert_eq!(found("DO"), [true, false, false, false]);
    assert_eq!(found("rabb"), [false, true, true, true]);
    assert_eq!(found("doze"), [true, false, false, false]);
    assert_eq!(found("#6"), [false, false, false, true]);
    rig.click("Select #6").assert_shows("Velocity");
}

#[test]
fn scores_stay_in_view_between_choices() {
    let mut rig = Rig::of(
        r#"(maps: {"mind": (every: 1, utility: [(name: "eat", weight: 0.8), (name: "nap", weight: 0.3)])},
            entities: [(name: "cat", maps: "mind")])"#,
    );
    rig.click("Select cat").run(100);
    for _ in 0..3 {
        rig.click("Step").assert_shows("0.30").assert_shows("it scored 0.3, and `eat` scored 1");
    }
    rig.scrub(90).assert_shows("it scored 0.3, and `eat` scored 1");
}

#[test]
fn an_entity_that_is_gone_comes_back_with_the_past() {
    let mut rig = Rig::of(
        r#"(maps: {"fuse": (on: [(after: 0.1, do: [despawn()])])}, entities: [(name: "bomb", maps: "fuse")])"#,
    );
    rig.click("Select bomb").run(20).assert_shows("It does not exist in this tick");
    rig.scrub(3).assert_shows("fuse");
}

#[test]
fn batches_count_the_entities_of_a_tick() {
    let mut rig = Rig::of(
        r#"(maps: {"m": (update: [integrate()], draw: [shape()])},
            entities: [(count: 1234, maps: "m", components: {"Position": (0, 0), "Velocity": (1, 0)})])"#,
    );
    rig.run(5).click("Batches").assert_shows("integrate");
    assert!(rig.window.query_by_label("1,234").is_some());
    assert!(!rig.shows("shape"), "drawing is no part of a tick");
}

#[test]
fn names_stay_text() {
    const NAME: &str = "<b>*a* [b](c) &amp; {0}";
    let scene = format!(
        r#"(maps: {{"{NAME}": (states: [(name: "{NAME}", update: [wait(9)])])}},
            entities: [(name: "{NAME}", maps: "{NAME}")])"#
    );
    let mut rig = Rig::of(&scene);
    rig.run(1).click(&format!("Select {NAME}")).click(&format!("Node {NAME}/{NAME}")).click("Edit node");
    assert_eq!(rig.window.get_by_label("node name").value(), Some(format!("{NAME:?}")));
    rig.assert_shows("Remove wait");
}
