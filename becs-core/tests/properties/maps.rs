//! Random maps, as RON. A map's outline comes first, so that calls and handlers can name any node.

use becs_core::Rule;

use crate::calls::{ACTIONS, Aim, Calls, EVENTS, List, Names};
use crate::dice::Dice;

const RULES: [Rule; 9] = [
    Rule::States,
    Rule::States,
    Rule::Parallel,
    Rule::Parallel,
    Rule::Sequence,
    Rule::Fallback,
    Rule::Reflexes,
    Rule::Utility,
    Rule::Random,
];

#[derive(Default)]
struct Shape {
    name: Option<String>,
    parent: Option<usize>,
    rule: Option<Rule>,
    children: Vec<usize>,
    is_history: bool,
}

/// A map's nodes in written order.
pub struct Outline {
    pub name: String,
    shapes: Vec<Shape>,
}

impl Outline {
    /// Nodes are named `prefix` and a number, so maps with one prefix share names.
    pub fn new(dice: &mut Dice, name: String, prefix: &str, depth: usize) -> Self {
        let mut outline = Self { name, shapes: Vec::new() };
        outline.grow(dice, None, prefix, depth);
        outline
    }

    /// A `parallel` of up to eight regions, which is the root or one of its states.
    pub fn wide(dice: &mut Dice, name: String, prefix: &str) -> Self {
        let mut outline = Self { name, shapes: Vec::new() };
        let (root, is_nested) = (outline.add(None, None), dice.one_in(2));
        let top = if is_nested { outline.add(Some(root), Some(prefix)) } else { root };
        outline.shapes[root].rule = Some(Rule::States);
        outline.shapes[top].rule = Some(Rule::Parallel);
        for _ in 0..4 + dice.below(5) {
            let region = outline.add(Some(top), Some(prefix));
            outline.shapes[region].rule = Some(dice.pick(&RULES));
            (0..2 + dice.below(2)).for_each(|_| outline.grow(dice, Some(region), prefix, 1));
        }
        if is_nested {
            outline.grow(dice, Some(root), prefix, 0);
        }
        outline
    }

    fn grow(&mut self, dice: &mut Dice, parent: Option<usize>, prefix: &str, depth: usize) {
        let id = self.add(parent, (parent.is_some() && !dice.one_in(8)).then_some(prefix));
        if depth == 0 || id > 14 || dice.one_in(if parent.is_some() { 2 } else { 10 }) {
            return;
        }
        let rule = dice.pick(&RULES);
        self.shapes[id].rule = Some(rule);
        for _ in 0..dice.pick(&[1, 2, 2, 3, 3, 4]) {
            self.grow(dice, Some(id), prefix, depth - 1);
        }
        if matches!(rule, Rule::States | Rule::Parallel) && dice.one_in(3) {
            let history = self.add(Some(id), Some(prefix));
            self.shapes[history].is_history = true;
        }
    }

    fn add(&mut self, parent: Option<usize>, prefix: Option<&str>) -> usize {
        let id = self.shapes.len();
        let name = prefix.map(|prefix| format!("{prefix}{id}"));
        self.shapes.push(Shape { name, parent, ..Shape::default() });
        parent.into_iter().for_each(|parent| self.shapes[parent].children.push(id));
        id
    }

    pub fn node_names(&self) -> impl Iterator<Item = String> {
        self.shapes.iter().filter_map(|shape| shape.name.clone())
    }

    fn lineage(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.shapes[id].parent)
    }

    fn named_within(&self, top: usize) -> impl Iterator<Item = usize> {
        let is_within = move |&id: &usize| self.lineage(id).any(|above| above == top);
        (0..self.shapes.len()).filter(is_within).filter(|&id| self.shapes[id].name.is_some())
    }

    fn can_coexist(&self, one: usize, other: usize) -> bool {
        let fork = self.lineage(one).find(|&above| self.lineage(other).any(|id| id == above));
        fork.is_some_and(|fork| {
            fork != one && fork != other && self.shapes[fork].rule == Some(Rule::Parallel)
        })
    }

    /// One of `among`, or two that can be active together.
    fn destinations(&self, dice: &mut Dice, among: &[usize]) -> Option<String> {
        let first = *among.get(dice.below(among.len()))?;
        let mut others: Vec<_> = among.iter().copied().filter(|&id| self.can_coexist(first, id)).collect();
        others.retain(|_| dice.one_in(2));
        let second = others.get(dice.below(others.len())).copied();
        let names = second.into_iter().chain([first]).filter_map(|id| self.shapes[id].name.as_ref());
        Some(format!("{:?}", Vec::from_iter(names)))
    }
}

