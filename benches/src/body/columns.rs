//! Each behavior as a loop over slices: the body of a hand-written system.
//!
//! Slice parameters tell the compiler that columns do not overlap, and the arguments are constants it can
//! fold. Every peer that can hand out slices runs these, so peers differ only in what surrounds the loops.

use std::iter::zip;

use super::behaviors::{self as one, AGING, BOUNCE, DELTA, DRAG, FADE, GRAVITY, REGENERATE, SPIN};
use super::{Age, Angle, Health, Opacity, Position, Velocity};

pub fn gravity(velocities: &mut [Velocity]) {
    velocities.iter_mut().for_each(|velocity| one::gravity(velocity, &GRAVITY, DELTA));
}

pub fn drag(velocities: &mut [Velocity]) {
    velocities.iter_mut().for_each(|velocity| one::drag(velocity, &DRAG, DELTA));
}

pub fn integrate(positions: &mut [Position], velocities: &[Velocity]) {
    zip(positions, velocities).for_each(|(position, velocity)| one::integrate(position, velocity, DELTA));
}

pub fn bounce(positions: &mut [Position], velocities: &mut [Velocity]) {
    zip(positions, velocities).for_each(|(position, velocity)| one::bounce(position, velocity, &BOUNCE));
}

pub fn spin(angles: &mut [Angle]) {
    angles.iter_mut().for_each(|angle| one::spin(angle, &SPIN, DELTA));
}

pub fn age(ages: &mut [Age]) {
    ages.iter_mut().for_each(|age| one::age(age, &AGING, DELTA));
}

pub fn fade(opacities: &mut [Opacity], ages: &[Age]) {
    zip(opacities, ages).for_each(|(opacity, age)| one::fade(opacity, age, &FADE));
}

pub fn regenerate(healths: &mut [Health]) {
    healths.iter_mut().for_each(|health| one::regenerate(health, &REGENERATE, DELTA));
}
