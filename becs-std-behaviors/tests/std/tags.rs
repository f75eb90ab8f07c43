//! Tags.

use becs_std_behaviors::{Tag, Tags};

use crate::support::{assert_refused, get, leaves, load_warned, play, solo};

fn spelt(tags: Tags) -> Vec<&'static str> {
    tags.iter().map(|tag| tag.symbol().as_str()).collect()
}

#[test]
fn tags_are_asked_about_and_changed_on_self_and_on_the_target() {
    let game = play(
        r#"(maps: {"m": (target: named("cat"), parallel: [
                (enter: [add_tag("angry"), add_tag("dog"), remove_tag("calm"), tag_target("chased"), untag_target("smug")]),
                (name: "angry", when: has_tag("angry")),
                (name: "calm", when: has_tag("calm")),
                (name: "chasing", when: has_tag(tag: "chased", of: target)),
                (name: "rock", when: has_tag(tag: "dog", of: "rock"))])},
            entities: [(name: "it", components: {"Tags": ["dog", "calm"]}, maps: ["m"]),
                       (name: "cat", components: {"Tags": ["smug", "cat"]}), (name: "rock")])"#,
        3,
    );
    assert_eq!(
        (spelt(get(&game, "it")), spelt(get(&game, "cat"))),
        (vec!["angry", "dog"], vec!["cat", "chased"])
    );
    assert_eq!(leaves(&game, "it"), ["m", "angry", "chasing"]);
}

#[test]
fn a_full_set_takes_no_more_and_loses_nothing() {
    let mut tags = Tags::default();
    assert!("h g f e d c b a a".split(' ').all(|name| tags.add(Tag::new(name))));
    assert!(!tags.add(Tag::new("0")));
    tags.remove(Tag::new("c"));
    assert!(tags.add(Tag::new("z")));
    assert_eq!(spelt(tags).concat(), "abdefghz");

    assert_refused(r#""Tags": [a, b, c, d, e, f, g, h, i]"#, &[("", "at most 8 tags")]);
    assert_refused("", &[(r#"enter: [add_tag("")]"#, "cannot be empty")]);
}

#[test]
fn a_tag_that_is_only_asked_about_or_taken_away_is_a_warning() {
    let components = r#""Tags": [], "Contacts": (), "Position": (0, 0), "Inventory": (items: {"coin": 1})"#;
    for map in [
        r#"when: touching("watr")"#,
        r#"target: contact("watr")"#,
        r#"enter: [remove_tag("watr")]"#,
        r#"target: named(self), enter: [untag_target("watr")]"#,
        r#"update: [consume("watr")]"#,
        r#"target: named(self), update: [trade(give: (item: "coin"), take: (item: "watr"))]"#,
    ] {
        let (_, warnings) = load_warned(&solo(components, map));
        assert!(
            matches!(&warnings[..], [only] if only.contains("carry the tag `watr`")),
            "{map}: {warnings:?}"
        );
    }
}