pub struct MapWriter<'a> {
    pub dice: &'a mut Dice,
    pub names: &'a Names,
    pub outline: &'a Outline,
    /// A map that may be included, once.
    pub part: Option<&'a Outline>,
}

impl MapWriter<'_> {
    /// Every root calls `mix`, so that there is something to override.
    pub fn write(mut self) -> String {
        self.node(0, Aim::None)
    }

    fn is_part(&self) -> bool {
        !self.names.maps.contains(&self.outline.name)
    }

    fn calls(&mut self, aim: Aim) -> Calls<'_> {
        Calls { dice: self.dice, names: self.names, aim }
    }

    fn list(&mut self, aim: Aim, list: List, lengths: &[usize]) -> Vec<String> {
        (0..self.dice.pick(lengths)).map(|_| self.calls(aim).behavior(list)).collect()
    }

    fn node(&mut self, id: usize, mut aim: Aim) -> String {
        let shape = &self.outline.shapes[id];
        let mut keys = Vec::from_iter(shape.name.as_ref().map(|name| format!("name: {name:?}")));
        if shape.is_history {
            keys.push(format!("history: {}", self.dice.pick(&["shallow", "deep"])));
            keys.extend(shape.parent.and_then(|parent| self.initial(parent, false)));
            keys.extend(self.on_initial());
            return format!("({})", keys.join(", "));
        }
        let parent_rule = shape.parent.and_then(|parent| self.outline.shapes[parent].rule);
        let is_choice = matches!(parent_rule, Some(Rule::Reflexes | Rule::Utility));
        if self.dice.one_in(if is_choice { 2 } else { 5 }) {
            keys.push(format!("target: {}", self.calls(aim).finder()));
            // The node that includes a part would get the `each` of its root.
            aim = if (id > 0 || !self.is_part()) && self.dice.one_in(4) { Aim::Each } else { Aim::One };
            keys.extend((aim == Aim::Each).then(|| "each: true".into()));
        }
        if self.dice.one_in(if is_choice { 2 } else { 5 }) {
            keys.push(format!("when: {}", self.calls(aim).condition()));
        }
        self.settings(id, parent_rule, aim, &mut keys);
        self.include(id, aim, &mut keys);
        self.lists(id, aim, &mut keys);

        let indent = "    ".repeat(1 + self.outline.lineage(id).count());
        if let Some(rule) = shape.rule {
            let children = shape.children.iter().map(|&child| self.node(child, aim));
            let children = Vec::from_iter(children).join(&format!(",\n{indent}    "));
            keys.push(format!("{}: [\n{indent}    {children}]", rule.name()));
        }
        format!("({})", keys.join(&format!(",\n{indent} ")))
    }

    fn initial(&mut self, owner: usize, may_be_history: bool) -> Option<String> {
        let is_allowed = |&id: &usize| id != owner && (may_be_history || !self.outline.shapes[id].is_history);
        let below: Vec<_> = self.outline.named_within(owner).filter(is_allowed).collect();
        let names = self.outline.destinations(self.dice, &below).filter(|_| self.dice.one_in(3))?;
        Some(format!("initial: {names}"))
    }

    fn on_initial(&mut self) -> Option<String> {
        self.dice.one_in(3).then(|| format!("on_initial: [why(k: {})]", self.dice.key()))
    }

    fn settings(&mut self, id: usize, parent_rule: Option<Rule>, aim: Aim, keys: &mut Vec<String>) {
        let rule = self.outline.shapes[id].rule;
        let is_choice = matches!(parent_rule, Some(Rule::Reflexes | Rule::Utility));
        let chooses = matches!(rule, Some(Rule::Reflexes | Rule::Utility | Rule::Parallel));
        let seconds = ["0.1", "0.2", "0.3", "0.5", r#"expr("Level.value / 10")"#];
        let counts = ["1", "2", "3", r#"expr("Level.value % 3")"#];
        let options: [(bool, usize, &str, &[&str]); 14] = [
            (true, 8, "times", &counts),
            (true, 8, "retry", &counts),
            (parent_rule == Some(Rule::Random), 2, "weight", &["0", "0.5", "3", r#"field("Own.n")"#]),
            (true, 4, "repeat", &["true"]),
            (id == 0, 2, "group", &[r#""play""#, r#""menu""#]),
            (parent_rule == Some(Rule::States), 6, "final", &["true"]),
            (is_choice, 5, "interruptible", &["false"]),
            (is_choice, 4, "hold_for", &seconds),
            (is_choice, 3, "cooldown", &seconds),
            (parent_rule == Some(Rule::Utility), 3, "weight", &["0", "0.5", "1.25", "2"]),
            (rule == Some(Rule::Utility), 2, "inertia", &["0", "0.5", "1", "2"]),
            (rule == Some(Rule::Parallel), 4, "any", &["true"]),
            (chooses, 3, "every", &seconds),
            (matches!(rule, Some(Rule::States | Rule::Parallel)), 3, "history", &["shallow", "deep"]),
        ];
        for (applies, rarity, key, values) in options {
            // `repeat` leaves no end to count.
            let is_endless = key == "repeat"
                && keys.iter().any(|given| given.starts_with("times") || given.starts_with("retry"));
            if applies && !is_endless && self.dice.one_in(rarity) {
                keys.push(format!("{key}: {}", self.dice.pick(values)));
            }
        }
        if rule == Some(Rule::States) {
            keys.extend(self.initial(id, true));
            keys.extend(self.on_initial());
        }
        if parent_rule == Some(Rule::Utility) {
            let factors = Vec::from_iter((0..self.dice.below(4)).map(|_| self.calls(aim).consideration()));
            keys.push(format!("consider: [{}]", factors.join(", ")));
        }
    }

    fn include(&mut self, id: usize, aim: Aim, keys: &mut Vec<String>) {
        let rule = self.outline.shapes[id].rule;
        // Under `each`, the part's calls might not be allowed.
        let fits = |part: &&Outline| aim != Aim::Each && (rule.is_none() || rule == part.shapes[0].rule);
        if let Some(part) = self.part.filter(fits).filter(|_| id > 0 && self.dice.one_in(8)) {
            self.part = None;
            keys.push(format!("include: {:?}", part.name));
            if self.dice.one_in(2) {
                keys.push(format!(r#"with: {{"": [mix(k: {})]}}"#, self.dice.key()));
            }
        }
    }

    fn lists(&mut self, id: usize, aim: Aim, keys: &mut Vec<String>) {
        let key = self.dice.key();
        let mut enter = self.list(aim, List::Once, &[0, 1, 1, 2]);
        let mut exit = self.list(aim, List::Once, &[0, 1, 1, 2]);
        let mut update = self.list(aim, List::PerTick, &[0, 0, 1, 2, 3]);
        let late_update = self.list(aim, List::PerTick, &[0, 0, 0, 1, 2]);
        // Not on every node, since one without calls may take a shorter path.
        if self.dice.one_in(2) {
            enter.push(format!("open(k: {key})"));
            exit.push(format!("close(k: {key})"));
        }
        update.extend((id == 0).then(|| format!("mix(k: {key})")));
        let draw = Vec::from_iter(self.dice.one_in(4).then(|| format!("paint(k: {key})")));
        let on = Vec::from_iter((0..self.dice.pick(&[0, 0, 1, 1, 2, 3])).map(|_| self.handler(id, aim)));
        let names = ["enter", "update", "late_update", "exit", "draw", "on"];
        for (name, items) in names.iter().zip([enter, update, late_update, exit, draw, on]) {
            keys.extend((!items.is_empty()).then(|| format!("{name}: [{}]", items.join(", "))));
        }
    }

    fn trigger(&mut self) -> Option<String> {
        let dice = &mut *self.dice;
        Some(match dice.below(14) {
            0..=2 => format!("event: {:?}", dice.pick(&EVENTS)),
            3 => format!("event: {}", dice.pick(&[r#""*""#, r#"["ping", "hit"]"#])),
            4 | 5 => {
                let edge = dice.pick(&["started", "held", "ended", "changed"]);
                format!("{edge}: {:?}, consume: {}", dice.pick(&ACTIONS), dice.one_in(3))
            }
            6 => format!(
                "changed: {:?}",
                dice.pick(&["Level", "Level.value", "Heat", "Link", "Log", "Own", "Own.n"])
            ),
            7 if dice.one_in(2) => {
                let time = [r#"expr("Own.n / 5")"#, "random(0, 0.4)", r#"expr("target.Level.value / 10")"#];
                format!("{}: {}", dice.pick(&["after", "every"]), dice.pick(&time))
            }
            7 | 8 => format!("{}: {}", dice.pick(&["after", "every"]), dice.seconds()),
            9..=11 => {
                let node = if dice.one_in(2) { "self".into() } else { dice.pick(&self.names.nodes) };
                format!("{}: {node:?}", dice.pick(&["done", "done", "failed"]))
            }
            _ => return None,
        })
    }

    fn handler(&mut self, id: usize, aim: Aim) -> String {
        let mut keys = Vec::from_iter(self.trigger());
        let is_eager = keys.is_empty() && self.dice.one_in(4);
        if keys.is_empty() || self.dice.one_in(3) {
            keys.push(format!("when: {}", self.calls(aim).condition()));
        }
        keys.extend(self.dice.one_in(8).then(|| "last: true".into()));
        keys.extend(is_eager.then(|| "eager: true".into()));
        keys.push(format!("do: [{}]", self.list(aim, List::Handler, &[0, 1, 1, 2]).join(", ")));
        if !self.dice.one_in(3) {
            let near = self.outline.lineage(id).nth(self.dice.below(3)).unwrap_or(0);
            let among: Vec<_> = self.outline.named_within(near).collect();
            match self.outline.destinations(self.dice, &among) {
                // An included map's root has another name.
                _ if !self.is_part() && self.dice.one_in(15) => {
                    keys.push(format!("to: {:?}", self.outline.name));
                }
                to => keys.extend(to.map(|to| format!("to: {to}"))),
            }
            keys.extend(self.dice.one_in(5).then(|| "reenter: true".into()));
        }
        format!("({})", keys.join(", "))
    }
}

/// A flat machine of plain calls and timers, short and long: what the executor's fastest paths are for.
pub fn machine(dice: &mut Dice) -> String {
    let plain = |dice: &mut Dice| {
        let calls = (0..dice.below(4)).map(|_| match dice.below(8) {
            0 => r#"gain(to: "Heat.value", from: 0.1)"#.into(),
            1 => r#"calc("Heat.value = sin(Heat.value + time)")"#.into(),
            _ => format!("{}(k: {})", dice.pick(&["mix", "mix", "warm"]), dice.key()),
        });
        Vec::from_iter(calls).join(", ")
    };
    let triggers =
        ["after: 0.3", "after: 3.2", "after: 3.3", "after: 3.4", "after: 5", "every: 3.5", "every: 0.7"];
    let handler = |dice: &mut Dice| {
        let (key, to) = (dice.key(), format!("to: \"n{}\"", 1 + dice.below(4)));
        match dice.below(8) {
            0 => format!(r#"(event: "ping", when: luck(k: {key}), {to})"#),
            1 => format!("(when: all(odd(k: {key}), odd(k: {}), luck(k: {key})), {to})", dice.key()),
            2 => format!("({}, do: [why(k: {key})])", dice.pick(&triggers)),
            3 => format!("({}, {to})", dice.pick(&triggers)),
            _ => format!("({}, when: luck(k: {key}), {to})", dice.pick(&triggers)),
        }
    };
    let states = [1, 2, 3, 4].map(|index| {
        let (update, late, on) = (plain(dice), plain(dice), [(); 3].map(|()| handler(dice)).join(", "));
        format!("(name: \"n{index}\", update: [{update}], late_update: [{late}], on: [{on}])")
    });
    format!(r#"(group: "play", update: [mix(k: 1)], states: [{}])"#, states.join(",\n            "))
}
