//! Pausing, stepping, speed and scrubbing.

use eframe::egui::{Button, ComboBox, Label, RichText, Slider, Ui, remap_clamp, vec2};

use super::editor::Editor;
use super::probe::Probe;
use super::style::{self, TROUBLE};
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
