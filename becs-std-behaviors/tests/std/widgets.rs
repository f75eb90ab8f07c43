use becs_core::Simulation;
use becs_core::input::MouseButton;
use becs_std_behaviors::ButtonState::{Disabled, Hover, Idle, Pressed};
use becs_std_behaviors::{Age, ButtonState, Clickable, Counter, Tint};
use glam::vec2;

use crate::support::{error, get, load, run};

/// Widgets of 2 by 2 that count their clicks in `Counter` and their presses in `Age`.
struct Desk(Simulation);

impl Desk {
    fn with(widgets: &[(&str, &str)]) -> Self {
        let entity = |(name, components): &(&str, &str)| {
            format!(r#"(name: "{name}", prefab: "widget", components: {{{components}}}),"#)
        };
        Self(load(&format!(
            r#"(actions: {{"pointer": (kind: pointer), "click": ()}},
            bindings: {{"pointer": [pointer], "click": [mouse(left)]}},
            resources: {{"Camera": (center: (100, 0), zoom: 2)}},
            maps: {{
                "hand": (update: [point()]),
                "widget": (late_update: [button(pressed: "red")], on: [
                    (event: "clicked", do: [add("Counter")]), (event: "pointer_down", do: [add("Age")]),
                ]),
            }},
            prefabs: {{"widget": (maps: "widget", components: {{"Position": (0, 0), "Collider": (size: (2, 2)),
                "Clickable": (), "Tint": "white", "Counter": 0, "Age": 0}})}},
            entities: [(name: "hand", components: {{"Controller": (player: 0)}}, maps: "hand"), {}])"#,
            widgets.iter().map(entity).collect::<String>()
        )))
    }

    /// Gives the state of `a` after one tick.
    fn step(&mut self, x: f32, is_down: bool) -> ButtonState {
        self.0.input_mut().pointer(Some(vec2(x, 0.0)));
        self.0.input_mut().mouse_button(MouseButton::Left, is_down);
        run(&mut self.0, 1);
        get::<Clickable>(&self.0, "a").state
    }

    /// A whole click between two ticks.
    fn tap(&mut self, x: f32) {
        self.0.input_mut().pointer(Some(vec2(x, 0.0)));
        [true, false]
            .into_iter()
            .for_each(|is_down| self.0.input_mut().mouse_button(MouseButton::Left, is_down));
        run(&mut self.0, 2);
    }

    fn clicks(&mut self, name: &str) -> i64 {
        run(&mut self.0, 1);
        get::<Counter>(&self.0, name).0
    }

    fn enable(&mut self, enabled: bool) {
        self.0.world().get::<&mut Clickable>(self.0.entity("a").unwrap()).unwrap().enabled = enabled;
    }
}

#[test]
fn a_click_is_a_press_and_a_release_inside() {
    let mut desk = Desk::with(&[("a", "")]);
    assert_eq!([desk.step(5.0, false), desk.step(0.9, false), desk.step(0.9, true)], [Idle, Hover, Pressed]);
    assert_eq!(get::<Tint>(&desk.0, "a").0.to_bytes(), [255, 0, 0, 255]);
    assert_eq!(desk.clicks("a"), 0);
    assert_eq!(get::<Age>(&desk.0, "a").0, 1.0);
    assert_eq!((desk.step(0.0, false), desk.clicks("a")), (Hover, 1));
    desk.tap(0.0);
    assert_eq!(desk.clicks("a"), 2);
}

#[test]
fn dragging_in_or_out_is_no_click_but_out_and_back_is() {
    let mut desk = Desk::with(&[("a", "")]);
    let mut drag = |way: &[f32]| {
        let states: Vec<_> = way.iter().map(|&x| desk.step(x, true)).collect();
        desk.step(*way.last().unwrap(), false);
        (states, desk.clicks("a"))
    };
    assert_eq!(drag(&[5.0, 0.0]), (vec![Idle, Idle], 0));
    assert_eq!(drag(&[0.0, 5.0]), (vec![Pressed, Idle], 0));
    assert_eq!(drag(&[0.0, 5.0, 0.0]), (vec![Pressed, Idle, Pressed], 1));
}

#[test]
fn only_the_topmost_is_clicked() {
    for (a, b, expected) in [
        ("", "", [0, 1]),
        (r#""Position": (0, 0, 1)"#, "", [1, 0]),
        (r#""Layer": 1"#, r#""Position": (0, 0, 5)"#, [1, 0]),
        (r#""Position": (-200, 0), "Pinned": ()"#, r#""Layer": 9"#, [1, 0]),
        ("", r#""Clickable": (enabled: false)"#, [0, 0]),
        ("", r#""Collider": (enabled: false)"#, [1, 0]),
        (
            r#""Position": (3, 0), "Scale": (4, 1, 1)"#,
            r#""Position": (0.9, 0.9), "Collider": (size: (0, 0), radius: 1)"#,
            [1, 0],
        ),
    ] {
        let mut desk = Desk::with(&[("a", a), ("b", b)]);
        desk.tap(0.0);
        assert_eq!([desk.clicks("a"), desk.clicks("b")], expected, "{a} and {b}");
    }
}

#[test]
fn a_button_that_is_disabled_at_any_point_of_a_press_does_not_click() {
    let mut desk = Desk::with(&[("a", "")]);
    desk.step(0.0, true);
    desk.enable(false);
    assert_eq!(desk.step(0.0, true), Disabled);
    desk.enable(true);
    assert_eq!([desk.step(0.0, true), desk.step(0.0, false)], [Idle, Hover]);
    assert_eq!(desk.clicks("a"), 0);
}

#[test]
fn a_press_is_dropped_when_nothing_points_any_more() {
    let mut desk = Desk::with(&[("a", "")]);
    desk.step(0.0, true);
    desk.0.despawn(desk.0.entity("hand").unwrap());
    desk.step(0.0, true);
    assert_eq!((desk.step(0.0, false), desk.clicks("a")), (Idle, 0));
}

#[test]
fn pointing_needs_a_pointer_action() {
    let message = error(r#"(actions: {"pointer": (), "click": ()}, maps: {"m": (update: [point()])})"#);
    assert!(message.contains("`pointer` is of kind button"), "{message}");
    let message = error(r#"(actions: {"aim": (kind: pointer)}, maps: {"m": (update: [point("aim")])})"#);
    assert!(message.contains("`click`"), "{message}");
}
