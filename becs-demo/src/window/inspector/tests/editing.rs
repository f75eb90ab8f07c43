//! Changing the maps of a running game.

use super::*;

impl Rig {
    /// How far `cart` goes along x in the next tick.
    fn stride(&mut self) -> f32 {
        let start = self.position("cart")[0];
        self.click("Step").position("cart")[0] - start
    }

    /// Takes a name from the menu of a list.
    fn add(&mut self, list: &str, name: &str) -> &mut Self {
        self.click(&format!("Add to {list}")).enter("Search the list", name)
    }
}

#[test]
fn an_argument_takes_effect_at_once_and_can_be_undone() {
    let mut rig = Rig::of(CART);
    assert_eq!(rig.edit("cart/roll").enter("add amount", "2.5").stride(), 2.5);
    rig.click("Add an argument to add").click("per_second").click("add per_second");
    assert!((rig.stride() - 2.5 / 60.0).abs() < 1e-5);
    rig.click("Undo").click("Undo").click("Undo");
    assert_eq!(rig.stride().round(), 1.0);
    assert_eq!((rig.click("Redo").stride() * 2.0).round(), 5.0);
}

#[test]
fn one_drag_of_a_number_is_one_undo() {
    let mut rig = Rig::of(CART);
    let start = rig.edit("cart/roll").window.get_by_label("amount").rect().center();
    rig.window.hover_at(start);
    rig.window.drag_at(start);
    [10.0, 14.0, 21.0].into_iter().for_each(|by| rig.window.hover_at(start + eframe::egui::vec2(by, 0.0)));
    rig.window.drop_at(start + eframe::egui::vec2(21.0, 0.0));
    assert_eq!(rig.settle().stride(), 6.0);
    assert_eq!(rig.click("Undo").stride(), 1.0);
}

#[test]
fn a_bad_edit_says_why_and_leaves_the_game_running() {
    let mut rig = Rig::of(CART);
    rig.edit("cart/roll").enter("add field", r#""Positon.x""#).assert_shows("did you mean `Position");
    assert_eq!(rig.assert_shows("The game goes on").stride(), 1.0);
    assert!(!rig.click("Undo").shows("The game goes on"));
    for (field, text, error) in [
        ("add amount", "random(1,", "expected"),
        ("add amount", "NaN", "must be finite"),
        ("node name", "[1, 2]", "expected"),
    ] {
        assert_eq!(rig.enter(field, text).assert_shows(error).stride(), 1.0);
        rig.window.get_by_label(field).focus();
        assert!(!rig.settle().press(Key::Escape).shows(error), "Escape takes `{text}` back");
    }
}

#[test]
fn calls_are_added_reordered_and_removed() {
    let mut rig = Rig::of(CART);
    let doc =
        becs_std_behaviors::registry().entries().into_iter().find(|entry| entry.name == "set").unwrap().doc;
    rig.edit("cart/roll").click("Add to update").assert_shows(doc).enter("Search the list", "set");
    rig.assert_shows("The game goes on").enter("set field", r#""Position.x""#).enter("set to", "100");
    assert_eq!(rig.click("Step").position("cart")[0], 100.0);
    assert_eq!(rig.click("Move set up").click("Step").position("cart")[0], 101.0);
    assert_eq!(rig.click("Remove set").click("Step").position("cart")[0], 102.0);
}

#[test]
fn nodes_are_added_reordered_and_removed() {
    let mut rig = Rig::of(CART);
    let leaves = |rig: &mut Rig| {
        let simulation = rig.click("Step").simulation();
        simulation.active_leaves(simulation.entity("cart").unwrap())
    };
    assert_eq!(leaves(rig.edit("cart")), ["roll"]);
    assert_eq!(leaves(rig.click("Move park up")), ["park"]);
    assert_eq!(leaves(rig.add("children", "looks").click("Remove park").click("Move looks up")), ["looks"]);
    rig.click("Go to looks").add("when", "not").add("not", "has").enter("has component", "Position");
    assert_eq!(leaves(&mut rig), ["roll"]);
}

#[test]
fn a_handler_is_added() {
    let mut rig = Rig::of(CART);
    rig.edit("cart/roll").click("Add to on").enter("handler after", "0.1").add("do", "despawn");
    assert!(rig.run(5).simulation().entity("cart").is_some());
    assert!(rig.run(5).simulation().entity("cart").is_none());
}

#[test]
fn an_override_is_shown_beside_the_call_that_it_replaces() {
    let mut rig =
        Rig::of(&CART.replace(r#"maps: "cart","#, r#"maps: "cart", with: {"roll": [add(amount: 3)]},"#));
    assert_eq!(rig.edit("cart/roll").assert_shows("The entity cart overrides").stride(), 3.0);
    assert_eq!(rig.enter("add amount", "4").stride(), 4.0);
}

#[test]
fn a_node_of_a_ready_made_part_is_edited_in_a_copy() {
    let mut rig = Rig::bundled("guard-dog");
    rig.click("Select dog").click("Node dog/hurt").click("Edit node").assert_shows("A ready-made part");
    assert!(!rig.enter("wait seconds", "7").shows("A ready-made part"));
    let dog = becs_core::Data::of(&rig.simulation().map("dog").unwrap()).unwrap().to_string();
    assert!(dog.contains("wait(seconds: 7)"), "{dog}");
}

#[test]
fn edits_outlast_closing_and_a_restart() {
    let mut rig = Rig::of(CART);
    rig.edit("cart/roll")
        .enter("add amount", "3")
        .press(Key::F1)
        .press(Key::F5)
        .press(Key::F1)
        .press(Key::F3);
    assert_eq!(rig.stride(), 3.0);

    std::fs::write(rig.path("scene.ron"), CART.replace("x\", amount: 1", "x\", amount: 2")).unwrap();
    assert_eq!(rig.press(Key::F5).press(Key::F3).stride(), 2.0);
    assert_eq!(rig.click("Undo").stride(), 3.0);
}

/// The forms must show each node without changing it, which would count as an edit.
#[test]
fn looking_at_a_node_changes_nothing() {
    for scene in ["village", "orchard"] {
        let mut rig = Rig::bundled(scene);
        rig.click("Editor");
        let read = crate::BundledScene::named(scene).unwrap().open(&Default::default()).unwrap();
        for (name, _) in read.maps.iter() {
            let Ok(root) = rig.simulation().map(name) else { continue };
            let mut waiting = vec![(&root, Vec::new())];
            while let Some((node, positions)) = waiting.pop() {
                let children =
                    node.children().into_iter().flat_map(|(_, children)| children.iter().enumerate());
                waiting.extend(
                    children.map(|(position, child)| (&**child, [&positions[..], &[position]].concat())),
                );
                let App { game, inspector, .. } = rig.window.state_mut();
                let live =
                    super::super::editor::LivePath { map: becs_core::Symbol::new(name).as_str(), positions };
                inspector.editor.go_to(&live, game.as_ref().unwrap().simulation().registry());
                rig.window.step();
            }
        }
        assert!(!rig.settle().shows("not saved"), "{scene}");
    }
}
