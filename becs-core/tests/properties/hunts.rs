//! Crowds that keep their targets for many ticks, while a few of those move, die or change their maps.

use crate::dice::Dice;
use crate::lockstep::Lockstep;

/// Something to do with the target.
fn pursuit(dice: &mut Dice) -> String {
    let calls = ["peek", "strike", "follow", "wrestle", "glimpse"];
    let mut call = || format!("{}(k: {})", dice.pick(&calls), dice.key());
    format!("update: [{}], late_update: [{}]", call(), call())
}

fn hunter(dice: &mut Dice) -> String {
    let (every, once_in) = (dice.pick(&["0", "0.2", "0.5"]), dice.pick(&[30, 300]));
    let target = dice.pick(&[r#"field("Link.to")"#, r#"field("Link.to"), when: likes(k: 1)"#, "some(k: 2)"]);
    let (hold, first, second) = (dice.pick(&["0", "0.3"]), pursuit(dice), pursuit(dice));
    let chooser = match dice.below(3) {
        0 => format!(r#"(target: field("Link.to"), {first})"#),
        1 => format!(
            r#"(every: {every}, reflexes: [
                (when: in_state("tired"), hold_for: {hold}, repeat: true, update: [climb(k: 3)]),
                (target: {target}, repeat: true, {first}),
                (target: field("Link.to"), {second}),
            ])"#
        ),
        _ => format!(
            r#"(every: {every}, utility: [
                (consider: [(input: mood(k: 4), range: (0, 6))], hold_for: {hold}, update: [roll(k: 5)]),
                (target: {target}, consider: [(input: appeal(k: 6), range: (0, 3))], repeat: true, {first}),
            ])"#
        ),
    };
    format!(
        r#"(parallel: [{chooser}, (on: [(when: seldom(k: 20), to: "tired")], states: [
            (name: "choosing", target: anyone(k: 7), enter: [relink(k: 8)], on: [(after: 0, to: "keen")]),
            (name: "keen", on: [(when: seldom(k: {once_in}), to: "choosing")]),
            (name: "tired", on: [(after: 0.3, to: "keen")]),
        ])])"#
    )
}

/// The prey write what the hunters read only while they have the map `restless`.
pub fn hunt(seed: u64) -> Lockstep {
    let mut dice = Dice::new(seed);
    let (hunter, once_in) = (hunter(&mut dice), dice.pick(&[20, 100, 1000]));
    let rarely = |calls: &str| format!("(when: seldom(k: {once_in}), do: [{calls}])");
    let changes =
        [r#"reshape(k: 9, it: "Heat")"#, "kill(k: 10, it: self)", r#"remap(k: 11, it: "restless")"#];
    let text = format!(
        r#"(
        tick_rate: 10,
        maps: {{
            "hunter": {hunter},
            "prey": (on: [{}]),
            "restless": (update: [mix(k: 12)], on: [(every: 0, do: [climb(k: 13)])]),
        }},
        prefabs: {{"body": (components: {{"Log": (), "Level": ()}}, set: {{"Log.hash": random(0, 1000000)}})}},
        entities: [
            (prefab: "body", components: {{"Link": ()}}, maps: "hunter", count: 70),
            (prefab: "body", maps: "prey", count: 50),
            (prefab: "body", components: {{"Heat": ()}}, maps: "prey", count: 50),
        ])"#,
        changes.map(rarely).join(", ")
    );
    let mut lockstep = Lockstep::with_scene(seed, &text);
    lockstep.run(30);
    lockstep
}
