//! Converting a scene that has models.

use super::*;

const GAME: &str = r##"(
    include: "m.glb",
    tick_rate: 4,
    maps: {"right": (update: [play_animation(name: "right", repeat: true)]), "up": (update: [play_animation("up")])},
    prefabs: {"statue": (model: "#statue", collider: solid), "other": (model: "art/other.gltf", maps: "right")},
    entities: [
        (name: "body", maps: "right"),
        (name: "post", components: {"Position": (-3, 2)}),
        (name: "statue", prefab: "statue", components: {"Position": (3, 0)}),
        (count: 2, prefab: "other", components: {"Position": (0, 0)}, set: {"Position.y": random(-4, -2)}),
        (model: "art/other.gltf#skin", maps: "up", components: {"Position": (6, 0)}),
    ],
)"##;

/// Two models whose nodes and animations have the same names. The second has a buffer and an image in files of their own.
fn game() -> Sandbox {
    let mut level = Builder::rig();
    let mesh = level.square(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}}));
    level.add("nodes", json!({"name": "statue", "mesh": mesh, "translation": [40, 0, 0]}));
    level.add("nodes", json!({"name": "post", "mesh": mesh, "extras": {"becs": "(collider: trigger)"}}));
    level.add("nodes", json!({"mesh": mesh, "translation": [-6, 0, 0], "extras": {"becs": "(count: 2)"}}));
    let sandbox = beside(&level, GAME);

    let mut other = Builder::rig();
    other.json["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": other.texture(json!({"uri": "four colors.png"}))}});
    other.json["animations"][0]["samplers"][0]["input"] = other.accessor("SCALAR", &[0.0, 5.0]).into();
    other.json["asset"]["copyright"] = "Its makers".into();
    std::fs::create_dir(sandbox.path("art")).unwrap();
    sandbox.write("art/other.glb", other.glb());
    other.json["buffers"][0]["uri"] = "other.bin".into();
    sandbox.write("art/other.bin", &parts(&sandbox.path("art/other.glb")).1[8..]);
    sandbox.write("art/other.gltf", other.json.to_string());
    sandbox.write("art/four colors.png", Builder::four_colors());
    sandbox
}

/// The hash after a few ticks, and the picture.
fn outcome(sandbox: &Sandbox, scene: &str) -> (u64, Vec<u8>) {
    let hash = sandbox.hash(&format!("run {scene} --ticks 3 --png out.png"));
    (hash, std::fs::read(sandbox.path("out.png")).unwrap())
}

#[test]
fn a_game_becomes_one_file_that_plays_and_looks_the_same() {
    let (sandbox, elsewhere) = (game(), Sandbox::new());
    let expected = outcome(&sandbox, "game.ron");
    assert_eq!(sandbox.stderr(0, "convert game.ron one.glb"), "");
    std::fs::copy(sandbox.path("one.glb"), elsewhere.path("renamed.glb")).unwrap();
    assert_eq!(elsewhere.stderr(0, "convert renamed.glb again.gltf"), "");
    assert!(outcome(&elsewhere, "renamed.glb") == expected);
    std::fs::remove_file(elsewhere.path("renamed.glb")).unwrap();
    assert!(outcome(&elsewhere, "again.gltf") == expected);

    let json = parts(&sandbox.path("one.glb")).0;
    assert_eq!(json["asset"]["copyright"], "Its makers");
    let property = |node: usize| json["nodes"][node]["extras"]["becs"].as_str();
    assert_eq!(
        [0, 1].map(property),
        [Some(r#"(maps: "right")"#), None],
        "an artist sees only what was written"
    );
}

#[test]
fn as_text_it_plays_without_its_models_and_says_where_they_belong() {
    let (sandbox, elsewhere) = (game(), Sandbox::new());
    let expected = outcome(&sandbox, "game.ron");
    assert_eq!(sandbox.stderr(0, "convert game.ron flat.json"), "");
    assert!(outcome(&sandbox, "flat.json") == expected);
    let notes = sandbox.stderr(0, &format!("convert game.ron {}", elsewhere.path("flat.ron").display()));
    assert!(notes.contains("its meshes are in `art/other.gltf`, which must be beside it"), "{notes}");
    assert_eq!(elsewhere.hash("run flat.ron --ticks 3"), expected.0);
}

#[test]
fn a_save_finds_its_models() {
    let sandbox = game();
    std::fs::create_dir(sandbox.path("saves")).unwrap();
    sandbox.becs("run game.ron --ticks 0 --save saves/game.save");
    assert!(outcome(&sandbox, "saves/game.save") == outcome(&sandbox, "game.ron"));
}

#[test]
fn what_cannot_be_taken_in_is_named_and_the_game_is_the_same() {
    let sandbox = game();
    let hash = sandbox.hash("run game.ron --ticks 3");
    let mut other = sandbox.json("art/other.gltf");
    other["extensionsUsed"] = json!(["ACME_fog"]);
    sandbox.write("art/other.gltf", other.to_string());
    std::fs::remove_file(sandbox.path("art/four colors.png")).unwrap();
    let warnings = sandbox.stderr(0, "convert game.ron one.glb");
    assert!(
        warnings.contains("an image is left out") && warnings.contains("ACME_fog is left out"),
        "{warnings}"
    );

    std::fs::remove_file(sandbox.path("art/other.bin")).unwrap();
    assert!(
        sandbox.stderr(0, "convert game.ron one.glb").contains("`art/other.gltf` stays a file of its own")
    );
    assert_eq!(sandbox.hash("run one.glb --ticks 3"), hash);
}

#[test]
fn no_output_replaces_a_file_of_a_model() {
    let sandbox = game();
    for command in ["run game.ron --png art/other.bin", "convert game.ron art/other.gltf"] {
        assert!(sandbox.stderr(1, command).contains("it is a file of the scene"), "{command}");
    }
}

#[test]
fn into_keeps_a_model_that_the_scene_only_shows_and_packs_one_that_it_includes() {
    let sandbox = beside(&Builder::rig(), r#"(entities: [(name: "skin", model: "m.glb#skin")])"#);
    sandbox.becs("convert game.ron m.glb --into m.glb");
    let nodes = parts(&sandbox.path("m.glb")).0["nodes"].clone();
    assert_eq!((nodes.as_array().unwrap().len(), &nodes[2]["name"]), (3, &json!("skin")));

    let sandbox = game();
    sandbox.becs("convert game.ron one.glb --into m.glb");
    assert!(outcome(&sandbox, "one.glb") == outcome(&sandbox, "game.ron"));
}
