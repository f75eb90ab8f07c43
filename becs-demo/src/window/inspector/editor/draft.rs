//! The scene as the user has edited it, which may not load, and the last one that did.

use std::collections::VecDeque;
use std::sync::Arc;

use becs_core::{Error, Scene, Simulation, Warning};

const MOST_UNDOS: usize = 100;

pub(super) struct Draft {
    /// The forms change this in place, and [`settle`](Self::settle) finds out whether they did.
    pub scene: Scene,
    pub settled: Arc<Scene>,
    /// What the game has.
    pub running: Arc<Scene>,
    /// What was last read from the files.
    pub original: Arc<Scene>,
    /// What was last read or saved.
    stored: Arc<Scene>,
    /// Each says whether it is outdated.
    undo: VecDeque<(Arc<Scene>, bool)>,
    redo: Vec<(Arc<Scene>, bool)>,
    /// Whether it is from before the files last changed, so that to save it would take that change back.
    pub is_outdated: bool,
    /// What came of loading it.
    pub verdict: Result<Vec<Warning>, Error>,
    /// How many ticks were done then.
    tried_at: u64,
}

impl Draft {
    pub fn new(scene: Scene) -> Self {
        let settled = Arc::new(scene.clone());
        let [running, original, stored] = std::array::repeat(settled.clone());
        Self {
            scene,
            settled,
            running,
            original,
            stored,
            undo: VecDeque::new(),
            redo: Vec::new(),
            is_outdated: false,
            verdict: Ok(Vec::new()),
            tried_at: 0,
        }
    }

    /// Takes on a scene that the game has loaded from its files. The edits are one undo away.
    pub fn replace(&mut self, scene: Scene) {
        self.remember();
        self.undo.iter_mut().for_each(|(_, is_outdated)| *is_outdated = true);
        *self = Self { undo: std::mem::take(&mut self.undo), ..Self::new(scene) };
    }

    /// Tries the scene on the game if it has changed, and says whether it had.
    ///
    /// A change that `continues` the last one is undone together with it.
    pub fn settle(&mut self, simulation: &mut Simulation, continues: bool) -> bool {
        let has_changed = self.scene != *self.settled;
        if has_changed {
            if !continues {
                self.remember();
            }
            self.redo.clear();
            self.try_on(Arc::new(self.scene.clone()), simulation);
        }
        has_changed
    }

    /// A game that a panic has stopped refuses every edit, until it has been scrubbed back.
    pub fn retry_if_rewound(&mut self, simulation: &mut Simulation) {
        if self.verdict.is_err() && simulation.ticks() < self.tried_at {
            self.try_on(self.settled.clone(), simulation);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self, simulation: &mut Simulation) {
        if let Some((earlier, is_outdated)) = self.undo.pop_back() {
            self.redo.push((self.settled.clone(), self.is_outdated));
            (self.scene, self.is_outdated) = (Scene::clone(&earlier), is_outdated);
            self.try_on(earlier, simulation);
        }
    }

    pub fn redo(&mut self, simulation: &mut Simulation) {
        if let Some((later, is_outdated)) = self.redo.pop() {
            self.remember();
            (self.scene, self.is_outdated) = (Scene::clone(&later), is_outdated);
            self.try_on(later, simulation);
        }
    }

    pub fn is_stored(&self) -> bool {
        Arc::ptr_eq(&self.settled, &self.stored)
    }

    pub fn note_stored(&mut self) {
        self.stored = self.settled.clone();
    }

    fn remember(&mut self) {
        if self.undo.len() == MOST_UNDOS {
            self.undo.pop_front();
        }
        self.undo.push_back((self.settled.clone(), self.is_outdated));
    }

    fn try_on(&mut self, scene: Arc<Scene>, simulation: &mut Simulation) {
        (self.verdict, self.tried_at) = (simulation.reload(&scene), simulation.ticks());
        if self.verdict.is_ok() {
            self.running = scene.clone();
        }
        self.settled = scene;
    }
}
