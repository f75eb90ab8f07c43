//! Running a program over a world: the batch executor, the reference interpreter, and what they share.

pub mod engine;
pub mod executor;
pub mod reference;
