//! Considerations and their response curves.

use std::f32::consts::TAU;

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use super::Call;
use crate::data::is_default;

/// One factor of a utility score: a scorer's result, scaled to 0..=1 and passed through a curve.
///
/// Scoring stops as soon as a product cannot win, so later scorers may not be called.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Consideration {
    /// The scorer.
    pub input: Call,
    /// The inputs that become 0 and 1. The default is `(0, 1)`; the first may be the greater.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<(f32, f32)>,
    /// The response to the scaled input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curve: Curve,
}

/// A response curve. Its result is clamped to 0..=1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Curve {
    /// `m(x − c) + b`
    Linear(CurveShape),
    /// `m(x − c)^k + b`
    Polynomial(CurveShape),
    /// `m / (1 + e^(−10k(x − 0.5 − c))) + b`
    Logistic(CurveShape),
    /// `(m / 5) ln((x − c) / (1 − (x − c))) + 0.5 + b`
    Logit(CurveShape),
    /// `m e^(−30k(x − c − 0.5)²) + b`
    Normal(CurveShape),
    /// `0.5m sin(2π(x − c)) + 0.5 + b`
    Sine(CurveShape),
}

/// The four numbers that shape a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
pub struct CurveShape {
    /// `m`; 1 by default.
    pub slope: f32,
    /// `k`; 1 by default.
    pub exponent: f32,
    /// `c`; 0 by default.
    pub x_shift: f32,
    /// `b`; 0 by default.
    pub y_shift: f32,
}

impl Default for CurveShape {
    fn default() -> Self {
        Self { slope: 1.0, exponent: 1.0, x_shift: 0.0, y_shift: 0.0 }
    }
}

impl Default for Curve {
    fn default() -> Self {
        Self::Linear(CurveShape::default())
    }
}

impl Curve {
    /// The response to `x`, which is clamped to 0..=1 first. Where the formula is undefined it is 0.
    #[inline(always)]
    pub fn sample(&self, x: f32) -> f32 {
        let (Self::Linear(shape)
        | Self::Polynomial(shape)
        | Self::Logistic(shape)
        | Self::Logit(shape)
        | Self::Normal(shape)
        | Self::Sine(shape)) = self;
        let CurveShape { slope: m, exponent: k, x_shift, y_shift } = *shape;
        let x = unit(x) - x_shift;
        let y = match self {
            Self::Linear(_) => m * x,
            Self::Polynomial(_) if k == 2.0 => m * (x * x),
            Self::Polynomial(_) => m * libm::powf(x, k),
            Self::Logistic(_) => m / (1.0 + libm::expf(-10.0 * k * (x - 0.5))),
            // Shifted past either end, the logarithm keeps the infinity that it was heading for.
            Self::Logit(_) => m / 5.0 * libm::logf(unit(x) / (1.0 - unit(x))) + 0.5,
            Self::Normal(_) => m * libm::expf(-30.0 * k * (x - 0.5) * (x - 0.5)),
            Self::Sine(_) => 0.5 * m * libm::sinf(TAU * x) + 0.5,
        };
        unit(y + y_shift)
    }
}

/// Clamps to 0..=1, taking NaN and −0 to 0.
#[inline]
fn unit(x: f32) -> f32 {
    if x > 0.0 { x.min(1.0) } else { 0.0 }
}

/// A consideration's arithmetic, ready to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Response {
    range: (f32, f32),
    curve: Curve,
    /// Keeps a product of many factors from sinking towards 0.
    compensation: f32,
}

impl Response {
    pub fn new(consideration: &Consideration, among: usize) -> Self {
        Self {
            range: consideration.range.unwrap_or((0.0, 1.0)),
            curve: consideration.curve,
            compensation: 1.0 - 1.0 / among as f32,
        }
    }

    /// The factor for a scorer's result. It never exceeds 1, which is what allows an early exit.
    #[inline(always)]
    pub fn factor(&self, input: f32) -> f32 {
        let (low, high) = self.range;
        let score = self.curve.sample((input - low) / (high - low));
        // That is also what a skipped scorer gives.
        if input.is_nan() { 0.0 } else { unit(score + score * (1.0 - score) * self.compensation) }
    }

    /// Multiplies each score by the factor for its input.
    pub fn multiply(&self, scores: &mut [f32], inputs: &[f32]) {
        macro_rules! with {
            ($curve:expr) => {{
                let response = Self { curve: $curve, ..*self };
                scores.iter_mut().zip(inputs).for_each(|(score, &input)| *score *= response.factor(input));
            }};
        }
        // Where the compiler sees which curve it is, the loop vectorises.
        match self.curve {
            Curve::Linear(shape) => with!(Curve::Linear(shape)),
            Curve::Polynomial(shape @ CurveShape { exponent: 2.0, .. }) => {
                with!(Curve::Polynomial(CurveShape { exponent: 2.0, ..shape }))
            }
            curve => with!(curve),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(slope: f32, exponent: f32, x_shift: f32, y_shift: f32) -> CurveShape {
        CurveShape { slope, exponent, x_shift, y_shift }
    }

    #[test]
    fn curves_give_the_values_of_their_formulas() {
        let plain = CurveShape::default();
        let cases = [
            (Curve::Linear(shape(-1.0, 1.0, 0.0, 1.0)), 0.25, 0.75),
            (Curve::Polynomial(shape(1.0, 3.0, 0.0, 0.0)), 0.5, 0.125),
            (Curve::Polynomial(shape(1.0, 2.0, 1.0, 0.0)), 0.25, 0.5625),
            (Curve::Logistic(plain), 0.6, 0.731_058_6),
            (Curve::Logit(plain), 0.75, 0.719_722_5),
            (Curve::Normal(plain), 0.6, 0.740_818_2),
            (Curve::Sine(plain), 0.125, 0.853_553_4),
        ];
        for (curve, x, expected) in cases {
            assert!((curve.sample(x) - expected).abs() < 1e-6, "{curve:?} at {x} gave {}", curve.sample(x));
        }
    }

    #[test]
    fn infinities_clamp_by_sign_and_nan_scores_nothing() {
        let logit = Curve::Logit(CurveShape::default());
        assert_eq!((logit.sample(0.0), logit.sample(1.0)), (0.0, 1.0));
        assert_eq!(Curve::Polynomial(shape(1.0, 0.5, 1.0, 0.0)).sample(0.5), 0.0);
        assert_eq!(Curve::default().sample(f32::NAN), 0.0);
    }

    #[test]
    fn compensation_lifts_a_score_by_the_number_of_considerations() {
        let response = Response { range: (10.0, 0.0), curve: Curve::default(), compensation: 0.75 };
        assert_eq!(response.factor(5.0), 0.6875);
    }
}
