//! `becs list`.

use std::io::Write;

use anyhow::Result;
use becs_core::{Data, Entry, Registry, Role, Table};

use crate::bundled::BundledScene;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// What to list
    #[arg(value_enum, default_value_t = Subject::Scenes)]
    subject: Subject,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Subject {
    /// The bundled scenes
    Scenes,
    /// Behaviors, conditions, scorers and finders, with their arguments and defaults
    Behaviors,
    /// Components, with their fields
    Components,
    /// Resources, with their fields
    Resources,
    /// Events that have a payload, with their fields
    Events,
    /// Ordinary systems, which run between the phases
    Systems,
    /// Ready-made maps, which a node can include
    Parts,
}

pub(super) fn execute(arguments: &Arguments, registry: &Registry, out: &mut impl Write) -> Result<()> {
    let rows: Vec<_> = match arguments.subject {
        Subject::Scenes => {
            BundledScene::all().iter().map(|scene| (scene.name(), scene.summary().to_owned())).collect()
        }
        Subject::Parts => {
            let parts = registry.parts().map(|(name, root)| Ok((name.as_str(), Data::of(root)?.to_string())));
            parts.collect::<Result<_>>()?
        }
        subject => {
            let wanted = registry.entries().into_iter().filter(|entry| subject_of(entry.role) == subject);
            wanted.map(|entry| (entry.name, describe(&entry, registry))).collect()
        }
    };
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    for (name, description) in rows {
        writeln!(out, "{}", format!("{name:width$}  {description}").trim_end())?;
    }
    Ok(())
}

fn subject_of(role: Role) -> Subject {
    match role {
        Role::Component => Subject::Components,
        Role::Resource => Subject::Resources,
        Role::Event => Subject::Events,
        Role::System => Subject::Systems,
        _ => Subject::Behaviors,
    }
}

fn describe(entry @ Entry { role, doc, members, .. }: &Entry, registry: &Registry) -> String {
    let is_function = role.is_function();
    let defaults = if is_function { registry.defaults(entry) } else { Table::default() };
    let with_default =
        |name: &String| defaults.get(name).map_or(name.clone(), |value| format!("{name}: {value}"));
    let members: Vec<_> = members.iter().map(with_default).collect();
    let role = if is_function { format!("{role:9}  ") } else { String::new() };
    let members = if members.is_empty() { String::new() } else { format!("({})", members.join(", ")) };
    format!("{role}{}", format!("{doc} {members}").trim())
}
