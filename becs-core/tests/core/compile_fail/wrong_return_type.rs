struct Health(f32);

fn is_hurt(health: &Health) -> bool {
    health.0 < 10.0
}

fn level(health: &Health) -> f64 {
    health.0.into()
}

fn main() {
    let mut registry = becs_core::Registry::new();
    _ = registry.behavior("is_hurt", is_hurt);
    _ = registry.scorer("is_hurt", is_hurt);
    _ = registry.scorer("level", level);
}
