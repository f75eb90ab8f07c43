//! The names of components and resources, and the paths of their fields.

use super::{Metadata, Taken, Types, refusal};
use crate::base::error::Error;
use crate::base::ids::{ComponentId, ResourceId};
use crate::base::symbol::Symbol;
use crate::storage::FieldLayout;

/// Lists a type's fields, with their paths under a name.
pub(crate) type FieldList = fn(&str) -> Vec<(String, FieldLayout)>;
pub(super) type AnyFieldList<'a> = &'a dyn Fn(&str) -> Vec<(String, FieldLayout)>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Component(ComponentId),
    Resource(ResourceId),
}

#[derive(Clone)]
pub(crate) struct FieldInfo {
    /// Under its owner's name.
    pub path: Symbol,
    /// Under its owner's full name.
    pub full_path: Symbol,
    pub owner: Owner,
    pub layout: FieldLayout,
}

impl Types {
    fn metadata_mut(&mut self, owner: Owner) -> &mut Option<Metadata> {
        match owner {
            Owner::Component(id) => &mut self.components[id.index()].meta,
            Owner::Resource(id) => &mut self.resources[id.index()].meta,
        }
    }

    pub(super) fn name_owner(
        &mut self,
        owner: Owner,
        meta: Metadata,
        fields: AnyFieldList<'_>,
    ) -> Result<(), Error> {
        let (name, full_name) = (meta.name, meta.full_name);
        if let Some(earlier) = self.metadata_mut(owner) {
            return Err(refusal(
                name.as_str(),
                format!("its type is already registered as `{}`", earlier.name),
            ));
        }
        let is_reserved = ["target", "event"].contains(&name.as_str());
        let claim = if is_reserved { Err(Taken) } else { self.owners.claim(name, full_name, owner) };
        let loser = claim.map_err(|Taken| refusal(name.as_str(), "that name is taken"))?;
        *self.metadata_mut(owner) = Some(meta);
        for (path, layout) in fields(name.as_str()) {
            let full_path = Symbol::new(&format!("{full_name}{}", &path[name.as_str().len()..]));
            self.fields.push(FieldInfo { path: Symbol::new(&path), full_path, owner, layout });
        }
        if let Some(loser) = loser {
            self.metadata_mut(loser).iter_mut().for_each(|meta| meta.name = meta.full_name);
            self.fields
                .iter_mut()
                .filter(|field| field.owner == loser)
                .for_each(|field| field.path = field.full_path);
            self.field_ids = Default::default();
        }
        for (index, field) in
            (0..).zip(&self.fields).filter(|(_, field)| loser.is_some() || field.owner == owner)
        {
            self.field_ids.insert(field.path, index);
            self.field_ids.insert(field.full_path, index);
        }
        Ok(())
    }

    pub(crate) fn owner(&self, name: Symbol) -> Option<Owner> {
        self.owners.get(name)
    }

    #[inline]
    pub(crate) fn field_at(&self, path: Symbol) -> Option<&FieldInfo> {
        self.field_ids.get(path).map(|index| &self.fields[index as usize])
    }

    pub(crate) fn find_field(&self, path: &str) -> Option<&FieldInfo> {
        self.field_at(Symbol::find(path)?)
    }

    pub(crate) fn field(&self, path: &str) -> Result<&FieldInfo, Error> {
        self.find_field(path).ok_or_else(|| self.unknown_field(path))
    }

    pub(crate) fn unknown_field(&self, path: &str) -> Error {
        self.advise_on(
            path,
            Error::unknown("field", path, self.fields.iter().map(|field| field.path.as_str())),
        )
    }

    /// Mentions `declare` if a path starts with no component or resource.
    pub(crate) fn advise_on(&self, path: &str, error: Error) -> Error {
        let first = path.split('.').next().unwrap_or(path);
        let is_new = first.starts_with(char::is_uppercase) && self.owners.find(first).is_none();
        if is_new { error.advising("`declare` adds a scene's own") } else { error }
    }

    pub(crate) fn component_field(&self, path: &str) -> Result<(ComponentId, &FieldLayout), Error> {
        match self.field(path)? {
            FieldInfo { owner: Owner::Component(id), layout, .. } => Ok((*id, layout)),
            _ => Err(Error::new(format!(
                "`{path}` is a field of a resource, and one of a component is needed"
            ))),
        }
    }
}
