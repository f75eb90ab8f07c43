//! With the feature `tracing`, any subscriber sees a tick's spans. tracing-tracy is one; this one prints them.

use std::io::{Read, Seek};
use std::sync::Arc;

use becs_core::{Options, Scene, Simulation, Threads};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut file = Arc::new(tempfile::tempfile()?);
    tracing_subscriber::fmt()
        .with_max_level(LevelFilter::DEBUG)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(file.clone())
        .init();

    let mut options = Options::default();
    options.threads = Threads::one();
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), options);
    simulation.load(&Scene::from_ron(
        r#"(maps: {"m": (update: [wait(1)])}, entities: [(count: 3, maps: "m")])"#,
    )?)?;
    simulation.tick()?;

    let mut log = String::new();
    file.rewind()?;
    file.read_to_string(&mut log)?;
    print!("{log}");
    assert!(log.contains(r#"tick{number=0}:phase{name=update}:batch{function="wait" calls=3}"#));
    assert!(log.contains(":system{name="));
    Ok(())
}
