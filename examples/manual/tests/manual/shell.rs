//! Running a page's commands, in a folder of its own and with no window.

use std::error::Error;
use std::process::Command;
use std::{fs, io};

use becs_core::Scene;
use tempfile::TempDir;

use crate::Checked;
use crate::page::in_repository;
use crate::scenes::BACKDROP;

/// What the manual calls "a scene of yours" and "a model of yours". `cast.glb` is one with meshes.
const PLACEHOLDERS: [&str; 3] = ["game.ron", "my.ron", "art.glb"];

pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        let shell = Self(TempDir::new().unwrap());
        let (scene, registry) = (Scene::from_ron(BACKDROP).unwrap(), becs_std_behaviors::registry());
        PLACEHOLDERS.iter().for_each(|name| scene.write(shell.0.path().join(name), &registry).unwrap());
        fs::copy(in_repository("becs-demo/scenes/isle/isle.glb"), shell.0.path().join("cast.glb")).unwrap();
        shell
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.0.path().join(name), text)
    }

    pub fn read(&self, name: &str) -> io::Result<String> {
        fs::read_to_string(self.0.path().join(name))
    }

    pub fn check_scene(&self, name: &str, text: &str) -> Checked {
        self.write(name, text)?;
        self.becs(&["check", name]).map(drop)
    }

    pub fn play_log(&self, log: &str) -> Checked {
        self.write("log.jsonl", log)?;
        self.becs(&["run", "my.ron", "--input", "log.jsonl"]).map(drop)
    }

    pub fn run_script(&self, script: &str) -> Checked {
        script.lines().try_for_each(|line| self.run(line).map(drop))
    }

    /// The lines that start with `$ `, each followed by what it prints.
    pub fn transcript(&self, text: &str) -> Result<String, Box<dyn Error>> {
        let commands = text.lines().filter_map(|line| line.strip_prefix("$ "));
        commands.map(|line| Ok(format!("$ {line}\n{}", self.run(line)?))).collect()
    }

    /// Runs a line if it is `becs`, a program that stands for it, or `echo`.
    fn run(&self, line: &str) -> Result<String, Box<dyn Error>> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let (words, file) = match words.as_slice() {
            [words @ .., ">", file] => (words, Some(file)),
            words => (words, None),
        };
        let printed = match words {
            ["becs", arguments @ ..] | ["cargo", "run", "--release", "--", arguments @ ..] => {
                self.becs(arguments)?
            }
            ["echo", text] => format!("{text}\n"),
            _ => return Ok(String::new()),
        };
        match file {
            Some(file) => Ok(self.write(file, &printed).map(|()| String::new())?),
            None => Ok(printed),
        }
    }

    /// Returns what it prints. A warning or an error is a fault.
    fn becs(&self, arguments: &[&str]) -> Result<String, Box<dyn Error>> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kennel"));
        command.current_dir(self.0.path()).env("BECS_HEADLESS", "1");
        for argument in arguments {
            let ours = Some(in_repository(argument)).filter(|path| argument.contains('/') && path.exists());
            command.arg(ours.unwrap_or(argument.into()));
        }
        // It would otherwise run for 300 ticks, or with `--watch` for ever.
        if arguments.first() == Some(&"run") && !arguments.contains(&"--ticks") {
            command.args(["--ticks", "4"]);
        }
        let output = command.output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() || complaint.lines().any(|line| !line.starts_with("watching ")) {
            return Err(format!("`becs {}` says: {complaint}", arguments.join(" ")).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }
}
