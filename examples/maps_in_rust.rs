//! A map built in Rust, with typed arguments. It is the model that files are read into, so it can be written out.
//!
//! `cargo run -p becs-examples --example maps_in_rust` prints the scene as RON, and then:
//!
//! ```text
//! the oven went through ["heating", "baking", "done"]
//! ```

use std::error::Error;

use becs_core::{
    Call, Delta, Fields, Format, Handler, Node, Options, Registry, Rule, Scene, Simulation, Template,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Heat(f32);

#[derive(Serialize, Deserialize)]
struct Warm {
    rate: f32,
}

#[derive(Serialize, Deserialize)]
struct Hotter {
    than: f32,
}

fn warm(heat: &mut Heat, args: &Warm, delta: Delta) {
    heat.0 += args.rate * delta.seconds();
}

fn hotter(heat: &Heat, args: &Hotter) -> bool {
    heat.0 > args.than
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut registry = Registry::new();
    registry.component::<Heat>("Heat")?;
    registry.behavior("warm", warm)?;
    registry.condition("hotter", hotter)?;

    // The compiler checks the arguments of `Registry::call`. A call can also be parsed, and is checked at load.
    let heating = Node::named("heating")
        .update(registry.call(warm, Warm { rate: 200.0 })?)
        .on(Handler::condition("hotter(than: 180)".parse::<Call>()?).to("baking"));
    let baking = Node::named("baking").on(Handler::after(2.0).to("done"));
    let oven = Node::new().rule(Rule::States, [heating, baking, Node::named("done")]);

    let scene = Scene::new()
        .map("oven", oven)
        .entity(Template::named("oven").component("Heat", &Heat(20.0))?.map("oven"));
    let text = scene.to_text(Format::Ron)?;
    println!("{text}");
    assert_eq!(Scene::from_ron(&text)?, scene);

    let mut simulation = Simulation::new(registry, Options::default());
    simulation.load(&scene)?;
    let oven = simulation.entity("oven").ok_or("no oven")?;
    let mut states = Vec::new();
    for _ in 0..180 {
        simulation.tick()?;
        states.extend(simulation.active_leaves(oven));
    }
    states.dedup();
    println!("the oven went through {states:?}");
    assert_eq!(states, ["heating", "baking", "done"]);
    Ok(())
}
