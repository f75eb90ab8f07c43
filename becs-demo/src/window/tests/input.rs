use becs_core::Snapshot;
use eframe::egui::{
    MouseWheelSource, MouseWheelUnit, TouchDeviceId, TouchId, TouchPhase, ViewportCommand, ViewportId, vec2,
};

use super::*;
use crate::run::Run;

const HERO: &str = r#"(
    resources: {"Camera": (center: (10, 5), zoom: 2)},
    actions: {"jump": (), "run": (), "map": (), "help": (), "aim": (kind: pointer), "fire": ()},
    bindings: {"jump": [key(space)], "run": [key(shift)], "map": [key(tab)], "help": [key(f4)],
               "aim": [pointer], "fire": [mouse(left)]},
    maps: {"hero": (on: [(held: "jump", do: [add(field: "Position.y", amount: 1)])])},
    entities: [(components: {"Controller": (player: 0), "Position": (0, 0)}, maps: "hero")],
)"#;

#[test]
fn keys_reach_the_game_but_for_the_windows_own() {
    let mut window = Window::of(HERO);
    for (key, action, reaches) in
        [(Key::F4, "help", false), (Key::Tab, "map", true), (Key::Space, "jump", true)]
    {
        window.key(key, true);
        assert_eq!(window.action(action).is_some(), reaches, "{action}");
        window.key(key, false);
        assert_eq!(window.action(action), None);
    }
    window.send(Event::ModifiersChanged(Modifiers::SHIFT));
    assert!(window.action("run").is_some());
}

#[test]
fn losing_the_focus_lets_go_of_held_keys() {
    let mut window = Window::of(HERO);
    window.key(Key::Space, true);
    window.harness.run_steps(3);
    assert!(window.action("jump").is_some());
    window.send(Event::WindowFocused(false));
    assert_eq!(window.action("jump"), None);
}

#[test]
fn typing_in_a_field_does_not_reach_the_game() {
    let mut window = Window::of(HERO);
    window.key(Key::Space, true);
    window.harness.get_by_label("field").focus();
    window.harness.run_steps(2);
    assert_eq!(window.action("jump"), None);
    window.key(Key::Space, false);
    window.key(Key::Space, true);
    window.send(Event::Text(" ".into()));
    assert_eq!((window.action("jump"), window.harness.state().1.as_str()), (None, " "));

    window.key(Key::Space, false);
    window.tap(Key::Escape);
    window.key(Key::Space, true);
    assert!(window.action("jump").is_some());
}

#[test]
fn the_pointer_is_in_the_worlds_units_however_the_picture_is_moved() {
    let mut window = Window::of(HERO);
    let frame = window.view().frame();
    let aim_at = |window: &mut Window, at: Pos2| {
        window.send(Event::PointerMoved(at));
        window.action("aim").unwrap()
    };
    // The view is 32 by 18, at a zoom of 2.
    let (at, world) = (frame.lerp_inside(vec2(0.75, 0.25)), Vec2::new(14.0, 7.25));
    assert!(aim_at(&mut window, at).abs_diff_eq(world, 1e-3));

    let (unit, phase, source) = (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
    window.send(Event::MouseWheel { unit, delta: vec2(0.0, 4.0), phase, source, modifiers: Modifiers::NONE });
    window.harness.run_steps(30);
    assert!(window.view().frame().width() > 1.5 * frame.width());
    assert!(aim_at(&mut window, at).abs_diff_eq(world, 1e-3));

    // The scene has a use for the left button, and none for the right.
    let to = at + vec2(-100.0, 50.0);
    for (button, pans) in [(PointerButton::Primary, false), (PointerButton::Secondary, true)] {
        window.button(at, button, true);
        assert_eq!(window.action("fire").is_some(), !pans);
        window.button(to, button, false);
        assert_eq!(aim_at(&mut window, to).abs_diff_eq(world, 1e-3), pans);
    }
    window.click("Reset view");
    assert_eq!((window.view().frame(), window.action("aim")), (frame, None));
}

fn replayed_hash(window: &mut Window) -> u64 {
    let recording = window.game().run.recording().unwrap().to_owned();
    let input = Some(window.write("recording", &recording));
    let plan = Plan { source: window.game().run.plan.source.clone(), input, ..Plan::default() };
    let mut run = Run::start(plan, becs_std_behaviors::registry()).unwrap();
    (0..window.simulation().ticks()).for_each(|_| run.tick().unwrap());
    run.simulation.hash()
}

#[test]
fn a_recording_replays_to_the_same_hash_even_after_going_back() {
    let mut window = Window::planned(HERO, |plan, _| plan.record = true);
    let mut snapshot = Snapshot::default();
    window.tap(Key::Space);
    window.simulation().snapshot(&mut snapshot).unwrap();
    window.tap(Key::Tab);
    window.key(Key::Space, true);
    window.harness.run_steps(5);
    assert_eq!(replayed_hash(&mut window), window.simulation().hash());

    window.simulation().restore(&snapshot).unwrap();
    window.harness.run_steps(2);
    window.key(Key::Space, false);
    window.harness.run_steps(9);
    assert_eq!(replayed_hash(&mut window), window.simulation().hash());
}

#[test]
fn a_log_has_the_controls_until_it_ends_and_follows_a_rewind() {
    let mut window = Window::planned(HERO, |plan, folder| {
        let log =
            "{\"tick\": 20, \"actions\": {\"jump\": true}}\n{\"tick\": 25, \"actions\": {\"jump\": false}}";
        std::fs::write(plan.input.insert(folder.join("log")), log).unwrap();
    });
    let mut snapshot = Snapshot::default();
    window.simulation().snapshot(&mut snapshot).unwrap();
    window.key(Key::Tab, true);
    assert_eq!(window.action("map"), None);
    let [first, second] = [(); 2].map(|()| {
        window.simulation().restore(&snapshot).unwrap();
        window.harness.run_steps(30);
        window.simulation().hash()
    });
    assert_eq!(first, second);
    window.key(Key::Space, true);
    assert!(window.action("jump").is_some());
}

fn press(window: &mut Window, key: Key, place: Key, pressed: bool, modifiers: Modifiers) {
    window.send(Event::Key { key, physical_key: Some(place), pressed, repeat: false, modifiers });
}

const KEYS: &str = r#"(actions: {"one": (), "quit": (), "zoom": ()},
    bindings: {"one": [key(digit1)], "quit": [key(q)], "zoom": [key(equal)]})"#;

