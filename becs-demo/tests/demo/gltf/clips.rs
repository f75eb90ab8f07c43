//! Animations. The expected values are worked out by hand from the specification's formulas.

use std::f32::consts::FRAC_1_SQRT_2;

use becs_core::glam::Quat;
use becs_std_behaviors::{Clips, Rotation, Scale};

use super::*;
use crate::support::{active, play};

/// A model whose node `it` makes `call` at 4 ticks a second, and whose clip `go` has keys at 1 and 3 seconds.
pub(super) fn animated(call: &str, path: &str, interpolation: &str, values: &[f32]) -> (Json, Vec<u8>) {
    let binary: Vec<_> = [1.0, 3.0].iter().chain(values).flat_map(|number| number.to_le_bytes()).collect();
    let lanes = if path == "rotation" { 4 } else { 3 };
    let ends = r#"on: [(done: "self", to: "over"), (failed: "self", to: "lost")]"#;
    let map =
        format!(r#"(states: [(name: "on", update: [{call}], {ends}), (name: "over"), (name: "lost")])"#);
    let json = model(json!({
        "scenes": [{"nodes": [0], "extras": {"becs": format!(r#"(tick_rate: 4, maps: {{"m": {map}}})"#)}}],
        "nodes": [{"name": "it", "extras": {"becs": "m"}}],
        "buffers": [{"byteLength": binary.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": binary.len()}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": format!("VEC{lanes}"), "count": values.len() / lanes},
        ],
        "animations": [{
            "name": "go",
            "samplers": [{"input": 0, "output": 1, "interpolation": interpolation}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}, {"sampler": 0, "target": {"path": "pointer"}}],
        }],
    }));
    (json, binary)
}

pub(super) const LINE: [f32; 6] = [2.0, 0.0, 0.0, 10.0, 0.0, 0.0];

/// The x of `it` after each half second, for four seconds.
fn path_of((json, binary): &(Json, Vec<u8>)) -> [f32; 8] {
    let mut game = start(json, binary);
    [(); 8].map(|()| {
        play(&mut game, "", 2);
        get::<Position>(&game, "it").0.x
    })
}

#[test]
fn values_step_run_straight_or_follow_their_slopes() {
    let path =
        |interpolation, values| path_of(&animated("play_clip()", "translation", interpolation, values));
    assert_eq!(path("STEP", &LINE), [2.0, 2.0, 2.0, 2.0, 2.0, 10.0, 10.0, 10.0]);
    assert_eq!(path("LINEAR", &LINE), [2.0, 2.0, 4.0, 6.0, 8.0, 10.0, 10.0, 10.0]);
    // From 2 with slope 4 to 10 with slope -8 is 2 + 4s + 6s² - 3s³, s seconds after the first key.
    let keys = [99.0, 2.0, 4.0, -8.0, 10.0, 99.0].map(|x| [x, 0.0, 0.0]);
    assert_eq!(path("CUBICSPLINE", keys.as_flattened()), [2.0, 2.0, 5.125, 9.0, 11.375, 10.0, 10.0, 10.0]);
}

#[test]
fn a_clip_repeats_runs_backwards_ends_or_fails() {
    let clip = |call| animated(call, "translation", "LINEAR", &LINE);
    assert_eq!(path_of(&clip("play_clip(speed: 2, repeat: true)")), [2.0, 6.0, 2.0, 2.0, 6.0, 2.0, 2.0, 6.0]);
    assert_eq!(path_of(&clip("play_clip(speed: -1)")), [8.0, 6.0, 4.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
    for (call, ticks, state) in
        [("play_clip(go)", 12, "on"), ("play_clip(go)", 13, "over"), ("play_clip(gone)", 2, "lost")]
    {
        let (json, binary) = clip(call);
        let mut game = start(&json, &binary);
        play(&mut game, "", ticks);
        assert_eq!(active(&game, "it"), [state], "{call} after {ticks}");
    }
}

#[test]
fn rotations_take_the_short_way_at_an_even_pace() {
    // The second key is a quarter turn about y, written the long way round.
    let keys = [0.0, 0.0, 0.0, 1.0, 0.0, -FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2];
    let (json, binary) = animated("play_clip()", "rotation", "LINEAR", &keys);
    let mut game = start(&json, &binary);
    play(&mut game, "", 6);
    // The sine and cosine of half of 22.5°.
    assert!(
        get::<Rotation>(&game, "it").0.abs_diff_eq(Quat::from_xyzw(0.0, 0.195_090_3, 0.0, 0.980_785_3), 1e-6)
    );
}

#[test]
fn a_child_moves_in_its_parents_space() {
    let (mut json, binary) = animated("play_clip()", "translation", "LINEAR", &LINE);
    json["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({"children": [0], "translation": [0, 1, 0], "scale": [2, 2, 2]}));
    json["scenes"][0]["nodes"] = json!([1]);
    let mut game = start(&json, &binary);
    play(&mut game, "", 8);
    assert_at(&game, "it", [12.0, 1.0, 0.0]);
}

#[test]
fn keys_may_be_normalized_strided_or_sparse() {
    let (mut json, mut binary) = animated("play_clip()", "translation", "LINEAR", &[]);
    binary.extend([0x80, 0, 0, 9, 127, 0, 0, 9, 1, 0, 0, 0]);
    json["bufferViews"].as_array_mut().unwrap().extend([
        json!({"buffer": 0, "byteOffset": 8, "byteLength": 7, "byteStride": 4}),
        json!({"buffer": 0, "byteOffset": 12, "byteLength": 8}),
    ]);
    json["accessors"][1] =
        json!({"bufferView": 1, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 2});
    assert_eq!(path_of(&(json.clone(), binary.clone()))[1..6], [-1.0, -0.5, 0.0, 0.5, 1.0]);

    let indices = json!({"bufferView": 2, "byteOffset": 4, "componentType": 5123});
    let sparse = json!({"count": 1, "indices": indices, "values": {"bufferView": 2}});
    json["accessors"][1] = json!({"componentType": 5121, "type": "VEC3", "count": 2, "sparse": sparse});
    assert_eq!(path_of(&(json, binary))[1..6], [0.0, 31.75, 63.5, 95.25, 127.0]);
}

#[test]
fn clips_travel_on_as_ron() {
    let sandbox = Sandbox::new();
    let (json, binary) = animated("play_clip()", "scale", "LINEAR", &LINE);
    sandbox.write("a.glb", glb(&json, &binary));
    sandbox.becs("convert a.glb b.ron");
    let mut game = load(&import(&sandbox.path("b.ron")).unwrap(), Options::default());
    play(&mut game, "", 8);
    assert_eq!(get::<Scale>(&game, "it").0.x, 6.0);
    assert_eq!(
        sandbox.hash("run a.glb --headless --ticks 7"),
        sandbox.hash("run b.ron --headless --ticks 7 --reference")
    );
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_fox_has_its_three_clips() {
    let path = public_data("gltf/Fox/Fox.glb");
    let game = load(&import(&path).unwrap(), Options::default());
    let names: Vec<_> = get::<Clips>(&game, "b_Hip_01").names().map(|name| name.as_str()).collect();
    assert_eq!(names, ["Survey", "Walk", "Run"]);
}

#[test]
fn a_pointer_moves_a_node_and_any_other_is_named() {
    let (mut json, binary) = animated("play_clip()", "translation", "LINEAR", &LINE);
    let pointing = |pointer: &str| json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    json["animations"][0]["channels"][0]["target"] = pointing("/nodes/0/translation");
    assert_eq!(path_of(&(json.clone(), binary.clone()))[3], 6.0);
    json["animations"][0]["channels"][1]["target"] = pointing("/materials/0/emissiveFactor");
    let mut game = Simulation::new(becs_std_behaviors::registry(), Options::default());
    let warning = game.load(&scene_of(&json, &binary).unwrap()).unwrap()[0].to_string();
    assert!(
        warning.contains("KHR_animation_pointer is played only") && warning.contains("emissiveFactor"),
        "{warning}"
    );
}

#[test]
fn many_nodes_can_share_their_keyframes() {
    let mut model = Builder::new();
    let input = model.accessor("SCALAR", &Vec::from_iter((0..300_u16).map(f32::from)));
    let output = model.accessor("VEC3", &[1.0; 900]);
    let channel =
        |_| json!({"sampler": 0, "target": {"node": model.add("nodes", json!({})), "path": "translation"}});
    let channels = Vec::from_iter((0..200).map(channel));
    model.add("animations", json!({"samplers": [{"input": input, "output": output}], "channels": channels}));
    assert_eq!(start_beside(&model, r#"(include: "m.glb")"#).world().query::<&Clips>().iter().count(), 200);
}
