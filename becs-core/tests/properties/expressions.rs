//! Random typed expressions, on which strips must give the bits of the plain walk.

use becs_core::{Options, Scene, Simulation};

use crate::dice::Dice;
use crate::functions::registry;

pub const DECLARE: &str = r#"declare: (
        constants: {"half": 0.5},
        components: {"Own": (n: 1.5, m: -2, d: double(0.25), i: int(2), on: false, flat: (1, 2), v: (0, 1, 0), mode: "a", who: None)},
        resources: {"Bank": (gold: int(5), rate: 0.5)},
        events: {"gift": (amount: int(1), share: 0.5)},
    ),"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Whole,
    Bool,
    Flat,
    Vector,
    Name,
    Entity,
}

const FIELDS: [(&str, Type); 13] = [
    ("Own.n", Type::Number),
    ("Own.m", Type::Number),
    ("Own.d", Type::Number),
    ("Own.v.y", Type::Number),
    ("Heat.value", Type::Number),
    ("Own.i", Type::Whole),
    ("Level.value", Type::Whole),
    ("Own.on", Type::Bool),
    ("Own.flat", Type::Flat),
    ("Own.v.zx", Type::Flat),
    ("Own.v", Type::Vector),
    ("Own.mode", Type::Name),
    ("Own.who", Type::Entity),
];

/// In each form, a `#` and a letter stand for an expression of the type with that initial, and `#s` for a name.
fn forms(ty: Type) -> (&'static str, &'static str) {
    match ty {
        Type::Number => (
            "0.0 | 0.1 | 3.0 | -2.5 | 1e30 | half | pi | dt | time | random() | Bank.rate",
            "#n + #n | #n - #w | #n * #n | #n / #n | #w / #w | #n % #n | -#n | abs(#n) | sign(#n) | min(#n, #n) | max(#n, #w) \
             | clamp(#n, #n, #n) | floor(#n) | ceil(#n) | round(#n) | sqrt(#n) | pow(#n, #n) | sin(#n) | cos(#w) \
             | atan2(#n, #n) | lerp(#n, #n, #n) | length(#v) | dot(#f, #v) | distance(#f, #f) | #v.z | random(#n, #n) \
             | if(#b, #n, #w) | mood(k: 1) * #n",
        ),
        Type::Whole => (
            "0 | 1 | 7 | -3 | 9223372036854775807 | Bank.gold",
            "#w + #w | #w - #w | #w * #w | #w % #w | -#w | abs(#w) | sign(#w) | min(#w, #w) | clamp(#w, #w, #w) | if(#b, #w, #w)",
        ),
        Type::Bool => (
            "true | false | luck(k: 2)",
            "#n < #n | #n <= #w | #w > #w | #n >= #n | #n == #n | #w != #w | #f == #f | #s == #s | #e != #e | #b == #b \
             | #b && #b | #b || #b | !#b | if(#b, #b, #b)",
        ),
        Type::Flat => (
            "(0, 0) | (3, -4)",
            "#f + #f | #f * #n | #f / #f | normalize(#f) | vec2(#n, #w) | #v.xz | max(#f, #n)",
        ),
        Type::Vector => (
            "vec3(2)",
            "#v - #f | #v / #n | normalize(#v) | vec3(#f, #n) | lerp(#v, #v, #n) | if(#b, #v, #f)",
        ),
        Type::Name => ("'a' | 'b'", "if(#b, #s, #s)"),
        Type::Entity => ("self | none", "if(#b, #e, #e)"),
    }
}

pub fn expression(dice: &mut Dice, ty: Type, depth: usize) -> String {
    let (leaves, operations) = forms(ty);
    let pick = |dice: &mut Dice, forms: &'static str| dice.pick(&Vec::from_iter(forms.split(" | ")));
    if depth == 0 || dice.one_in(5) {
        let fields = Vec::from_iter(FIELDS.iter().filter(|field| field.1 == ty).map(|field| field.0));
        return format!("({})", if dice.one_in(3) { pick(dice, leaves) } else { dice.pick(&fields) });
    }
    let mut pieces = pick(dice, operations).split('#');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let all = [Type::Number, Type::Whole, Type::Bool, Type::Flat, Type::Vector, Type::Name, Type::Entity];
        text += &expression(dice, all["nwbfvse".find(&piece[..1]).unwrap()], depth - 1);
        text += &piece[1..];
    }
    format!("({text})")
}

