//! The bundled scenes and the `becs` binary.

mod actors;
mod bounce;
mod breakout;
mod bundled;
mod commands;
mod explain;
mod gltf;
mod golden;
mod input_log;
mod locomotion;
mod menu;
mod monkey;
mod netplay;
mod no_window;
mod orchard;
mod outputs;
mod platformer;
mod saved_files;
mod saves;
mod schema;
mod statecharts;
mod story;
mod support;
mod swarm;
mod towers;
mod watch;
