//! The diagram of a map, and editing there.

use eframe::egui::{Event, PointerButton, Rect, vec2};

use super::*;

const DOOR: &str = r#"(
    maps: {"door": (states: [
        // At rest.
        (name: "shut", on: [(after: 0.05, to: "open/wide")]),
        (name: "open", on: [(after: 9, to: "shut")], states: [(name: "ajar"), (name: "wide")]),
        (name: "broken", sequence: [(update: [wait(1)]), (update: [wait(2)])]),
    ])},
    entities: [(name: "door", maps: "door")],
)"#;

fn door() -> Rig {
    let mut rig = Rig::of(DOOR);
    rig.click("Select door").click("Graph");
    rig
}

impl Rig {
    /// On the screen. A widget's own is in the chart, which is panned and zoomed.
    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        let to_screen = self.window.ctx.memory(|memory| *memory.to_global.values().next().unwrap());
        to_screen * self.window.get_by_label(label).rect()
    }

    fn pick(&mut self, path: &str) -> &mut Self {
        let at = self.rect(&format!("Box door/{path}")).center();
        self.drag(at, at)
    }

    fn paths(&self) -> Vec<&'static str> {
        let nodes = self.simulation().nodes(self.simulation().entity("door").unwrap());
        nodes
            .iter()
            .skip(1)
            .map(|node| &node.path.as_str()["door/".len()..])
            .filter(|path| !path.contains('#'))
            .collect()
    }

    fn saved(&mut self) -> String {
        std::fs::read_to_string(self.click("Save edits").path("scene.ron")).unwrap()
    }
}

#[test]
fn states_nest_trees_branch_and_what_is_active_is_lit() {
    let mut rig = door();
    let lit = |rig: &Rig| {
        let is_lit = |path: &&str| {
            rig.window.get_by_label(&format!("Box door/{path}")).accesskit_node().toggled()
                == Some(true.into())
        };
        Vec::from_iter(rig.paths().into_iter().filter(is_lit))
    };
    assert_eq!((lit(rig.run(1)), rig.shows("Last transition")), (vec!["shut"], false));
    assert_eq!(lit(rig.run(5)), ["open", "open/wide"]);
    rig.assert_shows("Last transition from door/shut to wide on after 0.05 s")
        .assert_shows("Transition from door/open to shut");
    let [open, wide, broken, first, second] = ["open", "open/wide", "broken", "broken/#0", "broken/#1"]
        .map(|path| rig.rect(&format!("Box door/{path}")));
    assert!(wide.top() >= open.bottom() && wide.left() > open.left());
    assert!(first.left() > broken.right() && second.left() == first.left() && second.top() > first.bottom());
}

#[test]
fn a_node_is_added_renamed_and_deleted_and_transitions_follow() {
    let mut rig = door();
    rig.pick("open")
        .click("Add a child")
        .enter("Rename node 1", "stuck")
        .pick("open")
        .enter("Rename open", "free");
    assert_eq!(rig.paths(), ["shut", "free", "free/ajar", "free/wide", "free/stuck", "broken"]);
    let expected = DOOR
        .replace("\"open/", "\"")
        .replace("\"open", "\"free")
        .replace("(name: \"wide\")", "(name: \"wide\"), (name: \"stuck\")");
    assert_eq!(rig.saved(), expected);

    rig.pick("free").click("Delete node");
    assert_eq!((rig.paths(), rig.shows("Transition from")), (vec!["shut", "broken"], false));
    assert_eq!(rig.click("Undo").paths().len(), 6);
}

#[test]
fn a_node_is_dragged_beside_another_or_into_it() {
    let mut rig = door();
    let (wide, shut) = (rig.rect("Box door/open/wide"), rig.rect("Box door/shut"));
    rig.drag(wide.left_center() + vec2(9.0, 0.0), shut.center_top());
    assert_eq!(rig.paths(), ["wide", "shut", "open", "open/ajar", "broken"]);
    rig.assert_shows("Transition from door/shut to wide");
    let (shut, open) = (rig.rect("Box door/shut"), rig.rect("Box door/open"));
    rig.drag(shut.left_top() + vec2(12.0, 12.0), open.center());
    assert_eq!(rig.paths(), ["wide", "open", "open/ajar", "open/shut", "broken"]);
    let text = rig.saved();
    assert!(
        text.split_once("// At rest.")
            .unwrap()
            .1
            .trim_start()
            .starts_with("(name: \"shut\", on: [(after: 0.05, to: \"wide\")])"),
        "{text}"
    );
}

