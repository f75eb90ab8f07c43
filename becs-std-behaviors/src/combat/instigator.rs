//! Who is to blame.

use becs_core::{Entity, Error, Fields, MemberDocs, Registry};
use serde::{Deserialize, Serialize};

/// Who is to blame for what an entity does. A projectile's prefab writes `()`, and `shoot` fills it in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Instigator {
    /// Who it is. It may be gone.
    pub entity: Option<Entity>,
}

impl Instigator {
    /// The instigator, or the entity itself if it has none.
    #[inline]
    pub(super) fn or(instigator: Option<&Self>, myself: Entity) -> Option<Entity> {
        instigator.and_then(|instigator| instigator.entity).or(Some(myself))
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Instigator>("Instigator")?
        .doc("Who is to blame for what an entity does, such as who fired it")
        .member_docs();
    Ok(())
}
