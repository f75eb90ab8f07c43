//! Runs that go on until they are stopped: `--watch` and Ctrl-C.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Stdio};

use crate::support::Sandbox;

const SCENE: &str = r#"(include: "maps.ron", events: "ping", entities: [(name: "a", maps: ["m"])])"#;

fn with_state(name: &str) -> String {
    format!(r#"(maps: {{"m": (states: [(name: "{name}")])}})"#)
}

/// A watched run, which is ended even if the test fails.
struct Running {
    child: Child,
    said: Lines<BufReader<ChildStderr>>,
}

impl Running {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        sandbox.write("scene.ron", SCENE);
        sandbox.write("maps.ron", with_state("one"));
        // Should it never speak, its ticks run out after a minute.
        let mut command = sandbox.command(&format!("run scene.ron --watch --ticks 3600 {options}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut running = Self { said: BufReader::new(child.stderr.take().unwrap()).lines(), child };
        running.wait_for("watching");
        running
    }

    #[track_caller]
    fn wait_for(&mut self, words: &str) {
        assert!(self.said.any(|line| line.unwrap().contains(words)), "it never said `{words}`");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_watched_run_reports_a_broken_file_and_goes_on() {
    let sandbox = Sandbox::new();
    let mut running = Running::start(&sandbox, "");
    sandbox.write("maps.ron", "(maps: {\"m\": (udpate: [])})");
    running.wait_for("maps.ron:1:15: unknown key `udpate`");
    sandbox.write("maps.ron", with_state("second"));
    running.wait_for("reloaded");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_with_its_files_written() {
    let (sandbox, log) = (Sandbox::new(), "{\"tick\": 0, \"event\": \"ping\"}\n");
    sandbox.write("log", log);
    let mut running = Running::start(&sandbox, "--input log --record recording --dump dump --save save");
    // A reload shows that the ticks have begun.
    sandbox.write("maps.ron", with_state("second"));
    running.wait_for("reloaded");
    let interrupt = format!("kill -INT {}", running.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());

    assert_eq!(running.child.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.read("recording"), log);
    assert!(sandbox.json("dump")["tick"].as_u64().unwrap() < 3600);
    sandbox.becs("run save --ticks 0 --dump again");
    assert_eq!(sandbox.read("again"), sandbox.read("dump"));
}
