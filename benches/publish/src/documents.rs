//! Putting sections into the documents, between `<!-- begin NAME -->` and `<!-- end NAME -->`.

use crate::published::Published;
use crate::results::Figures;
use crate::{Result, sections};

pub const MANUAL: &str = "docs/performance.md";

/// The new text of every file, by its path from the repository's root. `read` gives a document's present text.
pub fn render(figures: &Figures, read: impl Fn(&str) -> Result<String>) -> Result<Vec<(String, String)>> {
    let mut charts = sections::Charts::default();
    let manual = read(MANUAL)?;
    let published = Published(&manual);
    let documents = [
        ("README.md", vec![("headline", sections::headline(figures, published)?)]),
        (MANUAL, sections::manual(figures, published, &mut charts)?),
    ];
    let mut files = Vec::new();
    for (path, sections) in documents {
        let mut text = read(path)?;
        for (name, section) in sections {
            text = splice(&text, name, &section).map_err(|error| format!("{path}: {error}"))?;
        }
        files.push((path.into(), text));
    }
    files.extend(charts.0.into_iter().map(|(path, svg)| (format!("docs/{path}"), svg)));
    Ok(files)
}

pub fn splice(document: &str, name: &str, section: &str) -> Result<String> {
    let (begin, end) = (format!("<!-- begin {name} -->"), format!("<!-- end {name} -->"));
    let (before, rest) = document.split_once(&begin).ok_or_else(|| format!("there is no `{begin}`"))?;
    let (_, after) = rest.split_once(&end).ok_or_else(|| format!("there is no `{end}` after `{begin}`"))?;
    Ok(format!("{before}{begin}\n\n{}\n\n{end}{after}", section.trim_end()))
}
