//! Saving the edited scene.

use std::fs;

use becs_core::{Limits, Scene};

use super::*;

fn edited() -> Rig {
    let mut rig = Rig::of(CART);
    rig.edit("cart/roll").enter("add amount", "2.5").assert_shows("not saved").click("Save…");
    rig
}

fn has_the_edit(rig: &Rig, file: &str) -> bool {
    let expected = Scene::from_ron(&CART.replace("x\", amount: 1", "x\", amount: 2.5")).unwrap();
    Scene::open(rig.path(file), &becs_std_behaviors::registry(), &Limits::default()).unwrap() == expected
}

#[test]
fn the_scene_is_saved_beside_its_file() {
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

    rig.click("Save…").enter("File", &path).click("Replace it");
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
    assert!(!rig.edit("cart/roll").enter("add field", "nothing").click("Save…").shows("Save the scene"));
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
