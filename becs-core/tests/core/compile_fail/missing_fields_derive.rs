#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Health(f32);

fn main() {
    _ = becs_core::Registry::new().component::<Health>("Health");
}
