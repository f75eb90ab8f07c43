//! What is wrong with a mesh, a texture or a skin is a warning, and the rest is drawn.

use becs_core::ModelFile;
use becs_demo::models::Models;

use super::pictures::{Picture, unlit};
use super::*;

/// A textured, skinned and morphed square at the origin, and a green one at x = 4.
fn pair() -> Builder {
    let mut model = Builder::rig();
    let (view, mut material) = (model.view(&Builder::four_colors()), unlit([1.0; 4]));
    material["pbrMetallicRoughness"]["baseColorTexture"] =
        model.texture(json!({"bufferView": view, "mimeType": "image/png"}));
    model.json["materials"][0] = material;
    model.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    let mesh = model.square(unlit([0.0, 1.0, 0.0, 1.0]));
    model.add("nodes", json!({"mesh": mesh, "translation": [4, 0, 0]}));
    model
}

/// `color` is that of the first square's upper left, which is red in a sound model.
#[track_caller]
fn assert_spoilt(model: &Builder, warning: &str, color: u32) {
    let (picture, warnings) = Picture::with_warnings(model, "", "");
    assert!(
        warnings.starts_with("warning: m.glb:1:") && warnings.contains(warning),
        "`{warning}` is not in: {warnings}"
    );
    picture.assert(4.0, 0.0, 0x00ff00);
    picture.assert(-0.5, 0.5, color);
}

fn changed(pointer: &str, value: impl FnOnce(&mut Builder) -> Json) -> Builder {
    let mut model = pair();
    let value = value(&mut model);
    let (owner, key) = pointer.rsplit_once('/').unwrap();
    match model.json.pointer_mut(owner).unwrap() {
        Json::Array(items) => items[key.parse::<usize>().unwrap()] = value,
        owner => owner[key] = value,
    }
    model
}

#[test]
fn a_bad_texture_leaves_the_plain_color() {
    let mut huge = tiny_skia::Pixmap::new(8193, 1).unwrap();
    huge.fill(tiny_skia::Color::BLACK);
    for (bytes, warning) in [
        (Builder::four_colors()[..50].to_vec(), "images/0: "),
        (b"<html>".to_vec(), "images/0: "),
        (huge.encode_png().unwrap(), "an image has 1 to 8192 pixels a side, not 8193 by 1"),
    ] {
        assert_spoilt(&changed("/images/0/bufferView", |model| model.view(&bytes).into()), warning, 0xffffff);
    }
    // The test's own listener, which nothing may call.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let remote = format!("http://{}/a.png", listener.local_addr().unwrap());
    for (uri, warning) in [
        ("gone.png", "cannot read `gone.png`"),
        (&remote, "nothing is downloaded"),
        ("..", "outside the scene's folder"),
    ] {
        assert_spoilt(&changed("/images/0", |_| json!({"uri": uri})), warning, 0xffffff);
    }
    assert!(listener.accept().is_err());
}

#[test]
fn a_bad_mesh_is_left_out_or_as_much_of_it_as_is_bad() {
    let primitive = "/meshes/0/primitives/0";
    let indices = changed(&format!("{primitive}/indices"), |model| model.indices(&[0, 1, 9, 0, 2, 3]).into());
    assert_spoilt(
        &indices,
        "primitives/0/indices: the index 9 is out of range for 4 vertices; 1 of 2 triangles",
        0xff0000,
    );
    assert_spoilt(&changed("/nodes/2/mesh", |_| json!(7)), "nodes/2: there is no meshes/7", 0);
    assert_spoilt(&changed("/accessors/0/count", |_| json!(400)), "400 elements run past the end", 0);
    assert_spoilt(
        &changed("/accessors/0/count", |_| json!(1e12)),
        "1000000000000 elements, and there is room for 8388608",
        0,
    );
    assert_spoilt(
        &changed("/accessors/1/count", |_| json!(3)),
        "accessor 1 has 3 elements for 4 vertices",
        0xff0000,
    );
    assert_spoilt(&changed(&format!("{primitive}/mode"), |_| json!(1)), "only triangles are drawn", 0);
}

#[test]
fn a_skin_with_a_bad_joint_is_drawn_unbent() {
    assert_spoilt(
        &changed("/skins/0/joints/1", |_| json!(99)),
        "skins/0: joint 1 is node 99, which is not in the scene",
        0xff0000,
    );
    assert_spoilt(
        &changed("/skins/0/joints", |_| json!([0])),
        "nodes/2/skin: the mesh names joint 1, and the skin has 1",
        0xff0000,
    );
}

#[test]
fn a_required_extension_is_named() {
    let mut model =
        changed("/extensionsRequired", |_| json!(["KHR_materials_unlit", "KHR_draco_mesh_compression"]));
    model.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_spoilt(&model, "the model requires KHR_draco_mesh_compression", 0);
    let sandbox = beside(&model, "");
    assert!(sandbox.stderr(0, "check m.glb").contains("KHR_draco_mesh_compression"));
}

fn pointers(json: &Json, path: String, found: &mut Vec<String>) {
    match json {
        Json::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| pointers(item, format!("{path}/{index}"), found)),
        Json::Object(members) => {
            members.iter().for_each(|(key, member)| pointers(member, format!("{path}/{key}"), found))
        }
        _ => {}
    }
    found.push(path);
}

#[test]
fn no_changed_value_causes_a_panic() {
    let (mut sound, mut all, registry) = (pair(), Vec::new(), becs_std_behaviors::registry());
    sound.animation("smile", 2, "weights", 1.0, &[0.0, 1.0]);
    pointers(&sound.json, String::new(), &mut all);
    let scene = r#"(maps: {"m": (update: [play_animation("smile")])}, entities: [(model: "m.glb#body", collider: solid, maps: "m")])"#;
    let (sandbox, limits, mut listed) = (Sandbox::new(), Limits::default(), 0);
    for (pointer, value) in all
        .iter()
        .flat_map(|pointer| [json!(0), json!(1), json!(4e9), json!(null)].map(|value| (pointer, value)))
    {
        let mut model = sound.clone();
        *model.json.pointer_mut(pointer).unwrap() = value;
        let bytes = model.glb();
        let read = move |path: &Path| Ok(if path == "m.glb" { bytes.clone() } else { scene.into() });
        let Ok(scene) = Scene::open_with("game.ron", &registry, &limits, &read) else { continue };
        let mut game = Simulation::new(registry.clone(), Options::default());
        game.load(&scene).unwrap();
        game.tick().unwrap();
        let open = move |name: &str| ModelFile::open_with("game.ron", name, &Limits::default(), &read);
        _ = scene.write_with_models(sandbox.path("out.glb"), &[open("m.glb").unwrap()], &registry);
        let mut models = Models::new(open);
        let list = models.list(&game, 1.0);
        listed += list.hits((Vec3::Z, Vec3::NEG_Z)).len();
    }
    assert!(listed > all.len(), "most changes leave something to draw");
}
