//! Maps that are bound by tag, and tags and names that are looked for in vain.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Loader;
use crate::base::error::{Error, Warning};
use crate::base::symbol::Symbol;
use crate::behavior::link::{NameUse, TagUse};
use crate::data::Name;

/// A suggestion compares a tag with all the others, so only so many warnings get one.
const SUGGESTIONS: usize = 20;

impl<'a> Loader<'a> {
    /// The maps bound to the tags that were carried since this many mentions, in the order of `bind`.
    pub(super) fn bound_maps(&self, since: usize) -> Vec<&'a Name> {
        let carried = self.mentioned_tags[since..].iter().filter(|(how, _)| *how == TagUse::Carried);
        let places: BTreeSet<_> = carried.filter_map(|(_, tag)| self.bind_places.get(tag.as_str())).collect();
        let bind = self.bind;
        places.into_iter().flat_map(|&place| &bind.0[place].1).collect()
    }

    /// Adds this load's mentions to the program, and checks them.
    pub(super) fn settle_tags(&mut self) -> Result<(), Error> {
        let tags = &mut self.program.tags;
        tags.extend(self.mentioned_tags.iter().map(|(how, tag)| (*how, tag.value)));
        tags.sort_unstable();
        tags.dedup();

        let given: Vec<_> =
            self.program.tags(TagUse::Carried).chain(self.program.tags(TagUse::Granted)).collect();
        let mut known: HashSet<_> = given.iter().copied().collect();
        let mut suggestions = 0..SUGGESTIONS;
        let mut warning = |message: String, tag: &str, span, valid: &[Symbol]| {
            let valid = if suggestions.next().is_some() { valid } else { &[] };
            Warning::new(message, span).suggesting(tag, valid.iter().map(|tag| tag.as_str()))
        };
        for (_, tag) in self.mentioned_tags.iter().filter(|(_, tag)| known.insert(tag.value)) {
            let message = format!("nothing can ever carry the tag `{tag}`");
            self.warnings.push(warning(message, tag.as_str(), &tag.span, &given));
        }

        let carried: Vec<_> = self.program.tags(TagUse::Carried).collect();
        for (tag, maps) in self.bind.iter() {
            maps.iter().try_for_each(|map| self.map_named(map).map(drop))?;
            if carried.binary_search(&Symbol::new(tag)).is_err() {
                let message =
                    format!("no prefab or entity starts with the tag `{tag}`, so this binds nothing");
                self.warnings.push(warning(message, tag.as_str(), &tag.span, &carried));
            }
        }
        Ok(())
    }

    pub(super) fn warn_of_undefined_names(&mut self) {
        let (mut defined, mut known) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for used in self.used_names.iter().filter(|used| used.is_definition) {
            defined.entry(used.namespace).or_default().push(used.name.as_str());
            known.insert((used.namespace, used.name.value));
        }
        let mut suggestions = 0..SUGGESTIONS;
        for NameUse { namespace, name, .. } in &self.used_names {
            if let Some(valid) = defined.get(namespace)
                && known.insert((*namespace, name.value))
            {
                let valid = if suggestions.next().is_some() { &valid[..] } else { &[] };
                let message = format!("the scene has no {} `{name}`", namespace.noun);
                self.warnings.push(Warning::new(message, &name.span).suggesting(name.as_str(), valid));
            }
        }
    }
}
