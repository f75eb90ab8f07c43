//! The crate's layout is the one that docs/architecture.md describes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

type ModulePath = Vec<String>;

fn module_path(path: &str) -> ModulePath {
    path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(String::from).collect()
}

/// The first column of the table under "Layers".
fn layers() -> Vec<ModulePath> {
    let page = include_str!("../../../docs/architecture.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Layers")).unwrap();
    section.lines().filter_map(|row| Some(module_path(row.strip_prefix("| `")?.split('`').next()?))).collect()
}

/// Each file's path under `src`, and its code without comments and tests.
fn sources(folder: &Path, found: &mut BTreeMap<String, String>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in fs::read_dir(root.join(folder)).unwrap().map(|entry| folder.join(entry.unwrap().file_name()))
    {
        if path.file_stem().unwrap() == "tests" || path == Path::new("lib.rs") {
            continue;
        } else if root.join(&path).is_dir() {
            sources(&path, found);
        } else {
            let text = fs::read_to_string(root.join(&path)).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code = Vec::from_iter(lines.map(|line| line.split("//").next().unwrap()));
            found.insert(path.to_str().unwrap().replace('\\', "/"), code.join("\n"));
        }
    }
}

fn all_sources() -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    sources(Path::new(""), &mut found);
    found
}

/// The paths in a file that start with `crate` or `super`, from the root of the crate.
fn imports(file: &str, code: &str) -> Vec<ModulePath> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    let paths = words.filter(|word| word.starts_with("crate::") || word.starts_with("super::"));
    let resolve = |path: &str| {
        path.split("::").fold(module_path(file), |mut module, step| {
            match step {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                _ => module.push(step.to_owned()),
            }
            module
        })
    };
    paths.map(resolve).collect()
}

/// The imports that lead to a later layer, to the other engine, or past the layers through an export.
fn wrong_imports(layers: &[ModulePath], file: &str, code: &str) -> Vec<String> {
    let layer_of = |path: &ModulePath| layers.iter().position(|layer| path.starts_with(layer));
    let is_engine = |layer: usize| matches!(layers[layer].last().unwrap().as_str(), "executor" | "reference");
    let own = layer_of(&module_path(file));
    let is_allowed = |path: &ModulePath| match own.zip(layer_of(path)) {
        Some((own, other)) => own == other || other < own && !(is_engine(own) && is_engine(other)),
        None => false,
    };
    let wrong = imports(file, code).into_iter().filter(|path| !is_allowed(path));
    wrong.map(|path| format!("{file} uses {}", path.join("::"))).collect()
}

#[test]
fn a_layer_uses_only_those_before_it() {
    let (layers, sources) = (layers(), all_sources());
    for layer in &layers {
        assert!(sources.keys().any(|file| module_path(file) == *layer), "there is no module {layer:?}");
    }
    let wrong = Vec::from_iter(sources.iter().flat_map(|(file, code)| wrong_imports(&layers, file, code)));
    assert!(wrong.is_empty(), "see \"Layers\" in docs/architecture.md:\n{}", wrong.join("\n"));
}

#[test]
fn every_way_round_the_layers_is_seen() {
    let count = |file, code| wrong_imports(&layers(), file, code).len();
    assert_eq!(count("storage/view.rs", "use crate::data::Data; use super::{Row, Store};"), 0);
    assert_eq!(count("data/de.rs", "crate::behavior::link::entity(name)"), 1);
    assert_eq!(count("data/de.rs", "use crate::Registry; use crate::{load, run};"), 2);
    assert_eq!(count("behavior/call/mod.rs", "use super::params::Out;"), 1);
    assert_eq!(count("run/executor/tile.rs", "use super::super::reference::Reference;"), 1);
    assert_eq!(count("run/reference/calls.rs", "use crate::run::executor::Executor;"), 1);
    assert_eq!(count("loose.rs", "use crate::base::error::Error;"), 1);
}

#[test]
fn no_two_types_have_one_name() {
    let (sources, mut homes) = (all_sources(), BTreeMap::<_, Vec<_>>::new());
    for (file, line) in sources.iter().flat_map(|(file, code)| code.lines().map(move |line| (file, line))) {
        let mut words = line.split([' ', '<', ':', ';']).skip_while(|word| word.starts_with("pub"));
        if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
            homes.entry(name.split('(').next().unwrap()).or_default().push(file);
        }
    }
    assert!(homes.contains_key("Simulation"), "definitions are found");
    // `Result` is everywhere a module's short form of the standard one.
    homes.retain(|&name, files| files.len() > 1 && name != "Result");
    assert!(homes.is_empty(), "{homes:?}");
}
