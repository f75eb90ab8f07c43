//! Fields for values, written as in a RON file.

use becs_core::{Data, Error, Table};
use eframe::egui::{Button, CursorIcon, Key, Label, Popup, RichText, Sense, TextEdit, TextStyle, Ui};

use super::style::{self, TROUBLE};

const KEY_WIDTH: f32 = 84.0;

/// A key that a record may have.
pub(super) struct Member<'a> {
    pub key: &'a str,
    /// What it is when it is added. One that has no such value is always shown.
    pub first_value: Option<Data>,
}

/// Takes a value, or says why not.
pub(super) type Setter<'a, T> = &'a mut dyn FnMut(T) -> Result<(), Error>;

/// What has been typed over a value, and is not yet taken.
#[derive(Clone, Default)]
struct Typing {
    over: String,
    text: String,
    error: Option<String>,
    has_focus: bool,
}

/// The cause, with the position if that is in a file.
pub(super) fn describe(error: &Error) -> String {
    let suggestion = error.suggestion().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
    let in_file = error.location().filter(|location| !location.file.starts_with('<'));
    let place = in_file.map(|location| format!(" ({location})")).unwrap_or_default();
    format!("{}{suggestion}{place}", error.message())
}

/// A line for each of these members that the record has. `owner` names the lines for screen readers.
pub(super) fn record(
    ui: &mut Ui,
    owner: &str,
    written: &Table<Data>,
    members: &[Member],
    set: Setter<Table<Data>>,
) {
    for &Member { key, ref first_value } in members {
        let value = written.get(key);
        if value.is_some() || first_value.is_none() {
            let mut set_member = |value: Option<Data>| set(changed(written, key, value));
            ui.push_id(key, |ui| line(ui, key, &format!("{owner} {key}"), value, &mut set_member));
        }
    }
}

/// A menu of the members that the record lacks.
pub(super) fn more(
    ui: &mut Ui,
    meaning: &str,
    written: &Table<Data>,
    members: &[Member],
    set: Setter<Table<Data>>,
) {
    let lacking = members.iter().filter(|member| written.get(member.key).is_none());
    let offers: Vec<_> =
        lacking.filter_map(|member| Some((member.key, member.first_value.as_ref()?))).collect();
    if offers.is_empty() {
        return;
    }
    Popup::menu(&style::sign(ui, "+", meaning)).show(|ui| {
        for (key, value) in offers {
            let button = Button::new(key).right_text(RichText::new(value.to_string()).monospace().weak());
            if ui.add(button).accessible_name(key).clicked() {
                // A first value is of its member's type.
                let _ = set(changed(written, key, Some(value.clone())));
            }
        }
    });
}

fn changed(written: &Table<Data>, key: &str, value: Option<Data>) -> Table<Data> {
    let mut table = written.clone();
    match value {
        Some(value) => table.insert(key, value),
        None => _ = table.remove(key),
    }
    table
}

/// A key and its value. Dragging the key changes a number, and emptying the field removes the value.
pub(super) fn line(ui: &mut Ui, key: &str, name: &str, value: Option<&Data>, set: Setter<Option<Data>>) {
    text_line(ui, key, name, value.map(Data::to_string).unwrap_or_default(), &mut |text| set(parse(&text)?));
}

/// The same for a value in any notation.
pub(super) fn text_line(ui: &mut Ui, key: &str, name: &str, shown: String, set: Setter<String>) {
    let (id, field_id) = (ui.make_persistent_id("typing"), ui.make_persistent_id("field"));
    let fresh = || Typing { over: shown.clone(), text: shown.clone(), error: None, has_focus: false };
    // The game may change the value while it is being typed over.
    let mut typing = ui
        .data(|data| data.get_temp::<Typing>(id))
        .filter(|it| it.over == shown || it.has_focus)
        .unwrap_or_else(fresh);

    let entered = ui.horizontal(|ui| {
        let dragged = show_key(ui, key, &shown);
        if let Ok(mut flag) = shown.parse::<bool>() {
            let is_flipped = ui.checkbox(&mut flag, "").accessible_name(name).changed();
            return is_flipped.then(|| flag.to_string());
        }
        let field = TextEdit::singleline(&mut typing.text).font(TextStyle::Monospace).hint_text("not set");
        let field =
            field.text_color_opt(typing.error.is_some().then_some(TROUBLE)).desired_width(f32::INFINITY);
        let field = ui.add(field.id(field_id)).accessible_name(name);
        let is_left = field.lost_focus();
        typing.has_focus = field.has_focus();
        if is_left && (typing.text == typing.over || ui.input(|input| input.key_pressed(Key::Escape))) {
            typing = fresh();
            return None;
        }
        dragged.or(is_left.then(|| typing.text.clone()))
    });
    if let Some(text) = entered.inner {
        typing = match set(text) {
            Ok(()) => fresh(),
            Err(error) => Typing { error: Some(describe(&error)), over: shown.clone(), ..typing },
        };
    }
    if let Some(error) = &typing.error {
        ui.colored_label(TROUBLE, error);
    }
    ui.data_mut(|data| match !typing.has_focus && typing.error.is_none() {
        true => data.remove::<Typing>(id),
        false => _ = data.insert_temp(id, typing),
    });
}

fn parse(text: &str) -> Result<Option<Data>, Error> {
    Some(text).filter(|text| !text.trim().is_empty()).map(Data::from_ron).transpose()
}

/// Returns the new number, if one is being dragged.
fn show_key(ui: &mut Ui, key: &str, shown: &str) -> Option<String> {
    let label = Label::new(key).selectable(false);
    let Some(number) = shown.parse::<f64>().ok().filter(|number| number.is_finite()) else {
        style::column(ui, KEY_WIDTH, label);
        return None;
    };
    let handle = style::column(ui, KEY_WIDTH, label.sense(Sense::DRAG));
    let handle = handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let distance = handle.total_drag_delta().filter(|_| handle.dragged())?.x;
    let start = ui.data_mut(|data| {
        let start = data.get_temp_mut_or(handle.id, (number, false));
        if handle.drag_started() {
            *start = (number, !shown.contains(['.', 'e']));
        }
        *start
    });
    Some(dragged(start.0, start.1, distance)).filter(|_| handle.drag_delta().x != 0.0)
}

/// One that was written whole stays whole, since it may be a count. Others move in their second digit.
fn dragged(start: f64, is_whole: bool, distance: f32) -> String {
    const POINTS_A_STEP: f32 = 4.0;
    let steps = f64::from((distance / POINTS_A_STEP).trunc());
    let (step, decimals) = match start.abs() {
        _ if is_whole => (1.0, 0),
        ..1.0 => (0.01, 2),
        _ => (0.1, 1),
    };
    format!("{:.decimals$}", start + steps * step)
}

/// A field that gives what was typed into it on Enter, and is then empty again.
pub(super) fn prompt(ui: &mut Ui, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(hint);
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
    let field = ui
        .add(TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY))
        .accessible_name(hint);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let entered = is_entered.then(|| std::mem::take(&mut text).trim().to_owned());
    ui.data_mut(|data| _ = data.insert_temp(id, text));
    entered.filter(|text| !text.is_empty())
}
