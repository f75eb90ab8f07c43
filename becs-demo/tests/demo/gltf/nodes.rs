//! Models that others made.

use std::f32::consts::FRAC_1_SQRT_2;

use becs_core::glam::{DMat4, DQuat, DVec3, Quat, Vec3};
use becs_std_behaviors::{Parent, Rotation, Scale, Velocity};

use super::*;
use crate::support::play;

#[test]
fn nodes_have_their_parents_and_places_from_a_matrix_or_its_parts() {
    let json = model(json!({"scene": 1, "scenes": [{"nodes": [3]}, {"nodes": [1, 4]}], "nodes": [
        {"name": "hand", "translation": [0, 1, 0]},
        // A quarter turn about z, doubled, at (10, 0, 0).
        {"name": "body", "children": [2], "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 10, 0, 0, 1]},
        {"name": "arm", "children": [0e0], "translation": [1, 0, 0], "rotation": [0, 0, 0.707, 0.707], "scale": [3, 3, 3]},
        {"name": "elsewhere"},
        {"name": "flat", "matrix": [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]},
    ]}));
    let mut game = start(&json, &[]);
    assert_eq!((game.world().len(), game.entity("elsewhere")), (4, None));
    assert_eq!(get::<Parent>(&game, "hand").entity, game.entity("arm"));
    for _ in 0..2 {
        assert_at(&game, "arm", [10.0, 2.0, 0.0]);
        assert_at(&game, "hand", [10.0, -4.0, 0.0]);
        assert_eq!(get::<Scale>(&game, "hand").0, Vec3::splat(6.0));
        assert!(get::<Rotation>(&game, "hand").0.abs_diff_eq(Quat::from_xyzw(0.0, 0.0, 1.0, 0.0), 1e-6));
        play(&mut game, "", 1);
    }
    let quarter = Quat::from_xyzw(0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert!(get::<Rotation>(&game, "flat").0.abs_diff_eq(quarter, 1e-6));
}

#[test]
fn every_node_gets_a_name_of_its_own() {
    let names = ["Cube", "Cube", "Cube.001", "", "target", "椰子"];
    let scene = scene_of(&model(json!({"nodes": names.map(|name| json!({"name": name}))})), &[]).unwrap();
    let found: Vec<_> = scene.entities.iter().map(|entity| entity.name.as_ref().unwrap().as_str()).collect();
    assert_eq!(found, ["Cube", "Cube.002", "Cube.001", "node.3", "target.001", "椰子"]);
}

#[test]
fn extras_are_an_object_or_json_or_ron_or_a_name() {
    let sandbox = Sandbox::new();
    sandbox.write("logic.ron", r#"(maps: {"drift": (update: [add(field: "Position.x", amount: 1)])})"#);
    let data = [
        json!({"maps": "drift"}),
        json!(r#"{"maps": ["drift"]}"#),
        json!(r#"(maps: "drift")"#),
        json!("drift"),
    ];
    let nodes = data.map(|data| json!({"translation": [0, 5, 0], "extras": {"becs": data, "other": 1}}));
    let json =
        model(json!({"scenes": [{"nodes": [0, 1, 2, 3], "extras": {"becs": "logic.ron"}}], "nodes": nodes}));
    sandbox.write("level.gltf", json.to_string());
    let mut game = load(&import(&sandbox.path("level.gltf")).unwrap(), Options::default());
    play(&mut game, "", 3);
    (0..4).for_each(|node| assert_at(&game, &format!("node.{node}"), [3.0, 5.0, 0.0]));
}

#[test]
fn a_scene_can_include_a_model_whose_nodes_use_its_prefabs() {
    let sandbox = Sandbox::new();
    let node = json!({"name": "rex", "extras": {"becs": r#"(prefab: "dog")"#}});
    sandbox.write("level.gltf", model(json!({"nodes": [node]})).to_string());
    let dog = r#"(components: {"Position": (7, 7), "Velocity": (1, 2)})"#;
    sandbox.write("game.ron", format!(r#"(include: "level.gltf", prefabs: {{"dog": {dog}}})"#));
    let game = load(&import(&sandbox.path("game.ron")).unwrap(), Options::default());
    assert_at(&game, "rex", [0.0; 3]);
    assert_eq!(get::<Velocity>(&game, "rex").0, Vec3::new(1.0, 2.0, 0.0));
}

#[test]
fn what_only_a_renderer_needs_is_never_looked_at() {
    let json = model(json!({
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "buffers": [{"uri": "missing.bin", "byteLength": 1e12}],
        "images": [{"uri": "missing.png"}],
        "nodes": [{"mesh": 7, "extras": "a note"}],
    }));
    assert_eq!(start(&json, &[]).world().len(), 1);
}

/// A node's matrix, by the specification's formula.
fn matrix_of(node: &Json) -> DMat4 {
    let numbers = |key| serde_json::from_value::<Vec<f64>>(node[key].clone()).ok();
    numbers("matrix").map(|columns| DMat4::from_cols_slice(&columns)).unwrap_or_else(|| {
        DMat4::from_translation(numbers("translation").map_or(DVec3::ZERO, |to| DVec3::from_slice(&to)))
            * DMat4::from_quat(
                numbers("rotation").map_or(DQuat::IDENTITY, |by| DQuat::from_slice(&by).normalize()),
            )
            * DMat4::from_scale(numbers("scale").map_or(DVec3::ONE, |by| DVec3::from_slice(&by)))
    })
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_models_load_with_every_node_where_its_matrices_put_it() {
    for path in samples() {
        let (json, scene) = (parts(&path).0, import(&path).unwrap());
        let indices = |list: &Json| serde_json::from_value::<Vec<usize>>(list.clone()).ok();
        let roots = indices(&json["scenes"][json["scene"].as_u64().unwrap_or(0) as usize]["nodes"]);
        let mut nodes: Vec<_> =
            roots.unwrap_or(vec![0]).into_iter().map(|root| (root, DMat4::IDENTITY)).collect();
        let mut expected = std::collections::BTreeMap::new();
        while let Some((node, above)) = nodes.pop() {
            let world = above * matrix_of(&json["nodes"][node]);
            nodes.extend(
                indices(&json["nodes"][node]["children"]).into_iter().flatten().map(|child| (child, world)),
            );
            expected.insert(node, world);
        }

        let mut game = load(&scene, Options::default());
        play(&mut game, "", 2);
        assert_eq!(game.world().len() as usize, expected.len(), "{path:?}");
        for (entity, expected) in scene.entities.iter().zip(expected.values()) {
            let name = entity.name.as_ref().unwrap();
            let (Position(at), Rotation(turn), Scale(size)) =
                (get(&game, name), get(&game, name), get(&game, name));
            let found =
                DMat4::from_scale_rotation_translation(size.as_dvec3(), turn.as_dquat(), at.as_dvec3());
            // A turned child of an unevenly scaled parent is sheared, which no rotation and scale can say.
            let [x, y, z] = [0, 1, 2].map(|axis| expected.col(axis).normalize());
            let is_sheared = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs() > 1e-3;
            let agree = |column| found.col(column).abs_diff_eq(expected.col(column), 1e-3);
            assert!(
                agree(3) && (is_sheared || (0..3).all(agree)),
                "{path:?}, `{name}`: {found} is not {expected}"
            );
        }
    }
}

#[test]
fn a_root_may_be_the_child_of_another_node() {
    let nodes =
        json!([{"name": "unlisted", "children": [1]}, {"name": "tile", "children": [2]}, {"name": "moss"}]);
    let game = start(&model(json!({"scenes": [{"nodes": [2, 1]}], "nodes": nodes})), &[]);
    assert_eq!((game.world().len(), get::<Parent>(&game, "moss").entity), (2, game.entity("tile")));
}

#[test]
fn a_glb_may_end_with_a_line_break_or_padding() {
    let (sandbox, whole) = (Sandbox::new(), glb(&model(json!({"nodes": [{}]})), &[]));
    let nodes = |ending: &[u8]| {
        sandbox.write("m.glb", [&whole, ending].concat());
        import(&sandbox.path("m.glb")).ok().map(|scene| scene.entities.len())
    };
    assert_eq!([&b"\n"[..], b"\r\n", &[0; 512], b"more"].map(nodes), [Some(1), Some(1), Some(1), None]);
}
