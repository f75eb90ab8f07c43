//! `becs convert --into`.

use std::fs;

use becs_std_behaviors::Parent;

use super::round_trip::YARD;
use super::*;
use crate::support::play;

/// Fails unless `new` is `old` with members added to objects and items added to the ends of lists.
#[track_caller]
fn assert_kept(old: &Json, new: &Json, path: &str) {
    match old {
        Json::Object(members) => {
            members.iter().for_each(|(key, old)| assert_kept(old, &new[key], &format!("{path}/{key}")))
        }
        Json::Array(items) if path.ends_with("/nodes") || path.ends_with("/scenes") => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, old)| assert_kept(old, &new[index], &format!("{path}/{index}")));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

fn stage() -> Json {
    model(json!({
        "extensionsUsed": ["ACME_fog"],
        "extensions": {"ACME_fog": {"id": u64::MAX, "density": 1e-9, "shape": [null, {}, []]}},
        "buffers": [{"byteLength": 5}],
        "scenes": [{"nodes": [0], "extras": {"note": "mine"}}],
        "nodes": [{"name": "Cube", "translation": [1, 2, 3], "extensions": {"ACME_fog": {}}, "extras": {"hp": 3}}],
    }))
}

const RIDER: &str = r#"(
    maps: {"rise": (update: [add(field: "Position.y", amount: 1)])},
    entities: [
        (name: "rider", components: {"Position": (0, 0), "Parent": (entity: "Cube", offset: (1, 0))}),
        (name: "Cube", maps: "rise"),
        (count: 2),
    ],
)"#;

#[test]
fn entities_join_the_nodes_of_their_names_and_the_rest_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("stage.glb", glb(&stage(), b"12345"));
    sandbox.write("rider.ron", RIDER);
    assert_eq!(sandbox.stderr(0, "convert rider.ron out.glb --into stage.glb"), "");
    let (json, binary) = parts(&sandbox.path("out.glb"));
    assert_kept(&stage(), &json, "");
    assert_eq!(binary, b"\x08\0\0\0BIN\x0012345\0\0\0");

    let mut game = load(&import(&sandbox.path("out.glb")).unwrap(), Options::default());
    play(&mut game, "", 2);
    assert_eq!((game.world().len(), get::<Parent>(&game, "rider").entity), (4, game.entity("Cube")));
    assert_at(&game, "rider", [2.0, 4.0, 3.0]);

    sandbox.becs("convert rider.ron out.gltf --into stage.glb");
    assert_eq!(
        sandbox.json("out.gltf")["buffers"][0]["uri"],
        "data:application/octet-stream;base64,MTIzNDU="
    );
}

#[test]
fn a_second_export_replaces_the_first_except_where_an_artist_has_worked() {
    let sandbox = Sandbox::new();
    sandbox.write("out.glb", glb(&stage(), b"12345"));
    let export = |ron: &str| {
        sandbox.write("scene.ron", ron);
        sandbox.becs("convert scene.ron out.glb --into out.glb");
        parts(&sandbox.path("out.glb")).0
    };
    let mut json = export(YARD);
    assert_eq!(export(YARD), json);

    json["nodes"][3]["translation"] = json!([0, 7, 0]);
    sandbox.write("out.glb", glb(&json, b"12345"));
    export(
        r#"(entities: [(name: "rex", components: {"Position": (1, 1)}), (name: "cart", components: {"Position": (4, 4)})])"#,
    );
    let game = load(&import(&sandbox.path("out.glb")).unwrap(), Options::default());
    assert_eq!(game.world().len(), 3);
    assert_at(&game, "rex", [0.0, 7.0, 0.0]);
    assert_at(&game, "cart", [4.0, 4.0, 0.0]);
}

#[test]
fn a_model_written_elsewhere_takes_its_files_along_and_replaces_none() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("art/skins")).unwrap();
    let images = json!([{"uri": "skins/a%20b.png"}, {"uri": "lost.png"}]);
    sandbox.write("art/m.gltf", model(json!({"images": images})).to_string());
    sandbox.write("art/skins/a b.png", "pixels");
    sandbox.becs("convert turnstile out.glb --into art/m.gltf");
    assert_eq!(
        (parts(&sandbox.path("out.glb")).0["images"].clone(), sandbox.read("skins/a b.png")),
        (images, "pixels".into())
    );

    sandbox.write("skins/a b.png", "others");
    assert!(
        sandbox.stderr(1, "convert turnstile again.glb --into art/m.gltf").contains("and another is there")
    );
    assert_eq!(
        (sandbox.read("skins/a b.png").as_str(), sandbox.path("again.glb").exists()),
        ("others", false)
    );

    sandbox.write("art/m.gltf", model(json!({"images": [{"uri": "../out.glb"}]})).to_string());
    assert!(
        sandbox
            .stderr(1, "convert turnstile again.glb --into art/m.gltf")
            .contains("leads out of the model's folder")
    );
    assert!(
        sandbox
            .stderr(1, "convert turnstile out.ron --into art/m.gltf")
            .contains("must end in .gltf or .glb")
    );
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_models_are_kept_whole() {
    let (yard, registry) = (Scene::from_ron(YARD).unwrap(), becs_std_behaviors::registry());
    for path in samples() {
        let sandbox = Sandbox::new();
        let out = sandbox.path(path.file_name().unwrap().to_str().unwrap());
        yard.write_into(&path, &out, &registry, &Limits::default()).unwrap();
        let (old, new) = (parts(&path), parts(&out));
        assert_kept(&old.0, &new.0, "");
        assert!(old.1 == new.1, "{path:?}");
        let entities = |path| load(&import(path).unwrap(), Options::default()).world().len();
        assert_eq!(entities(&out), entities(&path) + 13, "{path:?}");
    }
}
