//! Building and running `compare`, and keeping what it prints.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::machine::Machine;
use crate::results::{Figures, Results, Run};
use crate::{Result, read, write};

/// The threads that the targets are stated for.
pub const THREADS: usize = 2;

/// How many times each job is run. Each published figure is the median of these.
pub const RUNS: usize = 3;

/// What `compare` is asked to run.
#[derive(Clone, Copy)]
pub struct Job {
    /// A workload, or a family of them.
    pub name: &'static str,
    rounds: usize,
    pub builds: &'static [Build],
}

const fn job(name: &'static str, rounds: usize, builds: &'static [Build]) -> Job {
    Job { name, rounds, builds }
}

const PLAIN: &[Build] = &[Build::Default];

/// Those with long ticks have fewer rounds. `states`, `overlap` and `kinds` have targets for the 99th percentile, and
/// need at least 10, 40 and 20 rounds to time 200 ticks.
pub const JOBS: [Job; 18] = [
    job("skirmish", 20, PLAIN),
    job("seven-systems", 10, PLAIN),
    job("pipeline", 14, &Build::ALL),
    job("deep", 6, &Build::ALL),
    job("states", 15, PLAIN),
    job("overlap", 40, PLAIN),
    job("kinds", 30, PLAIN),
    job("smallgame", 15, PLAIN),
    job("interact", 20, PLAIN),
    job("churn", 15, PLAIN),
    job("guards", 4, PLAIN),
    job("utility", 5, PLAIN),
    job("formula", 10, PLAIN),
    job("snapshot", 3, PLAIN),
    job("suite", 20, PLAIN),
    job("waiting", 10, PLAIN),
    job("many-maps", 10, PLAIN),
    job("regions", 10, PLAIN),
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

    fn folder(self, target: &Path) -> PathBuf {
        match self {
            Self::Default => target.into(),
            Self::V3 => target.join(self.name()),
        }
    }

    /// The flags are set in both builds, so that none come from the environment and falsify the documents.
    pub fn compile(self, root: &Path) -> Result<()> {
        let mut cargo = cargo(root);
        cargo.args(["build", "--release", "-p", "becs-benches", "--features", "peers", "--bin", "compare"]);
        cargo.arg("--target-dir").arg(self.folder(&target_folder(root)?));
        cargo.env_remove("CARGO_ENCODED_RUSTFLAGS");
        match self {
            Self::Default => cargo.env("RUSTFLAGS", "").env_remove("CFLAGS"),
            // flecs is written in C.
            Self::V3 => cargo.env("RUSTFLAGS", "-C target-cpu=x86-64-v3").env("CFLAGS", "-march=x86-64-v3"),
        };
        output(&mut cargo).map(drop)
    }

    pub fn records(self, target: &Path, job: Job, run: usize) -> PathBuf {
        target.join("figures").join(self.name()).join(format!("{}.{}.jsonl", job.name, run + 1))
    }
}

pub fn machine_file(target: &Path) -> PathBuf {
    target.join("figures/machine.json")
}

/// Where the builds and the records go.
pub fn target_folder(root: &Path) -> Result<PathBuf> {
    let Some(folder) = env::var_os("CARGO_TARGET_DIR") else { return Ok(root.join("target")) };
    Ok(path::absolute(folder).map_err(|error| format!("cannot use CARGO_TARGET_DIR: {error}"))?)
}

/// Runs the jobs of these names, or all if there are none, in these builds.
///
/// All building comes first, to leave the machine quiet. Each run goes through all the jobs, so that a job's runs are
/// minutes apart and its spread shows the machine's drift.
pub fn run(root: &Path, names: &[String], builds: &[Build]) -> Result<()> {
    let jobs = Vec::from_iter(
        JOBS.into_iter().filter(|job| names.is_empty() || names.iter().any(|name| name == job.name)),
    );
    for build in builds {
        if jobs.iter().any(|job| job.builds.contains(build)) {
            build.compile(root)?;
        }
    }
    let target = target_folder(root)?;
    write(&machine_file(&target), serde_json::to_string_pretty(&Machine::this_one(root)?)?)?;

    let mut printed = Vec::new();
    for run in 0..RUNS {
        for &job in &jobs {
            for build in builds.iter().filter(|build| job.builds.contains(build)) {
                let start = Instant::now();
                let mut compare = Command::new(build.folder(&target).join("release/compare"));
                compare.args([job.name, "--json", "--rounds", &job.rounds.to_string()]);
                compare.args(["--threads", &THREADS.to_string()]);
                printed.push((build.records(&target, job, run), output(&mut compare)?));
                let seconds = start.elapsed().as_secs();
                eprintln!("run {} of {RUNS}: {} ({}) took {seconds} s", run + 1, job.name, build.name());
            }
        }
    }
    // Written together, so that an interruption cannot mix these runs with older ones.
    printed.into_iter().try_for_each(|(path, lines)| write(&path, lines))
}

/// Reads back what the jobs have printed.
pub fn load(target: &Path) -> Result<Figures> {
    let results = |build: Build| {
        let mut runs = Vec::from_iter((0..RUNS).map(|_| Run::default()));
        for job in JOBS.into_iter().filter(|job| job.builds.contains(&build)) {
            for (number, run) in runs.iter_mut().enumerate() {
                let path = build.records(target, job, number);
                let lines =
                    read(&path).map_err(|error| format!("{error}; run `publish measure {}`", job.name))?;
                run.add(&lines).map_err(|error| format!("{}: {error}", path.display()))?;
            }
        }
        Results::new(runs)
    };
    let path = machine_file(target);
    let machine = read(&path).map_err(|error| format!("{error}; run `publish measure`"))?;
    let machine = serde_json::from_str(&machine).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Figures { machine, default: results(Build::Default)?, v3: results(Build::V3)? })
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
