//! libFuzzer over one kind of file, which `BECS_FUZZ` names. Start it with `fuzz/run`.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use becs_stress::Kind;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static KIND: LazyLock<Kind> = LazyLock::new(|| {
    let name = env::var("BECS_FUZZ").unwrap_or_default();
    Kind::ALL.into_iter().find(|kind| kind.name() == name).expect("BECS_FUZZ is scene, scxml, save or glb")
});

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| KIND.seeds());

fn plant_seeds() {
    for (number, seed) in SEEDS.iter().enumerate() {
        fs::write(format!("corpus/{}/seed-{number}", KIND.name()), seed).expect("the corpus has a folder");
    }
}

fuzz_target!(init: plant_seeds(), |file: &[u8]| {
    _ = KIND.try_file(file);
});

// Our changes keep a file's syntax, and libFuzzer's own use what it has seen compared.
fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(5) {
        return fuzzer_mutate(buffer, size, max_size);
    }
    let mutant = KIND.mutate(&buffer[..size], &SEEDS[seed as usize / 5 % SEEDS.len()], seed.into());
    let size = mutant.len().min(max_size);
    buffer[..size].copy_from_slice(&mutant[..size]);
    size
});
