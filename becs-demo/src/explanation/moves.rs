//! When each node was last entered or exited.

use std::collections::HashMap;

use becs_core::{Cause, Symbol, TraceEvent, TraceRecord};

use super::Branch;

/// The tick and the cause, by path.
#[derive(Default)]
pub(crate) struct Moves(HashMap<Symbol, (u64, Cause)>);

impl Moves {
    pub fn note(&mut self, records: &[TraceRecord]) {
        for record in records {
            if let TraceEvent::Entered(cause) | TraceEvent::Exited(cause) = record.event {
                self.0.insert(record.node, (record.tick, cause));
            }
        }
    }

    /// Such as `entered in tick 3 on a choice`.
    pub fn last(&self, node: &Branch) -> Option<String> {
        let (tick, cause) = self.0.get(&node.state.path)?;
        Some(format!("{} in tick {tick} on {cause}", if node.is_active() { "entered" } else { "exited" }))
    }
}
