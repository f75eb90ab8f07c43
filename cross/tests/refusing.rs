//! The check can fail.

use std::process::Command;

use becs_core::{Options, Simulation};
use becs_demo::BundledScene;

#[test]
fn a_save_of_another_game_is_found_out() {
    let mut options = Options::default();
    options.seed = Some(99);
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), options);
    simulation.load(&BundledScene::all()[0].open(&simulation.options().limits).unwrap()).unwrap();
    let saves = vec![simulation.save().unwrap(); BundledScene::all().len()];
    let file = tempfile::NamedTempFile::new().unwrap();
    let record = (Vec::<(String, u64)>::new(), saves, <[Vec<u8>; 4]>::default());
    std::fs::write(&file, bincode::encode_to_vec(record, bincode::config::standard()).unwrap()).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_becs-cross")).arg("verify").arg(file.path()).output().unwrap();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("should give"),
        "{output:?}"
    );
}
