//! Times engines against each other, and knows nothing of what they compute.

mod engine;
mod heap;
mod race;
mod record;
mod report;
mod workload;

pub use engine::{Burst, Engine, OnRayon};
pub use race::{Mismatch, Plan, Standing, race};
pub use record::{Record, Role};
pub use report::Report;
pub use workload::{Entrant, Setup, Workload};
