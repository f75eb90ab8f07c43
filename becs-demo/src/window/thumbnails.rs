//! Small pictures of the bundled scenes, which are made while the game plays.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, channel};
use std::task::Poll;
use std::time::Duration;

use becs_core::{Options, Registry, Simulation, Threads};
use eframe::egui::{ColorImage, Context, TextureHandle};
use web_time::Instant;

use super::renderer::SMOOTH;
use crate::bundled::BundledScene;
use crate::picture;
use crate::source::Source;

/// In pixels: enough for a screen with twice as many as points.
const LONG_SIDE: f32 = 256.0;
/// A scene is pictured after this many ticks, or after those that fit into this time.
const WARM_UP_TICKS: u64 = 120;
const WARM_UP_TIME: Duration = Duration::from_millis(300);
/// Without a thread of its own, no more work is started in a frame after this long.
const TIME_A_FRAME: Duration = Duration::from_millis(5);

type Picture = (&'static str, ColorImage);

pub(super) struct Thumbnails {
    textures: HashMap<&'static str, TextureHandle>,
    worker: Worker,
}

enum Worker {
    /// It stops early if this is dropped.
    Thread(Receiver<Picture>),
    /// A web page has no threads.
    BetweenFrames(Box<Pictures>),
}

impl Thumbnails {
    pub fn begin(scenes: &[BundledScene], registry: &Registry, context: &Context) -> Self {
        let pictures = || Pictures {
            waiting: scenes.iter().rev().copied().collect(),
            registry: registry.clone(),
            warming: None,
        };
        let ((sender, receiver), all, context) = (channel(), pictures(), context.clone());
        let work = move || {
            all.flatten()
                .try_for_each(|picture| sender.send(picture).map(|()| context.request_repaint()).ok())
        };
        let worker = match std::thread::Builder::new().name("thumbnails".into()).spawn(work) {
            Ok(_) => Worker::Thread(receiver),
            Err(_) => Worker::BetweenFrames(Box::new(pictures())),
        };
        Self { textures: HashMap::new(), worker }
    }

    /// Takes those that are ready. Call it in every frame.
    pub fn collect(&mut self, context: &Context) {
        let start = Instant::now();
        let ready: Vec<_> = match &mut self.worker {
            Worker::Thread(receiver) => receiver.try_iter().collect(),
            Worker::BetweenFrames(pictures) => {
                let steps =
                    std::iter::from_fn(|| (start.elapsed() < TIME_A_FRAME).then(|| pictures.next())?);
                steps.inspect(|_| context.request_repaint()).flatten().collect()
            }
        };
        self.textures
            .extend(ready.into_iter().map(|(name, image)| (name, context.load_texture(name, image, SMOOTH))));
    }

    pub fn of(&self, scene: BundledScene) -> Option<&TextureHandle> {
        self.textures.get(scene.name())
    }
}

/// The work in small steps: loading a scene, one tick, or drawing it.
struct Pictures {
    /// The next is last.
    waiting: Vec<BundledScene>,
    registry: Registry,
    /// That scene, and how long it has ticked.
    warming: Option<(Simulation, Duration)>,
}

impl Iterator for Pictures {
    type Item = Option<Picture>;

    fn next(&mut self) -> Option<Self::Item> {
        let scene = *self.waiting.last()?;
        // One that needs what the registry lacks has no picture.
        let image = match self.step(scene) {
            Ok(Poll::Pending) => return Some(None),
            Ok(Poll::Ready(image)) => Some(image),
            Err(_) => None,
        };
        self.waiting.pop();
        self.warming = None;
        Some(image.map(|image| (scene.name(), image)))
    }
}

impl Pictures {
    fn step(&mut self, scene: BundledScene) -> anyhow::Result<Poll<ColorImage>> {
        let start = Instant::now();
        match &mut self.warming {
            None => {
                let mut options = Options::default();
                options.threads = Threads::one();
                let scene = scene.open(&options.limits)?;
                self.warming
                    .insert((Simulation::new(self.registry.clone(), options), Duration::ZERO))
                    .0
                    .load(&scene)?;
            }
            Some((simulation, time)) if simulation.ticks() < WARM_UP_TICKS && *time < WARM_UP_TIME => {
                simulation.tick()?;
                *time += start.elapsed();
            }
            Some((simulation, _)) => {
                let models = Source::on_disk(scene.name(), &[]).model_finder(&simulation.options().limits);
                let pixels = picture::of(simulation, models, LONG_SIDE)?;
                let size = [pixels.width() as usize, pixels.height() as usize];
                return Ok(Poll::Ready(ColorImage::from_rgba_premultiplied(size, pixels.data())));
            }
        }
        Ok(Poll::Pending)
    }
}
