//! Speed modifiers that stack, crouching and sprinting.

use becs_core::hecs::{Entity, Satisfies};
use becs_core::input::{Action, Controller};
use becs_core::{Error, Fields, Phase, Registry, Simulation, Value, Values};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::board::state::Board;
use crate::check;
use crate::collision::body::Body;
use crate::collision::contacts::Contacts;
use crate::collision::index::Colliders;
use crate::collision::shape::Collider;
use crate::describe::Describe;
use crate::motion::pace::Pace;
use crate::space::pose::{Position, Scale};

/// Has an entity's [`Pace`] worked out from its speed modifiers, and lets it crouch. Files write `()`.
///
/// A modifier is applied afresh on every tick that it runs, and counts from the next. So modifiers stack
/// whatever their order, and one whose node has exited leaves nothing to undo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Character {
    /// The product of this tick's modifiers so far.
    #[fields(skip)]
    next_pace: f32,
    /// While it crouches: its collider's height and offset along y from before. The height is negated
    /// while it waits for room to stand.
    #[fields(skip)]
    standing: Option<(f32, f32)>,
}

impl Default for Character {
    fn default() -> Self {
        Self { next_pace: 1.0, standing: None }
    }
}

impl Character {
    /// The greatest pace, which keeps speeds finite however many modifiers there are.
    pub const MAX_PACE: f32 = 1e6;

    /// Multiplies the next tick's pace. A factor below 0 counts as 0.
    #[inline]
    pub fn modify_pace(&mut self, factor: f32) {
        let product = self.next_pace * factor;
        self.next_pace = if product > 0.0 { product.min(Self::MAX_PACE) } else { 0.0 };
    }
}

/// What a speed modifier needs. It asks for the [`Pace`] so that loading warns where there is none.
type Paced<'a> = (&'a mut Character, &'a Pace);

fn settle_paces(game: &mut Simulation) {
    for (character, pace) in &mut game.world().query::<(&mut Character, &mut Pace)>() {
        pace.0 = std::mem::replace(&mut character.next_pace, 1.0);
    }
}

arguments! {
    /// Arguments of `modify_speed`.
    struct ModifySpeed as ModifySpeedCall {
        /// What to multiply the speed by.
        factor: Value = 0.5.into(),
    }
}

/// Multiplies the character's speed for as long as it runs.
fn modify_speed((character, _): Paced, args: &ModifySpeed, values: Values) {
    character.modify_pace(values.number(&args.factor));
}

arguments! {
    /// Arguments of `sprint`.
    struct Sprint as SprintCall {
        /// What to multiply the speed by.
        factor: f32 = 1.75,
        /// What must be held.
        action: Action = Action::new("sprint"),
    }
}

/// Multiplies the character's speed while an action is held.
fn sprint(((character, _), controller): (Paced, &Controller), args: &Sprint) {
    character.modify_pace(if controller.held(args.action) { args.factor } else { 1.0 });
}

arguments! {
    /// Arguments of `crouch`.
    struct Crouch as CrouchCall {
        /// What to multiply the speed by.
        factor: f32 = 0.5,
        /// The share of its collider's box that is left in height.
        height: f32 = 0.6,
    }
}

/// Slows the character, and lowers the top of its collider until `stand`.
fn crouch(((character, _), collider): (Paced, Option<&mut Collider>), args: &Crouch) {
    character.modify_pace(args.factor);
    if let Some(collider) = collider {
        let (height, offset) = character
            .standing
            .map_or((collider.size.y, collider.offset.y), |(height, offset)| (height.abs(), offset));
        character.standing = Some((height, offset));
        collider.size.y = height * args.height;
        collider.offset.y = offset - (height - collider.size.y) / 2.0;
    }
}

/// Gives a crouching character its whole collider back. A body waits for headroom.
fn stand((character, collider, contacts): (&mut Character, Option<&mut Collider>, Option<&Contacts>)) {
    match character.standing.take().zip(collider) {
        Some(((height, offset), _)) if contacts.is_some() => {
            character.standing = Some((-height.abs(), offset))
        }
        Some(((height, offset), collider)) => (collider.size.y, collider.offset.y) = (height.abs(), offset),
        None => {}
    }
}

fn crouched(character: &Character) -> bool {
    character.standing.is_some()
}

/// The system that lets those stand who are waiting to, where there is room.
fn stand_up(game: &mut Simulation) {
    type Parts<'a> =
        (Entity, &'a mut Character, &'a mut Collider, &'a Position, Option<&'a Scale>, Satisfies<&'a Body>);
    let (colliders, board) = (game.resources().get::<Colliders>(), game.resources().get::<Board>());
    for (entity, character, collider, at, scale, is_stopped_by_tiles) in
        &mut game.world().query::<Parts<'_>>()
    {
        let Some((height, offset)) = character.standing.filter(|(height, _)| height.is_sign_negative())
        else {
            continue;
        };
        let whole = Collider {
            size: collider.size.with_y(-height),
            offset: collider.offset.with_y(offset),
            ..*collider
        };
        let tiles = board.filter(|_| is_stopped_by_tiles).map(Board::layout);
        if colliders.is_none_or(|colliders| colliders.has_room(entity, &whole, at, scale, tiles)) {
            (*collider, character.standing) = (whole, None);
        }
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Character>("Character")?
        .doc("Has its `Pace` worked out from speed modifiers, and lets it crouch");
    registry
        .system("settle_paces", Phase::Commit, settle_paces)?
        .doc("Sets each `Character`'s `Pace` to the product of this tick's speed modifiers");
    registry
        .behavior("modify_speed", modify_speed)?
        .describe("Multiplies a character's speed while it runs; modifiers stack")
        .check(|args| check::number("factor", &args.factor, check::not_negative));
    registry
        .behavior("sprint", sprint)?
        .describe("Multiplies a character's speed while an action is held")
        .check(|args| check::not_negative("factor", args.factor));
    registry
        .behavior("crouch", crouch)?
        .describe("Slows a character, and lowers its collider until `stand`")
        .check(|args| {
            check::not_negative("factor", args.factor)?;
            check::fraction("height", args.height)
        });
    registry
        .behavior("stand", stand)?
        .doc("Gives a crouching character its whole collider back, once there is room");
    registry.yielding("std", |registry| {
        registry
            .system("stand_up", Phase::Commit, stand_up)?
            .doc("Lets the bodies that are waiting to `stand` do so, where there is room");
        registry
            .condition("crouched", crouched)?
            .doc("Whether a character is crouching, or still waiting for room to stand");
        Ok(())
    })
}
