//! Maps drawn as diagrams.
//!
//! Every node is a box, framed together with its children. Transitions are solid arrows; the moves that a
//! rule makes by itself are dashed.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};

use super::{Call, Handler, History, Node, Rule};
use crate::data::Located;

/// A language for diagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Diagram {
    /// Graphviz's DOT.
    Dot,
    /// A Mermaid flowchart.
    Mermaid,
}

impl Node {
    /// Draws the map under this root.
    ///
    /// Includes must be expanded, and `to` and `initial` must be full paths, such as `alive/chase`. A
    /// transition to anything else is listed in its node's box instead of being drawn.
    pub fn diagram(&self, map_name: &str, language: Diagram) -> String {
        let mut drawing =
            Drawing { language, map_name, ids: HashMap::new(), text: String::new(), arrows: Vec::new() };
        drawing.number(self, "");
        // Writing to a string cannot fail.
        let _ = drawing.draw(self);
        drawing.text
    }
}

struct Drawing<'a> {
    language: Diagram,
    map_name: &'a str,
    /// Boxes are numbered by path, so that no user's text is ever an identifier.
    ids: HashMap<String, usize>,
    text: String,
    arrows: Vec<Arrow>,
}

struct Arrow {
    from: usize,
    to: usize,
    label: String,
    dashed: bool,
}

impl Drawing<'_> {
    fn number(&mut self, node: &Node, path: &str) {
        let next = self.ids.len();
        self.ids.entry(path.to_owned()).or_insert(next);
        for (child, path) in children(node, path) {
            self.number(child, &path);
        }
    }

    fn draw(&mut self, root: &Node) -> fmt::Result {
        let (header, footer) = match self.language {
            Diagram::Dot => ("digraph {\n    node [shape=box, style=rounded]\n", "}\n"),
            Diagram::Mermaid => ("flowchart TD\n", ""),
        };
        self.text += header;
        self.draw_node(root, "", 4)?;
        for Arrow { from, to, label, dashed } in &self.arrows {
            let label = self.language.escape(label);
            match self.language {
                Diagram::Dot => {
                    let style = if *dashed { ", style=dashed" } else { "" };
                    writeln!(self.text, "    n{from} -> n{to} [label=\"{label}\"{style}]")?;
                }
                Diagram::Mermaid => {
                    let line = if *dashed { "-.->" } else { "-->" };
                    writeln!(self.text, "    n{from} {line}|\"{label}\"| n{to}")?;
                }
            }
        }
        self.text.write_str(footer)
    }

    fn draw_node(&mut self, node: &Node, path: &str, indent: usize) -> fmt::Result {
        let id = self.ids[path];
        let name = path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(self.map_name);
        let mut lines = describe(node, name);
        for handler in &node.on {
            let targets = handler.to.iter().map(|to| self.ids.get(to.as_str()).copied());
            let label = describe_handler(handler);
            match targets.collect::<Option<Vec<_>>>() {
                Some(targets) if targets.is_empty() => lines.push(format!("on {label}")),
                Some(targets) => {
                    let arrow = |to| Arrow { from: id, to, label: label.clone(), dashed: false };
                    self.arrows.extend(targets.into_iter().map(arrow));
                }
                None => lines.push(format!("on {label} to {}", joined(handler.to.iter(), ", "))),
            }
        }
        let children = children(node, path);
        self.add_rule_arrows(node, id, &children);
        if children.is_empty() {
            return self.draw_box(id, &lines, indent);
        }

        let (open, close) = match self.language {
            Diagram::Dot => (format!("subgraph cluster_{id} {{"), "}"),
            Diagram::Mermaid => (format!("subgraph frame{id} [\" \"]"), "end"),
        };
        writeln!(self.text, "{:indent$}{open}", "")?;
        self.draw_box(id, &lines, indent + 4)?;
        for (child, path) in &children {
            self.draw_node(child, path, indent + 4)?;
        }
        writeln!(self.text, "{:indent$}{close}", "")
    }

    fn draw_box(&mut self, id: usize, lines: &[String], indent: usize) -> fmt::Result {
        let lines = lines.iter().map(|line| self.language.escape(line));
        match self.language {
            Diagram::Dot => {
                writeln!(self.text, "{:indent$}n{id} [label=\"{}\\l\"]", "", joined(lines, "\\l"))
            }
            Diagram::Mermaid => writeln!(self.text, "{:indent$}n{id}(\"{}\")", "", joined(lines, "<br>")),
        }
    }

    fn add_rule_arrows(&mut self, node: &Node, id: usize, children: &[(&Node, String)]) {
        let is_history = |node: &Node| node.history.is_some() && node.children().is_none();
        let turns: Vec<_> =
            children.iter().filter(|(child, _)| !is_history(child)).map(|(_, path)| self.ids[path]).collect();
        let mut arrow = |from, to, label: &str| {
            self.arrows.push(Arrow { from, to, label: label.to_owned(), dashed: true });
        };
        for &to in node.initial.iter().filter_map(|path| self.ids.get(path.as_str())) {
            arrow(id, to, "initial");
        }
        let (Some((rule, _)), Some(&first)) = (node.children(), turns.first()) else { return };
        match rule {
            Rule::States if node.initial.is_empty() => arrow(id, first, "initial"),
            Rule::Sequence | Rule::Fallback => {
                arrow(id, first, "first");
                for pair in turns.windows(2) {
                    arrow(pair[0], pair[1], if rule == Rule::Sequence { "done" } else { "failed" });
                }
            }
            Rule::Reflexes => {
                for (rank, &to) in (1..).zip(&turns) {
                    arrow(id, to, &format!("priority {rank}"));
                }
            }
            Rule::Random => turns.iter().for_each(|&to| arrow(id, to, "by chance")),
            Rule::States | Rule::Parallel | Rule::Utility => {}
        }
    }
}

