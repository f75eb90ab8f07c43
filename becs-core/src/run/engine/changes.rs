//! Telling whether a component has changed.

use super::Env;
use crate::base::digest::Digest;
use crate::load::Watched;
use crate::storage::Row;

impl Env<'_> {
    /// The hash of what a `changed` handler watches, for some of the caller's own rows. It is 0 where the component is
    /// missing.
    #[allow(unsafe_code)]
    pub fn fingerprints(&self, watched: &Watched, first: Row, offsets: &[u16], out: &mut Vec<u64>) {
        let (view, component) = (self.frame.view, watched.component);
        out.clear();
        match (&watched.field, &self.setup.registry.types.component(component).codec) {
            (Some(layout), _) => {
                let table = view.live(first.archetype);
                // SAFETY: loading found the field in this component, and no call is running on the rows (promise 1).
                let read =
                    |offset: &u16| unsafe { table.read(component, layout, first.index + u32::from(*offset)) };
                out.extend(offsets.iter().map(|offset| read(offset).map_or(0, |value| Digest::of(&value))));
            }
            (None, Some(codec)) => {
                let len = offsets.iter().max().map_or(0, |&last| u32::from(last) + 1);
                // SAFETY: the rows between are of the same chunk, on which no call is running (promise 1).
                if let Some(column) = unsafe { view.slice(first, len, component, true) } {
                    codec.digest_rows(column, 0, offsets, out);
                }
            }
            (None, None) => {}
        }
        out.resize(offsets.len(), 0);
    }
}
