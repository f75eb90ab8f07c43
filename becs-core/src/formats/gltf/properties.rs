//! The `becs` properties of a model, as texts that can be changed without touching the rest.

use super::container::Model;
use super::extras;
use super::json::Json;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::data::{Data, EditedText, Kind};
use crate::formats::Format;

pub(crate) struct Properties<'a> {
    model: Model<'a>,
    format: Format,
}

impl<'a> Properties<'a> {
    pub fn parse(file: &str, bytes: &'a [u8], format: Format, limits: &Limits) -> Result<Self, Error> {
        Ok(Self { model: Model::parse(file, bytes, format, limits)?, format })
    }

    /// Each with the name of its node, unless it is a scene's.
    pub fn documents(&self) -> Result<Vec<(Option<String>, EditedText)>, Error> {
        let document = |(list, _, owner, value): (&str, usize, &Data, &Data)| {
            let text = match &value.kind {
                Kind::Text(text) if text.contains(['(', '{']) => text.clone(),
                Kind::Text(text) if text.trim().is_empty() => "()".to_owned(),
                Kind::Text(name) => {
                    format!("({}: {:?})", if list == "nodes" { "maps" } else { "include" }, name.trim())
                }
                _ => value.to_json(),
            };
            let node = (list == "nodes").then(|| owner.required("name").unwrap_or_default());
            Ok((node, EditedText::new(&text, text.trim_start().starts_with('{'))?))
        };
        self.owners().map(document).collect()
    }

    /// The model with some of those replaced.
    pub fn with(&self, texts: impl Iterator<Item = Option<String>>) -> Result<Vec<u8>, Error> {
        let mut model = self.model.clone();
        for ((list, place, ..), text) in self.owners().zip(texts) {
            text.map_or(Ok(()), |text| {
                extras::write(&mut model.json.items_mut(list)[place], extras::DATA, text)
            })?;
        }
        model.to_bytes(self.format)
    }

    /// The list and the place of each scene and node that has the property, with itself and the value.
    fn owners(&self) -> impl Iterator<Item = (&'static str, usize, &Data, &Data)> {
        ["scenes", "nodes"].into_iter().flat_map(|list| {
            let owners = self.model.json.items(list).unwrap_or_default().iter().enumerate();
            owners.filter_map(move |(place, owner)| {
                Some((list, place, owner, owner.at(&["extras", extras::DATA])?))
            })
        })
    }
}