/// A node's children with their paths.
fn children<'a>(node: &'a Node, path: &str) -> Vec<(&'a Node, String)> {
    let Some((_, children)) = node.children() else { return Vec::new() };
    let separator = if path.is_empty() { "" } else { "/" };
    let with_path = |(index, child): (usize, &'a Located<Node>)| match &child.name {
        Some(name) => (&child.value, format!("{path}{separator}{name}")),
        None => (&child.value, format!("{path}{separator}#{index}")),
    };
    children.iter().enumerate().map(with_path).collect()
}

/// The lines in a node's box.
fn describe(node: &Node, name: &str) -> Vec<String> {
    let flags = [
        ("any", node.any),
        ("each", node.each),
        ("repeat", node.repeat),
        ("final", node.is_final),
        ("uninterruptible", node.interruptible == Some(false)),
        ("shallow history", node.history == Some(History::Shallow)),
        ("deep history", node.history == Some(History::Deep)),
    ];
    let rule = node.children().map(|(rule, _)| rule.name());
    let traits =
        joined(rule.into_iter().chain(flags.iter().filter(|(_, set)| *set).map(|(flag, _)| *flag)), ", ");
    let title = if traits.is_empty() { name.to_owned() } else { format!("{name} ({traits})") };

    let calls = |calls: &[Call]| joined(calls, ", ");
    let details = [
        ("target", joined(&node.target, "")),
        ("when", joined(&node.when, "")),
        ("every", joined(&node.every, "")),
        ("hold_for", joined(&node.hold_for, "")),
        ("cooldown", joined(&node.cooldown, "")),
        ("weight", joined(&node.weight, "")),
        ("times", joined(&node.times, "")),
        ("retry", joined(&node.retry, "")),
        ("consider", joined(node.consider.iter().map(|factor| &factor.input), ", ")),
        ("enter", calls(&node.enter)),
        ("on_initial", calls(&node.on_initial)),
        ("update", calls(&node.update)),
        ("late_update", calls(&node.late_update)),
        ("exit", calls(&node.exit)),
        ("draw", calls(&node.draw)),
    ];
    let written = details.into_iter().filter(|(_, text)| !text.is_empty());
    std::iter::once(title).chain(written.map(|(key, text)| format!("{key}: {text}"))).collect()
}

