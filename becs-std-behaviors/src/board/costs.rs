//! What it costs an actor to cross each terrain.

use becs_core::{Error, Fields, Registry, Table};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::layout::TileKind;
use crate::tags::tag::Tag;

/// How many times as far as it is a tile with each of up to eight tags counts, when the entity plans a way.
///
/// Files write `{"mud": 3, "water": 10}`. A tile with several counts as the dearest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Fields)]
pub struct PathCosts(#[fields(skip)] [Option<(Tag, f32)>; 8]);

impl PathCosts {
    /// Every tile counts as what it is.
    pub(crate) const NONE: Self = Self([None; 8]);

    /// What an ordinary tile costs.
    pub(super) const UNIT: u64 = 16;

    const MOST: f32 = 1000.0;

    #[inline]
    pub(super) fn of(&self, tile: &TileKind) -> u64 {
        let own = self.0.iter().map_while(|&entry| entry).filter(|&(tag, _)| tile.tags.has(tag));
        own.fold(Self::UNIT, |most, (_, cost)| most.max((cost * Self::UNIT as f32) as u64))
    }
}

impl Serialize for PathCosts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = &self.0[..self.0.iter().flatten().count()];
        serializer.collect_map(entries.iter().map(|entry| entry.expect("they come first")))
    }
}

impl<'de> Deserialize<'de> for PathCosts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (written, mut costs) = (Table::<f32>::deserialize(deserializer)?, Self::NONE);
        for (index, (tag, &cost)) in written.iter().enumerate() {
            if !(1.0..=Self::MOST).contains(&cost) {
                return Err(tag.error(format!("a cost must be from 1 to {}, and is {cost}", Self::MOST)));
            }
            *costs.0.get_mut(index).ok_or_else(|| de::Error::custom("there is room for 8 costs"))? =
                Some((tag.as_str().into(), cost));
        }
        Ok(costs)
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<PathCosts>("PathCosts")?
        .doc("By terrain: how many times as far a tile counts when the entity plans a way");
    Ok(())
}
