//! Behavior maps as data: their written form, the builder, includes and overrides, and diagrams.

mod builder;
mod call;
mod expand;
mod graph;
mod node;
mod size;
mod utility;

pub(crate) use expand::Expander;
pub use graph::Diagram;
pub use node::{Call, Children, Handler, History, Node, Overrides, Rule};
pub(crate) use utility::Response;
pub use utility::{Consideration, Curve, CurveShape};
