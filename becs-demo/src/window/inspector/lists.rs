//! Lists that can be reordered, and menus of what can be added to them.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align, Button, FontSelection, Frame, Key, Popup, PopupCloseBehavior, Response, RichText, TextEdit, Ui,
};

use super::style;

const MENU_SIZE: [f32; 2] = [380.0, 340.0];

/// Shows the buttons that move or remove an item, at the right end of its first line. It is given the item's name.
pub(super) type Handles<'a> = &'a mut dyn FnMut(&mut Ui, &str);

/// Each item in a box of its own.
pub(super) fn list<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    mut show: impl FnMut(&mut Ui, usize, &mut T, Handles),
) {
    let (count, mut swapped, mut removed) = (items.len(), None, None);
    for (position, item) in items.iter_mut().enumerate() {
        let mut handles = |ui: &mut Ui, name: &str| {
            if style::sign(ui, "×", &format!("Remove {name}")).clicked() {
                removed = Some(position);
            }
            let below = Some(position + 1).filter(|&below| below < count);
            for (sign, way, neighbor) in [("↓", "down", below), ("↑", "up", position.checked_sub(1))] {
                let button = |ui: &mut Ui| style::sign(ui, sign, &format!("Move {name} {way}"));
                if count > 1 && ui.add_enabled(neighbor.is_some(), button).clicked() {
                    swapped = neighbor.map(|neighbor| (position, neighbor));
                }
            }
        };
        ui.push_id(position, |ui| card(ui, |ui| show(ui, position, item, &mut handles)));
    }
    if let Some((one, other)) = swapped {
        items.swap(one, other);
    }
    if let Some(position) = removed {
        items.remove(position);
    }
}

pub(super) fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let fill = ui.visuals().text_color().gamma_multiply(0.07);
    Frame::new().fill(fill).corner_radius(4).inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        contents(ui);
    });
}

/// The title of a list, with a button that adds to it.
pub(super) fn heading(ui: &mut Ui, title: &str, can_add: bool) -> Response {
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).color(style::ACCENT));
        ui.add_visible(can_add, |ui: &mut Ui| style::sign(ui, "+", &format!("Add to {title}")))
    })
    .inner
}

/// A searchable menu under `button`, of names with descriptions. Returns the position of the one that is chosen.
pub(super) fn choose<'a>(
    button: &Response,
    offers: impl FnOnce() -> Vec<(&'a str, String)>,
) -> Option<usize> {
    let menu = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = menu.show(|ui| {
        ui.set_width(MENU_SIZE[0]);
        ui.spacing_mut().button_padding = [6.0, 3.0].into();
        let kept = ui.data(|data| data.get_temp::<String>(button.id)).filter(|_| !button.clicked());
        let mut search = kept.unwrap_or_default();
        let field =
            ui.add(TextEdit::singleline(&mut search).hint_text("Search").desired_width(f32::INFINITY));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        field.accessible_name("Search the list").request_focus();

        let mut found: Vec<_> = offers().into_iter().enumerate().collect();
        found.retain(|(_, (name, about))| style::matches(&search, &[name, about]));
        found.sort_by_key(|(_, (name, _))| (*name != search, !style::matches(&search, &[name])));
        let mut chosen = found.first().filter(|_| is_entered).map(|&(position, _)| position);
        let area = style::scroll_area();
        area.max_height(MENU_SIZE[1]).min_scrolled_height(MENU_SIZE[1]).show(ui, |ui| {
            for (position, (name, about)) in found {
                let mut text = LayoutJob::default();
                for part in
                    [RichText::new(name).monospace().strong(), RichText::new(format!("\n{about}")).weak()]
                {
                    part.append_to(&mut text, ui.style(), FontSelection::Default, Align::Min);
                }
                if ui.add(Button::new(text).wrap()).clicked() {
                    chosen = Some(position);
                }
            }
        });
        ui.data_mut(|data| _ = data.insert_temp(button.id, search));
        chosen.inspect(|_| ui.close())
    });
    shown?.inner
}
