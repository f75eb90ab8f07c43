//! A page of Markdown, taken apart.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// A path in the repository.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[derive(Default)]
pub struct Page {
    pub path: &'static str,
    pub blocks: Vec<Block>,
    pub headings: Vec<String>,
    /// Where its links and images lead.
    pub links: Vec<String>,
}

pub struct Block {
    pub language: String,
    pub text: String,
    pub line: usize,
    /// The last heading above it.
    pub heading: String,
}

impl Block {
    /// The file that a comment on its first line names.
    pub fn file_name(&self) -> Option<&str> {
        self.text.lines().next()?.strip_prefix("// ").filter(|name| !name.contains(' '))
    }
}

impl Page {
    pub fn all() -> impl Iterator<Item = Self> {
        becs_manual::PAGES.iter().map(|path| Self::open(path))
    }

    pub fn open(path: &'static str) -> Self {
        Self::parse(path, &fs::read_to_string(in_repository(path)).unwrap())
    }

    pub fn parse(path: &'static str, markdown: &str) -> Self {
        let mut page = Self { path, ..Self::default() };
        let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
        while let Some((event, range)) = events.next() {
            let mut text_inside = || {
                let is_end =
                    |event: &Event| matches!(event, Event::End(TagEnd::CodeBlock | TagEnd::Heading(_)));
                let inside = events.by_ref().map(|(event, _)| event).take_while(|event| !is_end(event));
                String::from_iter(inside.filter_map(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => None,
                }))
            };
            let (language, text) = match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    (language.into_string(), text_inside())
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => (String::new(), text_inside()),
                Event::Code(line) if line.starts_with(r#"{"tick""#) => ("jsonl".into(), line.into_string()),
                Event::Start(Tag::Heading { .. }) => {
                    page.headings.push(text_inside());
                    continue;
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                    continue;
                }
                _ => continue,
            };
            let line = markdown[..range.start].matches('\n').count() + 1;
            let heading = page.headings.last().cloned().unwrap_or_default();
            page.blocks.push(Block { language, text, line, heading });
        }
        page
    }

    /// The first block in a language.
    #[track_caller]
    pub fn first(&self, language: &str) -> &str {
        &self.blocks.iter().find(|block| block.language == language).expect("the page has such a block").text
    }
}
