//! Behavior maps as data: their written form, the builder, and diagrams.

mod builder;
mod call;
mod graph;
mod intrinsic;
mod node;
mod size;
mod utility;

pub use graph::Diagram;
pub(crate) use intrinsic::Intrinsic;
pub use node::{Call, Children, Handler, History, Node, Overrides, Rule};
pub(crate) use utility::Response;
pub use utility::{Consideration, Curve, CurveShape};
