//! `--png` of models. The expected colors are worked out by hand.

use tiny_skia::Pixmap;

use super::*;

/// Seen from +z without perspective, on black, with 80 pixels to the unit.
pub(super) struct Picture(Pixmap);

impl Picture {
    /// With what the run said on standard error.
    pub fn with_warnings(model: &Builder, resources: &str, entities: &str) -> (Self, String) {
        let mut model = model.clone();
        let lens = json!({"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 4.5, "znear": 0, "zfar": 100}});
        let camera = model.add("cameras", lens);
        model.add("nodes", json!({"camera": camera, "translation": [0, 0, 50]}));
        let scene = format!(
            r#"(include: "m.glb", resources: {{"Camera": (size: (16, 9), background: "black"), {resources}}},
            maps: {{"label": (draw: [shape(color: "cyan")])}}, entities: [{entities}])"#
        );
        let sandbox = beside(&model, &scene);
        let warnings = sandbox.stderr(0, "run game.ron --ticks 1 --png out.png");
        (Self(Pixmap::load_png(sandbox.path("out.png")).unwrap()), warnings)
    }

    fn of(model: &Builder, resources: &str, entities: &str) -> Self {
        let (picture, warnings) = Self::with_warnings(model, resources, entities);
        assert_eq!(warnings, "");
        picture
    }

    #[track_caller]
    pub fn assert(&self, x: f32, y: f32, expected: u32) {
        let pixel = self.0.pixel((640.0 + 80.0 * x) as u32, (360.0 - 80.0 * y) as u32).unwrap();
        let found = [0, pixel.red(), pixel.green(), pixel.blue()];
        let is_near =
            found.into_iter().zip(expected.to_be_bytes()).all(|(one, other)| one.abs_diff(other) <= 2);
        assert!(is_near, "({x}, {y}) is {:06x}, not {expected:06x}", u32::from_be_bytes(found));
    }
}

pub(super) fn unlit(color: [f32; 4]) -> Json {
    json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "extensions": {"KHR_materials_unlit": {}}})
}

fn place(model: &mut Builder, material: Json, at: [f32; 3]) -> usize {
    let mesh = model.square(material);
    model.add("nodes", json!({"mesh": mesh, "translation": at}))
}

#[test]
fn colors_come_from_factors_textures_and_vertices() {
    let mut model = Builder::new();
    place(&mut model, unlit([0.5, 0.0, 1.0, 1.0]), [-6.0, 0.0, 0.0]);
    let (view, mut textured) = (model.view(&Builder::four_colors()), unlit([1.0; 4]));
    textured["pbrMetallicRoughness"]["baseColorTexture"] =
        model.texture(json!({"bufferView": view, "mimeType": "image/png"}));
    place(&mut model, textured.clone(), [-3.0, 0.0, 0.0]);
    textured["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": {"offset": [0.5, 0]}});
    place(&mut model, textured, [0.0, 0.0, 0.0]);
    let painted = place(&mut model, unlit([1.0; 4]), [3.0, 0.0, 0.0]);
    model.attributes(painted)["COLOR_0"] =
        model.accessor("VEC3", &[0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]).into();
    place(
        &mut model,
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0, 0.5, 0]}),
        [6.0, 0.0, 0.0],
    );

    let picture = Picture::of(&model, "", r#"(maps: "label", components: {"Position": (-6, 1, -9)})"#);
    // A half is 0xbc in sRGB.
    picture.assert(-6.0, 0.0, 0xbc00ff);
    picture.assert(-6.0, 0.75, 0x00ffff);
    for (x, y, color) in [
        (-3.5, 0.5, 0xff0000),
        (-2.5, 0.5, 0x00ff00),
        (-3.5, -0.5, 0x0000ff),
        (-0.5, 0.5, 0x00ff00),
        (0.5, 0.5, 0xff0000),
    ] {
        picture.assert(x, y, color);
    }
    picture.assert(3.0, 0.0, 0xbcff00);
    picture.assert(6.0, 0.0, 0x00bc00);
}

