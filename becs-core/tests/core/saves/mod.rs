//! Saves, snapshots, the self-test and hot reload, on a small game of their own.

mod bad_files;
mod format_1;
mod format_2;
mod game;
mod patches;
mod reload;
mod round_trips;
mod self_test;
mod shapes;
mod snapshots;
mod versions;
