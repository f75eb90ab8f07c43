//! A workload and the engines entered for it.

use super::Engine;

/// A job that several engines do in their own ways.
pub struct Workload {
    /// `pipeline`, or `states-1` for a variant of `states`.
    pub name: String,
    /// The numbers of entities to run at, unless told otherwise.
    pub sizes: Vec<usize>,
    /// The engines. The values of the first in each [group](Entrant::group) are what the rest are checked against.
    pub entrants: Vec<Entrant>,
    /// Roughly how many times dearer than a few nanoseconds an entity's tick is. It shortens the turns.
    pub weight: usize,
    /// Whether it runs only when it is named.
    pub on_request: bool,
}

impl Workload {
    /// A light workload that runs by default.
    pub fn new(name: impl Into<String>, sizes: &[usize], entrants: Vec<Entrant>) -> Self {
        Self { name: name.into(), sizes: sizes.to_vec(), entrants, weight: 1, on_request: false }
    }

    /// Sets its [`weight`](field@Self::weight).
    pub fn weight(self, weight: usize) -> Self {
        Self { weight, ..self }
    }

    /// Has it run only when it is named.
    pub fn on_request(self) -> Self {
        Self { on_request: true, ..self }
    }

    /// Whether `name` is this workload's, or that of the family it is a variant of.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    }
}

/// What an engine is built for.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// How many entities to spawn.
    pub entities: usize,
    /// How many threads may work at once.
    pub threads: usize,
}

/// An engine's name and the way to build it.
pub struct Entrant {
    /// `becs`, `becs-...` for a variant of it, `floor` or `limit-...` for a limit, or else a peer.
    pub name: &'static str,
    pub(super) slow: bool,
    pub(super) group: usize,
    pub(super) lines: Option<usize>,
    serial: bool,
    parallel: bool,
    build: Box<dyn Fn(Setup) -> Box<dyn Engine>>,
}

impl Entrant {
    /// An engine that runs twice: on one thread, and on several.
    pub fn new<E: Engine + 'static>(name: &'static str, build: impl Fn(Setup) -> E + 'static) -> Self {
        let build = Box::new(move |setup| Box::new(build(setup)) as Box<dyn Engine>);
        Self { name, slow: false, group: 0, lines: None, serial: true, parallel: true, build }
    }

    /// Runs on one thread only.
    pub fn serial(self) -> Self {
        Self { parallel: false, ..self }
    }

    /// Runs on several threads only.
    pub fn parallel(self) -> Self {
        Self { serial: false, ..self }
    }

    /// Leaves a race after the first round, since it would take longer than all the others together.
    pub fn slow(self) -> Self {
        Self { slow: true, ..self }
    }

    /// Has it do other work than the rest, so that its values need only match those of the same group.
    pub fn group(self, group: usize) -> Self {
        Self { group, ..self }
    }

    /// Counts the lines of its sources, without blank lines, comments and imports.
    pub fn written_in(self, sources: &[&str]) -> Self {
        Self { lines: Some(sources.iter().map(|source| lines_of_code(source)).sum()), ..self }
    }

    /// The thread counts it runs at, where "several" is `threads`.
    pub fn thread_counts(&self, threads: usize) -> impl Iterator<Item = usize> {
        self.serial.then_some(1).into_iter().chain((self.parallel && threads > 1).then_some(threads))
    }

    /// Builds the engine and spawns its entities.
    pub fn build(&self, setup: Setup) -> Box<dyn Engine> {
        (self.build)(setup)
    }
}

fn lines_of_code(source: &str) -> usize {
    let mut is_import = false;
    let is_code = |line: &&str| {
        let was_import = is_import || line.starts_with("use ");
        is_import = was_import && !line.ends_with(';');
        !(was_import || line.is_empty() || line.starts_with("//"))
    };
    source.lines().map(str::trim).filter(is_code).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_counts_as_lines() {
        assert_eq!(
            super::lines_of_code("//! A.\n\nuse a::{\n    b,\n};\nuse c;\n\n/// B.\nfn b() {\n}\n"),
            2
        );
    }
}
