//! The list of meshes, materials and poses.

use becs_core::ModelFile;
use becs_core::glam::Vec2;
use becs_demo::models::{ModelList, Models, Projection};

use super::*;
use crate::support::play;

fn open(model: &Builder, scene: &str) -> (Simulation, Models) {
    let sandbox = beside(model, scene);
    let game = load(&import(&sandbox.path("game.ron")).unwrap(), Options::default());
    (game, Models::new(move |name| ModelFile::open(sandbox.path("game.ron"), name, &Limits::default())))
}

/// Where each instance has the square's upper right corner, from left to right.
fn tips(list: &ModelList) -> Vec<[f32; 3]> {
    let instances = list.batches.iter().flat_map(|batch| {
        list.instances[batch.instances.clone()].iter().map(|instance| (&batch.mesh, instance))
    });
    let tips = instances.map(|(mesh, instance)| list.posed(mesh, instance).nth(2).unwrap().0);
    let mut tips = Vec::from_iter(tips.map(|tip| ((tip * 1e3).round() / 1e3).to_array()));
    tips.sort_by(|one, other| one[0].total_cmp(&other[0]));
    tips
}

#[test]
fn many_copies_are_one_batch_even_in_poses_of_their_own() {
    let scene = r#"(maps: {"m": (update: [play_animation(name: "right", speed: field("Age"))])},
        entities: [(count: 1000, model: "m.glb", maps: "m", components: {"Age": 0}, set: {"Age": random(0.5, 1)})])"#;
    let (mut game, mut models) = open(&Builder::rig(), scene);
    play(&mut game, "", 60);
    let (hash, list) = (game.hash(), models.list(&game, 1.0));
    assert_eq!((list.batches.len(), list.instances.len(), list.joints.len()), (1, 1000, 2000));
    let xs = Vec::from_iter(tips(list).into_iter().map(|[x, ..]| x));
    assert!(
        xs.iter().all(|x| (2.0..=3.0).contains(x))
            && xs.iter().any(|&x| x < 2.1)
            && xs.iter().any(|&x| x > 2.9)
    );
    assert_eq!(game.hash(), hash);
}

#[test]
fn a_skin_is_posed_alike_as_one_entity_and_as_many() {
    let mut rig = Builder::rig();
    rig.json["nodes"][0]["translation"] = json!([30, 0, 0]);
    let entities = r##"(name: "body", maps: "m", components: {"Position": (0, 5), "Animator": ()}),
        (model: "#body", maps: "m", components: {"Position": (0, 5)})"##;
    let (mut game, mut models) = open(
        &rig,
        &format!(
            r#"(include: "m.glb", tick_rate: 4, maps: {{"m": (update: [play_animation()])}}, entities: [{entities}])"#
        ),
    );
    play(&mut game, "", 2);
    assert_eq!(tips(models.list(&game, 1.0)), [[2.0, 6.0, 0.0]; 2]);
    models.before_tick(&game);
    play(&mut game, "", 1);
    assert_eq!(tips(models.list(&game, 0.5)), [[2.25, 6.0, 0.0]; 2], "half way between two ticks");
}

#[test]
fn a_jump_is_not_seen_on_the_way() {
    let scene = r#"(maps: {"m": (update: [add(field: "Position.x", amount: field("Age"))])},
        entities: [(model: "m.glb", maps: "m", components: {"Position": (0, 0), "Age": 1}),
            (model: "m.glb", maps: "m", components: {"Position": (0, 0), "Age": 50})])"#;
    let (mut game, mut models) = open(&Builder::rig(), scene);
    models.preload("m.glb");
    models.before_tick(&game);
    play(&mut game, "", 1);
    assert_eq!(tips(models.list(&game, 0.25)), [[1.25, 1.0, 0.0], [51.0, 1.0, 0.0]]);
}

