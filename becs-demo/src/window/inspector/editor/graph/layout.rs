//! Where the boxes and arrows of a chart go.
//!
//! States lie in columns, by how many transitions away they are from the first. Each arrow starts at its label, which is a line
//! in its source's box, so no two labels can overlap. It runs in a lane of its own between the columns, and above them if it
//! goes back or skips one.

use std::collections::VecDeque;

use eframe::egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::chart::Chart;

pub(super) const LINE: f32 = 17.0;
pub(super) const PADDING: f32 = 7.0;
/// Between neighbours.
const GAP: f32 = 12.0;
const LANE: f32 = 7.0;
/// Between a tree's levels.
const BRANCH: f32 = 26.0;

#[derive(Default)]
pub(super) struct Layout {
    /// By node: its own lines, and its box, which for states and regions holds its children too.
    pub heads: Vec<Rect>,
    pub frames: Vec<Rect>,
    /// By arrow.
    pub labels: Vec<Rect>,
    pub wires: Vec<Vec<Pos2>>,
    pub size: Vec2,
}

/// The widths of a chart's texts.
pub(super) struct Widths {
    pub heads: Vec<f32>,
    pub labels: Vec<f32>,
}

/// An arrow's way through the box that holds both of its ends. Each is an offset from that box's corner.
#[derive(Clone, Copy, Default)]
struct Lanes {
    holder: usize,
    down: f32,
    /// For one that goes to neither its own column nor the next: the height at which it crosses, and where it comes down.
    across: Option<Vec2>,
}

struct Planner<'a> {
    chart: &'a Chart,
    /// By node: the size of its head, that of its subtree, and its place in its parent's.
    heads: Vec<Vec2>,
    blocks: Vec<Vec2>,
    offsets: Vec<Vec2>,
    lanes: Vec<Option<Lanes>>,
}

impl Layout {
    pub fn of(chart: &Chart, widths: &Widths) -> Self {
        let mut heads = Vec::from_iter(
            chart
                .nodes
                .iter()
                .zip(&widths.heads)
                .map(|(node, &width)| vec2(width, LINE * if node.about.is_empty() { 1.0 } else { 2.0 })),
        );
        let labels = Vec::from_iter(chart.arrows.iter().zip(&widths.labels).map(|(arrow, &width)| {
            let head = &mut heads[arrow.from];
            let label = Rect::from_min_size(pos2(PADDING, PADDING + head.y), vec2(width, LINE));
            *head = vec2(head.x.max(width), head.y + LINE);
            label
        }));
        heads.iter_mut().for_each(|head| *head += Vec2::splat(2.0 * PADDING));
        let (blocks, offsets) = (heads.clone(), vec![Vec2::ZERO; heads.len()]);
        let mut planner = Planner { chart, heads, blocks, offsets, lanes: vec![None; labels.len()] };
        (0..chart.nodes.len()).rev().for_each(|node| {
            if chart.nodes[node].is_box() { planner.plan_box(node) } else { planner.plan_tree(node) }
        });

        let mut layout =
            Self { size: planner.blocks.first().copied().unwrap_or_default(), ..Self::default() };
        for (index, node) in chart.nodes.iter().enumerate() {
            let corner =
                node.parent.map_or(Pos2::ZERO, |parent| layout.heads[parent].min) + planner.offsets[index];
            layout.heads.push(Rect::from_min_size(corner, planner.heads[index]));
            layout.frames.push(Rect::from_min_size(
                corner,
                if node.is_box() { planner.blocks[index] } else { planner.heads[index] },
            ));
        }
        for ((arrow, label), lanes) in chart.arrows.iter().zip(labels).zip(planner.lanes) {
            let label = label.translate(layout.heads[arrow.from].min.to_vec2());
            layout
                .wires
                .push(arrow.to.map(|to| layout.wire(label, arrow.from, to, lanes)).unwrap_or_default());
            layout.labels.push(label);
        }
        layout
    }

    fn wire(&self, label: Rect, from: usize, to: usize, lanes: Option<Lanes>) -> Vec<Pos2> {
        let label = label.expand(3.0);
        let start = label.right_center();
        let Some(Lanes { holder, down, across }) = lanes else {
            // To itself, to a node around it, or across a tree: round the right, and into the top.
            let (x, top) =
                (self.heads[from].right().max(self.heads[to].right()) + 5.0, self.frames[to].top());
            let end = pos2(self.heads[to].right() - 2.0 * PADDING, top);
            return vec![start, pos2(x, start.y), pos2(x, top - 7.0), pos2(end.x, top - 7.0), end];
        };
        let (corner, end) =
            (self.frames[holder].min, self.frames[to].left_top() + vec2(0.0, PADDING + LINE / 2.0));
        let start = if corner.x + down < label.left() { label.left_center() } else { start };
        let mut points = vec![start, pos2(corner.x + down, start.y)];
        points.extend(across.into_iter().flat_map(|across| [corner + vec2(down, across.y), corner + across]));
        points.extend([pos2(points[points.len() - 1].x, end.y), end]);
        points
    }
}

