struct Velocity(f32);

fn fall(velocity: Velocity) {
    _ = velocity.0;
}

fn main() {
    _ = becs_core::Registry::new().behavior("fall", fall);
}
