//! The panel of the selected entity: its maps, one node's steps, its events and its components.

use becs_core::Simulation;
use eframe::egui::{Frame, Label, Margin, Panel, RichText, Ui};

use super::editor::{Editor, LivePath};
use super::style;
use super::subject::Subject;
use super::tree::{self, Lineage, Tree};
use super::values::ValueTypes;
use super::wish::Wish;
use crate::explanation;
use crate::labels::Labels;

/// A node with `each` can have a step for every entity in the world.
const MOST_STEPS: usize = 40;

pub(super) fn show(
    ui: &mut Ui,
    subject: &mut Subject,
    simulation: &mut Simulation,
    editor: &mut Editor,
    types: &ValueTypes,
    wishes: &mut Vec<Wish>,
) {
    let (entity, exists) = (subject.entity, simulation.world().contains(subject.entity));
    let buttons = |ui: &mut Ui| {
        wishes.extend(style::sign(ui, "×", "Deselect").clicked().then_some(Wish::Select(None, None)));
        wishes.extend((exists && ui.small_button("Despawn").clicked()).then_some(Wish::Despawn(entity)));
    };
    style::ends(ui, buttons, |ui| {
        ui.add(Label::new(RichText::new(&subject.label).heading().color(style::ACCENT)).truncate())
    });

    let (maps, is_traced) = (simulation.maps_of(entity), subject.is_traced(simulation));
    let steps = if is_traced { &subject.steps[..] } else { &[] };
    let roots = explanation::grow(&maps, simulation.nodes(entity), steps);
    tree::visit(&roots, |lineage| {
        if is_picked(lineage, subject) && show_node(ui, lineage, subject, simulation, wishes) {
            editor.go_to(&live_path(lineage), simulation.registry());
            editor.is_open = true;
        }
    });

    let mut picked = subject.node;
    style::scroll_area().show(ui, |ui| {
        style::section("Maps").show_unindented(ui, |ui| {
            if !exists {
                ui.weak("It does not exist in this tick. Scrub to one in which it does.");
            } else if roots.is_empty() {
                ui.weak("It has no maps, so nothing runs for it.");
            } else if !is_traced {
                ui.weak("Step or play, to see why the other nodes are not running.");
            }
            let tree = Tree { labels: &Labels::of(simulation), is_traced, picked };
            ui.spacing_mut().item_spacing.y = 1.0;
            tree::visit(&roots, |lineage| {
                if tree.line(ui, lineage) {
                    picked = lineage.last().map(|node| node.state.path).filter(|&path| Some(path) != picked);
                }
            });
        });
        if exists {
            style::section("Components")
                .show_unindented(ui, |ui| types.show_components(ui, simulation, entity, wishes));
        }
    });
    subject.node = picked;
}

/// Takes the editor to a new selection: its picked node, or else its largest map.
pub(super) fn follow(subject: &Subject, simulation: &Simulation, editor: &mut Editor) {
    if editor.follows(subject.entity, subject.node) {
        return;
    }
    let maps = simulation.maps_of(subject.entity);
    let roots = explanation::grow(&maps, simulation.nodes(subject.entity), &[]);
    let largest = roots.iter().rev().max_by_key(|root| root.all_nodes().len());
    let mut path = largest.map(|root| live_path(&[root]));
    tree::visit(&roots, |lineage| {
        path = is_picked(lineage, subject).then(|| live_path(lineage)).or(path.take())
    });
    path.into_iter().for_each(|path| editor.go_to(&path, simulation.registry()));
}

fn is_picked(lineage: &Lineage, subject: &Subject) -> bool {
    lineage.last().map(|node| node.state.path) == subject.node
}

fn live_path(lineage: &Lineage) -> LivePath {
    // By the written children, among which are history nodes that the tree leaves out.
    let positions = lineage.array_windows().filter_map(|[parent, child]| {
        parent.written.children()?.1.iter().position(|written| std::ptr::eq(&**written, child.written))
    });
    LivePath { map: lineage[0].name(), positions: positions.collect() }
}

/// Shows what happened to the last of a lineage, and says whether the user wants to edit it.
fn show_node(
    ui: &mut Ui,
    lineage: &Lineage,
    subject: &Subject,
    simulation: &Simulation,
    wishes: &mut Vec<Wish>,
) -> bool {
    let (node, mut is_wanted) = (lineage[lineage.len() - 1], false);
    let frame = Frame::NONE.inner_margin(Margin { top: 6, ..Margin::ZERO });
    Panel::bottom("node").frame(frame).resizable(true).default_size(150.0).min_size(60.0).show(ui, |ui| {
        let title = Label::new(RichText::new(node.state.path.as_str()).strong()).truncate();
        let buttons = |ui: &mut Ui| {
            is_wanted = ui.button("Edit node").clicked();
            let stop = ui.button("Break here").on_hover_text("Pause when this entity enters this node");
            wishes.extend(stop.clicked().then_some(Wish::StopAtEntry(subject.entity, node.state.path)));
        };
        style::ends(ui, buttons, |ui| ui.add(title));
        style::scroll_area().id_salt("steps").show(ui, |ui| {
            let reason = tree::why_not(lineage).filter(|_| subject.is_traced(simulation));
            let standing =
                node.standing().map(str::to_owned).or(reason.map(|why| format!("not running: {why}")));
            ui.label(standing.into_iter().chain(subject.moves.last(node)).collect::<Vec<_>>().join("; "));
            for (_, step) in node.steps.iter().take(MOST_STEPS) {
                let is_earlier = step.record.tick + 1 < simulation.ticks();
                let when = if is_earlier { format!("tick {}, ", step.record.tick) } else { String::new() };
                ui.add(Label::new(RichText::new(format!("{when}{step}")).weak()).wrap());
            }
            style::more(ui, node.steps.len(), MOST_STEPS);
        });
    });
    is_wanted
}
