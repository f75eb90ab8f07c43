//! Reading a model's parts one at a time, so that a fault in one spares the rest.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use becs_core::{Error, ModelFile, Warning};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Skin;
use super::materials::PaintedMaterial;
use super::meshes::Primitives;
use crate::models::texture::Bitmap;

/// The extensions that are drawn or played.
const EXTENSIONS: [&str; 7] = [
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// Of one file. A damaged buffer can spoil every mesh.
const MOST_WARNINGS: usize = 50;

/// In one file: vertices, each counted once more for each morph target; corners of triangles; and pixels.
pub(super) const MOST_VERTICES: usize = 1 << 23;
const MOST_CORNERS: usize = 3 << 24;
const MOST_PIXELS: usize = 1 << 27;
/// An accessor counts again for each primitive that reads it.
const MOST_ELEMENTS: usize = 1 << 28;

pub(super) struct ArtReader<'a> {
    pub file: &'a ModelFile,
    pub json: Value,
    pub next_mesh: &'a mut usize,
    warnings: &'a mut Vec<Warning>,
    causes: HashSet<String>,
    pub vertices_left: usize,
    pub corners_left: usize,
    pub pixels_left: usize,
    pub elements_left: usize,
    /// By index, what has been read or tried.
    pub meshes: HashMap<usize, Primitives>,
    pub materials: HashMap<usize, PaintedMaterial>,
    pub images: HashMap<usize, Option<Arc<[Bitmap]>>>,
    pub skins: HashMap<usize, Option<Skin>>,
}

impl<'a> ArtReader<'a> {
    pub fn new(file: &'a ModelFile, next_mesh: &'a mut usize, warnings: &'a mut Vec<Warning>) -> Self {
        warnings.extend_from_slice(file.warnings());
        let mut json = serde_json::to_value(file.json()).unwrap_or_default();
        tidy(&mut json);
        let (causes, meshes, materials, images, skins) = Default::default();
        let (vertices_left, corners_left, pixels_left) = (MOST_VERTICES, MOST_CORNERS, MOST_PIXELS);
        let mut reader = Self {
            file,
            json,
            next_mesh,
            warnings,
            causes,
            vertices_left,
            corners_left,
            pixels_left,
            elements_left: MOST_ELEMENTS,
            meshes,
            materials,
            images,
            skins,
        };
        let required: Vec<String> = reader.parse("/extensionsRequired").unwrap_or_default();
        for (index, name) in
            required.iter().enumerate().filter(|(_, name)| !EXTENSIONS.contains(&name.as_str()))
        {
            let cause =
                format!("the model requires {name}, which cannot be read; what does not need it is drawn");
            reader.warn(&format!("/extensionsRequired/{index}"), Error::new(cause));
        }
        reader
    }

    /// The part at a JSON pointer.
    pub fn parse<T: DeserializeOwned>(&self, pointer: &str) -> Result<T, Error> {
        let missing = || Error::new(format!("there is no {}", pointer.trim_start_matches('/')));
        T::deserialize(self.json.pointer(pointer).ok_or_else(missing)?)
            .map_err(|error| Error::new(error.to_string()))
    }

    /// The item of a list that the part at `user` gives the index of, with its own pointer.
    pub fn item<T: DeserializeOwned>(&mut self, list: &str, index: usize, user: &str) -> Option<(T, String)> {
        let (pointer, item) = (format!("/{list}/{index}"), self.parse(&format!("/{list}/{index}")));
        let culprit = if self.json.pointer(&pointer).is_some() { &pointer } else { user };
        Some((self.or_warn(culprit, item)?, pointer.clone()))
    }

    pub fn or_warn<T>(&mut self, pointer: &str, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.warn(pointer, error)).ok()
    }

    /// A cause that has a place of its own is told once, however many parts it spoils.
    pub fn warn(&mut self, pointer: &str, error: Error) {
        let cause = error
            .location()
            .map_or_else(|| format!("{pointer} {error}"), |place| format!("{place} {}", error.message()));
        if self.causes.len() <= MOST_WARNINGS && self.causes.insert(cause) {
            let is_last = self.causes.len() > MOST_WARNINGS;
            let error = if is_last {
                Error::new("this part has a fault too; further ones are not told")
            } else {
                error
            };
            self.warnings.push(self.file.warning(pointer, error));
        }
    }
}

/// JSON tools write 1 as 1.0, and `extras` may hold anything. The schema's types take neither.
fn tidy(json: &mut Value) {
    match json {
        Value::Number(number) => {
            let whole = number
                .as_f64()
                .filter(|number| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number));
            whole.into_iter().for_each(|whole| *json = (whole as u32).into());
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Object(members) => {
            members.remove("extras");
            members.values_mut().for_each(tidy);
        }
        _ => {}
    }
}
