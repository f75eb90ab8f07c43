//! The memo of configurations and of the plans that lead from one to another.
//!
//! Threads add to it while they read it. Ids depend on who came first, and never reach a result.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::config::{Blueprint, Situation, State};
use super::planner::{self, Planned};
use super::step::{Arrival, End, Origin, Step, Stimulus};
use super::summary::Summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConfigId(pub u32);

impl ConfigId {
    /// No maps.
    pub const BLANK: Self = Self(0);
}

#[derive(Clone, Copy)]
pub struct StepId(u32);

pub struct Config {
    pub state: Arc<State>,
    pub summary: Summary,
    plans: OnceLock<Box<Plan>>,
}

/// A list that is read without a lock. A configuration meets few stimuli, so it stays short.
struct Plan {
    stimulus: Stimulus,
    first: StepId,
    next: OnceLock<Box<Self>>,
}

impl Drop for Plan {
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(mut plan) = next {
            next = plan.next.take();
        }
    }
}

pub struct Graph {
    configs: boxcar::Vec<Config>,
    ids: Mutex<HashMap<Arc<State>, ConfigId>>,
    steps: boxcar::Vec<Step>,
}

impl Graph {
    pub fn new(blueprint: Blueprint<'_>) -> Self {
        let graph = Self { configs: boxcar::Vec::new(), ids: Mutex::default(), steps: boxcar::Vec::new() };
        graph.intern(blueprint, State::default());
        graph
    }

    /// A graph of the same configurations under the same ids, with no plans.
    pub fn fork(&self, blueprint: Blueprint<'_>) -> Self {
        let fork = Self::new(blueprint);
        self.configs.iter().for_each(|(_, config)| _ = fork.intern(blueprint, State::clone(&config.state)));
        fork
    }

    pub fn config_count(&self) -> usize {
        self.configs.count()
    }

    pub fn size(&self) -> usize {
        self.configs.count() + self.steps.count()
    }

    #[inline]
    pub fn config(&self, id: ConfigId) -> &Config {
        &self.configs[id.0 as usize]
    }

    #[inline]
    pub fn step(&self, id: StepId) -> &Step {
        &self.steps[id.0 as usize]
    }

    pub fn intern(&self, blueprint: Blueprint<'_>, state: State) -> ConfigId {
        let mut ids = self.ids.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&id) = ids.get(&state) {
            return id;
        }
        let situation = Situation::new(blueprint, state);
        let (summary, state) = (Summary::of(&situation), Arc::new(situation.state));
        let id = ConfigId(
            self.configs.push(Config { state: state.clone(), summary, plans: OnceLock::new() }) as u32,
        );
        ids.insert(state, id);
        id
    }

    /// The first step of what a stimulus does to a configuration.
    #[inline]
    pub fn plan(&self, blueprint: Blueprint<'_>, config: ConfigId, stimulus: Stimulus) -> StepId {
        let mut link = &self.config(config).plans;
        loop {
            let plan = link.get_or_init(|| {
                let first = self.explore(blueprint, Origin { config, stimulus, answers: Vec::new() });
                Box::new(Plan { stimulus, first, next: OnceLock::new() })
            });
            if plan.stimulus == stimulus {
                return plan.first;
            }
            link = &plan.next;
        }
    }

    /// The step after an answer.
    #[inline]
    pub fn branch(
        &self,
        blueprint: Blueprint<'_>,
        origin: &Origin,
        branches: &[OnceLock<StepId>],
        answer: u32,
    ) -> StepId {
        *branches[answer as usize].get_or_init(|| {
            let answers = origin.answers.iter().copied().chain([answer]).collect();
            self.explore(blueprint, Origin { answers, ..*origin })
        })
    }

    #[cold]
    fn explore(&self, blueprint: Blueprint<'_>, origin: Origin) -> StepId {
        let situation = Situation::new(blueprint, State::clone(&self.config(origin.config).state));
        let (ops, planned) = planner::plan(situation, origin.stimulus, &origin.answers);
        let end = match planned {
            Planned::Asks(question, cause) => {
                let branches = (0..question.branches()).map(|_| OnceLock::new()).collect();
                End::Ask { question, cause, origin, branches }
            }
            Planned::Arrives { state, fired, rest } => {
                End::Arrive(Arrival { config: self.intern(blueprint, state), fired, rest })
            }
        };
        StepId(self.steps.push(Step { ops, end }) as u32)
    }
}
