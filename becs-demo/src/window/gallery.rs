//! The bundled scenes, each with its description and a small picture.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use becs_core::{Options, Registry, Simulation, Threads};
use eframe::egui::{
    Color32, ColorImage, Context, CursorIcon, Frame, Image, Label, Margin, Panel, Rect, RichText, Role,
    ScrollArea, Sense, TextureHandle, Ui, UiBuilder, Vec2, WidgetInfo, vec2,
};

use super::renderer::SMOOTH;
use super::theme;
use crate::bundled::BundledScene;
use crate::picture;
use crate::source::ModelFinder;

const WIDTH: f32 = 320.0;
/// Kept clear beside the cards.
const SCROLL_BAR: f32 = 10.0;
/// In points.
const THUMBNAIL: Vec2 = vec2(112.0, 63.0);
/// In pixels: enough for a screen with twice as many as points.
const THUMBNAIL_SIDE: f32 = 256.0;
/// A scene is pictured after this many ticks, or after those that fit into this time.
const WARM_UP_TICKS: u32 = 120;
const WARM_UP_TIME: Duration = Duration::from_millis(300);

pub(super) struct Gallery {
    pub is_open: bool,
    scenes: Vec<BundledScene>,
    thumbnails: HashMap<&'static str, TextureHandle>,
    /// From a thread that starts when the gallery is first seen.
    arriving: Option<Receiver<(&'static str, ColorImage)>>,
}

impl Gallery {
    pub fn new(is_open: bool) -> Self {
        let mut scenes = BundledScene::all();
        scenes.sort_by_key(|scene| scene.name() != BundledScene::GAME);
        Self { is_open, scenes, thumbnails: HashMap::new(), arriving: None }
    }

    /// Gives the name of a scene that was chosen.
    pub fn show(&mut self, ui: &mut Ui, registry: &Registry, playing: Option<&Path>) -> Option<&'static str> {
        if !self.is_open {
            return None;
        }
        let arriving =
            self.arriving.get_or_insert_with(|| paint_thumbnails(&self.scenes, registry, ui.ctx()));
        for (name, image) in arriving.try_iter() {
            self.thumbnails.insert(name, ui.ctx().load_texture(name, image, SMOOTH));
        }
        let mut chosen = None;
        let frame = Frame::NONE.fill(theme::PANEL).inner_margin(Margin { right: 0, ..Margin::same(8) });
        Panel::left("gallery").frame(frame).resizable(false).exact_size(WIDTH).show(ui, |ui| {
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
        if let Some(texture) = self.thumbnails.get(scene.name()) {
            let size = texture.resolution_vec2() * (THUMBNAIL / texture.resolution_vec2()).min_elem();
            Image::new(texture).corner_radius(4).paint_at(ui, Rect::from_center_size(slot.center(), size));
        }
    }
}

/// Starts a thread, which stops early if the receiver is dropped. Without one there are no pictures.
fn paint_thumbnails(
    scenes: &[BundledScene],
    registry: &Registry,
    context: &Context,
) -> Receiver<(&'static str, ColorImage)> {
    let (sender, receiver) = channel();
    let (scenes, registry, context) = (scenes.to_vec(), registry.clone(), context.clone());
    let _ = std::thread::Builder::new().name("thumbnails".into()).spawn(move || {
        for scene in scenes {
            let Some(image) = thumbnail(scene, registry.clone()) else { continue };
            if sender.send((scene.name(), image)).is_err() {
                return;
            }
            context.request_repaint();
        }
    });
    receiver
}

fn thumbnail(scene: BundledScene, registry: Registry) -> Option<ColorImage> {
    let mut options = Options::default();
    options.threads = Threads::one();
    let models = ModelFinder::new(Path::new(scene.name()), &[], &options.limits);
    let scene = scene.open(&options.limits).ok()?;
    let mut simulation = Simulation::new(registry, options);
    simulation.load(&scene).ok()?;
    let start = Instant::now();
    (0..WARM_UP_TICKS)
        .take_while(|&tick| tick == 0 || start.elapsed() < WARM_UP_TIME)
        .try_for_each(|_| simulation.tick())
        .ok()?;
    let pixels = picture::of(&mut simulation, models, THUMBNAIL_SIDE).ok()?;
    Some(ColorImage::from_rgba_premultiplied(
        [pixels.width() as usize, pixels.height() as usize],
        pixels.data(),
    ))
}
