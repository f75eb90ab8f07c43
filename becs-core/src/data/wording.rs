//! Knowing a type by how it describes itself, which in places is all that serde reveals.
//!
//! The descriptions belong to serde and hecs, which may reword them. So none is written here: each is learnt from the
//! type itself, by giving it something that it refuses.

use std::fmt;
use std::sync::LazyLock;

use hecs::Entity;
use serde::Deserialize;
use serde::de::value::{U64Deserializer, UnitDeserializer};
use serde::de::{self, Expected, Unexpected};

use super::buffered::NO_ENTITY;

pub(super) fn is_f32(expected: &dyn Expected) -> bool {
    static F32: LazyLock<String> = LazyLock::new(|| description(f32::deserialize(UnitDeserializer::new())));
    expected.to_string() == *F32
}

/// Whether this is what an `Entity` says of bits that are none.
pub(super) fn is_entity(expected: &dyn Expected) -> bool {
    static ENTITY: LazyLock<String> =
        LazyLock::new(|| description(Entity::deserialize(U64Deserializer::new(NO_ENTITY))));
    expected.to_string() == *ENTITY
}

/// A struct with a flattened member asks for a map, as a table does. This gives the name of such a struct.
pub(super) fn flattening_struct(expected: &dyn Expected) -> Option<String> {
    #[derive(Deserialize)]
    struct Sample {
        #[serde(flatten)]
        _inner: (),
    }

    static SAMPLE: LazyLock<String> =
        LazyLock::new(|| description(Sample::deserialize(UnitDeserializer::new())));
    let (before, after) = SAMPLE.split_once("Sample")?;
    Some(expected.to_string().strip_prefix(before)?.strip_suffix(after)?.to_owned())
}

fn description<T>(refused: Result<T, Description>) -> String {
    refused.err().map(|description| description.0).unwrap_or_default()
}

/// An error that keeps only what was expected.
#[derive(Debug)]
struct Description(String);

impl de::Error for Description {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self(String::new())
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self(expected.to_string())
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Description {}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn described<'de, T: Deserialize<'de>>() -> String {
        description(T::deserialize(UnitDeserializer::new()))
    }

    #[test]
    fn descriptions_still_tell_these_types_apart() {
        #[derive(Deserialize)]
        struct Outer {
            #[serde(flatten)]
            _rest: BTreeMap<String, u8>,
        }

        assert!(
            is_f32(&described::<f32>().as_str()) && !is_f32(&described::<f64>().as_str()),
            "serde describes f32 as it does f64, so 1e39 in a flattened or untagged f32 would be misjudged"
        );
        let no_entity = description(Entity::deserialize(U64Deserializer::new(NO_ENTITY)));
        assert!(
            !no_entity.is_empty()
                && is_entity(&no_entity.as_str())
                && !is_entity(&described::<u64>().as_str()),
            "hecs no longer refuses `NO_ENTITY` as an invalid value, so files could not name entities"
        );
        assert_eq!(
            [described::<Outer>(), described::<BTreeMap<String, u8>>()]
                .map(|text| flattening_struct(&text.as_str())),
            [Some("Outer".to_owned()), None],
            "serde no longer names a struct with a flattened member, so it would be read as a table"
        );
    }
}
