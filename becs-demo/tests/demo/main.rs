//! The bundled scenes and the `becs` binary.

mod bounce;
mod bundled;
mod commands;
mod explain;
mod gltf;
mod input_log;
mod schema;
mod statecharts;
mod support;
mod swarm;
