//! The registry, and the parameters and arguments that users' functions see.

pub mod args;
pub mod call;
pub mod function;
pub mod link;
pub mod params;
pub mod registry;
pub mod types;
