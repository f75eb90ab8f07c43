//! The bundled scenes and the `becs` binary.

mod bundled;
mod support;
