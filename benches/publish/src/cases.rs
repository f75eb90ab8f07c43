//! The cases that each table shows, and their targets.

use crate::results::Case;
use crate::targets::PeerTarget::{self, *};
use crate::targets::Ratio::{self, *};

/// The sizes of `skirmish`.
pub const SKIRMISH: [(usize, PeerTarget); 3] =
    [(500, Speed(0.77)), (5_000, Speed(1.0)), (50_000, Speed(1.0))];

/// A workload, what it does, and its sizes with their targets.
pub type Workload = (&'static str, &'static str, &'static [(usize, Option<PeerTarget>)]);

const OVERLAP: &[(usize, Option<PeerTarget>)] = &[(1_000, Some(Speed(1.0))), (100_000, Some(Speed(1.5)))];

/// The other workloads that have peers.
pub const WITH_PEERS: &[Workload] = &[
    ("seven-systems", "seven mixed systems", &[(1_000, None), (100_000, None)]),
    (
        "pipeline",
        "eight small behaviors",
        &[(10_000, None), (100_000, Some(Speed(1.5))), (1_000_000, Some(Speed(1.5)))],
    ),
    ("deep", "32 small behaviors", &[(1_000_000, Some(Speed(2.0)))]),
    ("states-0", "eight states, none changing", &[(100_000, Some(Speed(1.0)))]),
    ("states-1", "1% changing", &[(100_000, Some(Speed(1.5)))]),
    ("states-10", "10% changing", &[(100_000, Some(Speed(1.5)))]),
    ("overlap-1", "one state machine each", &[(1_000, None), (100_000, None)]),
    ("overlap-4", "four each", OVERLAP),
    ("overlap-8", "eight each", OVERLAP),
    ("overlap-16", "16 each", OVERLAP),
    ("kinds", "256 kinds of entity", &[(1_000, Some(Speed(1.0))), (100_000, Some(Speed(1.0)))]),
    ("smallgame", "150 behaviors, 50 kinds", &[(2_000, Some(Speed(1.0)))]),
    ("interact-read-random", "reads a random target", &[(100_000, Some(Speed(1.0)))]),
    ("interact-read-victim", "all read one", &[(100_000, Some(Speed(0.67)))]),
    ("interact-write-random", "writes a random target", &[(100_000, Some(Speed(0.67)))]),
    ("interact-write-victim", "all write one", &[(100_000, Some(Speed(0.67)))]),
    ("churn", "1% replaced, with hooks", &[(100_000, Some(Speed(0.8)))]),
    ("guards", "searches and chases", &[(100_000, Some(Speed(0.9)))]),
    ("guards-spot", "all on one point", &[(100_000, None)]),
    ("guards-tenfold", "ten times as many", &[(1_000_000, None)]),
    ("utility", "scores eight options", &[(100_000, Some(Speed(0.77)))]),
    ("formula", "a twelve-operation `calc`", &[(100_000, Some(Within(3.0)))]),
    ("formula-add", "one `add`", &[(100_000, None)]),
    ("snapshot-save", "saves and loads", &[(100_000, None), (1_000_000, Some(Speed(0.67)))]),
    ("suite-insert", "makes a world", &[(10_000, Some(Within(1.5)))]),
    ("suite-iterate", "adds two vectors", &[(10_000, Some(WithinOrMicrosecond(1.2)))]),
    ("suite-fragmented", "26 small archetypes", &[(520, Some(WithinOrMicrosecond(1.2)))]),
    ("suite-heavy", "inverts matrices", &[(1_000, Some(WithinOrMicrosecond(1.2)))]),
    ("suite-add-remove", "adds and removes a component", &[(10_000, Some(Speed(0.67)))]),
];

pub const WITHOUT_PEERS: &[(&str, &str, &[usize])] = &[
    ("waiting-event", "waits for an event", &[100_000]),
    ("waiting-timer", "waits for a timer", &[100_000]),
    ("many-maps", "a map for every ten entities", &[1_000, 10_000, 100_000]),
    ("snapshot", "takes and restores a snapshot", &[100_000]),
    ("snapshot-churn", "with 0.1% replaced between", &[100_000]),
    ("snapshot-checksum", "takes a `checksum`", &[50_000]),
];

/// Each has its bound last: the least for a speed, and otherwise the most.
pub const OTHER_TARGETS: &[(Case, Ratio, f64)] = &[
    (("pipeline", 1_000_000), TimeAgainst("floor"), 1.4),
    (("snapshot", 100_000), TimeAgainst("floor"), 2.0),
    (("snapshot-checksum", 50_000), TimeAgainst("limit-snapshot"), 2.0),
    (("guards", 100_000), SpeedAgainst("bonsai"), 3.0),
    (("formula", 100_000), SpeedAgainst("luau"), 4.0),
    (("suite-heavy", 1_000), Threads, 1.8),
    (("guards-tenfold", 1_000_000), TimeAgainstCase(("guards", 100_000)), 15.0),
    (("many-maps", 10_000), Tenfold, 13.0),
    (("many-maps", 100_000), Tenfold, 13.0),
    (("regions-maps", 10_000), EightRegions, 14.0),
    (("regions-shuffled", 10_000), EightRegions, 14.0),
    (("regions-parallel", 10_000), EightRegions, 14.0),
    (("regions-nested", 10_000), EightRegions, 14.0),
    (("regions-sequences", 10_000), EightRegions, 14.0),
    (("regions-timers", 10_000), EightRegions, 14.0),
    (("regions-reflexes", 10_000), EightRegions, 14.0),
    (("regions-utility", 10_000), EightRegions, 14.0),
    (("regions-added", 10_000), EightRegions, 14.0),
    (("states-0", 100_000), Tail, 3.0),
    (("states-1", 100_000), Tail, 3.0),
    (("states-10", 100_000), Tail, 3.0),
    (("overlap-1", 100_000), Tail, 3.0),
    (("overlap-4", 100_000), Tail, 3.0),
    (("overlap-8", 100_000), Tail, 3.0),
    (("overlap-16", 100_000), Tail, 3.0),
    (("kinds", 100_000), Tail, 3.0),
];

/// Those that have a loop fused by hand.
pub const FUSED: [Case; 3] = [("pipeline", 10_000), ("pipeline", 100_000), ("pipeline", 1_000_000)];

/// Those that are also shown with every engine built for x86-64-v3.
pub const V3: [Case; 3] = [("pipeline", 100_000), ("pipeline", 1_000_000), ("deep", 1_000_000)];

/// The README's rows, which are the same whoever wins them.
pub const HEADLINE: &[(&str, Case)] = &[
    ("a whole small battle", ("skirmish", 500)),
    ("a whole small battle", ("skirmish", 5_000)),
    ("a whole small battle", ("skirmish", 50_000)),
    ("the seven systems of abeimler/ecs_benchmark", ("seven-systems", 100_000)),
    ("eight small behaviors", ("pipeline", 100_000)),
    ("eight small behaviors", ("pipeline", 1_000_000)),
    ("32 small behaviors", ("deep", 1_000_000)),
    ("a state machine, with none changing", ("states-0", 100_000)),
    ("a state machine, with 1% changing state each tick", ("states-1", 100_000)),
    ("eight state machines on each entity", ("overlap-8", 100_000)),
    ("256 kinds of entity", ("kinds", 100_000)),
    ("a small game of 150 behaviors", ("smallgame", 2_000)),
    ("reading another entity", ("interact-read-random", 100_000)),
    ("writing another entity", ("interact-write-random", 100_000)),
    ("spawning and despawning, with hooks", ("churn", 100_000)),
    ("adding and removing a component", ("suite-add-remove", 10_000)),
    ("guard dogs that search for targets", ("guards", 100_000)),
    ("utility AI", ("utility", 100_000)),
];
