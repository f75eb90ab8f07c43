//! The standard behaviors, driven through scenes as a game would drive them.

mod animation;
mod board;
mod board_drawing;
mod bounce;
mod calls;
mod character;
mod collision;
mod combat;
mod data;
mod decisions;
mod draw;
mod events;
mod hierarchy;
mod items;
mod life;
mod modules;
mod motion;
mod reactions;
mod reference;
mod saves;
mod senses;
mod sounds;
mod support;
mod tags;
mod tween;
mod widgets;
