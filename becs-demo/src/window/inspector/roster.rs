//! The list of entities.

use becs_core::{Entity, Simulation};
use becs_std_behaviors::Tags;
use eframe::egui::{Button, RichText, ScrollArea, Ui, vec2};

use super::style::{self, ROW};
use crate::console::counted;
use crate::labels::Labels;

const MOST_LISTED: usize = 200;
/// In a larger world it would take too long to ask every entity for its active nodes.
const MOST_SEARCHED_BY_NODE: u32 = 2000;

/// Lists the entities whose name, id, tags or active leaves match the search, and returns the one that is clicked.
pub(super) fn show(ui: &mut Ui, search: &str, simulation: &Simulation) -> Option<Entity> {
    let (world, labels) = (simulation.world(), Labels::of(simulation));
    let id = search.trim().trim_start_matches('#').parse::<u32>().ok();
    let mut words = Vec::new();
    let mut is_match = |entity: Entity, tags: Option<&Tags>| {
        words.clear();
        words.extend(labels.name(entity));
        words.extend(names(tags));
        if !search.is_empty() && world.len() <= MOST_SEARCHED_BY_NODE {
            words.extend(simulation.active_leaves(entity));
        }
        id == Some(entity.id()) || style::matches(search, &words)
    };
    let tagged = world.view::<&Tags>();
    let tags_of = |entity: Entity| tagged.get(entity);
    let named = simulation.named_entities().map(|(_, entity)| entity);
    let mut listed: Vec<_> =
        named.filter(|&entity| is_match(entity, tags_of(entity))).take(MOST_LISTED).collect();
    let named = listed.len();
    let mut query = world.query::<(Entity, Option<&Tags>)>();
    let unnamed =
        query.iter().filter(|&(entity, tags)| is_match(entity, tags) && labels.name(entity).is_none());
    listed.extend(unnamed.map(|(entity, _)| entity).take(MOST_LISTED - named));
    listed[named..].sort_unstable_by_key(|entity| entity.id());

    let total = counted(world.len().into(), "entity", "entities");
    ui.weak(match listed.len() {
        0 => format!("None of {total} matches."),
        count if count == world.len() as usize => format!("{total}. Click one here or in the world."),
        count => format!("{count} of {total}. Click one here or in the world."),
    });
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, listed.len(), |ui, rows| {
        for &entity in &listed[rows] {
            let label = labels.label(entity);
            let tags = Vec::from_iter(names(tags_of(entity)));
            let mut leaves = simulation.active_leaves(entity);
            leaves.retain(|leaf| !tags.contains(leaf));
            let about = [tags, leaves].into_iter().filter(|words| !words.is_empty());
            let about = Vec::from_iter(about.map(|words| words.join(", "))).join(": ");
            let button = Button::selectable(false, RichText::new(&label).strong()).small().truncate();
            let button =
                button.right_text(RichText::new(about).weak()).min_size(vec2(ui.available_width(), ROW));
            if ui.add(button).accessible_name(format!("Select {label}")).clicked() {
                clicked = Some(entity);
            }
        }
    });
    clicked
}

fn names<'a>(tags: Option<&Tags>) -> impl Iterator<Item = &'a str> {
    tags.into_iter().flat_map(Tags::iter).map(|tag| tag.symbol().as_str())
}
