//! The window: a game, the gallery of bundled scenes and the inspector.

#![allow(clippy::disallowed_methods, reason = "nothing here is computed for the game")]

mod app;
mod controls;
#[cfg(not(browser))]
mod desktop;
mod dropped;
mod gallery;
mod game;
#[cfg(feature = "gamepad")]
mod gamepads;
mod inspector;
mod keys;
mod renderer;
mod save_dialog;
#[cfg(feature = "models")]
mod solids;
#[cfg(feature = "sound")]
mod speaker;
mod stage;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod toolbar;
mod touch_keys;
mod view;
#[cfg(browser)]
mod web;

#[cfg(not(browser))]
pub(crate) use self::desktop::open;
#[cfg(browser)]
pub(crate) use self::web::{open as open_in_page, warn as warn_in_page};
