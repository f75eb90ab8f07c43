//! `formula`: twelve operations on six numbers of each entity, written as data, as Rust and as a script.
//!
//! `becs` and `hecs` keep the six in one component, and their `-columns` variants in six. Luau computes in 64 bits, so
//! its values are checked against those of `becs-double`. `formula-add` is one call of the standard `add`.

mod compiled;
#[cfg(feature = "peers")]
mod luau;

use becs_core::{Options, Scene, Simulation};

use crate::actors::unit;
use crate::harness::{Engine, Entrant, OnRayon, Setup, Workload};

const FIELDS: [&str; 6] = ["place", "speed", "heat", "push", "mass", "drag"];

/// Each `#` stands before a field.
const FORMULA: &str = "calc(\"#speed += (#push / #mass - #speed * #drag) * dt; #place += #speed * dt; \
    #heat = min(#heat * 0.99 + abs(#speed) * #drag, 100)\")";
const ADD: &str = r##"add(field: "#place", amount: field("#speed"), per_second: true)"##;

const DT: f32 = 1.0 / 60.0;

fn start(index: usize) -> [f32; 6] {
    let [place, speed, push, mass, drag] = [0, 1, 2, 3, 4].map(|lane| unit(index, lane));
    [place, speed - 0.5, 0.0, 8.0 * push - 4.0, 1.0 + mass, drag]
}

/// The two workloads and their engines.
pub fn workloads() -> [Workload; 2] {
    let becs = |name, storage, call| {
        Entrant::new(name, move |s| OnRayon::new(s.threads, Declared::new(s, storage, call)))
    };
    let entrants = vec![
        becs("becs", Storage::Together, FORMULA),
        becs("becs-columns", Storage::Apart, FORMULA),
        Entrant::new("hecs", |s| OnRayon::new(s.threads, compiled::together(s))),
        Entrant::new("hecs-columns", |s| OnRayon::new(s.threads, compiled::apart(s))),
        becs("becs-double", Storage::Double, FORMULA).group(1),
        #[cfg(feature = "peers")]
        Entrant::new("luau", luau::Luau::new).serial().group(1),
    ];
    let adding = vec![
        becs("becs", Storage::Together, ADD),
        Entrant::new("hecs", |s| OnRayon::new(s.threads, compiled::adding(s))),
    ];
    [Workload::new("formula", &[100_000], entrants), Workload::new("formula-add", &[100_000], adding)]
}

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Together,
    Apart,
    Double,
}

struct Declared {
    simulation: Simulation,
    entities: Vec<hecs::Entity>,
    paths: [String; 6],
}

impl Declared {
    fn new(setup: Setup, storage: Storage, call: &str) -> Self {
        let each = |form: &str| FIELDS.map(|field| form.replace('#', field)).join(", ");
        let (prefix, declared, given) = match storage {
            Storage::Apart => ("", each(r##""#": 0"##), each(r##""#": 0"##)),
            Storage::Together => ("Cart.", format!(r#""Cart": ({})"#, each("#: 0")), r#""Cart": ()"#.into()),
            Storage::Double => {
                ("Cart.", format!(r#""Cart": ({})"#, each("#: double(0)")), r#""Cart": ()"#.into())
            }
        };
        let scene = format!(
            r#"(declare: (components: {{{declared}}}), maps: {{"cart": (update: [{}])}},
                entities: [(count: {}, components: {{{given}}}, maps: "cart")])"#,
            call.replace('#', prefix),
            setup.entities,
        );
        let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
        simulation.load(&Scene::from_ron(&scene).expect("the scene is RON")).expect("the scene loads");
        let mut entities = Vec::from_iter(simulation.world().iter().map(|entity| entity.entity()));
        entities.sort_by_key(|entity| entity.id());
        let paths = FIELDS.map(|field| format!("{prefix}{field}"));
        for (index, &entity) in entities.iter().enumerate() {
            for (path, value) in paths.iter().zip(start(index)) {
                simulation.set_field(entity, path, value).expect("it has the field");
            }
        }
        Self { simulation, entities, paths }
    }
}

impl Engine for Declared {
    fn tick(&mut self) {
        self.simulation.tick().expect("nothing fails");
    }

    fn values(&self) -> Option<Vec<f32>> {
        let fields =
            self.entities.iter().flat_map(|&entity| self.paths.iter().map(move |path| (entity, path)));
        fields
            .map(|(entity, path)| Some(self.simulation.field(entity, path).ok()?.number()? as f32))
            .collect()
    }

    fn bookkeeping(&self) -> usize {
        size_of_val(self.entities.as_slice())
    }
}
