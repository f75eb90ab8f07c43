//! Several models as one, with one buffer.

use std::collections::HashMap;

use super::accessors::{extent, past_its_buffer};
use super::animations::POINTER_EXTENSION;
use super::json::{Json, integer, text};
use super::model_file::ModelFile;
use crate::base::error::Error;
use crate::data::{Data, Kind};

const LIGHTS: &str = "KHR_lights_punctual";
const LISTS: [&str; 11] = [
    "accessors",
    "animations",
    "bufferViews",
    "cameras",
    "images",
    "materials",
    "meshes",
    "nodes",
    "samplers",
    "skins",
    "textures",
];

/// Where a model has indices, and into which list. `*` is every item or member. Those in materials are found by name.
const INDICES: [(&str, &str); 20] = [
    ("accessors/*/bufferView", "bufferViews"),
    ("accessors/*/sparse/*/bufferView", "bufferViews"),
    ("animations/*/channels/*/target/node", "nodes"),
    ("animations/*/samplers/*/input", "accessors"),
    ("animations/*/samplers/*/output", "accessors"),
    ("images/*/bufferView", "bufferViews"),
    ("meshes/*/primitives/*/attributes/*", "accessors"),
    ("meshes/*/primitives/*/indices", "accessors"),
    ("meshes/*/primitives/*/material", "materials"),
    ("meshes/*/primitives/*/targets/*/*", "accessors"),
    ("nodes/*/camera", "cameras"),
    ("nodes/*/children/*", "nodes"),
    ("nodes/*/extensions/KHR_lights_punctual/light", LIGHTS),
    ("nodes/*/mesh", "meshes"),
    ("nodes/*/skin", "skins"),
    ("skins/*/inverseBindMatrices", "accessors"),
    ("skins/*/joints/*", "nodes"),
    ("skins/*/skeleton", "nodes"),
    ("textures/*/sampler", "samplers"),
    ("textures/*/source", "images"),
];

/// Whether [`append`] keeps an extension's meaning. Any other may hold indices that it does not know of.
fn can_move(extension: &str) -> bool {
    let is_plain_material = extension.starts_with("KHR_materials_") && extension != "KHR_materials_variants";
    is_plain_material
        || [LIGHTS, "KHR_mesh_quantization", "KHR_node_visibility", "KHR_texture_transform"]
            .contains(&extension)
}

/// The extensions that a model loses by being appended. It is an error if it cannot do without one.
pub(super) fn lost_extensions(json: &Data) -> Result<Vec<String>, Error> {
    let list = |key| json.optional::<Vec<String>>(key).map(Option::unwrap_or_default);
    let (mut used, required) = (list("extensionsUsed")?, list("extensionsRequired")?);
    used.retain(|extension| !can_move(extension));
    match used.iter().find(|&extension| required.contains(extension) || extension == POINTER_EXTENSION) {
        Some(extension) => {
            Err(json.fault(format!("a model that needs {extension} cannot be joined to another")))
        }
        None => Ok(used),
    }
}

/// A model's JSON, with its buffers and the images that it has been able to read moved to the end of `binary`.
pub(super) fn inline(model: &ModelFile, binary: &mut Vec<u8>) -> Result<Data, Error> {
    let mut store = |bytes: &[u8]| {
        binary.resize(binary.len().next_multiple_of(4), 0);
        binary.extend(bytes);
        binary.len() - bytes.len()..binary.len()
    };
    let buffers = model.buffers.iter().map(|bytes| Ok(store(bytes.as_ref().map_err(Error::clone)?)));
    let (buffers, mut json) = (buffers.collect::<Result<Vec<_>, Error>>()?, model.json().clone());
    for view in json.items_mut("bufferViews") {
        let (buffer, range) = extent(model.json(), view)?;
        if range.end > buffers[buffer].len() {
            return Err(past_its_buffer(view));
        }
        *view.slot("buffer") = integer(0);
        *view.slot("byteOffset") = integer(buffers[buffer].start + range.start);
    }
    for (index, bytes) in model.images.iter().enumerate() {
        let Some(Ok(bytes)) = bytes else { continue };
        let Some(media_type) = media_type(bytes) else { continue };
        let view = json.items_mut("bufferViews").push_mut(Data::default());
        *view.slot("buffer") = integer(0);
        *view.slot("byteOffset") = integer(store(bytes).start);
        *view.slot("byteLength") = integer(bytes.len());
        let view = json.items("bufferViews")?.len() - 1;
        let image = &mut json.items_mut("images")[index];
        image.remove("uri");
        *image.slot("bufferView") = integer(view);
        *image.slot("mimeType") = text(media_type);
    }
    json.remove("buffers");
    Ok(json)
}

