//! Pausing, stepping, speed and scrubbing.

use becs_core::{Options, Scene};

use super::*;
use crate::input_log::InputLog;

const LOG: &str = r#"{"tick": 10, "actions": {"lift": true}}
{"tick": 20, "event": "bump"}
{"tick": 40, "actions": {"lift": false}}
{"tick": 45, "event": "bump"}"#;

#[test]
fn step_runs_one_tick_and_back_takes_it_back() {
    let mut rig = Rig::of(CART);
    assert_eq!(rig.click("Step").click("Step").position("cart"), [2.0, 0.0, 0.0]);
    assert_eq!(rig.click("Back").position("cart"), [1.0, 0.0, 0.0]);
    assert!(!rig.click("Play").game().is_paused);
    assert!(rig.click("Back").game().is_paused);
}

#[test]
fn speed_scales_the_ticks_of_a_frame() {
    let mut rig = Rig::of(CART);
    let start = rig.click("Speed").click("0.25×").click("Play").simulation().ticks();
    rig.window.run_steps(40);
    assert!((9..=11).contains(&(rig.simulation().ticks() - start)), "{}", rig.simulation().ticks());
}

#[test]
fn scrubbing_gives_each_tick_as_it_was() {
    let mut rig = Rig::bundled("guard-dog");
    let hashes =
        [7, 83, 210, 100].map(|ticks| (rig.run(ticks).simulation().ticks(), rig.simulation().hash()));
    for index in [2, 0, 3, 1] {
        let (ticks, hash) = hashes[index];
        assert_eq!(rig.scrub(ticks).simulation().hash(), hash, "after {ticks} ticks");
    }
    assert_eq!(rig.run(310).simulation().hash(), hashes[3].1);
}

#[test]
fn the_past_keeps_the_players_keys_until_it_is_played_anew() {
    let mut rig = Rig::of(CART);
    rig.run(5).game_mut().simulation_mut().input_mut().key(becs_core::input::Key::Space, true);
    rig.run(20).game_mut().simulation_mut().input_mut().key(becs_core::input::Key::Space, false);
    assert_eq!(rig.run(5).scrub(12).position("cart"), [12.0, 7.0, 0.0]);
    assert_eq!(rig.click("Step").position("cart"), [13.0, 8.0, 0.0]);
    assert_eq!(rig.run(30).position("cart"), [43.0, 8.0, 0.0]);
    assert_eq!(rig.scrub(20).position("cart"), [20.0, 8.0, 0.0]);
}

#[test]
fn a_log_and_a_recording_follow_the_scrubber() {
    let mut rig = Rig::planned(CART, Some(LOG), |plan| plan.record = true);
    assert_eq!(rig.run(30).scrub(22).position("cart"), [22.0, 12.0, 1.0]);
    assert_eq!(rig.scrub(30).run(20).position("cart"), [50.0, 30.0, 2.0]);
    assert_eq!(rig.scrub(15).run(35).position("cart"), [50.0, 30.0, 2.0]);

    let mut replay = Simulation::new(becs_std_behaviors::registry(), Options::default());
    replay.load(&Scene::from_ron(CART).unwrap()).unwrap();
    let mut recording =
        InputLog::parse("recording", rig.game_mut().run.recording().unwrap(), &replay).unwrap();
    recording.play(&mut replay, 50).unwrap();
    assert_eq!(replay.hash(), rig.simulation().hash());
}

#[test]
fn scrubbing_keeps_an_edit_for_what_is_played_next() {
    let mut rig = Rig::of(CART);
    rig.run(20).edit("cart/roll").enter("add amount", "10");
    assert_eq!(rig.run(5).scrub(22).position("cart")[0], 40.0);
    assert_eq!(rig.scrub(7).position("cart")[0], 7.0);
    assert_eq!(rig.click("Step").position("cart")[0], 17.0);
    assert_eq!(rig.run(20).scrub(10).position("cart")[0], 37.0);
}

#[test]
fn a_closed_inspector_neither_traces_nor_times_nor_remembers() {
    let time =
        |rig: &Rig| rig.simulation().report().functions.iter().map(|it| it.time.as_nanos()).sum::<u128>();
    for last_click in ["Entities", "Batches"] {
        let mut rig = Rig::of(CART);
        let timed = time(rig.click("Select cart").click("Batches").run(50).click(last_click).run(5));
        assert_ne!(timed, 0);

        let closed_at = rig.press(Key::F1).simulation().ticks();
        rig.window.run_steps(10);
        assert!(rig.simulation().ticks() > closed_at, "closing sets the game going");
        assert_eq!(time(&rig), timed);
        assert_eq!(rig.game_mut().simulation_mut().take_trace(), []);
        assert!(rig.window.state().inspector.probe.is_none(), "the snapshots are dropped");
    }
}

#[test]
fn a_game_that_a_panic_has_stopped_is_mended_and_scrubbed_back() {
    let mut rig = Rig::of(&CART.replace("reflexes: [", "late_update: [stay_before_five()], reflexes: ["));
    rig.edit("cart").run(4).click("Step").assert_shows("panicked: too far");
    rig.click("Remove stay_before_five").assert_shows("the simulation has stopped");
    assert_eq!(rig.scrub(2).run(10).position("cart")[0], 12.0);
}

#[test]
fn a_click_within_one_frame_scrubs() {
    use eframe::egui::{Event, PointerButton};

    let mut rig = Rig::of(CART);
    let pos = rig.run(100).window.get_by_label("Recent ticks").rect().center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    rig.window.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    assert_eq!(rig.settle().simulation().ticks(), 50);
}
