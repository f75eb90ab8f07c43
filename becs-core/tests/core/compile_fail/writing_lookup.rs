struct Health(f32);

fn heal(me: becs_core::Entity, others: becs_core::Lookup<&mut Health>) {
    _ = (me, others);
}

fn main() {
    _ = becs_core::Registry::new().behavior("heal", heal);
}
