//! Which map of a new program takes over from which of the old, and which nodes live on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hecs::Entity;

use super::patched::PatchedPrefab;
use crate::base::error::Warning;
use crate::base::ids::{MapId, NodeId, SiteId};
use crate::behavior::registry::Registry;
use crate::load::{Amount, NodeDef, On, Origin, Program};
use crate::model::map::Rule;
use crate::run::engine::{AddedMap, Cohort, Configuration, StateCell};
use crate::simulation::paths::NameIndex;
use crate::storage::PackedColumn;

pub(super) struct MapMatching<'a> {
    old: NameIndex<'a>,
    new: NameIndex<'a>,
    /// By old map.
    successors: Vec<Option<MapId>>,
    /// For named entities, whose own overrides are known, and for those of patched prefabs.
    own_successors: HashMap<(Entity, MapId), Option<MapId>>,
    pub warnings: Vec<Warning>,
}

impl<'a> MapMatching<'a> {
    pub fn new(
        old: &'a Program,
        new: &'a Program,
        registry: &'a Registry,
        patched: &[PatchedPrefab],
    ) -> Self {
        let name_index = NameIndex::new(new, registry);
        let (mut claims, mut own_successors) = (vec![Vec::new(); old.maps.len()], HashMap::new());
        for PatchedPrefab { before, after, entities } in patched {
            for &map in &before.maps {
                let successor =
                    after.maps.iter().copied().find(|&other| new.map(other).name == old.map(map).name);
                own_successors.extend(entities.iter().map(|&entity| ((entity, map), successor)));
            }
        }
        let is_patched = |name| {
            [old, new].iter().any(|program| program.prefab(name).is_some_and(|prefab| prefab.is_patched))
        };
        // Entities from a save of format 1 are of no known prefab.
        let mut last_claims = vec![None; old.maps.len()];
        for (origin, map) in old.origins() {
            let Some(successor) = name_index.map(origin, old.map(map).name) else { continue };
            match origin {
                Origin::Plain => last_claims[map.index()] = Some(successor),
                Origin::Prefab(name) if is_patched(name) => {
                    _ = last_claims[map.index()].get_or_insert(successor)
                }
                Origin::Prefab(_) | Origin::Crowd(_) => claims[map.index()].push(successor),
                Origin::Entity(name) => own_successors.extend(
                    old.scene_names
                        .entities
                        .get(name.as_str())
                        .map(|&entity| ((entity, map), Some(successor))),
                ),
            }
        }
        let mut warnings = Vec::new();
        let successors = old.maps.iter().zip(claims).zip(last_claims).map(|((map, claims), last_claim)| {
            let unchanged = claims.iter().find(|&&successor| new.map(successor).key == map.key);
            let successor = unchanged
                .or(claims.first())
                .copied()
                .or(last_claim)
                .or(name_index.map(Origin::Plain, map.name))?;
            if claims.iter().any(|&other| other != successor) {
                let message = format!(
                    "entities that shared their overrides of `{}` go on sharing them; new spawns will differ",
                    map.name
                );
                warnings.push(Warning::new(message, &new.node(new.map(successor).root).span));
            }
            Some(successor)
        });
        let successors = successors.collect();
        Self { old: NameIndex::new(old, registry), new: name_index, successors, own_successors, warnings }
    }

    fn successor(&self, entity: Entity, map: MapId) -> Option<MapId> {
        self.own_successors.get(&(entity, map)).copied().unwrap_or(self.successors[map.index()])
    }

    /// The node at the same path in the entity's new map.
    pub fn counterpart(&self, entity: Entity, id: NodeId) -> Option<NodeId> {
        let node = self.old.program.node(id);
        self.new.node(self.successor(entity, node.map)?, node.path)
    }

    /// Splits cohorts until each one's entities have the same successors, so that the first can speak for all.
    pub fn split(&self, cohorts: impl Iterator<Item = Cohort>) -> Vec<Cohort> {
        let named: BTreeSet<_> = self.own_successors.keys().map(|&(entity, _)| entity).collect();
        let mut parts = Vec::new();
        for cohort in cohorts {
            let mut rows = BTreeMap::<_, Vec<u32>>::new();
            for (row, &entity) in (0..).zip(&cohort.entities) {
                let successors = || {
                    Vec::from_iter(
                        cohort.configuration.maps.iter().map(|old| self.successor(entity, old.map)),
                    )
                };
                rows.entry(named.contains(&entity).then(successors)).or_default().push(row);
            }
            parts.extend(rows.values().map(|rows| cohort.select(rows)));
        }
        parts
    }

