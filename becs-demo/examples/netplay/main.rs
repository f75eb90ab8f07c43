//! Two processes play one scene with rollback, on ggrs over UDP on 127.0.0.1.
//!
//! It starts the second process itself. After two seconds it prints each side's checksum, which are equal, and how
//! often each had guessed the other's input wrongly and rolled back.

mod game;
mod peers;
mod rollback;

use std::process::Command;

use anyhow::{Result, ensure};

fn main() -> Result<()> {
    if peers::join()? {
        return Ok(());
    }
    let outcomes = peers::host(&mut Command::new(std::env::current_exe()?))?;
    for (player, outcome) in outcomes.iter().enumerate() {
        println!("player {player}: checksum {:016x} after {} rollbacks", outcome.checksum, outcome.rollbacks);
    }
    ensure!(outcomes[0].checksum == outcomes[1].checksum, "the two games differ");
    Ok(())
}
