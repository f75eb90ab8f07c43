//! The window: a game, the gallery of bundled scenes and the inspector.

#![allow(dead_code, reason = "no command opens the window yet")]

mod game;
mod inspector;
mod view;
