//! Our keys in the `extras` of nodes and scenes, which Blender shows as custom properties.
//!
//! We write RON in a string. Blender keeps a string exactly, but loses an object's nulls and mixed lists.

use serde::{Deserialize, Serialize};

use super::json::{Json, text};
use super::pose::WrittenPose;
use crate::base::error::{Error, Warning};
use crate::base::text::shortened;
use crate::data::{Data, Kind, is_default};

/// A node's entity, or the rest of the scene.
pub(super) const DATA: &str = "becs";
/// A node's [`Export`].
pub(super) const EXPORT: &str = "becs_export";
/// What the game calls an animation that had to be numbered when several models became one.
pub(super) const NAME: &str = "becs_name";

/// What was true of a node when we wrote it, which an editor may have changed since.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Export {
    /// Its place among the entities.
    pub order: usize,
    /// Where we put it, if the node is ours and not an artist's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pose: Option<WrittenPose>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// Whether it holds another file's nodes, which are there for the key `model` and are no entities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub library: bool,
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

/// Blender has custom properties on everything, and an artist easily takes the wrong tab.
pub(super) fn misplaced(json: &Data) -> Vec<Warning> {
    let lists = ["meshes", "materials", "cameras", "skins", "animations", "textures", "images"]
        .map(|list| (json, list));
    let lights = json.at(&["extensions", "KHR_lights_punctual"]).map(|extension| (extension, "lights"));
    let items = lists.into_iter().chain(lights).flat_map(|(owner, list)| {
        let items = owner.items(list).unwrap_or_default().iter().enumerate();
        items.map(move |(index, item)| (item, Some((list, index))))
    });
    let warning = |(owner, place): (&Data, Option<(&str, usize)>)| {
        let Kind::Record(members) = &owner.member("extras")?.kind else { return None };
        let (key, _) = members.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(DATA))?;
        let place =
            place.map_or("the file as a whole".to_owned(), |(list, index)| format!("{list}[{index}]"));
        let name = owner
            .required::<String>("name")
            .map_or(String::new(), |name| format!(" (`{}`)", shortened(&name)));
        let message =
            format!("`{DATA}` has no effect on {place}{name}; put it on the object's node, or on the scene");
        Some(Warning::new(message, &key.span))
    };
    items.chain([(json, None)]).filter_map(warning).collect()
}

pub(super) fn remove(owner: &mut Data, key: &str) {
    owner.member_mut("extras").into_iter().for_each(|extras| extras.remove(key));
}

pub(super) fn write(owner: &mut Data, key: &str, ron: String) -> Result<(), Error> {
    let extras = owner.slot("extras");
    if !matches!(extras.kind, Kind::Record(_) | Kind::Null) {
        return Err(extras.fault("these `extras` are not an object, so nothing can be added to them"));
    }
    *extras.slot(key) = text(ron);
    Ok(())
}
