//! Which inputs each output of a kernel can depend on.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Real, Table};

/// How many values a kernel reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct Arity {
    /// The length of its inputs.
    pub inputs: usize,
    /// The length of its constants.
    pub constants: usize,
    /// The length of its outputs.
    pub outputs: usize,
    /// Whether to trace the constants too, as inputs that follow the others.
    pub traces_constants: bool,
}

/// The flow of data through a kernel, whatever the values and whichever way each choice in it goes.
///
/// It is a graph no larger than the kernel, so that it stays small even if every output depends on every input.
#[derive(Clone, Debug, Default)]
pub struct Dependence {
    inputs: u32,
    /// Node 0 is every constant, the inputs follow, and then these, each of which joins two earlier nodes.
    joins: Vec<[u32; 2]>,
    outputs: Vec<u32>,
    /// Scratch for a search, which leaves it clear.
    visited: Vec<bool>,
    found: Vec<u32>,
}

thread_local! {
    static TRACED: RefCell<Dependence> = RefCell::default();
}

impl Dependence {
    /// Records a kernel by running it once, on its inputs, its constants and its outputs.
    pub fn trace(arity: Arity, kernel: impl FnOnce(&[Tracer], &[Tracer], &mut [Tracer])) -> Self {
        let traced = arity.inputs + if arity.traces_constants { arity.constants } else { 0 };
        let mut arguments: Vec<Tracer> = (1..=traced as u32).map(Tracer).collect();
        arguments.resize(arity.inputs + arity.constants, CONSTANT);
        let mut outputs = vec![CONSTANT; arity.outputs];
        TRACED.set(Self { inputs: traced as u32, ..Self::default() });
        kernel(&arguments[..arity.inputs], &arguments[arity.inputs..], &mut outputs);
        let traced = TRACED.take();
        let visited = vec![false; 1 + traced.inputs as usize + traced.joins.len()];
        Self { outputs: outputs.iter().map(|output| output.0).collect(), visited, ..traced }
    }

    /// Every output depends on every input, which is true enough of any kernel.
    pub fn total(arity: Arity) -> Self {
        Self::trace(arity, |inputs, constants, outputs| {
            outputs.fill(inputs.iter().chain(constants).copied().fold(CONSTANT, join))
        })
    }

    /// The inputs that any of these outputs can depend on, each once, in no order. It takes as long as the part of
    /// the kernel that works those outputs out.
    pub fn inputs_of(&mut self, outputs: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        let Self { inputs, joins, outputs: roots, visited, found } = self;
        let mut visit = |node: u32, found: &mut Vec<u32>| {
            if !std::mem::replace(&mut visited[node as usize], true) {
                found.push(node);
            }
        };
        found.clear();
        outputs.into_iter().for_each(|output| visit(roots[output], found));
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            if let Some(join) = node.checked_sub(*inputs + 1) {
                joins[join as usize].into_iter().for_each(|operand| visit(operand, found));
            }
            next += 1;
        }
        found.iter().for_each(|&node| visited[node as usize] = false);
        found.iter().filter(|node| (1..=*inputs).contains(node)).map(|&node| node as usize - 1)
    }

    /// Calls `connect` with pairs of owners, enough to join the owner of each of these `(output, owner)` to the owners
    /// of all the inputs that it can depend on. Inputs with no owner join nothing. It takes one pass each way.
    pub fn connect(
        &self,
        owners: &[Option<usize>],
        outputs: impl Iterator<Item = (usize, usize)> + Clone,
        mut connect: impl FnMut(usize, usize),
    ) {
        let (first, mut is_needed) = (1 + self.inputs as usize, vec![false; self.visited.len()]);
        outputs.clone().for_each(|(output, _)| is_needed[self.outputs[output] as usize] = true);
        for (index, operands) in self.joins.iter().enumerate().rev() {
            let wanted = is_needed[first + index];
            operands.iter().for_each(|&operand| is_needed[operand as usize] |= wanted);
        }
        let mut owner_of = [&[None], owners].concat();
        for (operands, &is_needed) in self.joins.iter().zip(&is_needed[first..]) {
            let [a, b] = operands.map(|operand| owner_of[operand as usize]);
            a.zip(b).filter(|_| is_needed).into_iter().for_each(|(a, b)| connect(a, b));
            owner_of.push(a.or(b));
        }
        for (output, owner) in outputs {
            owner_of[self.outputs[output] as usize].into_iter().for_each(|other| connect(owner, other));
        }
    }
}

