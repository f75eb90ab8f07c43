//! What a frame shows in 3-D, in terms that any renderer can follow.
//!
//! [`Models`] reads the files that entities name, and fills a [`ModelList`] with meshes, materials, poses and lights. It
//! only reads the simulation, so drawing never changes a game.
//!
//! ```
//! use becs_core::{Limits, Options, Simulation};
//! use becs_demo::BundledScene;
//! use becs_demo::models::Models;
//!
//! let (scene, limits) = (BundledScene::named("isle")?, Limits::default());
//! let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
//! simulation.load(&scene.open(&limits)?)?;
//! // For a scene on disk, it is `ModelFile::open(path, name, &limits)`.
//! let mut models = Models::new(move |name| scene.model(name, &limits));
//!
//! models.before_tick(&simulation);
//! simulation.tick()?;
//! let list = models.list(&simulation, 0.5);
//! for batch in &list.batches {
//!     // One instanced draw call.
//!     let (triangles, copies) = (batch.mesh.indices.len() / 3, &list.instances[batch.instances.clone()]);
//!     assert!(triangles > 0 && !copies.is_empty());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(clippy::disallowed_methods, reason = "nothing here is computed for the game")]

mod aabb;
mod art;
mod by_entity;
mod frame;
mod list;
mod mesh;
mod picking;
mod placements;
mod texture;
mod view;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use becs_core::glam::Vec4;
use becs_core::{Entity, Error, ModelFile, Simulation, Symbol, Warning};
use becs_std_behaviors::{Animator, Model, Morph, Opacity, Tint};

pub use self::aabb::Aabb;
use self::art::Art;
use self::by_entity::ByEntity;
use self::frame::{FrameBuilder, Wearer};
pub use self::list::{Batch, Instance, Lamp, ModelList, Shadow};
pub use self::mesh::{Alpha, Material, Mesh, Vertex};
use self::placements::Placements;
pub use self::texture::{Bitmap, Texture, Wrap};
pub(crate) use self::texture::{to_linear, to_srgb};
pub use self::view::{Projection, Viewpoint};

type Open = Box<dyn FnMut(&str) -> Result<ModelFile, Error> + Send>;

/// The models of one game, and what is kept from one frame to the next.
pub struct Models {
    library: Library,
    placements: Placements,
    builder: FrameBuilder,
    list: Arc<ModelList>,
}

/// The files that have been asked for.
struct Library {
    open: Open,
    files: Vec<Art>,
    /// `None` for one that cannot be read.
    places: HashMap<Symbol, Option<usize>>,
    /// By file and node.
    parts: HashMap<(Symbol, Symbol), Option<Part>>,
    /// What each entity showed last, which spares looking it up.
    shown: ByEntity<((Symbol, Symbol), Option<Part>)>,
    meshes: usize,
    warnings: Vec<Warning>,
}

/// A file, and a node of it or all.
type Part = (usize, Option<usize>);

impl Models {
    /// `open` is asked for each file when an entity first shows it, by the name in the entity's [`Model`].
    pub fn new(open: impl FnMut(&str) -> Result<ModelFile, Error> + Send + 'static) -> Self {
        let (files, places, parts, shown, meshes, warnings) = Default::default();
        Self {
            library: Library { open: Box::new(open), files, places, parts, shown, meshes, warnings },
            placements: Placements::default(),
            builder: FrameBuilder::default(),
            list: Arc::default(),
        }
    }

    /// Reads a file now, and not in the middle of a game.
    pub fn preload(&mut self, name: &str) {
        self.library.file(Symbol::new(name));
    }

