use std::f32::consts::FRAC_1_SQRT_2;

use super::*;

fn jumper() -> Rig {
    Rig::new(r#"{"jump": ()}"#, r#"{"jump": [key(space), pad(south)]}"#)
}

fn mover(bindings: &str) -> Rig {
    Rig::new(r#"{"move": (kind: vector)}"#, &format!(r#"{{"move": [{bindings}]}}"#))
}

#[test]
fn a_tap_between_ticks_starts_then_ends() {
    let mut rig = jumper();
    rig.tap(Key::Space);
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["+jump", "-jump", ""]);
}

#[test]
fn a_press_fires_once_however_many_ticks_its_frame_runs() {
    let mut rig = jumper();
    // A frame with no tick, then one with a key repeat and three ticks.
    rig.down(Key::Space).down(Key::Space);
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["+jump", "jump", "jump"]);
    rig.up(Key::Space).down(Key::Space);
    assert_eq!([rig.tick(), rig.tick(), rig.tick()], ["-jump", "+jump", "jump"]);
}

#[test]
fn queued_taps_are_bounded_and_end_in_the_true_state() {
    for stays_down in [false, true] {
        let mut rig = jumper();
        for _ in 0..1000 {
            rig.tap(Key::Space);
        }
        rig.input.key(Key::Space, stays_down);
        assert_eq!((0..20).filter(|_| rig.tick() == "+jump").count(), 4);
        assert_eq!(rig.tick(), if stays_down { "jump" } else { "" });
    }
}

#[test]
fn an_action_is_held_while_any_of_its_buttons_is() {
    let mut rig = jumper();
    assert_eq!(rig.down(Key::Space).tick(), "+jump");
    rig.input.pad_button(0, PadButton::South, true);
    assert_eq!([rig.tick(), rig.up(Key::Space).tick()], ["jump", "jump"]);
}

#[test]
fn the_longest_chord_wins() {
    let mut rig = Rig::new(
        r#"{"up": (), "left": (), "both": (), "all": ()}"#,
        r#"{"up": [key(up)], "left": [key(left)], "both": [chord([key(up), key(left)])],
            "all": [chord([key(up), key(left), key(shift)])]}"#,
    );
    assert_eq!(rig.down(Key::Up).down(Key::Left).tick(), "+both");
    assert_eq!(rig.down(Key::Shift).tick(), "both");
    assert_eq!(rig.up(Key::Left).tick(), "+up -both");
    assert_eq!(rig.down(Key::Left).tick(), "-up +all");
    assert_eq!(rig.up(Key::Left).tick(), "-all");
}

#[test]
fn losing_focus_releases_everything() {
    let mut rig = Rig::new(
        r#"{"jump": (), "move": (kind: vector)}"#,
        r#"{"jump": [key(space)], "move": [stick(side: left)]}"#,
    );
    rig.input.stick(0, Side::Left, Vec2::X);
    assert_eq!(rig.down(Key::Space).tick(), "+jump +move");
    rig.input.release_all();
    assert_eq!([rig.tick(), rig.up(Key::Space).tick()], ["-jump -move", ""]);
}

