//! `becs run` where no window can open. Elsewhere than on Linux, there is always a display.

#![cfg(target_os = "linux")]

use crate::support::Sandbox;

/// The standard output and error of a command that is not told to be headless.
fn without_display(sandbox: &Sandbox, arguments: &str) -> [String; 2] {
    let mut command = sandbox.command(arguments);
    for variable in ["BECS_HEADLESS", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(variable);
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn a_scene_runs_headless_and_says_so() {
    let sandbox = Sandbox::new();
    let [out, notes] = without_display(&sandbox, "run turnstile");
    assert!(out.starts_with("turnstile: 300 ticks") && notes.starts_with("note: running headless, since"));
    assert_eq!(without_display(&sandbox, "run turnstile --headless")[1], "");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn bare_becs_pictures_the_swarm_and_replaces_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("swarm.png", "mine");
    let [out, notes] = without_display(&sandbox, "--ticks 1");
    assert!(out.starts_with("swarm: 1 tick") && notes.contains("`swarm-2.png`"));
    assert!(std::fs::read(sandbox.path("swarm-2.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(sandbox.read("swarm.png"), "mine");
}
