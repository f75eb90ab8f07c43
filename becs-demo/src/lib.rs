//! The `becs` command line, window and inspector, as a library, so that they can run scenes that name your own behaviors.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let mut registry = becs_std_behaviors::registry();
//!     // Register your components and functions here.
//!     becs_demo::main(registry)
//! }
//! ```

mod bundled;
mod commands;
mod console;
mod dump;
mod explanation;
mod input_log;
mod labels;
mod picture;
mod run;
mod source;
mod watch;
#[cfg(feature = "window")]
mod window;

pub use crate::bundled::BundledScene;
pub use crate::commands::main;
pub use crate::input_log::{InputLog, Recorder};
pub use crate::picture::png;
pub use crate::watch::Watcher;
