//! Clicking on things.
//!
//! One entity runs `point`, which passes its actions on to the [`Pointer`]. Before `late_update`, a system
//! finds the topmost [`Clickable`] under it, and `clickable` and `button` act on that.
//!
//! A `Clickable` whose entity runs neither behavior still keeps the pointer from what is below it.

use std::cmp::Ordering;

use becs_core::hecs::World;
use becs_core::input::{Action, ActionKind, Controller};
use becs_core::{
    Emit, Entity, Error, Fields, MemberDocs, Memory, Phase, Recipient, Registry, Res, ResMut, Simulation,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::check;
use crate::collision::shape::Collider;
use crate::describe::Describe;
use crate::draw::camera::Camera;
use crate::draw::color::Color;
use crate::draw::look::{Layer, Pinned, Tint};
use crate::space::pose::{Position, Scale};

/// Makes an entity's [`Collider`] catch the pointer, which then reaches nothing below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Clickable {
    /// While it is false, it still catches the pointer but cannot be clicked.
    pub enabled: bool,
    /// What `clickable` or `button` last found.
    pub state: ButtonState,
}

impl Default for Clickable {
    fn default() -> Self {
        Self { enabled: true, state: ButtonState::Idle }
    }
}

/// How a [`Clickable`] stands to the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Fields)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ButtonState {
    /// The pointer is elsewhere, or is busy with a press that began elsewhere.
    Idle,
    /// The pointer is over it.
    Hover,
    /// The pointer went down on it, and is down and over it now.
    Pressed,
    /// It is not enabled.
    Disabled,
}

/// The resource that says where the pointer is, and what it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Pointer {
    /// Where in the world it is, or last was.
    pub at: Vec2,
    /// Whether its button is down.
    pub down: bool,
    /// The topmost `Clickable` under it.
    pub over: Option<Entity>,
    #[fields(skip)]
    edge: Option<Edge>,
    // What `point` has passed on for this tick. A doc comment would put it in the reference.
    #[fields(skip)]
    next: Option<Reading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Edge {
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Reading {
    at: Option<Vec2>,
    down: bool,
    edge: Option<Edge>,
}

arguments! {
    /// Arguments of `point`.
    struct Point as PointCall {
        /// A pointer action, in the world's coordinates.
        action: Action = Action::new("pointer"),
        /// The action that clicks.
        click: Action = Action::new("click"),
    }
}

/// Moves and presses the [`Pointer`] with the entity's actions.
fn point(controller: &Controller, args: &Point, mut pointer: ResMut<Pointer>) {
    let edge = (controller.started(args.click).then_some(Edge::Down))
        .or(controller.ended(args.click).then_some(Edge::Up));
    let at = controller.held(args.action).then(|| controller.vector(args.action));
    pointer.next = Some(Reading { at, down: controller.held(args.click), edge });
}

fn find_pointed(game: &mut Simulation) {
    let resources = game.resources_mut();
    let camera = *resources.get_or_default::<Camera>();
    let Pointer { at: last, next, .. } = *resources.get_or_default();
    let Reading { at, down, edge } = next.unwrap_or_default();
    let over = at.and_then(|at| topmost(game.world(), &camera, at));
    *game.resources_mut().get_or_default() = Pointer { at: at.unwrap_or(last), down, over, edge, next: None };
}

/// In the order that things are drawn.
fn topmost(world: &World, camera: &Camera, point: Vec2) -> Option<Entity> {
    type Parts<'a> = (&'a Collider, &'a Position, Option<&'a Scale>, Option<&'a Layer>, Option<&'a Pinned>);
    let mut clickables = world.query::<(Entity, Parts<'_>)>().with::<&Clickable>();
    let hits = clickables.iter().filter_map(|(entity, (collider, at, scale, layer, pinned))| {
        let (bounds, is_pinned) = (collider.placed(at, scale), pinned.is_some());
        let point = if is_pinned { camera.to_view(point) } else { point };
        let is_hit = collider.enabled && bounds.contains(point.extend(bounds.center().z));
        is_hit
            .then(|| (is_pinned, layer.map_or(0, |layer| layer.0), camera.depth.of(at.0, is_pinned), entity))
    });
    hits.max_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal)).map(|(.., entity)| entity)
}