#[test]
fn a_transition_is_dragged_out_and_then_given_its_trigger() {
    let mut rig = door();
    let (from, to) = (rig.rect("Draw a transition from door/open/wide"), rig.rect("Box door/broken"));
    rig.drag(from.center(), to.center())
        .enter("handler after", "0.1")
        .assert_shows("from door/open/wide to broken on after 0.1 s");
    let simulation = rig.run(12).simulation();
    assert_eq!(simulation.active_leaves(simulation.entity("door").unwrap()), ["broken"]);
    let pos = rig.rect("Last transition from door/open/wide to broken on after 0.1 s").center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Secondary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    [Event::PointerMoved(pos), button(true), button(false)]
        .into_iter()
        .for_each(|event| rig.window.event(event));
    assert!(!rig.settle().click("Delete the transition").shows("to broken"));
    assert_eq!(rig.saved(), DOOR);
}

/// A door with these states, beside the map `hinge`.
fn door_with(states: &str) -> Rig {
    let hinge = r#"(states: [(name: "dry", on: [(after: 1, to: "oiled")]), (name: "oiled")])"#;
    let maps = format!(r#"{{"door": (states: [{states}]), "hinge": {hinge}}}"#);
    let mut rig = Rig::of(&format!(r#"(maps: {maps}, entities: [(name: "door", maps: "door")])"#));
    rig.click("Select door").click("Graph");
    rig
}

impl Rig {
    fn move_into(&mut self, node: &str, parent: &str) -> &mut Self {
        let [from, to] = [node, parent].map(|path| self.rect(&format!("Box door/{path}")));
        self.drag(from.left_top() + vec2(12.0, 12.0), to.center())
    }
}

#[test]
fn transitions_keep_their_nodes_where_several_have_one_name() {
    let mut rig = door_with(
        r#"(name: "a", states: [(name: "idle"), (name: "run", on: [(after: 1, to: "idle")])]), (name: "idle"),
           (name: "b", on: [(after: 2, to: "idle")])"#,
    );
    assert!(rig.move_into("a/run", "b").saved().contains(r#"(name: "run", on: [(after: 1, to: "a/idle")])"#));
    let text = rig.pick("a/idle").enter("Rename idle", "rest").saved();
    assert!(
        text.contains(r#"(after: 1, to: "rest")"#) && text.contains(r#"(after: 2, to: "idle")"#),
        "{text}"
    );
    assert!(rig.pick("b/run").enter("Rename run", "idle").saved().contains(r#"(after: 2, to: "door/idle")"#));
}

#[test]
fn a_map_that_is_included_twice_is_edited_once_and_keeps_its_nodes() {
    let mut rig = door_with(
        r#"(name: "x", include: "hinge"), (name: "y", include: "hinge"),
           (name: "z", on: [(when: expr("time > 9"), do: [despawn()], to: "y/oiled")])"#,
    );
    let paths = rig.paths();
    assert_eq!(rig.move_into("x/dry", "y/dry").assert_shows("cannot go into itself").paths(), paths);
    assert_eq!(rig.move_into("z", "y/dry").assert_shows("can only move within").paths(), paths);
    let text = rig.pick("y/oiled").enter("Rename oiled", "wet").saved();
    assert!(text.contains(r#"to: "wet""#) && text.contains(r#"to: "y/wet""#), "{text}");
    let text = rig.pick("y/wet").click("Delete node").saved();
    assert!(!text.contains("on:") && rig.paths() == ["x", "x/dry", "y", "y/dry", "z"], "{text}");
}
