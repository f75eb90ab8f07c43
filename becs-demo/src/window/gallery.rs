//! The bundled scenes, each with its description and a small picture.

use std::path::Path;

use becs_core::Registry;
use eframe::egui::{
    Color32, CursorIcon, Frame, Image, Label, Margin, Panel, Rect, RichText, Role, ScrollArea, Sense, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};

use super::theme;
use super::thumbnails::Thumbnails;
use crate::bundled::BundledScene;

const WIDTH: f32 = 320.0;
/// Kept clear beside the cards.
const SCROLL_BAR: f32 = 10.0;
/// In points.
const THUMBNAIL: Vec2 = vec2(112.0, 63.0);

pub(super) struct Gallery {
    pub is_open: bool,
    scenes: Vec<BundledScene>,
    /// They are begun when the gallery is first seen.
    thumbnails: Option<Thumbnails>,
}

impl Gallery {
    pub fn new(is_open: bool) -> Self {
        let mut scenes = BundledScene::all();
        scenes.sort_by_key(|scene| scene.name() != BundledScene::GAME);
        Self { is_open, scenes, thumbnails: None }
    }

    /// Gives the name of a scene that was chosen.
    pub fn show(&mut self, ui: &mut Ui, registry: &Registry, playing: Option<&Path>) -> Option<&'static str> {
        if !self.is_open {
            return None;
        }
        self.thumbnails
            .get_or_insert_with(|| Thumbnails::begin(&self.scenes, registry, ui.ctx()))
            .collect(ui.ctx());
        let is_alone = theme::is_narrow(ui);
        let width = if is_alone { ui.available_width() } else { WIDTH };
        let mut chosen = None;
        let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin { right: 0, ..Margin::same(8) });
        Panel::left("gallery").frame(frame).resizable(false).exact_size(width).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.set_width(ui.available_width() - SCROLL_BAR);
                ui.spacing_mut().item_spacing.y = 6.0;
                for &scene in &self.scenes {
                    if self.card(ui, scene, playing == Some(Path::new(scene.name()))) {
                        chosen = Some(scene.name());
                    }
                }
                ui.weak("Drop a scene or a save on the window to open it.");
            });
        });
        self.is_open = !is_alone || chosen.is_none();
        chosen
    }

    /// Says whether it was clicked.
    fn card(&self, ui: &mut Ui, scene: BundledScene, is_playing: bool) -> bool {
        let card = ui.scope_builder(UiBuilder::new().id_salt(scene.name()).sense(Sense::click()), |ui| {
            let is_lit = ui.response().hovered() || ui.response().has_focus();
            let edge = if is_playing { theme::ACCENT } else { Color32::TRANSPARENT };
            let fill = if is_lit { theme::LINE } else { theme::CARD };
            Frame::NONE.fill(fill).stroke((1.0, edge)).corner_radius(6).inner_margin(6).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal_top(|ui| {
                    self.thumbnail(ui, scene);
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 1.0;
                        let name = RichText::new(scene.name()).size(15.0).strong();
                        let summary =
                            RichText::new(scene.summary()).size(11.5).color(theme::TEXT.gamma_multiply(0.8));
                        for text in [name, summary] {
                            ui.add(Label::new(text).wrap().selectable(false));
                        }
                    });
                });
            });
        });
        card.response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", scene.name())));
        card.response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }

    fn thumbnail(&self, ui: &mut Ui, scene: BundledScene) {
        let (_, slot) = ui.allocate_space(THUMBNAIL);
        ui.painter().rect_filled(slot, 4.0, theme::BACKDROP);
        if let Some(texture) = self.thumbnails.as_ref().and_then(|thumbnails| thumbnails.of(scene)) {
            let size = texture.resolution_vec2() * (THUMBNAIL / texture.resolution_vec2()).min_elem();
            Image::new(texture).corner_radius(4).paint_at(ui, Rect::from_center_size(slot.center(), size));
        }
    }
}
