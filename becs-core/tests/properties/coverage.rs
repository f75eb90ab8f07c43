//! Proof that the random scenes reach what they are meant to test.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use becs_core::{Cause, Outcome, Report, Role, TraceEvent, TraceRecord};

use crate::functions::registry;
use crate::lockstep::Lockstep;

const KEYS: &str = "states: parallel: sequence: fallback: reflexes: utility: each: repeat: final: any: every: \
    initial: history: interruptible: hold_for: cooldown: weight: inertia: group: include: with: reenter: \
    random: times: retry: eager: last:  on_initial: if( since_last_run( in_state( all( any( not(";
const CAUSES: &str = "Condition Timer Changed Input Event Finished Choice Repeat Restarted";
const OTHERS: &str = "Entered.Added Exited.SwitchedOff Exited.Removed Exited.Despawned \
    Edge.Started Edge.Held Edge.Ended Edge.Changed Finished.Done Finished.Failed \
    Barred.SwitchedOff Barred.CoolingDown Barred.SittingOut Barred.Holding Barred.NotItsTurn \
    Skip.MissingComponent Skip.TargetLacksComponent Skip.NoTarget Skip.Aliased Skip.MissingResource \
    Skip.OtherEvent Skip.NoEntity Skip.NotFinite Skip.BadArgument Phase.Decide Phase.Update Phase.LateUpdate Phase.Commit Phase.Draw \
    TooLate.true TooLate.false ChangedOwn.true ChangedOwn.false Commanded Scored Loop Spawn Despawn DirectDespawn PostponedCommit SecondScene";

#[derive(Default)]
pub struct Coverage {
    seen: BTreeSet<String>,
    /// Each of the executor's fast paths, and whether any trial has taken it.
    fast_paths: BTreeMap<&'static str, bool>,
    /// The trials that ran to their last tick.
    pub completed: u64,
}

impl Coverage {
    /// Notes an enum's variant, without its data.
    fn note(&mut self, kind: &str, variant: impl Debug) {
        self.seen.insert(format!("{kind}.{}", format!("{variant:?}").split('(').next().unwrap()));
    }

    pub fn note_scene(&mut self, text: &str) {
        self.seen.extend(KEYS.split(' ').filter(|key| text.contains(key)).map(String::from));
        self.seen.extend((!text.contains("tick_rate")).then(|| "SecondScene".into()));
    }

    pub fn note_record(&mut self, record: &TraceRecord) {
        match &record.event {
            TraceEvent::Entered(cause) => self.note("Entered", cause),
            TraceEvent::Exited(cause) => self.note("Exited", cause),
            TraceEvent::Fired(Cause::Input(_, edge)) => self.note("Edge", edge),
            TraceEvent::Finished(status) => self.note("Finished", status),
            TraceEvent::Barred(bar) => self.note("Barred", bar),
            TraceEvent::Arrived { is_too_late, .. } => self.note("TooLate", is_too_late),
            TraceEvent::Changed { owner, .. } => self.note("ChangedOwn", *owner == Some(record.entity)),
            TraceEvent::Commanded(_) => _ = self.seen.insert("Commanded".into()),
            TraceEvent::Scored { .. } => _ = self.seen.insert("Scored".into()),
            TraceEvent::Call { outcome: Outcome::Skipped(skip), .. } => self.note("Skip", skip),
            TraceEvent::Call { call, .. } => {
                self.note("Phase", record.phase);
                self.seen.insert(call.function.to_string());
            }
            _ => {}
        }
    }

    pub fn note_report(&mut self, report: &Report) {
        self.completed += 1;
        let counts = [
            ("Loop", report.loops.len() as u64),
            ("Spawn", report.spawned),
            ("Despawn", report.despawned),
            ("DirectDespawn", report.despawned_directly),
            ("PostponedCommit", report.postponed_commits),
        ];
        self.seen.extend(counts.iter().filter(|(_, count)| *count > 0).map(|(name, _)| name.to_string()));
        report.skips.iter().for_each(|skip| self.note("Skip", skip.reason));
    }

    pub fn note_fast_paths(&mut self, lockstep: &Lockstep) {
        lockstep
            .fast_paths()
            .for_each(|(name, is_taken)| *self.fast_paths.entry(name).or_default() |= is_taken);
    }

    pub fn untaken_fast_paths(&self) -> Vec<&'static str> {
        assert!(!self.fast_paths.is_empty(), "no trial has run");
        self.fast_paths.iter().filter(|(_, is_taken)| !**is_taken).map(|(name, _)| *name).collect()
    }

    /// The features that no trial reached. A function counts only if it ran without being skipped.
    pub fn gaps(&self) -> Vec<String> {
        let is_function =
            |role| matches!(role, Role::Behavior | Role::Condition | Role::Scorer | Role::Finder);
        let entries = registry().entries().into_iter().filter(|entry| is_function(entry.role));
        let functions = entries.map(|entry| entry.name).filter(|name| !KEYS.contains(&format!(" {name}(")));
        let moves =
            CAUSES.split(' ').flat_map(|cause| [format!("Entered.{cause}"), format!("Exited.{cause}")]);
        let wanted = KEYS.split(' ').chain(OTHERS.split(' ')).chain(functions).map(String::from).chain(moves);
        wanted.filter(|feature| !self.seen.contains(feature)).collect()
    }
}
