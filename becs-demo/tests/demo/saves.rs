//! `--save`, running a save and `--self-test`.

use std::fs;

use becs_demo::BundledScene;

use crate::support::{Sandbox, open, play};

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
    sandbox.write("foreign.SAVE", "PK\x03\x04 and so on");
    for (arguments, words) in [
        ("cut.save", "cannot load `cut.save`: it is cut short"),
        ("foreign.SAVE", "not a BECS save"),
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
