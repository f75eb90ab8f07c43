//! Tiles' frames and edges, and cones of sight.

use std::f32::consts::FRAC_PI_2;

use becs_core::Simulation;
use becs_std_behaviors::{DrawList, Drawn, Figure};
use glam::Vec2;

use crate::support::{error, play, run, solo};

fn laid(rows: &str, draw: &str, components: &str) -> Simulation {
    let scene = format!(
        r##"(resources: {{"Images": {{"three": (palette: {{}}, frames: [["."], ["."], ["."]])}}}},
            maps: {{"m": (draw: [{draw}], enter: [board(rows: [{rows}], legend: {{
                ".": (), "#": (solid: true), "g": (image: "three"), "~": (image: "three", frame_rate: 2),
                "e": (edge: "three"), "E": (edge: "three", solid: true),
            }})])}},
            entities: [(maps: "m", components: {{{components}}})])"##
    );
    play(&scene, 1)
}

fn drawn(game: &mut Simulation) -> Vec<Drawn> {
    DrawList::of(game, 1.0).unwrap().items.clone()
}

#[test]
fn cells_pick_their_own_frames_and_play_them_at_their_rate() {
    let mut game = laid(&format!(r#""{}", "{}""#, "~".repeat(20), "g".repeat(20)), "tiles()", "");
    let frames = |game: &mut Simulation| {
        Vec::from_iter(drawn(game).iter().map(|item| match item.figure {
            Figure::Image { frame, .. } => frame,
            other => panic!("{other:?}"),
        }))
    };
    let before = frames(&mut game);
    assert!((0..3).all(|frame| before[..20].contains(&frame)));
    run(&mut game, 40);
    let after = frames(&mut game);
    assert_eq!(after[..20], before[..20]);
    assert_eq!(after[20..], Vec::from_iter(before[20..].iter().map(|frame| (frame + 1) % 3)));
}

#[test]
fn edges_face_other_ground_and_not_their_like_or_the_outside() {
    let edges = drawn(&mut laid(r#""...", ".eE", "...""#, "tiles()", ""));
    let faces = edges.iter().map(|edge| {
        (edge.center.x as i32, Vec2::from_angle(edge.angle + FRAC_PI_2).round().as_ivec2().to_array())
    });
    assert_eq!(Vec::from_iter(faces), [(1, [0, 1]), (1, [-1, 0]), (1, [0, -1]), (2, [0, 1]), (2, [0, -1])]);
}

#[test]
fn a_cone_fills_its_view_up_to_the_walls() {
    let rows = r##""....", "#...", "....", "....""##;
    let facing_up = r#""Position": (0.5, 0), "Angle": 1.5708, "Scale": (3, 3, 3)"#;
    let slices = drawn(&mut laid(rows, "cone(within: 3, view: 1)", facing_up));
    let (eye, mut turns) = (Vec2::new(0.5, 0.0), Vec::new());
    for slice in &slices {
        let half = Vec2::from_angle(slice.angle) * slice.size.x / 2.0;
        let (tip, end) = (slice.center + half, slice.center - half);
        let shortfall = if end.x < eye.x { 1.5 - end.y } else { 3.0 - end.distance(eye) };
        assert!(tip.distance(eye) < 1e-4 && shortfall.abs() < 1e-4, "from {tip} to {end}");
        turns.push(Vec2::Y.angle_to(end - eye));
    }
    assert_eq!(turns.len(), 20);
    assert!((turns[0] + 0.475).abs() < 1e-3 && (turns[19] - 0.475).abs() < 1e-3);
}

#[test]
fn a_cone_along_an_axis_stops_and_a_vast_one_is_harmless() {
    let reach = |call| drawn(&mut laid(r##""#..#""##, call, r#""Position": (0, 0)"#))[0].size.x;
    assert_eq!([reach("cone(view: 0.01)"), reach("cone(view: 0.01, within: 1e30)")], [2.5; 2]);
}

#[test]
fn bad_cones_and_rates_are_refused() {
    for (map, cause) in [
        ("draw: [cone(view: 90)]", "more than a turn"),
        ("draw: [cone(within: 0)]", "`within` must be more than 0"),
        (r#"enter: [board(legend: {"~": (frame_rate: -1)})]"#, "`frame_rate`"),
    ] {
        let error = error(&solo("", map));
        assert!(error.contains(cause), "{error}");
    }
}
