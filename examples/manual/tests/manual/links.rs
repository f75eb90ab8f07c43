//! Links within the repository lead somewhere.

use std::fs;
use std::path::Path;

use crate::assert_sound;
use crate::page::{Page, in_repository};

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let from = Path::new(page.path);
    let path = in_repository(if file.is_empty() { from.into() } else { from.with_file_name(file) });
    if fragment.is_empty() {
        return path.exists();
    }
    fs::read_to_string(path)
        .is_ok_and(|text| Page::parse("", &text).headings.iter().any(|heading| anchor(heading) == fragment))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut faults = Vec::new();
    for page in Page::all() {
        let broken = page.links.iter().filter(|link| !link.contains("://") && !leads_somewhere(&page, link));
        faults.extend(broken.map(|link| format!("{}: `{link}` leads nowhere", page.path)));
    }
    assert_sound(&faults);
}

#[test]
fn the_readme_links_to_every_page() {
    let links = Page::open("README.md").links;
    let is_missing = |path: &&&str| **path != "README.md" && !links.iter().any(|link| link == **path);
    let missing = becs_manual::PAGES.iter().filter(is_missing);
    assert_sound(&Vec::from_iter(missing.map(|path| format!("the README has no link to {path}"))));
}
