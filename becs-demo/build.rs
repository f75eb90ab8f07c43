//! Has the crate rebuilt when a bundled scene is added, changed or removed.

fn main() {
    println!("cargo::rerun-if-changed=scenes");
}
