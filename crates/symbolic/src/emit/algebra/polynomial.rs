//! Sums of products of atoms, in which like terms meet. An atom is any formula that is not multiplied out.

use std::collections::BTreeMap;

use super::formula::{Id, add_rounded};

/// Atoms, ascending, each with a power that is not 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Monomial(pub(super) Vec<(Id, i32)>);

impl Monomial {
    pub(super) fn of(factors: impl IntoIterator<Item = (Id, i32)>) -> Self {
        let mut factors: Vec<(Id, i32)> = factors.into_iter().collect();
        factors.sort_unstable();
        factors.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        factors.retain(|&(atom, power)| power != 0 && atom != Id::ONE);
        Self(factors)
    }

    /// This, times a power of another.
    pub(super) fn times(&self, other: &Self, power: i32) -> Self {
        Self::of(self.0.iter().copied().chain(other.0.iter().map(|&(atom, own)| (atom, own * power))))
    }

    pub(super) fn power_of(&self, atom: Id) -> i32 {
        self.0.iter().find(|factor| factor.0 == atom).map_or(0, |factor| factor.1)
    }

    pub(super) fn degree(&self) -> i32 {
        self.0.iter().map(|factor| factor.1.abs()).sum()
    }

    /// The factors that pass a test, and the rest.
    pub(super) fn split(&self, test: impl Fn(Id, i32) -> bool) -> (Self, Self) {
        let (passed, rest) = self.0.iter().partition(|factor| test(factor.0, factor.1));
        (Self(passed), Self(rest))
    }
}

/// The coefficient of each term; none is 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Polynomial(pub(super) BTreeMap<Monomial, f64>);

/// Equal for polynomials that differ by rounding alone.
pub(super) type Key = Vec<(Monomial, u64)>;

impl Polynomial {
    pub(super) fn term(monomial: Monomial, coefficient: f64) -> Self {
        [(monomial, coefficient)].into_iter().collect()
    }

    pub(super) fn number(value: f64) -> Self {
        Self::term(Monomial::default(), value)
    }

    pub(super) fn atom(atom: Id, coefficient: f64) -> Self {
        Self::term(Monomial::of([(atom, 1)]), coefficient)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn terms(&self) -> impl Iterator<Item = (&Monomial, f64)> {
        self.0.iter().map(|(monomial, &coefficient)| (monomial, coefficient))
    }

    pub(super) fn coefficient(&self, monomial: &Monomial) -> f64 {
        self.0.get(monomial).copied().unwrap_or(0.0)
    }

    /// The first coefficient.
    pub(super) fn leading(&self) -> f64 {
        self.0.values().next().copied().unwrap_or(1.0)
    }

    pub(super) fn add_term(&mut self, monomial: Monomial, coefficient: f64) {
        match add_rounded(self.coefficient(&monomial), coefficient) {
            0.0 => self.0.remove(&monomial),
            sum => self.0.insert(monomial, sum),
        };
    }

    /// This, plus a multiple of another.
    pub(super) fn plus(mut self, other: &Self, factor: f64) -> Self {
        self.extend(other.terms().map(|(monomial, coefficient)| (monomial.clone(), coefficient * factor)));
        self
    }

    pub(super) fn scaled(&self, factor: f64) -> Self {
        Self::default().plus(self, factor)
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        self.terms().flat_map(|(a, p)| other.terms().map(move |(b, q)| (a.times(b, 1), p * q))).collect()
    }

    pub(super) fn over(&self, divisor: &Monomial, number: f64) -> Self {
        self.terms().map(|(monomial, coefficient)| (monomial.times(divisor, -1), coefficient / number)).collect()
    }

    /// The factors that every term has.
    pub(super) fn common_factors(&self) -> Monomial {
        let shared = |&(atom, power): &(Id, i32)| {
            let least = self.0.keys().map(|monomial| (monomial.power_of(atom) * power.signum()).max(0)).min();
            (atom, least.unwrap_or(0) * power.signum())
        };
        Monomial::of(self.0.keys().take(1).flat_map(|first| &first.0).map(shared))
    }

    /// For each product of the factors that pass a test, what multiplies it.
    pub(super) fn collected(&self, test: impl Fn(Id, i32) -> bool) -> BTreeMap<Monomial, Self> {
        let mut groups: BTreeMap<Monomial, Self> = BTreeMap::new();
        for (monomial, coefficient) in self.terms() {
            let (passed, rest) = monomial.split(&test);
            groups.entry(passed).or_default().add_term(rest, coefficient);
        }
        groups
    }

    pub(super) fn key(&self) -> Key {
        self.terms().map(|(monomial, coefficient)| (monomial.clone(), (coefficient.to_bits() + 16) >> 5)).collect()
    }
}

impl Extend<(Monomial, f64)> for Polynomial {
    fn extend<I: IntoIterator<Item = (Monomial, f64)>>(&mut self, terms: I) {
        terms.into_iter().for_each(|(monomial, coefficient)| self.add_term(monomial, coefficient));
    }
}

impl FromIterator<(Monomial, f64)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, f64)>>(terms: I) -> Self {
        let mut sum = Self::default();
        sum.extend(terms);
        sum
    }
}