pub fn assignments(dice: &mut Dice, depth: usize) -> String {
    let each = (0..1 + dice.below(3)).map(|_| {
        let (field, ty) = dice.pick(&FIELDS);
        let is_numeric = !matches!(ty, Type::Bool | Type::Name | Type::Entity);
        let sign = if is_numeric { dice.pick(&["=", "=", "+=", "-=", "*=", "/="]) } else { "=" };
        let ty = if ty == Type::Whole && dice.one_in(3) { Type::Number } else { ty };
        format!("{field} {sign} {}", expression(dice, ty, depth))
    });
    Vec::from_iter(each).join("; ")
}

#[test]
fn strips_give_the_bits_of_the_walk_with_and_without_avx2() {
    let (mut calls, mut skips) = (0, 0);
    for seed in crate::seeds(1) {
        let dice = &mut Dice::new(seed);
        // The second and the third node have only some of the rows.
        let nodes = ["true", "Own.n > 0", "Own.i % 3 == 0"].map(|when| {
            let [test, number] = [Type::Bool, Type::Number].map(|ty| expression(dice, ty, 3));
            let [plain, guarded] = [4, 2].map(|depth| assignments(dice, depth));
            format!(
                r#"(when: expr("{when}"), repeat: true, update: [calc("{plain}"), nudge(by: expr("Own.n + {number}")), calc(if: "{test}", do: "{guarded}")])"#
            )
        });
        let text = format!(
            r#"({DECLARE} maps: {{"m": (repeat: true, parallel: [{}])}}, entities: [(
                count: 300, maps: "m", components: {{"Own": (), "Heat": (), "Level": (), "Log": ()}},
                set: {{"Own.n": random(-3, 3), "Own.i": random(-9, 9), "Own.v": random((-1, -1, -1), (1, 1, 1)), "Log.hash": random(0, 999)}},
            )])"#,
            nodes.map(|node| format!("(repeat: true, parallel: [{node}])")).join(",\n")
        );
        let [walked, strips @ ..] =
            [(true, false), (false, false), (false, true)].map(|(reference, simd)| {
                let mut options = Options::default();
                (options.reference, options.simd) = (reference, simd);
                let mut game = Simulation::new(registry(), options);
                game.load(&Scene::from_ron(&text).unwrap())
                    .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                (0..3).for_each(|_| game.tick().unwrap());
                assert_eq!(game.fast_paths().into_iter().any(|path| path == ("STRIP", true)), !reference);
                let report = game.report();
                calls += report.functions.iter().map(|used| used.calls).sum::<u64>();
                skips += report.skips.iter().map(|skip| skip.count).sum::<u64>();
                let mut entities = Vec::from_iter(game.world().iter().map(|entity| entity.entity()));
                entities.sort();
                let values = entities.iter().flat_map(|&entity| {
                    FIELDS
                        .iter()
                        .map(|field| field.0)
                        .chain(["Log.hash"])
                        .filter_map(|path| game.field(entity, path).ok())
                        .collect::<Vec<_>>()
                });
                // Unlike the hash, this tells −0 from 0.
                (Vec::from_iter(values.map(|value| format!("{value:?}"))), game.hash())
            });
        assert!(
            walked.0.iter().all(|value| !value.contains("NaN") && !value.contains("inf")),
            "seed {seed}\n{text}"
        );
        for strip in strips {
            let difference = walked.0.iter().zip(&strip.0).enumerate().find(|(_, (one, other))| one != other);
            assert_eq!((difference, walked.1), (None, strip.1), "seed {seed}\n{text}");
        }
    }
    assert!(skips < calls / 2, "too few results were finite");
}
