use std::time::Duration;

use eframe::egui::{ViewportCommand, ViewportId};

use super::*;
use crate::BundledScene;

const ONE: &str = r#"(entities: [(name: "one")])"#;
const BROKEN: &str = r#"(maps: {"m": (update: [<b>fly</b>()])})"#;
const UNKNOWN: &str = r#"(maps: {"m": (update: [flyy()])})"#;

#[test]
fn the_gallery_describes_every_bundled_scene_and_opens_one() {
    let mut window = Window::of(ONE);
    window.tap(Key::F2);
    assert!(BundledScene::all().iter().all(|scene| window.shows(scene.summary())));
    window.click("Open bounce");
    assert_eq!(window.game().source(), Path::new("bounce"));
    assert!(!window.game().frame().unwrap().items.is_empty());
    window.click("Scenes");
    assert!(!window.shows("Open bounce"));
    // What the command line asked to be saved is its own scene.
    assert!(window.close().unwrap().simulation().entity("one").is_some());
}

#[test]
fn the_clock_pauses_and_restarts_and_stops_at_the_planned_tick() {
    let mut window = Window::planned(ONE, |plan, _| plan.ticks = Some(40));
    window.tap(Key::F3);
    let paused_at = window.simulation().ticks();
    window.harness.run_steps(5);
    assert_eq!(window.simulation().ticks(), paused_at);
    window.click("Restart");
    assert!(window.simulation().ticks() < paused_at && !window.game().is_paused);

    let closings = (0..50).filter_map(|_| {
        window.harness.step();
        let commands = &window.harness.output().viewport_output[&ViewportId::ROOT].commands;
        commands.contains(&ViewportCommand::Close).then(|| window.simulation().ticks())
    });
    assert_eq!(Vec::from_iter(closings), [40], "it asks once, so that unsaved edits can keep it open");
    assert_eq!(window.simulation().ticks(), 40);
}

#[test]
fn a_scene_that_will_not_load_shows_why_until_it_is_mended() {
    assert!(Window::of(BROKEN).close().is_err());
    let mut window = Window::of(UNKNOWN);
    assert!(window.shows("scene.ron:1:") && window.shows("`flyy`"));
    window.write("scene.ron", ONE);
    window.tap(Key::F5);
    assert!(!window.shows("`flyy`") && window.close().is_ok());
}

#[test]
fn a_dropped_file_is_opened_and_a_bad_one_leaves_the_game_running() {
    let mut window = Window::of("()");
    let before = window.simulation().ticks();
    window.drop_file(window.write("bad.ron", BROKEN));
    assert!(window.shows("bad.ron:1:") && window.simulation().ticks() > before);
    window.click("Dismiss");
    assert!(!window.shows("bad.ron"));
    window.drop_file(window.write("good.ron", ONE));
    assert!(window.simulation().entity("one").is_some());
}

#[test]
fn a_reload_that_fails_shows_why_until_one_succeeds() {
    let mut window = Window::planned(ONE, |plan, _| plan.watch = true);
    for (scene, is_bad) in [(UNKNOWN, true), (ONE, false)] {
        window.write("scene.ron", scene);
        let is_noticed = (0..1000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            window.harness.step();
            window.shows("`flyy`") == is_bad
        });
        assert!(is_noticed && !window.game().is_paused);
    }
}

#[test]
fn a_tick_that_fails_shows_why_and_keeps_the_last_frame() {
    let scene = r#"(maps: {"m": (update: [spawn("p")], draw: [shape()])}, prefabs: {"p": ()}, entities: [(maps: "m")])"#;
    let mut window = Window::planned(scene, |plan, _| plan.options.limits.entities = 20);
    window.harness.run_steps(25);
    assert!(window.shows("in tick 19") && window.game().is_paused);
    assert_eq!(window.game().frame().unwrap().items.len(), 1);
    assert!(window.close().unwrap().end().1.is_err());
}

#[test]
fn events_do_not_pile_up() {
    let mut window =
        Window::of(r#"(maps: {"m": (update: [sound(name: "s", volume: 0)])}, entities: [(maps: "m")])"#);
    window.harness.run_steps(10);
    assert_eq!((window.game().run.events.len(), window.simulation().drain_events().count()), (1, 0));
}

#[test]
fn of_the_files_that_are_dropped_together_the_outermost_scene_is_opened() {
    let mut window = Window::of("()");
    let files = [
        ("a.ron", ONE),
        ("b.ron", r#"(include: "c.ron")"#),
        ("c.ron", r#"(include: "a.ron")"#),
        ("d.txt", ""),
    ];
    for (name, text) in files {
        let file = Arc::new(Dropped(window.write(name, text)));
        window.harness.input_mut().dropped_files.push(file);
    }
    window.harness.run_steps(2);
    assert!(window.game().source().ends_with("b.ron"));
}

#[test]
fn the_game_waits_while_it_is_saved_and_the_save_opens() {
    let mut window = Window::of(ONE);
    window.harness.run_steps(5);
    window.click("Save game");
    let (ticks, hash) = (window.simulation().ticks(), window.simulation().hash());
    window.harness.run_steps(5);
    window.tap(Key::Enter);
    let save = Source::on_disk(window.folder.path().join(format!("scene-{ticks}.save")), &[]);
    assert_eq!(save.start(becs_std_behaviors::registry(), Default::default()).unwrap().hash(), hash);
    assert!(window.simulation().ticks() > ticks);
}
