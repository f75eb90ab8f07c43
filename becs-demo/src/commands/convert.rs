//! `becs convert`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use becs_core::{Data, Limits, ModelFile, Options, Registry, Scene, Table, Template};

use crate::console;
use crate::files::{self, Taken};
use crate::source::{self, Source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file, or the name of a bundled scene. What it includes is merged in, and a glTF or GLB gets its models too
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
    let (source, mut own_files) = (Source::on_disk(from, &[]), Vec::new());
    let scene = source.open(&registry, limits, |file| own_files.push(file.to_owned()))?;
    let models = source.model_finder(limits).open_all(&scene, &registry);
    own_files.extend(models.iter().flat_map(ModelFile::paths).cloned());
    // The model keeps all that it has, so it may be written over.
    let is_target = |file: &PathBuf| into.as_ref().is_some_and(|model| files::is_same(file, model));
    own_files.retain(|file| !is_target(file));
    Taken::scene(own_files).check_writable(to)?;

    // It is checked first, while errors still point into the file that its author knows.
    let is_included =
        |model: &ModelFile| model.paths().first().is_some_and(is_target) && has_nodes_of(&scene, model);
    let foreign = into.as_ref().filter(|_| !models.iter().any(is_included));
    match foreign {
        Some(model) => source::load(
            &among_nodes(scene.clone(), Scene::open(model, &registry, limits)?),
            registry.clone(),
            options,
        )?,
        None => source::load(&scene, registry.clone(), options)?,
    };
    let takes_models = foreign.is_none() && files::holds_models(to);
    files::write_if_it_loads(to, &registry, |draft| match foreign {
        Some(model) => scene.write_into(model, draft, &registry, limits),
        None => files::write_scene(draft, &scene, &models, &registry),
    })?;
    for model in models.iter().filter(|model| !takes_models && !model.paths().is_empty()) {
        if !to.with_file_name(model.name()).exists() {
            console::note(format_args!(
                "its meshes are in `{}`, which must be beside it to be drawn",
                model.name()
            ));
        }
    }
    Ok(())
}

/// Whether some entity is one of the model's nodes.
fn has_nodes_of(scene: &Scene, model: &ModelFile) -> bool {
    let shown = scene
        .entities
        .iter()
        .filter(|entity| entity.model.is_none())
        .filter_map(|entity| entity.components.get("std::Model"));
    let mut files = shown
        .filter_map(|component| component.parse::<Table<Data>>().ok()?.get("file")?.parse::<String>().ok());
    files.any(|file| file == model.name())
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
