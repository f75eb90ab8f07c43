use std::f32::consts::{FRAC_PI_2, PI};

use becs_core::{Data, Simulation};
use becs_std_behaviors::{Camera, Color, DrawList, Drawn, Figure, Images};
use glam::{Vec2, vec2};

use crate::support::{error, load, load_warned, play, run, solo};

fn items(game: &mut Simulation, fraction: f32) -> Vec<Drawn> {
    DrawList::of(game, fraction).unwrap().items.clone()
}

fn drawn(components: &str, calls: &str) -> Vec<Drawn> {
    items(&mut play(&solo(components, &format!("draw: [{calls}]")), 1), 1.0)
}

fn with_resources(resources: &str, scene: &str) -> String {
    format!("(resources: {{{resources}}}, {}", &scene[1..])
}

#[track_caller]
fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}

#[test]
fn colors_are_written_as_in_css_or_as_numbers() {
    for (written, bytes) in [
        (r#""tomato""#, [255, 99, 71, 255]),
        (r##""#f80""##, [255, 136, 0, 255]),
        (r##""#01020380""##, [1, 2, 3, 128]),
        (r#""hsl(120 100% 50%)""#, [0, 255, 0, 255]),
        ("(1, 0.2, 0)", [255, 51, 0, 255]),
        ("(2, -1, 0, 0.4)", [255, 0, 0, 102]),
    ] {
        let color: Color = Data::from_ron(written).unwrap().parse().unwrap();
        assert_eq!(color.to_bytes(), bytes, "{written}");
        assert_eq!(Data::of(&color).unwrap().parse::<Color>().unwrap(), color);
    }
}

#[test]
fn a_shape_takes_on_its_entitys_pose_tint_and_opacity() {
    let components = format!(
        r#""Position": (10, 5), "Angle": {FRAC_PI_2}, "Scale": (2, 3, 1), "Opacity": 0.4, "Tint": (1, 0.5, 0)"#
    );
    let calls = "shape(size: (4, 1), offset: (1, 0), corner: 0.25, color: (1, 0.4, 1)),
                 shape(form: circle, offset: (1, 0), upright: true)";
    let [turned, upright] = drawn(&components, calls)[..] else { panic!("two figures are drawn") };
    assert_near(turned.center, vec2(10.0, 7.0));
    assert_eq!((turned.size, turned.angle, turned.color), (vec2(8.0, 3.0), FRAC_PI_2, [255, 51, 0, 102]));
    assert_eq!(turned.figure, Figure::Rectangle { corner: 0.5, outline: 0.0 });
    assert_eq!((upright.center, upright.angle), (vec2(12.0, 5.0), 0.0));
}

#[test]
fn what_cannot_be_seen_is_left_out() {
    assert_eq!(drawn("", "shape()").len(), 1);
    assert_eq!(drawn(r#""Opacity": 0"#, "shape()"), []);
    assert_eq!(drawn(r#""Scale": (0, 1, 1)"#, "shape()"), []);
    assert_eq!(drawn(r#""Scale": (1e38, 1, 1)"#, "shape(size: 1e38)"), []);
}

#[test]
fn a_host_can_ask_for_only_what_it_shows() {
    let scene = r#"(resources: {"Camera": (center: (100, 0), zoom: 2)},
        maps: {"m": (draw: [
            shape(), shape(offset: (8, 0)), shape(offset: (0, -8)), text(text: "far", offset: (50, 0)),
            shape(offset: (0, 12), size: (20, 1), angle: 1.57), shape(offset: (-9, 0), outline: 9),
        ])},
        entities: [(components: {"Position": (100, 0)}, maps: "m"), (components: {"Pinned": ()}, maps: "m")])"#;
    let mut game = Simulation::new(becs_std_behaviors::registry(), becs_core::Options::default());
    game.load(&becs_core::Scene::from_ron(scene).unwrap()).unwrap();
    game.tick().unwrap();
    let all = items(&mut game, 1.0);
    let shown = DrawList::within(&mut game, 1.0, (Vec2::splat(-10.0), Vec2::splat(10.0))).unwrap();
    assert_eq!(shown.items, [&all[..1], &all[3..]].concat());
    assert_eq!(items(&mut game, 1.0), all);
}

#[test]
fn items_go_by_pinning_layer_depth_entity_and_written_order() {
    let order = |camera: &str| {
        let scene = r#"(maps: {"m": (draw: [shape()]), "two": (draw: [shape(size: 2), shape(size: 3), shape(size: 4, layer: -1)])},
            entities: [
                (components: {"Position": (1, 0), "Pinned": (), "Layer": -9}, maps: "m"),
                (components: {"Position": (2, 0), "Layer": 1}, maps: "m"),
                (components: {"Position": (3, 1, 1)}, maps: "m"),
                (components: {"Position": (4, 0)}, maps: "two"),
                (components: {"Position": (5, 0), "Angle": 0}, maps: "m"),
            ])"#;
        let items = items(&mut play(&with_resources(camera, scene), 1), 1.0);
        items.iter().map(|item| (item.center.x * 10.0 + item.size.x) as i32).collect::<Vec<_>>()
    };
    assert_eq!(order(""), [44, 42, 43, 51, 31, 21, 11]);
    assert_eq!(order(r#""Camera": (depth: y)"#), [44, 31, 42, 43, 51, 21, 11]);
}

#[test]
fn a_frame_lies_between_the_last_two_ticks_and_leaves_the_game_alone() {
    let map = r#"update: [add(field: "Position.x", amount: 2), add(field: "Scale.y", amount: 1), camera_follow(lag: 0)],
                 draw: [shape()]"#;
    let scene = solo(r#""Position": (0, 0), "Scale": (1, 1, 1)"#, map);
    let mut game = load(&scene);
    run(&mut game, 1);
    assert_eq!(items(&mut game, 0.0)[0].center.x, 2.0, "nothing is remembered before the first frame");
    run(&mut game, 2);
    for (fraction, x, height) in [(0.0, 4.0, 3.0), (0.25, 4.5, 3.25), (1.0, 6.0, 4.0)] {
        let list = DrawList::of(&mut game, fraction).unwrap();
        assert_eq!(list.items.len(), 1);
        assert_eq!((list.items[0].center.x, list.items[0].size.y, list.camera.center.x), (x, height, x));
    }
    assert_eq!(game.hash(), play(&scene, 3).hash());
}

#[test]
fn an_angle_turns_the_short_way_and_a_teleport_is_not_seen_on_its_way() {
    let halfway = |call: &str| {
        let mut game =
            load(&solo(r#""Position": (0, 0), "Angle": 3"#, &format!("update: [{call}], draw: [shape()]")));
        items(&mut game, 1.0);
        run(&mut game, 1);
        items(&mut game, 0.5)[0]
    };
    assert!((halfway(r#"set(field: "Angle", to: -3)"#).angle.abs() - PI).abs() < 1e-5);
    assert_eq!(halfway(r#"set(field: "Position.x", to: 6)"#).center.x, 3.0);
    assert_eq!(halfway(r#"set(field: "Position.x", to: 30)"#).center.x, 30.0);
}

const FLAG: &str = r#""Images": {"flag": (palette: {"r": "red", "é": "blue"}, frames: [["ré.r", "r  r"], ["rrrr", "...."]])}"#;

#[test]
fn a_sprite_shows_a_frame_of_an_image_from_the_scene() {
    let components = r#""Sprite": (image: "flag", frame: 3, mirrored: true)"#;
    let map =
        r#"draw: [sprite(height: 3), sprite(image: "flag", copies: (2, 1)), sprite("missing"), sprite("")]"#;
    let (mut game, warnings) = load_warned(&with_resources(FLAG, &solo(components, map)));
    assert_eq!(warnings.len(), 1);
    run(&mut game, 1);
    let list = DrawList::of(&mut game, 1.0).unwrap();
    let [own, left, right, missing] = list.items[..] else { panic!("{:?}", list.items) };
    assert_eq!((own.figure, own.size), (Figure::Image { image: 0, frame: 1 }, vec2(-6.0, 3.0)));
    assert_eq!(
        (left.figure, left.center.x, right.center.x),
        (Figure::Image { image: 0, frame: 0 }, -1.0, 1.0)
    );
    assert_eq!(missing.color, [255, 0, 255, 255]);

    let (red, blue, clear) = ([255, 0, 0, 255], [0, 0, 255, 255], [0; 4]);
    let again: Images = Data::from_json(&Data::of(&list.images).unwrap().to_json()).unwrap().parse().unwrap();
    for images in [&list.images, &again] {
        assert_eq!(images.all()[0].1.frames()[0], [red, blue, clear, red, red, clear, clear, red]);
    }
}

#[test]
fn text_shows_the_present_value_of_fields() {
    let map = r#"update: [add(field: "Sprite.frame", amount: 2)], draw: [
        text(text: "{} #{} at {} ({})", decimals: 1,
             values: [field("Sprite.image"), field("Sprite.frame"), field("Position"), field("Sprite.mirrored")]),
        text("plain {}"),
    ]"#;
    let mut game = play(&solo(r#""Sprite": (image: "{}"), "Position": (-1.26, -0.01)"#, map), 3);
    let list = DrawList::of(&mut game, 1.0).unwrap();
    let texts = list.items.iter().map(|item| match item.figure {
        Figure::Text { span, .. } => list.text(span),
        other => panic!("{other:?}"),
    });
    assert_eq!(texts.collect::<Vec<_>>(), ["{} #6 at -1.3, 0.0 (false)", "plain {}"]);
}

#[test]
fn a_bar_fills_from_the_left_and_never_overflows() {
    let filled = |arguments: &str| {
        drawn("", &format!("bar(size: (8, 1), {arguments})")).get(1).map(|part| (part.center.x, part.size.x))
    };
    assert_eq!(filled("value: 5, full: 20"), Some((-3.0, 2.0)));
    assert_eq!(filled("value: 50, full: 20"), Some((0.0, 8.0)));
    assert_eq!(filled("value: 0, full: 0"), None);
}

#[test]
fn a_line_reaches_the_target() {
    let scene = r#"(maps: {"m": (target: named("end"), draw: [line(width: 0.5)])}, entities: [
        (components: {"Position": (1, 1), "Scale": (9, 9, 9), "Angle": 1}, maps: "m"),
        (name: "end", components: {"Position": (4, 5)})])"#;
    let line = items(&mut play(scene, 1), 1.0)[0];
    assert_eq!((line.center, line.size), (vec2(2.5, 3.0), vec2(5.0, 0.5)));
    assert_near(Vec2::from_angle(line.angle), vec2(0.6, 0.8));
}

#[test]
fn the_camera_halves_its_distance_in_each_lag_and_keeps_to_its_bounds() {
    let center = |arguments: &str, ticks| {
        let scene = solo(r#""Position": (8, -4)"#, &format!("late_update: [camera_follow({arguments})]"));
        play(&scene, ticks).resources().get::<Camera>().unwrap().center
    };
    assert_near(center("lag: 0.1", 6), vec2(4.0, -2.0));
    assert_near(center("lag: 0.1", 12), vec2(6.0, -3.0));
    assert_near(center("lag: 0, slack: (3, 9), offset: (1, 0)", 2), vec2(6.0, 0.0));
    // The view is 32 by 18: it has 4 to spare on the right, and is higher than the area.
    assert_near(center("lag: 0, min: (-20, 0), max: (20, 2)", 1), vec2(4.0, 1.0));
}

#[test]
fn bad_drawings_are_refused() {
    for (call, cause) in [
        (r#"shape(color: "tomatoe")"#, "expected a color"),
        ("shape(color: (1, 1))", "expected a color"),
        ("shape(color: (1, 1, 1, 1, 1))", "a list of 4"),
        ("shape(size: -1)", "`size` cannot be negative"),
        (r#"shape(size: "big")"#, "a size is one number"),
        (r#"text(text: "{}", values: [1, 2])"#, "the text has 1"),
        ("bar(value: true)", "`value` is a number"),
        ("camera_follow(min: (1, 1), max: (0, 0))", "`min.x` (1) is more than `max.x` (0)"),
        ("camera_follow(min: (1, 1))", "both `min` and `max`"),
        ("camera_follow()", "may only look"),
    ] {
        let message = error(&solo("", &format!("draw: [{call}]")));
        assert!(message.contains(cause), "{call}: {message}");
    }
    for (resource, cause) in [
        (r#""Camera": (size: (0, 9))"#, "`size` must be more than 0"),
        (r#""Images": {"a": (palette: {}, frames: [])}"#, "at least one frame"),
        (r#""Images": {"a": (palette: {}, frames: [[]])}"#, "not 0 by 0"),
        (r#""Images": {"a": (palette: {}, frames: [["..", "."]])}"#, "frame 0: row 1 has 1 pixels"),
        (r#""Images": {"a": (palette: {}, frames: [["."], []])}"#, "frame 1: it has 0 rows"),
        (r#""Images": {"a": (palette: {}, frames: [["x"]])}"#, "'x' in row 0 is not in the palette"),
    ] {
        let message = error(&format!("(resources: {{{resource}}})"));
        assert!(message.contains(cause), "{resource}: {message}");
    }
}

#[test]
fn a_misspelt_image_is_a_warning_wherever_it_is_named() {
    for (components, map) in [
        (r#""Sprite": (image: "flga")"#, ""),
        ("", r#"draw: [sprite("flga")]"#),
        (r#""Sprite": ()"#, r#"update: [animate(frames: [0], image: "flga")]"#),
        (r#""Sprite": (), "Position": (0, 0)"#, r#"update: [stride(frames: [0], image: "flga")]"#),
        ("", r#"enter: [board(rows: ["."], legend: {".": (image: "flag", edge: "flga")})]"#),
    ] {
        let scene = with_resources(FLAG, &solo(components, map));
        let column = scene[..scene.find("\"flga").unwrap()].chars().count() + 1;
        let expected = format!("<text>:1:{column}: the scene has no image `flga`; did you mean `flag`?");
        let warnings = load_warned(&scene).1;
        assert_eq!(Vec::from_iter(warnings.iter().filter_map(|warning| warning.lines().next())), [expected]);
        // With no images at all, the host has its own.
        assert_eq!(load_warned(&solo(components, map)).1, [""; 0]);
    }
}
