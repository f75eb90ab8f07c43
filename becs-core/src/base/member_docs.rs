//! Doc comments that tools can read.

/// The doc comments of a struct's members, for the schema and for [`Entry`](crate::Entry). Derive it, and call
/// [`Registered::member_docs`](crate::Registered::member_docs).
pub trait MemberDocs {
    /// Each documented member's name in files, and its comment as one line.
    const MEMBER_DOCS: &'static [(&'static str, &'static str)];
}
