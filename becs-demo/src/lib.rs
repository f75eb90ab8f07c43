//! The `becs` command line, window and inspector, as a library, so that they can run scenes that name your own
//! behaviors.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let mut registry = becs_std_behaviors::registry();
//!     // Register your components and functions here.
//!     becs_demo::main(registry)
//! }
//! ```
//!
//! For tests and other hosts, an [`InputLog`] plays what `becs run --record` wrote, and a [`BundledScene`] is
//! something to run.
//!
//! | Feature | Adds |
//! |---|---|
//! | `window` (default) | the window and the inspector. Without it, every run is headless. |
//! | `models` (default) | drawing glTF models, and the module `models`, which lists them for any renderer |
//! | `sound` | sound in the window |
//! | `gamepad` | gamepads in the window |

#![cfg_attr(browser, allow(dead_code, reason = "a page has no command line"))]

mod bundled;
mod commands;
mod console;
mod dump;
mod explanation;
mod files;
mod input_log;
mod interrupt;
mod labels;
#[cfg(feature = "models")]
pub mod models;
mod picture;
mod run;
mod source;
mod storage;
#[cfg(feature = "window")]
mod window;

pub use crate::bundled::BundledScene;
pub use crate::commands::{main, main_with_scene};
pub use crate::input_log::InputLog;
