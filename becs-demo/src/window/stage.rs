//! The part of the window in which the game is seen and played.

use becs_core::input::{Binding, Button, MouseButton};
use eframe::egui::{Align2, Color32, FontId, PointerButton, Rect, Response, Sense, StrokeKind, Ui};

use super::controls::{Controls, binds};
use super::game::Game;
use super::inspector::Inspector;
use super::renderer::Renderer;
#[cfg(feature = "models")]
use super::solids;
use super::view::{Lens, View};
use super::{keys, theme};

/// How many points of scrolling double the zoom.
const SCROLL_TO_DOUBLE: f32 = 160.0;

#[derive(Default)]
pub(super) struct Stage {
    lens: Lens,
    #[cfg(feature = "models")]
    orbit: solids::Orbit,
    controls: Controls,
    renderer: Renderer,
    /// Where the last frame was drawn, which is what the user is pointing at.
    pub view: Option<View>,
}

impl Stage {
    pub fn is_moved(&self) -> bool {
        #[cfg(feature = "models")]
        if self.orbit != solids::Orbit::default() {
            return true;
        }
        self.lens != Lens::default()
    }

    pub fn reset_view(&mut self) {
        #[cfg(feature = "models")]
        std::mem::take(&mut self.orbit);
        self.lens = Lens::default();
    }

    /// Takes the rest of `ui`, and passes what the user does there to the game, the lens and the inspector.
    pub fn listen(&mut self, ui: &mut Ui, game: &mut Game, inspector: &mut Inspector) -> Rect {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        self.controls.report(&response, self.view, game);
        if let Some(view) = self.view {
            if !inspector.drag(&response, &view, game) {
                self.move_lens(&response, &view, game);
            }
            let click = response.interact_pointer_pos().filter(|_| response.clicked() && inspector.is_open());
            if let Some(at) = click {
                inspector.click(view.to_world(at), &view, game);
                ui.ctx().request_repaint();
            }
        }
        area
    }

    pub fn paint(&mut self, ui: &mut Ui, area: Rect, game: &mut Game, inspector: &Inspector) {
        // A frame between ticks moves the camera, but leaves it its size.
        let camera = game.simulation().resources().get().copied().unwrap_or_default();
        game.draw(View::new(area, camera, self.lens).corners(area.expand(1.0)));
        let Some(camera) = game.frame().map(|list| list.camera) else { return };
        let (view, is_panned) =
            (*self.view.insert(View::new(area, camera, self.lens)), self.lens != Lens::default());
        // A game keeps things out of sight by putting them outside its frame.
        let painter = ui.painter_at(if is_panned { area } else { view.frame().intersect(area) });
        let [r, g, b, _] = camera.background.to_bytes();
        painter.rect_filled(area, 0.0, Color32::from_rgb(r, g, b));
        #[cfg(feature = "models")]
        solids::paint(ui, area, &view, &mut self.orbit, game);
        let Some(list) = game.frame() else { return };
        self.renderer.paint(&painter, list, &view);
        if list.items.is_empty()
            && !game.shows_models()
            && game.simulation().ticks() > 0
            && !is_panned
            && !inspector.is_open()
        {
            let hint = "Nothing is drawn here. F1 shows what is running.";
            painter.text(area.center(), Align2::CENTER_CENTER, hint, FontId::default(), Color32::GRAY);
        }
        if is_panned {
            let edge = view.frame().intersect(area.expand(4.0));
            painter.rect_stroke(edge, 0.0, (1.0, theme::ACCENT.gamma_multiply(0.6)), StrokeKind::Outside);
        }
        if inspector.is_open() {
            inspector.overlay(&ui.painter_at(area), &view, game);
        }
    }

    /// The wheel and the buttons move the picture, unless the scene has a use for them.
    fn move_lens(&mut self, response: &Response, view: &View, game: &Game) {
        let input = game.simulation().input();
        let (scroll, pinch, is_forced) = response
            .ctx
            .input(|input| (input.smooth_scroll_delta().y, input.zoom_delta(), input.modifiers.command));
        let is_free = |button: MouseButton| {
            is_forced || !binds(input, |binding| keys::uses(binding, Button::Mouse(button)))
        };
        let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
        let dragged = buttons
            .into_iter()
            .find(|&button| response.dragged_by(button) && is_free(keys::mouse_button(button)));
        let hovered = response.hover_pos().filter(|_| scroll != 0.0 || pinch != 1.0);
        let has_wheel = || binds(input, |binding| matches!(binding, Binding::Wheel { .. }));
        let zoom = hovered
            .map(|at| (at, pinch * if has_wheel() { 1.0 } else { (scroll / SCROLL_TO_DOUBLE).exp2() }));
        let zoom = zoom.filter(|&(_, factor)| factor != 1.0);

        #[cfg(feature = "models")]
        if game.shows_models() {
            let by = response.drag_delta() / view.frame().height();
            match dragged {
                Some(PointerButton::Primary) => self.orbit.turn(by),
                Some(_) => self.orbit.pan(by, &game.models.last_list().view),
                None => {}
            }
            return self.orbit.zoom(zoom.map_or(1.0, |(_, factor)| factor));
        }
        dragged.into_iter().for_each(|_| self.lens.pan(view, response.drag_delta()));
        zoom.into_iter().for_each(|(at, factor)| self.lens.zoom(view, at, factor));
    }
}
