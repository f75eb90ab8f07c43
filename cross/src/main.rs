//! Checks that two platforms play the same games.
//!
//! `record FILE` plays every bundled scene to its golden hash, and writes what another platform needs to compare itself
//! with this one. There, `verify FILE` plays on from each save in it, works out the same fingerprints, and tries
//! the same damaged files.

mod fingerprints;
#[path = "../../becs-demo/tests/demo/golden/table.rs"]
mod table;

use anyhow::{Context, Result, ensure};
use becs_core::{Options, Simulation};
use becs_demo::{BundledScene, InputLog};
use becs_stress::Kind;
use bincode::config::standard;

use self::table::{GOLDEN, recording};

/// The fingerprints by name, a save from halfway through each scene, and the mutants of each kind.
type Record = (Vec<(String, u64)>, Vec<Vec<u8>>, [Vec<Mutant>; Kind::ALL.len()]);
type Mutant = Vec<u8>;

/// Of each kind. A length in a file can overflow where `usize` has 32 bits.
const MUTANTS: usize = 500;

/// There are none without a disk, from which their seeds come.
fn mutants(kind: Kind) -> Vec<Mutant> {
    cfg!(not(target_family = "wasm")).then(|| kind.mutants()).into_iter().flatten().take(MUTANTS).collect()
}

fn record() -> Result<Vec<u8>> {
    let saves = GOLDEN.iter().map(|&(scene, ticks, golden)| {
        // With the default options, whatever threads and clocks there are here.
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
        simulation.load(&BundledScene::named(scene)?.open(&simulation.options().limits)?)?;
        let mut log = InputLog::parse(scene, recording(scene), &simulation)?;
        log.play(&mut simulation, ticks / 2)?;
        let save = simulation.save()?;
        log.play(&mut simulation, ticks - ticks / 2)?;
        compare(scene, simulation.hash(), golden).map(|()| save)
    });
    let record: Record = (fingerprints::all()?, saves.collect::<Result<_>>()?, Kind::ALL.map(mutants));
    Ok(bincode::encode_to_vec(record, standard())?)
}

fn verify(record: &[u8]) -> Result<String> {
    let ((theirs, saves, mutants), _): (Record, _) = bincode::decode_from_slice(record, standard())?;
    ensure!(saves.len() == GOLDEN.len(), "the record has {} saves", saves.len());
    for (&(scene, ticks, golden), save) in GOLDEN.iter().zip(&saves) {
        let mut options = Options::default();
        options.profile = true;
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), options);
        simulation.load_save(save).context(scene)?;
        InputLog::parse(scene, recording(scene), &simulation)?.play(&mut simulation, ticks - ticks / 2)?;
        compare(scene, simulation.hash(), golden).context("from the other platform's save")?;
    }
    let ours = fingerprints::all()?;
    ensure!(ours.len() == theirs.len(), "the record has {} fingerprints", theirs.len());
    ours.iter().zip(theirs).try_for_each(|((name, ours), (_, theirs))| compare(name, *ours, theirs))?;
    // Each is refused or runs. A panic is the failure.
    Kind::ALL
        .into_iter()
        .zip(&mutants)
        .for_each(|(kind, files)| files.iter().for_each(|file| _ = kind.try_file(file)));
    let (saves, fingerprints, mutants) = (saves.len(), ours.len(), mutants.iter().flatten().count());
    Ok(format!(
        "{saves} saves play on to their golden hashes; {fingerprints} fingerprints agree; {mutants} damaged files cause no panic"
    ))
}

fn compare(what: &str, found: u64, expected: u64) -> Result<()> {
    ensure!(found == expected, "`{what}` gives {found:016x}, and should give {expected:016x}");
    Ok(())
}

#[cfg(not(target_family = "wasm"))]
fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [command, file] if command == "record" => std::fs::write(file, record()?)?,
        [command, file] if command == "verify" => println!("{}", verify(&std::fs::read(file)?)?),
        _ => anyhow::bail!("usage: becs-cross record|verify FILE"),
    }
    Ok(())
}

/// `web/tests/cross.js` is the command line there.
#[cfg(target_family = "wasm")]
fn main() {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(js_name = record)]
    pub fn record_for_js() -> Result<Vec<u8>, String> {
        record().map_err(|error| format!("{error:#}"))
    }

    #[wasm_bindgen(js_name = verify)]
    pub fn verify_for_js(record: &[u8]) -> Result<String, String> {
        verify(record).map_err(|error| format!("{error:#}"))
    }

    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
