//! The `with` entries that may replace a node's arguments, wherever in the scene they are written.

use becs_core::{Call, Node, Overrides, Scene};
use eframe::egui::{Label, RichText, Ui};

use super::address::{self, Address};
use super::calls::Calls;
use crate::window::inspector::lists;
use crate::window::inspector::style::{self, TARGET};

/// What an override must have to reach a node.
pub(super) struct Reach {
    /// The name at or nearest above the node. A root has none, since it takes that of whatever includes it.
    name: Option<String>,
    functions: Vec<String>,
}

impl Reach {
    pub fn of(lineage: &[&Node]) -> Self {
        let name = lineage.iter().skip(1).rev().find_map(|node| address::known_as(node)).map(str::to_owned);
        let mut functions = Vec::new();
        if let Some(node) = lineage.last() {
            let handlers = node.on.iter().flat_map(|handler| handler.when.iter().chain(&handler.calls));
            let inputs = node.consider.iter().map(|consideration| &consideration.input);
            let calls = style::own_calls(node).chain(handlers).chain(inputs);
            calls.for_each(|call| note_functions(call, &mut functions));
        }
        Self { name, functions }
    }

    fn covers(&self, path: &str, call: &Call) -> bool {
        let ends_well = |name: &str| path.is_empty() || path.rsplit('/').next() == Some(name);
        self.functions.contains(&call.function) && self.name.as_deref().is_none_or(ends_well)
    }
}

fn note_functions(call: &Call, functions: &mut Vec<String>) {
    match call.operands() {
        Some(operands) => operands.iter().flatten().for_each(|operand| note_functions(operand, functions)),
        None => functions.push(call.function.to_string()),
    }
}

/// Shows the node's own overrides, and all others that may reach it.
pub(super) fn show(ui: &mut Ui, scene: &mut Scene, at: &Address, reach: &Reach, calls: Calls) {
    let mut count = 0;
    let mut show_table = |owner: &dyn Fn() -> String, is_own: bool, overrides: &mut Overrides| {
        for (path, list) in overrides.iter_mut() {
            list.retain_mut(|call| {
                if !is_own && !reach.covers(path, call) {
                    return true;
                }
                count += 1;
                let title = format!("{} overrides {:?}", owner(), path.as_str());
                ui.push_id(("override", count), |ui| show_one(ui, title, call, calls)).inner
            });
        }
    };
    for (name, prefab) in scene.prefabs.iter_mut() {
        show_table(&|| format!("The prefab {name}"), false, &mut prefab.with);
    }
    for (position, entity) in scene.entities.iter_mut().enumerate() {
        let name = entity.name.clone().filter(|_| !entity.with.is_empty());
        let owner =
            || name.as_ref().map_or(format!("Entity entry {position}"), |name| format!("The entity {name}"));
        show_table(&owner, false, &mut entity.with);
    }
    for (name, root) in scene.maps.iter_mut() {
        visit(root, &Address::root(name), &mut |node, here| {
            let owner = || if here == at { "This node".to_owned() } else { format!("A node of {name}") };
            // An override reaches down, and into the maps that are included below it.
            let is_above = here.map == at.map && at.positions.starts_with(&here.positions);
            if is_above || here.map != at.map {
                show_table(&owner, here == at, &mut node.with);
            }
        });
    }
}

fn visit(node: &mut Node, at: &Address, visitor: &mut impl FnMut(&mut Node, &Address)) {
    visitor(node, at);
    for (position, child) in
        address::children_mut(node).into_iter().flat_map(|all| all.iter_mut()).enumerate()
    {
        visit(child, &at.child(position), visitor);
    }
}

/// Says whether it is to be kept.
fn show_one(ui: &mut Ui, title: String, call: &mut Call, calls: Calls) -> bool {
    let mut is_kept = true;
    ui.add(Label::new(RichText::new(title).color(TARGET)).truncate());
    let mut remove =
        |ui: &mut Ui, name: &str| is_kept = !style::sign(ui, "×", &format!("Remove {name}")).clicked();
    lists::card(ui, |ui| calls.call(ui, call, &mut remove));
    is_kept
}
