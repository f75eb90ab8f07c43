use eframe::egui::{Mesh, Rect, Shape, vec2};

use super::*;

/// The view is 16 by 8.
fn drawing(calls: &str, entity: &str) -> Window {
    Window::of(&format!(
        r#"(resources: {{"Camera": (size: (16, 8)),
                "Images": {{"i": (palette: {{"r": "red"}}, frames: [["r.", "rr"]])}}}},
            maps: {{"m": (draw: [{calls}])}}, entities: [(maps: "m", {entity})])"#
    ))
}

fn meshes(window: &Window) -> Vec<&Mesh> {
    let shapes = window.harness.output().shapes.iter();
    shapes
        .filter_map(|clipped| if let Shape::Mesh(mesh) = &clipped.shape { Some(&**mesh) } else { None })
        .collect()
}

/// The lower left and upper right corners of all that is drawn, in the world.
fn extent(window: &Window) -> [Vec2; 2] {
    let bounds = meshes(window).iter().fold(Rect::NOTHING, |all, mesh| all.union(mesh.calc_bounds()));
    [bounds.left_bottom(), bounds.right_top()].map(|corner| window.view().to_world(corner))
}

#[test]
fn every_figure_fills_its_box() {
    for call in [
        "shape(size: (4, 2))",
        "shape(size: (2, 4), angle: 1.5708)",
        "shape(size: (4, 2), corner: 5)",
        "shape(form: circle, size: (4, 2))",
        "shape(form: circle, size: (3.5, 1.5), outline: 0.5)",
        "shape(form: triangle, size: (4, 2))",
        r#"sprite(image: "i", height: 2, copies: (2, 1))"#,
    ] {
        let [low, high] = extent(&drawing(call, r#"components: {"Position": (3, 1)}"#));
        assert!(
            low.abs_diff_eq(Vec2::new(1.0, 0.0), 0.05) && high.abs_diff_eq(Vec2::new(5.0, 2.0), 0.05),
            "{call}"
        );
    }
}

#[test]
fn text_lies_on_its_side_and_an_image_can_be_mirrored() {
    let [low, high] = extent(&drawing(r#"text(text: "Hi", size: 2, align: left)"#, ""));
    assert!(low.x > -0.1 && (1.0..3.0).contains(&high.x) && low.y < -0.5 && high.y > 0.5);
    for (mirrored, side) in [(false, -1.0), (true, 1.0)] {
        let window = drawing(
            "sprite(height: 2)",
            &format!(r#"components: {{"Sprite": (image: "i", mirrored: {mirrored})}}"#),
        );
        let first_texel = meshes(&window)[0].vertices.iter().find(|vertex| vertex.uv == Pos2::ZERO).unwrap();
        assert!(window.view().to_world(first_texel.pos).abs_diff_eq(Vec2::new(side, 1.0), 1e-3));
    }
}

#[test]
fn a_crowd_is_one_mesh_with_a_quad_for_each_small_shape_in_view() {
    let calls = "shape(size: 0.01), shape(form: circle, size: 0.1), shape(offset: (100, 0))";
    let window = drawing(calls, "count: 1000");
    assert_eq!(Vec::from_iter(meshes(&window).iter().map(|mesh| mesh.vertices.len())), [8000]);
}

#[test]
fn a_speck_is_one_faint_pixel_on_any_screen() {
    let mut window = drawing("shape(size: 0.003)", "");
    for pixels_per_point in [1.0, 2.0] {
        window.harness.set_pixels_per_point(pixels_per_point).run_steps(2);
        let (speck, side) = (meshes(&window)[0], 0.003 * window.view().points_per_unit() * pixels_per_point);
        assert!((speck.calc_bounds().size() * pixels_per_point - vec2(1.0, 1.0)).length() < 0.01);
        assert_eq!(speck.vertices[0].color.a(), (255.0 * side * side).round() as u8);
    }
}

#[test]
fn absurd_figures_do_no_harm() {
    let long = "W".repeat(500);
    let calls = format!(
        r#"shape(size: 1e30, corner: 1e29), shape(form: circle, size: 1e9, outline: 1e20), shape(size: 1e-9, outline: 1),
        shape(form: triangle, size: 1e-30), text(text: "\u{{0}}\n\n☃", size: 1e20), sprite(image: "i", height: 1e25),
        shape(form: circle, size: 5000), shape(form: triangle, size: (9000, 3)), text(text: " "), text(text: "{long}", size: 9)"#
    );
    let window = drawing(&calls, r#"components: {"Angle": 1}"#);
    let meshes = meshes(&window);
    assert_eq!(meshes.len(), 2);
    assert!(
        meshes
            .iter()
            .all(|mesh| mesh.is_valid() && mesh.vertices.iter().all(|vertex| vertex.pos.is_finite()))
    );
}
