//! Each behavior as a loop over slices, with a column of arguments. Every peer runs these.

use std::iter::zip;

use crate::body::behaviors::{
    self as one, Aging, Bounce, DELTA, Drag, Fade, Glide, Gravity, Regenerate, Spin,
};
use crate::body::{Age, Angle, Health, Opacity, Position, Velocity};

pub fn gravity(velocities: &mut [Velocity], args: &[Gravity]) {
    zip(velocities, args).for_each(|(velocity, args)| one::gravity(velocity, args, DELTA));
}

pub fn drag(velocities: &mut [Velocity], args: &[Drag]) {
    zip(velocities, args).for_each(|(velocity, args)| one::drag(velocity, args, DELTA));
}

pub fn glide(positions: &mut [Position], velocities: &[Velocity], args: &[Glide]) {
    zip(zip(positions, velocities), args)
        .for_each(|((at, velocity), args)| one::glide(at, velocity, args, DELTA));
}

pub fn bounce(positions: &mut [Position], velocities: &mut [Velocity], args: &[Bounce]) {
    zip(zip(positions, velocities), args).for_each(|((at, velocity), args)| one::bounce(at, velocity, args));
}

pub fn spin(angles: &mut [Angle], args: &[Spin]) {
    zip(angles, args).for_each(|(angle, args)| one::spin(angle, args, DELTA));
}

pub fn age(ages: &mut [Age], args: &[Aging]) {
    zip(ages, args).for_each(|(age, args)| one::age(age, args, DELTA));
}

pub fn fade(opacities: &mut [Opacity], ages: &[Age], args: &[Fade]) {
    zip(zip(opacities, ages), args).for_each(|((opacity, age), args)| one::fade(opacity, age, args));
}

pub fn regenerate(healths: &mut [Health], args: &[Regenerate]) {
    zip(healths, args).for_each(|(health, args)| one::regenerate(health, args, DELTA));
}
