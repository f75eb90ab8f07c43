//! Ready-made maps, as the registry keeps them.

use super::Registry;
use crate::base::symbol::Symbol;
use crate::data::Name;
use crate::model::map::Node;

#[derive(Clone)]
pub(crate) struct Part {
    name: Name,
    full_name: Symbol,
    root: Node,
}

impl Registry {
    /// The ready-made maps that any node can `include`.
    pub fn parts(&self) -> impl Iterator<Item = (&Name, &Node)> {
        self.parts.iter().map(|part| (&part.name, &part.root))
    }

    /// Each part under each of its names.
    pub(crate) fn parts_by_any_name(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.parts
            .iter()
            .flat_map(|part| [(part.name.as_str(), &part.root), (part.full_name.as_str(), &part.root)])
    }

    /// Adds all of them, or none.
    #[cfg(feature = "formats")]
    pub(crate) fn insert_parts(
        &mut self,
        maps: crate::data::Table<Node>,
    ) -> Result<(), crate::base::error::Error> {
        use crate::behavior::types::{full_name, refusal};

        let (mut parts, mut ids) = (self.parts.clone(), self.part_ids.clone());
        for (name, root) in maps {
            let full_name = full_name(&name, self.library);
            let claim = ids.claim(Symbol::new(&name), full_name, parts.len());
            let loser = claim.map_err(|_| refusal(&name, "there is already a part of that name"))?;
            parts.push(Part { name, full_name, root });
            if let Some(part) = loser.map(|loser| &mut parts[loser]) {
                part.name.value = part.full_name.to_string();
            }
        }
        (self.parts, self.part_ids) = (parts, ids);
        Ok(())
    }
}
