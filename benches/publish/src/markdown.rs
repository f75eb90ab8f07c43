//! Tables and numbers as the documents show them.

use std::fmt;

use crate::results::Spread;

pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(heads: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(vec![heads.into_iter().map(Into::into).collect()])
    }

    /// Adds a row. Cells that it lacks at the end are empty.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut cells = Vec::from_iter(cells);
        assert!(cells.len() <= self.0[0].len(), "{cells:?} has more cells than the table has heads");
        cells.resize(self.0[0].len(), String::new());
        self.0.push(cells);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, cells) in self.0.iter().enumerate() {
            writeln!(f, "| {} |", cells.join(" | "))?;
            if index == 0 {
                writeln!(f, "{}|", "|---".repeat(cells.len()))?;
            }
        }
        Ok(())
    }
}

pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        high => format!("{},{:03}", thousands(high), number % 1000),
    }
}

/// To three figures, or to two decimals if that is fewer.
pub fn figure(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        _ => thousands(value.round() as usize),
    }
}

/// Keeps a whole number of hundredths whole: `0.29 * 100.0` is a little less than 29.
const SLACK: f64 = 1e-9;

/// A ratio where more is better. It is rounded down, so that a miss never reads as the target itself.
pub fn speed(spread: Spread) -> String {
    ratio(spread, |hundredths| (hundredths + SLACK).floor())
}

/// A ratio where less is better. It is rounded up, for the same reason.
pub fn cost(spread: Spread) -> String {
    ratio(spread, |hundredths| (hundredths - SLACK).ceil())
}

fn ratio(spread: Spread, round: fn(f64) -> f64) -> String {
    let [median, lowest, highest] =
        [spread.median, spread.lowest, spread.highest].map(|value| round(100.0 * value) / 100.0);
    format!("**{median:.2}** ({lowest:.2}–{highest:.2})")
}