    /// Takes what has been found wrong with the files since the last call. What is wrong is left out, and the rest is drawn.
    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.library.warnings)
    }

    /// Notes where things are, so that the next frames can lie between this tick and the last.
    pub fn before_tick(&mut self, simulation: &Simulation) {
        if !self.library.files.is_empty() {
            self.placements.remember(simulation);
        }
    }

    /// The frame that lies `fraction` of the way from the last tick but one to the last.
    ///
    /// A renderer on another thread can keep a clone of the `Arc`. If none is left by the next frame, its memory is used again.
    pub fn list(&mut self, simulation: &Simulation, fraction: f32) -> &Arc<ModelList> {
        self.list_from(simulation, fraction, |list| list.view)
    }

    /// Like [`list`](Self::list), seen from the place that `view` gives. That gets the list with the game's own view, and
    /// before its batches and shadows are in order.
    pub fn list_from(
        &mut self,
        simulation: &Simulation,
        fraction: f32,
        view: impl FnOnce(&ModelList) -> Viewpoint,
    ) -> &Arc<ModelList> {
        let Self { library, placements, builder, list } = self;
        let (world, frame) = (simulation.world(), Arc::make_mut(list));
        let (mut placing, had_overflowed) = (placements.begin(simulation, fraction), builder.has_overflowed);
        let rewind = |animator: &Animator| placing.rewound(animator);
        builder.begin(
            frame,
            world.query::<(&Model, &Animator)>().iter().map(|(model, animator)| (model, rewind(animator))),
        );

        type Parts<'a> = (
            Entity,
            &'a Model,
            Option<&'a Animator>,
            Option<&'a Morph>,
            Option<&'a Tint>,
            Option<&'a Opacity>,
        );
        for (entity, model, animator, morph, tint, opacity) in &mut world.query::<Parts<'_>>() {
            let Some((file, node)) = library.part(entity, model) else { continue };
            let mut tint = tint.map_or(Vec4::ONE, |tint| to_linear(tint.0.0));
            tint.w *= opacity.map_or(1.0, |opacity| opacity.0);
            let wearer = Wearer::new(entity, placing.matrix(entity), model.turn, tint, morph);
            match node.filter(|_| model.alone) {
                Some(node) => builder.add_node(file, node, wearer),
                None => {
                    let animator = animator.map(|animator| placing.rewound(animator));
                    builder.add_subtree(frame, &mut library.files[file], node, &wearer, animator.as_ref());
                }
            }
        }
        builder.add_waiting_nodes(frame, &mut library.files);
        if builder.has_overflowed && !had_overflowed {
            let cause = "a frame has more meshes or joints than can be drawn, so some are left out";
            library.warnings.push(Error::new(cause).into());
        }
        builder.set_scene(frame, simulation.resources(), placing.camera());
        frame.view = view(frame);
        builder.finish(frame);
        &self.list
    }

    /// The frame that was last listed.
    pub fn last_list(&self) -> &Arc<ModelList> {
        &self.list
    }
}

impl Library {
    fn file(&mut self, name: Symbol) -> Option<usize> {
        *self.places.entry(name).or_insert_with(|| match (self.open)(name.as_str()) {
            Ok(file) => {
                self.files.push(Art::read(file, &mut self.meshes, &mut self.warnings));
                Some(self.files.len() - 1)
            }
            Err(error) => {
                self.warnings.push(error.into());
                None
            }
        })
    }

    #[inline]
    fn part(&mut self, entity: Entity, model: &Model) -> Option<Part> {
        let names = (model.file, model.node);
        if let Some(&(_, part)) = self.shown.get(entity).filter(|(earlier, _)| *earlier == names) {
            return part;
        }
        let part = self.parts.get(&names).copied().unwrap_or_else(|| self.find(names));
        self.shown.insert(entity, (names, part));
        part
    }

    fn find(&mut self, names @ (file, node): (Symbol, Symbol)) -> Option<Part> {
        let file = Some(file).filter(|&name| name != Symbol::default()).and_then(|name| self.file(name));
        let part = file.and_then(|file| match node.as_str() {
            "" => Some((file, None)),
            name => self.files[file]
                .find(name)
                .map_err(|warning| self.warnings.push(warning))
                .ok()
                .map(|node| (file, Some(node))),
        });
        self.parts.insert(names, part);
        part
    }
}

impl fmt::Debug for Models {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Models").field("files", &self.library.places.keys()).finish_non_exhaustive()
    }
}
