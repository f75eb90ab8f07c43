//! What everything else is built from: text, errors, names, ids, hashes and limits.

pub mod clock;
pub mod digest;
#[cfg(feature = "formats")]
pub mod disk;
pub mod entity_ids;
pub mod error;
pub mod ids;
pub mod limits;
pub mod member_docs;
pub mod portable;
pub mod profiling;
pub mod radix;
pub mod symbol;
pub mod text;
#[cfg(feature = "formats")]
pub mod wire;
