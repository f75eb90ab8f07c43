//! Prints the public API that a file of rustdoc's JSON describes, one item a line. `.ci/check-api` runs it.

use std::error::Error;

/// They follow from private members, and are no promise. `Send` and `Sync` are one.
const UNPROMISED: [&str; 6] =
    ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

/// Methods of traits, whose `impl` lines say enough.
const IMPLIED: [&str; 8] =
    ["::clone(", "::cmp(", "::deserialize<", "::eq(", "::fmt(", "::hash<", "::partial_cmp(", "::serialize<"];
const PUBLIC_MODULES: [&str; 4] = ["calls", "input", "io", "testing"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("give the path of rustdoc's JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    for item in api.items() {
        let line = item.to_string();
        let words = line.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let line = String::from_iter(words.map(without_modules));
        if !UNPROMISED.iter().any(|name| line.contains(&format!("{name} for ")))
            && !IMPLIED.iter().any(|method| line.contains(method))
        {
            println!("{line}");
        }
    }
    Ok(())
}

/// Leaves private modules out of a type's path, so that the list does not change with any crate's layout.
fn without_modules(word: &str) -> String {
    let segments = Vec::from_iter(word.split("::"));
    let Some(name @ 1..) = segments.iter().position(|segment| segment.starts_with(char::is_uppercase)) else {
        return word.to_owned();
    };
    let is_shown = |&(index, segment): &(usize, &str)| match index {
        0 => !["core", "alloc"].contains(&segment),
        _ => index >= name || PUBLIC_MODULES.contains(&segment),
    };
    Vec::from_iter(segments.into_iter().enumerate().filter(is_shown).map(|(_, segment)| segment)).join("::")
}
