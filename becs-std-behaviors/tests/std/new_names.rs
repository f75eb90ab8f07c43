//! A name that was added after the first release must yield to a user's.

use becs_core::{Data, Error, Phase, Registry, Role};
use serde::{Deserialize, Serialize};

/// The names that never yield. The list is closed.
const FIRST_RELEASE: &str = include_str!("first_release.txt");

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Theirs;

/// Registers something of a user's under a name. A part has no role.
fn take(mut registry: Registry, name: &str, role: Option<Role>) -> Result<(), Error> {
    match role {
        Some(Role::Component | Role::Resource) => registry.resource_without_fields::<Theirs>(name).map(drop),
        Some(Role::Event) => registry.event_without_fields::<Theirs>(name).map(drop),
        Some(Role::System) => registry.system(name, Phase::Commit, |_| ()).map(drop),
        Some(_) => registry.behavior(name, |(): ()| ()).map(drop),
        None => registry.add_parts("theirs.ron", &format!(r#"(maps: {{"{name}": ()}})"#)),
    }
}

fn faults(registry: &Registry) -> Vec<String> {
    let entries = registry.entries();
    let parts = registry.parts().map(|(_, root)| Data::of(root));
    let defaults = entries.iter().flat_map(|entry| registry.defaults(entry)).map(|(_, value)| Ok(value));
    let own_text = String::from_iter(parts.chain(defaults).map(|data| data.unwrap().to_string()));
    let is_used = |name: &str| {
        let mut words = own_text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        words.any(|word| word == name)
    };

    let names = entries.iter().map(|entry| (entry.name, Some(entry.role)));
    let names = names.chain(registry.parts().map(|(name, _)| (name.as_str(), None)));
    let new = names.filter(|(name, _)| !FIRST_RELEASE.split_whitespace().any(|old| old == *name));
    let fault = |(name, role)| match take(registry.clone(), name, role) {
        Err(_) => Some(format!("register `{name}` inside `Registry::yielding`")),
        Ok(()) => is_used(name).then(|| format!("a part or a default must call `{name}` by its full name")),
    };
    new.filter_map(fault).collect()
}

#[test]
fn every_new_name_yields_and_is_used_by_its_full_name() {
    let mut registry = becs_std_behaviors::registry();
    assert_eq!(faults(&registry), [""; 0]);

    registry.behavior("firm", |(): ()| ()).unwrap();
    let additions = |registry: &mut Registry| {
        registry.behavior("careless", |(): ()| ())?;
        registry.behavior("careful", |(): ()| ())?;
        registry.add_parts("new.ron", r#"(maps: {"both": (update: [careless(), {"std::careful": ()}])})"#)
    };
    registry.yielding("std", additions).unwrap();
    assert_eq!(
        faults(&registry),
        [
            "a part or a default must call `careless` by its full name",
            "register `firm` inside `Registry::yielding`"
        ]
    );
}
