//! Examples of the public API, as a game would use it. Those of the tick run on both executors.

mod choices;
mod compiling;
mod composing;
mod control;
mod dropped;
mod feeds;
mod game;
mod handlers;
mod harness;
mod hosting;
mod input;
mod layout;
mod limits;
mod load_errors;
mod parameters;
mod registering;
mod relations;
mod rows;
mod rules;
mod saves;
mod threads;
mod tick;
mod tracing;
mod yielding;
