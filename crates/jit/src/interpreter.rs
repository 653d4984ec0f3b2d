//! Runs a program step by step, on any kind of number.

use std::cell::RefCell;

use dalembert_expr::{Function, Program, Step, Value};
use dalembert_system::{Dual, Lanes, Real, Table};

thread_local! {
    static VALUES: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
    static DUALS: RefCell<Vec<Dual>> = const { RefCell::new(Vec::new()) };
    static LANES: RefCell<Vec<Lanes>> = const { RefCell::new(Vec::new()) };
}

#[inline(never)]
pub(crate) fn values(program: &Program, arrays: [&[f64]; 2], tables: &[Table], outputs: &mut [f64]) {
    VALUES.with_borrow_mut(|results| fill(outputs, run(program, |array, i| arrays[array][i], tables, results)));
}

#[inline(never)]
pub(crate) fn lanes(program: &Program, arrays: [&[Lanes]; 2], tables: &[Table], outputs: &mut [Lanes]) {
    LANES.with_borrow_mut(|results| fill(outputs, run(program, |array, i| arrays[array][i], tables, results)));
}

#[inline(never)]
pub(crate) fn slopes(
    program: &Program,
    arrays: [&[f64]; 2],
    directions: [&[f64]; 2],
    tables: &[Table],
    out: &mut [f64],
) {
    let read = |array: usize, i: usize| Dual { value: arrays[array][i], slope: directions[array][i] };
    DUALS.with_borrow_mut(|results| fill(out, run(program, read, tables, results).map(|dual| dual.slope)));
}

fn fill<T>(outputs: &mut [T], values: impl ExactSizeIterator<Item = T>) {
    assert_eq!(outputs.len(), values.len(), "a kernel writes all its outputs");
    outputs.iter_mut().zip(values).for_each(|(output, value)| *output = value);
}

/// The program's outputs. `read` is given an array and an index; `results` is scratch space.
pub(crate) fn run<'a, T: Real>(
    program: &'a Program,
    read: impl Fn(usize, usize) -> T,
    tables: &[Table],
    results: &'a mut Vec<T>,
) -> impl ExactSizeIterator<Item = T> + 'a {
    results.clear();
    let mut cosine = T::of(1.0);
    for &step in program.steps() {
        let of = |value: Value| results[value as usize];
        let result = match step {
            Step::Number(number) => T::of(number),
            Step::Read { array, index } => read(array.into(), index as usize),
            Step::Neg(a) => -of(a),
            Step::Add(a, b) => of(a) + of(b),
            Step::Sub(a, b) => of(a) - of(b),
            Step::Mul(a, b) => of(a) * of(b),
            Step::Div(a, b) => of(a) / of(b),
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                T::fma(if negate_product { -of(a) } else { of(a) }, of(b), if negate_addend { -of(c) } else { of(c) })
            }
            Step::Sine(angle) => {
                let (sines, cosines) = T::sin_cos([of(angle)]);
                cosine = cosines[0];
                sines[0]
            }
            Step::Cosine => cosine,
            Step::Call(function, a) => call(function, of(a)),
            Step::Pow(a, b) => of(a).pow(of(b)),
            Step::Atan2(y, x) => of(y).atan2(of(x)),
            Step::Select(condition, a, b) => T::select(of(condition), of(a), of(b)),
            Step::Table { id, order, x, at } => T::table(tables, id as usize, order, of(x), of(at)),
        };
        results.push(result);
    }
    program.outputs().iter().map(|&output| results[output as usize])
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
