//! Our keys in the `extras` of nodes and scenes, which Blender shows as custom properties.
//!
//! We write RON in a string. Blender keeps a string exactly, but loses an object's nulls and mixed lists.

use serde::{Deserialize, Serialize};

use super::json::{Json, text};
use super::pose::WrittenPose;
use crate::base::error::Error;
use crate::data::{Data, Kind};

/// A node's entity, or the rest of the scene.
pub(super) const DATA: &str = "becs";
/// A node's [`Export`].
pub(super) const EXPORT: &str = "becs_export";

/// What was true of a node when we wrote it, which an editor may have changed since.
#[derive(Serialize, Deserialize)]
pub(super) struct Export {
    /// Its place among the entities.
    pub order: usize,
    /// Where we put it, if the node is ours and not an artist's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<WrittenPose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
}

/// The value under `key`: an object, or JSON or RON in a string. Any other string is the value of
/// `shorthand`. Errors in a string count lines from its start, in a file that `place` names.
pub(super) fn read(
    owner: &Data,
    key: &str,
    shorthand: &str,
    place: impl FnOnce() -> String,
) -> Result<Option<Data>, Error> {
    let Some(extras) = owner.member("extras") else { return Ok(None) };
    check_spelling(extras, key)?;
    let Some(value) = extras.member(key) else { return Ok(None) };
    let Kind::Text(written) = &value.kind else { return Ok(Some(value.clone())) };
    match written.trim() {
        "" => Ok(None),
        json if json.starts_with('{') => Data::read_json(&place(), written).map(Some),
        ron if ron.contains('(') => Data::read_ron(&place(), written).map(Some),
        name => {
            let mut record = Data { span: value.span.clone(), ..Data::default() };
            *record.slot(shorthand) = Data { span: value.span.clone(), ..text(name) };
            Ok(Some(record))
        }
    }
}

/// Artists type the key by hand, and other keys are passed over in silence.
fn check_spelling(extras: &Data, key: &str) -> Result<(), Error> {
    let Kind::Record(members) = &extras.kind else { return Ok(()) };
    match members.iter().find(|(name, _)| name.as_str() != key && name.trim().eq_ignore_ascii_case(key)) {
        Some((name, _)) => Err(Error::unknown("property", name, [key]).at(&name.span)),
        None => Ok(()),
    }
}

pub(super) fn write(owner: &mut Data, key: &str, ron: String) -> Result<(), Error> {
    let extras = owner.slot("extras");
    if !matches!(extras.kind, Kind::Record(_) | Kind::Null) {
        return Err(extras.fault("these `extras` are not an object, so nothing can be added to them"));
    }
    *extras.slot(key) = text(ron);
    Ok(())
}
