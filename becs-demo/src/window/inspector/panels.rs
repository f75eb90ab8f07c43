//! Where the inspector's panels are, and which of them are shown.

use eframe::egui::{Button, Frame, Label, Margin, Panel, RichText, Ui};

use super::batches::Batches;
use super::editor::Editor;
use super::history::Revision;
use super::overlays::Overlays;
use super::probe::Probe;
use super::roster::Roster;
use super::values::ValueTypes;
use super::wish::Wish;
use super::{entity, style, timeline};
use crate::window::game::Game;
use crate::window::theme;

#[derive(Default)]
pub(super) struct Panels {
    tab: Tab,
    roster: Roster,
    pub overlays: Overlays,
    /// An edit can declare others.
    types: Option<(Revision, ValueTypes)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Entities,
    Events,
    Resources,
    Breakpoints,
    Batches,
}

impl Panels {
    pub fn change_game(&mut self) {
        (self.roster, self.types) = Default::default();
    }

    pub fn turn_to_selection(&mut self, probe: &Probe) {
        self.roster.search.clear();
        if probe.selected().is_some() && self.tab != Tab::Events {
            self.tab = Tab::Entities;
        }
    }

    pub fn turn_to_breakpoints(&mut self) {
        self.tab = Tab::Breakpoints;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        probe: &mut Probe,
        game: &mut Game,
        editor: &mut Editor,
    ) -> Vec<Wish> {
        let (frame, is_narrow) = (Frame::side_top_panel(ui.style()).inner_margin(8), theme::is_narrow(ui));
        Panel::bottom("timeline").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                let toggle = |ui: &mut Ui, is_on: &mut bool, label: &str, about: &str| {
                    *is_on ^= ui.add(Button::new(label).selected(*is_on)).on_hover_text(about).clicked()
                };
                toggle(
                    ui,
                    &mut editor.is_open,
                    "Editor",
                    "Change the scene's maps, prefabs and data, and save them",
                );
                toggle(ui, &mut editor.shows_graph, "Graph", "See and change a map as a diagram");
                ui.menu_button("Overlays", |ui| self.overlays.show_switches(ui));
                ui.separator();
                timeline::show(ui, probe, game, editor);
            });
        });

        // On a phone, one panel at a time has the lower half of the screen.
        let place = |ui: &Ui, wide: Panel| {
            if is_narrow {
                Panel::bottom("lower half").exact_size(ui.available_height() * 0.55)
            } else {
                wide
            }
            .frame(frame)
        };
        probe
            .instruments
            .subject
            .iter()
            .for_each(|subject| entity::follow(subject, game.simulation(), editor));
        let mut wishes = Vec::new();
        if editor.is_open {
            place(ui, Panel::left("editor").default_size(310.0).size_range(260.0..=600.0))
                .show(ui, |ui| editor.show_form(ui, game));
        }
        if !(is_narrow && (editor.is_open || editor.shows_graph)) {
            let panel = place(ui, Panel::right("inspector").default_size(420.0).size_range(340.0..=800.0));
            panel.show(ui, |ui| self.show_tabs(ui, probe, game, editor, &mut wishes));
        }
        if editor.shows_graph && !(is_narrow && editor.is_open) {
            let panel = place(
                ui,
                Panel::bottom("graph")
                    .resizable(true)
                    .default_size(ui.available_height() * 0.5)
                    .min_size(120.0),
            );
            panel.show(ui, |ui| editor.show_graph(ui, game, probe.instruments.subject.as_ref()));
        }
        editor.settle(ui, game);
        wishes
    }

    fn show_tabs(
        &mut self,
        ui: &mut Ui,
        probe: &mut Probe,
        game: &mut Game,
        editor: &mut Editor,
        wishes: &mut Vec<Wish>,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let tabs = [
                (Tab::Entities, "Entities"),
                (Tab::Events, "Events"),
                (Tab::Resources, "Resources"),
                (Tab::Breakpoints, "Breakpoints"),
                (Tab::Batches, "Batches"),
            ];
            tabs.into_iter().for_each(|(tab, title)| _ = ui.selectable_value(&mut self.tab, tab, title));
        });
        ui.separator();
        if (self.tab == Tab::Batches) != probe.instruments.batches.is_some() {
            probe.instruments.batches = (self.tab == Tab::Batches).then(Batches::default);
            probe.look_again(game, editor);
        }
        show_finding(ui, probe, game, wishes);

        self.types.take_if(|(revision, _)| *revision != editor.revision());
        let (_, types) = self.types.get_or_insert_with(|| {
            (editor.revision(), ValueTypes::of(game.simulation().registry_with_declared()))
        });
        let (selected, is_paused, simulation) = (probe.selected(), game.is_paused, game.simulation_mut());
        match (self.tab, &mut probe.instruments.subject) {
            (Tab::Entities, subject) => {
                self.roster.show_tools(ui, simulation, wishes);
                match subject.as_mut().filter(|_| self.roster.search.is_empty()) {
                    Some(subject) => entity::show(ui, subject, simulation, editor, types, wishes),
                    None => self.roster.show(ui, simulation, wishes),
                }
            }
            (Tab::Events, Some(subject)) => {
                ui.label(RichText::new(&subject.label).heading().color(style::ACCENT));
                let clicked =
                    style::scroll_area().show(ui, |ui| subject.journal.show_events(ui, simulation.ticks()));
                wishes.extend(clicked.inner.map(Wish::SeeTick));
            }
            (Tab::Events, None) => _ = ui.weak("Select an entity, to see the events that reach it."),
            (Tab::Resources, _) => {
                _ = style::scroll_area().show(ui, |ui| types.show_resources(ui, simulation, wishes))
            }
            (Tab::Breakpoints, _) => probe.breakpoints.show(ui, simulation, selected),
            (Tab::Batches, _) => {
                probe.instruments.batches.iter().for_each(|batches| batches.show(ui, is_paused))
            }
        }
    }
}

fn show_finding(ui: &mut Ui, probe: &mut Probe, game: &Game, wishes: &mut Vec<Wish>) {
    probe.finding.take_if(|finding| finding.ticks != game.simulation().ticks());
    let Some(finding) = &probe.finding else { return };
    // At the bottom, so that the button which asks again stays under the pointer.
    let frame = Frame::NONE.inner_margin(Margin { top: 6, ..Margin::ZERO });
    Panel::bottom("finding").frame(frame).resizable(false).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(&finding.words).color(style::TARGET)).wrap());
        if let Some((entity, node)) = finding.culprit
            && ui.small_button("Go to that node").clicked()
        {
            wishes.push(Wish::Select(Some(entity), Some(node)));
        }
    });
}
