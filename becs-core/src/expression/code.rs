//! A formula as a list of operations on single lanes, for strips.
//!
//! Vectors come apart into their lanes, equal operations are made once, and what is the same for every row goes first.
//! A field that has been assigned is read from the assigned value, so all writes can wait for the end.

use std::any::TypeId;
use std::collections::HashMap;

use super::tree::{Expr, Formula, Home, Leaf, Op, Operand, Place, Term, Type};

/// Which file a register is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Float,
    Whole,
    Flag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub class: Class,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// The bits of an `f64` or an `i64`.
    Fill(u64),
    Load(Leaf, u8),
    Apply(Op),
    IsFinite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub work: Work,
    pub to: Register,
    /// It is never one of these. Those that it does not need repeat the first.
    pub from: [Register; 3],
}

pub struct FieldStore {
    pub slot: usize,
    pub lane: u8,
    pub ty: Type,
    pub from: Register,
}

pub struct Code {
    /// What gives every row the same value, and the rest.
    pub(super) once: Vec<Instruction>,
    pub(super) each: Vec<Instruction>,
    /// By class.
    pub(super) registers: [u32; 3],
    pub(super) result: Vec<Register>,
    pub(super) stores: Vec<FieldStore>,
    /// Whether all that has to be finite is.
    pub(super) is_sound: Option<Register>,
}

/// A field's type, and a lane's offset in it.
type Address = (TypeId, usize);

/// A register's index is its instruction's until they are allocated.
#[derive(Default)]
struct Compiler {
    instructions: Vec<(Instruction, bool)>,
    known: HashMap<(Work, Class, [Register; 3]), Register>,
    /// What each of the entity's own lanes holds by now, and what it held.
    fields: HashMap<Address, (Register, Option<Register>)>,
    checks: Vec<Register>,
    is_wide: bool,
}

impl Code {
    pub(super) fn new(formula: &Formula) -> Option<Self> {
        let mut compiler = Compiler { is_wide: formula.is_wide, ..Compiler::default() };
        let result =
            formula.result.as_ref().map(|result| compiler.checked(result, false)).unwrap_or_default();
        let tested = compiler.checks.len();
        let mut stores: Vec<(Address, FieldStore)> = Vec::new();
        for (index, (place, value)) in formula.assignments.iter().enumerate() {
            // A field may refuse a name or an entity, so what it then holds is not known.
            let reads_it =
                |term: &Term| matches!(term, Term::Field(other) if address(other, 0) == address(place, 0));
            let is_used_again = formula.assignments[index + 1..]
                .iter()
                .any(|(later, value)| address(later, 0) == address(place, 0) || value.any(&reads_it));
            if place.storage != Home::Own || matches!(value.ty, Type::Name | Type::Entity) && is_used_again {
                return None;
            }
            for (lane, from) in (0..).zip(compiler.checked(value, place.layout.is_double())) {
                let (at, held) = (address(place, lane), compiler.as_stored(place, from));
                let (_, first) =
                    *compiler.fields.entry(at).and_modify(|(now, _)| *now = held).or_insert((held, None));
                stores.retain(|(earlier, _)| *earlier != at);
                stores.extend(
                    (first != Some(from))
                        .then_some((at, FieldStore { slot: place.slot, lane, ty: value.ty, from })),
                );
            }
        }
        let checks = std::mem::take(&mut compiler.checks).into_iter().filter(|_| formula.is_checked);
        let mut checks = Vec::from_iter(checks);
        // Where the test fails, nothing is assigned.
        for check in checks.iter_mut().skip(tested).filter(|_| !result.is_empty()) {
            let has_failed = compiler.apply(Op::Not, Class::Flag, &result);
            *check = compiler.apply(Op::Or, Class::Flag, &[*check, has_failed]);
        }
        let is_sound =
            checks.into_iter().reduce(|all, one| compiler.apply(Op::And, Class::Flag, &[all, one]));
        let stores = stores.into_iter().map(|(_, store)| store).collect();
        let mut code =
            Self { once: Vec::new(), each: Vec::new(), registers: [0; 3], result, stores, is_sound };
        code.allocate(compiler.instructions);
        Some(code)
    }

