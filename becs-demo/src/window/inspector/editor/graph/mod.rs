//! A map as a diagram, which shows how the selected entity stands in it and can be edited.

mod canvas;
mod chart;
mod edits;
mod layout;
mod paths;

use std::sync::Arc;

use becs_core::{Scene, Simulation};
use eframe::egui::{self, Button, ComboBox, Rect, Ui};

use self::canvas::{Canvas, Gesture};
use self::chart::Chart;
use self::edits::{Edit, Editing};
use self::layout::Layout;
use super::address::{Address, Library};
use super::draft::Draft;
use crate::window::inspector::subject::Subject;
use crate::window::inspector::{fields, style};

pub(super) struct Graph {
    map: String,
    chart: Chart,
    layout: Layout,
    /// What those were made from.
    source: Option<Arc<Scene>>,
    /// The part of the chart that is in view. An empty one stands for all of it.
    view: Rect,
    /// Until the user pans or zooms, the view fits the chart.
    is_moved: bool,
    /// Why the last drag did nothing.
    refusal: Option<String>,
}

impl Default for Graph {
    fn default() -> Self {
        let (map, chart, layout, source, is_moved, refusal) = Default::default();
        Self { map, chart, layout, source, view: Rect::ZERO, is_moved, refusal }
    }
}

impl Graph {
    pub fn turn_to(&mut self, map: &str) {
        if self.map != map {
            *self = Self { map: map.to_owned(), ..Self::default() };
        }
    }

    /// `at` is the node that the form shows. Says whether the form is wanted.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        draft: &mut Draft,
        at: &mut Address,
        simulation: &Simulation,
        subject: Option<&Subject>,
    ) -> bool {
        let (settled, registry) = (draft.settled.clone(), simulation.registry());
        let library = Library { scene: &settled, registry };
        self.refresh(ui, &settled, library);
        // The form has gone to a map that is no part of this one.
        if !self.chart.nodes.iter().flat_map(|node| &node.parts).any(|part| part.map == at.map) {
            let known = library.maps().find(|(name, _)| *name == at.map).or_else(|| library.maps().next());
            *at = Some(at.clone())
                .filter(|at| library.node(at).is_some())
                .unwrap_or_else(|| Address::root(known.map_or("", |map| map.0)));
            self.turn_to(&at.map);
            self.refresh(ui, &settled, library);
        }
        let picked = self.chart.find(at);
        let from_tools = ui.horizontal(|ui| self.show_tools(ui, library, at, picked)).inner;

        self.refusal.iter().for_each(|refusal| _ = ui.colored_label(style::TROUBLE, refusal));

        let states = subject.map(|subject| simulation.nodes(subject.entity)).unwrap_or_default();
        let last_transition =
            subject.and_then(|subject| subject.journal.last_transition(&self.map, simulation.ticks()));
        let canvas =
            Canvas { chart: &self.chart, layout: &self.layout, picked, states: &states, last_transition };
        if !self.is_moved {
            self.view = Rect::from_min_size(egui::Pos2::ZERO, self.layout.size).expand(12.0);
        }
        let scene = egui::Scene::new()
            .zoom_range(0.1..=if self.is_moved { 2.0 } else { 1.0 })
            .max_inner_size([1e6; 2]);
        let shown = scene.show(ui, &mut self.view, |ui| canvas.show(ui));
        self.is_moved |= shown.response.changed();

        let Some(gesture) = from_tools.map(Gesture::Edit).or(shown.inner) else { return false };
        self.refusal = match gesture {
            Gesture::Edit(Edit::Move(node, place)) => edits::destination(&self.chart, node, place).err(),
            _ => None,
        };
        match gesture {
            Gesture::Pick(node) => *at = self.chart.nodes[node].at().clone(),
            Gesture::Open(node) => {
                *at = self.chart.nodes[node].at().clone();
                return true;
            }
            // The chart is of the draft as it was, so only while the form has not changed that in this very frame.
            Gesture::Edit(edit) if draft.scene == *settled => {
                let needs_form = matches!(edit, Edit::Connect { .. });
                let next = Editing { scene: &mut draft.scene, registry, chart: &self.chart }.make(edit);
                next.into_iter().for_each(|next| *at = next);
                return needs_form;
            }
            Gesture::Edit(_) => {}
        }
        false
    }

    fn refresh(&mut self, ui: &Ui, scene: &Arc<Scene>, library: Library) {
        if self.source.replace(scene.clone()).is_none_or(|source| !Arc::ptr_eq(&source, scene)) {
            self.chart = Chart::of(&self.map, library);
            self.layout = Layout::of(&self.chart, &canvas::measure(ui, &self.chart));
        }
    }

    fn show_tools(
        &mut self,
        ui: &mut Ui,
        library: Library,
        at: &mut Address,
        picked: Option<usize>,
    ) -> Option<Edit> {
        let mut chosen = None;
        let maps = ComboBox::from_id_salt("graph's map")
            .height(400.0)
            .truncate()
            .selected_text(&self.map)
            .show_ui(ui, |ui| {
                library.maps().for_each(|(name, _)| {
                    chosen = chosen.or(ui.selectable_label(name == self.map, name).clicked().then_some(name))
                });
            });
        maps.response.accessible_name("Map in the graph");
        if let Some(map) = chosen {
            *at = Address::root(map);
            self.turn_to(map);
            ui.ctx().request_repaint();
            return None;
        }
        self.is_moved &= !ui.add_enabled(self.is_moved, Button::new("Fit")).clicked();
        ui.separator();
        let Some(node) = picked else {
            ui.weak("Click a node.");
            return None;
        };
        let added = ui.button("Add a child").clicked().then_some(Edit::Add { parent: node });
        let deleted =
            ui.add_enabled(node > 0, Button::new("Delete node")).clicked().then_some(Edit::Delete(node));
        let name = (node > 0)
            .then(|| fields::prompt(ui, &format!("Rename {}", self.chart.nodes[node].title())))
            .flatten();
        added.or(deleted).or(name.map(|name| Edit::Rename(node, name)))
    }
}
