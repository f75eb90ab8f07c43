//! Saves, snapshots, the self-test and hot reload, on a small game of their own.

mod bad_files;
mod format_1;
mod game;
mod reload;
mod round_trips;
mod self_test;
mod snapshots;
mod versions;
