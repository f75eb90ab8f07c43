//! The platformer, played through recorded keys.

use becs_std_behaviors::Contacts;

use crate::story::Story;

#[test]
fn the_hero_rides_the_ferry_drops_through_planks_and_gets_home_with_every_coin() {
    let mut story = Story::new("platformer", include_str!("logs/platformer_win.jsonl"));
    let on_ferry = |story: &Story| story.get::<Contacts>("hero").ground == story.game.entity("ferry");
    let (_, rides) = story.watch(998, on_ferry);
    assert_eq!(rides, [false, true, false]);
    assert_eq!(
        (story.active("hero"), story.whole("Game.coins"), story.whole("Game.falls")),
        (vec!["home"], 9, 0)
    );
}

#[test]
fn a_fall_goes_back_to_the_checkpoint() {
    let mut story = Story::new("platformer", r#"{"tick": 0, "key": "d", "down": true}"#);
    let (ticks, _) = story.watch(130, |story| story.whole("Game.falls"));
    assert_eq!((ticks.len(), story.at("hero").x.round()), (2, 3.0));
}
