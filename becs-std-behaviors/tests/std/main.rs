//! The standard behaviors, driven through scenes as a game would drive them.

mod bounce;
mod collision;
mod data;
mod draw;
mod hierarchy;
mod life;
mod motion;
mod support;
mod tags;
mod tween;
