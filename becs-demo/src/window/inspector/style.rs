//! What the panels have in common.

use becs_core::{Call, Node};
use eframe::egui::{
    Align, Button, CollapsingHeader, Color32, Label, Layout, Margin, Response, RichText, ScrollArea, Ui, vec2,
};

pub(super) use crate::window::theme::TROUBLE;

/// Of the selection, and of scores.
pub(super) const ACCENT: Color32 = Color32::from_rgb(92, 184, 255);
pub(super) const TARGET: Color32 = Color32::from_rgb(255, 184, 84);
pub(super) const RUNNING: Color32 = Color32::from_rgb(110, 214, 130);
/// The height of a line in a list or a tree.
pub(super) const ROW: f32 = 18.0;

/// It fills what is left, and keeps its contents from under its bar.
pub(super) fn scroll_area() -> ScrollArea {
    ScrollArea::vertical().auto_shrink(false).content_margin(Margin { right: 6, ..Margin::ZERO })
}

/// A label that takes a fixed width, so that what follows it lines up.
pub(super) fn column(ui: &mut Ui, width: f32, label: Label) -> Response {
    let add = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(label.truncate())
    };
    ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), add).inner
}

/// A button that shows one sign, and says what it does on hovering.
pub(super) fn sign(ui: &mut Ui, sign: &str, meaning: &str) -> Response {
    let button = Button::new(RichText::new(sign).monospace()).small().frame_when_inactive(false);
    ui.add(button).accessible_name(meaning).on_hover_text(meaning)
}

/// A line whose right end is filled first, from the right. `left` gets the room that remains.
pub(super) fn ends<T>(ui: &mut Ui, right: impl FnOnce(&mut Ui), left: impl FnOnce(&mut Ui) -> T) -> T {
    let both = |ui: &mut Ui| {
        right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left).inner
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW), Layout::right_to_left(Align::Center), both)
        .inner
}

/// Whether every word of a search is in one of these texts, in any case.
pub(super) fn matches(search: &str, texts: &[&str]) -> bool {
    search.split_whitespace().all(|word| {
        let mut parts = texts.iter().flat_map(|text| text.as_bytes().windows(word.len()));
        parts.any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    })
}

/// A node's calls, but for those of its handlers and considerations.
pub(super) fn own_calls(node: &Node) -> impl Iterator<Item = &Call> {
    let lists = [&node.enter, &node.update, &node.late_update, &node.exit, &node.draw];
    node.target.iter().chain(&node.when).chain(lists.into_iter().flatten())
}

/// The functions that a node calls, and its rule.
pub(super) fn summary(node: &Node) -> String {
    let mut words: Vec<_> = own_calls(node).map(|call| call.function.as_str()).collect();
    words.extend(node.children().map(|(rule, _)| rule.name()));
    words.dedup();
    words.join(", ")
}

/// Says how many of a list are left out, if any are.
pub(super) fn more(ui: &mut Ui, count: usize, shown: usize) {
    if let Some(more @ 1..) = count.checked_sub(shown) {
        ui.weak(format!("and {more} more"));
    }
}

pub(super) fn section(title: &str) -> CollapsingHeader<'_> {
    CollapsingHeader::new(RichText::new(title).strong()).default_open(true)
}

/// For a text that shares its line with others.
pub(super) fn shortened(text: &str) -> String {
    const LONGEST_LINE: usize = 40;
    let line = becs_core::printable(text).to_string();
    line.char_indices()
        .nth(LONGEST_LINE)
        .map_or_else(|| line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