#[test]
fn a_child_is_sheared_as_its_matrices_say_and_a_cycle_is_drawn_where_it_is() {
    let mut model = Builder::new();
    model.square(json!({}));
    let half_turn = Vec2::from_angle(-std::f32::consts::FRAC_PI_8);
    model.json["nodes"] = json!([{"scale": [2, 1, 1], "children": [1]}, {"mesh": 0, "rotation": [0, 0, half_turn.y, half_turn.x]}]);
    let ring =
        r#"(name: "a", model: "m.glb#node.1", components: {"Position": (7, 0), "Parent": (entity: "a")})"#;
    let (game, mut models) = open(&model, &format!(r#"(include: "m.glb", entities: [{ring}])"#));
    assert_eq!(tips(models.list(&game, 1.0)), [[2.828, 0.0, 0.0], [9.828, 0.0, 0.0]]);
}

#[test]
fn morph_weights_come_from_the_mesh_an_animation_and_the_entity() {
    let mut model = Builder::new();
    model.square(json!({}));
    let targets = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
        .map(|offset| json!({"POSITION": model.accessor("VEC3", [offset; 4].as_flattened())}));
    model.json["meshes"][0]["primitives"][0]["targets"] = json!(targets);
    model.json["meshes"][0]["weights"] = json!([0.25, 0]);
    model.add("nodes", json!({"name": "face", "mesh": 0}));
    model.animation("smile", 0, "weights", 1.0, &[0.0, 0.0, 0.0, 4.0]);
    let tip = |entity: &str| {
        let (mut game, mut models) = open(
            &model,
            &format!(r#"(tick_rate: 4, maps: {{"m": (update: [play_animation()])}}, {entity})"#),
        );
        play(&mut game, "", 2);
        tips(models.list(&game, 1.0))[0]
    };
    assert_eq!(tip(r#"include: "m.glb""#), [1.25, 1.0, 0.0]);
    assert_eq!(tip(r#"include: "m.glb", entities: [(name: "face", maps: "m")]"#), [1.0, 3.0, 0.0]);
    assert_eq!(
        tip(
            r#"entities: [(model: "m.glb", maps: "m", components: {"Morph": (weights: [5, 0, 0, 0, 0, 0, 0, 0])})]"#
        ),
        [6.0, 3.0, 0.0]
    );
}

#[test]
fn the_view_is_the_chosen_camera_the_games_the_first_or_one_that_fits() {
    let mut model = Builder::rig();
    let view = |model: &Builder, rest: &str| {
        let (mut game, mut models) = open(model, &format!(r#"(include: "m.glb", {rest})"#));
        play(&mut game, "", 1);
        models.list(&game, 1.0).view
    };
    let to_clip = view(&model, "").matrix(16.0 / 9.0);
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| to_clip.project_point3(Vec3::new(x, y, 0.0)));
    let reach = corners.map(|corner| corner.truncate().abs().max_element()).into_iter().fold(0.0, f32::max);
    assert!((0.85..1.0).contains(&reach), "{reach}");

    model.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}));
    model.add("nodes", json!({"camera": 0, "translation": [0, 0, 5]}));
    model.add("nodes", json!({"name": "far", "camera": 0, "translation": [0, 0, 9]}));
    assert_eq!((view(&model, "").eye.z, view(&model, "").projection), (5.0, Projection::Perspective(0.5)));
    let chase = r#"maps: {"m": (late_update: [camera_chase(offset: (0, 1, 3), relative: true)])},
        entities: [(maps: "m", components: {"Position": (10, 0), "Rotation": (0, 0.70710678, 0, 0.70710678)})]"#;
    assert!(view(&model, chase).eye.abs_diff_eq(Vec3::new(13.0, 1.0, 0.0), 1e-5), "behind one that faces −x");
    assert_eq!(view(&model, &format!(r#"{chase}, resources: {{"Camera3d": (through: "far")}}"#)).eye.z, 9.0);
}

#[test]
fn a_ray_meets_the_nearest_first_and_no_back() {
    let entities = r#"(name: "far", model: "m.glb"), (name: "near", model: "m.glb", components: {"Position": (0, 0, 2), "Scale": (-1, 1, 1)}),
        (name: "turned", model: "m.glb", components: {"Model": (turn: 3.14159)}), (name: "aside", model: "m.glb", components: {"Position": (3, 0)})"#;
    let (game, mut models) = open(&Builder::rig(), &format!("(entities: [{entities}])"));
    let hits = models.list(&game, 1.0).hits((Vec3::new(0.5, 0.2, 5.0), Vec3::NEG_Z));
    assert_eq!(hits, [(game.entity("near").unwrap(), 3.0), (game.entity("far").unwrap(), 5.0)]);
}

#[test]
fn a_primitive_keeps_only_the_vertices_that_it_uses() {
    let mut model = Builder::rig();
    model.json["meshes"][0]["primitives"][0]["indices"] = model.indices(&[3, 0, 2]).into();
    let (game, mut models) = open(&model, r#"(include: "m.glb")"#);
    let mesh = &models.list(&game, 1.0).batches[0].mesh;
    let corners = Vec::from_iter(
        mesh.indices
            .iter()
            .map(|&index| mesh.vertices[index as usize])
            .map(|corner| (corner.uv.to_array(), corner.joints[0])),
    );
    assert_eq!((mesh.vertices.len(), corners), (3, vec![([0.0, 0.0], 1), ([0.0, 1.0], 0), ([1.0, 0.0], 1)]));
}

#[test]
fn a_camera_without_a_far_plane_keeps_its_near_one() {
    let mut model = Builder::rig();
    model.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}));
    model.add("nodes", json!({"camera": 0, "translation": [0, 0, 1000]}));
    let (game, mut models) = open(&model, r#"(include: "m.glb")"#);
    let (near, far) = models.list(&game, 1.0).view.depth.unwrap();
    assert!(near == 0.1 && (1000.0..1100.0).contains(&far), "{near} to {far}");
}

#[test]
fn a_frame_holds_only_so_many_meshes() {
    let mut model = Builder::rig();
    model.json["meshes"][0]["primitives"] =
        vec![model.json["meshes"][0]["primitives"][0].clone(); 1024].into();
    let (game, mut models) = open(&model, r#"(entities: [(count: 1100, model: "m.glb")])"#);
    assert_eq!(models.list(&game, 1.0).instances.len(), 1 << 20);
    assert!(models.take_warnings()[0].message().contains("some are left out"));
}