    /// Drops what nothing uses, and uses a register again after its last reader, so that all stay in the nearest cache.
    fn allocate(&mut self, instructions: Vec<(Instruction, bool)>) {
        let mut last_use = vec![None; instructions.len()];
        self.outputs().for_each(|output| last_use[output.index as usize] = Some(usize::MAX));
        for (at, (instruction, _)) in instructions.iter().enumerate().rev() {
            for from in instruction.sources().iter().filter(|_| last_use[at].is_some()).collect::<Vec<_>>() {
                last_use[from.index as usize].get_or_insert(at);
            }
        }
        let (mut places, mut free) = (vec![0; instructions.len()], [const { Vec::new() }; 3]);
        for (at, &(original, is_uniform)) in
            instructions.iter().enumerate().filter(|&(at, _)| last_use[at].is_some())
        {
            let class = original.to.class as usize;
            let reused = if is_uniform { None } else { free[class].pop() };
            places[at] = reused.unwrap_or_else(|| {
                self.registers[class] += 1;
                self.registers[class] - 1
            });
            let place = |register: Register| Register { index: places[register.index as usize], ..register };
            let instruction =
                Instruction { to: place(original.to), from: original.from.map(place), ..original };
            if is_uniform { &mut self.once } else { &mut self.each }.push(instruction);
            for (nth, from) in original.sources().iter().enumerate() {
                let (source, is_repeat) = (from.index as usize, original.from[..nth].contains(from));
                if last_use[source] == Some(at) && !instructions[source].1 && !is_repeat {
                    free[from.class as usize].push(places[source]);
                }
            }
        }
        self.outputs().for_each(|output| output.index = places[output.index as usize]);
    }

    fn outputs(&mut self) -> impl Iterator<Item = &mut Register> {
        self.result
            .iter_mut()
            .chain(self.stores.iter_mut().map(|store| &mut store.from))
            .chain(&mut self.is_sound)
    }
}

impl Instruction {
    fn sources(&self) -> &[Register] {
        if matches!(self.work, Work::Fill(_) | Work::Load(..)) { &[] } else { &self.from }
    }
}

fn address(place: &Place, lane: u8) -> Address {
    (place.layout.owner(), place.layout.bytes().start + size_of::<f32>() * usize::from(lane))
}

fn class_of(ty: Type) -> Class {
    match ty {
        Type::Number | Type::Vector(_) => Class::Float,
        Type::Bool => Class::Flag,
        Type::Integer | Type::Name | Type::Entity => Class::Whole,
    }
}

impl Compiler {
    fn emit(&mut self, work: Work, class: Class, sources: &[Register], is_uniform: bool) -> Register {
        let first = sources.first().copied().unwrap_or(Register { class, index: 0 });
        let from = std::array::from_fn(|at| sources.get(at).copied().unwrap_or(first));
        *self.known.entry((work, class, from)).or_insert_with(|| {
            let to = Register { class, index: self.instructions.len() as u32 };
            let is_uniform =
                is_uniform && sources.iter().all(|source| self.instructions[source.index as usize].1);
            self.instructions.push((Instruction { work, to, from }, is_uniform));
            to
        })
    }

    fn apply(&mut self, op: Op, class: Class, sources: &[Register]) -> Register {
        self.emit(Work::Apply(op), class, sources, true)
    }

    fn float(&mut self, op: Op, sources: &[Register]) -> Register {
        self.apply(op, Class::Float, sources)
    }

    fn fill(&mut self, class: Class, bits: u64) -> Register {
        self.emit(Work::Fill(bits), class, &[], true)
    }

    fn check(&mut self, number: Register) {
        let is_finite = self.emit(Work::IsFinite, Class::Flag, &[number], true);
        self.checks.push(is_finite);
    }

    fn single(&mut self, number: Register) -> Register {
        if self.is_wide { self.float(Op::Single, &[number]) } else { number }
    }

    fn checked(&mut self, expr: &Expr, is_double: bool) -> Vec<Register> {
        let lanes = self.lanes(expr);
        for &lane in lanes.iter().filter(|lane| lane.class == Class::Float) {
            let stored = if is_double { lane } else { self.single(lane) };
            self.check(stored);
        }
        lanes
    }

    /// What a field holds once it is given a value.
    fn as_stored(&mut self, place: &Place, value: Register) -> Register {
        match (value.class, place.layout.whole_range()) {
            (Class::Float, _) if !place.layout.is_double() => self.single(value),
            (_, Some(range)) => {
                let [least, most] = range.map(|end| self.fill(Class::Whole, end as u64));
                let capped = self.apply(Op::Min, Class::Whole, &[value, most]);
                self.apply(Op::Max, Class::Whole, &[capped, least])
            }
            _ => value,
        }
    }

