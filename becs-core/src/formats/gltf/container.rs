//! A model's file: JSON alone, or GLB's chunks.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::json::{Json, text};
use crate::base::error::Error;
use crate::base::limits::{Limit, Limits};
use crate::base::text::shortened;
use crate::data::{Data, decode_text};
use crate::formats::Format;

const MAGIC: [u8; 4] = *b"glTF";
const VERSION: u32 = 2;
const JSON: [u8; 4] = *b"JSON";
const BINARY: [u8; 4] = *b"BIN\0";

type GlbChunk<'a> = ([u8; 4], &'a [u8]);

#[derive(Clone)]
pub(super) struct Model<'a> {
    pub json: Data,
    /// What follows the JSON in a GLB.
    chunks: Vec<GlbChunk<'a>>,
}

impl<'a> Model<'a> {
    pub fn empty() -> Self {
        let mut json = Data::default();
        *json.slot("asset").slot("version") = text("2.0");
        *json.slot("asset").slot("generator") = text("BECS");
        Self { json, chunks: Vec::new() }
    }

    /// `binary` is its one buffer, unless it is empty.
    pub fn with_binary(json: Data, binary: &'a [u8]) -> Self {
        Self { json, chunks: Vec::from_iter((!binary.is_empty()).then_some((BINARY, binary))) }
    }

    pub fn parse(file: &str, bytes: &'a [u8], format: Format, limits: &Limits) -> Result<Self, Error> {
        let (json, chunks) = match format == Format::Glb || bytes.starts_with(&MAGIC) {
            true => split(bytes).map_err(|cause| Error::new(cause).context(file))?,
            false => (bytes, Vec::new()),
        };
        // Some exporters pad with zeroes, not spaces.
        let json = Data::read_json(file, decode_text(file, json)?.trim_end_matches('\0'))?;
        check_version(&json)?;
        // Three bytes make a node, and its entity takes a thousand times that.
        if let Some(node) = json.items("nodes")?.get(limits.model_nodes) {
            return Err(node
                .fault(format!("the model has more than {} nodes", limits.model_nodes))
                .past(Limit::ModelNodes));
        }
        Ok(Self { json, chunks })
    }

    /// The bytes of the buffer that has no URI.
    pub fn binary(&self) -> Option<&'a [u8]> {
        self.chunks.first().filter(|(kind, _)| *kind == BINARY).map(|&(_, bytes)| bytes)
    }

    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>, Error> {
        if format == Format::Glb { self.to_glb() } else { self.to_gltf() }
    }

    fn to_gltf(&self) -> Result<Vec<u8>, Error> {
        if self.chunks.len() > usize::from(self.binary().is_some()) {
            return Err(Error::new("the model has chunks that only a .glb can hold"));
        }
        let mut json = self.json.clone();
        if let (Some(bytes), Some(buffer)) = (self.binary(), self.json.objects("buffers")?.first())
            && buffer.member("uri").is_none()
        {
            let without_padding = bytes.get(..buffer.required("byteLength")?).unwrap_or(bytes);
            let uri =
                format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(without_padding));
            *json.items_mut("buffers")[0].slot("uri") = text(uri);
        }
        Ok((json.to_json() + "\n").into_bytes())
    }

    fn to_glb(&self) -> Result<Vec<u8>, Error> {
        let length = |bytes: usize| {
            u32::try_from(bytes).map(u32::to_le_bytes).map_err(|_| Error::new("a GLB holds at most 4 GiB"))
        };
        let json = serde_json::to_vec(&self.json).map_err(|error| Error::new(error.to_string()))?;
        let mut out = [MAGIC, VERSION.to_le_bytes(), [0; 4]].concat();
        for &(kind, bytes) in [(JSON, json.as_slice())].iter().chain(&self.chunks) {
            out.extend([length(bytes.len().next_multiple_of(4))?, kind].as_flattened());
            out.extend(bytes);
            out.resize(out.len().next_multiple_of(4), if kind == JSON { b' ' } else { 0 });
        }
        let total = length(out.len())?;
        out[8..12].copy_from_slice(&total);
        Ok(out)
    }
}

/// Takes `N` words off the front.
fn words<const N: usize>(bytes: &mut &[u8]) -> Option<[[u8; 4]; N]> {
    bytes.split_off(..4 * N)?.as_chunks().0.try_into().ok()
}

/// A GLB's JSON and its other chunks.
fn split(file: &[u8]) -> Result<(&[u8], Vec<GlbChunk<'_>>), String> {
    if !file.starts_with(&MAGIC) {
        return Err("this is not a GLB file, which starts with `glTF`".into());
    }
    let mut rest = file;
    let header = words(&mut rest).ok_or("the file is cut short within its header")?;
    let ([_, version, length], size) = (header.map(u32::from_le_bytes), file.len());
    if version != VERSION {
        return Err(format!("this is a GLB of version {version}, and only version {VERSION} can be read"));
    }
    // Editors, archives and transfers add a line's end or padding.
    let is_padding =
        |bytes: &[u8]| bytes.iter().all(|byte| byte.is_ascii_whitespace() || matches!(byte, 0 | 0x1A));
    let (length, header) = (length as usize, size - rest.len());
    let Some(mut rest) = file.get(header..length).filter(|_| is_padding(&file[length..])) else {
        let cause = if length > size { "cut short" } else { "damaged" };
        return Err(format!("the file is {cause}: its header promises {length} bytes, and it has {size}"));
    };
    let mut chunks = Vec::new();
    while !rest.is_empty() {
        let start = length - rest.len();
        let chunk = words(&mut rest)
            .and_then(|[length, kind]| Some((kind, rest.split_off(..u32::from_le_bytes(length) as usize)?)));
        chunks.push(chunk.ok_or_else(|| format!("the chunk at byte {start} runs past the end of the file"))?);
    }
    match chunks.first() {
        Some((JSON, _)) => Ok((chunks.remove(0).1, chunks)),
        _ => Err("the file is damaged: its first chunk is not JSON".into()),
    }
}

fn check_version(json: &Data) -> Result<(), Error> {
    let Some(asset) = json.member("asset") else {
        return Err(json.fault("this is not a glTF model: it has no `asset`"));
    };
    let version: String = asset.required("version")?;
    let needed = asset.optional::<String>("minVersion")?.filter(|needed| needed != "2.0");
    match needed.or((!version.starts_with("2.")).then_some(version)) {
        Some(needed) => {
            Err(asset.fault(format!("the model needs glTF {}, and only 2.0 can be read", shortened(&needed))))
        }
        None => Ok(()),
    }
}
