//! Testing a behavior: alone as a plain function, and in a map on the standard test kit's stage.
//!
//! `cargo test -p becs-examples --test testing` prints that two tests passed. A test on a stage fails on any load
//! warning too, and then prints the end of the trace.

use becs_core::{Delta, Registry, Status};
use becs_std_behaviors::Health;
use becs_std_behaviors::testing::Stage;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Nap {
    heals: f32,
}

fn nap(health: &mut Health, args: &Nap, delta: Delta) -> Status {
    health.current = (health.current + args.heals * delta.seconds()).min(health.max);
    Status::done_if(health.current == health.max)
}

fn registry() -> Registry {
    let mut registry = becs_std_behaviors::registry();
    registry.behavior("nap", nap).expect("the name is free");
    registry
}

#[test]
fn a_nap_ends_at_full_health() {
    let (mut health, args) = (Health::of(3.0, 10.0), Nap { heals: 5.0 });
    let second = Delta::new(1, 0);
    assert_eq!((nap(&mut health, &args, second), health.current), (Status::Running, 8.0));
    assert_eq!((nap(&mut health, &args, second), health.current), (Status::Done, 10.0));
}

#[test]
fn a_hurt_cat_naps_before_it_hunts() {
    let cat = r#"(late_update: [walk()], sequence: [
        (name: "nap", update: [nap(heals: 60)]),
        (name: "hunt", target: nearest("mouse"), update: [approach(speed: 6)]),
    ])"#;
    let mut play = Stage::new(registry())
        .bind("cat", cat)
        .actor("tom", [0.0, 0.0], "cat")
        .with("Health", Health::of(70.0, 100.0))
        .actor("pip", [9.0, 0.0], "mouse")
        .start();
    play.step(30).expect_doing("tom", "nap").expect_near("tom", [0.0, 0.0], 0.0);
    assert_eq!(play.get::<Health>("tom").current, 100.0);
    play.step(30).expect_doing("tom", "hunt").expect_near("tom", [3.0, 0.0], 0.01);
}
