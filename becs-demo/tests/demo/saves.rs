//! `--save`, running a save, `--self-test` and `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use becs_core::{Limits, Options};
use becs_demo::{BundledScene, Watcher};

use crate::support::{Sandbox, active, load, open, play};

#[test]
fn every_scene_goes_on_from_a_save_in_a_new_process() {
    let sandbox = Sandbox::new();
    for name in BundledScene::all().into_iter().map(BundledScene::name) {
        let mut simulation = open(name);
        let ticks = (50_000 / u64::from(simulation.world().len().max(1))).clamp(2, 150);
        play(&mut simulation, "", ticks);
        simulation.save_to(sandbox.path("game.save")).unwrap();
        play(&mut simulation, "", ticks);
        let resumed = sandbox.hash(&format!("run game.save --headless --ticks {ticks}"));
        assert_eq!(resumed, simulation.hash(), "`{name}`, saved after {ticks} ticks");
    }
}

#[test]
fn saves_chain_under_any_name_and_either_engine_with_input_by_absolute_tick() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "{\"tick\": 2, \"key\": \"space\"}\n{\"tick\": 7, \"key\": \"enter\"}");
    let run = |arguments: &str| sandbox.hash(&format!("run --headless --input log {arguments}"));
    run("turnstile --ticks 4 --save é.bin");
    run("é.bin --ticks 1 --save é.bin --reference");
    let whole = run("turnstile --ticks 9");
    assert_eq!(run("é.bin --ticks 4"), whole);
    assert_eq!(run("turnstile --ticks 9 --self-test"), whole);
    assert_ne!(sandbox.hash("run é.bin --headless --ticks 4"), whole, "the input matters");
    assert!(sandbox.becs("check é.bin").contains("ok"));
}

#[test]
fn what_cannot_be_done_with_a_save_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.becs("run turnstile --headless --ticks 1 --save good.save");
    sandbox.write("cut.save", &fs::read(sandbox.path("good.save")).unwrap()[..100]);
    sandbox.write("foreign.save", "PK\x03\x04 and so on");
    for (arguments, words) in [
        ("cut.save", "cannot load `cut.save`: it is cut short"),
        ("foreign.save", "not a BECS save"),
        ("good.save --seed 3", "a save has its own seed"),
        ("good.save --watch", "--watch needs a scene's file"),
        ("turnstile --watch", "--watch needs a scene's file"),
        ("good.save --save no/such/folder.save", "cannot write"),
    ] {
        let error = sandbox.stderr(1, &format!("run --headless --ticks 1 {arguments}"));
        assert!(error.contains(words), "{arguments}: {error}");
    }
}

/// A limit on the size of files stops the write part of the way: by a signal that kills, or by an error.
#[cfg(unix)]
#[test]
fn a_kill_or_a_failure_in_the_middle_of_saving_leaves_the_old_save() {
    let sandbox = Sandbox::new();
    sandbox.write("crowd.ron", "(entities: [(count: 10000)])");
    let hash = sandbox.hash("run crowd.ron --headless --ticks 1 --save game.save");
    let drafts = || fs::read_dir(sandbox.path("")).unwrap().count() - 2;
    for (trap, status, drafts_left) in [("trap '' XFSZ", Some(1), 0), (":", None, 1)] {
        let script = format!(
            "{trap}; ulimit -c 0; ulimit -f 8; exec \"$0\" run game.save --headless --ticks 5 --save game.save"
        );
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_becs")]).current_dir(sandbox.path("")).output();
        assert_eq!((output.unwrap().status.code(), drafts()), (status, drafts_left));
        assert_eq!(sandbox.hash("run game.save --headless --ticks 0"), hash);
    }
}

fn with_state(name: &str) -> String {
    format!(r#"(maps: {{"m": (states: [(name: "{name}")])}})"#)
}

const INCLUDER: &str = r#"(include: "maps.ron", entities: [(name: "a", maps: ["m"])])"#;

#[test]
fn a_watcher_follows_includes_and_outlasts_broken_and_missing_files() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.ron", INCLUDER);
    sandbox.write("maps.ron", with_state("one"));
    let (mut watcher, scene) =
        Watcher::open(sandbox.path("scene.ron"), &becs_std_behaviors::registry(), &Limits::default())
            .unwrap();
    let mut simulation = load(&scene, Options::default());
    let mut outcome = || {
        let reloads =
            Vec::from_iter((0..3).filter_map(|_| watcher.poll(&mut simulation)).map(|reload| reload.is_ok()));
        play(&mut simulation, "", 1);
        (reloads, active(&simulation, "a")[0])
    };
    assert_eq!(outcome(), (vec![], "one"));
    sandbox.write("maps.ron", "(maps: {");
    assert_eq!(outcome(), (vec![false], "one"));
    fs::remove_file(sandbox.path("maps.ron")).unwrap();
    assert_eq!(outcome(), (vec![false], "one"));
    sandbox.write("maps.ron", with_state("second"));
    assert_eq!(outcome(), (vec![true], "second"));
}

/// Ends the process even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn a_watched_run_reports_a_broken_file_and_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.ron", INCLUDER);
    sandbox.write("maps.ron", with_state("one"));
    // Should it never speak, its ticks run out after a minute.
    let mut command = sandbox.command("run scene.ron --headless --watch --ticks 3600");
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut wait_for =
        |words: &str| assert!(lines.any(|line| line.contains(words)), "it never said `{words}`");
    wait_for("watching");
    sandbox.write("maps.ron", "(maps: {\"m\": (udpate: [])})");
    wait_for("maps.ron:1:15: unknown key `udpate`");
    sandbox.write("maps.ron", with_state("second"));
    wait_for("reloaded");
}
