//! A model's animations: their names, what they move, and their keyframes.

use std::collections::HashMap;

use super::accessors::{self, Buffers};
use super::extras;
use super::json::{Json, index};
use super::nodes::make_unique;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::data::Data;

pub(super) const POINTER_EXTENSION: &str = "KHR_animation_pointer";
/// Keyframes can have this many numbers however low `Limits::scene_size` is.
const LEAST_NUMBERS: usize = 1 << 16;

/// What a channel changes of a node.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// What the game calls each animation. One without a name is called by its index.
pub(super) fn names(json: &Data) -> Result<Vec<String>, Error> {
    let (animations, mut names) = (json.objects("animations")?, Vec::new());
    for (index, animation) in animations.iter().enumerate() {
        names.push(animation.optional("name")?.unwrap_or_else(|| index.to_string()));
    }
    make_unique(names.iter_mut(), &[]);
    for (name, animation) in names.iter_mut().zip(animations) {
        let original = animation.member("extras").map(|extras| extras.optional(extras::NAME)).transpose()?;
        *name = original.flatten().unwrap_or(std::mem::take(name));
    }
    Ok(names)
}

/// Where a channel's `KHR_animation_pointer` points.
pub(super) fn pointer(channel: &Data) -> Option<&Data> {
    channel.at(&["target", "extensions", POINTER_EXTENSION, "pointer"])
}

/// The node that a channel changes, unless it changes something else.
pub(super) fn target(channel: &Data, nodes: usize) -> Result<Option<(usize, Property)>, Error> {
    let property = |path: &str| match path {
        "translation" => Some(Property::Translation),
        "rotation" => Some(Property::Rotation),
        "scale" => Some(Property::Scale),
        "weights" => Some(Property::Weights),
        _ => None,
    };
    let target = channel.object("target")?;
    Ok(match (target.member("node"), property(&target.required::<String>("path")?)) {
        // The game does without morph weights, so a fault in them does not stop it.
        (Some(node), Some(Property::Weights)) => index(node, "node", nodes).ok().zip(Some(Property::Weights)),
        (Some(node), Some(property)) => Some((index(node, "node", nodes)?, property)),
        _ => pointer(channel).and_then(|pointer| {
            let pointer: String = pointer.parse().ok()?;
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            node.parse().ok().filter(|&node| node < nodes).zip(property(path))
        }),
    })
}

/// Reads the accessors of animations.
///
/// Channels can share an accessor, and one without a buffer can claim any count. So a model may unpack to
/// `Limits::scene_size` numbers, and one more for each of its bytes.
pub(super) struct Keyframes<'a> {
    pub json: &'a Data,
    buffers: &'a mut dyn Buffers,
    /// By accessor and number of lanes.
    unpacked: HashMap<(usize, usize), Vec<f32>>,
    free_numbers: usize,
    numbers: usize,
}

impl<'a> Keyframes<'a> {
    pub fn new(json: &'a Data, buffers: &'a mut dyn Buffers, limits: &Limits) -> Self {
        let free_numbers = limits.scene_size.max(LEAST_NUMBERS);
        Self { json, buffers, unpacked: HashMap::new(), free_numbers, numbers: 0 }
    }

    /// The numbers of the accessor that `reference` names, which must have elements of so many `lanes`.
    pub fn read(&mut self, reference: &Data, lanes: usize) -> Result<&[f32], Error> {
        let accessors = self.json.items("accessors")?;
        let key @ (place, _) = (index(reference, "accessor", accessors.len())?, lanes);
        let accessor = &accessors[place];
        let numbers = accessor.required::<usize>("count")?.saturating_mul(lanes);
        // Reading a buffer earns more numbers, and what is read from one is no larger than it.
        let is_stored = accessor.member("bufferView").is_some();
        self.spend(if is_stored { 0 } else { numbers }, accessor)?;
        if !self.unpacked.contains_key(&key) {
            self.unpacked.insert(key, accessors::unpack(self.json, accessor, lanes, self.buffers)?);
        }
        self.spend(if is_stored { numbers } else { 0 }, reference)?;
        Ok(&self.unpacked[&key])
    }

    /// Counts `numbers` against what a file of this size may unpack to.
    pub fn spend(&mut self, numbers: usize, culprit: &Data) -> Result<(), Error> {
        self.numbers = self.numbers.saturating_add(numbers);
        if self.numbers > self.free_numbers.saturating_add(self.buffers.bytes_read()) {
            return Err(culprit.fault("the animations have far more keyframes than the model has bytes for"));
        }
        Ok(())
    }

    /// The time of an animation's last key that can be read. An accessor's `max` spares reading its buffer.
    pub fn seconds(&mut self, animation: &Data) -> f32 {
        let last_key = |sampler: &Data| {
            let input = sampler.member("input")?;
            let accessor = accessors::item(self.json, "accessors", "accessor", input).ok()?;
            let stated = accessor.required::<[f32; 1]>("max").ok().map(|[seconds]| seconds);
            stated.or_else(|| self.read(input, 1).ok()?.last().copied())
        };
        animation.items("samplers").unwrap_or_default().iter().filter_map(last_key).fold(0.0, f32::max)
    }
}
