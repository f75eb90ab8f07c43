//! Standard events, sent by a program.

use becs_std_behaviors::{Bounced, Counter, EnteredTerrain, LeftTerrain, Received, Robbed, Wall};

use crate::support::{get, load, run, solo};

#[test]
fn a_program_can_make_the_events_that_have_no_default() {
    let handlers = r#"on: [
        (event: "received", do: [add(field: "Counter", amount: field("event.count"))]),
        (event: "robbed", do: [add(field: "Counter", amount: field("event.count"))]),
        (event: "bounced", when: compare(field: "event.speed", above: 2), do: [add(field: "Counter", amount: 4)]),
        (event: "entered_terrain", do: [add(field: "Counter", amount: 8)]),
        (event: "left_terrain", do: [add(field: "Counter", amount: 16)]),
    ]"#;
    let mut game = load(&solo(r#""Counter": 0"#, handlers));
    run(&mut game, 1);
    let it = game.entity("it").unwrap();
    game.send(it, Received::new("coin", 1)).unwrap();
    game.send(it, Robbed::new("coin", 2)).unwrap();
    game.send(it, Bounced::new(Wall::Floor, 3.0)).unwrap();
    game.send(it, EnteredTerrain::new("mud")).unwrap();
    game.send(it, LeftTerrain::new("grass")).unwrap();
    run(&mut game, 2);
    assert_eq!(get::<Counter>(&game, "it"), Counter(31));
}
