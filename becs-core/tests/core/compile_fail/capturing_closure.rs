struct Velocity(f32);

fn main() {
    let strength = 9.8;
    _ = becs_core::Registry::new().behavior("fall", move |velocity: &mut Velocity| velocity.0 -= strength);
}
