//! Scenes on their way through a model, and through an editor.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use becs_core::Format;
use becs_demo::BundledScene;
use becs_std_behaviors::{Angle, Parent, Rotation};

use super::*;
use crate::support::play;

/// What is easily lost: order, bulk spawns, random streams, unnamed arguments, parents and odd names.
pub(super) const YARD: &str = include_str!("yard.ron");

fn hash_after(scene: &Scene, ticks: u64) -> u64 {
    let mut game = load(scene, Options::default());
    let ticks = ticks.min(20_000 / u64::from(game.world().len().max(1))).max(2);
    play(&mut game, "", ticks);
    game.hash()
}

#[test]
fn every_scene_keeps_its_hash_through_json_glb_gltf_and_ron() {
    let (sandbox, registry) = (Sandbox::new(), becs_std_behaviors::registry());
    let bundled =
        BundledScene::all().into_iter().map(|scene| (scene.name(), scene.open(&Limits::default()).unwrap()));
    for (name, original) in bundled.chain([("yard", Scene::from_ron(YARD).unwrap())]) {
        let mut scene = original.clone();
        for file in ["a.json", "b.glb", "c.gltf", "d.ron"].map(|file| sandbox.path(file)) {
            scene.write(&file, &registry).unwrap();
            scene = import(&file).unwrap();
        }
        assert_eq!(scene.to_text(Format::Json).unwrap(), original.to_text(Format::Json).unwrap(), "`{name}`");
        assert_eq!(hash_after(&scene, 90), hash_after(&original, 90), "`{name}`");
    }
}

#[test]
fn the_commands_take_models() {
    let sandbox = Sandbox::new();
    sandbox.write("yard.ron", YARD);
    sandbox.becs("convert yard.ron yard.glb");
    assert_eq!(sandbox.becs("check yard.glb"), "yard.glb: ok, 13 entities\n");
    assert_eq!(
        sandbox.hash("run yard.glb --headless --ticks 9"),
        sandbox.hash("run yard.ron --headless --ticks 9")
    );
}

fn exported_yard() -> Json {
    let sandbox = Sandbox::new();
    Scene::from_ron(YARD).unwrap().write(sandbox.path("yard.gltf"), &becs_std_behaviors::registry()).unwrap();
    sandbox.json("yard.gltf")
}

fn node<'a>(json: &'a mut Json, name: &str) -> &'a mut Json {
    json["nodes"].as_array_mut().unwrap().iter_mut().find(|node| node["name"] == name).unwrap()
}

#[test]
fn other_tools_see_names_parents_and_places() {
    let mut json = exported_yard();
    assert_eq!(node(&mut json, "rex")["translation"], json!([2.0, 3.0, 0.0]));
    assert_eq!(node(&mut json, "cart")["rotation"], json!([0.0, 0.0, 0.70710677, 0.70710677]));
    assert_eq!(node(&mut json, "cart")["children"], json!([0]));
    assert_eq!(
        (&json["nodes"][0]["name"], &json["nodes"][0]["translation"]),
        (&json!("lamp"), &json!([1.0, 0.0, 0.0]))
    );
}

#[test]
fn an_editor_may_reorder_nodes_name_them_and_round_their_numbers() {
    let mut json = exported_yard();
    let last = json["nodes"].as_array().unwrap().len() - 1;
    let mirror = |indices: Option<&mut Json>| {
        for index in indices.and_then(Json::as_array_mut).into_iter().flatten() {
            *index = (last - index.as_u64().unwrap() as usize).into();
        }
    };
    mirror(json["scenes"][0].get_mut("nodes"));
    json["nodes"].as_array_mut().unwrap().reverse();
    for (index, node) in json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
        mirror(node.get_mut("children"));
        node["name"] = node["name"]
            .as_str()
            .map_or(format!("Node_{index}"), |name| name.chars().take(63).collect())
            .into();
    }
    node(&mut json, "rex")["translation"] = json!([2.000001, 3, -1e-7]);
    node(&mut json, "cart")["rotation"] = json!([0, 0, -0.707111, -0.707102]);
    // The same mirror image as a scale of (-1, 1, 1).
    node(&mut json, "mirror")["rotation"] = json!([1, 0, 0, 0]);
    node(&mut json, "mirror")["scale"] = json!([-1, -1, -1]);
    assert_eq!(
        hash_after(&scene_of(&json, &[]).unwrap(), 30),
        hash_after(&Scene::from_ron(YARD).unwrap(), 30)
    );
}

#[test]
fn what_an_artist_has_moved_wins() {
    let mut json = exported_yard();
    node(&mut json, "rex")["translation"] = json!([0, 0, 0]);
    node(&mut json, "stray")["translation"] = json!([8, 8, 0]);
    node(&mut json, "cart")["rotation"] = json!([0, 0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
    node(&mut json, "lamp")["translation"] = json!([2, 0, 0]);
    let mut game = start(&json, &[]);
    assert_at(&game, "rex", [0.0; 3]);
    assert_at(&game, "stray", [8.0, 8.0, 0.0]);
    assert!((get::<Angle>(&game, "cart").0 + FRAC_PI_2).abs() < 1e-6);
    assert!(game.world().get::<&Rotation>(game.entity("cart").unwrap()).is_err(), "it is still 2-D");
    play(&mut game, "", 1);
    assert_at(&game, "lamp", [5.0, -2.0, 0.0]);

    node(&mut json, "cart").as_object_mut().unwrap().remove("children");
    json["scenes"][0]["nodes"].as_array_mut().unwrap().push(0.into());
    let game = start(&json, &[]);
    assert_eq!(get::<Parent>(&game, "lamp").entity, None);
    assert_at(&game, "lamp", [2.0, 0.0, 0.0]);
}

#[test]
fn an_unmoved_node_follows_its_edited_data() {
    let mut json = exported_yard();
    node(&mut json, "rex")["extras"]["becs"] = r#"(components: {"Position": (9, 1)})"#.into();
    assert_at(&start(&json, &[]), "rex", [9.0, 1.0, 0.0]);
}
