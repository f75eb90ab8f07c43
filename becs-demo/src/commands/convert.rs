//! `becs convert`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use becs_core::{Limits, Options, Registry, Scene, Template};

use crate::files::{self, Taken};
use crate::source;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file, or the name of a bundled scene. What it includes is merged in
    #[arg(value_name = "IN")]
    from: PathBuf,
    /// The file to write. Its extension gives the format
    #[arg(value_name = "OUT")]
    to: PathBuf,
    /// Write this glTF or GLB model with the scene added to it
    #[arg(long, value_name = "MODEL")]
    into: Option<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments, registry: Registry) -> Result<()> {
    let Arguments { from, to, into } = arguments;
    let (options, limits) = (Options::default(), &Limits::default());
    let mut own_files = Vec::new();
    let scene = source::open(from, &[], &registry, limits, |file| own_files.push(file.to_owned()))?;
    // The model keeps all that it has, so it may be written over.
    own_files.retain(|file| !into.as_ref().is_some_and(|model| files::is_same(file, model)));
    Taken::scene(own_files).check_writable(to)?;
    // It is checked first, while errors still point into the file that its author knows.
    match into {
        None => {
            source::load(&scene, registry.clone(), options)?;
            files::write_if_it_loads(to, &registry, |draft| scene.write(draft, &registry))
        }
        Some(model) => {
            let joined = among_nodes(scene.clone(), Scene::open(model, &registry, limits)?);
            source::load(&joined, registry.clone(), options)?;
            files::write_if_it_loads(to, &registry, |draft| scene.write_into(model, draft, &registry, limits))
        }
    }
}

/// The scene with what it may rely on in a model: the nodes' names, and the components that place them.
fn among_nodes(mut scene: Scene, model: Scene) -> Scene {
    let mut nodes: BTreeMap<_, _> =
        model.entities.iter().filter_map(|node| Some((node.name.as_ref()?.as_str(), node))).collect();
    for entity in &mut scene.entities {
        let Some(node) = entity.name.as_ref().and_then(|name| nodes.remove(name.as_str())) else { continue };
        for (name, value) in node.components.iter().filter(|_| node.prefab.is_none()) {
            if entity.components.get(name).is_none() {
                entity.components.insert(name.clone(), value.clone());
            }
        }
    }
    scene.entities.extend(nodes.into_keys().map(|name| {
        let mut stand_in = Template::default();
        stand_in.name = Some(name.into());
        stand_in.into()
    }));
    scene
}