/// Of the two that glTF has without an extension.
fn media_type(image: &[u8]) -> Option<&'static str> {
    match image {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, ..] => Some("image/jpeg"),
        _ => None,
    }
}

/// Adds all of `other` but its scenes after what `json` has. Both have been inlined.
pub(super) fn append(json: &mut Data, mut other: Data) -> Result<(), Error> {
    let mut offsets = HashMap::from(LISTS.map(|list| (list, json.items_mut(list).len())));
    offsets.insert(
        LIGHTS,
        json.at(&["extensions", LIGHTS]).map_or(Ok(0), |lights| lights.items("lights").map(<[_]>::len))?,
    );
    keep_movable_extensions(&mut other);
    for (path, list) in INDICES {
        shift(&mut other, &Vec::from_iter(path.split('/')), offsets[list]);
    }
    other
        .items_mut("materials")
        .iter_mut()
        .for_each(|material| shift_textures(material, offsets["textures"]));
    for list in LISTS {
        json.items_mut(list).append(other.items_mut(list));
    }
    if let Some(lights) = other.at(&["extensions", LIGHTS]) {
        json.slot("extensions").slot(LIGHTS).items_mut("lights").extend_from_slice(lights.items("lights")?);
    }
    for list in ["extensionsUsed", "extensionsRequired"] {
        let mut added = other.items(list)?.to_vec();
        added.retain(|name| {
            name.parse::<String>().is_ok_and(|name| can_move(&name)) && !json.items_mut(list).contains(name)
        });
        json.items_mut(list).extend(added);
    }
    // The authors of each part keep their credit.
    let notices = [&*json, &other]
        .map(|json| json.at(&["asset", "copyright"]).and_then(|notice| notice.parse::<String>().ok()));
    if notices[1].is_some() && notices[0] != notices[1] {
        *json.slot("asset").slot("copyright") =
            text(Vec::from_iter(notices.into_iter().flatten()).join("; "));
    }
    Ok(())
}

/// Gives the joined model its one buffer. glTF allows no empty list.
pub(super) fn finish(json: &mut Data, binary: &[u8]) {
    if !binary.is_empty() {
        *json.items_mut("buffers").push_mut(Data::default()).slot("byteLength") = integer(binary.len());
    }
    if let Kind::Record(members) = &mut json.kind {
        members.retain(|(_, value)| !matches!(&value.kind, Kind::List(items) if items.is_empty()));
    }
}

fn children(data: &mut Data) -> Vec<(&str, &mut Data)> {
    match &mut data.kind {
        Kind::List(items) => items.iter_mut().map(|item| ("", item)).collect(),
        Kind::Record(members) => members.iter_mut().map(|(key, value)| (key.as_str(), value)).collect(),
        _ => Vec::new(),
    }
}

fn shift(data: &mut Data, path: &[&str], offset: usize) {
    match path {
        [] => data.parse().into_iter().for_each(|index: usize| *data = integer(index.saturating_add(offset))),
        ["*", rest @ ..] => children(data).into_iter().for_each(|(_, child)| shift(child, rest, offset)),
        [key, rest @ ..] => data.member_mut(key).into_iter().for_each(|member| shift(member, rest, offset)),
    }
}

fn shift_textures(material: &mut Data, offset: usize) {
    for (key, member) in children(material).into_iter().filter(|(key, _)| *key != "extras") {
        if key.ends_with("Texture") {
            shift(member, &["index"], offset)
        } else {
            shift_textures(member, offset)
        }
    }
}

fn keep_movable_extensions(data: &mut Data) {
    if let Some(Data { kind: Kind::Record(extensions), .. }) = data.member_mut("extensions") {
        extensions.retain(|(name, _)| can_move(name));
    }
    children(data)
        .into_iter()
        .filter(|(key, _)| *key != "extras")
        .for_each(|(_, child)| keep_movable_extensions(child));
}