/// The statechart convention: `trigger [condition] / calls`.
fn describe_handler(handler: &Handler) -> String {
    let parts = [
        ("", joined(handler.event.iter(), ", "), ""),
        ("started ", joined(&handler.started, ""), ""),
        ("held ", joined(&handler.held, ""), ""),
        ("ended ", joined(&handler.ended, ""), ""),
        ("changed ", joined(&handler.changed, ""), ""),
        ("after ", joined(&handler.after, ""), " s"),
        ("every ", joined(&handler.every, ""), " s"),
        ("done ", joined(&handler.done, ""), ""),
        ("failed ", joined(&handler.failed, ""), ""),
        ("[", joined(&handler.when, ""), "]"),
        ("/ ", joined(&handler.calls, ", "), ""),
    ];
    let written = parts.into_iter().filter(|(_, text, _)| !text.is_empty());
    let label = joined(written.map(|(before, text, after)| format!("{before}{text}{after}")), " ");
    if label.is_empty() { "always".to_owned() } else { label }
}

/// A handler as a diagram labels it: `trigger [condition] / calls`.
impl Display for Handler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&describe_handler(self))
    }
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Diagram {
    /// `text` as it must be written between double quotes.
    fn escape(self, text: &str) -> String {
        let mut out = String::new();
        for (at, c) in text.char_indices() {
            match (self, c) {
                _ if c.is_control() => out += &self.escape(&c.escape_default().to_string()),
                (Self::Dot, '"' | '\\') => out.extend(['\\', c]),
                (Self::Dot, '&') => out += "&amp;",
                (Self::Mermaid, _) if !is_inert_in_mermaid(&text[..at], c, &text[at + c.len_utf8()..]) => {
                    out += &format!("#{};", u32::from(c));
                }
                _ => out.push(c),
            }
        }
        out
    }
}

/// Mermaid finds HTML, Markdown, icons and even statements inside quotes, so only what is known to be
/// harmless is left as it is.
fn is_inert_in_mermaid(before: &str, c: char, after: &str) -> bool {
    match c {
        ',' | '(' | ')' | '/' | '=' => true,
        ' ' => !before.ends_with("direction"),
        ':' => after.starts_with(' '),
        '_' | '.' | '-' => {
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        }
        _ => c.is_alphanumeric(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Data;

    fn dog() -> Node {
        let ron = r#"(states: [
            (name: "alive", on: [(event: "hit", when: weak(), to: "dead"), (every: 2, do: [pant()])],
             sequence: [(target: nearest(), update: [approach(speed: 4)]), ()]),
            (name: "dead", final: true),
        ])"#;
        Data::from_ron(ron).unwrap().parse().unwrap()
    }

    #[test]
    fn dot_shows_nesting_calls_and_transitions() {
        let expected = r##"digraph {
    node [shape=box, style=rounded]
    subgraph cluster_0 {
        n0 [label="dog (states)\l"]
        subgraph cluster_1 {
            n1 [label="alive (sequence)\lon every 2 s / pant()\l"]
            n2 [label="#0\ltarget: nearest()\lupdate: approach(speed: 4)\l"]
            n3 [label="#1\l"]
        }
        n4 [label="dead (final)\l"]
    }
    n0 -> n1 [label="initial", style=dashed]
    n1 -> n4 [label="hit [weak()]"]
    n1 -> n2 [label="first", style=dashed]
    n2 -> n3 [label="done", style=dashed]
}
"##;
        assert_eq!(dog().diagram("dog", Diagram::Dot), expected);
    }

    #[test]
    fn mermaid_shows_the_same() {
        let expected = r##"flowchart TD
    subgraph frame0 [" "]
        n0("dog (states)")
        subgraph frame1 [" "]
            n1("alive (sequence)<br>on every 2 s / pant()")
            n2("#35;0<br>target: nearest()<br>update: approach(speed: 4)")
            n3("#35;1")
        end
        n4("dead (final)")
    end
    n0 -.->|"initial"| n1
    n1 -->|"hit #91;weak()#93;"| n4
    n1 -.->|"first"| n2
    n2 -.->|"done"| n3
"##;
        assert_eq!(dog().diagram("dog", Diagram::Mermaid), expected);
    }

    #[test]
    fn text_stays_text() {
        let text = "é\"\\N<b>&\n_a_b";
        assert_eq!(Diagram::Dot.escape(text), r#"é\"\\N<b>&amp;\\n_a_b"#);
        assert_eq!(Diagram::Mermaid.escape(text), "é#34;#92;N#60;b#62;#38;#92;n#95;a_b");
    }
}
