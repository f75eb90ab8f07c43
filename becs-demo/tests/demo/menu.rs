use becs_std_behaviors::ButtonState::{Disabled, Hover, Idle, Pressed};
use becs_std_behaviors::{Clickable, Collider, Counter, DrawList, Figure, Opacity, Scale, Sprite};

use crate::story::Story;

fn story() -> Story {
    Story::new("menu", include_str!("logs/menu.jsonl"))
}

#[test]
fn panels_slide_in_with_their_buttons_and_cards_flip() {
    let mut story = story();
    story.until(42);
    assert_eq!(["menu", "cards", "deck"].map(|name| story.at(name).x), [-7.5, -7.5, 16.0]);
    assert_eq!(story.watch(100, |story| story.get::<Clickable>("cards").state).1, [Idle, Pressed, Hover]);
    assert_eq!(story.at("deck").x, 7.5);

    let face = |story: &Story| (story.get::<Sprite>("first").image.as_str(), story.get::<Scale>("first").0.x);
    let (_, faces) = story.watch(135, face);
    assert_eq!([faces[0], faces[9], faces[18]], [("moon", 1.0), ("sun", 0.0), ("sun", 1.0)]);
    assert_eq!([story.active("first"), story.active("second")], [["day"], ["night"]]);
    story.until(200);
    assert_eq!([story.active("first"), story.active("second")], [["night"], ["day"]]);
    assert_eq!(story.at("deck").x, 16.0);
}

#[test]
fn ghosts_are_caught_only_while_they_show_uncovered_and_three_buy_the_moon() {
    let mut story = story();
    let score = |story: &Story| (story.get::<Counter>("menu").0, story.get::<Clickable>("trade").state);
    // So far: a click on a ghost that had yet to appear, on the disabled button, and on a ghost under the deck.
    assert_eq!(story.watch(150, score).1, [(0, Disabled)]);
    assert!(story.get::<Collider>("shade").enabled && story.active("graveyard") == ["dark"]);

    story.until(170);
    assert_eq!((story.get::<Opacity>("boo").0, story.get::<Collider>("boo").enabled), (0.0, false));
    assert_eq!(score(story.until(200)), (3, Idle));
    let list = DrawList::of(&mut story.game, 1.0).unwrap();
    let says = |figure| matches!(figure, Figure::Text { span, .. } if list.text(span) == "Ghosts caught: 3");
    assert!(list.items.iter().any(|item| says(item.figure)));

    assert_eq!(score(story.until(230)), (0, Disabled));
    assert_eq!(story.active("graveyard"), ["moonlit"]);
}