/// The event `pointer_down`: the pointer has gone down on the entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct PointerDown {
    /// Where, in the world.
    pub at: Vec2,
}

/// The event `clicked`: the pointer went down on the entity, and has come up on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Clicked {
    /// Where it came up, in the world.
    pub at: Vec2,
}

/// Keeps [`Clickable::state`], and sends the entity [`PointerDown`] and [`Clicked`].
fn clickable(
    (myself, clickable): (Entity, &mut Clickable),
    pointer: Res<Pointer>,
    mut is_armed: Memory<bool>,
    (mut downs, mut clicks): (Emit<PointerDown>, Emit<Clicked>),
) {
    let is_over = clickable.enabled && pointer.over == Some(myself);
    match pointer.edge {
        Some(Edge::Down) if is_over => downs.send(Recipient::Myself, PointerDown { at: pointer.at }),
        Some(Edge::Up) if is_over && *is_armed => clicks.send(Recipient::Myself, Clicked { at: pointer.at }),
        _ => {}
    }
    *is_armed = match pointer.edge {
        Some(Edge::Down) => is_over,
        _ => *is_armed && pointer.down && clickable.enabled,
    };
    clickable.state = match is_over {
        true if *is_armed => ButtonState::Pressed,
        true if !pointer.down => ButtonState::Hover,
        _ if clickable.enabled => ButtonState::Idle,
        _ => ButtonState::Disabled,
    };
}

arguments! {
    /// Arguments of `button`.
    struct Button as ButtonCall {
        /// Its `Tint` while the pointer is elsewhere.
        idle: Color = Color::gray(0.88),
        /// Its `Tint` under the pointer.
        hover: Color = Color::WHITE,
        /// Its `Tint` while it is pressed.
        pressed: Color = Color::gray(0.7),
        /// Its `Tint` while it is not `enabled`.
        disabled: Color = Color::new(0.59, 0.59, 0.59, 0.51),
    }
}

/// A `clickable` that shows its state through its [`Tint`].
fn button(
    (myself, widget, tint): (Entity, &mut Clickable, &mut Tint),
    args: &Button,
    pointer: Res<Pointer>,
    is_armed: Memory<bool>,
    events: (Emit<PointerDown>, Emit<Clicked>),
) {
    clickable((myself, widget), pointer, is_armed, events);
    tint.0 = match widget.state {
        ButtonState::Idle => args.idle,
        ButtonState::Hover => args.hover,
        ButtonState::Pressed => args.pressed,
        ButtonState::Disabled => args.disabled,
    };
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Clickable>("Clickable")?.doc("Makes its collider catch the pointer").member_docs();
    registry.resource::<Pointer>("Pointer")?.doc("Where the pointer is, and what it is on").member_docs();
    registry
        .event::<PointerDown>("pointer_down")?
        .doc("The pointer has gone down on the entity")
        .member_docs();
    registry
        .event::<Clicked>("clicked")?
        .doc("The pointer went down on the entity, and has come up on it")
        .member_docs();
    registry
        .system("find_pointed", Phase::LateUpdate, find_pointed)?
        .doc("Moves the `Pointer` as `point` says, and finds the topmost `Clickable` under it");
    registry
        .behavior("point", point)?
        .describe("Moves and presses the pointer with the entity's actions")
        .check(|args| check::action("action", args.action, &[ActionKind::Pointer]));
    registry
        .behavior("clickable", clickable)?
        .doc("Keeps `Clickable.state`, and sends `pointer_down` and `clicked`");
    registry.behavior("button", button)?.describe("A `clickable` that shows its state through its `Tint`");
    Ok(())
}
