//! The panel of batches: which functions ran, on how many entities, and for how long.

use std::collections::BTreeMap;
use std::time::Duration;

use becs_core::{FunctionReport, Simulation};
use eframe::egui::{Align, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};
use indicatif::HumanCount;

use super::style::{ACCENT, ROW};

/// The figures are means over this many ticks, so that they stand still long enough to be read.
const TICKS_AT_A_TIME: u32 = 30;
const COLUMN: f32 = 66.0;

#[derive(Default)]
pub(super) struct Batches {
    before: Vec<FunctionReport>,
    gathering: Sample,
    shown: Sample,
    last: Sample,
}

#[derive(Default)]
struct Sample {
    ticks: u32,
    functions: BTreeMap<&'static str, Usage>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    calls: u64,
    batches: u64,
    time: Duration,
}

impl Batches {
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn start(&mut self, simulation: &mut Simulation) {
        self.before = simulation.report().functions;
        simulation.set_profile(true);
    }

    pub fn stop(&mut self, simulation: &mut Simulation) {
        simulation.set_profile(false);
        self.last = Sample::default();
        let after = simulation.report().functions;
        for sample in [&mut self.gathering, &mut self.last] {
            sample.add_tick(&self.before, &after);
        }
        if self.gathering.ticks == TICKS_AT_A_TIME {
            self.shown = std::mem::take(&mut self.gathering);
        }
    }

    pub fn show(&self, ui: &mut Ui, is_paused: bool) {
        let sample = if is_paused || self.shown.ticks == 0 { &self.last } else { &self.shown };
        let time = sample.functions.values().map(|usage| usage.time).sum::<Duration>();
        ui.weak(match sample.ticks {
            0 => "Step or play, to measure a tick.".to_owned(),
            1 => format!("The last tick spent {time:.1?} in functions, on all threads."),
            ticks => format!("A tick spends {:.1?} in functions, on all threads.", time / ticks),
        });
        ui.add_space(4.0);
        row(
            ui,
            ["Function", "Entities", "Batches", "µs", "ns each"].map(|title| RichText::new(title).strong()),
            0.0,
        );
        ui.separator();

        let mut functions = Vec::from_iter(&sample.functions);
        functions.sort_by_key(|(_, usage)| std::cmp::Reverse(usage.time));
        let mean = |total: u64| match total as f64 / f64::from(sample.ticks) {
            mean if mean < 10.0 && mean.fract() != 0.0 => format!("{mean:.2}"),
            mean => HumanCount(mean.round() as u64).to_string(),
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (&name, usage) in functions {
                let nanoseconds = usage.time.as_nanos() as f64;
                let each_tick = format!("{:.1}", nanoseconds / 1e3 / f64::from(sample.ticks));
                let each_call = format!("{:.1}", nanoseconds / usage.calls.max(1) as f64);
                let cells = [name.to_owned(), mean(usage.calls), mean(usage.batches), each_tick, each_call];
                let share = usage.time.div_duration_f32(time.max(Duration::from_nanos(1)));
                row(ui, cells.map(|cell| RichText::new(cell).monospace()), share);
            }
        });
    }
}

impl Sample {
    /// Adds the difference between two reports' totals.
    fn add_tick(&mut self, before: &[FunctionReport], after: &[FunctionReport]) {
        self.ticks += 1;
        for now in after {
            let earlier = before.iter().find(|earlier| earlier.name == now.name);
            let (calls, batches, time) =
                earlier.map(|it| (it.calls, it.batches, it.time)).unwrap_or_default();
            if now.batches > batches {
                let usage = self.functions.entry(now.name.as_str()).or_default();
                usage.calls += now.calls.saturating_sub(calls);
                usage.batches += now.batches - batches;
                usage.time += now.time.saturating_sub(time);
            }
        }
    }
}

/// A name and its figures, over a bar of its share of the time.
fn row(ui: &mut Ui, [name, figures @ ..]: [RichText; 5], share: f32) {
    let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
    let bar = Rect::from_min_size(whole.min, vec2(whole.width() * share, ROW));
    ui.painter().rect_filled(bar, 2.0, ACCENT.gamma_multiply(0.25));
    let mut cell = |rect: Rect, layout: Layout, text: RichText| {
        ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(3.0, 0.0))).layout(layout))
            .add(Label::new(text).truncate());
    };
    let (first, mut rest) = whole.split_left_right_at_x(whole.right() - 4.0 * COLUMN);
    cell(first, Layout::left_to_right(Align::Center), name);
    for figure in figures {
        let column;
        (column, rest) = rest.split_left_right_at_x(rest.left() + COLUMN);
        cell(column, Layout::right_to_left(Align::Center), figure);
    }
}
