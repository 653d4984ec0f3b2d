//! Runs a program on any processor.
//!
//! A `match` on each step would mispredict. So every sum, product and sign becomes the one operation a·b + c on a tape
//! of cells, in which each value lies beside its negative, and only what is rarer interrupts that loop.

use std::cell::RefCell;
use std::thread::LocalKey;

use dalembert_expr::{Function, Program, Step, Value};
use dalembert_system::{Lanes, Real, Table};

thread_local! {
    static VALUES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
    static LANES: RefCell<Vec<Lanes>> = const { RefCell::new(Vec::new()) };
}

/// A number for which each thread keeps scratch cells.
pub(crate) trait Celled: Real + 'static {
    const CELLS: &LocalKey<RefCell<Vec<Self>>>;
}

impl Celled for f64 {
    const CELLS: &LocalKey<RefCell<Vec<Self>>> = &VALUES;
}

impl Celled for Lanes {
    const CELLS: &LocalKey<RefCell<Vec<Self>>> = &LANES;
}

/// A program, arranged for the interpreter. Step i's value is in cell 2·i, and its negative in the next.
pub(crate) struct Tape {
    /// Numbers and reads, each with its cell.
    leaves: Vec<(u32, Step)>,
    /// The cells of a, b, c and the result.
    arithmetic: Vec<[u32; 4]>,
    /// Each other step, with how much of the arithmetic comes before it, and its cell.
    others: Vec<(usize, u32, Step)>,
    outputs: Vec<Value>,
    cells: usize,
}

impl Tape {
    pub(crate) fn new(program: &Program) -> Self {
        let one = 2 * program.steps().len() as u32;
        // Adding −0 changes nothing, not even the sign of a zero.
        let nothing = one + 2;
        let mut leaves = vec![(one, Step::Number(1.0)), (nothing, Step::Number(-0.0))];
        let (mut arithmetic, mut others) = (Vec::new(), Vec::new());
        for (cell, step) in by_depth(program).into_iter().map(|index| (2 * index as u32, program.steps()[index])) {
            match step {
                Step::Number(_) | Step::Read { .. } => leaves.push((cell, step)),
                Step::Neg(a) => arithmetic.push([2 * a + 1, one, nothing, cell]),
                Step::Add(a, b) => arithmetic.push([2 * a, one, 2 * b, cell]),
                Step::Sub(a, b) => arithmetic.push([2 * a, one, 2 * b + 1, cell]),
                Step::Mul(a, b) => arithmetic.push([2 * a, 2 * b, nothing, cell]),
                Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                    arithmetic.push([2 * a + u32::from(negate_product), 2 * b, 2 * c + u32::from(negate_addend), cell]);
                }
                _ => others.push((arithmetic.len(), cell, step)),
            }
        }
        Self { leaves, arithmetic, others, outputs: program.outputs().to_vec(), cells: nothing as usize + 2 }
    }

    #[inline(never)]
    pub(crate) fn run<T: Celled>(
        &self,
        arrays: [&[T]; 2],
        directions: Option<[&[T]; 2]>,
        tables: &[Table],
        out: &mut [T],
    ) {
        assert_eq!(out.len(), self.outputs.len(), "a kernel writes all its outputs");
        let arrays = [arrays, directions.unwrap_or([&[], &[]])];
        let mut machine = Machine::new(|array, index| arrays.as_flattened()[array][index], tables);
        T::CELLS.with_borrow_mut(|cells| {
            cells.resize(cells.len().max(self.cells), T::of(0.0));
            let cells = &mut cells[..];
            for &(cell, leaf) in &self.leaves {
                set(cells, cell, machine.value(leaf, |_| T::of(0.0)));
            }
            let mut done = 0;
            for &(before, cell, step) in &self.others {
                multiply_and_add(cells, &self.arithmetic[std::mem::replace(&mut done, before)..before]);
                let value = machine.value(step, |value| cells[2 * value as usize]);
                set(cells, cell, value);
            }
            multiply_and_add(cells, &self.arithmetic[done..]);
            out.iter_mut().zip(&self.outputs).for_each(|(out, &value)| *out = cells[2 * value as usize]);
        });
    }
}

