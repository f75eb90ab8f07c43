//! What the harness asks of an engine.

use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// One implementation of a workload, with its world.
pub trait Engine {
    /// Advances the world by one tick.
    fn tick(&mut self);

    /// Every entity's component values, entities in the order spawned.
    ///
    /// Only an engine that does not do the workload's work, like the bandwidth floor, returns `None`.
    fn values(&self) -> Option<Vec<f32>>;

    /// Runs a burst of ticks.
    ///
    /// An engine with a thread pool overrides this to move the whole burst onto it, as a game would its main
    /// loop. Otherwise each tick would also pay to wake the pool and to put the caller to sleep.
    fn run(&mut self, burst: &mut Burst) {
        burst.time(|| self.tick());
    }

    /// The time so far spent between a fork and its join, if the engine keeps count.
    fn parallel_time(&self) -> Option<Duration> {
        None
    }

    /// Bytes that it holds only to answer [`values`](Self::values), and is not charged for.
    fn bookkeeping(&self) -> usize {
        0
    }
}

/// Consecutive ticks of one engine, each timed by itself.
pub struct Burst {
    times: Vec<Duration>,
    total: Duration,
}

impl Burst {
    /// A burst of this many timed ticks.
    pub fn new(ticks: usize) -> Self {
        Self { times: vec![Duration::ZERO; ticks], total: Duration::ZERO }
    }

    /// Calls `tick` once to win the caches back from whoever ran last, then once for each timed tick.
    pub fn time(&mut self, mut tick: impl FnMut()) {
        let first = Instant::now();
        tick();
        self.total = first.elapsed();
        for time in &mut self.times {
            let start = Instant::now();
            tick();
            *time = start.elapsed();
            self.total += *time;
        }
    }

    /// How long all the ticks took, the first included.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// How long each timed tick took.
    pub fn times(&self) -> &[Duration] {
        &self.times
    }
}

/// Runs an engine inside a rayon pool of its own.
pub struct OnRayon<E> {
    pool: ThreadPool,
    engine: E,
}

impl<E> OnRayon<E> {
    /// Gives `engine` a pool of this many threads.
    pub fn new(threads: usize, engine: E) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("the pool's threads start");
        Self { pool, engine }
    }
}

impl<E: Send> OnRayon<E> {
    /// Also builds the engine in its pool, for one that ticks while it is built.
    pub fn built_by(threads: usize, build: impl FnOnce() -> E + Send) -> Self {
        let OnRayon { pool, .. } = OnRayon::new(threads, ());
        let engine = pool.install(build);
        Self { pool, engine }
    }
}

impl<E: Engine + Send> Engine for OnRayon<E> {
    fn tick(&mut self) {
        self.pool.install(|| self.engine.tick());
    }

    fn values(&self) -> Option<Vec<f32>> {
        self.engine.values()
    }

    fn run(&mut self, burst: &mut Burst) {
        self.pool.install(|| self.engine.run(burst));
    }

    fn parallel_time(&self) -> Option<Duration> {
        self.engine.parallel_time()
    }

    fn bookkeeping(&self) -> usize {
        self.engine.bookkeeping()
    }
}
