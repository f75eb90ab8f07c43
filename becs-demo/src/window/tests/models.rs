//! The 3-D view.

use eframe::egui::{MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};

use super::*;

impl Window {
    fn of_isle() -> Self {
        let mut window = Self::planned("", |plan, _| plan.source.path = "isle".into());
        window.harness.run_steps(3);
        window.game().is_paused = true;
        window.harness.step();
        window
    }

    fn viewpoint(&mut self) -> crate::models::Viewpoint {
        self.game().models.last_list().view
    }
}

#[test]
fn dragging_orbits_the_wheel_zooms_and_neither_is_part_of_the_game() {
    let mut window = Window::of_isle();
    let (middle, hash, first) =
        (window.view().frame().center(), window.simulation().hash(), window.viewpoint());
    let distance = |view: crate::models::Viewpoint| view.eye.distance(view.center);
    window.button(middle, PointerButton::Primary, true);
    window.button(middle + vec2(150.0, 0.0), PointerButton::Primary, false);
    let turned = window.viewpoint();
    assert!(turned.eye.x < first.eye.x - 3.0 && turned.center == first.center, "{turned:?}");
    assert!((distance(turned) - distance(first)).abs() < 1e-3);

    let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Wheel);
    window.send(Event::MouseWheel {
        unit,
        delta: vec2(0.0, 160.0),
        phase,
        source,
        modifiers: Modifiers::NONE,
    });
    window.harness.run_steps(30);
    assert!((distance(window.viewpoint()) - distance(first) / 2.0).abs() < 0.1);
    window.tap(Key::F4);
    assert_eq!((window.viewpoint(), window.simulation().hash()), (first, hash));
}

#[test]
fn a_click_selects_the_model_under_it_and_then_the_one_behind() {
    let mut window = Window::of_isle();
    window.tap(Key::F1);
    window.harness.run_steps(3);
    let frame = window.view().frame();
    let chest = window.viewpoint().matrix(frame.aspect_ratio()).project_point3([0.0, 1.0, 3.0].into());
    let mut click = || {
        for is_down in [true, false] {
            window.button(
                frame.center() + vec2(chest.x, -chest.y) * frame.size() / 2.0,
                PointerButton::Primary,
                is_down,
            );
        }
        window.harness.run_steps(3);
        ["hero/playing", "meadow"].map(|label| window.shows(label))
    };
    assert!(click()[0]);
    assert_eq!(click(), [false, true]);
}

#[test]
fn what_cannot_be_drawn_is_said_once() {
    let mut window = Window::of(r#"(entities: [(components: {"Model": (file: "gone.glb")})])"#);
    window.harness.run_steps(2);
    assert!(window.shows("Part of a model is not drawn: cannot read"));
    window.game().error = None;
    window.harness.run_steps(2);
    assert!(window.game().error.is_none() && !window.game().is_paused);
}
