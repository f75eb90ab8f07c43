//! Documentation for the registry.

use becs_core::{MemberDocs, Registered};

pub(crate) trait Describe {
    /// Gives it a line of documentation, and each of its members theirs.
    fn describe(self, doc: &'static str) -> Self;
}

impl<T: MemberDocs + 'static> Describe for Registered<'_, T> {
    fn describe(self, doc: &'static str) -> Self {
        self.doc(doc).member_docs()
    }
}
