//! The Taylor series of the solution of y′ = f(t, y), from the program of f, by the recurrences of automatic
//! differentiation (Jorba and Zou).
//!
//! What varies may only be added, multiplied, divided, and have its sine and cosine taken. Any other function can hide
//! something from a series: a square root turns back at zero where its series goes straight on, and an exponential or
//! a high power can make a pulse that leaves no trace from afar.

use dalembert_expr::{Program, Step, Value};
use dalembert_system::{Layout, SeriesCost};

use crate::builder::{Builder, Term};

/// The products of known coefficients are summed for this many orders at once, so that each load serves as many.
const BLOCK: usize = 4;

/// The component of y that a step reads.
fn component(program: &Program, step: Step) -> Option<usize> {
    let Step::Read { array: Program::INPUTS, index } = step else { return None };
    (index as usize).checked_sub(Layout::TIME + 1).filter(|&component| component < program.outputs().len())
}

fn reads_time(step: Step) -> bool {
    step == Step::Read { array: Program::INPUTS, index: Layout::TIME as u32 }
}

/// Whether a component's derivative is written as zero.
fn is_held(program: &Program, component: usize) -> bool {
    program.steps()[program.outputs()[component] as usize] == Step::Number(0.0)
}

/// Which steps change along the solution.
fn varying(program: &Program) -> Vec<bool> {
    let mut varies = Vec::with_capacity(program.steps().len());
    for &step in program.steps() {
        varies.push(match step {
            Step::Cosine => varies[varies.len() - 1],
            Step::Read { .. } => reads_time(step) || component(program, step).is_some_and(|it| !is_held(program, it)),
            _ => step.operands().any(|operand| varies[operand as usize]),
        });
    }
    varies
}

/// None if the program has no series.
pub(crate) fn cost(program: &Program) -> Option<SeriesCost> {
    let (varies, mut cost) = (varying(program), SeriesCost::default());
    let varies = |value: Value| varies[value as usize];
    for (value, &step) in (0..).zip(program.steps()).filter(|(_, step)| !step.is_leaf()) {
        cost.evaluation += if let Step::Sine(_) = step { 12.0 } else { 1.0 };
        if varies(value) {
            cost.terms += 1.0;
            cost.products += match step {
                Step::Mul(a, b) | Step::MulAdd { operands: [a, b, _], .. } if varies(a) && varies(b) => {
                    if a == b {
                        0.5
                    } else {
                        1.0
                    }
                }
                Step::Div(_, b) if varies(b) => 1.0,
                Step::Sine(_) | Step::Cosine => 1.0,
                Step::Select(condition, ..) if varies(condition) => return None,
                Step::Call(..) | Step::Pow(..) | Step::Atan2(..) | Step::Table { .. } => return None,
                _ => 0.0,
            };
        }
    }
    Some(cost)
}

/// For each component in turn, its coefficients from order 1 on, in powers of the time over `unit`. The program must
/// have a [`cost`], and the builder must go on [from its steps](Builder::after).
pub(crate) fn expand(builder: &mut Builder, program: &Program, unit: Term, order: usize) -> Vec<Term> {
    let steps = Vec::from_iter((0..).zip(varying(program)).filter(|it| it.1).map(|it| it.0));
    let mut terms = vec![Term::ZERO; program.steps().len() * order];
    let values = (0..).zip(program.steps()).filter(|(_, step)| **step != Step::Number(0.0));
    values.for_each(|(value, _)| terms[value as usize * order] = Term::of(value));
    let mut expansion = Expansion { builder, order, terms, k: 0 };
    let mut recurrences = Vec::from_iter(steps.iter().map(|_| Recurrence::default()));

    let mut outputs = vec![Term::ZERO; program.outputs().len() * order];
    for k in 1..=order {
        // The solution's coefficient k is its derivative's coefficient k − 1, integrated.
        let share = expansion.builder.number(1.0 / k as f64);
        let factor = expansion.builder.mul(unit, share);
        let mut solution = Vec::with_capacity(program.outputs().len());
        for (component, &derivative) in program.outputs().iter().enumerate() {
            let slope = expansion.series(derivative)[k - 1];
            solution.push(expansion.builder.mul(factor, slope));
            outputs[component * order + k - 1] = solution[component];
        }
        if k == order {
            break;
        }
        expansion.k = k;
        for (&value, recurrence) in steps.iter().zip(&mut recurrences) {
            let step = program.steps()[value as usize];
            let term = match component(program, step) {
                Some(component) => solution[component],
                None if reads_time(step) && k == 1 => unit,
                None => expansion.next(value, step, recurrence),
            };
            expansion.terms[value as usize * order + k] = term;
        }
    }
    outputs
}

