//! What a model's URIs may name: their own data, or a file. Never anything on a network.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use percent_encoding::percent_decode_str;

use super::json::Json;
use crate::base::disk::write_file;
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::data::Data;
use crate::formats::folder::{Folder, folder_of};

enum Uri<'a> {
    /// What follows `data:`.
    Data(&'a str),
    /// Relative to the model.
    File(PathBuf),
    Remote,
}

impl<'a> Uri<'a> {
    fn parse(uri: &'a str) -> Self {
        match uri.split_once(':').filter(|(scheme, _)| !scheme.contains('/')) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => Self::Data(rest),
            Some(_) => Self::Remote,
            None => match percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/") {
                // On Windows that is a share.
                path if path.starts_with("//") => Self::Remote,
                path => Self::File(path.into()),
            },
        }
    }
}

/// The bytes that a URI in the model at `model` stands for.
pub(super) fn fetch(written: &Data, model: &Path, folder: &mut Folder<'_>) -> Result<Vec<u8>, Error> {
    let uri: String = written.parse()?;
    match Uri::parse(&uri) {
        Uri::Data(data) => data
            .split_once(";base64,")
            .and_then(|(_, encoded)| BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok())
            .ok_or_else(|| written.fault("this data URI is not valid base64")),
        Uri::File(path) => {
            folder.read_inside(&folder_of(model).join(path)).map_err(|error| error.at(&written.span))
        }
        Uri::Remote => {
            Err(written
                .fault(format!("`{}` is not a relative path, and nothing is downloaded", shortened(&uri))))
        }
    }
}

/// Copies the files that the model at `from` names, so that its URIs hold at `to` too. It replaces no file,
/// and passes over those that the model lacks already.
pub(super) fn copy_files(json: &Data, folder: &mut Folder<'_>, from: &Path, to: &Path) -> Result<(), Error> {
    let (from, to) = (folder_of(from), folder_of(to));
    let identity = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
    if identity(from) == identity(to) {
        return Ok(());
    }
    let mut copies = BTreeMap::new();
    let users = json.objects("buffers")?.iter().chain(json.objects("images")?);
    for written in users.filter_map(|user| user.member("uri")) {
        let Uri::File(path) = Uri::parse(&written.parse::<String>()?) else { continue };
        if !path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            let cause = format!(
                "`{}` leads out of the model's folder; write the result beside the model",
                path.display()
            );
            return Err(written.fault(cause));
        }
        let (original, copy) = (from.join(&path), to.join(&path));
        if copies.contains_key(&copy) || !original.exists() {
            continue;
        }
        let bytes = folder.read_inside(&original).map_err(|error| error.at(&written.span))?;
        let is_same = |there: fs::Metadata| {
            there.is_file()
                && there.len() == bytes.len() as u64
                && fs::read(&copy).is_ok_and(|there| there == bytes)
        };
        match fs::metadata(&copy).map(is_same) {
            Ok(true) => copies.insert(copy, None),
            Ok(false) => {
                return Err(written
                    .fault(format!("the model needs its own `{}`, and another is there", copy.display())));
            }
            Err(_) => copies.insert(copy, Some(bytes)),
        };
    }
    for (copy, bytes) in copies.iter().filter_map(|(copy, bytes)| Some((copy, bytes.as_ref()?))) {
        // If this fails, writing says why.
        let _ = fs::create_dir_all(folder_of(copy));
        write_file(copy, bytes)?;
    }
    Ok(())
}
