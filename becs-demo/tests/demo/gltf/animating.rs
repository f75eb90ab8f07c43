//! Animations of whole models.

use becs_std_behaviors::{Animator, Scale};

use super::*;
use crate::story::Story;
use crate::support::{active, play};

/// At 4 ticks a second, with `map` on a node of the rig.
fn rigged(node: &str, components: &str, map: &str) -> Sandbox {
    let entity = format!(r#"(name: "{node}", maps: "m", components: {{{components}}})"#);
    beside(
        &Builder::rig(),
        &format!(r#"(include: "m.glb", tick_rate: 4, maps: {{"m": ({map})}}, entities: [{entity}])"#),
    )
}

fn story(node: &str, components: &str, map: &str) -> Story {
    Story::of(&import(&rigged(node, components, map).path("game.ron")).unwrap(), "")
}

#[test]
fn one_call_moves_the_bones_below_a_node_or_of_its_skin() {
    for node in ["body", "skin"] {
        let map = r#"states: [(name: "on", update: [play_animation("right")], on: [(done: "self", to: "over")]), (name: "over")]"#;
        let mut story = story(node, r#""Animator": ()"#, map);
        let (_, xs) = story.watch(12, |story| story.at("bone").x);
        assert_eq!((xs, story.active(node)), (vec![0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0], vec!["over"]));
    }
}

#[test]
fn it_repeats_runs_backwards_and_needs_no_animator_given() {
    let xs = |call: &str| {
        story("body", "", &format!("update: [{call}]")).until(1).watch(6, |story| story.at("bone").x).1
    };
    assert_eq!(xs(r#"play_animation(name: "right", speed: 3, repeat: true)"#), [3.0, 0.5, 2.0, 3.5, 1.0]);
    assert_eq!(xs("play_animation(speed: -2)"), [2.0, 1.0, 0.0]);
}

#[test]
fn a_new_animation_fades_in_and_what_it_does_not_move_goes_back_to_rest() {
    let map = r#"states: [(name: "a", update: [play_animation("grow")], on: [(after: 2, to: "b")]),
        (name: "b", update: [play_animation(name: "up", fade: 1)])]"#;
    let mut story = story("body", "", map);
    let (_, poses) = story.until(7).watch(14, |story| {
        [story.get::<Scale>("bone").0.x, story.at("bone").y].map(|value| (value * 1e3).round() / 1e3)
    });
    // The weight of `up` and its own height both grow by quarters.
    assert_eq!(poses, [[3.0, 0.0], [2.5, 0.125], [2.0, 0.5], [1.5, 1.125], [1.0, 2.0]]);
}

#[test]
fn a_fade_outlasts_a_short_animation() {
    let map = r#"states: [(name: "a", update: [play_animation("grow")], on: [(after: 1, to: "b")]),
        (name: "b", update: [play_animation(name: "up", speed: 9, fade: 2)])]"#;
    assert_eq!(story("body", "", map).until(20).at("bone").y, 2.0);
}

#[test]
fn a_blend_space_mixes_animations_that_keep_in_step() {
    let map = r#"update: [blend_space([(0, 0), (4, 0)]), blend_animations(["right", "up"])]"#;
    let mut story = story("body", r#""Velocity": (2, 0), "Blend": ()"#, map);
    // Half of each makes a cycle of a second and a half, and this is its middle.
    assert!(story.until(3).at("bone").abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 1e-6), "{}", story.at("bone"));
}

#[test]
fn changing_on_every_tick_keeps_the_weights_whole() {
    let call = r#"play_animation(name: expr("if(round(time * 4) % 2 == 0, 'up', 'right')"), fade: 100)"#;
    let mut story = story("body", "", &format!("update: [{call}]"));
    let layers = story.until(40).get::<Animator>("body").layers().to_vec();
    assert_eq!(layers.len(), Animator::MAX_LAYERS);
    assert!((layers.iter().map(|layer| layer.weight).sum::<f32>() - 1.0).abs() < 1e-6);
}

#[test]
fn a_misspelt_animation_is_a_warning_and_fails() {
    let map = r#"states: [(update: [play_animation("rigth")], on: [(failed: "self", to: "lost")]), (name: "lost")]"#;
    let mut game = Simulation::new(becs_std_behaviors::registry(), Options::default());
    let warnings = game.load(&import(&rigged("body", "", map).path("game.ron")).unwrap()).unwrap();
    assert_eq!(
        (warnings[0].message(), warnings[0].suggestion()),
        ("the scene has no animation `rigth`", Some("right"))
    );
    play(&mut game, "", 2);
    assert_eq!(active(&game, "body"), ["lost"]);
}

#[test]
fn a_name_finds_the_one_that_blender_has_numbered() {
    let mut rig = Builder::rig();
    rig.json["animations"][1]["name"] = "up.001".into();
    let scene = r#"(include: "m.glb", maps: {"m": (update: [play_animation("up")])}, entities: [(name: "body", maps: "m")])"#;
    let mut game = start_beside(&rig, scene);
    play(&mut game, "", 30);
    assert_at(&game, "bone", [0.0, 1.0, 0.0]);
}

#[test]
fn a_save_goes_on_with_its_animations() {
    let sandbox = rigged("body", "", r#"update: [play_animation(name: "right", repeat: true)]"#);
    sandbox.becs("run game.ron --ticks 3 --save game.save");
    assert_eq!(sandbox.hash("run game.save --ticks 4 --self-test"), sandbox.hash("run game.ron --ticks 7"));
}

#[test]
#[ignore = "needs the public data in BECS_TEST_DATA"]
fn public_data_one_call_walks_the_fox_as_a_call_on_each_bone_does() {
    let (sandbox, fox) = (Sandbox::new(), public_data("gltf/Fox/Fox.glb"));
    std::fs::copy(&fox, sandbox.path("Fox.glb")).unwrap();
    let nodes = import(&fox).unwrap().entities;
    let bones = Vec::from_iter(
        nodes
            .iter()
            .filter(|node| node.components.get("Clips").is_some())
            .map(|node| node.name.as_ref().unwrap().as_str()),
    );
    let walk = |call: &str, names: &[&str]| {
        let entities = String::from_iter(names.iter().map(|name| format!(r#"(name: "{name}", maps: "m"),"#)));
        sandbox.write(
            "game.ron",
            format!(
                r#"(include: "Fox.glb", maps: {{"m": (update: [{call}("Walk")])}}, entities: [{entities}])"#
            ),
        );
        let mut game = load(&import(&sandbox.path("game.ron")).unwrap(), Options::default());
        play(&mut game, "", 20);
        Vec::from_iter(bones.iter().map(|bone| get::<Position>(&game, bone).0))
    };
    let expected = walk("play_clip", &bones);
    for node in ["root", "fox"] {
        assert!(
            walk("play_animation", &[node])
                .iter()
                .zip(&expected)
                .all(|(one, other)| one.abs_diff_eq(*other, 1e-3)),
            "{node}"
        );
    }
    assert_eq!(bones.len(), 20);
}
