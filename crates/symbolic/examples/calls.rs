//! For `bench/instructions`. Evaluates a model's derivative on one state and then on lanes, each between two marks that
//! a trace of the instructions shows.

use std::hint::black_box;

use dalembert_jit::Jit;
use dalembert_system::{Kernel, Kernels, Lanes};

#[inline(never)]
fn trace_mark() {
    black_box(());
}

fn main() {
    let path = std::env::args().nth(1).expect("give a model's file");
    let text = std::fs::read_to_string(&path).expect("the file can be read");
    let model = dalembert_model::parse(&text, &path, "".as_ref()).expect("the model is valid");
    let derived = dalembert_symbolic::derive(&model).expect("it can be derived");
    let (description, jit) = (derived.description, Jit::new(derived.programs));

    // No branch depends on the values, as long as they are ordinary.
    let sizes =
        [description.layout.inputs(), description.outputs(Kernel::Constants), description.outputs(Kernel::Derivative)];
    let [inputs, constants, mut outputs] = sizes.map(|size| vec![0.5; size]);
    let [wide_inputs, wide_constants, mut wide_outputs] = sizes.map(|size| vec![Lanes([0.5; Lanes::COUNT]); size]);
    // The first calls compile.
    for _ in 0..2 {
        trace_mark();
        jit.evaluate(Kernel::Derivative, &inputs, &constants, &description.tables, &mut outputs);
        trace_mark();
        jit.evaluate_lanes(Kernel::Derivative, &wide_inputs, &wide_constants, &description.tables, &mut wide_outputs);
    }
    trace_mark();
}
