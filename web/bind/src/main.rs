//! `becs-bind WASM FOLDER NAME` writes `NAME.js`, a JavaScript module, and `NAME_bg.wasm`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [wasm, folder, name] = &arguments[..] else { bail!("usage: becs-bind WASM FOLDER NAME") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).out_name(name).web(true)?.typescript(false);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)
}
