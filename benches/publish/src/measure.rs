//! Building and running `compare`, and keeping what it prints.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::machine::Machine;
use crate::results::{Figures, Results};
use crate::{Result, read, write};

/// The threads that the targets are stated for.
pub const THREADS: usize = 2;

/// One run of `compare`.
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

/// Those with long ticks have fewer rounds. Those that vectorise run in both builds.
pub const JOBS: [Job; 15] = [
    job("pipeline", 40, &Build::ALL),
    job("deep", 15, &Build::ALL),
    job("states", 40, &Build::ALL),
    job("kinds", 60, &Build::ALL),
    job("smallgame", 40, &Build::ALL),
    job("waiting", 20, PLAIN),
    job("interact", 20, PLAIN),
    job("churn", 30, PLAIN),
    job("guards", 8, PLAIN),
    job("utility", 10, PLAIN),
    job("snapshot", 6, PLAIN),
    job("suite", 20, PLAIN),
    job("ablation", 20, PLAIN),
    job("scaling-entities", 6, PLAIN),
    job("scaling-maps", 20, PLAIN),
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

    fn records(self, root: &Path, job: Job) -> PathBuf {
        root.join("target/figures").join(self.name()).join(format!("{}.jsonl", job.name))
    }
}

fn machine_file(root: &Path) -> PathBuf {
    root.join("target/figures/machine.json")
}

/// Runs the jobs of these names, or all if there are none. All building comes first, to leave the machine quiet.
pub fn run(root: &Path, names: &[String]) -> Result<()> {
    let jobs = Vec::from_iter(
        JOBS.into_iter().filter(|job| names.is_empty() || names.iter().any(|name| name == job.name)),
    );
    for build in Build::ALL {
        if jobs.iter().any(|job| job.builds.contains(&build)) {
            build.compile(root)?;
        }
    }
    write(&machine_file(root), serde_json::to_string_pretty(&Machine::this_one(root)?)?)?;
    for job in jobs {
        for build in job.builds {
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
            write(&build.records(root, job), output(&mut compare)?)?;
            eprintln!("measured {} ({}) in {} s", job.name, build.name(), start.elapsed().as_secs());
        }
    }
    Ok(())
}

/// Reads back what every job has printed.
pub fn load(root: &Path) -> Result<Figures> {
    let results = |build: Build| -> Result<Results> {
        let mut results = Results::default();
        for job in JOBS.into_iter().filter(|job| job.builds.contains(&build)) {
            let path = build.records(root, job);
            let lines =
                read(&path).map_err(|error| format!("{error}; run `publish measure {}`", job.name))?;
            results.add(&lines).map_err(|error| format!("{}: {error}", path.display()))?;
        }
        Ok(results)
    };
    let (default, v3) = (results(Build::Default)?, results(Build::V3)?);
    let path = machine_file(root);
    let machine =
        serde_json::from_str(&read(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Figures { machine, default, v3 })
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