#[test]
fn a_key_whose_letter_changed_while_it_was_down_can_be_pressed_again() {
    let mut window = Window::of(KEYS);
    press(&mut window, Key::Num1, Key::Num1, true, Modifiers::NONE);
    press(&mut window, Key::Exclamationmark, Key::Num1, false, Modifiers::SHIFT);
    assert_eq!(window.action("one"), None);
    press(&mut window, Key::Num1, Key::Num1, true, Modifiers::NONE);
    assert!(window.action("one").is_some());
    // What eframe makes up in a page, when Control is let go.
    window.key(Key::Num1, false);
    assert!(window.action("one").is_some());
}

#[test]
fn the_shortcuts_of_egui_are_left_to_the_scene() {
    let mut window = Window::of(KEYS);
    for (key, action) in [(Key::Q, "quit"), (Key::Equals, "zoom")] {
        press(&mut window, key, key, true, Modifiers::COMMAND);
        assert!(window.action(action).is_some(), "{action}");
        let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
        assert!(!commands.contains(&ViewportCommand::Close));
    }
    window.harness.step();
    assert_eq!(window.harness.ctx.zoom_factor(), 1.0);
}

#[test]
fn the_pointer_stays_where_a_finger_was_lifted() {
    let mut window = Window::of(HERO);
    let pos = window.view().frame().center();
    let touch = |phase| Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None };
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let tap =
        [button(true), touch(TouchPhase::Start), button(false), Event::PointerGone, touch(TouchPhase::End)];
    window.harness.input_mut().events.extend(tap);
    for is_down in [true, false] {
        window.harness.step();
        assert_eq!(
            (window.action("fire").is_some(), window.action("aim")),
            (is_down, Some(Vec2::new(10.0, 5.0)))
        );
    }
}

#[test]
fn two_fingers_hold_the_stick_and_a_button_on_the_screen() {
    let scene = r#"(actions: {"move": (kind: vector), "jump": ()},
        bindings: {"move": [keys(up: w, down: s, left: a, right: d)], "jump": [key(space)]})"#;
    let mut window = Window::of(scene);
    let touch = |window: &mut Window, finger, phase, pos: [f32; 2]| {
        window.send(Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(finger),
            phase,
            pos: pos.into(),
            force: None,
        });
        window.harness.step();
        (window.action("move"), window.action("jump").is_some())
    };
    assert_eq!(touch(&mut window, 0, TouchPhase::Start, [600.0, 300.0]), (None, false));
    assert_eq!(touch(&mut window, 1, TouchPhase::Start, [135.0, 815.0]), (Some(Vec2::X), false));
    assert_eq!(touch(&mut window, 2, TouchPhase::Start, [1140.0, 832.0]), (Some(Vec2::X), true));
    assert_eq!(touch(&mut window, 1, TouchPhase::Move, [86.0, 500.0]), (Some(Vec2::Y), true));
    assert_eq!(touch(&mut window, 1, TouchPhase::Cancel, [86.0, 500.0]), (None, true));
    assert_eq!(touch(&mut window, 2, TouchPhase::End, [1140.0, 832.0]), (None, false));
}
