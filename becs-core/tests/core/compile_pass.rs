struct Velocity(f32);

fn main() {
    becs_core::Registry::new().behavior("fall", |velocity: &mut Velocity| velocity.0 -= 9.8).unwrap();
}
