//! The 3-D game, played through recorded keys.

use becs_std_behaviors::{Animator, Contacts};

use crate::story::Story;
use crate::support::Sandbox;

const WIN: &str = include_str!("logs/isle_win.jsonl");
const LINES_TO_THE_COURT: usize = 25;
const TICKS: u64 = 1660;

fn is_won(story: &Story) -> bool {
    story.active("hero") == ["cheering"]
}

#[test]
fn the_hero_uses_every_way_of_moving_and_lights_the_beacon() {
    let mut story = Story::new("isle", WIN);
    let (_, seen) = story.watch(TICKS, |story| {
        let animator = story.get::<Animator>("hero");
        let strongest =
            animator.layers().iter().max_by(|one, other| one.weight.total_cmp(&other.weight)).unwrap().name;
        let ride = ["ferry", "lift"]
            .into_iter()
            .find(|name| story.get::<Contacts>("hero").ground == story.game.entity(name));
        [strongest.as_str(), ride.unwrap_or_default(), story.active("guard")[0]]
    });
    for name in
        ["idle", "walk", "run", "jump", "creep", "tread", "swim", "climb", "cheer", "ferry", "lift", "hunt"]
    {
        assert!(seen.as_flattened().contains(&name), "{name}");
    }
    assert_eq!((is_won(&story), story.whole("Game.gems"), story.whole("Game.setbacks")), (true, 6, 0));
}

#[test]
fn the_guard_catches_a_hero_who_stands_about() {
    let to_the_court =
        String::from_iter(WIN.lines().take(LINES_TO_THE_COURT).map(|line| format!("{line}\n")));
    let mut story = Story::new("isle", &(to_the_court + r#"{"tick": 760, "key": "w", "down": false}"#));
    let (_, setbacks) = story.watch(1400, |story| story.whole("Game.setbacks"));
    assert_eq!((setbacks, story.at("hero").z.round()), (vec![0, 1], -9.0));
}

#[test]
fn it_is_won_as_one_glb_and_drawing_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("win.jsonl", WIN);
    assert_eq!(sandbox.stderr(0, "convert isle game.glb"), "");
    let run = |rest: &str| sandbox.hash(&format!("run --input win.jsonl --ticks {TICKS} {rest}"));
    assert_eq!(run("game.glb --png glb.png"), run("isle"));
    run("isle --png ron.png");
    assert!(
        std::fs::read(sandbox.path("glb.png")).unwrap() == std::fs::read(sandbox.path("ron.png")).unwrap()
    );
}
