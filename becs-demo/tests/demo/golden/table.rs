//! The golden hashes. The package `becs-cross` holds other processors to them too.

/// A scene, the ticks to run, and the hash after them.
pub const GOLDEN: &[(&str, u64, u64)] = &[
    ("bounce", 600, 0x9eaae028d9e71471),
    ("breakout", 1200, 0x82660700251f1823),
    ("crowd", 10, 0x285d4d46e7b05c73),
    ("guard-dog", 600, 0xe57f574d6d920ccb),
    ("isle", 1660, 0xb11e46ea33fbf005),
    ("locomotion", 1200, 0xd3a8d71a7c8f3a7b),
    ("menu", 240, 0x4441985385a99cf1),
    ("monkey", 300, 0x6b7a28d7aa51ef51),
    ("orchard", 2400, 0x39bf2dbfd73ea1e2),
    ("platformer", 998, 0x924a8e27f263fe61),
    ("swarm", 10, 0x9761ca46a9964658),
    ("towers", 2400, 0xfbe6f06b6f231816),
    ("turnstile", 60, 0xa2e0407b5978f252),
    ("village", 1200, 0x217a6889252a9633),
];

/// What is played into the scenes that would otherwise only wait.
pub fn recording(scene: &str) -> &'static str {
    match scene {
        "isle" => include_str!("../logs/isle_win.jsonl"),
        "locomotion" => include_str!("../logs/locomotion_flight.jsonl"),
        "menu" => include_str!("../logs/menu.jsonl"),
        "monkey" => include_str!("../logs/monkey.jsonl"),
        "orchard" => include_str!("../logs/orchard_win.jsonl"),
        "breakout" => include_str!("../logs/breakout_win.jsonl"),
        "platformer" => include_str!("../logs/platformer_win.jsonl"),
        "towers" => include_str!("../logs/towers_win.jsonl"),
        "turnstile" => r#"{"tick": 2, "key": "space"}"#,
        _ => "",
    }
}
