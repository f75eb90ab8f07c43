//! Calls of the standard functions, for building maps in Rust.
//!
//! Each is spelt as in a file. Its required arguments are parameters, and the others are methods. What they build
//! converts into a [`Call`].
//!
//! ```
//! use becs_core::{Call, Node};
//! use becs_std_behaviors::calls::{approach, nearest, stop};
//!
//! let chase = Node::named("chase").target(nearest("cat").within(9.0)).update(approach().speed(4.0)).exit(stop());
//! assert_eq!(chase.update, ["approach(speed: 4.0)".parse::<Call>()?]);
//! # Ok::<(), becs_core::Error>(())
//! ```
//!
//! A call holds only the arguments that it was given, so it can be an override too. Names and ranges are checked
//! when the map is loaded. The manual's reference has every default.
//!
//! # Panics
//!
//! If a table that is given as an argument has one key twice.

use becs_core::input::Action;
use becs_core::{
    Call, ComponentName, Components, Field, FieldMut, GroupName, MapName, NamedEvent, NodeName, PrefabName,
    RelationName, Symbol, Value,
};
use glam::{Vec2, Vec3};

pub use crate::animation::blend::BlendSpaceCall;
pub use crate::animation::frames::{AnimateCall, MirrorSpriteCall, StrideCall};
pub use crate::board::drawing::{ConeCall, TilesCall};
pub use crate::board::laying::PaintCall;
pub use crate::board::layout::BoardCall;
pub use crate::board::terrain::OnTerrainCall;
pub use crate::board::walking::WalkCall;
pub use crate::character::buffer::{BufferedCall, UsePressCall};
pub use crate::character::intents::{BlockCall, PressCall, PressTowardCall};
pub use crate::character::jumping::{JumpCall, LeapCall};
pub use crate::character::modifiers::{CrouchCall, ModifySpeedCall, SprintCall};
pub use crate::character::moving::{ClimbCall, FlyCall, MoveCall, SwimCall, TurnCall};
pub use crate::collision::contacts::TouchingCall;
pub use crate::combat::act::ActCall;
pub use crate::combat::blows::{AnnounceCall, StrikeCall};
pub use crate::combat::projectiles::ShootCall;
pub use crate::data::control::{OnGroupCall, OnMapCall, OnNodeCall};
pub use crate::data::fields::{AddCall, CompareCall, SetCall, ValueCall};
pub use crate::data::flow::{ChanceCall, WaitCall};
pub use crate::data::relations::{InRelationCall, RelateCall, RelatedCall};
pub use crate::data::spawning::{DespawnCall, InsertCall, RemoveCall, Settings, SpawnCall};
pub use crate::decisions::activity::{ActivityCall, Gaze, LookAtCall};
pub use crate::decisions::going::{ApproachCall, AvoidCall, FollowCall, MoveToCall};
pub use crate::decisions::roaming::{FlockCall, PatrolCall, WanderCall};
use crate::draft::Draft;
pub use crate::draw::camera::CameraFollowCall;
pub use crate::draw::figures::{BarCall, Form, LineCall, ShapeCall, Size, SpriteCall};
pub use crate::draw::text::TextCall;
use crate::gltf::model::AnimationName;
pub use crate::gltf::playing::PlayClipCall;
pub use crate::items::stock::{ConsumeCall, HoldingCall, ProduceCall};
pub use crate::items::transfers::{DropCall, Goods, TradeCall, TransferCall};
pub use crate::life::{AgeCall, RegenerateCall};
pub use crate::models::playing::{BlendAnimationsCall, PlayAnimationCall};
pub use crate::models::view::CameraChaseCall;
pub use crate::motion::afoot::{FaceMotionCall, FallCall};
pub use crate::motion::bounce::BounceCall;
pub use crate::motion::forces::{
    AccelerateCall, AttractCall, DragCall, GravityCall, LimitSpeedCall, ReboundCall, ThrustCall,
};
pub use crate::motion::placing::{BobCall, HoverCall, SlideCall, WrapCall};
pub use crate::motion::turning::{RotateCall, SpinCall};
pub use crate::senses::searching::SenseCall;
pub use crate::senses::zone::InRangeCall;
pub use crate::sound::playing::SoundCall;
pub use crate::space::plane::Plane;
use crate::tags::tag::{SensedTag, Tag, TestedTag};
pub use crate::tags::tagging::{HasTagCall, TaggingCall, UntaggingCall};
pub use crate::tween::ease::Ease;
pub use crate::tween::fade::{FadeCall, FadeWithAgeCall};
pub use crate::tween::field::TweenCall;
pub use crate::tween::flip::FlipCall;
pub use crate::widgets::{ButtonCall, PointCall};

