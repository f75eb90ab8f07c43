//! Saving the edited scene.

use std::fs;

use becs_core::{Limits, Scene};

use super::*;

fn edited() -> Rig {
    let mut rig = Rig::of(CART);
    rig.edit("cart/roll").enter("add amount", "2.5").assert_shows("not saved").click("Save as…");
    rig
}

fn has_the_edit(rig: &Rig, file: &str) -> bool {
    let expected = Scene::from_ron(&CART.replace("x\", amount: 1", "x\", amount: 2.5")).unwrap();
    Scene::open(rig.path(file), &becs_std_behaviors::registry(), &Limits::default()).unwrap() == expected
}

#[test]
fn the_scene_is_saved_as_one_file_beside_its_own() {
    let mut rig = edited();
    rig.click("Save").assert_shows("saved as");
    assert!(has_the_edit(&rig, "scene-edited.ron"));
    let text = fs::read_to_string(rig.path("scene-edited.ron")).unwrap();
    assert!(text.contains(r#"add(field: "Position.x", amount: 2.5)"#), "{text}");
    assert_eq!(fs::read_to_string(rig.path("scene.ron")).unwrap(), CART);
    assert_eq!(fs::read_dir(rig.path("")).unwrap().count(), 2);
}

#[test]
fn a_file_is_replaced_only_after_a_yes() {
    let mut rig = edited();
    let path = rig.path("scene.ron").display().to_string();
    rig.enter("File", &path).assert_shows("already exists").press(Key::Enter).click("Choose another name");
    rig.click("Save").assert_shows("already exists").press(Key::Escape).assert_shows("not saved");
    assert_eq!(fs::read_to_string(&path).unwrap(), CART);

    rig.click("Save as…").enter("File", &path).click("Replace it");
    assert!(has_the_edit(&rig, "scene.ron"));
}

#[test]
fn a_path_that_cannot_be_written_keeps_the_dialog_and_the_edit() {
    let mut rig = edited();
    for (name, error) in [("absent/scene.ron", "cannot write"), ("scene.txt", "must end in")] {
        let path = rig.path(name).display().to_string();
        rig.enter("File", &path).assert_shows(error);
    }
    rig.click("Cancel").assert_shows("not saved");
    assert_eq!(fs::read_dir(rig.path("")).unwrap().count(), 1);
}

#[test]
fn a_scene_that_does_not_load_cannot_be_saved() {
    let mut rig = Rig::of(CART);
    assert!(!rig.edit("cart/roll").enter("add field", "nothing").click("Save as…").shows("Save the scene"));
}

#[test]
fn the_window_closes_over_edits_only_while_it_warns_of_them() {
    use eframe::egui::{ViewportCommand, ViewportEvent, ViewportId};

    let closes = |rig: &mut Rig| {
        rig.window
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        rig.window.step();
        !rig.window.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose)
    };
    assert!(closes(edited().click("Save")));
    let mut rig = edited();
    assert!(!closes(rig.click("Cancel").press(Key::F1)));
    assert!(!closes(rig.settle().click("Dismiss")));
    assert!(closes(rig.settle().assert_shows("are not saved")));
}

/// The cart's maps in a file of their own, which the scene includes.
fn in_two_files() -> Rig {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.ron"), INCLUDER).unwrap();
    fs::write(folder.path().join("cart.ron"), CART).unwrap();
    let source = Source::on_disk(folder.path().join("scene.ron"), &[]);
    let mut rig = Rig::new(Plan { source, ..Plan::default() }, folder);
    rig.edit("cart/roll").enter("add amount", "2.5");
    rig
}

const INCLUDER: &str = "// The game.\n(include: \"cart.ron\")\n";

#[test]
fn saving_changes_only_what_was_edited_where_it_is_written() {
    let mut rig = in_two_files();
    for amount in ["2.5", "7"] {
        rig.enter("add amount", amount).click("Save edits").assert_shows("saved cart.ron");
        let expected = CART.replace("x\", amount: 1", &format!("x\", amount: {amount}"));
        assert_eq!(
            ["scene.ron", "cart.ron"].map(|name| fs::read_to_string(rig.path(name)).unwrap()),
            [INCLUDER, &expected]
        );
    }
}

#[test]
fn a_file_that_has_changed_on_disk_is_overwritten_only_after_a_yes() {
    let (mut rig, theirs) = (in_two_files(), format!("{CART} // Mine."));
    fs::write(rig.path("cart.ron"), &theirs).unwrap();
    rig.click("Save edits")
        .assert_shows("cart.ron` has changed")
        .press(Key::Enter)
        .click("Cancel")
        .assert_shows("not saved");
    assert_eq!(fs::read_to_string(rig.path("cart.ron")).unwrap(), theirs);
    assert!(has_the_edit(rig.click("Save edits").click("Overwrite"), "cart.ron"));
}

#[test]
fn edits_that_are_brought_back_after_a_reload_overwrite_only_after_a_yes() {
    let (mut rig, theirs) = (in_two_files(), CART.replace("to: -5", "to: -6"));
    fs::write(rig.path("cart.ron"), &theirs).unwrap();
    rig.press(Key::F5).assert_shows("replace your unsaved edits").click("Undo");
    rig.click("Save edits").assert_shows("cart.ron` has changed");
    assert_eq!(fs::read_to_string(rig.path("cart.ron")).unwrap(), theirs);
    assert!(has_the_edit(rig.click("Overwrite"), "cart.ron"));
}
