//! Where all the colliders are, and where they were before this tick moved them.

use std::ops::ControlFlow;

use becs_core::hecs::{Entity, Query, Satisfies, Without, World};
use glam::{Vec2, Vec3};

use super::body::OneWay;
use super::contacts::Contacts;
use super::item::{BOARD, Item, Source};
use super::scenery::Scenery;
use super::shape::{Collider, SKIN};
use super::tree::{Region, Tree};
use crate::board::layout::Layout;
use crate::hierarchy::Parent;
use crate::space::pose::{Position, Scale, Velocity};

pub(super) type Parts<'a> =
    (Entity, &'a Collider, &'a Position, Option<&'a Scale>, Option<&'a Velocity>, Satisfies<&'a OneWay>);
type Row<'a> = <Parts<'a> as Query>::Item<'a>;

/// Where each collider was before `update`. What moves one earlier, such as a handler, does not sweep it.
#[derive(Default)]
pub(super) struct Starts {
    /// By entity id, each with the round that wrote it.
    places: Vec<(u32, Vec3)>,
    round: u32,
    pub seconds: f32,
}

/// No answer from it depends on an earlier tick, so it is neither hashed nor saved.
#[derive(Default)]
pub(crate) struct Colliders {
    pub(super) starts: Starts,
    /// What is no body: those without a `Parent`, and those with one.
    roots: Scenery,
    children: Scenery,
    /// The bodies that are triggers, and those that are solid.
    bodies: [Tree; 2],
    gathered: [Vec<Item>; 2],
    /// The furthest that a solid has moved along an axis in this tick.
    pub(super) longest_shift: f32,
}

impl Starts {
    pub fn record(&mut self, world: &World, seconds: f32) {
        (self.round, self.seconds) = (self.round.wrapping_add(1).max(1), seconds);
        for (entity, at) in &mut world.query::<(Entity, &Position)>().with::<&Collider>() {
            let id = entity.id() as usize;
            if self.places.len() <= id {
                self.places.resize(id + 1, (0, Vec3::ZERO));
            }
            self.places[id] = (self.round, at.0);
        }
    }

    #[inline(always)]
    fn source(&self, (entity, collider, at, scale, velocity, is_one_way): Row<'_>) -> Source {
        let (scale, velocity) = (scale.map_or(Vec3::ONE, |it| it.0), velocity.map_or(Vec3::ZERO, |it| it.0));
        // A jump that neither its speed nor its size explains, as in `wrap`, passes through nothing.
        let is_motion = |from: Vec3| {
            let size = collider.placed(at, Some(&Scale(scale))).half_size().max_element();
            let most = 2.0 * (velocity.abs().max_element() * self.seconds + size);
            from.is_finite() && (at.0 - from).abs().max_element() <= most
        };
        let from = match self.places.get(entity.id() as usize) {
            Some(&(round, from)) if round == self.round && from != at.0 && is_motion(from) => from,
            _ => at.0,
        };
        Source { entity, collider: *collider, at: at.0, from, scale, velocity, is_one_way }
    }

    /// `None` if the collider is off, or is nowhere.
    #[inline]
    pub fn item(&self, row: Row<'_>) -> Option<Item> {
        self.source(row).item()
    }
}

impl Colliders {
    pub(super) fn index_roots(&mut self, world: &World) {
        let mut query = world.query::<Without<Without<Parts<'_>, &Contacts>, &Parent>>();
        self.longest_shift = self.roots.update(query.iter().map(|row| self.starts.source(row)));
    }

    pub(super) fn index_children(&mut self, world: &World) {
        let mut query = world.query::<Without<Parts<'_>, &Contacts>>().with::<&Parent>();
        let shift = self.children.update(query.iter().map(|row| self.starts.source(row)));
        self.longest_shift = self.longest_shift.max(shift);
    }

    /// Only the solid ones, unless `with_triggers`.
    pub(super) fn index_bodies(&mut self, bodies: impl Iterator<Item = Item>, with_triggers: bool) {
        self.gathered.iter_mut().for_each(Vec::clear);
        for body in bodies {
            self.longest_shift = self.longest_shift.max(body.solid_shift());
            self.gathered[usize::from(body.is_solid)].push(body);
        }
        let trees = self.bodies.iter_mut().zip(&self.gathered).skip((!with_triggers).into());
        trees.for_each(|(tree, items)| tree.update(items));
    }

    /// Visits the solids, or the triggers, that a body may meet on its way from its center to `to`, in no particular
    /// order. Of other bodies it visits only so many that `visit` accepts, which keeps a heap from taking quadratic time.
    #[inline]
    pub(super) fn search(
        &self,
        body: &Item,
        to: Vec3,
        solid: bool,
        tiles: Option<&Layout>,
        mut visit: impl FnMut(&Item) -> bool,
    ) {
        let (region, mut count) = (Region::along(&body.bounds, to, body.mask), 0);
        for scenery in [&self.roots, &self.children] {
            scenery.search(&region, &mut |other| _ = other.is_solid == solid && visit(other));
        }
        self.bodies[usize::from(solid)].search(&region, |other| {
            count += usize::from(other.entity != body.entity && visit(other));
            if count < Contacts::MAX_TOUCHING { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Some(layout) = tiles.filter(|_| solid && body.mask & Collider::default().layers != 0) {
            let reach = (body.bounds.half_size().truncate().max_element() + 2.0 * SKIN) / layout.cell_size();
            let tile = Collider::cuboid(Vec2::splat(layout.cell_size()).extend(0.0));
            for cell in layout
                .swept(body.bounds.center.truncate(), to.truncate(), reach)
                .filter(|&cell| layout.is_solid(cell))
            {
                let bounds = tile.placed(&Position(layout.center(cell).extend(0.0)), None);
                visit(&Item {
                    entity: BOARD,
                    bounds,
                    start: bounds.center,
                    velocity: Vec3::ZERO,
                    layers: tile.layers,
                    mask: 0,
                    is_solid: true,
                    is_one_way: false,
                    yields: false,
                });
            }
        }
    }

    /// Whether an entity would be in no solid with this collider, as things stand after `collide`.
    pub(crate) fn has_room(
        &self,
        entity: Entity,
        collider: &Collider,
        at: &Position,
        scale: Option<&Scale>,
        tiles: Option<&Layout>,
    ) -> bool {
        let Some(body) = self.starts.item((entity, collider, at, scale, None, false)) else { return true };
        let mut is_free = true;
        self.search(&body, body.bounds.center, true, tiles, |other| {
            // Bodies that stand beside it and jostle it do not keep it down.
            let is_beside =
                other.yields && other.bounds.corners().0.y < body.bounds.corners().0.y + 4.0 * SKIN;
            is_free &= other.is_one_way || is_beside || body.gap(other).width >= -2.0 * SKIN;
            false
        });
        is_free
    }
}
