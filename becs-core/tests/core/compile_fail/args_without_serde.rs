struct Velocity(f32);

struct Gravity {
    strength: f32,
}

fn fall(velocity: &mut Velocity, args: &Gravity) {
    velocity.0 -= args.strength;
}

fn main() {
    _ = becs_core::Registry::new().behavior("fall", fall);
}
