//! Building and running `compare`, and keeping what it prints.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::machine::Machine;
use crate::results::{Figures, Results, Run};
use crate::{Result, read, write};

/// The threads that the targets are stated for.
pub const THREADS: usize = 2;

/// How many times each job is run. Each published figure is the median of these.
const RUNS: usize = 3;

/// What `compare` is asked to run.
#[derive(Clone, Copy)]
pub struct Job {
    /// A workload, or a family of them.
    pub name: &'static str,
    rounds: usize,
    builds: &'static [Build],
}

const fn job(name: &'static str, rounds: usize, builds: &'static [Build]) -> Job {
    Job { name, rounds, builds }
}

const PLAIN: &[Build] = &[Build::Default];

/// Those with long ticks have fewer rounds, and those with a target for the 99th percentile have enough for 200
/// ticks a run. Those that vectorise run in both builds.
pub const JOBS: [Job; 19] = [
    job("pipeline", 14, &Build::ALL),
    job("deep", 6, &Build::ALL),
    job("states", 15, &Build::ALL),
    job("kinds", 30, &Build::ALL),
    job("smallgame", 15, &Build::ALL),
    job("overlap", 40, PLAIN),
    job("regions", 10, PLAIN),
    job("many-maps", 10, PLAIN),
    job("waiting", 10, PLAIN),
    job("interact", 8, PLAIN),
    job("churn", 15, PLAIN),
    job("guards", 4, PLAIN),
    job("utility", 5, PLAIN),
    job("formula", 3, PLAIN),
    job("snapshot", 3, PLAIN),
    job("suite", 8, PLAIN),
    job("ablation", 8, PLAIN),
    job("scaling-entities", 3, PLAIN),
    job("scaling-maps", 8, PLAIN),
];

/// The instruction set that every engine is compiled for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Default,
    V3,
}

impl Build {
    pub const ALL: [Self; 2] = [Self::Default, Self::V3];

    fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::V3 => "x86-64-v3",
        }
    }

    fn target_folder(self, root: &Path) -> PathBuf {
        match self {
            Self::Default => root.join("target"),
            Self::V3 => root.join("target").join(self.name()),
        }
    }

    /// The flags are set in both builds, so that none come from the environment and falsify the documents.
    pub fn compile(self, root: &Path) -> Result<()> {
        let mut cargo = cargo(root);
        cargo.args(["build", "--release", "-p", "becs-benches", "--features", "peers", "--bin", "compare"]);
        cargo.arg("--target-dir").arg(self.target_folder(root)).env_remove("CARGO_ENCODED_RUSTFLAGS");
        match self {
            Self::Default => cargo.env("RUSTFLAGS", "").env_remove("CFLAGS"),
            // flecs is written in C.
            Self::V3 => cargo.env("RUSTFLAGS", "-C target-cpu=x86-64-v3").env("CFLAGS", "-march=x86-64-v3"),
        };
        output(&mut cargo).map(drop)
    }

    fn records(self, root: &Path, job: Job, run: usize) -> PathBuf {
        root.join("target/figures").join(self.name()).join(format!("{}.{}.jsonl", job.name, run + 1))
    }
}

fn machine_file(root: &Path) -> PathBuf {
    root.join("target/figures/machine.json")
}

/// Runs the jobs of these names, or all if there are none, in these builds.
///
/// All building comes first, to leave the machine quiet.
pub fn run(root: &Path, names: &[String], builds: &[Build]) -> Result<()> {
    let jobs = Vec::from_iter(
        JOBS.into_iter().filter(|job| names.is_empty() || names.iter().any(|name| name == job.name)),
    );
    for build in builds {
        if jobs.iter().any(|job| job.builds.contains(build)) {
            build.compile(root)?;
        }
    }
    write(&machine_file(root), serde_json::to_string_pretty(&Machine::this_one(root)?)?)?;
    for job in jobs {
        for build in builds.iter().filter(|build| job.builds.contains(build)) {
            let start = Instant::now();
            let mut compare = Command::new(build.target_folder(root).join("release/compare"));
            compare.args([
                job.name,
                "--json",
                "--rounds",
                &job.rounds.to_string(),
                "--threads",
                &THREADS.to_string(),
            ]);
            // Written together, so that an interruption cannot mix these runs with older ones.
            let runs = (0..RUNS).map(|_| output(&mut compare)).collect::<Result<Vec<_>>>()?;
            for (run, lines) in runs.iter().enumerate() {
                write(&build.records(root, job, run), lines)?;
            }
            eprintln!("measured {} ({}) in {} s", job.name, build.name(), start.elapsed().as_secs());
        }
    }
    Ok(())
}

/// Reads back what the jobs have printed, and names those that have not been run.
pub fn load(root: &Path) -> Result<(Figures, Vec<String>)> {
    let mut unmeasured = Vec::new();
    let mut results = |build: Build| -> Result<Results> {
        let mut runs = Vec::from_iter((0..RUNS).map(|_| Run::default()));
        for job in JOBS.into_iter().filter(|job| job.builds.contains(&build)) {
            if !build.records(root, job, 0).exists() {
                unmeasured.push(format!("{} ({})", job.name, build.name()));
                continue;
            }
            for (number, run) in runs.iter_mut().enumerate() {
                let path = build.records(root, job, number);
                let lines =
                    read(&path).map_err(|error| format!("{error}; run `publish measure {}`", job.name))?;
                run.add(&lines).map_err(|error| format!("{}: {error}", path.display()))?;
            }
        }
        Results::new(runs)
    };
    let (default, v3) = (results(Build::Default)?, results(Build::V3)?);
    let path = machine_file(root);
    let machine = read(&path).map_err(|error| format!("{error}; run `publish measure`"))?;
    let machine = serde_json::from_str(&machine).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok((Figures { machine, default, v3 }, unmeasured))
}

pub fn cargo(root: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root);
    cargo
}

/// What a command prints, if it succeeds. Its errors go straight to the user.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
