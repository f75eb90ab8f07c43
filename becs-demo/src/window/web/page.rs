//! What the page does for the player. The other side is `web/site/page.js`, which says what each function does.

use std::io;
use std::path::{Path, PathBuf};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::storage::{InMemory, Transfers};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub(super) fn canvas() -> web_sys::HtmlCanvasElement;
    pub(super) fn width() -> f32;
    pub(super) fn scene() -> Option<String>;
    pub(super) fn started();
    pub(super) fn fail(message: &str);
    pub(crate) fn warn(message: &str);
    pub(super) fn describe(error: &JsValue) -> String;
    pub(super) fn report(title: &str, description: &str, has_unsaved_edits: bool);
    #[wasm_bindgen(js_name = hasBeenUsed)]
    pub(super) fn has_been_used() -> bool;
    #[wasm_bindgen(js_name = chooseFiles)]
    pub(super) fn choose_files();
    #[wasm_bindgen(js_name = nextFiles, catch)]
    async fn next_named_files() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = fetchFile, catch)]
    async fn fetch_file(path: &str) -> Result<JsValue, JsValue>;
    fn download(name: &str, bytes: &[u8]);
}

pub(super) type Files = Vec<(PathBuf, Vec<u8>)>;

/// Waits until the user drops or chooses files.
pub(super) async fn next_files() -> Result<Files, String> {
    let files = next_named_files()
        .await
        .map_err(|error| format!("The files cannot be opened: {}", describe(&error)))?;
    let files = files.unchecked_into::<Array>().into_iter().map(Array::unchecked_from_js);
    Ok(files
        .map(|file: Array| (file.get(0).as_string().unwrap_or_default().into(), bytes(file.get(1))))
        .collect())
}

fn bytes(array: JsValue) -> Vec<u8> {
    array.unchecked_into::<Uint8Array>().to_vec()
}

pub(super) struct Page;

impl Transfers for Page {
    fn fetch(&self, path: &Path, into: InMemory) {
        let path = path.to_owned();
        spawn_local(async move {
            let fetched = match fetch_file(&path.to_string_lossy()).await {
                Ok(file) if file.is_null() => {
                    Err(io::Error::new(io::ErrorKind::NotFound, "the site has no such file"))
                }
                Ok(file) => Ok(bytes(file)),
                Err(error) => Err(io::Error::other(describe(&error))),
            };
            into.arrive(path, fetched);
        });
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        download(name, bytes);
    }
}
