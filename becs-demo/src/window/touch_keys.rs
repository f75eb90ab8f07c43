//! A stick and buttons on a touch screen, which press the keys that the scene binds.

use std::collections::BTreeMap;

use becs_core::input::{Binding, Input, Key, MouseButton};
use eframe::egui::{
    Align2, Area, Color32, Event, FontId, Id, Painter, Pos2, Rect, Sense, StrokeKind, TouchId, TouchPhase,
    Ui, Vec2, vec2,
};

use super::game::Game;

/// In points.
const STICK: f32 = 124.0;
const BUTTON: Vec2 = vec2(68.0, 48.0);
const GAP: f32 = 8.0;
/// How far from its middle the stick presses a key, of its radius.
const DEAD_ZONE: f32 = 0.25;
const MOST_BUTTONS: usize = 12;

#[derive(Default)]
pub(super) struct TouchKeys {
    pub is_hidden: bool,
    /// Those that came down on a control, with its place in the layout.
    fingers: BTreeMap<TouchId, (usize, Pos2)>,
    down: Vec<Key>,
}

enum Control {
    /// Up, down, left and right.
    Stick([Option<Key>; 4]),
    Button(Key, &'static str),
}

impl TouchKeys {
    /// They appear once the screen has been touched.
    pub fn show(&mut self, ui: &Ui, stage: Rect, game: &mut Game) {
        let is_shown = !self.is_hidden && ui.input(|input| input.has_touch_screen());
        let layout = if is_shown { lay_out(controls(game.simulation().input()), stage) } else { Vec::new() };
        for event in ui.input(|input| input.events.clone()) {
            let Event::Touch { id, phase, pos, .. } = event else { continue };
            let is_uncovered =
                |place| ui.ctx().layer_id_at(pos).is_some_and(|layer| layer.id == area_id(place));
            match phase {
                TouchPhase::Start => self.fingers.extend(
                    (0..layout.len()).find(|&place| is_uncovered(place)).map(|place| (id, (place, pos))),
                ),
                TouchPhase::Move => _ = self.fingers.entry(id).and_modify(|finger| finger.1 = pos),
                TouchPhase::End | TouchPhase::Cancel => _ = self.fingers.remove(&id),
            }
            // After each, so that a tap within one frame is not lost.
            self.press(&layout, game);
        }
        for (place, (rect, control)) in layout.iter().enumerate() {
            let finger = self.fingers.values().find(|finger| finger.0 == place).map(|finger| finger.1);
            // A layer of its own keeps the finger from being the game's pointer too.
            Area::new(area_id(place)).fixed_pos(rect.min).fade_in(false).show(ui.ctx(), |ui| {
                ui.allocate_exact_size(rect.size(), Sense::CLICK | Sense::DRAG);
                control.paint(ui.painter(), *rect, finger);
            });
        }
    }

    fn press(&mut self, layout: &[(Rect, Control)], game: &mut Game) {
        let touched = self.fingers.values().filter_map(|&(place, at)| Some((layout.get(place)?, at)));
        let down =
            Vec::from_iter(touched.flat_map(|((rect, control), at)| control.keys(*rect, at)).flatten());
        let earlier = std::mem::replace(&mut self.down, down);
        if let Some(input) = game.devices(!self.down.is_empty()) {
            earlier.iter().chain(&self.down).for_each(|key| input.key(*key, self.down.contains(key)));
        }
    }
}

fn area_id(place: usize) -> Id {
    Id::unique(("touch key", place))
}

/// The first `keys` binding is the stick. An action that has a key which is not here yet gets a button, unless it can be clicked.
fn controls(input: &Input) -> Vec<Control> {
    let actions = || {
        input
            .actions()
            .iter()
            .map(|action| action.name().as_str())
            .map(|name| (name, input.bindings().get(0, name)))
    };
    let stick = actions().flat_map(|(_, bindings)| bindings).find_map(|binding| match *binding {
        Binding::Keys { up, down, left, right } => Some([up, down, left, right]),
        _ => None,
    });
    let mut taken = Vec::from_iter(stick.into_iter().flatten().flatten());
    let buttons = actions().filter_map(|(name, bindings)| {
        let keys = Vec::from_iter(
            bindings
                .iter()
                .filter_map(|binding| if let Binding::Key(key) = binding { Some(*key) } else { None }),
        );
        let is_reachable = keys.iter().any(|key| taken.contains(key))
            || bindings.contains(&Binding::Mouse(MouseButton::Left));
        let key = *keys.first().filter(|_| !is_reachable)?;
        taken.push(key);
        Some(Control::Button(key, name))
    });
    stick.map(Control::Stick).into_iter().chain(buttons.take(MOST_BUTTONS)).collect()
}

/// The stick is in the lower left corner, and the buttons go in rows from the lower right one.
fn lay_out(controls: Vec<Control>, stage: Rect) -> Vec<(Rect, Control)> {
    let (room, pitch) = (stage.shrink(2.0 * GAP), BUTTON + Vec2::splat(GAP));
    let columns = (((room.width() - STICK) / pitch.x) as usize).clamp(1, 3);
    let mut corners =
        (0..).map(|place| room.max - vec2((place % columns) as f32, (place / columns) as f32) * pitch);
    let mut rect = |control: &Control| match control {
        Control::Stick(_) => Align2::LEFT_BOTTOM.anchor_size(room.left_bottom(), Vec2::splat(STICK)),
        Control::Button(..) => Align2::RIGHT_BOTTOM.anchor_size(corners.next().unwrap_or_default(), BUTTON),
    };
    controls.into_iter().map(|control| (rect(&control), control)).collect()
}

impl Control {
    fn keys(&self, rect: Rect, finger: Pos2) -> [Option<Key>; 4] {
        let push = (finger - rect.center()) / (STICK / 2.0);
        // Eight equal sectors.
        let least = (push.length() * std::f32::consts::FRAC_PI_8.sin()).max(DEAD_ZONE);
        match *self {
            Self::Stick(keys) => std::array::from_fn(|way| {
                keys[way].filter(|_| [-push.y, push.y, -push.x, push.x][way] > least)
            }),
            Self::Button(key, _) => [Some(key), None, None, None],
        }
    }

    fn paint(&self, painter: &Painter, rect: Rect, finger: Option<Pos2>) {
        let fill = Color32::from_black_alpha(if finger.is_some() { 170 } else { 100 });
        let (ink, edge) = (Color32::from_white_alpha(210), (1.5, Color32::from_white_alpha(70)));
        match self {
            Self::Stick(_) => {
                let push = finger.map_or(Vec2::ZERO, |finger| finger - rect.center());
                painter.circle(rect.center(), STICK / 2.0, fill, edge);
                painter.circle_filled(
                    rect.center() + push.normalized() * push.length().min(STICK * 0.3),
                    STICK * 0.2,
                    edge.1,
                );
            }
            Self::Button(_, action) => {
                painter.rect(rect, 10.0, fill, edge, StrokeKind::Inside);
                let words =
                    painter.layout((*action).to_owned(), FontId::proportional(13.0), ink, BUTTON.x - GAP);
                painter.with_clip_rect(rect).galley(rect.center() - words.size() / 2.0, words, ink);
            }
        }
    }
}
