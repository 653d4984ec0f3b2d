//! Writes a polynomial as a textbook would: a term for each function of the pose, with common factors pulled out.
//!
//! Every call works on fewer terms, or on terms of lower degree, than its caller; both are bounded.

use std::collections::BTreeMap;

use super::formula::{Formula, Formulas, Id, Stage};
use super::polynomial::{Key, Monomial, Polynomial};

/// The formulas made so far, and the work that may still be spent on making them short.
pub(super) struct Algebra {
    pub(super) formulas: Formulas,
    /// How many more operations on terms are allowed.
    budget: usize,
}

impl Algebra {
    /// Enough for a few bodies in space, and spent in about a second.
    const BUDGET: usize = 3_000_000;

    pub(super) fn new() -> Self {
        Self { formulas: Formulas::new(), budget: Self::BUDGET }
    }

    /// Whether this much work can still be done.
    pub(super) fn spend(&mut self, work: usize) -> bool {
        self.budget = self.budget.saturating_sub(work);
        self.budget > 0
    }

    pub(super) fn factored(&mut self, polynomial: &Polynomial) -> Formula {
        let common = polynomial.common_factors();
        if polynomial.len() <= 1 || !self.spend(4 * polynomial.len()) {
            return self.term_by_term(polynomial);
        }
        let same = polynomial.terms().all(|(_, coefficient)| coefficient.abs() == polynomial.leading().abs());
        if common.0.is_empty() && !same { self.grouped(polynomial) } else { self.as_factor(polynomial) }
    }

    /// For use in a product, where a common number belongs in front too.
    fn as_factor(&mut self, polynomial: &Polynomial) -> Formula {
        let (common, number) = (polynomial.common_factors(), common_number(polynomial));
        let (inside, outside) =
            (self.grouped(&polynomial.over(&common, number)), self.formulas.product(number, common.0));
        self.formulas.times(outside, inside)
    }

    fn term_by_term(&mut self, polynomial: &Polynomial) -> Formula {
        let terms =
            polynomial.terms().map(|(monomial, number)| self.formulas.product(number, monomial.0.clone())).collect();
        self.formulas.sum(terms)
    }

    /// The terms have no common factor.
    fn grouped(&mut self, polynomial: &Polynomial) -> Formula {
        if polynomial.len() <= 2 || !self.spend(4 * polynomial.len()) {
            return self.term_by_term(polynomial);
        }
        if let Some((number, root)) = square_root(polynomial) {
            let root = self.as_factor(&root);
            return self.formulas.times(root, root) * number;
        }
        if let Some(by_pose) = self.by_stage(polynomial, Stage::Position) {
            return by_pose;
        }
        let ways = [Stage::Parameter, Stage::Rate].map(|stage| self.by_stage(polynomial, stage));
        let shortest = ways.into_iter().flatten().min_by_key(|&way| self.formulas.length(way));
        shortest.unwrap_or_else(|| self.by_commonest_atom(polynomial))
    }

    /// Collects the terms by their atoms of one stage, and joins those whose coefficients are alike.
    fn by_stage(&mut self, polynomial: &Polynomial, stage: Stage) -> Option<Formula> {
        let mut groups: BTreeMap<Key, [Polynomial; 2]> = BTreeMap::new();
        for (outer, inner) in polynomial.collected(|atom, _| self.formulas.stage(atom) == stage) {
            let common = if inner.len() > 1 { inner.common_factors() } else { Monomial::default() };
            let shared = inner.over(&common, inner.leading());
            let group = groups.entry(shared.key()).or_insert([shared, Polynomial::default()]);
            group[1].add_term(outer.times(&common, 1), inner.leading());
        }
        if groups.values().flatten().any(|part| part.len() == polynomial.len()) {
            return None;
        }
        let mut terms = Vec::new();
        for [shared, rest] in groups.into_values() {
            // Beside a mere number the other part is no factor: its terms belong to the sum.
            let is_number = |part: &Polynomial| part.0.keys().all(|monomial| monomial.0.is_empty());
            let product = if is_number(&shared) || is_number(&rest) {
                self.factored(&shared.times(&rest))
            } else {
                let (shared, rest) = (
                    self.as_factor(&shared.scaled(rest.leading())),
                    self.as_factor(&rest.scaled(rest.leading().recip())),
                );
                self.formulas.times(shared, rest)
            };
            terms.extend(self.formulas.terms(product));
        }
        Some(self.formulas.sum(terms))
    }

    /// Again and again, takes out the atom that saves most.
    fn by_commonest_atom(&mut self, polynomial: &Polynomial) -> Formula {
        let (mut left, mut terms) = (polynomial.clone(), Vec::new());
        loop {
            let mut savings: BTreeMap<(Id, i32), (usize, usize)> = BTreeMap::new();
            for &(atom, power) in left.0.keys().flat_map(|monomial| &monomial.0) {
                let entry = savings.entry((atom, power)).or_default();
                *entry = (entry.0 + 1, entry.0 * (self.formulas.length(atom.into()) + usize::from(power != 1)));
            }
            let best = savings.into_iter().filter(|(_, (count, _))| *count > 1).max_by_key(|(_, (_, saved))| *saved);
            let Some(((atom, power), _)) = best.filter(|_| self.spend(left.len())) else { break };
            let (with, without) = left.0.into_iter().partition(|(monomial, _)| monomial.power_of(atom) == power);
            left = Polynomial(without);
            terms.push(self.as_factor(&Polynomial(with)));
        }
        terms.extend(left.0.into_iter().map(|(monomial, number)| self.formulas.product(number, monomial.0)));
        self.formulas.sum(terms)
    }
}

/// The greatest number of which all coefficients are small whole multiples, or 1.
fn common_number(polynomial: &Polynomial) -> f64 {
    const LARGEST_MULTIPLE: f64 = 6.0;
    let least = polynomial.terms().map(|(_, coefficient)| coefficient.abs()).fold(f64::INFINITY, f64::min);
    let is_whole = |ratio: f64| ratio <= LARGEST_MULTIPLE && (ratio - ratio.round()).abs() < 1e-14 * ratio;
    let divides = |number: &f64| polynomial.terms().all(|(_, coefficient)| is_whole(coefficient.abs() / number));
    Some(least).filter(divides).unwrap_or(1.0)
}

/// A number and a sum, if the polynomial is that number times the square of that sum.
fn square_root(polynomial: &Polynomial) -> Option<(f64, Polynomial)> {
    let is_square = |(monomial, _): &(&Monomial, f64)| monomial.0.iter().all(|factor| factor.1 % 2 == 0);
    let halved = |monomial: &Monomial| Monomial::of(monomial.0.iter().map(|&(atom, power)| (atom, power / 2)));
    let squares: Vec<(Monomial, f64)> =
        polynomial.terms().filter(is_square).map(|(term, number)| (halved(term), number)).collect();
    if squares.len() * (squares.len() + 1) != 2 * polynomial.len() {
        return None;
    }
    let (first, number) = squares.iter().min_by_key(|(_, number)| (number.abs() != 1.0, number.abs().to_bits()))?;
    let weight = |other: &Monomial| {
        polynomial.coefficient(&first.times(other, 1)) / if other == first { *number } else { 2.0 * number }
    };
    let root: Polynomial = squares.iter().map(|(monomial, _)| (monomial.clone(), weight(monomial))).collect();
    (root.times(&root).scaled(*number).plus(polynomial, -1.0).len() == 0).then_some((*number, root))
}
