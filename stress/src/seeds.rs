//! Good files to start from: the bundled scenes made small, and the files in `seeds` for what those leave out.

use std::fs;

use becs_core::{Format, Limits, Scene};

use crate::Kind;
use crate::framing::join_glb;
use crate::trial::{self, REGISTRY};

const BUNDLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../becs-demo/scenes");
const MISCELLANY: &str = include_str!("../seeds/miscellany.ron");
const CHART: &str = include_str!("../seeds/chart.scxml");
const MODEL: &str = include_str!("../seeds/model.json");
/// Two times, and then enough for two cubic keys of any kind.
const MODEL_NUMBERS: [f32; 26] = {
    let mut numbers = [0.5; 26];
    numbers[1] = 1.0;
    numbers
};

impl Kind {
    /// Files that load and run.
    pub fn seeds(self) -> Vec<Vec<u8>> {
        let text = |scene: &Scene, format| scene.to_text(format).expect("a seed can be written").into_bytes();
        match self {
            Self::Scene => {
                let json = text(&miscellany(), Format::Json);
                scenes().iter().map(|scene| text(scene, Format::Ron)).chain([json]).collect()
            }
            Self::Scxml => vec![CHART.into()],
            Self::Save => scenes().iter().map(saved).collect(),
            Self::Glb => {
                let binary = MODEL_NUMBERS.map(f32::to_le_bytes);
                vec![join_glb([MODEL.as_bytes(), binary.as_flattened()]), exported(&miscellany())]
            }
        }
    }

    /// Endless files that are each a few changes away from a seed. They are the same on every run.
    pub fn mutants(self) -> impl Iterator<Item = Vec<u8>> {
        let seeds = self.seeds();
        (0..).map(move |number: usize| {
            let (seed, donor) = (&seeds[number % seeds.len()], &seeds[number / seeds.len() % seeds.len()]);
            let change = |file: Vec<u8>, round| self.mutate(&file, donor, (3 * number + round) as u64);
            (0..=number % 7 / 3).fold(seed.clone(), change)
        })
    }
}

fn miscellany() -> Scene {
    Scene::from_ron(MISCELLANY).expect("a seed can be read")
}

fn scenes() -> Vec<Scene> {
    let entries = fs::read_dir(BUNDLED).expect("the bundled scenes are there");
    let mut paths: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    paths.sort();
    let open = |path| {
        Scene::open(path, &becs_std_behaviors::registry(), &Limits::default())
            .expect("a bundled scene can be read")
    };
    paths.into_iter().map(open).map(shrunk).chain([miscellany()]).collect()
}

/// Without crowds and pictures, and with ticks so long that much happens in a few.
fn shrunk(mut scene: Scene) -> Scene {
    scene.tick_rate = Some(4.into());
    scene.resources.remove("Images");
    scene.resources.remove("Sounds");
    for count in scene.entities.iter_mut().filter_map(|entities| entities.count.as_mut()) {
        **count = (**count).min(2);
    }
    scene
}

fn saved(scene: &Scene) -> Vec<u8> {
    let mut simulation = trial::start(scene).expect("a seed loads");
    trial::play(&mut simulation).expect("a seed runs");
    simulation.save().expect("a seed can be saved")
}

fn exported(scene: &Scene) -> Vec<u8> {
    scene.to_bytes(Format::Glb, &[], &REGISTRY).expect("a seed can be exported").0
}
