//! Maps that are bound by tag, and tags that nothing can carry.

use super::Loader;
use crate::data::Name;
use crate::error::{LoadError, Warning};
use crate::symbol::Symbol;
use crate::tag_use::TagUse;

impl<'a> Loader<'a> {
    /// The maps bound to the tags that were carried since this many mentions, in the order of `bind`.
    pub(super) fn bound_maps(&self, since: usize) -> Vec<&'a Name> {
        let carries = |tag: &Name| {
            let mut mentions = self.mentioned_tags[since..].iter();
            mentions.any(|(how, other)| *how == TagUse::Carried && other.as_str() == tag.as_str())
        };
        self.bind.iter().filter(|(tag, _)| carries(tag)).flat_map(|(_, maps)| maps).collect()
    }

    /// Adds this load's mentions to the program, and checks them.
    pub(super) fn settle_tags(&mut self) -> Result<(), LoadError> {
        let tags = &mut self.program.tags;
        tags.extend(self.mentioned_tags.iter().map(|(how, tag)| (*how, tag.value)));
        tags.sort_unstable();
        tags.dedup();

        let given: Vec<_> =
            self.program.tags(TagUse::Carried).chain(self.program.tags(TagUse::Granted)).collect();
        let mut known: std::collections::HashSet<_> = given.iter().copied().collect();
        let names = || given.iter().map(|tag| tag.as_str());
        for (_, tag) in self.mentioned_tags.iter().filter(|(_, tag)| known.insert(tag.value)) {
            let warning = Warning::new(format!("nothing can ever carry the tag `{tag}`"), &tag.span);
            self.warnings.push(warning.suggesting(tag.as_str(), names()));
        }

        let carried: Vec<_> = self.program.tags(TagUse::Carried).map(Symbol::as_str).collect();
        for (tag, maps) in self.bind.iter() {
            maps.iter().try_for_each(|map| self.map_named(map).map(drop))?;
            if carried.binary_search(&tag.as_str()).is_err() {
                let message =
                    format!("no prefab or entity starts with the tag `{tag}`, so this binds nothing");
                self.warnings.push(Warning::new(message, &tag.span).suggesting(tag, &carried));
            }
        }
        Ok(())
    }
}
