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
    rig.click_in_world(-0.3, -0.3).assert_shows("on human").assert_shows("Health.current");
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
        ["dog", "rabbit", "rabbit #5", "rabbit #6"]
            .map(|label| rig.window.query_by_label(&format!("Select {label}")).is_some())
    };
    assert_eq!(found("DO"), [true, false, false, false]);
    assert_eq!(found("rabb"), [false, true, true, true]);
    assert_eq!(found("doze"), [true, false, false, false]);
    assert_eq!(found("#6"), [false, false, false, true]);
    rig.click("Select rabbit #6").assert_shows("Velocity");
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

#[test]
fn entities_are_listed_by_prefab_and_below_their_owners() {
    let mut rig = Rig::of(
        r#"(relations: {"crew": ()}, prefabs: {"gull": (), "sailor": ()}, entities: [
            (name: "ship"), (count: 9, prefab: "gull"), (prefab: "sailor", relations: {"crew": "ship"}),
            (name: "a", relations: {"crew": "b"}), (name: "b", relations: {"crew": "a"}),
        ])"#,
    );
    let place =
        |rig: &Rig, label: &str| rig.window.get_all_by_label_contains(label).next().unwrap().rect().min;
    let (ship, sailor) = (place(&rig, "Select ship"), place(&rig, "Select sailor #"));
    assert!(sailor.x > ship.x && (1.0..30.0).contains(&(sailor.y - ship.y)), "{ship} {sailor}");
    assert!(rig.shows("Select a") && !rig.shows("Select gull"));
    assert_eq!(rig.click("Prefab gull").window.query_all_by_label_contains("Select gull #").count(), 9);
}

#[test]
fn a_long_reason_wraps_and_a_state_that_only_waits_says_so() {
    let long = "Position.x + ".repeat(20);
    let mut rig = Rig::of(&format!(
        r#"(maps: {{"m": (states: [(name: "shut", on: [(when: expr("{long}1 < 0"), to: "open")]), (name: "open")])}},
            entities: [(name: "door", maps: "m", components: {{"Position": (0, 0)}})])"#
    ));
    assert!(!rig.run(2).click("Select door").assert_shows("waiting").shows("done"));
    let reason = rig.window.get_by_label_contains("waits for").rect();
    assert!(reason.height() > 40.0 && reason.right() <= 1600.0, "{reason}");
}

#[test]
fn overlays_draw_colliders_and_the_way_round_a_wall_and_what_is_in_reach() {
    use eframe::egui::Shape;

    let mut rig = Rig::of(
        r##"(maps: {
                "yard": (enter: [board(cell: 1, origin: (0, 0), rows: [".....", "..#..", "..#.."], legend: {".": (), "#": (solid: true)})]),
                "dog": (target: nearest(tag: "bone", within: expr("2 * 3")), update: [approach()]),
            },
            entities: [
                (maps: "yard"), (components: {"Position": (4, 0), "Tags": ["bone"], "Collider": (radius: 0.5)}),
                (name: "dog", maps: "dog", components: {"Position": (0, 0), "Velocity": (0, 0)}),
            ])"##,
    );
    let view = rig.run(3).click("Select dog").window.state().stage.view.unwrap();
    let found = |rig: &Rig| {
        let shapes = || rig.window.output().shapes.iter().map(|clipped| &clipped.shape);
        let lines = || {
            shapes().filter_map(|shape| {
                if let Shape::Path(path) = shape {
                    Some(Vec::from_iter(path.points.iter().map(|&point| view.to_world(point))))
                } else {
                    None
                }
            })
        };
        let is_bone = |at: Vec2| at.abs_diff_eq(Vec2::new(4.0, 0.0), 0.01);
        [
            shapes().any(|shape| matches!(shape, Shape::Circle(circle) if is_bone(view.to_world(circle.center)) && (circle.radius / view.points_per_unit() - 0.5).abs() < 0.01)),
            lines().any(|line| line.last().is_some_and(|&end| is_bone(end)) && line.iter().any(|corner| corner.y > 1.5)),
            lines().any(|line| line.len() > 20 && line.iter().all(|point| (point.length() - 6.0).abs() < 0.01)),
        ]
    };
    assert_eq!(found(&rig), [false; 3]);
    for (count, overlay) in (1..).zip(["Colliders", "Paths", "Senses"]) {
        assert_eq!(
            found(rig.click("Overlays").click(overlay)),
            [1, 2, 3].map(|place| place <= count),
            "{overlay}"
        );
    }
}