    /// The outermost of a cohort's active nodes that do not live on, in the order in which they exit.
    pub fn lost(&self, cohort: &Cohort) -> Vec<NodeId> {
        let (program, Configuration { maps, active, .. }) = (self.old.program, &cohort.configuration);
        let mut lost = Vec::new();
        for root in maps.iter().rev().map(|added| program.map(added.map).root) {
            let first = lost.len();
            for (&id, _) in active.range(root..program.node(root).end).rev() {
                let node = program.node(id);
                // A sequence that has lost its step would fail, so it starts again instead.
                let has_lost_its_step =
                    matches!(node.rule, Some(Rule::Sequence | Rule::Fallback | Rule::Random))
                        && lost[first..].last().is_some_and(|&last| program.node(last).parent == Some(id));
                let successor = self
                    .counterpart(cohort.entities[0], id)
                    .map(|successor| self.new.program.node(successor));
                if has_lost_its_step || !successor.is_some_and(|successor| self.is_same(node, successor)) {
                    lost.retain(|&inner| !program.contains(id, inner));
                    lost.push(id);
                }
            }
        }
        lost
    }

    /// A node without a name is known only by its position, so it must also call the same functions.
    fn is_same(&self, old: &NodeDef, new: &NodeDef) -> bool {
        fn functions(program: &Program, node: &NodeDef) -> [Vec<crate::base::ids::FunctionId>; 4] {
            let of = |list: &Vec<SiteId>| list.iter().map(|&site| program.site(site).function).collect();
            [&*node.enter, &node.update, &node.late_update, &node.exit].map(of)
        }
        (old.rule, old.holds_target()) == (new.rule, new.holds_target())
            && (old.name.is_some() || functions(self.old.program, old) == functions(self.new.program, new))
    }

    /// The cohort under the new program, once what is lost has exited; and the cells that start afresh.
    pub fn carry(&self, cohort: Cohort) -> (Cohort, Vec<StateCell>) {
        let (count, first) = (cohort.len(), cohort.entities[0]);
        let NameIndex { program, registry, .. } = self.new;
        let maps = cohort.configuration.maps.iter();
        let maps =
            maps.filter_map(|&old| Some(AddedMap { map: self.successor(first, old.map)?, ..old })).collect();
        let configuration =
            self.new.configuration(&self.old.named_configuration(&cohort.configuration), maps);

        let mut kept: HashMap<_, _> =
            cohort.columns.into_iter().map(|old| (self.old.cell_key(old.0), old)).collect();
        let (mut columns, mut gained) = (Vec::new(), Vec::new());
        for cell in configuration.cells(program) {
            let mut old = kept.remove(&self.new.cell_key(cell));
            match (&mut old, cell) {
                (Some((StateCell::Age(old), ages)), StateCell::Age(new)) => {
                    catch_up(self.old.program.node(*old), program.node(new), ages)
                }
                (Some(_), _) => {}
                (None, _) => gained.push(cell),
            }
            columns
                .push((cell, old.map_or_else(|| cell.fresh(program, registry, count), |(_, column)| column)));
        }
        (Cohort { configuration, entities: cohort.entities, columns }, gained)
    }
}

/// An `after` that had not come due, and now lies in the past, would never fire. The clock goes back to it.
fn catch_up(old: &NodeDef, new: &NodeDef, ages: &mut PackedColumn) {
    fn delays(node: &NodeDef) -> impl Iterator<Item = u64> {
        node.handlers.iter().filter_map(|handler| match handler.on {
            On::Timer { ticks: Amount::Fixed(ticks), repeat: false } => Some(ticks.into()),
            _ => None,
        })
    }
    for (now, before) in delays(new).zip(delays(old).chain(std::iter::repeat(u64::MAX))) {
        for row in 0..ages.len() {
            if (now..=before).contains(&ages.get(row)) {
                ages.set(row, now);
            }
        }
    }
}
