//! Sparse LU factors of I − σJ for real and complex σ, in storage that is reused.
//!
//! The pivots are the diagonal, in an order fixed beforehand, so that the fill is known and no unit matters. For a
//! mechanism they are those of M + σC + σ²K, which stay clear of zero. If one vanishes the step is shortened, and
//! every pivot then tends to 1.

use super::dense_lu::{Complex, times};
use super::elimination::Elimination;

/// A real number as one part, or a complex one as two.
type Number<const PARTS: usize> = [f64; PARTS];

#[inline(always)]
fn complex<const PARTS: usize>(number: Number<PARTS>) -> Complex {
    (number[0], number.get(1).copied().unwrap_or(0.0))
}

#[inline(always)]
fn number<const PARTS: usize>((real, imaginary): Complex) -> Number<PARTS> {
    std::array::from_fn(|part| [real, imaginary][part])
}

#[inline(always)]
fn product<const PARTS: usize>(a: Number<PARTS>, b: Number<PARTS>) -> Number<PARTS> {
    if PARTS == 1 { [a[0] * b[0]; PARTS] } else { number(times(complex(a), complex(b))) }
}

#[inline(always)]
fn subtract_product<const PARTS: usize>(from: &mut Number<PARTS>, a: Number<PARTS>, b: Number<PARTS>) {
    from.iter_mut().zip(product(a, b)).for_each(|(from, product)| *from -= product);
}

/// The factors for a σ of one part or of two.
#[derive(Clone, Debug, Default)]
pub(super) struct SparseLu<const PARTS: usize> {
    /// By the slots of the [`Elimination`]. The diagonal holds the reciprocals of U's.
    entries: Vec<Number<PARTS>>,
}

impl<const PARTS: usize> SparseLu<PARTS> {
    /// Factors I − σJ, with J given by slots. False if a pivot is zero.
    pub(super) fn factor(&mut self, elimination: &Elimination, sigma: Complex, jacobian: &[f64]) -> bool {
        let neighbours = &elimination.neighbours;
        self.entries.clear();
        self.entries.extend(jacobian.iter().map(|entry| number((-sigma.0 * entry, -sigma.1 * entry))));
        let (diagonal, rest) = self.entries.split_at_mut(elimination.order.len());
        let (lower, upper) = rest.split_at_mut(neighbours.len());
        diagonal.iter_mut().for_each(|entry| entry[0] += 1.0);
        for &pivot in &elimination.order {
            let (real, imaginary) = complex(diagonal[pivot]);
            let scale = 1.0 / (real * real + imaginary * imaginary);
            if !scale.is_normal() {
                return false;
            }
            diagonal[pivot] = number((real * scale, -imaginary * scale));
            let range = elimination.range(pivot);
            lower[range.clone()].iter_mut().for_each(|entry| *entry = product(*entry, diagonal[pivot]));
            for first in range.clone() {
                let (node, multiplier, entry) = (neighbours[first], lower[first], upper[first]);
                subtract_product(&mut diagonal[node], multiplier, entry);
                // The pivot's later neighbours are among this node's, in the same order.
                let mut target = elimination.range(node).start;
                for second in first + 1..range.end {
                    while neighbours[target] != neighbours[second] {
                        target += 1;
                    }
                    let (below, beside) = (lower[second], upper[second]);
                    subtract_product(&mut lower[target], below, entry);
                    subtract_product(&mut upper[target], multiplier, beside);
                }
            }
        }
        true
    }

    /// Replaces b, given by its parts, with (I − σJ)⁻¹b.
    pub(super) fn solve(&self, elimination: &Elimination, mut b: [&mut [f64]; PARTS]) {
        let neighbours = &elimination.neighbours;
        let (diagonal, rest) = self.entries.split_at(elimination.order.len());
        let (lower, upper) = rest.split_at(neighbours.len());
        let get = |b: &[&mut [f64]; PARTS], node: usize| -> Number<PARTS> { std::array::from_fn(|part| b[part][node]) };
        for &pivot in &elimination.order {
            let (value, range) = (get(&b, pivot), elimination.range(pivot));
            for (&node, &multiplier) in neighbours[range.clone()].iter().zip(&lower[range]) {
                b.iter_mut().zip(product(multiplier, value)).for_each(|(b, product)| b[node] -= product);
            }
        }
        for &pivot in elimination.order.iter().rev() {
            let (mut value, range) = (get(&b, pivot), elimination.range(pivot));
            for (&node, &entry) in neighbours[range.clone()].iter().zip(&upper[range]) {
                subtract_product(&mut value, entry, get(&b, node));
            }
            b.iter_mut().zip(product(value, diagonal[pivot])).for_each(|(b, value)| b[pivot] = value);
        }
    }
}
