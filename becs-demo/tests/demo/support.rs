//! What the tests share: scenes in a simulation, input logs, and the real binary.

#![allow(dead_code, reason = "a toolbox, of which each test takes a part")]

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use becs_core::{Options, Scene, Simulation, Threads};
use becs_demo::{BundledScene, InputLog};
use tempfile::TempDir;

/// A bundled scene, before its first tick.
pub fn open(name: &str) -> Simulation {
    open_with(name, Options::default())
}

pub fn open_with(name: &str, options: Options) -> Simulation {
    load(&BundledScene::named(name).unwrap().open(&options.limits).unwrap(), options)
}

/// With no threshold, so that even a small scene uses them.
pub fn on_threads(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = Threads::count(threads).unwrap();
    options.tuning.parallel_from = Duration::ZERO;
    options
}

/// Loads a scene with the standard behaviors, and insists that it gives no warning.
pub fn load(scene: &Scene, options: Options) -> Simulation {
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), options);
    let warnings = simulation.load(scene).unwrap();
    assert!(warnings.is_empty(), "{warnings:#?}");
    simulation
}

/// JSON Lines, to [`play`](InputLog::play) a few ticks at a time.
pub fn input(simulation: &Simulation, log: &str) -> InputLog {
    InputLog::parse("log", log, simulation).unwrap()
}

/// Runs `ticks` more ticks with the input of `log`, whose ticks are absolute.
pub fn play(simulation: &mut Simulation, log: &str, ticks: u64) {
    input(simulation, log).play(simulation, ticks).unwrap();
}

/// The active leaves of a named entity.
pub fn active(simulation: &Simulation, name: &str) -> Vec<&'static str> {
    simulation.active_leaves(simulation.entity(name).unwrap_or_else(|| panic!("`{name}` is not alive")))
}

/// A file or folder of the public data, which must be there.
#[track_caller]
pub fn public_data(name: &str) -> PathBuf {
    let root =
        std::env::var_os("BECS_TEST_DATA").expect("set BECS_TEST_DATA to the folder of the public data");
    let path = Path::new(&root).join(name);
    assert!(path.exists(), "BECS_TEST_DATA lacks `{name}`: there is no {}", path.display());
    path
}

/// A temporary folder in which to run the binary.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The binary with these arguments, which are split at spaces. It opens no window.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_becs"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command.env("BECS_HEADLESS", "1");
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn becs(&self, arguments: &str) -> String {
        String::from_utf8(self.exits_with(0, arguments).stdout).unwrap()
    }

    /// The standard error of a command that must end with this status.
    #[track_caller]
    pub fn stderr(&self, status: i32, arguments: &str) -> String {
        String::from_utf8(self.exits_with(status, arguments).stderr).unwrap()
    }

    /// The hash on the last line of a run.
    #[track_caller]
    pub fn hash(&self, arguments: &str) -> u64 {
        let output = self.becs(arguments);
        let hex = output.lines().last().and_then(|line| line.strip_prefix("hash: "));
        u64::from_str_radix(hex.expect("the last line is the hash"), 16).unwrap()
    }

    #[track_caller]
    fn exits_with(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "becs {arguments}\n{stderr}");
        output
    }
}