/// A number that has no value, and only records what it is made from. See [`Dependence::trace`].
#[derive(Clone, Copy, Debug)]
pub struct Tracer(u32);

const CONSTANT: Tracer = Tracer(0);

/// Never inlined, so that generated code takes little longer to compile for tracing.
#[inline(never)]
fn join(a: Tracer, b: Tracer) -> Tracer {
    let (earlier, later) = (a.0.min(b.0), a.0.max(b.0));
    if earlier == CONSTANT.0 || earlier == later {
        return Tracer(later);
    }
    TRACED.with_borrow_mut(|traced| {
        traced.joins.push([earlier, later]);
        Tracer(traced.inputs + traced.joins.len() as u32)
    })
}

macro_rules! unary {
    ($($name:ident)*) => {$(
        #[inline]
        fn $name(self) -> Self {
            self
        }
    )*};
}

macro_rules! binary {
    ($($name:ident)*) => {$(
        #[inline]
        fn $name(self, other: Self) -> Self {
            join(self, other)
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident $arity:ident $name:ident),*) => {$(
        impl $trait for Tracer {
            type Output = Self;
            $arity!($name);
        }
    )*};
}

operators!(Add binary add, Sub binary sub, Mul binary mul, Div binary div, Neg unary neg);

impl Real for Tracer {
    #[inline]
    fn of(_: f64) -> Self {
        CONSTANT
    }

    #[inline(never)]
    fn fma(a: Self, b: Self, c: Self) -> Self {
        join(join(a, b), c)
    }

    #[inline]
    fn select(condition: Self, a: Self, b: Self) -> Self {
        Self::fma(condition, a, b)
    }

    #[inline]
    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        (angles, angles)
    }

    #[inline]
    fn table(_: &[Table], _: usize, _: u8, x: Self, at: Self) -> Self {
        join(x, at)
    }

    binary!(atan2 pow);
    unary!(tan asin acos atan sinh cosh tanh exp log sqrt);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::v1::GenericKernels;
    use crate::{Description, Kernel, Layout, System};

    struct Generated;

    impl GenericKernels for Generated {
        fn evaluate<T: Real>(_: Kernel, x: &[T], c: &[T], _: &[Table], out: &mut [T]) {
            let shared = x[1] * T::sin_cos([x[2]]).1[0];
            out.copy_from_slice(&[c[0].exp(), -x[0], T::select(x[4], shared, x[3]), T::fma(shared, shared, c[0])]);
        }
    }

    fn sorted(dependence: &mut Dependence, outputs: &[usize]) -> Vec<usize> {
        let mut inputs: Vec<usize> = dependence.inputs_of(outputs.iter().copied()).collect();
        inputs.sort_unstable();
        inputs
    }

    #[test]
    fn generated_code_is_traced_through_both_sides_of_a_choice() {
        let description = Description {
            layout: Layout { states: 3, ..Layout::default() },
            kernels: vec![(Kernel::Constants, 1), (Kernel::Guards, 4)],
            ..Description::default()
        };
        let system = System::from_generated::<Generated>(&serde_json::to_string(&description).unwrap());
        let mut dependence = system.dependence(Kernel::Guards);
        let each = [0, 1, 2, 3].map(|output| sorted(&mut dependence, &[output]));
        assert_eq!(each, [vec![], vec![0], vec![1, 2, 3, 4], vec![1, 2]]);
        assert_eq!(sorted(&mut dependence, &[3, 1, 3]), [0, 1, 2]);
    }

    #[test]
    fn total_dependence_has_every_input() {
        assert_eq!(
            sorted(
                &mut Dependence::total(Arity { inputs: 3, constants: 0, outputs: 2, traces_constants: false }),
                &[1]
            ),
            [0, 1, 2]
        );
    }
}
