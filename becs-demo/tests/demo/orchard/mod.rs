//! The game, played from two recordings: one on the keyboard that wins, and one on a gamepad that loses.

mod screens;
mod winning;

use becs_core::glam::{IVec2, Vec2};
use becs_core::hecs::Component;
use becs_core::{Entity, Limits, Scene, Symbol};
use becs_std_behaviors::{Board, DrawList, Figure, Health, Position, Sounds, Sprite};

use crate::story::Story;
use crate::support::Sandbox;

const WIN: &str = include_str!("../logs/orchard_win.jsonl");
const LOSE: &str = include_str!("../logs/orchard_lose.jsonl");
/// Ticks by which each has come to its end.
const WON: u64 = 4240;
const LOST: u64 = 1610;

/// What a level spawns has no name, so it goes by its image.
impl Story {
    fn all(&self, image: &str) -> Vec<Entity> {
        let mut sprites = self.game.world().query::<(Entity, &Sprite)>();
        let showing = sprites.iter().filter(|(_, sprite)| sprite.image.as_str() == image);
        showing.map(|(entity, _)| entity).collect()
    }

    #[track_caller]
    fn the<T: Component + Clone>(&self, image: &str) -> T {
        let [entity] = self.all(image)[..] else { panic!("there is not exactly one {image}") };
        T::clone(&self.game.world().get::<&T>(entity).unwrap())
    }

    /// The first of these leaves that any with the image is in.
    fn doing(&self, image: &str, leaves: &[&'static str]) -> Option<&'static str> {
        let active = Vec::from_iter(self.all(image).into_iter().flat_map(|one| self.game.active_leaves(one)));
        leaves.iter().copied().find(|leaf| active.contains(leaf))
    }

    fn screen(&self) -> &'static str {
        self.active("game").last().unwrap()
    }

    fn score(&self) -> i64 {
        self.whole("Game.score")
    }

    fn hearts(&self) -> f32 {
        self.the::<Health>("raccoon").current
    }

    fn thief_at(&self) -> Vec2 {
        self.the::<Position>("raccoon").0.truncate()
    }

    fn is_solid(&self, x: i32, y: i32) -> bool {
        self.game.resources().get::<Board>().unwrap().layout().is_solid(IVec2::new(x, y))
    }

    fn shows(&mut self, words: &str) -> bool {
        let list = DrawList::of(&mut self.game, 1.0).unwrap();
        let says = |figure| matches!(figure, Figure::Text { span, .. } if list.text(span) == words);
        list.items.iter().any(|item| says(item.figure))
    }
}

#[test]
fn one_glb_in_an_empty_folder_wins_and_loses_exactly_as_the_ron_does() {
    let sandbox = Sandbox::new();
    sandbox.becs("convert orchard orchard.glb");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    let registry = becs_std_behaviors::registry();
    let model = Scene::open(sandbox.path("orchard.glb"), &registry, &Limits::default()).unwrap();

    for (log, ticks, ending, card) in [(WIN, WON, "won", "What a feast!"), (LOSE, LOST, "lost", "Caught!")] {
        let hashes = [Story::new("orchard", log), Story::of(&model, log)].map(|mut story| {
            assert_eq!(story.until(ticks).screen(), ending);
            assert!(story.shows(card));
            story.game.hash()
        });
        sandbox.write("log", log);
        let from_the_binary =
            sandbox.hash(&format!("run orchard.glb --headless --input log --ticks {ticks}"));
        assert_eq!(hashes, [from_the_binary; 2], "{ending}");
    }
}

#[test]
fn every_sound_and_image_that_is_asked_for_is_there_and_no_call_is_skipped() {
    for (log, ticks) in [(WIN, WON), (LOSE, LOST)] {
        let (mut story, mut heard) = (Story::new("orchard", log), Vec::new());
        for tick in (10..=ticks).step_by(10) {
            heard.extend(story.until(tick).sounds());
            let list = DrawList::of(&mut story.game, 1.0).unwrap();
            assert!(list.items.iter().all(|item| item.color[..3] != [255, 0, 255]), "in tick {tick}");
        }
        let sounds = story.game.resources().get::<Sounds>().unwrap();
        assert!(heard.contains(&"bark"));
        assert_eq!(heard.iter().find(|name| sounds.get(Symbol::new(name)).is_none()), None);
        assert!(story.game.report().skips.is_empty(), "{:#?}", story.game.report());
    }
}
