//! Telling whether a component has changed.

use super::Env;
use crate::base::digest::Digest;
use crate::load::Watched;
use crate::storage::Row;

impl Env<'_> {
    /// The hash of what a `changed` handler watches, for some rows. It is 0 where the component is missing.
    pub fn fingerprints(&self, watched: &Watched, first: Row, offsets: &[u16], out: &mut Vec<u64>) {
        let table = self.frame.view.live(first.archetype);
        out.clear();
        match (&watched.field, &self.setup.registry.component_type(watched.component).codec) {
            (Some(layout), _) => out.extend(offsets.iter().map(|&offset| {
                table
                    .read(watched.component, layout, first.index + u32::from(offset))
                    .map_or(0, |value| Digest::of(&value))
            })),
            (None, Some(codec)) => (codec.digest_rows)(table, watched.component, first.index, offsets, out),
            (None, None) => {}
        }
        out.resize(offsets.len(), 0);
    }
}
