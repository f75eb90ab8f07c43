//! The window on files that it has to wait for, as in a web page.

use std::sync::Mutex;

use super::*;
use crate::storage::{InMemory, Transfers};

#[derive(Default)]
struct Network {
    requests: Mutex<Vec<(PathBuf, InMemory)>>,
    downloads: Mutex<Vec<(PathBuf, Vec<u8>)>>,
}

impl Transfers for Network {
    fn fetch(&self, path: &Path, into: InMemory) {
        self.requests.lock().unwrap().push((path.to_owned(), into));
    }

    fn download(&self, name: &str, bytes: &[u8]) {
        self.downloads.lock().unwrap().push((name.into(), bytes.to_vec()));
    }
}

/// Plays a file of the bundled scenes' folder. Also gives how many files each round trip brought.
fn fetched(scene: &str) -> (Window, Arc<Network>, Vec<usize>) {
    let network = Arc::new(Network::default());
    let mut window = Window::planned("", |plan, _| {
        plan.source = Source::new(scene, Arc::new(InMemory::on_site(network.clone())))
    });
    let mut rounds = Vec::new();
    let take_requests = || std::mem::take(&mut *network.requests.lock().unwrap());
    while let requests = take_requests()
        && !requests.is_empty()
    {
        assert!(window.harness.state().0.game.is_none() && !window.shows("Dismiss"));
        rounds.push(requests.len());
        for (path, into) in requests {
            into.arrive(
                path.clone(),
                std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes").join(path)),
            );
        }
        window.harness.run_steps(2);
    }
    (window, network, rounds)
}

#[test]
fn includes_are_fetched_together_and_a_missing_file_is_named() {
    let (mut window, _, rounds) = fetched("towers.ron");
    assert_eq!(rounds, [1, 5]);
    assert!(window.simulation().entity("bolt").is_some());
    assert!(fetched("absent.ron").0.shows("cannot read `absent.ron`"));
}

#[test]
#[cfg(feature = "models")]
fn a_downloaded_save_is_drawn_with_the_models_of_the_game_that_it_is_dropped_on() {
    let (mut window, network, _) = fetched("isle.ron");
    window.click("Save game");
    window.tap(Key::Enter);
    let (name, bytes) = network.downloads.lock().unwrap().pop().unwrap();
    let dropped = InMemory::dropped(network, [(name.clone(), bytes)]);
    window.harness.state_mut().0.open_dropped(vec![name.clone()], Arc::new(dropped));
    window.harness.run_steps(2);
    assert!(window.game().source() == name && window.game().shows_models() && !window.shows("Dismiss"));
}