/// The series of every step, as far as coefficient `k`.
struct Expansion<'a> {
    builder: &'a mut Builder,
    order: usize,
    /// Those that are not yet known are zero.
    terms: Vec<Term>,
    k: usize,
}

/// What one step keeps from order to order.
#[derive(Default)]
struct Recurrence {
    /// A sine also has the convolution of its cosine.
    convolutions: [Convolution; 2],
    /// The reciprocal of a divisor; or an angle's coefficients, each times its order.
    kept: Vec<Term>,
}

impl Expansion<'_> {
    fn series(&self, value: Value) -> &[Term] {
        &self.terms[value as usize * self.order..][..self.order]
    }

    /// Coefficient `k` of a step, whose operands have theirs.
    fn next(&mut self, value: Value, step: Step, Recurrence { convolutions, kept }: &mut Recurrence) -> Term {
        let Self { builder, order, terms, k } = self;
        let (k, order) = (*k, *order);
        let of = |value: Value| &terms[value as usize * order..][..order];
        let mut product = |builder: &mut Builder, a: Value, b: Value, addend: Term| {
            if a != b {
                return convolutions[0].at(builder, k, [of(a), of(b)], |_, _| true, addend);
            }
            let half = convolutions[0].at(builder, k, [of(a), of(a)], |i, j| i < j, Term::ZERO);
            let middle = if k.is_multiple_of(2) { of(a)[k / 2] } else { Term::ZERO };
            let (rest, two) = (builder.mul_add(middle, middle, addend), builder.number(2.0));
            builder.mul_add(two, half, rest)
        };
        match step {
            Step::Read { .. } => Term::ZERO,
            Step::Neg(a) => -of(a)[k],
            Step::Add(a, b) => builder.add(of(a)[k], of(b)[k]),
            Step::Sub(a, b) => builder.add(of(a)[k], -of(b)[k]),
            Step::Mul(a, b) => product(builder, a, b, Term::ZERO),
            Step::MulAdd { operands: [a, b, c], negate_product, negate_addend } => {
                product(builder, a, b, of(c)[k].negated_if(negate_product != negate_addend)).negated_if(negate_product)
            }
            Step::Div(a, b) => {
                kept.extend(kept.is_empty().then(|| builder.reciprocal(of(b)[0])));
                let excess = convolutions[0].at(builder, k, [of(b), of(value)], |i, _| i > 0, -of(a)[k]);
                builder.mul(-excess, kept[0])
            }
            Step::Select(condition, a, b) => builder.select(condition, of(a)[k], of(b)[k]),
            Step::Sine(angle) => {
                let [count, share] = [k as f64, 1.0 / k as f64].map(|number| builder.number(number));
                kept.resize(order, Term::ZERO);
                kept[k] = builder.mul(count, of(angle)[k]);
                let [sine, cosine] = [0, 1].map(|own| {
                    let other = of(value + 1 - own as Value);
                    let sum = convolutions[own].at(builder, k, [kept, other], |_, _| true, Term::ZERO);
                    builder.mul(share, sum)
                });
                terms[(value as usize + 1) * order + k] = -cosine;
                sine
            }
            Step::Cosine => of(value)[k],
            _ => unreachable!("{step:?} has no series"),
        }
    }
}

/// The coefficients of the product of two series that are known only as far as the one that is asked for.
#[derive(Default)]
struct Convolution {
    /// For each order of the present block, the products of the coefficients that were known before it.
    partial: [Term; BLOCK],
}

impl Convolution {
    /// `addend` plus the sum of aᵢ·bⱼ over those i + j = k that it `includes`. It is asked for each k in turn, from 1.
    fn at(
        &mut self,
        builder: &mut Builder,
        k: usize,
        [a, b]: [&[Term]; 2],
        includes: impl Fn(usize, usize) -> bool,
        addend: Term,
    ) -> Term {
        let first = k - k % BLOCK;
        if k == first {
            self.partial = Default::default();
            for i in (1..first).filter(|&i| !a[i].is_zero()) {
                for (order, sum) in (first..a.len()).zip(&mut self.partial) {
                    if order - i < first && includes(i, order - i) {
                        *sum = builder.mul_add(a[i], b[order - i], *sum);
                    }
                }
            }
        }
        // The newest coefficients come last, so that the rest of the sum need not wait for them.
        let mut sum = builder.add(self.partial[k % BLOCK], addend);
        for newer in first.max(k.div_ceil(2))..=k {
            let pairs = [(newer, k - newer), (k - newer, newer)];
            for &(i, j) in pairs[..if 2 * newer == k { 1 } else { 2 }].iter().filter(|&&(i, j)| includes(i, j)) {
                sum = builder.mul_add(a[i], b[j], sum);
            }
        }
        sum
    }
}
