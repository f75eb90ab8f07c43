//! The list of entities: by prefab, with each one's children and members below it.

use std::collections::{BTreeMap, HashMap, HashSet};

use becs_core::{Entity, Simulation};
use becs_std_behaviors::{Parent, Tags};
use eframe::egui::{Button, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::lists;
use super::style::{self, ROW};
use super::wish::Wish;
use crate::console::counted;
use crate::labels::Labels;

/// Of one prefab, or below one entity.
const MOST_LISTED: usize = 200;
const DEEPEST: usize = 8;
/// A prefab with more entities than this is folded at first.
const MOST_UNFOLDED: usize = 4;
/// In a larger world it would take too long to ask every entity for its active nodes.
const MOST_SEARCHED_BY_NODE: u32 = 2000;

#[derive(Default)]
pub(super) struct Roster {
    pub search: String,
    /// The prefabs that the user has folded or unfolded.
    toggled: HashSet<&'static str>,
}

enum Row {
    Prefab { name: &'static str, count: usize, is_open: bool },
    Entity { entity: Entity, depth: usize },
    Unlisted { count: usize, depth: usize },
}

impl Roster {
    pub fn show_tools(&mut self, ui: &mut Ui, simulation: &Simulation, wishes: &mut Vec<Wish>) {
        let prefabs = &simulation.definitions().prefabs;
        let spawn = |ui: &mut Ui| {
            let button = ui
                .add_enabled(!prefabs.is_empty(), Button::new("Spawn"))
                .on_hover_text("Put a prefab in the middle of the view");
            let maps =
                |names: &becs_core::Names| Vec::from_iter(names.iter().map(|name| name.as_str())).join(", ");
            let chosen = lists::choose(&button, || {
                prefabs.iter().map(|(name, prefab)| (name.as_str(), maps(&prefab.maps))).collect()
            });
            wishes.extend(
                chosen
                    .and_then(|chosen| prefabs.iter().nth(chosen))
                    .map(|(name, _)| Wish::Spawn(name.to_string())),
            );
        };
        let field = TextEdit::singleline(&mut self.search)
            .hint_text("Search by name, prefab, id, tag or node")
            .desired_width(f32::INFINITY);
        style::ends(ui, spawn, |ui| ui.add(field).accessible_name("Search entities"));
        ui.add_space(4.0);
    }

    pub fn show(&mut self, ui: &mut Ui, simulation: &Simulation, wishes: &mut Vec<Wish>) {
        let labels = Labels::of(simulation);
        let (found, total) =
            (self.found(simulation, &labels), counted(simulation.world().len().into(), "entity", "entities"));
        ui.weak(match found.len() {
            0 => format!("None of {total} matches."),
            _ if self.search.is_empty() => format!("{total}. Click one here or in the world."),
            count => format!("{count} of {total}."),
        });
        let rows = self.rows(found, simulation, &labels);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, shown| {
            for row in &rows[shown] {
                match *row {
                    Row::Prefab { name, count, is_open } => {
                        let title = RichText::new(format!("{} {name}", if is_open { "−" } else { "+" }))
                            .color(style::ACCENT);
                        if line(ui, 0, title, count.to_string())
                            .accessible_name(format!("Prefab {name}"))
                            .clicked()
                            && !self.toggled.remove(name)
                        {
                            self.toggled.insert(name);
                        }
                    }
                    Row::Unlisted { count, depth } => {
                        line(
                            ui,
                            depth,
                            RichText::new(format!("and {count} more, which a search finds")).weak(),
                            String::new(),
                        );
                    }
                    Row::Entity { entity, depth } => {
                        let label = labels.label(entity);
                        let clicked =
                            line(ui, depth, RichText::new(&label).strong(), about(entity, simulation))
                                .accessible_name(format!("Select {label}"))
                                .clicked();
                        wishes.extend(clicked.then_some(Wish::Select(Some(entity), None)));
                    }
                }
            }
        });
    }

    fn found(&self, simulation: &Simulation, labels: &Labels) -> Vec<Entity> {
        let (world, search) = (simulation.world(), self.search.trim());
        let id = search.trim_start_matches('#').parse::<u32>().ok();
        let mut words = Vec::new();
        let mut is_match = |entity: Entity, tags: Option<&Tags>| {
            words.clear();
            words
                .extend(labels.name(entity).into_iter().chain(prefab(entity, simulation)).chain(names(tags)));
            if world.len() <= MOST_SEARCHED_BY_NODE {
                words.extend(simulation.active_leaves(entity));
            }
            id == Some(entity.id()) || style::matches(search, &words)
        };
        let mut query = world.query::<(Entity, Option<&Tags>)>();
        query
            .iter()
            .filter(|&(entity, tags)| search.is_empty() || is_match(entity, tags))
            .map(|(entity, _)| entity)
            .collect()
    }

    /// Those with a name come first, and those of no prefab last. A search shows no hierarchy.
    fn rows(&self, found: Vec<Entity>, simulation: &Simulation, labels: &Labels) -> Vec<Row> {
        let (parents, relations) = (simulation.world().view::<&Parent>(), simulation.relations());
        let above = |&entity: &Entity| {
            let parent = parents.get(entity).and_then(|parent| parent.entity);
            parent
                .or_else(|| Some(relations.owners(entity).next()?.1))
                .filter(|&above| self.search.is_empty() && simulation.world().contains(above))
        };
        let (mut groups, mut below) = (BTreeMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for entity in found {
            // Links can form a ring, which has no top.
            match above(&entity).filter(|_| std::iter::successors(Some(entity), above).nth(DEEPEST).is_none())
            {
                Some(above) => below.entry(above).or_default().push(entity),
                None if labels.name(entity).is_some() => groups.entry((0, "")).or_default().push(entity),
                None => groups
                    .entry(prefab(entity, simulation).map_or((2, "no prefab"), |name| (1, name)))
                    .or_default()
                    .push(entity),
            }
        }
        // From the last row to the first.
        let listed = |mut entities: Vec<Entity>, depth: usize| {
            let count = entities.len().saturating_sub(MOST_LISTED);
            if count > 0 {
                entities.select_nth_unstable_by_key(MOST_LISTED, |entity| entity.id());
                entities.truncate(MOST_LISTED);
            }
            entities.sort_unstable_by_key(|&entity| (labels.name(entity), entity.id()));
            let rows = entities.into_iter().map(move |entity| Row::Entity { entity, depth });
            rows.chain((count > 0).then_some(Row::Unlisted { count, depth })).rev()
        };

        let mut rows = Vec::new();
        for ((rank, name), entities) in groups {
            let (count, has_heading) = (entities.len(), rank > 0 && entities.len() > 1);
            let is_open = !has_heading
                || !self.search.is_empty()
                || (count <= MOST_UNFOLDED) != self.toggled.contains(name);
            rows.extend(has_heading.then_some(Row::Prefab { name, count, is_open }));
            let mut waiting =
                Vec::from_iter(listed(if is_open { entities } else { Vec::new() }, has_heading.into()));
            while let Some(row) = waiting.pop() {
                if let Row::Entity { entity, depth } = row {
                    waiting.extend(listed(below.remove(&entity).unwrap_or_default(), depth + 1));
                }
                rows.push(row);
            }
        }
        rows
    }
}

fn line(ui: &mut Ui, depth: usize, title: RichText, about: String) -> eframe::egui::Response {
    let row = |ui: &mut Ui| {
        ui.add_space(14.0 * depth as f32);
        let button =
            Button::selectable(false, title).small().truncate().right_text(RichText::new(about).weak());
        ui.add(button.min_size(vec2(ui.available_width(), ROW)))
    };
    style::ends(ui, |_| (), row)
}

/// Its tags and its active leaves.
fn about(entity: Entity, simulation: &Simulation) -> String {
    let tags = Vec::from_iter(names(simulation.world().get::<&Tags>(entity).ok().as_deref()));
    let mut leaves = simulation.active_leaves(entity);
    leaves.retain(|leaf| !tags.contains(leaf));
    let about = [tags, leaves].into_iter().filter(|words| !words.is_empty());
    style::shortened(&Vec::from_iter(about.map(|words| words.join(", "))).join(": "))
}

fn prefab(entity: Entity, simulation: &Simulation) -> Option<&'static str> {
    Some(simulation.prefab_of(entity)?.symbol().as_str())
}

fn names<'a>(tags: Option<&Tags>) -> impl Iterator<Item = &'a str> {
    tags.into_iter().flat_map(Tags::iter).map(|tag| tag.symbol().as_str())
}
