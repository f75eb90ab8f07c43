//! A file of format 2, which every later release must open. Never write it again.

use super::format_1::go_on_from_tick_5;
use super::game::*;

/// The farm of format 1, after a scene with the relation `flock` was loaded, and the stray joined the hen.
const SAVE: &[u8] = include_bytes!("format-2/farm.save");

#[test]
fn the_save_still_opens_and_plays_the_same() {
    for mut game in engines(&registry()) {
        game.load_save(SAVE).unwrap();
        let [hen, stray] = ["hen", "stray"].map(|name| game.entity(name).unwrap());
        assert_eq!(game.relations().owner("flock".into(), stray), Some(hen));
        assert_eq!(game.prefab_of(stray), Some("hen".into()));
        go_on_from_tick_5(game);
    }
}
