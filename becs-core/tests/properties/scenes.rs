//! Random scenes, as RON.

use crate::calls::Names;
use crate::dice::Dice;
use crate::expressions::DECLARE;
use crate::maps::{MapWriter, Outline, machine};

const PREAMBLE: &str = r#"tick_rate: 10, relations: {"squad": (), "cargo": (on_despawn: despawn)},
   
    events: ["ping", "pong", "pong.hard"],
    actions: {"jump": (overrides: "duck"), "duck": (), "lean": (kind: axis)},"#;

/// A scene that may use `names`, and adds its own to them. A `crowd` of that many runs a flat machine, and
/// one of an eighth as many comes from a prefab. With `overlaps`, maps are small and many, or wide.
pub fn scene(dice: &mut Dice, names: &mut Names, crowd: usize, overlaps: bool) -> String {
    let is_first = names.maps.is_empty();
    let own = if is_first { "a" } else { "b" };
    let part = Outline::new(dice, format!("{own}_part"), &format!("{own}p"), 2);
    let outline = |index| match (format!("{own}_map{index}"), overlaps) {
        (name, true) if index == 0 => Outline::wide(&mut dice.fork(), name, "n"),
        (name, true) => Outline::new(&mut dice.fork(), name, "n", 1),
        (name, false) => Outline::new(&mut dice.fork(), name, "n", 1 + dice.below(4)),
    };
    let count = if overlaps { 10 } else { 3 };
    let outlines: Vec<_> = (0..if is_first { count } else { 1 }).map(outline).collect();
    for outline in &outlines {
        names.maps.push(outline.name.clone());
        names.nodes.extend(outline.node_names().chain([outline.name.clone()]));
    }
    names.nodes.extend(part.node_names());
    let prefabs = [0, 1].map(|index| format!("{own}_prefab{index}"));
    let named = [0, 1].map(|index| format!("{own}_entity{index}"));
    names.prefabs.extend(prefabs.clone());
    names.entities.extend(named.clone());

    let maps = outlines.iter().map(|outline| (outline, Some(&part))).chain([(&part, None)]);
    let mut maps = Vec::from_iter(maps.map(|(outline, part)| {
        format!("{:?}: {}", outline.name, MapWriter { dice, names, outline, part }.write())
    }));
    let prefabs = prefabs.map(|name| format!("{name:?}: ({})", template(dice, names, overlaps)));
    let mut entities =
        Vec::from(named.map(|name| format!("(name: {name:?}, {})", template(dice, names, overlaps))));
    for _ in 0..=usize::from(is_first) {
        let (prefab, count) = (dice.pick(&names.prefabs), dice.pick(&[1, 2, 3, 3, 5, 11]));
        entities.push(format!("(prefab: {prefab:?}, count: {count})"));
    }
    if crowd > 0 {
        maps.push(format!(r#""machine": {}"#, machine(dice)));
        let parts = r#"components: {"Log": (), "Heat": ()}, set: {"Log.hash": random(0, 1000000)}"#;
        entities.push(format!(r#"({parts}, maps: "machine", count: {crowd})"#));
        entities.push(format!("(prefab: {:?}, count: {})", dice.pick(&names.prefabs), crowd / 8));
    }

    let [maps, prefabs, entities] = [&maps[..], &prefabs, &entities].map(|items| items.join(",\n        "));
    let preamble =
        if is_first { format!("seed: {}, {PREAMBLE}\n    {DECLARE}", dice.key()) } else { String::new() };
    format!(
        "(\n    {preamble}\n    maps: {{\n        {maps}}},\n    prefabs: {{\n        {prefabs}}},\n    \
         entities: [\n        {entities}],\n)"
    )
}

fn template(dice: &mut Dice, names: &Names, overlaps: bool) -> String {
    let (mut components, mut set) = (Vec::new(), Vec::new());
    let link = format!("entity({:?})", dice.pick(&names.entities));
    let parts = [
        (12, "Log", "hash", "random(0, 1000000)"),
        (5, "Level", "value", "random(0, 5)"),
        (2, "Heat", "value", "random(0, 1)"),
        (8, "Own", "n", "random(0, 3)"),
        (4, "Link", "to", &link),
    ];
    for (missing_once_in, component, field, value) in parts {
        if !dice.one_in(missing_once_in) {
            components.push(format!("{component:?}: ()"));
            set.push(format!(r#""{component}.{field}": {value}"#));
        }
    }
    if !dice.one_in(3) {
        components.push(format!(r#""Controller": {}"#, dice.pick(&["(player: 0)", "(player: 1)", "()"])));
    }
    let mut maps = Vec::new();
    for _ in 0..dice.pick(if overlaps { &[4, 8, 16] } else { &[0, 1, 1, 1, 1, 2, 2, 3][..] }) {
        maps.extend(Some(dice.pick(&names.maps)).filter(|map| !maps.contains(map)));
    }
    let with = maps.first().filter(|_| dice.one_in(4));
    let with =
        with.map(|map| format!(", with: {{{map:?}: [mix(k: {})]}}", dice.below(2))).unwrap_or_default();
    format!("components: {{{}}}, set: {{{}}}, maps: {maps:?}{with}", components.join(", "), set.join(", "))
}
