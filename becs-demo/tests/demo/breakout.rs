//! Breakout, played through a recorded pointer.

use becs_std_behaviors::{Body, Velocity};

use crate::story::Story;

#[test]
fn one_ball_clears_the_wall_and_never_slows() {
    let mut story = Story::new("breakout", include_str!("logs/breakout_win.jsonl"));
    let speed = |story: &Story| {
        let speeds = Vec::from_iter(
            story.game.world().query::<(&Velocity, &Body)>().iter().map(|ball| ball.0.0.length()),
        );
        speeds.first().map(|speed| (speed * 100.0).round() as u32)
    };
    let (_, speeds) = story.until(30).watch(3800, speed);
    assert!(speeds.is_sorted() && speeds[0] == Some(1000), "{speeds:?}");
    story.until(3908);
    assert_eq!(
        (story.active("game"), story.whole("Game.score"), story.whole("Game.balls")),
        (vec!["won"], 320, 3)
    );
}

#[test]
fn three_missed_balls_lose() {
    let serves =
        String::from_iter((0..40).map(|n| format!("{{\"tick\": {}, \"key\": \"space\"}}\n", 20 + 30 * n)));
    let mut story = Story::new("breakout", &(serves + r#"{"tick": 0, "key": "a", "down": true}"#));
    let (_, balls) = story.watch(1200, |story| story.whole("Game.balls"));
    assert_eq!(balls[..4], [3, 2, 1, 0]);
}