#[test]
fn keys_and_sticks_together_go_no_faster() {
    let mut rig = mover("keys(up: w, down: s, left: a, right: d), keys(up: up), stick(side: left)");
    rig.down(Key::W).down(Key::Up).down(Key::A);
    assert_near(rig.tick_vector("move"), -FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    rig.input.stick(0, Side::Left, Vec2::Y);
    assert_near(rig.down(Key::D).tick_vector("move"), 0.0, 1.0);
}

#[test]
fn two_keys_make_an_axis() {
    let mut rig = Rig::new(r#"{"lift": (kind: axis)}"#, r#"{"lift": [keys(up: w, down: s), dpad]}"#);
    assert_eq!(rig.down(Key::S).tick_vector("lift").x, -1.0);
    assert_eq!(rig.down(Key::W).tick(), "-lift");
    rig.input.pad_button(0, PadButton::Up, true);
    assert_eq!(rig.tick(), "");
}

#[test]
fn the_dead_zone_is_scaled_and_radial() {
    let mut rig = mover("stick(side: left, dead_zone: 0.2)");
    let mut read = |x, y| {
        rig.input.stick(0, Side::Left, Vec2::new(x, y));
        rig.tick_vector("move")
    };
    assert_eq!(read(0.2, 0.0), Vec2::ZERO);
    assert_near(read(0.36, -0.48), 0.3, -0.4);
    assert_near(read(1.0, 1.0), FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_near(read(f32::MAX, f32::MAX), FRAC_1_SQRT_2, FRAC_1_SQRT_2);
    assert_eq!(read(f32::NAN, f32::INFINITY), Vec2::ZERO);
}

#[test]
fn analog_sources_drive_axes_and_buttons() {
    let mut rig = Rig::new(
        r#"{"gas": (kind: axis), "next": ()}"#,
        r#"{"gas": [trigger(side: right, dead_zone: 0.5)], "next": [wheel(scale: -1)]}"#,
    );
    rig.input.trigger(0, Side::Right, 0.75);
    rig.input.wheel(Vec2::Y);
    assert_eq!(rig.tick_vector("gas").x, 0.5);
    assert_eq!(rig.edges(), "+gas");
    rig.input.trigger(0, Side::Right, f32::NAN);
    rig.input.wheel(Vec2::NEG_Y);
    assert_eq!([rig.tick(), rig.tick()], ["-gas +next", "-next"]);
}

#[test]
fn motion_adds_up_and_is_seen_once() {
    let mut rig = Rig::new(
        r#"{"look": (kind: vector, unbounded: true)}"#,
        r#"{"look": [motion(scale: 2, invert_y: true)]}"#,
    );
    for delta in [Vec2::new(3.0, 1.0), Vec2::NAN, Vec2::new(4.0, 1.0)] {
        rig.input.motion(delta);
    }
    assert_eq!([rig.tick_vector("look"), rig.tick_vector("look")], [Vec2::new(14.0, -4.0), Vec2::ZERO]);
}

#[test]
fn a_click_lands_where_it_was_made() {
    let mut rig =
        Rig::new(r#"{"click": (), "at": (kind: pointer)}"#, r#"{"click": [mouse(left)], "at": [pointer]}"#);
    rig.input.pointer(Some(Vec2::ZERO));
    assert_eq!(rig.tick(), "+at");
    rig.input.pointer(Some(Vec2::new(30.0, 40.0)));
    rig.input.mouse_button(MouseButton::Left, true);
    rig.input.pointer(None);
    assert_eq!(rig.tick_vector("at"), Vec2::new(30.0, 40.0));
    assert_eq!([rig.edges(), rig.tick()], ["+click at", "click -at"]);
}

#[test]
fn players_share_the_keyboard_but_not_gamepads() {
    let mut input =
        load(r#"{"jump": ()}"#, r#"[{"jump": [key(w), pad(south)]}, {"jump": [key(up), pad(south)]}]"#)
            .unwrap();
    let jump = input.actions().get("jump").unwrap();
    let jumping = |input: &mut Input| {
        input.latch();
        [0, 1, 255].map(|player| input.frame(player).held(jump))
    };
    input.pad_button(1, PadButton::South, true);
    assert_eq!(jumping(&mut input), [false, true, false]);
    input.key(Key::W, true);
    assert_eq!(jumping(&mut input), [true, true, false]);
}

#[test]
fn given_frames_bypass_devices_and_leave_them_to_be_polled() {
    let mut rig = jumper();
    rig.input.set_frame(0, InputFrame::default());
    assert_eq!([rig.tap(Key::Space).tick(), rig.tick()], ["", ""]);
    let frame = rig.input.poll(0);
    rig.input.set_frame(0, frame);
    assert_eq!([rig.tick(), rig.tick()], ["+jump", "jump"]);
    rig.tap(Key::Space).input.use_devices(0);
    assert_eq!([rig.tick(), rig.tick()], ["-jump", ""]);
}

#[test]
fn rebinding_applies_at_once_or_not_at_all() {
    let mut rig = jumper();
    let jump = rig.action("jump");
    assert!(rig.input.rebind(0, jump, vec![Binding::Pointer]).is_err());
    assert_eq!(rig.down(Key::Space).tick(), "+jump");
    rig.input.rebind(0, jump, vec![Binding::Key(Key::J)]).unwrap();
    assert_eq!([rig.tick(), rig.down(Key::J).tick()], ["-jump", "+jump"]);
    assert_eq!(rig.input.bindings().get(0, "jump"), [Binding::Key(Key::J)]);
}

#[test]
fn players_are_those_with_bindings_or_a_frame() {
    let mut input = jumper().input;
    assert_eq!(Vec::from_iter(input.players()), [0]);
    input.set_frame(2, InputFrame::default());
    assert_eq!(Vec::from_iter(input.players()), [0, 1, 2]);
}
