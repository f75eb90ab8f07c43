//! What the registry is told of every function that has arguments.

use becs_core::{Fields, MemberDocs, Registered};

pub(crate) trait Describe {
    /// Gives it a line of documentation and each argument its own, and lets those be computed.
    fn describe(self, doc: &'static str) -> Self;
}

impl<T: MemberDocs + Fields + Clone + Send + Sync> Describe for Registered<'_, T> {
    fn describe(self, doc: &'static str) -> Self {
        self.doc(doc).member_docs().computed()
    }
}