#[test]
fn the_nearer_hides_the_further_unless_it_is_clear_or_turned_away() {
    let mut model = Builder::new();
    let with = |mut material: Json, key: &str, value: Json| {
        material[key] = value;
        material
    };
    let red = |alpha| unlit([1.0, 0.0, 0.0, alpha]);
    let glass = place(&mut model, with(red(0.5), "alphaMode", "BLEND".into()), [-6.0, 0.0, 2.0]);
    place(&mut model, with(unlit([0.0, 1.0, 0.0, 0.5]), "alphaMode", "BLEND".into()), [-6.0, 1.5, 1.0]);
    place(&mut model, with(red(0.4), "alphaMode", "MASK".into()), [-3.0, 0.0, 1.0]);
    place(&mut model, red(0.4), [0.0, 0.0, 1.0]);
    for (x, material) in [(3.0, red(1.0)), (6.0, with(red(1.0), "doubleSided", true.into()))] {
        let turned = place(&mut model, material, [x, 0.0, 1.0]);
        model.json["nodes"][turned]["rotation"] = json!([0, 1, 0, 0]);
    }
    let (mirrored, wall) = (
        place(&mut model, red(1.0), [0.0, 3.0, 1.0]),
        place(&mut model, unlit([0.0, 0.0, 1.0, 1.0]), [0.0; 3]),
    );
    model.json["nodes"][mirrored]["scale"] = json!([-1, 1, 1]);
    model.json["nodes"][wall]["scale"] = json!([99, 99, 1]);
    model.add("nodes", json!({"name": "ghost", "mesh": 3, "translation": [0, -3, 1]}));
    model.add("nodes", json!({"mesh": glass, "translation": [3, -3, 1], "extensions": {"KHR_node_visibility": {"visible": false}}}));

    let picture = Picture::of(&model, "", r#"(name: "ghost", components: {"Opacity": 0.5})"#);
    // On the diagonal, where a point in both triangles would be blended twice.
    (0..40).for_each(|step| picture.assert(-6.9 + step as f32 / 80.0, -0.9 + step as f32 / 80.0, 0x800080));
    picture.assert(-6.0, 0.75, 0x804040);
    for (x, y, color) in [
        (-3, 0, 0x0000ff),
        (0, 0, 0xff0000),
        (3, 0, 0x0000ff),
        (6, 0, 0xff0000),
        (0, 3, 0xff0000),
        (0, -3, 0x800080),
        (3, -3, 0x0000ff),
    ] {
        picture.assert(x as f32, y as f32, color);
    }
}

fn wall() -> Builder {
    let mut model = Builder::new();
    place(&mut model, json!({}), [0.0; 3]);
    model.json["nodes"][0]["scale"] = json!([8, 8, 1]);
    model
}

#[test]
fn the_sun_lights_by_the_normal_and_casts_shadows() {
    let mut model = wall();
    let tilted = place(&mut model, json!({}), [3.0, 0.0, 4.0]);
    model.attributes(tilted)["NORMAL"] = model.accessor("VEC3", [[0.6, 0.0, 0.8]; 4].as_flattened()).into();
    let sun = |shadows| {
        format!(
            r#""Lighting": (sun: (3, 0, 4), sun_color: "white", shadows: {shadows}, sky_color: "blue", ground_color: "black")"#
        )
    };
    // The wall gets 0.8 of the sun, and half of the sky.
    let picture = Picture::of(&model, &sun(true), "");
    [(3.0, 0xffffff), (0.9, 0x0000bc), (-0.9, 0x0000bc), (-1.1, 0xe7e7ff), (1.1, 0xe7e7ff)]
        .into_iter()
        .for_each(|(x, color)| picture.assert(x, 0.0, color));
    Picture::of(&model, &sun(false), "").assert(0.0, 0.0, 0xe7e7ff);
}

#[test]
fn a_models_own_lights_fall_off_and_its_sun_replaces_ours() {
    let (mut model, pi) = (wall(), std::f32::consts::PI);
    model.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "point", "color": [1, 0, 0], "intensity": 2.0 * pi * 683.0},
        {"type": "spot", "color": [0, 1, 0], "intensity": 2.0 * pi, "spot": {"innerConeAngle": 0.2, "outerConeAngle": 0.3}},
        {"type": "directional", "color": [0, 0, 1], "intensity": pi / 2.0},
    ]}});
    (0..3).for_each(|light| {
        _ = model.add(
            "nodes",
            json!({"translation": [0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": light}}}),
        )
    });
    let picture = Picture::of(&model, r#""Lighting": (sky_color: "black", ground_color: "black")"#, "");
    picture.assert(0.0, 0.0, 0xbcbcbc);
    // At a distance of 2.5 and a cosine of 0.8, outside the cone.
    picture.assert(1.5, 0.0, 0x8a00bc);
}

#[test]
fn a_floor_that_reaches_behind_the_camera_ends_at_the_horizon() {
    let mut model = Builder::new();
    place(&mut model, unlit([0.0, 1.0, 0.0, 1.0]), [0.0, -1.0, 0.0]);
    model.json["nodes"][0]["rotation"] = json!([-1, 0, 0, 1]);
    model.json["nodes"][0]["scale"] = json!([500, 500, 1]);
    let picture = Picture::of(&model, r#""Camera3d": (eye: (0, 0, 5), center: (0, 0, 0))"#, "");
    [(-7.9, -4.4, 0x00ff00), (7.9, -0.1, 0x00ff00), (0.0, 0.1, 0), (7.9, 4.4, 0)]
        .into_iter()
        .for_each(|(x, y, color)| picture.assert(x, y, color));
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_every_model_with_meshes_is_drawn() {
    let sandbox = Sandbox::new();
    for path in samples() {
        let output = sandbox.command("run --ticks 1 --png out.png").arg(&path).output().unwrap();
        let (warnings, picture) =
            (String::from_utf8(output.stderr).unwrap(), Pixmap::load_png(sandbox.path("out.png")).unwrap());
        let background = becs_std_behaviors::Camera::default().background.to_bytes();
        let drawn = picture
            .pixels()
            .iter()
            .filter(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()] != background)
            .count();
        // Its buffer is not among the data.
        let is_partial = path.ends_with("PalmTree.gltf");
        assert_eq!(warnings.contains("cannot read"), is_partial, "{warnings}");
        assert_eq!(warnings.is_empty(), !is_partial, "{warnings}");
        assert_eq!(
            drawn > 5000,
            parts(&path).0["meshes"].is_array() && !is_partial,
            "{path:?} has {drawn} pixels"
        );
    }
}
