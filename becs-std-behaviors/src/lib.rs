//! Standard components and behaviors for BECS, built on the public API of `becs-core` alone.
//!
//! Start with [`registry`], or [`register`] them beside your own; [`register_modules`] adds only some. The functions
//! are then there for maps to name: files do so directly, and Rust through [`calls`]. The types here are what your own
//! behaviors and your host share with them, and [`testing`] runs a map in a few lines.
//!
//! y is up, and a 2-D game lies in the XY plane. Angles are radians, and rates are per second.
//!
//! A component that is one value, such as [`Position`], is a tuple struct. One with named members can gain more, as
//! an event can, so make it with a constructor or `default()` and then assign.
//!
//! The default feature `rayon` has the [`SpatialIndex`] built, and bodies moved, on several threads.
//!
//! An argument's name has one meaning everywhere: `of` is whom a call applies to, `within` a distance, `min` and `max`
//! the ends of a range or the corners of a box, `action` an input action, and `repeat` starting over at the end.
//!
//! # What a later release may change
//!
//! - A function may gain an argument, whose default keeps the earlier behavior. In `calls` it is one more method.
//!   Defaults and the first argument never change, because scenes and saves hold only the arguments that were written.
//! - A function, component, resource, event, system or part may be added. If you already use its name, yours wins.
//! - A function may read or remember other things. The functions themselves are private, so no program depends on that.
//! - A component or an event may gain a member, which is why they are `#[non_exhaustive]`. Scenes get the member's
//!   default, and saves get a migration. The world's hash then changes.

mod animation;
mod arguments;
mod board;
pub mod calls;
mod character;
mod check;
mod collision;
mod combat;
mod data;
mod decisions;
mod describe;
mod draft;
mod draw;
mod gltf;
mod hierarchy;
mod items;
mod life;
mod limit;
mod models;
mod modules;
mod motion;
mod noise;
mod parallel;
mod senses;
mod sound;
mod space;
mod tags;
pub mod testing;
mod tween;
mod widgets;

pub use crate::animation::blend::Blend;
pub use crate::board::costs::PathCosts;
pub use crate::board::layout::{Layout, TileKind};
pub use crate::board::markers::Tile;
pub use crate::board::route::Route;
pub use crate::board::state::Board;
pub use crate::board::terrain::{EnteredTerrain, LeftTerrain};
pub use crate::board::walking::Collided;
pub use crate::character::buffer::InputBuffer;
pub use crate::character::jumping::Jumped;
pub use crate::character::modifiers::Character;
pub use crate::collision::body::{Body, OneWay};
pub use crate::collision::contacts::{Contacts, Landed, LeftGround, Parted, Touched};
pub use crate::collision::shape::{Bounds, Collider};
pub use crate::combat::Died;
pub use crate::combat::act::Impact;
pub use crate::combat::blows::Struck;
pub use crate::combat::instigator::Instigator;
pub use crate::data::fields::Counter;
pub use crate::decisions::actor::{Actor, Gait, Mover, Traveller};
pub use crate::draw::camera::{Camera, Depth};
pub use crate::draw::color::Color;
pub use crate::draw::drawn::{Align, Drawn, Figure, TextSpan};
pub use crate::draw::images::{Image, ImageName, Images};
pub use crate::draw::list::{DrawList, Pen, Piece};
pub use crate::draw::look::{Layer, Look, Opacity, Pinned, Sprite, Tint};
pub use crate::gltf::clips::Clips;
pub use crate::gltf::model::{AnimationName, Model};
pub use crate::hierarchy::{Parent, place_children};
pub use crate::items::inventory::Inventory;
pub use crate::items::transfers::{Received, Robbed};
pub use crate::life::{Age, Health, Needs};
pub use crate::models::animator::{AnimationLayer, Animator};
pub use crate::models::morph::{Morph, MorphClips};
pub use crate::models::view::{Camera3d, Lighting};
pub use crate::modules::{Module, register, register_modules, registry};
pub use crate::motion::bounce::{Bounced, Launched, Rolling, Stopped, Wall};
pub use crate::motion::pace::Pace;
pub use crate::senses::index::SpatialIndex;
pub use crate::senses::probe::{Neighbor, Probe};
pub use crate::sound::playing::Sound;
pub use crate::sound::synth::{SoundEffect, Sounds};
pub use crate::space::pose::{Angle, Position, Rotation, Scale, Velocity};
pub use crate::tags::set::Tags;
pub use crate::tags::tag::{SensedTag, Tag, TestedTag};
pub use crate::tween::fade::{FadedIn, FadedOut};
pub use crate::tween::flip::Flipped;
pub use crate::widgets::{ButtonState, Clickable, Clicked, Pointer, PointerDown};
