//! The selected entity's maps, as a live tree.

use becs_core::{Status, Symbol};
use eframe::egui::{
    Button, Color32, Label, Pos2, Rect, RichText, Sense, Stroke, TextStyle, TextWrapMode, Ui, WidgetText,
    vec2,
};

use super::style::{self, ACCENT, ROW, RUNNING, TARGET, TROUBLE};
use crate::explanation::{self, Branch};
use crate::labels::Labels;

const INDENT: f32 = 14.0;
const SCORE_BAR: f32 = 40.0;

/// A node with the nodes above it, from its root down.
pub(super) type Lineage<'a> = [&'a Branch<'a>];

pub(super) struct Tree<'a> {
    pub labels: &'a Labels<'a>,
    /// Without a trace, no reason can be given.
    pub is_traced: bool,
    pub picked: Option<Symbol>,
}

/// Visits every node with its lineage, parents first.
pub(super) fn visit<'a>(roots: &'a [Branch<'a>], mut visitor: impl FnMut(&Lineage<'a>)) {
    let mut lineage = Vec::new();
    let mut waiting: Vec<_> = roots.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        lineage.truncate(node.state.depth);
        lineage.push(node);
        visitor(&lineage);
        waiting.extend(node.children.iter().rev());
    }
}

/// Why the last of a lineage is not active.
pub(super) fn why_not(lineage: &Lineage) -> Option<String> {
    let (node, above) = lineage.split_last().filter(|(node, _)| !node.is_active())?;
    Some(explanation::why_not(node, above.last().copied(), lineage[0]))
}

impl Tree<'_> {
    /// Shows the last of a lineage, and says whether it was clicked.
    pub fn line(&self, ui: &mut Ui, lineage: &Lineage) -> bool {
        let Some((node, above)) = lineage.split_last() else { return false };
        let (mut note, top) = (self.note(lineage, node, above), ui.cursor().left_top());
        let indent = INDENT * node.state.depth as f32 + 14.0;
        let score =
            |ui: &mut Ui| node.best_score().into_iter().for_each(|it| show_score(ui, it, node, above));
        let is_clicked = style::ends(ui, score, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.add_space(indent);
            let name = RichText::new(node.name());
            let name = if node.is_active() {
                name.strong()
            } else {
                name.color(ui.visuals().text_color().gamma_multiply(0.8))
            };
            let button = Button::selectable(self.picked == Some(node.state.path), name).small().truncate();
            let is_clicked = ui.add(button).accessible_name(format!("Node {}", node.state.path)).clicked();
            // A node without a name is known by what it does.
            let kind = match node.state.name {
                None => Some(style::summary(node.written)),
                Some(_) => node.rule().filter(|_| node.is_active()).map(|rule| rule.name().to_owned()),
            };
            if let Some(kind) = kind {
                let color = ACCENT.gamma_multiply(if node.is_active() { 1.0 } else { 0.6 });
                ui.add(Label::new(RichText::new(kind).color(color)).truncate());
            }
            let width = |note: &RichText| {
                WidgetText::from(note.clone())
                    .into_galley(ui, Some(TextWrapMode::Extend), f32::INFINITY, TextStyle::Body)
                    .size()
                    .x
            };
            if let Some(short) = note.take_if(|note| width(note) < ui.available_width()) {
                ui.label(short);
            }
            is_clicked
        });
        // One that does not fit beside the name goes below it.
        if let Some(long) = note {
            ui.horizontal(|ui| {
                ui.add_space(indent + 8.0);
                ui.add(Label::new(long).wrap());
            });
        }
        paint_guides(ui, node, top);
        is_clicked
    }

    fn note(&self, lineage: &Lineage, node: &Branch, above: &Lineage) -> Option<RichText> {
        let standing = node.standing().filter(|&standing| standing != "running");
        if let Some(target) = node.state.target {
            let standing = standing.map(|standing| format!(", {standing}")).unwrap_or_default();
            return Some(RichText::new(format!("on {}{standing}", self.labels.label(target))).color(TARGET));
        }
        // That its parent is not active goes without saying.
        let is_worth_saying = self.is_traced && above.last().is_none_or(|parent| parent.is_active());
        // So does which state is active.
        let shortened = |reason: String| match reason.split_once(" is the active state, and ") {
            Some((_, rest)) => rest.trim_start_matches("this one ").to_owned(),
            None => reason,
        };
        let reason = || why_not(lineage).filter(|_| is_worth_saying).map(shortened);
        standing.map(str::to_owned).or_else(reason).map(|note| RichText::new(note).weak())
    }
}

/// A line for each node above, and a dot for how this one stands. `top` is where its lines began.
fn paint_guides(ui: &Ui, node: &Branch, top: Pos2) {
    let (painter, faint) = (ui.painter(), ui.visuals().widgets.noninteractive.bg_stroke);
    let x = |depth: usize| top.x + 5.0 + INDENT * depth as f32;
    (0..node.state.depth).for_each(|depth| _ = painter.vline(x(depth), top.y..=ui.cursor().top(), faint));
    let center = (x(node.state.depth), top.y + ROW / 2.0).into();
    match node.state.status {
        None => painter.circle_stroke(center, 3.5, Stroke::new(1.0, ui.visuals().weak_text_color())),
        Some(_) if node.state.is_paused => painter.circle_filled(center, 4.5, Color32::GRAY),
        Some(Status::Running) => painter.circle_filled(center, 4.5, RUNNING),
        Some(Status::Done) if node.only_waits() => {
            painter.circle_stroke(center, 3.5, Stroke::new(2.0, RUNNING))
        }
        Some(Status::Done) => painter.circle_filled(center, 4.5, ACCENT),
        Some(Status::Failed) => painter.circle_filled(center, 4.5, TROUBLE),
    };
}

/// The bar is full for the best of the siblings.
fn show_score(ui: &mut Ui, score: f32, node: &Branch, above: &Lineage) {
    let siblings = above.last().into_iter().flat_map(|parent| &parent.children);
    let best = siblings.filter_map(Branch::best_score).fold(f32::MIN_POSITIVE, f32::max);
    ui.monospace(format!("{score:.2}"));
    let (whole, _) = ui.allocate_exact_size(vec2(SCORE_BAR, 6.0), Sense::hover());
    let filled = Rect::from_min_size(whole.min, vec2(SCORE_BAR * (score / best).clamp(0.0, 1.0), 6.0));
    ui.painter().rect_filled(whole, 3.0, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(
        filled,
        3.0,
        if node.is_active() { RUNNING } else { ACCENT.gamma_multiply(0.7) },
    );
}
