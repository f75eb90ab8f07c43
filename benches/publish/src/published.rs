//! What the manual says now, which stands for whatever has not been measured again.

use crate::Result;
use crate::results::Unmeasured;

/// A document's present text.
#[derive(Clone, Copy)]
pub struct Published<'a>(pub &'a str);

impl<'a> Published<'a> {
    /// What lies between a section's markers, if anything does.
    pub fn section(self, name: &str) -> Option<&'a str> {
        let (_, rest) = self.0.split_once(&format!("<!-- begin {name} -->"))?;
        let (section, _) = rest.split_once(&format!("<!-- end {name} -->"))?;
        Some(section.trim()).filter(|section| !section.is_empty())
    }

    /// The cells of the first row in a section that has every one of `key` among them.
    pub fn row(self, section: &str, key: &[impl AsRef<str>]) -> Option<Vec<String>> {
        let rows =
            self.section(section)?.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix('|'));
        rows.map(|row| Vec::from_iter(row.split('|').map(|cell| cell.trim().to_string())))
            .find(|cells| key.iter().all(|key| cells.iter().any(|cell| cell == key.as_ref())))
    }

    /// The number in one cell of such a row.
    pub fn number(self, section: &str, key: &[impl AsRef<str>], column: usize) -> Option<f64> {
        self.row(section, key)?.get(column)?.trim_matches('*').parse().ok()
    }
}

/// Falls back on what is published, if all that is wrong is that a case has not been measured.
pub fn or_published<T>(measured: Result<T>, published: impl FnOnce() -> Option<T>) -> Result<T> {
    match measured {
        Err(error) if error.is::<Unmeasured>() => published().ok_or(error),
        measured => measured,
    }
}
