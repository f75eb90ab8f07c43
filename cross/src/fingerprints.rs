//! Results that no bundled scene reaches, each boiled down to a number.

use std::fmt::Debug;

use anyhow::Result;
use becs_core::glam::{DQuat, EulerRot, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
use becs_core::{Options, Scene, Simulation, libm, portable};

pub fn all() -> Result<Vec<(String, u64)>> {
    let mut all = Vec::from_iter(operations().map(|(name, fingerprint)| (name.to_owned(), fingerprint)));
    let scenes = [
        ("miscellany", include_str!("../../stress/seeds/miscellany.ron").to_owned()),
        ("formulas", formulas()),
        ("the deepest map", deepest_map()),
    ];
    for ((name, text), reference) in scenes.iter().flat_map(|scene| [(scene, false), (scene, true)]) {
        let mut options = Options::default();
        options.reference = reference;
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), options);
        simulation.load(&Scene::from_ron(text)?)?;
        (0..200).try_for_each(|_| simulation.tick())?;
        all.push((format!("{name}{}", if reference { ", interpreted" } else { "" }), simulation.hash()));
    }
    Ok(all)
}

/// What the manual calls safe.
fn operations() -> [(&'static str, u64); 6] {
    [
        (
            "portable",
            over_inputs(|[a, b, c], [p, q]| {
                let matrix = Mat4::from_scale_rotation_translation(a, p, b);
                let turns = [
                    portable::compose(p, q),
                    portable::normalize(p + q),
                    portable::slerp(p, q, c.x),
                    portable::rotation_arc(a.normalize(), b.normalize()),
                ];
                (
                    turns,
                    portable::rotate(p, a),
                    portable::dot(p.into(), b.extend(c.y)),
                    portable::inverse(matrix),
                )
            }),
        ),
        (
            "Vec2",
            over_inputs(|[a, b, c], _| {
                let (a, b) = (a.truncate(), b.truncate());
                (
                    [
                        a.normalize(),
                        a.lerp(b, c.x),
                        a.rotate(b),
                        a.rotate_towards(b, c.y),
                        Vec2::from_angle(c.z),
                    ],
                    a.angle_to(b),
                    a.distance(b),
                )
            }),
        ),
        (
            "Vec3",
            over_inputs(|[a, b, c], _| {
                let moved = [
                    a.normalize(),
                    a.cross(b),
                    a.lerp(b, c.x),
                    a.move_towards(b, c.y),
                    a.reject_from(b),
                    a.rotate_y(c.z),
                    a % b,
                ];
                (moved, a.dot(b), a.angle_between(b))
            }),
        ),
        (
            "lanes",
            over_inputs(|[a, b, c], [p, _]| {
                (Vec4::from(p) * a.extend(b.x) / c.extend(b.y) + b.z).round() + 0.0
            }),
        ),
        (
            "matrices",
            over_inputs(|[a, b, c], [p, q]| {
                let matrix = Mat4::from_rotation_translation(p, a) * Mat4::from_quat(q);
                (
                    matrix.transform_point3(b),
                    Mat3::from_quat(p).inverse() * c,
                    Quat::from_euler(EulerRot::YXZ, a.x, a.y, a.z),
                )
            }),
        ),
        (
            "libm",
            over_inputs(|[a, b, _], _| {
                let (x, y) = (f64::from(a.x), f64::from(b.x));
                (
                    [libm::sinf(a.x), libm::expf(a.y), libm::powf(a.z.abs(), b.z), libm::atan2f(a.x, b.y)],
                    [libm::tan(x), libm::log(y.abs()), libm::hypot(x, y)],
                )
            }),
        ),
    ]
}

/// Digests what a function gives for many vectors and rotations. A float's debug form is exact.
fn over_inputs<T: Debug>(function: impl Fn([Vec3; 3], [Quat; 2]) -> T) -> u64 {
    let mix = |state: u64, word: u64| (state ^ word).wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29);
    let mut state = 1;
    let mut number = || {
        state = mix(state, 1);
        f64::from(state as i32) / f64::from(1 << 29)
    };
    (0..2000).fold(0, |digest, _| {
        let vectors = std::array::from_fn(|_| Vec3::from(std::array::from_fn(|_| number() as f32)));
        let rotations = std::array::from_fn(|_| {
            DQuat::from_array(std::array::from_fn(|_| number())).normalize().as_quat()
        });
        format!("{:?}", function(vectors, rotations)).bytes().map(u64::from).fold(digest, mix)
    })
}

/// Every function of an expression, on zeros of both signs, overflows and what is not a number.
fn formulas() -> String {
    let edges = [
        "0",
        "-0.0 * N.one",
        "N.one",
        "-2.5",
        "1e-42",
        "3e38",
        "N.one * 3e38 * 9",
        "sqrt(-N.one)",
        "random(-9, 9)",
    ];
    let singles =
        ["abs", "sign", "floor", "ceil", "round", "sqrt", "sin", "cos"].map(|name| format!("{name}(A)"));
    let pairs = ["min", "max", "pow", "atan2"].map(|name| format!("{name}(A, B)"));
    let others = [
        "(A) % (B)",
        "(A) / (B)",
        "lerp(A, B, 0.3)",
        "clamp(A, B, 1)",
        "length(vec3(A, B, 0.1))",
        "normalize(vec2(A, B)).x",
    ];
    let formulas = Vec::from_iter(singles.into_iter().chain(pairs).chain(others.map(str::to_owned)));
    let mut calls = String::new();
    for (formula, a, b) in
        formulas.iter().flat_map(|formula| edges.iter().flat_map(move |a| edges.map(|b| (formula, a, b))))
    {
        // Kept small, and sensitive to the sign of a zero and to each bit.
        let value = formula.replace('A', a).replace('B', b);
        calls += &format!("calc(\"N.sum = (N.sum * 1.5 + sin(atan2({value}, -0.5) * 1000)) % 7\"),");
    }
    format!(
        r#"(declare: (components: {{"N": (one: 1, sum: 0)}}), maps: {{"m": (update: [{calls}])}},
            entities: [(count: 3, maps: "m", components: {{"N": ()}})])"#
    )
}

/// As deep as the default limit allows, since WebAssembly has little stack.
fn deepest_map() -> String {
    let (down, up) = ("(states: [".repeat(31), "])".repeat(31));
    format!(r#"(maps: {{"m": {down}(update: [wait(1)]){up}}}, entities: [(maps: "m")])"#)
}