    fn lanes(&mut self, expr: &Expr) -> Vec<Register> {
        let (class, each) = (class_of(expr.ty), 0..expr.ty.lanes().max(1) as u8);
        match &expr.term {
            Term::Constant(datum) => {
                let Operand { lanes, whole } = Operand::of(*datum);
                let bits = |lane: u8| {
                    if class == Class::Float { lanes[usize::from(lane)].to_bits() } else { whole as u64 }
                };
                each.map(|lane| self.fill(class, bits(lane))).collect()
            }
            Term::Leaf(leaf) => {
                let is_uniform = matches!(leaf, Leaf::Step | Leaf::Time | Leaf::Repetition);
                each.map(|lane| self.emit(Work::Load(*leaf, lane), class, &[], is_uniform)).collect()
            }
            Term::Field(place) => each.map(|lane| self.field(place, lane, class)).collect(),
            Term::Apply(op, operands) => {
                let values = Vec::from_iter(operands.iter().map(|operand| self.lanes(operand)));
                self.operation(*op, expr.ty, &values)
            }
        }
    }

    fn field(&mut self, place: &Place, lane: u8, class: Class) -> Register {
        let own = (place.storage == Home::Own).then(|| address(place, lane));
        if let Some(&(now, _)) = own.and_then(|at| self.fields.get(&at)) {
            return now;
        }
        let loaded =
            self.emit(Work::Load(Leaf::Field(place.slot), lane), class, &[], place.storage == Home::Resource);
        self.fields.extend(own.map(|at| (at, (loaded, Some(loaded)))));
        loaded
    }

    fn operation(&mut self, op: Op, ty: Type, values: &[Vec<Register>]) -> Vec<Register> {
        let (a, class, lanes) = (&values[0], class_of(ty), 0..ty.lanes().max(1));
        let b = values.get(1).unwrap_or(a);
        match op {
            Op::Join => values.concat(),
            Op::Pick(picked) => lanes.map(|at| a[usize::from(picked[at])]).collect(),
            Op::Replace(picked) => {
                let mut all = a.clone();
                picked.iter().zip(b).for_each(|(&lane, &new)| all[usize::from(lane)] = new);
                all
            }
            Op::Convert if a[0].class != class => {
                if class == Class::Whole {
                    self.check(a[0]);
                }
                vec![self.apply(op, class, a)]
            }
            Op::Convert if a.len() == 1 => vec![a[0]; lanes.len()],
            Op::Convert => {
                lanes.map(|at| a.get(at).copied().unwrap_or_else(|| self.fill(class, 0))).collect()
            }
            Op::If => lanes.map(|at| self.apply(op, class, &[a[0], b[at], values[2][at]])).collect(),
            Op::Greater => vec![self.apply(Op::Less, class, &[b[0], a[0]])],
            Op::AtLeast => vec![self.apply(Op::AtMost, class, &[b[0], a[0]])],
            Op::Equal | Op::NotEqual => {
                let each =
                    Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.apply(Op::Equal, class, &[a, b])));
                let all = each[1..].iter().fold(each[0], |all, &one| self.apply(Op::And, class, &[all, one]));
                vec![if op == Op::Equal { all } else { self.apply(Op::Not, class, &[all]) }]
            }
            Op::Dot => vec![self.dot(a, b)],
            Op::Length => vec![self.length(a)],
            Op::Distance => {
                let way = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.float(Op::Subtract, &[a, b])));
                vec![self.length(&way)]
            }
            Op::Normalize => {
                let (length, zero) = (self.length(a), self.fill(class, 0));
                let is_zero = self.apply(Op::Equal, Class::Flag, &[length, zero]);
                let unit = |at: usize| {
                    let share = self.float(Op::Divide, &[a[at], length]);
                    self.float(Op::If, &[is_zero, zero, share])
                };
                lanes.map(unit).collect()
            }
            _ => lanes
                .map(|at| self.lane(op, class, &Vec::from_iter(values.iter().map(|value| value[at]))))
                .collect(),
        }
    }

    fn lane(&mut self, op: Op, class: Class, values: &[Register]) -> Register {
        match (op, values) {
            (Op::Clamp, &[value, least, most]) => {
                let capped = self.apply(Op::Min, class, &[value, most]);
                self.apply(Op::Max, class, &[capped, least])
            }
            (Op::Lerp, &[from, to, share]) => {
                let way = self.float(Op::Subtract, &[to, from]);
                let part = self.float(Op::Multiply, &[way, share]);
                self.float(Op::Add, &[from, part])
            }
            _ => self.apply(op, class, values),
        }
    }

    fn dot(&mut self, a: &[Register], b: &[Register]) -> Register {
        let products = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.float(Op::Multiply, &[a, b])));
        products[1..].iter().fold(products[0], |sum, &product| self.float(Op::Add, &[sum, product]))
    }

    fn length(&mut self, vector: &[Register]) -> Register {
        let square = self.dot(vector, vector);
        self.float(Op::Sqrt, &[square])
    }
}
