//! A model's animations, sorted by the node that they move.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::accessors::{Accessors, Fetch};
use super::container::Model;
use super::json::{Json, index};
use super::nodes::make_unique;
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
struct Track {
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

/// Each node's clips by name. An animation without a name is called by its index.
pub(super) fn read(
    model: &Model<'_>,
    file_bytes: usize,
    fetch: Fetch<'_>,
) -> Result<HashMap<usize, Table<Clip>>, Error> {
    let (animations, nodes) = (model.json.objects("animations")?, model.json.objects("nodes")?.len());
    let mut clips = HashMap::<_, Table<_>>::new();
    if animations.is_empty() {
        return Ok(clips);
    }
    let mut names = Vec::new();
    for (index, animation) in animations.iter().enumerate() {
        names.push(animation.optional("name")?.unwrap_or_else(|| index.to_string()));
    }
    make_unique(names.iter_mut(), &[]);
    let mut accessors = Accessors::new(model, file_bytes, fetch)?;
    for (animation, name) in animations.iter().zip(names) {
        for (node, clip) in clips_of(animation, nodes, &mut accessors)? {
            accessors.spend(name.len() / 16, animation)?;
            clips.entry(node).or_default().0.push((name.as_str().into(), clip));
        }
    }
    Ok(clips)
}

fn clips_of(
    animation: &Data,
    nodes: usize,
    accessors: &mut Accessors<'_, '_>,
) -> Result<BTreeMap<usize, Clip>, Error> {
    let samplers = animation.objects("samplers")?.iter().map(Sampler::read).collect::<Result<Vec<_>, _>>()?;
    let (mut clips, mut seconds) = (BTreeMap::<_, Clip>::new(), 0.0_f32);
    for channel in animation.objects("channels")? {
        let target = channel.object("target")?;
        // Morph weights and what extensions animate are for renderers.
        let path: String = target.required("path")?;
        let (Some(node), "translation" | "rotation" | "scale") = (target.member("node"), path.as_str())
        else {
            continue;
        };
        let clip = clips.entry(index(node, "node", nodes)?).or_default();
        let (slot, lanes) = match path.as_str() {
            "translation" => (&mut clip.translation, 3),
            "rotation" => (&mut clip.rotation, 4),
            _ => (&mut clip.scale, 3),
        };
        let sampler = &samplers[index(channel.object("sampler")?, "sampler", samplers.len())?];
        let times = accessors.read(sampler.input, 1)?;
        let values = accessors.read(sampler.output, lanes)?.chunks(lanes).map(Vec::from).collect();
        seconds = times.iter().copied().fold(seconds, f32::max);
        *slot = Some(Track { interpolation: sampler.interpolation, times, values });
    }
    clips.values_mut().for_each(|clip| clip.seconds = seconds);
    Ok(clips)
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
