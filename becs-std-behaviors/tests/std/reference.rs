//! Writes the manual's reference from the registry.

use std::path::Path;

use becs_core::{Data, Entry, Registry, Role};
use serde_json::Value as Json;

const REWRITE: &str = "BECS_REWRITE_REFERENCE";

const PREFACE: &str = "\
# Reference

Every name that `becs-std-behaviors` registers. [Standard behaviors](standard-behaviors.md) has the conventions and
says how each type of argument is written, and [Maps](maps.md) has the functions that are built into `becs-core`.
In Rust, each type is at the crate's root, with an event's name in camel case, and each function is in `calls`.

Each argument or member is listed with its type and its default. A function's first argument can be written without
its name, if it is the only one given.

This page is written from the registry. To refresh it, run `BECS_REWRITE_REFERENCE=1 cargo test --workspace reference`.
";

const SECTIONS: [(&str, Role); 8] = [
    ("Components", Role::Component),
    ("Resources", Role::Resource),
    ("Events", Role::Event),
    ("Behaviors", Role::Behavior),
    ("Conditions", Role::Condition),
    ("Scorers", Role::Scorer),
    ("Finders", Role::Finder),
    ("Systems", Role::System),
];

#[test]
fn the_reference_is_current() {
    let (path, current) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference.md"), reference());
    if std::env::var_os(REWRITE).is_some() {
        std::fs::write(&path, &current).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    let difference = committed.lines().zip(current.lines()).find(|(old, new)| old != new);
    assert!(
        committed.lines().eq(current.lines()),
        "docs/reference.md is stale at {difference:?}. Scenes and saves rely on each name, each default and each \
         first argument, so only add to them. Set {REWRITE} to rewrite it."
    );
}

#[test]
fn it_calls_a_color_a_color_and_keeps_private_members_out() {
    let page = reference();
    assert!(page.contains("`color`** (color") && !page.contains("`color`** (text"));
    assert!(page.contains("`over`** (entity") && !page.contains("`next`**"));
}

fn reference() -> String {
    let (registry, built_in) = (becs_std_behaviors::registry(), Registry::new().entries());
    let schema = Schema(serde_json::from_str(&registry.schema()).unwrap());
    let mut entries = registry.entries();
    entries
        .retain(|entry| !built_in.iter().any(|other| (other.role, other.name) == (entry.role, entry.name)));
    assert!(entries.iter().all(|entry| SECTIONS.iter().any(|&(_, role)| role == entry.role)));

    let link = |title: &str| format!("[{title}](#{})", title.to_lowercase());
    let contents = SECTIONS.map(|(title, _)| link(title)).join(" · ");
    let mut page = format!("{PREFACE}\n{contents} · {}\n", link("Parts"));
    for (title, role) in SECTIONS {
        page += &format!("\n## {title}\n");
        for entry in entries.iter().filter(|entry| entry.role == role) {
            assert!(!entry.doc.is_empty(), "`{}` has no description", entry.name);
            page +=
                &format!("\n### `{}`\n\n{}.\n{}", entry.name, entry.doc, members(entry, &registry, &schema));
        }
    }
    page += "\n## Parts\n\nMaps that any node can include. [Combat and items](combat-and-items.md#ready-made-parts) says how.\n";
    for (name, part) in registry.parts() {
        page += &format!("\n### `{name}`\n\n```text\n{}\n```\n", Data::of(part).unwrap().to_ron());
    }
    page
}

/// A list of an entry's arguments or members, or what it is written as if it has none.
fn members(entry: &Entry, registry: &Registry, schema: &Schema) -> String {
    if entry.role == Role::System {
        return String::new();
    }
    let (written, defaults) = (schema.of(entry), registry.defaults(entry));
    let is_function = entry.role.is_function();
    if is_function {
        let described = entry.member_docs.iter().map(|(name, _)| name);
        assert!(described.eq(&entry.members), "an argument of `{}` has no description", entry.name);
    }
    if entry.member_docs.is_empty() {
        let is_value = !is_function && written.get("properties").is_none();
        return if is_value { format!("\nType: {}.\n", schema.type_name(written)) } else { String::new() };
    }
    // An event is read, so its defaults are of no interest.
    let has_defaults = entry.role != Role::Event;
    let lines = entry.member_docs.iter().map(|(name, doc)| {
        let kind = schema.type_name(&written["properties"][name]);
        let default = match defaults.get(name) {
            _ if !has_defaults => String::new(),
            Some(value) => format!(", `{value}`"),
            None => ", required".into(),
        };
        format!("- **`{name}`** ({kind}{default}): {doc}\n")
    });
    format!("\n{}", lines.collect::<String>())
}

/// The JSON Schema, which knows the type of every argument and member.
struct Schema(Json);

impl Schema {
    fn of(&self, entry: &Entry) -> &Json {
        let definitions = &self.0["$defs"];
        let all = match entry.role {
            Role::Component => &definitions["components"],
            Role::Resource => &definitions["resources"],
            Role::Event => &definitions["event"]["anyOf"][1],
            role => usual(&definitions[role.to_string()]),
        };
        usual(&all["properties"][entry.name])
    }

    fn type_name(&self, schema: &Json) -> String {
        let schema = usual(schema);
        // A color's definition has no name, so it is known as what a `Tint` is.
        let color = &usual(&self.0["$defs"]["components"]["properties"]["Tint"])["$ref"];
        if let Some(key) = schema["$ref"].as_str().and_then(|path| path.strip_prefix("#/$defs/")) {
            return match key {
                _ if schema["$ref"] == *color => "color".into(),
                "Vec2" | "Vec3" => "vector".into(),
                "Quat" => "quaternion".into(),
                "Ease" => "[ease](standard-behaviors.md#tweens)".into(),
                "writable_field" => "field".into(),
                _ if self.0["$defs"][key].get("description").is_some() => key.into(),
                _ => self.type_name(&self.0["$defs"][key]),
            };
        }
        if let Some(variants) = schema["enum"].as_array() {
            return Vec::from_iter(variants.iter().map(|name| format!("`{}`", name.as_str().unwrap())))
                .join(", ");
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("array") => format!("list of {}", self.type_name(&schema["items"])),
            Some("object") if schema.get("properties").is_some() => "record".into(),
            Some("object") => "table".into(),
            Some("string") => "text".into(),
            Some("boolean") => "bool".into(),
            other => other.unwrap_or("any").into(),
        }
    }
}

/// The first of several spellings.
fn usual(schema: &Json) -> &Json {
    schema.get("anyOf").map_or(schema, |spellings| usual(&spellings[0]))
}
