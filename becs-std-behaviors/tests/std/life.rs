//! Health, age and lifetime.

use becs_std_behaviors::{Age, Health};

use crate::support::{assert_refused, get, play, solo};

#[test]
fn age_counts_seconds_and_can_start_again() {
    for (call, expected) in [("age()", 1.75), ("age(period: 1)", 0.75)] {
        let game = play(&solo(r#""Age": 0.25"#, &format!("update: [{call}]")), 90);
        assert!((get::<Age>(&game, "it").0 - expected).abs() < 1e-4, "{call}");
    }
    assert_refused("", &[("update: [age(0)]", "more than 0")]);
}

#[test]
fn healing_stops_at_the_entitys_own_maximum() {
    let scene = solo(r#""Health": (current: 1, max: 8)"#, "update: [regenerate(6)]");
    assert!((get::<Health>(&play(&scene, 30), "it").current - 4.0).abs() < 1e-4);
    assert_eq!(get::<Health>(&play(&scene, 90), "it").current, 8.0);
}

#[test]
fn a_lifetime_ends_on_its_last_tick() {
    let scene = solo("", "update: [lifetime(0.5)]");
    assert_eq!((play(&scene, 29).world().len(), play(&scene, 30).world().len()), (1, 0));
}
