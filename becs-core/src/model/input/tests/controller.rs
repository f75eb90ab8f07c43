use bincode::config::standard;
use std::f32::consts::FRAC_1_SQRT_2;

use super::*;

fn character() -> Rig {
    Rig::new(
        r#"{
            "move": (kind: vector, stacks: {"forward": up, "back": down, "left": left}),
            "forward": (opposes: "back"), "back": (), "left": (),
            "crouch": (overrides: "sprint"), "jump": (overrides: "crouch"), "sprint": (),
        }"#,
        r#"{
            "forward": [key(w)], "back": [key(s)], "left": [key(a)],
            "crouch": [key(c)], "jump": [key(space)], "sprint": [key(shift)],
        }"#,
    )
}

#[test]
fn opposed_actions_cancel_until_one_is_released() {
    let mut rig = character();
    assert_eq!(rig.down(Key::W).tick(), "+move +forward");
    assert_eq!(rig.down(Key::S).tick(), "-move -forward");
    assert_eq!(rig.up(Key::W).tick(), "+move +back");
}

#[test]
fn stacked_actions_go_no_faster() {
    let mut rig = character();
    let walk = rig.action("move");
    assert_eq!(rig.down(Key::W).tick_vector("move"), Vec2::Y);
    assert_near(rig.down(Key::A).tick_vector("move"), -FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert!(rig.controller.changed(walk) && !rig.controller.started(walk));
    rig.tick();
    assert!(!rig.controller.changed(walk));
}

#[test]
fn an_overridden_action_resumes_and_meanwhile_overrides_nothing() {
    let mut rig = character();
    assert_eq!(rig.down(Key::Shift).down(Key::C).tick(), "+crouch");
    assert_eq!(rig.down(Key::Space).tick(), "-crouch +jump +sprint");
    assert_eq!(rig.up(Key::Space).tick(), "+crouch -jump -sprint");
}

#[test]
fn blocks_are_counted() {
    let mut rig = character();
    let forward = rig.action("forward");
    rig.controller.unblock(forward);
    assert_eq!(rig.down(Key::W).tick(), "+move +forward");
    (0..200).for_each(|_| rig.controller.block(forward));
    assert_eq!(rig.tick(), "-move -forward");
    (0..199).for_each(|_| rig.controller.unblock(forward));
    assert_eq!(rig.tick(), "");
    rig.controller.unblock(forward);
    assert_eq!(rig.tick(), "+move +forward");
}

#[test]
fn a_consumed_key_that_stays_down_fires_nothing_else() {
    let mut rig = character();
    let jump = rig.action("jump");
    assert_eq!(rig.down(Key::Space).tick(), "+jump");
    rig.controller.consume(jump);
    assert!(!rig.controller.changed(jump));
    assert_eq!([rig.edges(), rig.tick(), rig.up(Key::Space).tick()], ["", "", ""]);
    assert_eq!(rig.down(Key::Space).tick(), "+jump");
}

#[test]
fn consuming_a_release_spares_the_next_press() {
    let mut rig = character();
    rig.tap(Key::Space).tap(Key::Space);
    assert_eq!([rig.tick(), rig.tick()], ["+jump", "-jump"]);
    rig.controller.consume(rig.action("jump"));
    assert_eq!([rig.edges(), rig.tick()], ["", "+jump"]);
}

#[test]
fn a_consumed_stack_waits_for_its_parts() {
    let mut rig = character();
    rig.down(Key::W).tick();
    rig.controller.consume(rig.action("move"));
    assert_eq!([rig.tick(), rig.up(Key::W).tick()], ["forward", "-forward"]);
    assert_eq!(rig.down(Key::W).tick(), "+move +forward");
}

#[test]
fn an_intent_lasts_one_tick_and_obeys_the_rules() {
    let mut rig = character();
    rig.controller = parse("()").unwrap();
    rig.controller.press(rig.action("crouch"));
    rig.controller.press(rig.action("jump"));
    rig.controller.set_vector(rig.action("move"), Vec2::new(30.0, 40.0));
    assert_eq!(rig.edges(), "");
    assert_near(rig.down(Key::W).tick_vector("move"), 0.6, 0.8);
    assert_eq!([rig.edges(), rig.tick()], ["+move +jump", "-move -jump"]);
}

#[test]
fn a_takeover_ends_held_actions_at_both_switches() {
    let mut rig = character();
    let (sprint, crouch) = (rig.action("sprint"), rig.action("crouch"));
    let flee = |rig: &mut Rig| {
        rig.controller.press(sprint);
        rig.tick()
    };
    rig.controller.press(crouch);
    assert_eq!(rig.down(Key::Shift).tick(), "+sprint");

    rig.controller.take_over();
    rig.controller.take_over();
    assert_eq!([flee(&mut rig), flee(rig.tap(Key::Space))], ["-sprint", "+sprint"]);
    rig.controller.hand_back();
    assert_eq!(flee(&mut rig), "sprint");
    rig.controller.hand_back();
    assert_eq!([flee(&mut rig), rig.tick()], ["-sprint", "+sprint"]);
}

#[test]
fn a_restored_controller_carries_on() {
    let mut rig = character();
    assert_eq!(parse::<Controller>("(player: 0)").unwrap(), rig.controller);
    rig.down(Key::W).down(Key::Space).tick();
    rig.controller.consume(rig.action("jump"));
    rig.controller.block(rig.action("forward"));
    rig.controller.press(rig.action("left"));

    assert_eq!(Data::of(&rig.controller).unwrap().to_ron(), "(player: 0)");
    let bytes = bincode::serde::encode_to_vec(&rig.controller, standard()).unwrap();
    let restored: Controller = bincode::serde::decode_from_slice(&bytes, standard()).unwrap().0;
    assert_eq!(restored, rig.controller);
    rig.controller = restored;
    assert_eq!(rig.tick(), "-move -forward");
}

#[test]
fn a_received_frame_is_held_to_the_same_limits() {
    let mut rig = character();
    let analog = ["[0, 1e30]"; Actions::MAX_ANALOG].join(",");
    let frame = format!(r#"{{"held": {}, "analog": [{analog}]}}"#, 1_u64 << 63 | 1);
    rig.input.set_frame(0, Data::from_json(&frame).unwrap().parse().unwrap());
    assert_eq!(rig.tick_vector("move"), Vec2::Y);
    assert_eq!(rig.controller.edges(Edge::Held), 1);
}