macro_rules! calls {
    ($(#[doc = $doc:tt] $name:ident($($argument:ident: $ty:ty),*) $(-> $builder:ident)?;)*) => {
        $(call!(#[doc = $doc] $name($($argument: $ty),*) $(-> $builder)?);)*

        #[cfg(test)]
        const DOCS: &[(&str, &str)] = &[$((stringify!($name), $doc)),*];
    };
}

macro_rules! call {
    (#[$doc:meta] $name:ident()) => {
        #[$doc]
        pub fn $name() -> Call {
            Call::named(stringify!($name))
        }
    };
    (#[$doc:meta] $name:ident($($argument:ident: $ty:ty),*) -> $builder:ident) => {
        #[$doc]
        pub fn $name($($argument: $ty),*) -> $builder {
            $builder(Draft::new(stringify!($name).trim_start_matches("r#")))$(.$argument($argument))*
        }
    };
}

calls! {
    /// Changes the velocity, and keeps each axis of it between `min` and `max`.
    accelerate() -> AccelerateCall;
    /// Takes `seconds` and a `recovery`; at `impact` it lands on a target `within` range and in `view`.
    act() -> ActCall;
    /// Spends `seconds` on something; can first `think`, `mark` the target and `arrive` at it.
    activity() -> ActivityCall;
    /// Adds to a field, once or per second, between `min` and `max`.
    add(field: impl Into<FieldMut>) -> AddCall;
    /// Attaches a map to self or another entity, unless it has it.
    add_map(map: impl Into<MapName>) -> OnMapCall;
    /// Gives the entity a tag, unless it has 8 already.
    add_tag(tag: impl Into<Tag>) -> TaggingCall;
    /// Counts the seconds in `Age`, starting again at `period`.
    age() -> AgeCall;
    /// Shows a sprite's frames one after another, from the first whenever its node is entered.
    animate(frames: impl IntoIterator<Item = u32>) -> AnimateCall;
    /// Sends an `event` to those with a `tag` `within` a distance.
    announce(event: impl Into<NamedEvent>, tag: impl Into<SensedTag>, within: f32) -> AnnounceCall;
    /// Goes to the target, round walls; done within `arrive`, and fails if there is no way.
    approach() -> ApproachCall;
    /// Accelerates toward the target, or away if negative.
    attract() -> AttractCall;
    /// Runs away from the target, `until` it is that far.
    avoid() -> AvoidCall;
    /// Draws a gauge that fills from the left.
    bar() -> BarCall;
    /// Repeats several animations on a whole model, mixed by the weights of its `Blend`.
    blend_animations(names: impl IntoIterator<Item: Into<AnimationName>>) -> BlendAnimationsCall;
    /// Turns the velocity into animation weights that add up to 1.
    blend_space(samples: impl IntoIterator<Item: Into<Vec2>>) -> BlendSpaceCall;
    /// Suppresses an action; each use needs its own `unblock`.
    block(action: impl Into<Action>) -> BlockCall;
    /// Lays `rows` of tiles by a `legend`, and spawns their props for as long as the node is active.
    board() -> BoardCall;
    /// Swings along a line in a sine wave, on top of its velocity.
    bob() -> BobCall;
    /// Flies, bounces, rolls and stops in a box, with its own gravity and integration.
    bounce() -> BounceCall;
    /// Whether an action has started `within` some seconds, and that press is unused.
    buffered(action: impl Into<Action>) -> BufferedCall;
    /// A `clickable` that shows its state through its `Tint`.
    button() -> ButtonCall;
    /// Moves the 3-D camera after the entity.
    camera_chase() -> CameraChaseCall;
    /// Moves the camera after the entity.
    camera_follow() -> CameraFollowCall;
    /// Holds with a probability, each time that it is asked.
    chance() -> ChanceCall;
    /// Takes the board away.
    clear_board();
    /// Keeps `Clickable.state`, and sends `pointer_down` and `clicked`.
    clickable();
    /// Climbs a ladder or a wall, as an action says.
    climb() -> ClimbCall;
    /// Whether a field passes every test given; with none, whether it is true.
    compare(field: impl Into<Field>) -> CompareCall;
    /// Draws what is `within` a distance and in `view`, as far as no solid tile hides it.
    cone() -> ConeCall;
    /// Uses items up; fails if there are too few.
    consume(item: impl Into<TestedTag>) -> ConsumeCall;
    /// What the body touches, with a tag if given.
    contact() -> TouchingCall;
    /// How many of an `item` self or another entity holds.
    count_items() -> HoldingCall;
    /// How many members an entity has.
    count_members(relation: impl Into<RelationName>) -> InRelationCall;
    /// How many `nearest` would find.
    count_near(tag: impl Into<SensedTag>) -> SenseCall;
    /// Slows a character, and lowers its collider until `stand`.
    crouch() -> CrouchCall;
    /// Whether a character is crouching, or still waiting for room to stand.
    crouched();
    /// Despawns self, the target or another entity.
    despawn() -> DespawnCall;
    /// How far away the target is.
    distance();
    /// How far away the nearest with a `tag` is; infinitely far if there is none.
    distance_to(tag: impl Into<SensedTag>) -> SenseCall;
    /// Draws the velocity toward the wind's.
    drag() -> DragCall;
    /// Puts items on the ground, as a `prefab`; fails if there are none.
    drop(prefab: impl Into<PrefabName>) -> DropCall;
    /// Lets a `Body` fall through the `OneWay` that it stands on.
    drop_through();
    /// Turns `Rotation` about y, to face the way that it moves.
    face_motion() -> FaceMotionCall;
    /// Tweens `Opacity`, with an event at each end.
    fade() -> FadeCall;
    /// Fades out as `Age` grows: a cheap fade, for particles.
    fade_with_age() -> FadeWithAgeCall;
    /// Keeps a body on the ground or falling, whatever upward speed a decision gave it.
    fall() -> FallCall;
    /// Fails at once.
    fail();
    /// Turns over like a card: shrinks, changes a field such as the image, and grows.
    flip() -> FlipCall;
    /// Moves with the nearest of a `tag`, by `separation`, `alignment` and `cohesion`.
    flock(tag: impl Into<SensedTag>) -> FlockCall;
    /// Flies as an action says, and hovers without it.
    fly() -> FlyCall;
    /// Keeps near the target: stops within `arrive`, and sets off when it is `slack` further.
    follow() -> FollowCall;
    /// Hands items to the target; fails if none move.
    give() -> TransferCall;
    /// Pulls down.
    gravity() -> GravityCall;
    /// Whether the body stands on something solid.
    grounded();
    /// Takes back one `take_over`.
    hand_back();
    /// Whether self or another entity holds `at_least` so many of an `item`.
    has_item() -> HoldingCall;
    /// Whether self, the target or another entity has a tag.
    has_tag(tag: impl Into<TestedTag>) -> HasTagCall;
    /// Drifts about its place along a smooth random curve, on top of its velocity.
    hover() -> HoverCall;
    /// Does nothing, and is never done.
    idle();
    /// Whether the target is `within` and `beyond` a distance, and in `view`.
    in_range() -> InRangeCall;
    /// Whether no solid tile lies between self and the target.
    in_sight();
    /// Adds or replaces components of self or another entity.
    insert(components: impl Into<Components>) -> InsertCall;
    /// Moves by the velocity.
    integrate();
    /// Jumps when an action starts, and lower if it ends early; run it in the air too.
    jump() -> JumpCall;
    /// Jumps at once, and away from a wall if it touches one.
    leap() -> LeapCall;
    /// Despawns the entity after `seconds`, or a random time from that `up_to` another.
    lifetime() -> WaitCall;
    /// Slows what is too fast, keeping its direction.
    limit_speed(max: f32) -> LimitSpeedCall;
    /// Draws a line to the target.
    line() -> LineCall;
    /// Turns to the target, at once or at a `rate`.
    look_at() -> LookAtCall;
    /// Has the sprite face the way that it moves.
    mirror_sprite() -> MirrorSpriteCall;
    /// Multiplies a character's speed while it runs; modifiers stack.
    modify_speed() -> ModifySpeedCall;
    /// Walks along x, xy or xz, as an action says.
    r#move() -> MoveCall;
    /// Goes to a place, round walls; done within `arrive`, and fails if there is no way.
    move_to(to: impl Into<Value>) -> MoveToCall;
    /// Whether `nearest` would find anything.
    near(tag: impl Into<SensedTag>) -> SenseCall;
    /// Those with a `tag`, nearest first, `within` and `beyond` a distance and in `view`; with `each`, all.
    nearest(tag: impl Into<SensedTag>) -> SenseCall;
    /// Whether the tile under the entity has a tag.
    on_terrain(tag: impl Into<TestedTag>) -> OnTerrainCall;
    /// Changes tiles `to` a kind, only `over` another: under someone, `within` a distance, or `everywhere`.
    paint(to: impl Into<TestedTag>) -> PaintCall;
    /// Visits `points` in a loop from the nearest on, or from the first for so many `laps`.
    patrol(points: impl IntoIterator<Item: Into<Vec3>>) -> PatrolCall;
    /// Freezes a node of self or another entity; two pauses need two resumes.
    pause(node: impl Into<NodeName>) -> OnNodeCall;
    /// Pauses every map of a group; two pauses need two resumes.
    pause_group(group: impl Into<GroupName>) -> OnGroupCall;
    /// Takes items from the target, and despawns it once it is empty; fails if none move.
    pick() -> TransferCall;
    /// Plays an animation on a whole model, and cross-fades from the last; done at its end.
    play_animation() -> PlayAnimationCall;
    /// Plays one of the entity's `Clips`; done at its end.
    play_clip() -> PlayClipCall;
    /// Moves and presses the pointer with the entity's actions.
    point() -> PointCall;
    /// Holds an action for the next tick, in a player's place.
    press(action: impl Into<Action>) -> PressCall;
    /// Pushes an action toward the target, or away, in a player's place.
    press_toward() -> PressTowardCall;
    /// Makes items, as many as fit; fails if none fit.
    produce(item: impl Into<Tag>) -> ProduceCall;
    /// Throws what is below a floor back up: a cheap bounce, for particles.
    rebound() -> ReboundCall;
    /// Heals by `rate` a second, up to `Health.max`.
    regenerate() -> RegenerateCall;
    /// Makes self a member of the target, or any entity of another.
    relate(relation: impl Into<RelationName>) -> RelateCall;
    /// Whether an entity has an owner, or a certain one.
    related(relation: impl Into<RelationName>) -> RelatedCall;
    /// Removes a component of self or another entity.
    remove(component: impl Into<ComponentName>) -> RemoveCall;
    /// Removes a map, after running its exits.
    remove_map(map: impl Into<MapName>) -> OnMapCall;
    /// Takes a tag from the entity.
    remove_tag(tag: impl Into<TestedTag>) -> UntaggingCall;
    /// Exits a node and enters it again.
    restart(node: impl Into<NodeName>) -> OnNodeCall;
    /// Takes back one `pause`.
    resume(node: impl Into<NodeName>) -> OnNodeCall;
    /// Takes back one `pause_group`.
    resume_group(group: impl Into<GroupName>) -> OnGroupCall;
    /// Turns `Rotation` about an axis.
    rotate() -> RotateCall;
    /// Gives a field a value.
    set(field: impl Into<FieldMut>, to: impl Into<Value>) -> SetCall;
    /// Draws a box, a circle or a triangle.
    shape() -> ShapeCall;
    /// Spawns a `prefab` that flies at the target or straight ahead, and knows its `Instigator`.
    shoot(prefab: impl Into<PrefabName>) -> ShootCall;
    /// Moves straight to a point, and is done on it.
    slide(to: impl Into<Value>) -> SlideCall;
    /// Asks the host to play a sound.
    sound(name: impl Into<Symbol>) -> SoundCall;
    /// Spawns a prefab, `at` a place, with fields `set`, and `owned` by the node if asked.
    spawn(prefab: impl Into<PrefabName>) -> SpawnCall;
    /// Turns `Angle` by `rate` radians a second.
    spin() -> SpinCall;
    /// Multiplies a character's speed while an action is held.
    sprint() -> SprintCall;
    /// Draws the entity's `Sprite`, or a named image.
    sprite() -> SpriteCall;
    /// Gives a crouching character its whole collider back, once there is room.
    stand();
    /// Takes items from the target, and sends it `robbed`; fails if none move.
    steal() -> TransferCall;
    /// Sets the velocity to zero.
    stop();
    /// Shows a sprite's frames by the distance really moved; put it in `update`.
    stride(frames: impl IntoIterator<Item = u32>) -> StrideCall;
    /// Hits the target at once, from any distance, and sends it `struck`.
    strike() -> StrikeCall;
    /// Swims, with drag and buoyancy, as an action says.
    swim() -> SwimCall;
    /// Exits a node and keeps it from being entered; each use needs its own `switch_on`.
    switch_off(node: impl Into<NodeName>) -> OnNodeCall;
    /// Takes back one `switch_off`.
    switch_on(node: impl Into<NodeName>) -> OnNodeCall;
    /// Gives the target a tag, unless it has 8 already.
    tag_target(tag: impl Into<Tag>) -> TaggingCall;
    /// 1 if self, the target or another entity has a tag, and else 0.
    tagged(tag: impl Into<TestedTag>) -> HasTagCall;
    /// Lets forced presses drive the entity; each use needs its own `hand_back`.
    take_over();
    /// Whether a `take_over` is in force.
    taken_over();
    /// Draws text, with the values of fields in it.
    text(text: impl Into<String>) -> TextCall;
    /// Accelerates along the facing.
    thrust() -> ThrustCall;
    /// Draws the board, by the `color`, `image` and `edge` of each kind of tile.
    tiles() -> TilesCall;
    /// Whether the body touches something, with a tag if given.
    touching() -> TouchingCall;
    /// Sends the entity `left_terrain` and `entered_terrain` as the ground under it changes.
    track_terrain();
    /// Exchanges what it will `give` for what it will `take`, in full, or else fails.
    trade(give: Goods, take: Goods) -> TradeCall;
    /// Turns to face along a vector action, or steers by an axis.
    turn() -> TurnCall;
    /// Takes a number or a vector to a value over a time, along a curve, and is done exactly on it.
    tween(field: impl Into<FieldMut>, to: impl Into<Value>) -> TweenCall;
    /// Takes back one `block`.
    unblock(action: impl Into<Action>) -> BlockCall;
    /// Takes self or another entity from its owner.
    unrelate(relation: impl Into<RelationName>) -> InRelationCall;
    /// Takes a tag from the target.
    untag_target(tag: impl Into<TestedTag>) -> UntaggingCall;
    /// Takes an action's presses out of the `InputBuffer`.
    use_press(action: impl Into<Action>) -> UsePressCall;
    /// A field as a score: a number, 1 or 0, or a vector's length.
    value(field: impl Into<Field>) -> ValueCall;
    /// Is done after `seconds`, or a random time from that `up_to` another.
    wait() -> WaitCall;
    /// Moves by the velocity as far as walls allow, giving way `among` a tag; sends `collided`.
    walk() -> WalkCall;
    /// Strolls at random, with a new plan `every` so often, `within` a distance of where it began.
    wander() -> WanderCall;
    /// Brings what leaves a box back in on the other side.
    wrap(min: impl Into<Vec3>, max: impl Into<Vec3>) -> WrapCall;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use becs_core::Registry;

    fn functions(registry: &Registry) -> BTreeSet<(&'static str, &'static str)> {
        let entries = registry.entries().into_iter();
        entries.filter(|entry| entry.role.is_function()).map(|entry| (entry.name, entry.doc)).collect()
    }

    #[test]
    fn there_is_one_for_every_function_and_it_is_described_alike() {
        let registered = &functions(&crate::registry()) - &functions(&Registry::new());
        let plain = |&(name, doc): &(&'static str, &'static str)| {
            (name.trim_start_matches("r#"), doc.trim_matches([' ', '.']))
        };
        let here = BTreeSet::from_iter(super::DOCS.iter().map(plain));
        assert_eq!(&registered ^ &here, BTreeSet::new());
    }
}
