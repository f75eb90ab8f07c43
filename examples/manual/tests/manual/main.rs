//! Every fenced block of the README and the manual is checked, by its language. One that nothing covers fails.
//!
//! | Block | Check |
//! |---|---|
//! | `rust`, `rust,no_run` | a doctest of this package's library |
//! | `ron` whose first line is `// NAME.ron` | saved for the page's later commands, and given to `becs check` |
//! | other `ron`, `json`, `xml` | loaded and ticked without a warning; a fragment, in one of [`scenes::SETTINGS`] |
//! | `jsonl`, and inline code that is a line of a log | played |
//! | `sh` | each `becs` command is run; other lines are not |
//! | `text` that starts with `$ ` | run, and compared with what is printed |
//! | `toml` | its paths and features are those of our crates |
//! | any that is in [`quotes`] | compared with what the product writes |
//! | `text` in the reference | written from the registry, and compared by the tests of `becs-std-behaviors` |
//! | `text` in the architecture | none, since it is a diagram |
//! | `python` | none, since it needs Blender |

mod links;
mod manifests;
mod page;
mod quotes;
mod recipes;
mod scenes;
mod shell;

use becs_core::Format;

use crate::page::{Block, Page};
use crate::shell::Shell;

type Checked = Result<(), Box<dyn std::error::Error>>;

fn check(page: &Page, block: &Block, shell: &Shell) -> Checked {
    let Block { language, text, .. } = block;
    if let Some(written) = quotes::written(page, block, shell) {
        return same(text, &written?);
    }
    match (language.as_str(), block.file_name()) {
        ("rust" | "rust,no_run" | "python", _) => Ok(()),
        ("text", _) if ["docs/reference.md", "docs/architecture.md"].contains(&page.path) => Ok(()),
        ("ron", Some(name)) => shell.check_scene(name, text),
        ("ron", None) => scenes::check_ron(text),
        ("json", _) => scenes::play(text, Format::Json).map(drop),
        ("xml", _) => scenes::play(text, Format::Scxml).map(drop),
        ("jsonl", _) => shell.play_log(text),
        ("sh", _) => shell.run_script(text),
        ("text", _) if text.starts_with("$ ") => same(text, &shell.transcript(text)?),
        ("toml", _) => manifests::check(text),
        _ => {
            Err(format!("nothing checks this block, whose language is `{language}`; see {}", file!()).into())
        }
    }
}

fn same(shown: &str, actual: &str) -> Checked {
    if shown.trim_end() == actual.trim_end() {
        Ok(())
    } else {
        Err(format!("it should be:\n{actual}").into())
    }
}

/// Fails with all the faults at once.
#[track_caller]
fn assert_sound(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}

fn faults_of(page: &Page) -> Vec<String> {
    let shell = Shell::new();
    let fault =
        |block: &Block| Some(format!("{}:{}: {}", page.path, block.line, check(page, block, &shell).err()?));
    page.blocks.iter().filter_map(fault).collect()
}

#[test]
fn every_block_is_true() {
    assert_sound(&Vec::from_iter(Page::all().flat_map(|page| faults_of(&page))));
}

#[test]
fn a_block_that_is_wrong_or_that_nothing_covers_fails() {
    for (block, cause) in [
        ("```\nlet x = 1;\n```", "nothing checks"),
        ("    indented", "nothing checks"),
        ("```rust,ignore\nlet x = 1;\n```", "nothing checks"),
        ("```text\nsome output\n```", "nothing checks"),
        ("```ron\n(update: [gravty()])\n```", "gravty"),
        ("```ron\n// a.ron\n(maps: {\"a\": (update: [approach()])})\n```", "needs a target"),
        ("```json\n{\"mapz\": {}}\n```", "mapz"),
        ("```xml\n<scxml><script/></scxml>\n```", "script"),
        ("`{\"tick\": 1, \"key\": \"spacebar\"}`", "spacebar"),
        ("```sh\nbecs run turnstile --tick 3\n```", "--tick"),
        ("```text\n$ becs list scenes\nnone\n```", "it should be"),
        ("```toml\n[dependencies]\nbecs-core = { path = \"becs-core\", features = [\"x\"] }\n```", "`x`"),
    ] {
        let faults = faults_of(&Page::parse("new.md", block));
        assert!(faults.len() == 1 && faults[0].contains(cause), "{block}: {faults:?}");
    }
}
