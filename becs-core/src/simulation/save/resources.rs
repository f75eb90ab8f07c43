//! The registered resources in a save, each by name with whether it is there.

use super::check_full_name;
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::behavior::types::{Metadata, Packer, Types};
use crate::storage::Resources;

pub(super) fn write(resources: &Resources, packer: &Packer<'_>, out: &mut Writer) -> Result<(), Error> {
    out.list(packer.types.registered_resources(), |out, (meta, codec)| {
        let value = resources.get_any(codec.id());
        out.put(&(meta.full_name, value.is_some()))?;
        value.map_or(Ok(()), |value| codec.pack(packer, value, out)).map_err(in_resource(meta))
    })
}

/// One that the game has gained since it was saved is left as it is in `resources`.
pub(super) fn read(
    resources: &mut Resources,
    packer: &Packer<'_>,
    input: &mut Reader<'_>,
) -> Result<(), Error> {
    input.list(|input| {
        let name = input.text()?;
        let (meta, codec) = packer.types.resource_named(name)?;
        check_full_name("resource", name, meta.full_name.as_str())?;
        resources.remove_any(codec.id());
        if input.get()? {
            resources.insert_any(codec.unpack(packer, input).map_err(in_resource(meta))?);
        }
        Ok(())
    })?;
    Ok(())
}

/// Gives `resources` the registered ones of `saved` in place of its own.
pub(super) fn replace(resources: &mut Resources, mut saved: Resources, types: &Types) {
    for (_, codec) in types.registered_resources() {
        resources.remove_any(codec.id());
        saved.remove_any(codec.id()).into_iter().for_each(|value| resources.insert_any(value));
    }
}

fn in_resource(meta: &Metadata) -> impl FnOnce(Error) -> Error {
    |error| error.context(format!("the resource `{}`", meta.name))
}
