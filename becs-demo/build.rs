//! Names the builds that run in a web page, and has the crate rebuilt when a bundled scene changes.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=scenes");
    println!("cargo::rustc-check-cfg=cfg(browser)");
    if var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown")
        && var("CARGO_FEATURE_WINDOW").is_ok()
    {
        println!("cargo::rustc-cfg=browser");
    }
}