impl Planner<'_> {
    fn plan_tree(&mut self, node: usize) {
        // Its arrows pass above its children.
        let has_arrows = self.chart.arrows.iter().any(|arrow| arrow.from == node);
        let mut corner =
            vec2(self.heads[node].x + BRANCH, if has_arrows { self.heads[node].y - PADDING } else { 0.0 });
        for &child in &self.chart.nodes[node].children {
            self.offsets[child] = corner;
            self.blocks[node] = self.blocks[node].max(corner + self.blocks[child]);
            corner.y += self.blocks[child].y + GAP;
        }
    }

    fn plan_box(&mut self, node: usize) {
        let (chart, head) = (self.chart, self.heads[node]);
        let children = &chart.nodes[node].children;
        let child_around =
            |inner: usize| children.iter().position(|&child| chart.subtree(child).contains(&inner));
        // Each with the children that it joins. One of the box's own handlers starts in none.
        let arrows =
            chart.arrows.iter().enumerate().filter(|(_, arrow)| chart.subtree(node).contains(&arrow.from));
        let arrows = arrows
            .filter_map(|(index, arrow)| Some((index, child_around(arrow.from), child_around(arrow.to?)?)));
        let arrows = Vec::from_iter(arrows.filter(|&(_, from, to)| from != Some(to)));
        let first = chart.nodes[node].initial.and_then(child_around);
        let columns = columns(children.len(), first, &arrows);
        let count = columns.iter().max().map_or(0, |last| last + 1);

        // Gap `n` lies left of column `n`. Arrows to one child share the lane that leads into it.
        let mut gaps = vec![Vec::new(); count + 1];
        let mut lane = |gap: usize, user: (bool, usize)| {
            let known = gaps[gap].iter().position(|&other| other == user);
            (
                gap,
                known.unwrap_or_else(|| {
                    gaps[gap].push(user);
                    gaps[gap].len() - 1
                }),
            )
        };
        let mut crossings = Vec::new();
        let plans = Vec::from_iter(arrows.iter().map(|&(index, from, to)| {
            let into = lane(columns[to], (true, to));
            if from.is_some_and(|from| (columns[from]..=columns[from] + 1).contains(&columns[to])) {
                return (index, Some(into), None);
            }
            let row = crossings.iter().position(|&other| other == to).unwrap_or(crossings.len());
            crossings.extend((row == crossings.len()).then_some(to));
            (
                index,
                from.map(|from| lane(columns[from] + usize::from(columns[from] < columns[to]), (false, to))),
                Some((row, into)),
            )
        }));

        let top = head.y + LANE * crossings.len() as f32 + if crossings.is_empty() { 0.0 } else { LANE };
        let (mut lefts, mut size) = (Vec::new(), vec2(0.0, top));
        for (column, users) in gaps.iter().enumerate() {
            lefts.push(size.x + PADDING);
            size.x += LANE * users.len() as f32 + if column < count { GAP + PADDING } else { GAP };
            let (left, mut y) = (size.x, top);
            for (&child, _) in children.iter().zip(&columns).filter(|&(_, &own)| own == column) {
                self.offsets[child] = vec2(left, y);
                size = size.max(self.offsets[child] + self.blocks[child]);
                y += self.blocks[child].y + GAP;
            }
        }
        let (x, mut own) = (|(gap, lane): (usize, usize)| lefts[gap] + LANE * lane as f32, head.x);
        for (index, down, across) in plans {
            let down = down.map_or_else(|| (own, own += LANE).0, x);
            let across = across.map(|(row, into)| vec2(x(into), head.y + LANE * row as f32));
            self.lanes[index] = Some(Lanes { holder: node, down, across });
        }
        self.blocks[node] = vec2(size.x.max(own), size.y + GAP);
    }
}

/// By child: how many transitions it is from the first. Those that no sibling leads to are in the first column too.
fn columns(count: usize, first: Option<usize>, arrows: &[(usize, Option<usize>, usize)]) -> Vec<usize> {
    let mut columns = vec![None; count];
    for start in first.into_iter().chain(0..count) {
        let mut waiting = VecDeque::from([(start, 0)]);
        while let Some((child, column)) = waiting.pop_front() {
            if columns[child].is_none() {
                columns[child] = Some(column);
                waiting.extend(
                    arrows.iter().filter(|arrow| arrow.1 == Some(child)).map(|arrow| (arrow.2, column + 1)),
                );
            }
        }
    }
    columns.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BundledScene;
    use crate::window::inspector::editor::address::Library;

    #[test]
    fn in_every_bundled_map_no_two_nodes_overlap_and_every_arrow_ends_at_its_node() {
        let registry = &becs_std_behaviors::registry();
        for scene in BundledScene::all().into_iter().map(|scene| scene.open(&Default::default()).unwrap()) {
            let library = Library { scene: &scene, registry };
            for chart in library.maps().map(|(name, _)| Chart::of(name, library)) {
                let heads = chart
                    .nodes
                    .iter()
                    .map(|node| 7.0 * node.about.len().max(node.title().len()) as f32)
                    .collect();
                let layout = Layout::of(&chart, &Widths { heads, labels: vec![90.0; chart.arrows.len()] });
                for (index, node) in chart.nodes.iter().enumerate() {
                    assert!(
                        !layout.heads[..index]
                            .iter()
                            .any(|other| other.shrink(0.5).intersects(layout.frames[index])),
                        "{}",
                        node.path
                    );
                    let holder = node.parent.filter(|&parent| chart.nodes[parent].is_box());
                    assert!(
                        holder.is_none_or(|holder| layout.frames[holder].contains_rect(layout.frames[index])),
                        "{}",
                        node.path
                    );
                }
                for (to, wire) in
                    chart.arrows.iter().zip(&layout.wires).filter_map(|(arrow, wire)| Some((arrow.to?, wire)))
                {
                    assert!(
                        layout.frames[to].signed_distance_to_pos(wire[wire.len() - 1]).abs() < 0.01,
                        "{}",
                        chart.nodes[to].path
                    );
                }
            }
        }
    }
}
