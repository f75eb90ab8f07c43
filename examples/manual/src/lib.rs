//! The README and the manual as doctests. `tests/manual` checks the blocks that are not Rust.

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
