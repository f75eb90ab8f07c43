//! Pieces of a user's `Cargo.toml`.

use std::fs;

use toml::{Table, Value};

use crate::Checked;
use crate::page::in_repository;

/// Each dependency on one of our crates names one that exists, with features that it has.
pub fn check(text: &str) -> Checked {
    let manifest: Table = text.parse()?;
    let dependencies = manifest.get("dependencies").and_then(Value::as_table);
    for (name, dependency) in dependencies.into_iter().flatten().filter(|(name, _)| name.starts_with("becs"))
    {
        let ours: Table = fs::read_to_string(in_repository(name).join("Cargo.toml"))?.parse()?;
        if dependency.get("path").and_then(Value::as_str).is_some_and(|path| !path.ends_with(name)) {
            return Err(format!("`{name}` is not at that path").into());
        }
        let features = dependency.get("features").and_then(Value::as_array);
        for feature in features.into_iter().flatten().filter_map(Value::as_str) {
            let known = ours.get("features").and_then(|features| features.get(feature));
            known.ok_or(format!("`{name}` has no feature `{feature}`"))?;
        }
    }
    Ok(())
}
