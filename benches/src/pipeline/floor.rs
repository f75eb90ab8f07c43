//! The bandwidth floor: one pass that reads and writes as many bytes as the components take.

use std::hint::black_box;

use rayon::prelude::*;

use crate::body::{self, body};
use crate::harness::{Engine, Setup};

pub struct Floor {
    numbers: Vec<f32>,
    threads: usize,
}

impl Floor {
    pub fn new(Setup { entities, threads }: Setup) -> Self {
        Self { numbers: (0..entities).map(body).flat_map(body::values).collect(), threads }
    }
}

impl Engine for Floor {
    fn tick(&mut self) {
        let chunk = self.numbers.len().div_ceil(self.threads).max(1);
        self.numbers.par_chunks_mut(chunk).for_each(|numbers| {
            black_box(numbers).iter_mut().for_each(|number| *number = -*number);
        });
    }

    fn values(&self) -> Option<Vec<f32>> {
        None
    }
}
