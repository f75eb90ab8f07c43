//! Going back to the tick and the call that last changed a field.

use becs_core::{Datum, Entity, Simulation, TraceEvent, TraceFilter, TraceRecord};

use super::editor::Editor;
use super::probe::{self, Finding, Probe};
use super::values;
use crate::labels::Labels;
use crate::window::game::Game;

/// The past is searched so many ticks back, then four times as many, and so on.
const FIRST_SEARCH: u64 = 15;

/// `owner` is `None` for a resource's field. Asked again, it goes to the change before.
pub(super) fn go_to(
    probe: &mut Probe,
    game: &mut Game,
    editor: &Editor,
    owner: Option<Entity>,
    path: String,
) {
    let (now, field) = (game.simulation().ticks(), Some((owner, path.clone())));
    let is_asked_again =
        probe.finding.as_ref().is_some_and(|finding| finding.ticks == now && finding.field == field);
    let (end, oldest) =
        (now - u64::from(is_asked_again), probe.history.reach().map_or(now, |reach| *reach.start()));
    let read = |simulation: &Simulation| values::read(simulation, owner, &path);
    game.is_paused = true;

    let (mut last, mut searched) = (None, 0);
    while last.is_none() && end > oldest + searched {
        searched = (4 * searched).max(FIRST_SEARCH);
        probe::replay(&probe.history, game, editor, (end, searched), |simulation| {
            let before = read(simulation);
            simulation.tick()?;
            let after = read(simulation);
            last = (before != after).then(|| (simulation.ticks() - 1, before, after)).or(last);
            Ok(())
        });
    }
    let Some((tick, before, after)) = last else {
        if searched > 0 {
            probe.seek(game, editor, now);
        }
        let words =
            format!("No earlier tick that is remembered changed {path}. They go back to tick {oldest}.");
        return probe.finding = Some(Finding { ticks: now, words, culprit: None, field: None });
    };

    let mut filter = TraceFilter::entity(owner.unwrap_or(Entity::DANGLING));
    filter.changes = true;
    let mut records = Vec::new();
    probe::replay(&probe.history, game, editor, (tick + 1, 0), |simulation| {
        simulation.set_trace((simulation.ticks() == tick).then_some(filter));
        let ticked = simulation.tick();
        simulation.set_trace(None);
        records = simulation.take_trace();
        ticked
    });
    probe.seek(game, editor, tick + 1);

    let labels = Labels::of(game.simulation());
    let writers = writers(&records, owner, &path);
    // Queued calls run last, but are traced with their callers. So the last is known by the value that it left.
    let writer = writers.iter().rfind(|(_, left)| Some(*left) == after);
    let cause = match (writer, before) {
        (Some((TraceRecord { entity, node, event: TraceEvent::Call { call, .. }, .. }, _)), _) => {
            let others = if writers.len() > 1 {
                format!(" It was the last of {} calls that changed it.", writers.len())
            } else {
                String::new()
            };
            format!("{call} did it, in {node} of {}.{others}", labels.label(*entity))
        }
        (_, None) => "The entity was spawned, or got the component.".to_owned(),
        _ => "No call wrote that value: a system such as collision did, or a command.".to_owned(),
    };
    let [before, after] = [before, after]
        .map(|value| value.map_or("nothing".to_owned(), |value| values::spelt(value, None, &labels)));
    let words = format!("In tick {tick}, {path} went from {before} to {after}. {cause}");
    let culprit = writer.map(|(record, _)| (record.entity, record.node));
    probe.finding = Some(Finding { ticks: tick + 1, words, culprit, field });
}

/// The calls that changed the field, each with the value that it left.
fn writers<'a>(
    records: &'a [TraceRecord],
    wanted: Option<Entity>,
    path: &str,
) -> Vec<(&'a TraceRecord, Datum)> {
    let (mut writers, mut call) = (Vec::new(), None);
    for record in records {
        match record.event {
            TraceEvent::Call { .. } => call = Some(record),
            TraceEvent::Changed { owner, field, to, .. } if owner == wanted && field.as_str() == path => {
                writers.extend(call.map(|call| (call, to)))
            }
            _ => {}
        }
    }
    writers
}
