//! The standard behaviors, driven through scenes as a game would drive them.

mod animation;
mod board;
mod bounce;
mod character;
mod collision;
mod data;
mod decisions;
mod draw;
mod hierarchy;
mod life;
mod manual;
mod motion;
mod senses;
mod support;
mod tags;
mod tween;
mod widgets;
