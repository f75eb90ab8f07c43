//! The executor's short cuts, so that tests can prove that they reached each.

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub(crate) struct FastPaths: u64 {
        /// `decide` passed over a chunk in which nothing was due.
        const IDLE_CHUNK = 1;
        /// Only some of a chunk's rows were indexed again.
        const PARTIAL_INDEX = 1 << 1;
        /// A set of rows became a bit set, or a list again.
        const SET_TO_BITS = 1 << 2;
        const SET_TO_LIST = 1 << 3;
        /// Guards were asked again: of many rows through the index, and of a few through their records.
        const GUARDS_BY_INDEX = 1 << 4;
        const GUARDS_BY_RECORD = 1 << 5;
        /// All of a chunk's rows were indexed again.
        const FULL_INDEX = 1 << 6;
        /// Rows that took several transitions at once were spared, or given, the check for conflicts.
        const CONFLICTS_SKIPPED = 1 << 7;
        const CONFLICTS_CHECKED = 1 << 8;
        /// Timers that are far off were passed over, or came near.
        const DISTANT_TIMERS_SKIPPED = 1 << 9;
        const DISTANT_TIMERS_MOVED = 1 << 10;
        /// A tile's jobs, or only their order, were those of the last tick.
        const JOBS_KEPT = 1 << 11;
        const ORDER_KEPT = 1 << 12;
        /// Jobs long enough for a kernel's tuned loops: on consecutive rows, and on listed ones.
        const CONSECUTIVE_JOB = 1 << 13;
        const LISTED_JOB = 1 << 14;
        /// One batch served several nodes.
        const SHARED_BATCH = 1 << 15;
        /// The next tile was loaded ahead.
        const LOOKAHEAD = 1 << 16;
        const ROWS_SORTED = 1 << 17;
        const RECORDS_COMPACTED = 1 << 18;
        const FORKED = 1 << 19;
        /// A later map was at the same offset in all of a chunk's records, or was found by walking each.
        const SHARED_OFFSET = 1 << 20;
        const WALKED_OFFSET = 1 << 21;
        /// A bit set had not changed since it was last listed.
        const LISTING_KEPT = 1 << 22;
        /// The guards of several nodes were asked in one batch.
        const SHARED_GUARDS = 1 << 23;
        /// A chunk had so many maps that their sets were loaded ahead.
        const MANY_MAPS = 1 << 24;
        /// A formula was worked out for a strip of rows, and one did the work of a function.
        const STRIP = 1 << 25;
        const STAND_IN = 1 << 26;
        /// Targets came from a chunk's own list of them.
        const TARGETS_KEPT = 1 << 27;
        /// An entity was despawned without exiting its nodes, since nothing could tell.
        const EXITS_SKIPPED = 1 << 28;
        /// That list of targets served a call as it was.
        const TARGETS_LENT = 1 << 29;
        /// Queued calls ran on their inputs as those lay in the queue.
        const QUEUE_LENT = 1 << 30;
        /// `in_state` read one slot, since no row had a second map.
        const STATE_BY_SLOT = 1 << 31;
        /// A node that chooses now and then found whose turn it was without their records.
        const TURNS_BY_INDEX = 1 << 32;
        /// An archetype's column was not copied for a phase, since none of its entities' maps writes it.
        const COPY_SPARED = 1 << 33;
    }
}

impl FastPaths {
    #[inline]
    pub fn set_if(&mut self, is_taken: bool, path: Self) {
        if is_taken {
            *self |= path;
        }
    }
}