/// The steps in an order in which neighbours seldom wait for one another. A cosine stays after its sine.
fn by_depth(program: &Program) -> Vec<usize> {
    let mut depths: Vec<u32> = Vec::with_capacity(program.steps().len());
    for &step in program.steps() {
        let depth = step.operands().map(|operand| depths[operand as usize] + 1).max().unwrap_or(0);
        depths.push(if step == Step::Cosine { depths[depths.len() - 1] } else { depth });
    }
    let mut order: Vec<usize> = (0..depths.len()).collect();
    order.sort_by_key(|&index| depths[index]);
    order
}

#[inline(always)]
fn set<T: Real>(cells: &mut [T], cell: u32, value: T) {
    cells[cell as usize + 1] = -value;
    cells[cell as usize] = value;
}

#[inline(always)]
fn multiply_and_add<T: Real>(cells: &mut [T], arithmetic: &[[u32; 4]]) {
    for &[a, b, c, result] in arithmetic {
        set(cells, result, T::fma(cells[a as usize], cells[b as usize], cells[c as usize]));
    }
}

/// Gives steps their meaning, on any kind of number.
pub(crate) struct Machine<'a, T, Read> {
    /// Of an array and an index.
    read: Read,
    tables: &'a [Table],
    /// That of the last sine.
    cosine: T,
}

impl<'a, T: Real, Read: Fn(usize, usize) -> T> Machine<'a, T, Read> {
    pub(crate) fn new(read: Read, tables: &'a [Table]) -> Self {
        Self { read, tables, cosine: T::of(1.0) }
    }

    /// Runs a program plainly, step by step.
    pub(crate) fn outputs(mut self, program: &Program) -> Vec<T> {
        let mut values = Vec::with_capacity(program.steps().len());
        for &step in program.steps() {
            values.push(self.value(step, |value| values[value as usize]));
        }
        program.outputs().iter().map(|&output| values[output as usize]).collect()
    }

    /// The result of a step, whose operands `of` gives.
    #[inline(always)]
    fn value(&mut self, step: Step, of: impl Fn(Value) -> T) -> T {
        match step {
            Step::Number(number) => T::of(number),
            Step::Read { array, index } => (self.read)(array.into(), index as usize),
            Step::Neg(a) => -of(a),
            Step::Add(a, b) => of(a) + of(b),
            Step::Sub(a, b) => of(a) - of(b),
            Step::Mul(a, b) => of(a) * of(b),
            Step::Div(a, b) => of(a) / of(b),
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                T::fma(if negate_product { -of(a) } else { of(a) }, of(b), if negate_addend { -of(c) } else { of(c) })
            }
            Step::Sine(angle) => {
                let ([sine], [cosine]) = T::sin_cos([of(angle)]);
                self.cosine = cosine;
                sine
            }
            Step::Cosine => self.cosine,
            Step::Call(function, a) => call(function, of(a)),
            Step::Pow(a, b) => of(a).pow(of(b)),
            Step::Atan2(y, x) => of(y).atan2(of(x)),
            Step::Select(condition, a, b) => T::select(of(condition), of(a), of(b)),
            Step::Table { id, order, x, at } => T::table(self.tables, id as usize, order, of(x), of(at)),
        }
    }
}

fn call<T: Real>(function: Function, a: T) -> T {
    match function {
        Function::Sin => T::sin_cos([a]).0[0],
        Function::Cos => T::sin_cos([a]).1[0],
        Function::Tan => a.tan(),
        Function::Asin => a.asin(),
        Function::Acos => a.acos(),
        Function::Atan => a.atan(),
        Function::Sinh => a.sinh(),
        Function::Cosh => a.cosh(),
        Function::Tanh => a.tanh(),
        Function::Exp => a.exp(),
        Function::Log => a.log(),
        Function::Sqrt => a.sqrt(),
    }
}
