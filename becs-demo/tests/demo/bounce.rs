//! The scene `bounce`.

use becs_core::Simulation;
use becs_core::glam::Vec3;
use becs_std_behaviors::{Collider, Position, Scale, Sound};

use crate::support::{active, open, play};

fn at(scene: &Simulation, name: &str) -> Vec3 {
    scene.world().get::<&Position>(scene.entity(name).unwrap()).unwrap().0
}

#[test]
fn a_ball_bounces_rolls_rests_and_flies_again_with_sounds() {
    let mut scene = open("bounce");
    let (mut story, mut sounds) = (Vec::new(), Vec::new());
    for _ in 0..900 {
        play(&mut scene, "", 1);
        story.extend(active(&scene, "lead"));
        let lead = scene.entity("lead");
        let own = scene.drain_events().filter(|event| event.sender() == lead);
        sounds.extend(own.filter_map(|event| Some(event.get::<Sound>()?.name.as_str())));

        for (at, collider, scale) in &mut scene.world().query::<(&Position, &Collider, &Scale)>() {
            let room = Vec3::new(11.0, 7.0, 0.0) - collider.radius * scale.0.x + 1e-4;
            let from_middle = (at.0 - Vec3::new(-4.0, 7.0, 0.0)).abs();
            assert!(from_middle.x <= room.x && from_middle.y <= room.y, "a ball is in the wall at {}", at.0);
        }
    }
    story.dedup();
    assert_eq!(story[..4], ["flying", "rolling", "resting", "flying"]);
    let first_flight = sounds.split(|&sound| sound == "pop").next().unwrap();
    assert!(first_flight.iter().filter(|&&sound| sound == "thud").count() >= 2, "{sounds:?}");
    assert!(first_flight.len() < sounds.len() && scene.report().skips.is_empty());
}

#[test]
fn the_gem_bobs_and_the_drone_hovers_with_its_rotor() {
    let mut scene = open("bounce");
    let (mut low, mut high, mut strayed) = (f32::MAX, f32::MIN, 0.0_f32);
    for _ in 0..360 {
        play(&mut scene, "", 1);
        (low, high) = (low.min(at(&scene, "gem").y), high.max(at(&scene, "gem").y));
        strayed = strayed.max((at(&scene, "drone") - Vec3::new(11.75, 10.0, 0.0)).abs().max_element());
        assert!((at(&scene, "rotor") - at(&scene, "drone")).abs_diff_eq(Vec3::Y * 0.75, 1e-5));
    }
    assert!((low - 1.4).abs() < 1e-5 && (high - 2.6).abs() < 1e-5, "from {low} to {high}");
    assert!((0.3..=2.2).contains(&strayed), "{strayed}");
}
