//! The window's colors and spacing.

use eframe::egui::{Color32, Context, CornerRadius, Stroke, Theme, Ui, vec2};

/// Around the game.
pub const BACKDROP: Color32 = Color32::from_rgb(0x0d, 0x0f, 0x14);
pub const PANEL: Color32 = Color32::from_rgb(0x17, 0x1a, 0x22);
pub const CARD: Color32 = Color32::from_rgb(0x21, 0x25, 0x30);
pub const LINE: Color32 = Color32::from_rgb(0x32, 0x38, 0x48);
pub const TEXT: Color32 = Color32::from_rgb(0xd5, 0xd9, 0xe3);
pub const ACCENT: Color32 = Color32::from_rgb(0xf2, 0xb1, 0x4c);
pub const TROUBLE: Color32 = Color32::from_rgb(0xff, 0x7a, 0x70);
pub const ERROR_FILL: Color32 = Color32::from_rgb(0x4a, 0x1a, 0x20);
pub const ERROR_TEXT: Color32 = Color32::from_rgb(0xff, 0xdc, 0xdc);

/// In points. A window that is narrower than this is laid out for a phone.
pub const NARROW: f32 = 700.0;

pub fn is_narrow(ui: &Ui) -> bool {
    ui.ctx().content_rect().width() < NARROW
}

pub fn dialog_width(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().width() - 40.0).min(420.0)
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.button_padding = vec2(7.0, 3.0);
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (BACKDROP, CARD);
        visuals.window_stroke.color = LINE;
        visuals.selection.bg_fill = Color32::from_rgb(0x57, 0x43, 0x22);
        visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(0xff, 0xdf, 0xa6));

        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = LINE;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        let lit = Color32::from_rgb(0x42, 0x4a, 0x5e);
        for (state, fill) in
            [(&mut widgets.inactive, LINE), (&mut widgets.hovered, lit), (&mut widgets.active, lit)]
        {
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) = (fill, fill, CornerRadius::same(4));
        }
    });
}
