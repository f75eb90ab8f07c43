//! What calls leave behind for later.

use std::sync::Arc;

use hecs::{BuiltEntityClone, Component, Entity, EntityBuilder, World};

use super::{Command, Envelope, Order, Skip};
use crate::ids::SiteId;

/// One thread's output. Each entity's entries are in the order it made them.
#[derive(Default)]
pub struct Outbox {
    pub events: Vec<Envelope>,
    /// Events that rows sent to themselves within `decide`.
    pub raised: Vec<(u32, Envelope)>,
    /// Candidates, each with the position of the call that found it.
    pub found: Vec<(u32, Entity)>,
    pub commands: Vec<Command>,
    pub skips: Vec<(SiteId, Skip, u64)>,
    bundles: Vec<Bundle>,
    bundles_used: usize,
}

/// One queued component. The builder is only a box for any type that keeps its memory: hecs allocates to
/// insert a built entity, and not to insert a component whose type it knows.
#[derive(Default)]
struct Bundle {
    holder: EntityBuilder,
    insert: Option<fn(&mut EntityBuilder, &mut World, Entity)>,
}

impl Outbox {
    #[cold]
    pub fn skip(&mut self, site: SiteId, skip: Skip, count: u32) {
        match self.skips.last_mut() {
            Some((last_site, last_skip, total)) if (*last_site, *last_skip) == (site, skip) => {
                *total += u64::from(count);
            }
            _ => self.skips.push((site, skip, count.into())),
        }
    }

    pub fn bundle<T: Component>(&mut self, component: T) -> usize {
        let index = self.spare_bundle();
        let bundle = &mut self.bundles[index];
        bundle.holder.add(Some(component));
        bundle.insert = Some(|holder, world, entity| {
            if let Some(component) = holder.get_mut::<&mut Option<T>>().and_then(Option::take) {
                _ = world.insert_one(entity, component);
            }
        });
        index
    }

    pub fn shared_bundle(&mut self, components: Arc<BuiltEntityClone>) -> usize {
        let index = self.spare_bundle();
        let bundle = &mut self.bundles[index];
        bundle.holder.add(components);
        bundle.insert = Some(|holder, world, entity| {
            if let Some(components) = holder.get::<&Arc<BuiltEntityClone>>() {
                _ = world.insert(entity, &**components);
            }
        });
        index
    }

    /// Moves a queued component onto an entity, if that is alive.
    pub fn insert_bundle(&mut self, index: usize, world: &mut World, entity: Entity) {
        if let Bundle { holder, insert: Some(insert) } = &mut self.bundles[index] {
            insert(holder, world, entity);
        }
    }

    fn spare_bundle(&mut self) -> usize {
        if self.bundles_used == self.bundles.len() {
            self.bundles.push(Bundle::default());
        }
        self.bundles_used += 1;
        self.bundles_used - 1
    }

    /// Moves the events, commands and skips of `other` to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        self.events.append(&mut other.events);
        self.skips.append(&mut other.skips);
        for mut command in other.commands.drain(..) {
            if let Order::Insert(_, bundle) | Order::AddToSpawn(bundle) = &mut command.order {
                let spare = self.spare_bundle();
                std::mem::swap(&mut self.bundles[spare], &mut other.bundles[*bundle]);
                *bundle = spare;
            }
            self.commands.push(command);
        }
        other.bundles_used = 0;
    }

    pub fn clear_commands(&mut self) {
        self.commands.clear();
        self.bundles[..self.bundles_used].iter_mut().for_each(|bundle| bundle.holder.clear());
        self.bundles_used = 0;
    }
}
