//! The kernels of generated code, on plain numbers, on dual ones and on tracers.

use std::cell::RefCell;
use std::marker::PhantomData;

use crate::v1::GenericKernels;
use crate::{Arity, Dependence, Dual, Kernel, Kernels, Table};

pub(crate) struct Compiled<K>(pub(crate) PhantomData<fn() -> K>);

thread_local! {
    static DUALS: RefCell<Vec<Dual>> = const { RefCell::new(Vec::new()) };
}

impl<K: GenericKernels> Kernels for Compiled<K> {
    fn evaluate(&self, kernel: Kernel, inputs: &[f64], constants: &[f64], tables: &[Table], outputs: &mut [f64]) {
        #[inline(never)]
        fn any<K: GenericKernels>(
            kernel: Kernel,
            inputs: &[f64],
            constants: &[f64],
            tables: &[Table],
            out: &mut [f64],
        ) {
            K::evaluate(kernel, inputs, constants, tables, out);
        }
        // The busiest kernel is spared the indirect jump of a `match`, which can cost as much as it does itself.
        match kernel {
            Kernel::Derivative => K::evaluate(Kernel::Derivative, inputs, constants, tables, outputs),
            _ => any::<K>(kernel, inputs, constants, tables, outputs),
        }
    }

    fn tangent(
        &self,
        kernel: Kernel,
        inputs: (&[f64], &[f64]),
        constants: (&[f64], &[f64]),
        tables: &[Table],
        slopes: &mut [f64],
    ) {
        tangent(K::evaluate, kernel, [inputs, constants], tables, slopes);
    }

    fn dependence(&self, kernel: Kernel, arity: Arity) -> Dependence {
        Dependence::trace(arity, |inputs, constants, outputs| K::evaluate(kernel, inputs, constants, &[], outputs))
    }
}

type DualKernels = fn(Kernel, &[Dual], &[Dual], &[Table], &mut [Dual]);

fn tangent(evaluate: DualKernels, kernel: Kernel, given: [(&[f64], &[f64]); 2], tables: &[Table], slopes: &mut [f64]) {
    DUALS.with_borrow_mut(|duals| {
        duals.clear();
        duals.resize(slopes.len(), Dual::default());
        for (values, direction) in given {
            duals.extend(values.iter().zip(&direction[..values.len()]).map(|(&value, &slope)| Dual { value, slope }));
        }
        let (outputs, rest) = duals.split_at_mut(slopes.len());
        let (inputs, constants) = rest.split_at(given[0].0.len());
        evaluate(kernel, inputs, constants, tables, outputs);
        slopes.iter_mut().zip(outputs).for_each(|(slope, output)| *slope = output.slope);
    });
}
