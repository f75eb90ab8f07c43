//! XML elements whose names and faults carry positions.

use std::sync::Arc;

use crate::base::error::Error;
use crate::base::text::{SourceFile, Span, shortened};
use crate::data::{Located, Name, Names};

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";
/// The XML parser copies all the namespaces in scope for each element that declares another.
const MAX_NAMESPACES: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: roxmltree::Node<'a, 'a>,
    source: &'a Arc<SourceFile>,
}

pub(super) fn parse(source: &Arc<SourceFile>) -> Result<roxmltree::Document<'_>, Error> {
    if let Some((at, _)) = source.text().match_indices("xmlns").nth(MAX_NAMESPACES) {
        let cause = format!("a chart can declare {MAX_NAMESPACES} namespaces");
        return Err(Error::new(cause).at(&source.span(at)));
    }
    roxmltree::Document::parse(source.text()).map_err(|error| {
        let at = error.pos();
        let cause = error.to_string().replace(&format!(" at {at}"), "");
        Error::new(cause).at(&source.span(source.offset_at(at.row as usize, at.col as usize)))
    })
}

impl<'a> Element<'a> {
    pub fn root(document: &'a roxmltree::Document<'a>, source: &'a Arc<SourceFile>) -> Self {
        Self { node: document.root_element(), source }
    }

    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn span(self) -> Span {
        self.source.span(self.offset())
    }

    pub fn offset(self) -> usize {
        self.node.range().start
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent_element().map(|node| Self { node, ..self })
    }

    /// Whether it is from another namespace, where editors keep their layout.
    pub fn is_foreign(self) -> bool {
        self.node.tag_name().namespace().is_some_and(|namespace| namespace != NAMESPACE)
    }

    pub fn all_children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(roxmltree::Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.all_children().filter(|child| !child.is_foreign())
    }

    fn attributes(self) -> impl Iterator<Item = roxmltree::Attribute<'a, 'a>> {
        self.node.attributes().filter(|attribute| attribute.namespace().is_none())
    }

    pub fn attribute(self, name: &str) -> Option<Name> {
        let attribute = self.attributes().find(|attribute| attribute.name() == name)?;
        let span = self.source.span(attribute.range_value().start);
        Some(Located::placed(attribute.value().trim().to_owned(), span))
    }

    pub fn required(self, name: &str) -> Result<Name, Error> {
        let written = self.attribute(name).filter(|value| !value.is_empty());
        written.ok_or_else(|| self.fault(&format!("needs `{name}`")))
    }

    /// The space-separated names in an attribute.
    pub fn names(self, name: &str) -> Names {
        let Some(attribute) = self.attributes().find(|attribute| attribute.name() == name) else {
            return Names::default();
        };
        let (list, start) = (attribute.value(), attribute.range_value().start);
        let locate = |word: &str| {
            let offset = word.as_ptr().addr() - list.as_ptr().addr();
            Located::placed(word.to_owned(), self.source.span(start + offset))
        };
        list.split_whitespace().map(locate).collect()
    }

    /// The value of an attribute that must be one of `choices`, the first of which is its default.
    pub fn choice(self, name: &str, choices: &[&'static str]) -> Result<&'static str, Error> {
        let Some(written) = self.attribute(name) else { return Ok(choices[0]) };
        let unknown = || Error::unknown(&format!("<{}> {name}", self.tag()), &written, choices);
        choices
            .iter()
            .copied()
            .find(|choice| written.value == *choice)
            .ok_or_else(|| unknown().at(&written.span))
    }

    /// Refuses the attributes that would otherwise be silently ignored.
    pub fn allow_only(self, allowed: &[&str]) -> Result<(), Error> {
        let Some(other) = self.attributes().find(|attribute| !allowed.contains(&attribute.name())) else {
            return Ok(());
        };
        let message = format!("<{}> does not support `{}`", self.tag(), shortened(other.name()));
        Err(Error::new(message).at(&self.source.span(other.range().start)))
    }

    /// An error that begins with the element's name.
    pub fn fault(self, complaint: &str) -> Error {
        Error::new(format!("<{}> {complaint}", shortened(self.tag()))).at(&self.span())
    }

    /// The error for an element that has no meaning inside `parent`.
    pub fn unsupported_in(self, parent: Self) -> Error {
        match self.tag() {
            "script" | "donedata" | "foreach" | "param" | "content" => {
                self.fault("is not supported: a chart has no statements, lists or event data")
            }
            _ => self.fault(&format!("is not supported in <{}>", parent.tag())),
        }
    }
}
