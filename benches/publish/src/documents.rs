//! Putting sections into the documents, between `<!-- begin NAME -->` and `<!-- end NAME -->`.

use crate::results::Figures;
use crate::results::Side::BestPeer;
use crate::targets::Tally;
use crate::{Result, tables};

/// The path and the new text of the README and of the manual. `read` gives a document's present text.
pub fn render(
    figures: &Figures,
    read: impl Fn(&str) -> Result<String>,
) -> Result<[(&'static str, String); 2]> {
    let (results, mut tally) = (&figures.default, Tally::default());
    let manual = [
        ("skirmish", tables::skirmish(results, &mut tally)?.to_string()),
        ("machine", figures.machine.to_string()),
        ("with-peers", tables::with_peers(results, &mut tally)?.to_string()),
        ("fused", tables::fused(results)?.to_string()),
        ("x86-64-v3", tables::v3(&figures.v3)?.to_string()),
        ("without-peers", tables::without_peers(results)?.to_string()),
        ("other-targets", tables::other_targets(results, &mut tally)?.to_string()),
        // Last, when every target has been counted.
        ("tally", tally.to_string()),
    ];
    let v3 = |entities| tables::speed(&figures.v3, ("pipeline", entities), BestPeer);
    let headline = format!(
        "{}\nWith every engine built for x86-64-v3, the speed of eight small behaviors against systems is\n\
         {} at 100,000 entities and {} at 1,000,000. {tally}",
        tables::headline(results)?,
        v3(100_000)?,
        v3(1_000_000)?,
    );
    let fill = |path: &'static str, sections: &[(&str, String)]| -> Result<_> {
        let mut text = read(path)?;
        for (name, section) in sections {
            text = splice(&text, name, section).map_err(|error| format!("{path}: {error}"))?;
        }
        Ok((path, text))
    };
    Ok([fill("README.md", &[("headline", headline)])?, fill("docs/performance.md", &manual)?])
}

pub fn splice(document: &str, name: &str, section: &str) -> Result<String> {
    let (begin, end) = (format!("<!-- begin {name} -->"), format!("<!-- end {name} -->"));
    let (before, rest) = document.split_once(&begin).ok_or_else(|| format!("there is no `{begin}`"))?;
    let (_, after) = rest.split_once(&end).ok_or_else(|| format!("there is no `{end}` after `{begin}`"))?;
    Ok(format!("{before}{begin}\n\n{}\n\n{end}{after}", section.trim_end()))
}
