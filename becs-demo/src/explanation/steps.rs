//! Trace records in words.

use std::collections::HashSet;
use std::fmt;

use becs_core::{Data, Entity, Name, Outcome, Phase, Status, Table, TraceEvent, TraceRecord};

use crate::labels::Labels;

/// How many of a finder's candidates are listed.
const CANDIDATES_SHOWN: usize = 8;

/// A record, put into words while the entities in it still have their names.
pub(crate) struct Step {
    pub record: TraceRecord,
    /// The parts of its expressions, each with its value.
    pub(super) parts: Vec<String>,
    pub(super) words: String,
}

impl Step {
    pub fn new(record: TraceRecord, labels: &Labels) -> Self {
        let about = |word: &str, target: &Option<Entity>| {
            target.map(|target| format!(" {word} {}", labels.label(target))).unwrap_or_default()
        };
        let parts = match &record.event {
            TraceEvent::Call { parts, .. } => values(parts, labels),
            _ => Vec::new(),
        };
        let words = match &record.event {
            TraceEvent::Entered(cause) => format!("entered on {cause}"),
            TraceEvent::Exited(cause) => format!("exited on {cause}"),
            TraceEvent::Fired(cause) => format!("a handler fired on {cause}"),
            TraceEvent::Finished(status) => format!("reported that it {}", standing(*status)),
            TraceEvent::Barred(bar) => bar.to_string(),
            TraceEvent::Scored { target, score, .. } => format!("utility {score}{}", about("for", target)),
            TraceEvent::Call { call, target, outcome, saw, .. } => {
                let listed = |lead: &str, values: &[String]| {
                    if values.is_empty() { String::new() } else { format!("; {lead} {}", values.join(", ")) }
                };
                let (parts, saw) = (listed("with", &parts), listed("it saw", &values(saw, labels)));
                format!("{call}{} {}{parts}{saw}", about("on", target), result(outcome, labels))
            }
            TraceEvent::Arrived { name, sender, payload, .. } => {
                let mut payload = payload.clone().filter(|payload| payload.to_string() != "()");
                payload.iter_mut().for_each(|payload| payload.name_entities(&|entity| labels.label(entity)));
                let sender = sender.map_or("the host".to_owned(), |sender| labels.label(sender));
                format!(
                    "{name}{} from {sender}",
                    payload.map(|payload| format!(" {payload}")).unwrap_or_default()
                )
            }
            other => format!("{other:?}"),
        };
        Self { record, parts, words }
    }

    /// The rest are told of with [the events](super::arrivals).
    pub fn is_about_a_node(&self) -> bool {
        !matches!(self.record.event, TraceEvent::Arrived { .. } | TraceEvent::Handled(_))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phase = match self.record.phase {
            Phase::LateUpdate => "late_update".to_owned(),
            phase => format!("{phase:?}").to_lowercase(),
        };
        write!(f, "{phase}: {}", self.words)
    }
}

fn standing(status: Status) -> &'static str {
    match status {
        Status::Running => "is still running",
        Status::Done => "is done",
        Status::Failed => "has failed",
    }
}

fn result(outcome: &Outcome, labels: &Labels) -> String {
    match outcome {
        Outcome::Ran => "ran".to_owned(),
        Outcome::Status(status) => format!("ran and {}", standing(*status)),
        Outcome::Answer(answer) => format!("is {answer}"),
        Outcome::Score(score) => format!("gave {score}"),
        Outcome::Skipped(skip) => format!("was skipped: {skip}"),
        Outcome::Found(found) if found.is_empty() => "found nothing".to_owned(),
        Outcome::Found(found) => {
            let shown: Vec<_> = found.iter().take(CANDIDATES_SHOWN).map(|&one| labels.label(one)).collect();
            match found.len() - shown.len() {
                0 => format!("found {}", shown.join(", ")),
                more => format!("found {} and {more} more", shown.join(", ")),
            }
        }
        other => format!("{other:?}"),
    }
}

/// Each once.
fn values(table: &Table<Data>, labels: &Labels) -> Vec<String> {
    let value = |(name, value): (&Name, &Data)| {
        let mut value = value.clone();
        value.name_entities(&|entity| labels.label(entity));
        format!("{name} = {value}")
    };
    let mut seen = HashSet::new();
    table.iter().map(value).filter(|words| seen.insert(words.clone())).collect()
}
