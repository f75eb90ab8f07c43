//! The standard behaviors, driven through scenes as a game would drive them.

mod data;
mod draw;
mod support;
