//! Edits written back into a scene's own files.

use std::fs;
use std::path::Path;

use becs_core::{Data, Handler, Limits, Node, Scene, SceneFiles};
use becs_demo::BundledScene;

use crate::support::Sandbox;

fn open(path: &Path) -> SceneFiles {
    SceneFiles::open(&[path.to_owned()], &becs_std_behaviors::registry(), &Limits::default(), |path| {
        fs::read(path)
    })
    .unwrap()
}

/// It fails unless the files read back as the edited scene.
#[track_caller]
fn edited(files: &SceneFiles, edit: impl FnOnce(&mut Scene)) -> SceneFiles {
    let mut scene = files.scene().clone();
    edit(&mut scene);
    files.edited(&scene, &becs_std_behaviors::registry()).unwrap()
}

fn text(files: &SceneFiles) -> String {
    files.files().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
}

fn each_node(node: &mut Node, edit: fn(&mut Node)) {
    let lists =
        [&mut node.states, &mut node.parallel, &mut node.sequence, &mut node.reflexes, &mut node.utility];
    lists
        .into_iter()
        .flatten()
        .flat_map(|children| children.iter_mut())
        .for_each(|child| each_node(child, edit));
    edit(node);
}

#[test]
fn whatever_is_done_to_every_node_of_the_bundled_scenes_their_comments_stay() {
    let edits: [fn(&mut Node); 4] = [
        |node| node.on.push(Handler::after(1.0).into()),
        |node| {
            (
                node.update.reverse(),
                node.on.reverse(),
                node.states.iter_mut().for_each(|states| states.reverse()),
            )
                .0
        },
        |node| node.fallback = node.sequence.take().or(node.fallback.take()),
        |node| {
            let Some(states) = node.states.as_mut().filter(|states| states.len() > 1) else { return };
            let last = states.pop().unwrap();
            states
                .insert(0, Node::named("around").rule(becs_core::Rule::States, [Node::clone(&last)]).into());
        },
    ];
    for scene in BundledScene::all() {
        let files = open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("scenes/{}.ron", scene.name())));
        let before = text(&files);
        assert_eq!(text(&edited(&files, |_| ())), before);
        for (number, edit) in edits.into_iter().enumerate() {
            let after = text(&edited(&files, |scene| {
                scene.maps.iter_mut().for_each(|(_, root)| each_node(root, edit))
            }));
            for comment in before
                .lines()
                .filter_map(|line| Some(line.split_once("// ")?.1))
                .filter(|comment| comment.is_ascii())
            {
                assert_eq!(
                    after.matches(comment).count(),
                    before.matches(comment).count(),
                    "{scene:?}, edit {number}: {comment}"
                );
            }
        }
    }
}

const GAME: &str = "// Wölfe.\n(\n    maps: {\"wolf\": (update: [wait(2)])},\n    entities: [(), (name: \"a\", maps: \"wolf\", with: {\"wolf\": [wait(3)]})],\n)\n";

fn slow_down(scene: &mut Scene) {
    scene.maps.get_mut("wolf").unwrap().update[0].args = Data::from_ron("4").unwrap();
    scene.entities[1].with.get_mut("wolf").unwrap()[0].args = Data::from_ron("5").unwrap();
}

#[test]
fn a_file_keeps_its_encoding_and_the_ends_of_its_lines() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let sandbox = Sandbox::new();
    for form in forms {
        sandbox.write("game.ron", form(GAME));
        let files = edited(&open(&sandbox.path("game.ron")), slow_down);
        assert_eq!(files.files().next().unwrap().1, form(&GAME.replace('2', "4").replace('3', "5")));
    }
}

#[test]
fn json_and_models_are_edited_in_place_too() {
    let sandbox = Sandbox::new();
    sandbox.write("game.ron", GAME);
    for name in ["game.json", "game.gltf", "game.glb"] {
        sandbox.becs(&format!("convert game.ron {name}"));
        let files = open(&sandbox.path(name));
        let (before, after) = (text(&files), text(&edited(&files, slow_down)));
        assert_eq!(
            (before.len(), before.chars().zip(after.chars()).filter(|(old, new)| old != new).count()),
            (after.len(), 2),
            "{after}"
        );
    }
}

#[test]
fn a_new_definition_goes_into_the_first_file_and_what_cannot_be_written_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("wolves.ron", GAME);
    sandbox.write("game.ron", "(\n    include: \"wolves.ron\",\n)");
    let files = open(&sandbox.path("game.ron"));
    let with_fox = edited(&files, |scene| scene.prefabs.insert("fox", Default::default()));
    assert_eq!(
        text(&with_fox),
        format!("(\n    include: \"wolves.ron\",\n    prefabs: {{\"fox\": ()}},\n){GAME}")
    );

    let mut fewer = files.scene().clone();
    fewer.entities.pop();
    assert!(files.edited(&fewer, &becs_std_behaviors::registry()).is_err());
}

#[test]
fn an_entity_is_found_after_an_edit_above_it_has_added_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("game.ron", GAME.replace("    ", "\t"));
    let files = edited(&open(&sandbox.path("game.ron")), |scene| {
        slow_down(scene);
        scene.maps.get_mut("wolf").unwrap().on = vec![Handler::after(1.0).into(); 20];
    });
    let text = text(&files);
    assert!(text.lines().count() > 20 && text.contains("[wait(5)]") && !text.contains("\n "), "{text}");
}
