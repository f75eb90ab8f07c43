//! The spaces and comments between a pair of brackets, and putting other items among them.

use super::outline::TextValue;

/// An item with what is written around it.
#[derive(Clone, Default)]
pub struct Piece<'a> {
    /// The space before it. `None` for one that takes what its neighbours have.
    pub space: Option<&'a str>,
    /// The comments above it, with the space after them.
    pub above: String,
    pub body: String,
    /// What follows its comma on the same line.
    pub beside: &'a str,
}

pub struct Brackets<'a> {
    /// Up to the end of the opening bracket's line, if no item is on that.
    opening: &'a str,
    pub pieces: Vec<Piece<'a>>,
    /// What comes after the last item's line, with the closing bracket.
    closing: &'a str,
    has_last_comma: bool,
    /// What separates two items.
    space: String,
    /// The indentation of an item that starts a line.
    pub indent: String,
}

impl<'a> Brackets<'a> {
    pub fn of(text: &'a str, outline: &TextValue) -> Self {
        let (start, items) =
            (outline.bracket.map_or(outline.range.start, |bracket| bracket.1), &outline.items);
        let gaps = Vec::from_iter(gaps(text, outline).map(split_line));
        let pieces = Vec::from_iter(items.iter().zip(gaps.array_windows()).map(
            |(item, [(_, before), (beside, _)])| {
                let (space, above) = before.split_at(before.len() - before.trim_start().len());
                let body = text[item.start..item.comma.unwrap_or(item.value.range.end)].to_owned();
                Piece { space: Some(space), above: above.to_owned(), body, beside }
            },
        ));

        let line = line_before(text, items.first().map_or(start, |item| item.start));
        let aligned = blanked(line);
        let last_break = pieces.last().and_then(|piece| piece.space?.rsplit_once('\n'));
        let indent = last_break.map_or(aligned, |(_, indent)| indent.to_owned());
        Self {
            opening: &text[outline.range.start..start + gaps[0].0.len()],
            closing: gaps[items.len()].1,
            has_last_comma: items.last().is_some_and(|item| item.comma.is_some()),
            space: if last_break.is_some() { format!("\n{indent}") } else { " ".to_owned() },
            pieces,
            indent,
        }
    }

    /// Those between a value's own brackets, but not within its items.
    pub fn comments(text: &'a str, outline: &TextValue) -> impl Iterator<Item = &'a str> {
        let gaps = gaps(text, outline).enumerate().filter(|_| outline.bracket.is_some());
        let gaps = gaps.map(|(place, gap)| &gap[..gap.len() - usize::from(place == outline.items.len())]);
        gaps.flat_map(|gap| <[_; 2]>::from(split_line(gap)))
            .map(str::trim)
            .filter(|comment| !comment.is_empty())
    }

    /// The same brackets around other pieces. `left` are comments whose items are gone, and go last.
    pub fn around(&self, pieces: &[Piece<'_>], left: &str) -> String {
        let mut out = self.opening.to_owned();
        let mut ends_in_comment = out.contains("//");
        let first_space = self.pieces.first().and_then(|piece| piece.space);
        for (place, piece) in pieces.iter().enumerate() {
            let is_old_first =
                piece.space.zip(first_space).is_some_and(|(own, first)| std::ptr::eq(own, first));
            let space = match piece.space {
                _ if place == 0 => first_space.unwrap_or_default(),
                Some(own) if !is_old_first => own,
                _ => &self.space,
            };
            self.add_space(&mut out, space, ends_in_comment);
            out.extend([&*piece.above, &piece.body]);
            out.extend((place + 1 < pieces.len() || self.has_last_comma).then_some(','));
            out += piece.beside;
            ends_in_comment = piece.beside.contains("//");
        }
        if !left.is_empty() {
            out += &format!("\n{}{}", self.indent, left.trim_end());
        }
        self.add_space(&mut out, self.closing, ends_in_comment || !left.is_empty());
        out
    }

    fn add_space(&self, out: &mut String, space: &str, needs_break: bool) {
        if needs_break && !space.contains('\n') {
            out.extend(["\n", &self.indent, space.trim_start()]);
        } else {
            *out += space;
        }
    }
}

/// What comes before each item, and after the last with the closing bracket.
fn gaps<'a>(text: &'a str, outline: &TextValue) -> impl Iterator<Item = &'a str> {
    let start = outline.bracket.map_or(outline.range.start, |bracket| bracket.1);
    let ends = outline.items.iter().map(|item| item.comma.map_or(item.value.range.end, |comma| comma + 1));
    let starts = outline.items.iter().map(|item| item.start).chain([outline.range.end]);
    [start].into_iter().chain(ends).zip(starts).map(|(from, to)| &text[from..to])
}

/// What is left of the line before a gap, and the rest of the gap.
fn split_line(gap: &str) -> (&str, &str) {
    let is_outside_comments = |line: &str| {
        line.matches("/*").count() <= line.matches("*/").count() || line.trim_start().starts_with("//")
    };
    gap.split_at(gap.find('\n').filter(|&end| is_outside_comments(&gap[..end])).unwrap_or(0))
}

pub fn line_before(text: &str, offset: usize) -> &str {
    text[..offset].rsplit('\n').next().unwrap_or_default()
}

/// As wide, whatever the width of a tab.
pub fn blanked(line: &str) -> String {
    line.replace(|letter| letter != '\t', " ")
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Moves the lines after the first from one indentation to another, unless that might change a text of several lines.
pub fn reindented(lines: &str, from: &str, to: &str) -> String {
    let has_open_text = lines.lines().any(|line| line.replace("\\\"", "").matches('"').count() % 2 == 1);
    if has_open_text { lines.to_owned() } else { lines.replace(&format!("\n{from}"), &format!("\n{to}")) }
}
