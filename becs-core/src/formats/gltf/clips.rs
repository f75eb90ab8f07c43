//! A model's animations, sorted by the node that they move.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::animations::{self, Keyframes, Property};
use super::json::{Json, index};
use crate::base::error::Error;
use crate::data::{Data, Table};

/// What one animation does to one node.
#[derive(Default, Serialize)]
pub(super) struct Clip {
    /// The length of the whole animation, so that its nodes repeat together.
    seconds: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<Track>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<Track>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<Track>,
}

#[derive(Serialize)]
pub(super) struct Track {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<Vec<f32>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Interpolation {
    Step,
    Linear,
    Cubic,
}

struct Sampler<'a> {
    interpolation: Interpolation,
    input: &'a Data,
    output: &'a Data,
}

/// By node, and then by the animation's name.
pub(super) type ByNode<T> = HashMap<usize, Table<T>>;

/// How each node moves.
pub(super) fn read(keys: &mut Keyframes<'_>) -> Result<ByNode<Clip>, Error> {
    by_node(keys, |channels, keys| {
        let (mut clips, mut seconds) = (BTreeMap::<_, Clip>::new(), 0.0_f32);
        for (node, property, sampler) in channels {
            let (lanes, slot): (_, fn(&mut Clip) -> &mut Option<Track>) = match property {
                Property::Translation => (3, |clip| &mut clip.translation),
                Property::Rotation => (4, |clip| &mut clip.rotation),
                Property::Scale => (3, |clip| &mut clip.scale),
                Property::Weights => continue,
            };
            let Sampler { interpolation, input, output } = sampler?;
            let times = keys.read(input, 1)?.to_vec();
            let values = keys.read(output, lanes)?.chunks(lanes).map(Vec::from).collect();
            seconds = times.iter().copied().fold(seconds, f32::max);
            *slot(clips.entry(node).or_default()) = Some(Track { interpolation, times, values });
        }
        clips.values_mut().for_each(|clip| clip.seconds = seconds);
        Ok(clips)
    })
}

/// How each node's morph weights change. A value has one number for each morph target.
pub(super) fn read_morphs(keys: &mut Keyframes<'_>) -> Result<ByNode<Track>, Error> {
    by_node(keys, |channels, keys| {
        let mut tracks = BTreeMap::new();
        for (node, _, sampler) in
            channels.into_iter().filter(|&(_, property, _)| property == Property::Weights)
        {
            let Sampler { interpolation, input, output } = sampler?;
            let times = keys.read(input, 1)?.to_vec();
            let count = times.len() * if matches!(interpolation, Interpolation::Cubic) { 3 } else { 1 };
            let numbers = keys.read(output, 1)?;
            let targets = numbers.len().checked_div(count).unwrap_or(0).max(1);
            tracks.insert(
                node,
                Track { interpolation, times, values: numbers.chunks(targets).map(Vec::from).collect() },
            );
        }
        Ok(tracks)
    })
}

/// A node, what changes of it, and how.
type Channel<'a> = (usize, Property, Result<Sampler<'a>, Error>);

fn by_node<'a, T>(
    keys: &mut Keyframes<'a>,
    read: impl Fn(Vec<Channel<'a>>, &mut Keyframes<'a>) -> Result<BTreeMap<usize, T>, Error>,
) -> Result<ByNode<T>, Error> {
    let (json, mut all) = (keys.json, ByNode::<T>::new());
    let nodes = json.items("nodes")?.len();
    for (animation, name) in json.objects("animations")?.iter().zip(animations::names(json)?) {
        let (samplers, mut channels) = (animation.objects("samplers")?, Vec::new());
        for channel in animation.objects("channels")? {
            let sampler =
                || Sampler::read(&samplers[index(channel.object("sampler")?, "sampler", samplers.len())?]);
            channels.extend(
                animations::target(channel, nodes)?.map(|(node, property)| (node, property, sampler())),
            );
        }
        for (node, value) in read(channels, keys)? {
            keys.spend(name.len() / 16, animation)?;
            all.entry(node).or_default().0.push((name.as_str().into(), value));
        }
    }
    Ok(all)
}

impl<'a> Sampler<'a> {
    fn read(sampler: &'a Data) -> Result<Self, Error> {
        let interpolation = match sampler.optional::<String>("interpolation")?.as_deref() {
            Some("STEP") => Interpolation::Step,
            Some("LINEAR") | None => Interpolation::Linear,
            Some("CUBICSPLINE") => Interpolation::Cubic,
            Some(other) => {
                return Err(Error::unknown("interpolation", other, ["STEP", "LINEAR", "CUBICSPLINE"])
                    .at(&sampler.span));
            }
        };
        Ok(Self { interpolation, input: sampler.object("input")?, output: sampler.object("output")? })
    }
}
