use std::f32::consts::FRAC_PI_2;

use becs_std_behaviors::{Blend, Sprite};

use crate::support::{error, get, leaves, load, play, run, solo};

fn frames(scene: &str, ticks: u32) -> Vec<u32> {
    let mut game = load(scene);
    let next = |_| {
        run(&mut game, 1);
        get::<Sprite>(&game, "it").frame
    };
    (0..ticks).map(next).collect()
}

#[test]
fn frames_loop_without_drift() {
    let scene =
        solo(r#""Sprite": ()"#, r#"update: [animate(frames: [4, 7, 5], seconds: 0.033, image: "run")]"#);
    assert_eq!(frames(&scene, 8), [4, 4, 7, 7, 5, 5, 4, 4]);
    let sprite = get::<Sprite>(&play(&scene, 6003), "it");
    assert_eq!((sprite.image.as_str(), sprite.frame), ("run", 7));
}

#[test]
fn frames_can_have_their_own_durations_play_once_and_restart() {
    let once = "update: [animate(frames: [1, 2], durations: [0.05, 0.016], repeat: false)]";
    let scene = solo(r#""Sprite": ()"#, &format!(r#"sequence: [({once}), (name: "after")]"#));
    assert_eq!(frames(&scene, 6), [1, 1, 1, 2, 2, 2]);
    assert_eq!([4, 5].map(|ticks| leaves(&play(&scene, ticks), "it")[0]), ["map", "after"]);

    let again = format!(r#"states: [(name: "a", {once}, on: [(after: 0.1, to: "a")])]"#);
    assert_eq!(frames(&solo(r#""Sprite": ()"#, &again), 10), [1, 1, 1, 2, 2, 2, 1, 1, 1, 2]);
}

#[test]
fn a_stride_follows_the_distance_really_moved() {
    // A quarter a tick, until the wall stops it at x = 1.5 although it keeps pushing.
    let scene = r#"(maps: {"m": (
            update: [set(field: "Velocity.x", to: 15), stride(frames: [1, 2, 3], distance: 0.4, rest: 9)],
            late_update: [integrate()])},
        entities: [
            (name: "it", maps: "m", components: {"Sprite": (), "Position": (0, 0), "Velocity": (0, 0),
                                                 "Collider": (size: (1, 1)), "Contacts": ()}),
            (components: {"Position": (4, 0), "Collider": (size: (4, 9), solid: true)})])"#;
    assert_eq!(frames(scene, 9), [9, 1, 2, 2, 3, 1, 1, 9, 9]);
}

#[test]
fn a_sprite_faces_its_way_and_keeps_it_at_rest() {
    for (speed, arguments, before, after) in [
        (-1, "", false, true),
        (1, "", true, false),
        (0, "", true, true),
        (1, "faces_left: true", false, true),
    ] {
        let components = format!(r#""Sprite": (mirrored: {before}), "Velocity": ({speed}, 5)"#);
        let game = play(&solo(&components, &format!("update: [mirror_sprite({arguments})]")), 1);
        assert_eq!(get::<Sprite>(&game, "it").mirrored, after, "{speed} {arguments}");
    }
}

#[test]
fn a_blend_space_reads_the_velocity_in_its_plane_and_facing() {
    let weights = |components: &str, arguments: &str| {
        let map = format!("update: [blend_space(samples: [(0, 0), (0, 4), (4, 0)], {arguments})]");
        let game = play(&solo(&format!(r#""Blend": (), {components}"#), &map), 1);
        let [still, ahead, right, ..] = get::<Blend>(&game, "it").weights;
        [still, ahead, right].map(|weight| (weight * 100.0).round())
    };
    assert_eq!(weights(r#""Velocity": (1, 0)"#, ""), [75.0, 0.0, 25.0]);
    assert_eq!(weights(r#""Velocity": (0, 9, -4)"#, "plane: xz"), [0.0, 100.0, 0.0]);
    assert_eq!(weights(r#""Velocity": (4, 0), "Angle": 0"#, "relative: true"), [0.0, 100.0, 0.0]);
    let facing_down = format!(r#""Velocity": (-4, 0), "Angle": -{FRAC_PI_2}"#);
    assert_eq!(weights(&facing_down, "relative: true"), [0.0, 0.0, 100.0]);
}

#[test]
fn bad_animations_are_refused() {
    let many = format!("blend_space([{}])", (0..17).map(|x| format!("({x}, 0),")).collect::<String>());
    for (call, cause) in [
        ("animate([])", "at least one frame"),
        ("animate(frames: [0], seconds: 0)", "`seconds`"),
        ("animate(frames: [0, 1], durations: [1, 0])", "`durations`"),
        ("animate(frames: [0, 1], durations: [1])", "2 `frames` and 1 `durations`"),
        ("stride([])", "at least one frame"),
        ("stride(frames: [0], distance: 0)", "`distance` must be more than 0"),
        ("blend_space([])", "1 to 16 `samples`, not 0"),
        (&many, "not 17"),
        ("blend_space([(0, 1), (2, 2), (-0.0, 1)])", "twice"),
    ] {
        let message = error(&solo("", &format!("update: [{call}]")));
        assert!(message.contains(cause), "{call}: {message}");
    }
}
