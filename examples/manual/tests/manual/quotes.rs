//! Blocks that quote what the product writes, and how to make it write them.

use std::error::Error;

use becs_core::Format;

use crate::page::{Block, Page};
use crate::scenes;
use crate::shell::Shell;

type Written = Result<String, Box<dyn Error>>;

/// What the block should say, if it is such a quotation.
pub fn written(page: &Page, block: &Block, shell: &Shell) -> Option<Written> {
    match (page.path, block.heading.as_str(), block.language.as_str()) {
        ("docs/scenes.md", "Loading", "text") => Some(misspelling(page)),
        ("docs/command-line.md", "Dumps", "json") => Some(dump(shell)),
        _ => None,
    }
}

fn misspelling(page: &Page) -> Written {
    let scene = page.first("ron").replacen("approach", "aproach", 1);
    let error = scenes::play(&scene, Format::Ron).err().ok_or("the misspelled scene loads")?;
    Ok(error.to_string().lines().take(1).collect())
}

fn dump(shell: &Shell) -> Written {
    let scene = r#"(maps: {"proud": ()}, entities: [
        (name: "hen", components: {"Health": (current: 13)}, maps: "proud"),
        (components: {"Health": (max: 4.2)}),
    ])"#;
    shell.check_scene("hen.ron", scene)?;
    shell.run_script("becs run hen.ron --ticks 5 --dump hen.json")?;
    Ok(shell.read("hen.json")?)
}
