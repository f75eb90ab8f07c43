//! Pausing, stepping, speed and scrubbing.

use eframe::egui::{Button, ComboBox, Label, Rangef, Response, RichText, Slider, Ui, remap_clamp, vec2};

use super::editor::Editor;
use super::journal::Journal;
use super::probe::Probe;
use super::style::{self, ACCENT, TARGET, TROUBLE};
use crate::window::game::Game;

const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

pub(super) fn show(ui: &mut Ui, probe: &mut Probe, game: &mut Game, editor: &Editor) {
    let now = game.simulation().ticks();
    let reach = probe.history.reach().filter(|reach| reach.contains(&now)).unwrap_or(now..=now);
    let mut wanted = now;

    let play = Button::new(if game.is_paused { "Play" } else { "Pause" }).min_size(vec2(52.0, 0.0));
    game.is_paused ^= ui.add(play).clicked();
    if ui.add_enabled(now > *reach.start(), Button::new("Back")).on_hover_text("Go back one tick").clicked() {
        wanted -= 1;
    }
    let is_stepped = ui.button("Step").on_hover_text("Run one tick").clicked();
    let speeds = ComboBox::from_id_salt("speed").width(60.0).selected_text(format!("{}×", game.speed));
    let speeds = speeds.show_ui(ui, |ui| {
        SPEEDS.iter().for_each(|&speed| _ = ui.selectable_value(&mut game.speed, speed, format!("{speed}×")));
    });
    speeds.response.accessible_name("Speed");
    style::column(ui, 84.0, Label::new(RichText::new(format!("tick {now}")).monospace().strong()));

    if let Some(subject) = &probe.instruments.subject {
        // A tick is seen when it is done.
        let mut marks =
            subject.journal.0.iter().filter(|(_, notes)| !notes.entered.is_empty()).map(|(tick, _)| tick + 1);
        let (earlier, later) = (marks.clone().rfind(|&mark| mark < now), marks.find(|&mark| mark > now));
        for (sign, which, mark) in [("←", "previous", earlier), ("→", "next", later)] {
            let button = |ui: &mut Ui| style::sign(ui, sign, &format!("Go to the {which} transition"));
            if ui.add_enabled(mark.is_some(), button).clicked() {
                wanted = mark.unwrap_or(now);
            }
        }
    }
    if let Some(error) = &probe.history_error {
        ui.add(Label::new(RichText::new(error).color(TROUBLE)).truncate());
    } else {
        if ui.available_size_before_wrap().x < 120.0 {
            ui.end_row();
        }
        ui.spacing_mut().slider_width = (ui.available_size_before_wrap().x - 8.0).max(40.0);
        let slider =
            Slider::new(&mut wanted, reach.clone()).show_value(false).smart_aim(false).trailing_fill(true);
        let slider = ui.add(slider).accessible_name("Recent ticks");
        probe
            .instruments
            .subject
            .iter()
            .for_each(|subject| show_marks(ui, &slider, &subject.journal, &reach));
        // A slider misses a click that begins and ends within a frame, as clicks do in a heavy scene.
        let is_tapped = ui.input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
        if let Some(at) = slider.hover_pos().filter(|_| is_tapped) {
            let share = remap_clamp(at.x, slider.rect.x_range(), 0.0..=1.0);
            wanted = reach.start() + (share * (reach.end() - reach.start()) as f32).round() as u64;
        }
    }

    game.is_paused |= is_stepped || wanted != now;
    if is_stepped {
        probe.step(game, editor);
    } else if wanted != now {
        probe.seek(game, editor, wanted);
    }
}

/// Above the slider for transitions, and below it for events.
fn show_marks(ui: &Ui, slider: &Response, journal: &Journal, reach: &std::ops::RangeInclusive<u64>) {
    // The handle stops short of the ends.
    let (rail, span) =
        (slider.rect.x_range().shrink(slider.rect.height() / 2.5), (reach.end() - reach.start()).max(1));
    let x = |tick: u64| rail.min + rail.span() * (tick + 1 - reach.start()) as f32 / span as f32;
    let (middle, ticks) = (slider.rect.center().y, || journal.0.range(reach.start()..reach.end()));
    for (&tick, notes) in ticks() {
        let marks = [
            (!notes.entered.is_empty(), -11.0, -4.0, TARGET),
            (!notes.arrivals.is_empty(), 4.0, 9.0, ACCENT),
        ];
        for (_, from, to, color) in marks.into_iter().filter(|mark| mark.0) {
            ui.painter().vline(x(tick), Rangef::new(middle + from, middle + to), (1.5, color));
        }
    }
    let distance =
        |tick: u64| slider.hover_pos().map_or(f32::INFINITY, |pointer| (x(tick) - pointer.x).abs());
    if let Some((tick, notes)) = ticks()
        .filter(|(tick, _)| distance(**tick) < 5.0)
        .min_by(|one, other| distance(*one.0).total_cmp(&distance(*other.0)))
    {
        let entries = notes.entered.iter().map(|node| format!("entered {node}"));
        let lines = Vec::from_iter(
            notes.arrivals.iter().map(|arrival| arrival.event.clone()).chain(entries).take(12),
        );
        slider.clone().on_hover_text_at_pointer(format!("tick {tick}\n{}", lines.join("\n")));
    }
}
