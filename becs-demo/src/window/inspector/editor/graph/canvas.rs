//! Drawing a chart, and what the pointer does to it.

use becs_core::{NodeState, Status, Symbol};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::chart::{Chart, ChartNode};
use super::edits::{Edit, Place};
use super::layout::{LINE, Layout, PADDING, Widths};
use crate::window::inspector::style::{ACCENT, RUNNING, TARGET, TROUBLE, shortened};
use crate::window::theme;

const TITLE: FontId = FontId::proportional(14.0);
const SMALL: FontId = FontId::proportional(12.0);
const WIRE: Color32 = Color32::from_rgb(0x8a, 0x93, 0xaa);
const HANDLE: f32 = 14.0;

/// What the user has done in a frame.
pub(super) enum Gesture {
    Pick(usize),
    /// A double click, or a click on a transition.
    Open(usize),
    Edit(Edit),
}

pub(super) struct Canvas<'a> {
    pub chart: &'a Chart,
    pub layout: &'a Layout,
    pub picked: Option<usize>,
    /// Of the selected entity.
    pub states: &'a [NodeState],
    pub last_transition: Option<(Symbol, usize)>,
}

pub(super) fn measure(ui: &Ui, chart: &Chart) -> Widths {
    let width =
        |text: &str, font| ui.painter().layout_no_wrap(shortened(text), font, Color32::WHITE).size().x;
    let head = |node: &ChartNode| {
        (width(node.title(), TITLE) + width(rule(node), SMALL) + PADDING + HANDLE)
            .max(width(&node.about, SMALL))
    };
    Widths {
        heads: chart.nodes.iter().map(head).collect(),
        labels: chart.arrows.iter().map(|arrow| width(&arrow.label, SMALL)).collect(),
    }
}

fn rule(node: &ChartNode) -> &'static str {
    node.rule.map_or("", |rule| rule.name())
}

