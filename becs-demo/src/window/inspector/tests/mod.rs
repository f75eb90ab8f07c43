//! The whole window, driven through its widgets without a screen.

mod debugging;
mod editing;
mod graph;
mod looking;
mod saving;
mod time;
mod world;

use std::path::PathBuf;

use becs_core::Simulation;
use becs_core::glam::Vec2;
use becs_std_behaviors::Position;
use eframe::egui::{Key, Modifiers, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use crate::run::Plan;
use crate::source::Source;
use crate::window::app::App;
use crate::window::game::Game;
use crate::window::theme;

/// In each tick, `cart` goes 1 along x.
const CART: &str = r#"// Written by hand.
(
    events: "bump",
    actions: {"lift": ()},
    bindings: {"lift": [key(space)]},
    maps: {
        "looks": (draw: [shape(size: 2)]),
        "cart": (
            include: "looks",
            on: [
                (held: "lift", do: [add(field: "Position.y", amount: 1)]),
                (event: "bump", do: [add(field: "Position.z", amount: 1)]),
            ],
            reflexes: [
                (name: "roll", update: [add(field: "Position.x", amount: 1)]),
                (name: "park", update: [set(field: "Position.x", to: -5)]),
            ],
        ),
    },
    entities: [(name: "cart", maps: "cart", components: {"Position": (0, 0), "Controller": (player: 0)})],
)"#;

/// A window with the inspector open and the game paused at its start.
struct Rig {
    window: Harness<'static, App>,
    folder: TempDir,
}

impl Rig {
    fn bundled(name: &str) -> Self {
        Self::new(
            Plan { source: Source::on_disk(name, &[]), ..Plan::default() },
            tempfile::tempdir().unwrap(),
        )
    }

    fn of(scene: &str) -> Self {
        Self::planned(scene, None, |_| {})
    }

    fn planned(scene: &str, log: Option<&str>, change: impl FnOnce(&mut Plan)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            std::fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        };
        let input = log.map(|log| write("log.jsonl", log));
        let mut plan =
            Plan { source: Source::on_disk(write("scene.ron", scene), &[]), input, ..Plan::default() };
        change(&mut plan);
        Self::new(plan, folder)
    }

    fn new(plan: Plan, folder: TempDir) -> Self {
        let mut registry = becs_std_behaviors::registry();
        registry.behavior("stay_before_five", |at: &Position| assert!(at.0.x < 5.0, "too far")).unwrap();
        registry.behavior("spoil", |at: &mut Position| at.0.x = f32::NAN).unwrap();
        let mut app = App::new(plan, registry, false);
        app.game.as_mut().expect("the scene loads").is_paused = true;
        let builder = Harness::builder().with_size([1600.0, 1600.0]).with_step_dt(1.0 / 60.0);
        let window =
            builder.with_context_setup(theme::apply).build_ui_state(|ui, app: &mut App| app.show(ui), app);
        let mut rig = Self { window, folder };
        rig.press(Key::F1);
        rig
    }

    fn game(&self) -> &Game {
        self.window.state().game.as_ref().unwrap()
    }

    fn game_mut(&mut self) -> &mut Game {
        self.window.state_mut().game.as_mut().unwrap()
    }

    fn simulation(&self) -> &Simulation {
        self.game().simulation()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn position(&self, name: &str) -> [f32; 3] {
        let simulation = self.simulation();
        simulation.world().get::<&Position>(simulation.entity(name).unwrap()).unwrap().0.to_array()
    }

    /// Lets popups and panels find their sizes.
    fn settle(&mut self) -> &mut Self {
        self.window.run_steps(3);
        self
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.window.key_press(key);
        self.settle()
    }

    /// The first widget of that name.
    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.window.get_all_by_label(label).next().unwrap().click();
        self.settle()
    }

    fn click_in_world(&mut self, x: f32, y: f32) -> &mut Self {
        let at = self.window.state().stage.view.unwrap().to_screen(Vec2::new(x, y));
        self.window.hover_at(at);
        self.window.drag_at(at);
        self.window.drop_at(at);
        self.settle()
    }

    /// Slowly enough for each frame to see where the pointer is.
    fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.window.hover_at(from);
        self.window.drag_at(from);
        [0.5, 1.0].into_iter().for_each(|share| self.settle().window.hover_at(from.lerp(to, share)));
        self.settle().window.drop_at(to);
        self.settle()
    }

    /// Types over the last field of that name, and presses Enter.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.window.get_all_by_label(label).last().unwrap().focus();
        self.settle().window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.key_press(Key::Backspace);
        self.window.event(eframe::egui::Event::Text(text.to_owned()));
        self.press(Key::Enter)
    }

    /// Runs ticks as the clock would.
    fn run(&mut self, ticks: u64) -> &mut Self {
        let App { game, inspector, .. } = self.window.state_mut();
        (0..ticks).for_each(|_| assert!(inspector.tick(game.as_mut().unwrap()), "a tick failed"));
        self.settle()
    }

    fn scrub(&mut self, ticks: u64) -> &mut Self {
        self.window.get_by_label("Recent ticks").set_value_accesskit(ticks as f64);
        assert_eq!(self.settle().simulation().ticks(), ticks);
        self
    }

    /// Opens the editor at a node of `cart`.
    fn edit(&mut self, node: &str) -> &mut Self {
        self.click("Select cart").click(&format!("Node {node}")).click("Edit node")
    }

    fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn assert_shows(&mut self, text: &str) -> &mut Self {
        let texts = || self.window.query_all_by_label_contains("").map(|node| node.accesskit_node());
        let texts = || texts().filter_map(|node| node.label().or(node.value())).collect::<Vec<_>>();
        assert!(self.shows(text), "`{text}` is not among {:?}", texts());
        self
    }
}
