//! Easing curves: those of d3-ease, and CSS's cubic Béziers.

use std::f64::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

use crate::check::{self, Checked};

/// Each family is one function that eases in, which the other two are made from.
macro_rules! curves {
    ($($shape:expr => $start:ident $end:ident $both:ident;)*) => {
        /// How a tween's value follows its time. Files write `cubic_in_out` or `bezier(0.25, 0.1, 0.25, 1)`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Ease {
            /// At a steady rate.
            #[default]
            Linear,
            $(
                /// The family's shape at the start.
                $start,
                /// The family's shape at the end.
                $end,
                /// The family's shape at both ends.
                $both,
            )*
            /// CSS's `cubic-bezier(x1, y1, x2, y2)`.
            Bezier(f32, f32, f32, f32),
        }

        impl Ease {
            /// The share of the change at this share of the time: exactly 0 up to 0, and exactly 1 from 1 on.
            #[inline]
            pub fn at(self, time: f64) -> f64 {
                match self {
                    _ if time >= 1.0 => 1.0,
                    _ if time <= 0.0 => 0.0,
                    Self::Linear => time,
                    $(
                        Self::$start => $shape(time),
                        Self::$end => 1.0 - $shape(1.0 - time),
                        Self::$both if time <= 0.5 => $shape(2.0 * time) / 2.0,
                        Self::$both => 1.0 - $shape(2.0 - 2.0 * time) / 2.0,
                    )*
                    Self::Bezier(x1, y1, x2, y2) => bezier([x1, y1, x2, y2].map(f64::from), time),
                }
            }
        }
    };
}

curves! {
    power::<2> => QuadIn QuadOut QuadInOut;
    power::<3> => CubicIn CubicOut CubicInOut;
    power::<4> => QuartIn QuartOut QuartInOut;
    power::<5> => QuintIn QuintOut QuintInOut;
    sine => SinIn SinOut SinInOut;
    exponential => ExpIn ExpOut ExpInOut;
    circle => CircleIn CircleOut CircleInOut;
    back => BackIn BackOut BackInOut;
    elastic => ElasticIn ElasticOut ElasticInOut;
    bounce => BounceIn BounceOut BounceInOut;
}

impl Ease {
    pub(crate) fn check(self) -> Checked {
        let Self::Bezier(x1, _, x2, _) = self else { return Ok(()) };
        check::fraction("x1", x1).and(check::fraction("x2", x2))
    }
}

// `powi` may round differently from one build to the next.
fn power<const N: usize>(t: f64) -> f64 {
    [t; N].iter().product()
}

fn sine(t: f64) -> f64 {
    1.0 - libm::cos(t * FRAC_PI_2)
}

/// Ten doublings, shifted and stretched to run from exactly 0 to 1.
fn exponential(t: f64) -> f64 {
    (libm::exp2(10.0 * t) - 1.0) / 1023.0
}

fn circle(t: f64) -> f64 {
    1.0 - (1.0 - t * t).sqrt()
}

fn back(t: f64) -> f64 {
    /// It overshoots by a tenth.
    const OVERSHOOT: f64 = 1.70158;
    t * t * (t + OVERSHOOT * (t - 1.0))
}

fn elastic(t: f64) -> f64 {
    const PERIOD: f64 = 0.3;
    exponential(t) * libm::cos((1.0 - t) * TAU / PERIOD)
}

/// Four arcs of one parabola, each half as wide as the next. The last is only a half.
fn bounce(t: f64) -> f64 {
    let elevenths = (1.0 - t) * 11.0;
    let (middle, half_width) = match elevenths {
        ..4.0 => (0.0, 4.0),
        4.0..8.0 => (6.0, 2.0),
        8.0..10.0 => (9.0, 1.0),
        _ => (10.5, 0.5),
    };
    (power::<2>(half_width) - power::<2>(elevenths - middle)) / 16.0
}

/// Finds where the curve has this x by Newton's method, halving instead wherever that would stray.
fn bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let cubic = |one: f64, two: f64, s: f64| (3.0 * (1.0 - s) * ((1.0 - s) * one + s * two) + s * s) * s;
    let (mut low, mut high, mut s) = (0.0, 1.0, x);
    for _ in 0..64 {
        let error = cubic(x1, x2, s) - x;
        if error.abs() < 1e-14 {
            break;
        }
        (low, high) = if error < 0.0 { (s, high) } else { (low, s) };
        let slope = 3.0 * (power::<2>(1.0 - s) * x1 + 2.0 * (1.0 - s) * s * (x2 - x1) + s * s * (1.0 - x2));
        let guess = s - error / slope;
        s = if low < guess && guess < high { guess } else { (low + high) / 2.0 };
    }
    cubic(y1, y2, s)
}
