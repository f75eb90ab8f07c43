//! The `netplay` example, and ggrs's own test of determinism.

#[path = "../../examples/netplay/game.rs"]
mod game;
#[path = "../../examples/netplay/peers.rs"]
mod peers;
#[path = "../../examples/netplay/rollback.rs"]
mod rollback;

use std::process::Command;

use becs_demo::BundledScene;
use ggrs::SessionBuilder;

use self::rollback::{Becs, Rollback};
use crate::support::open;

#[test]
fn two_processes_end_with_the_checksum_of_a_game_without_a_network() {
    if peers::join().unwrap() {
        return;
    }
    let mut this_test = Command::new(std::env::current_exe().unwrap());
    this_test.args(["netplay::two_processes", "--nocapture"]);
    let [host, guest] = peers::host(&mut this_test).unwrap();

    let mut offline = game::start().unwrap();
    for _ in 0..peers::TICKS {
        for player in 0..2 {
            let frame = game::bot(&offline, player.into(), offline.ticks());
            offline.input_mut().set_frame(player, frame);
        }
        offline.tick().unwrap();
    }
    assert_eq!([host.checksum, guest.checksum], [offline.checksum(); 2]);
    assert!(host.rollbacks + guest.rollbacks > 0 && offline.report().despawned > 0);
}

#[test]
fn every_scene_passes_the_sync_test() {
    for name in BundledScene::all().into_iter().map(BundledScene::name) {
        let mut game = Rollback::new(open(name));
        let frames = (20_000 / game.simulation.world().len().max(1)).clamp(5, 120);
        let mut session =
            SessionBuilder::<Becs>::new().with_check_distance(2).start_synctest_session().unwrap();
        for _ in 0..frames {
            (0..2).for_each(|player| {
                session
                    .add_local_input(player, game::bot(&game.simulation, player, game.simulation.ticks()))
                    .unwrap()
            });
            let requests = session.advance_frame().unwrap_or_else(|error| panic!("`{name}`: {error}"));
            requests.into_iter().for_each(|request| game.handle(request).unwrap());
        }
        assert!(game.rollbacks > 0);
    }
}
