//! A whole step of Taylor's method as one program: the series, the length of the step, its end, and its defect there.

use dalembert_expr::{Program, Step};
use dalembert_system::Layout;

use crate::builder::{Builder, Term};
use crate::series;

/// The array that holds the latest end, and then the weights.
const CONTROL: u8 = 2;

/// A root is taken as a product of repeated square roots, with this many bits in its exponent.
const ROOT_BITS: u32 = 8;

/// The program of [`Kernels::taylor_step`](dalembert_system::Kernels::taylor_step), from that of the derivative.
pub(crate) fn program(derivative: &Program, order: usize) -> Program {
    let (mut builder, size) = (Builder::after(derivative), derivative.outputs().len());
    let (start, latest) = (builder.read(Program::INPUTS, Layout::TIME), builder.read(CONTROL, 0));
    let unit = builder.add(latest, -start);
    let coefficients = series::expand(&mut builder, derivative, unit, order);
    let weights = Vec::from_iter((0..size).map(|component| builder.read(CONTROL, 1 + component)));
    let components = || coefficients.chunks_exact(order).zip(&weights);

    // A solution that is even or odd lacks every other term, so the last two count.
    let last_terms = components().flat_map(|(own, &weight)| own[order - 2..].iter().map(move |&term| (term, weight)));
    let excess = square_of_norm(&mut builder, last_terms);
    let (one, shortened) = (builder.number(1.0), builder.number(0.999));
    let (root, room, longest) =
        (root(&mut builder, excess, 2 * order), builder.add(one, -excess), builder.mul(shortened, unit));
    let step = builder.div(longest, root);
    let (room, earlier) = (builder.plain(room), builder.add(start, step));
    let end = builder.select(room, latest, earlier);
    let step = builder.add(end, -start);
    let x = builder.div(step, unit);

    let (mut state, mut rises) = (Vec::new(), Vec::new());
    let mut sums = vec![[Term::ZERO; 2]; size];
    for k in (0..order).rev() {
        for ([value, slope], own) in sums.iter_mut().zip(coefficients.chunks_exact(order)) {
            *slope = builder.mul_add(*slope, x, *value);
            *value = builder.mul_add(*value, x, own[k]);
        }
    }
    for (component, [value, slope]) in sums.into_iter().enumerate() {
        let (start, slope) =
            (builder.read(Program::INPUTS, Layout::TIME + 1 + component), builder.mul_add(slope, x, value));
        state.push(builder.mul_add(value, x, start));
        rises.push(builder.mul(slope, x));
    }

    let moved = Vec::from_iter([end].iter().chain(&state).map(|&term| builder.plain(term)));
    let slopes = builder.replay(derivative, |step| match step {
        Step::Read { array: Program::INPUTS, index } => moved.get(index as usize - Layout::TIME).copied(),
        _ => None,
    });
    let misses = Vec::from_iter(slopes.iter().zip(rises).map(|(&slope, rise)| builder.mul_add(step, slope, -rise)));
    let defect = square_of_norm(&mut builder, misses.into_iter().zip(weights.iter().copied()));

    let outputs = [&[end, defect][..], &state, &slopes, &coefficients].concat();
    let outputs = outputs.into_iter().map(|term| builder.plain(term)).collect();
    builder.finish(outputs)
}

/// Of some terms, each with its weight. Unlike a maximum, it has no value if any of them has none.
fn square_of_norm(builder: &mut Builder, terms: impl Iterator<Item = (Term, Term)>) -> Term {
    terms.fold(Term::ZERO, |sum, (term, weight)| {
        let weighted = builder.mul(term, weight);
        builder.mul_add(weighted, weighted, sum)
    })
}

/// The root of a number above 1, or slightly more. A power would need a call for each lane.
fn root(builder: &mut Builder, mut radical: Term, degree: usize) -> Term {
    let (exponent, mut root) = ((2_usize << ROOT_BITS).div_ceil(degree), builder.number(1.0));
    for bit in (exponent.trailing_zeros()..=ROOT_BITS).rev() {
        radical = builder.sqrt(radical);
        root = if exponent >> bit & 1 == 1 { builder.mul(root, radical) } else { root };
    }
    root
}
