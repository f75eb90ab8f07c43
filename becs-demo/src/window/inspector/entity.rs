//! The panel of the selected entity: its maps, one node's steps, and its components.

use becs_core::Simulation;
use eframe::egui::text::LayoutJob;
use eframe::egui::{CollapsingHeader, Frame, Label, Margin, Panel, RichText, TextStyle, Ui};

use super::editor::{Editor, LivePath};
use super::style::{self, TROUBLE};
use super::subject::Subject;
use super::tree::{self, Lineage, Tree};
use crate::explanation;
use crate::labels::Labels;

/// A node with `each` can have a step for every entity in the world.
const MOST_STEPS: usize = 40;
const LINES_A_COMPONENT: usize = 3;

pub(super) fn show(ui: &mut Ui, subject: &mut Subject, simulation: &Simulation, editor: &mut Editor) {
    if !simulation.world().contains(subject.entity) {
        ui.weak("It does not exist in this tick. Scrub to one in which it does.");
        return;
    }
    let (labels, maps) = (Labels::of(simulation), simulation.maps_of(subject.entity));
    let is_traced = subject.is_traced(simulation);
    let steps = if is_traced { &subject.steps[..] } else { &[] };
    let roots = explanation::grow(&maps, simulation.nodes(subject.entity), steps);

    tree::visit(&roots, |lineage| {
        if lineage.last().map(|node| node.state.path) == subject.node
            && show_node(ui, lineage, subject, simulation)
        {
            editor.go_to(&live_path(lineage), simulation.registry());
            editor.is_open = true;
        }
    });

    let (tree, mut picked) = (Tree { labels: &labels, is_traced, picked: subject.node }, subject.node);
    let show_maps = |ui: &mut Ui| {
        if roots.is_empty() {
            ui.weak("It has no maps, so nothing runs for it.");
        } else if !is_traced {
            ui.weak("Step or play, to see why the other nodes are not running.");
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        tree::visit(&roots, |lineage| {
            if tree.line(ui, lineage) {
                picked = lineage.last().map(|node| node.state.path).filter(|&path| Some(path) != picked);
                editor.go_to(&live_path(lineage), simulation.registry());
            }
        });
    };
    let section = |title: &str| CollapsingHeader::new(RichText::new(title).strong()).default_open(true);
    style::scroll_area().show(ui, |ui| {
        section("Maps").show_unindented(ui, show_maps);
        section("Components").show_unindented(ui, |ui| show_components(ui, subject, simulation, &labels));
    });
    subject.node = picked;
}

fn live_path(lineage: &Lineage) -> LivePath {
    // By the written children, among which are history nodes that the tree leaves out.
    let positions = lineage.array_windows().filter_map(|[parent, child]| {
        parent.written.children()?.1.iter().position(|written| std::ptr::eq(&**written, child.written))
    });
    LivePath { map: lineage[0].name(), positions: positions.collect() }
}

/// Shows what happened to the last of a lineage, and says whether the user wants to edit it.
fn show_node(ui: &mut Ui, lineage: &Lineage, subject: &Subject, simulation: &Simulation) -> bool {
    let (node, mut is_wanted) = (lineage[lineage.len() - 1], false);
    let frame = Frame::NONE.inner_margin(Margin { top: 6, ..Margin::ZERO });
    Panel::bottom("node").frame(frame).resizable(true).default_size(150.0).min_size(60.0).show(ui, |ui| {
        let title = Label::new(RichText::new(node.state.path.as_str()).strong()).truncate();
        style::ends(ui, |ui| is_wanted = ui.button("Edit node").clicked(), |ui| ui.add(title));
        style::scroll_area().id_salt("steps").show(ui, |ui| {
            let reason = tree::why_not(lineage).filter(|_| subject.is_traced(simulation));
            let standing =
                node.standing().map(str::to_owned).or(reason.map(|why| format!("not running: {why}")));
            ui.label(standing.into_iter().chain(subject.moves.last(node)).collect::<Vec<_>>().join("; "));
            for (_, step) in node.steps.iter().take(MOST_STEPS) {
                let is_earlier = step.record.tick + 1 < simulation.ticks();
                let when = if is_earlier { format!("tick {}, ", step.record.tick) } else { String::new() };
                ui.add(Label::new(RichText::new(format!("{when}{step}")).weak()).truncate());
            }
            if node.steps.len() > MOST_STEPS {
                ui.weak(format!("and {} more", node.steps.len() - MOST_STEPS));
            }
        });
    });
    is_wanted
}

fn show_components(ui: &mut Ui, subject: &Subject, simulation: &Simulation, labels: &Labels) {
    let components = match simulation.components(subject.entity) {
        Ok(components) => components,
        Err(error) => {
            ui.colored_label(TROUBLE, error.to_string());
            return;
        }
    };
    for (name, mut value) in components {
        value.name_entities(&|entity| labels.label(entity));
        ui.horizontal_top(|ui| {
            style::column(ui, 84.0, Label::new(name.as_str()));
            let (font, color) = (TextStyle::Monospace.resolve(ui.style()), ui.visuals().text_color());
            let mut text = LayoutJob::simple(value.to_string(), font, color, ui.available_width());
            text.wrap.max_rows = LINES_A_COMPONENT;
            let lines = ui.fonts_mut(|fonts| fonts.layout_job(text));
            Frame::NONE.inner_margin(Margin::symmetric(0, 2)).show(ui, |ui| ui.add(Label::new(lines)));
        });
    }
}
