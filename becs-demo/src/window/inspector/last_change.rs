//! Going back to the tick and the call that last changed a field.

use becs_core::{Call, Datum, Entity, Phase, Simulation, Symbol, TraceEvent, TraceFilter, TraceRecord};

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
            last = (!is_same(before, after)).then(|| (simulation.ticks() - 1, before, after)).or(last);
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
    let (mut records, mut before_commit) = (Vec::new(), before);
    probe::replay(&probe.history, game, editor, (tick + 1, 0), |simulation| {
        simulation.set_trace((simulation.ticks() == tick).then_some(filter));
        let phases = [Phase::Input, Phase::Decide, Phase::Update, Phase::LateUpdate];
        let ticked = phases.into_iter().try_for_each(|phase| simulation.run_phase(phase));
        before_commit = read(simulation);
        let ticked = ticked.and_then(|()| simulation.tick());
        simulation.set_trace(None);
        records = simulation.take_trace();
        ticked
    });
    probe.seek(game, editor, tick + 1);

    let labels = Labels::of(game.simulation());
    let is_field = |whose, field: Symbol| whose == owner && field.as_str() == path;
    let writers = calls(
        &records,
        |event| matches!(*event, TraceEvent::Changed { owner, field, .. } if is_field(owner, field)),
    );
    let mut commanders = calls(&records, |event| {
        !is_same(before_commit, after) && owner.is_some_and(|owner| *event == TraceEvent::Commanded(owner))
    });
    commanders.sort_by_key(|call| call.0.entity);
    // Queued calls run last, but are traced with their callers. So the last is known by the value that it left.
    let writer = writers
        .iter()
        .rfind(|(.., event)| matches!(event, TraceEvent::Changed { to, .. } if is_same(Some(*to), after)));
    let describe = |&(record, call, _): &Deed, count: usize| {
        let others = if count > 1 { format!(", the last of {count} such calls") } else { String::new() };
        format!("{call}, in {} of {}{others}", record.node, labels.label(record.entity))
    };
    let cause = match (writer, commanders.last()) {
        (Some(writer), _) => format!("It was written by {}.", describe(writer, writers.len())),
        (_, Some(commander)) => format!(
            "That was at the end of the tick, after a command to change this entity from {}.",
            describe(commander, commanders.len())
        ),
        _ if before.is_none() => "The entity was spawned.".to_owned(),
        _ => "No call wrote that value. A system did, such as the one for collisions.".to_owned(),
    };
    let [before, after] = [before, after]
        .map(|value| value.map_or("nothing".to_owned(), |value| values::spelt(value, None, &labels)));
    let words = format!("In tick {tick}, {path} went from {before} to {after}. {cause}");
    let culprit = writer.or(commanders.last()).map(|(record, ..)| (record.entity, record.node));
    probe.finding = Some(Finding { ticks: tick + 1, words, culprit, field });
}

/// By their text too, since a NaN differs from itself.
fn is_same(one: Option<Datum>, other: Option<Datum>) -> bool {
    one == other || format!("{one:?}") == format!("{other:?}")
}

/// A call's record, the call, and something that it did.
type Deed<'a> = (&'a TraceRecord, &'a Call, &'a TraceEvent);

fn calls(records: &[TraceRecord], is_wanted: impl Fn(&TraceEvent) -> bool) -> Vec<Deed<'_>> {
    let (mut deeds, mut last) = (Vec::new(), None);
    for record in records {
        match &record.event {
            TraceEvent::Call { call, .. } => last = Some((record, call)),
            event => {
                deeds.extend(last.filter(|_| is_wanted(event)).map(|(record, call)| (record, call, event)))
            }
        }
    }
    deeds
}
