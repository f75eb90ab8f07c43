//! Turns the pages into code, so that a new page is checked without being listed anywhere.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");

    let mut pages = vec!["README.md".to_owned()];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(format!("docs/{}", entry?.file_name().display()));
    }
    pages.retain(|page| page.ends_with(".md"));
    pages.sort();

    let mut code =
        format!("/// Every page, by its path in the repository.\npub const PAGES: &[&str] = &{pages:?};\n");
    for page in &pages {
        let module = page.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
        writeln!(code, "#[cfg(doctest)]\n#[doc = include_str!({:?})]\nmod {module} {{}}", root.join(page))?;
    }
    fs::write(out.join("pages.rs"), code)?;

    let tutorial = fs::read_to_string(root.join("docs/tutorial.md"))?;
    let (_, program) = tutorial.split_once("// src/main.rs").ok_or("the tutorial has no `// src/main.rs`")?;
    Ok(fs::write(out.join("tutorial.rs"), program.split("```").next().unwrap_or(program))?)
}
