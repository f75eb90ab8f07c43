//! Keeping the comments that a change would take away.
//!
//! A value that was deleted cannot always be told from one that was renamed and moved, so no comment goes with its value.

use std::ops::Range;

use super::layout::{Brackets, blanked, line_before};
use super::outline::TextValue;

/// `new`, with the comments that only `old` has put in where the two first differ. `None` if there are none.
pub fn restored(
    (old, old_outline): (&str, &TextValue),
    (new, new_outline): (&str, &TextValue),
) -> Option<String> {
    let is_same = |(one, other): &(u8, u8)| one == other;
    let start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let end = old.len()
        - old.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(is_same).count();
    let mut comments = Vec::new();
    gather(old, old_outline, &(start..end), &mut comments);

    // A comment that has moved may be indented differently.
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (before, mut after) = (squeezed(old), squeezed(new));
    let at = gap_near(new_outline, start);
    let indent = blanked(line_before(new, at));
    let mut lost = String::new();
    for comment in comments {
        let words = squeezed(comment);
        if after.matches(&words).count() < before.matches(&words).count() {
            after += &words;
            lost += &format!("{comment}\n{indent}");
        }
    }
    (!lost.is_empty()).then(|| format!("{}{lost}{}", &new[..at], &new[at..]))
}

fn gather<'a>(text: &'a str, outline: &TextValue, changed: &Range<usize>, found: &mut Vec<&'a str>) {
    if outline.range.start <= changed.end && changed.start <= outline.range.end {
        found.extend(Brackets::comments(text, outline));
        outline.items.iter().for_each(|item| gather(text, &item.value, changed, found));
    }
}

/// A place between two tokens: the start of the innermost item at `offset`, or else the closing bracket.
fn gap_near(outline: &TextValue, offset: usize) -> usize {
    match outline.items.iter().find(|item| offset < item.value.range.end) {
        Some(item) if item.value.bracket.is_some_and(|(_, inside)| inside <= offset) => {
            gap_near(&item.value, offset)
        }
        Some(item) => item.start,
        None => outline.range.end - usize::from(outline.bracket.is_some()),
    }
}
