//! The hardware and the versions that figures were measured with.

use std::path::Path;
use std::process::Command;
use std::{env, fmt, fs, thread};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::measure::{cargo, output};

const CRATES: [&str; 5] = ["hecs", "rayon", "bevy_ecs", "flecs_ecs", "bonsai-bt"];

#[derive(Serialize, Deserialize)]
pub struct Machine {
    processor: String,
    cores: usize,
    /// Such as `L2 512K`.
    caches: Vec<String>,
    system: String,
    rustc: String,
    /// Such as `hecs 0.11.2`.
    crates: Vec<String>,
}

impl Machine {
    pub fn this_one(root: &Path) -> Result<Self> {
        // `pkgid` answers from Cargo.lock, and ends with the version.
        let locked = |name| {
            let id = output(cargo(root).args(["pkgid", name]))?;
            Ok(format!("{name} {}", id.trim().rsplit(['@', '#']).next().unwrap_or_default()))
        };
        Ok(Self {
            processor: processor().unwrap_or_else(|| "unknown".into()),
            cores: thread::available_parallelism()?.get(),
            caches: (0..8).filter_map(cache).collect(),
            system: format!("{} on {}", env::consts::OS, env::consts::ARCH),
            rustc: output(Command::new("rustc").arg("--version").current_dir(root))?.trim().into(),
            crates: CRATES.into_iter().map(locked).collect::<Result<_>>()?,
        })
    }
}

/// Virtual machines often give only a brand for the name, so the family and model go with it.
fn processor() -> Option<String> {
    let info = fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |key| {
        info.lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(name, _)| name.trim() == key)
            .map(|(_, value)| value.trim())
    };
    let kind = if field("flags")?.split(' ').any(|flag| flag == "hypervisor") { ", virtual" } else { "" };
    Some(format!(
        "{} (family {}, model {}{kind})",
        field("model name")?,
        field("cpu family")?,
        field("model")?
    ))
}

fn cache(index: usize) -> Option<String> {
    let field =
        |name| fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/{name}")).ok();
    let (level, size) = (field("level")?, field("size")?);
    (field("type")?.trim() != "Instruction").then(|| format!("L{} {}", level.trim(), size.trim()))
}

/// As a Markdown table.
impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Measured with | |\n|---|---|")?;
        writeln!(f, "| Processor | {} cores of {} |", self.cores, self.processor)?;
        if !self.caches.is_empty() {
            writeln!(f, "| Data caches | {} |", self.caches.join(", "))?;
        }
        writeln!(f, "| System | {} |", self.system)?;
        writeln!(f, "| Compiler | {}, with Cargo's release profile |", self.rustc)?;
        writeln!(f, "| Crates | {} |", self.crates.join(", "))
    }
}
