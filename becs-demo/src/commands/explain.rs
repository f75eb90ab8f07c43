//! `becs explain`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use becs_core::{
    Cause, Entity, Error, Options, Phase, Registry, Simulation, Symbol, TraceEvent, TraceFilter, TraceRecord,
};

use crate::explanation::{self, Arrival, Branch, Moves, Step};
use crate::input_log::InputLog;
use crate::labels::{Labels, RecentPrefabs};
use crate::{console, source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A file, or the name of a bundled scene
    scene: PathBuf,
    /// The entity's name, its id as --dump gives it, or its prefab's name
    #[arg(long, value_name = "NAME")]
    entity: String,
    /// The tick, counted from 0
    #[arg(long, value_name = "N")]
    tick: u64,
    /// First list every node that it entered in the ticks before, and why
    #[arg(long)]
    history: bool,
    /// Play an input log (JSON Lines)
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Lay this scene over it; later ones go on top
    #[arg(long = "mod", value_name = "FILE")]
    mods: Vec<PathBuf>,
    /// Replace the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use the reference interpreter, which is slow
    #[arg(long)]
    reference: bool,
}

pub(super) fn execute(arguments: &Arguments, registry: Registry, out: &mut impl Write) -> Result<()> {
    let mut options = Options::default();
    (options.seed, options.reference) = (arguments.seed, arguments.reference);
    let mut simulation =
        source::Source::on_disk(&arguments.scene, &arguments.mods).start(registry, options)?;
    let mut input = source::input_log(arguments.input.as_deref(), &simulation)?;
    let mut recent = RecentPrefabs::default();
    let (entity, mut moves) = follow(arguments, &mut simulation, &mut input, &mut recent, out)?;

    // `commit` may take the entity away, so it is looked at before, and told of after.
    input.feed(&mut simulation);
    let (mut filter, earlier) = (TraceFilter::entity(entity), simulation.nodes(entity));
    filter.events = true;
    simulation.set_trace(Some(filter));
    let failure = || format!("in tick {}", arguments.tick);
    for phase in [Phase::Input, Phase::Decide, Phase::Update, Phase::LateUpdate] {
        simulation.run_phase(phase).with_context(failure)?;
    }
    let (maps, nodes) = (simulation.maps_of(entity), simulation.nodes(entity));
    let mut steps = take_steps(&mut simulation, &recent, &mut moves);
    let arrivals = explanation::arrivals(&maps, &earlier, &steps);
    let labels = Labels::of(&simulation);
    let label = labels.label(entity);
    let targets: HashMap<_, _> =
        nodes.iter().filter_map(|node| Some((node.path, labels.label(node.target?)))).collect();
    simulation.tick().with_context(failure)?;
    steps.extend(take_steps(&mut simulation, &recent, &mut Moves::default()));
    steps.retain(Step::is_about_a_node);

    console::print(out, format_args!("{label} in tick {}", arguments.tick))?;
    if maps.is_empty() {
        writeln!(out, "It has no maps, so nothing runs for it.")?;
    }
    for Arrival { event, outcome: Ok(outcome) | Err(outcome) } in arrivals {
        console::print(out, format_args!("event {event}: {outcome}"))?;
    }
    let printer = Printer { moves, targets };
    for root in explanation::grow(&maps, nodes, &steps) {
        writeln!(out)?;
        printer.print(&root, None, &root, out)?;
    }
    if !simulation.world().contains(entity) {
        writeln!(out, "\nIt was despawned at the end of this tick.")?;
    }
    Ok(())
}

/// Runs up to the tick in question, tracing the entity from its first tick on.
fn follow(
    arguments: &Arguments,
    simulation: &mut Simulation,
    input: &mut InputLog,
    recent: &mut RecentPrefabs,
    out: &mut impl Write,
) -> Result<(Entity, Moves)> {
    let Arguments { entity: name, tick, .. } = arguments;
    let named = simulation.entity(name);
    let id = name.rsplit('#').next().unwrap_or_default().parse::<u32>().ok().filter(|_| named.is_none());
    let prefabs = &simulation.definitions().prefabs;
    let prefab = prefabs.get(name).filter(|_| named.is_none()).map(|_| Symbol::new(name));
    if named.is_none() && id.is_none() && prefab.is_none() {
        let names = simulation.named_entities().map(|(name, _)| name);
        bail!(Error::unknown("entity", name, names.chain(prefabs.iter().map(|(name, _)| name.as_str()))));
    }
    if *tick < simulation.ticks() {
        bail!("the scene starts at tick {}, after tick {tick}", simulation.ticks());
    }

    let (mut subject, mut moves, progress) = (named, Moves::default(), console::progress(*tick));
    loop {
        let (world, now) = (simulation.world(), simulation.ticks());
        if subject.is_none_or(|entity| !world.contains(entity)) {
            ensure!(named.is_none(), "`{name}` was despawned in tick {}", now - 1);
            let is_meant = |entity: &Entity| match prefab {
                Some(name) => simulation.prefab_of(*entity).is_some_and(|prefab| prefab.symbol() == name),
                None => Some(entity.id()) == id,
            };
            subject =
                world.iter().map(|entity| entity.entity()).filter(is_meant).min_by_key(|entity| entity.id());
            moves = Moves::default();
        }
        simulation.set_trace(subject.map(TraceFilter::entity));
        if now + 1 >= *tick {
            recent.before_tick(simulation);
        }
        if now == *tick {
            let key = if prefab.is_some() { "prefab" } else { "id" };
            let entity = subject.with_context(|| format!("no entity has the {key} {name} in tick {tick}"))?;
            return Ok((entity, moves));
        }
        input.play(simulation, 1).with_context(|| format!("in tick {now}"))?;
        let records = simulation.take_trace();
        moves.note(&records);
        for TraceRecord { event, node, .. } in records.iter().filter(|_| arguments.history) {
            if let TraceEvent::Entered(cause) = *event
                && cause != Cause::Repeat
            {
                progress
                    .suspend(|| console::print(out, format_args!("tick {now}: entered {node} on {cause}")))?;
            }
        }
        progress.set_position(now);
    }
}

fn take_steps(simulation: &mut Simulation, recent: &RecentPrefabs, moves: &mut Moves) -> Vec<Step> {
    let records = simulation.take_trace();
    moves.note(&records);
    let labels = Labels::of(simulation).remembering(recent);
    records.into_iter().map(|record| Step::new(record, &labels)).collect()
}

struct Printer {
    moves: Moves,
    /// The label of each node's target, by path.
    targets: HashMap<Symbol, String>,
}

impl Printer {
    fn print(
        &self,
        node: &Branch,
        parent: Option<&Branch>,
        root: &Branch,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let indent = "    ".repeat(node.state.depth);
        let rule = node.rule().map(|rule| format!(" ({})", rule.name())).unwrap_or_default();
        let name = node.name();
        let line = match (node.standing(), self.targets.get(&node.state.path)) {
            (Some(standing), Some(target)) => format!("+ {name}{rule}: {standing}, with target {target}"),
            (Some(standing), None) => format!("+ {name}{rule}: {standing}"),
            (None, _) => format!("- {name}{rule}: {}", explanation::why_not(node, parent, root)),
        };
        let last_move = self.moves.last(node).map(|last_move| format!("; {last_move}")).unwrap_or_default();
        console::print(out, format_args!("{indent}{line}{last_move}"))?;
        for (number, step) in &node.steps {
            console::print(out, format_args!("{indent}  {number:>3}. {step}"))?;
        }
        node.children.iter().try_for_each(|child| self.print(child, Some(node), root, out))
    }
}