impl Canvas<'_> {
    pub fn show(&self, ui: &mut Ui) -> Option<Gesture> {
        ui.expand_to_include_rect(Rect::from_min_size(Pos2::ZERO, self.layout.size).expand(12.0));
        (0..self.chart.nodes.len()).for_each(|node| self.paint_node(ui.painter(), node));
        // The one that is lit goes on top.
        let mut arrows = Vec::from_iter(0..self.chart.arrows.len());
        arrows.sort_by_key(|&arrow| self.is_last(arrow));
        let nodes = Vec::from_iter((0..self.chart.nodes.len()).map(|node| self.sense_node(ui, node)));
        Vec::from_iter(arrows.into_iter().map(|arrow| self.show_arrow(ui, arrow)))
            .into_iter()
            .chain(nodes)
            .flatten()
            .next()
    }

    fn state(&self, node: usize) -> Option<&NodeState> {
        self.states
            .iter()
            .find(|state| state.status.is_some() && state.path.as_str() == self.chart.nodes[node].path)
    }

    fn is_last(&self, arrow: usize) -> bool {
        let arrow = &self.chart.arrows[arrow];
        self.last_transition.is_some_and(|(node, handler)| {
            node.as_str() == self.chart.nodes[arrow.from].path && handler == arrow.handler
        })
    }

    fn paint_node(&self, painter: &Painter, index: usize) {
        let (node, head, frame) =
            (&self.chart.nodes[index], self.layout.heads[index], self.layout.frames[index]);
        let lit = self.state(index).map(|state| match state.status {
            _ if state.is_paused => Color32::GRAY,
            Some(Status::Failed) => TROUBLE,
            _ => RUNNING,
        });
        let ground = if node.is_box() { theme::BACKDROP } else { theme::CARD };
        let fill =
            lit.map_or(ground, |lit| ground.lerp_to_gamma(lit, if node.is_box() { 0.05 } else { 0.2 }));
        painter.rect(
            frame,
            6.0,
            fill,
            Stroke::new(if lit.is_some() { 1.8 } else { 1.0 }, lit.unwrap_or(WIRE.gamma_multiply(0.5))),
            StrokeKind::Inside,
        );
        if self.picked == Some(index) {
            painter.rect_stroke(frame.expand(1.5), 7.0, (2.0, ACCENT), StrokeKind::Outside);
        }

        let first_line = head.min + vec2(PADDING, PADDING + LINE / 2.0);
        let title =
            painter.text(first_line, Align2::LEFT_CENTER, shortened(node.title()), TITLE, Color32::WHITE);
        painter.text(
            title.right_center() + vec2(PADDING, 1.0),
            Align2::LEFT_CENTER,
            rule(node),
            SMALL,
            ACCENT,
        );
        painter.text(first_line + vec2(0.0, LINE), Align2::LEFT_CENTER, shortened(&node.about), SMALL, WIRE);

        let Some(parent) = node.parent else { return };
        let (entry, above) = (pos2(frame.left(), first_line.y), self.layout.heads[parent]);
        if self.chart.nodes[parent].initial == Some(index) {
            painter.circle_filled(frame.left_top() + Vec2::splat(1.0), 4.0, theme::TEXT);
        } else if !self.chart.nodes[parent].is_box() {
            let (fork, y) = ((above.right() + entry.x) / 2.0, above.top() + PADDING + LINE / 2.0);
            let branch = vec![pos2(above.right(), y), pos2(fork, y), pos2(fork, entry.y), entry];
            painter.line(
                branch,
                lit.map_or(Stroke::new(1.0, WIRE.gamma_multiply(0.6)), |lit| Stroke::new(2.0, lit)),
            );
        }
    }

    fn show_arrow(&self, ui: &Ui, index: usize) -> Option<Gesture> {
        let (arrow, label, wire) =
            (&self.chart.arrows[index], self.layout.labels[index], &self.layout.wires[index]);
        let response = ui.interact(label, ui.make_persistent_id(("arrow", index)), Sense::click());
        let (from, to) = (
            &self.chart.nodes[arrow.from].path,
            arrow.to.map_or("nowhere", |to| self.chart.nodes[to].title()),
        );
        let name = format!(
            "{} from {from} to {to} on {}",
            if self.is_last(index) { "Last transition" } else { "Transition" },
            arrow.label
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let (width, color) = match () {
            _ if arrow.to.is_none() => (1.2, TROUBLE),
            _ if self.is_last(index) => (2.5, TARGET),
            _ if response.hovered() => (2.0, Color32::WHITE),
            _ => (1.2, WIRE),
        };
        ui.painter().text(
            label.left_center(),
            Align2::LEFT_CENTER,
            shortened(&arrow.label),
            SMALL,
            if color == WIRE { theme::TEXT } else { color },
        );
        paint_wire(ui.painter(), wire.clone(), Stroke::new(width, color));

        let mut gesture = response.clicked().then_some(Gesture::Open(arrow.from));
        response.on_hover_text(format!("{}, to {to}", arrow.label)).context_menu(|ui| {
            gesture = ui
                .button("Delete the transition")
                .clicked()
                .then_some(Gesture::Edit(Edit::Disconnect(index)));
        });
        gesture
    }

    fn sense_node(&self, ui: &Ui, index: usize) -> Option<Gesture> {
        let (node, head) = (&self.chart.nodes[index], self.layout.heads[index]);
        let sense = |rect, what: &str| {
            let response = ui.interact(rect, ui.make_persistent_id((what, index)), Sense::click_and_drag());
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::Button,
                    true,
                    self.state(index).is_some(),
                    format!("{what} {}", node.path),
                )
            });
            response
        };
        let body = sense(head, "Box");
        let middle = pos2(head.right() - HANDLE / 2.0 - 3.0, head.top() + PADDING + LINE / 2.0);
        let handle =
            sense(Rect::from_center_size(middle, Vec2::splat(HANDLE + 4.0)), "Draw a transition from");
        ui.painter().circle_stroke(
            middle,
            4.0,
            (
                1.5,
                if handle.hovered() || handle.dragged() { Color32::WHITE } else { WIRE.gamma_multiply(0.6) },
            ),
        );

        if let Some((pointer, to)) = self.under(&handle) {
            paint_wire(ui.painter(), vec![middle, pointer], Stroke::new(2.0, TARGET));
            let to = to?;
            ui.painter().rect_stroke(self.layout.frames[to], 6.0, (2.0, TARGET), StrokeKind::Outside);
            return handle.drag_stopped().then_some(Gesture::Edit(Edit::Connect { from: index, to }));
        }
        if let Some((pointer, other)) = self.under(&body).filter(|_| index > 0) {
            ui.painter().text(pointer + vec2(12.0, 0.0), Align2::LEFT_CENTER, node.title(), TITLE, TARGET);
            let place = self.place(
                pointer,
                other.filter(|other| !self.chart.subtree(index).contains(other))?,
                ui.painter(),
            );
            return body.drag_stopped().then_some(Gesture::Edit(Edit::Move(index, place)));
        }
        handle
            .on_hover_and_drag_cursor(CursorIcon::Crosshair)
            .on_hover_text("Drag to another node, to make a transition");
        body.double_clicked()
            .then_some(Gesture::Open(index))
            .or(body.clicked().then_some(Gesture::Pick(index)))
    }

    /// While a widget is dragged or dropped: where the pointer is, and the innermost node there.
    fn under(&self, response: &Response) -> Option<(Pos2, Option<usize>)> {
        let pointer =
            response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())?;
        Some((pointer, self.layout.frames.iter().rposition(|frame| frame.expand(4.0).contains(pointer))))
    }

    /// Near a node's top or bottom edge is beside it, and elsewhere is inside. It shows which.
    fn place(&self, pointer: Pos2, other: usize, painter: &Painter) -> Place {
        let (frame, stroke) = (self.layout.frames[other], Stroke::new(3.0, TARGET));
        let (place, mark) = match pointer.y {
            y if other > 0 && y < frame.top() + PADDING => {
                (Place::Before(other), Shape::hline(frame.x_range(), frame.top() - 4.0, stroke))
            }
            y if other > 0 && y > frame.bottom() - PADDING => {
                (Place::After(other), Shape::hline(frame.x_range(), frame.bottom() + 4.0, stroke))
            }
            _ => (Place::Inside(other), Shape::rect_stroke(frame, 6.0, stroke, StrokeKind::Outside)),
        };
        painter.add(mark);
        place
    }
}

fn paint_wire(painter: &Painter, mut points: Vec<Pos2>, stroke: Stroke) {
    points.dedup();
    if let [.., before, tip] = points[..] {
        let back = (before - tip).normalized() * 7.0;
        painter.add(Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() * 0.5, tip + back - back.rot90() * 0.5],
            stroke.color,
            Stroke::NONE,
        ));
        painter.line(points, stroke);
    }
}
