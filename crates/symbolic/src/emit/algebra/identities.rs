//! Shortens polynomials by what holds between sines and cosines, and between the entries of a rotation.

use std::f64::consts::FRAC_PI_2;

use dalembert_expr::Map;

use super::factor::Algebra;
use super::formula::{Callee, Formula, Id, add_rounded};
use super::polynomial::{Key, Monomial, Polynomial};

/// An atom that obeys identities.
#[derive(Clone, Copy)]
enum Special {
    /// Of the angle with this index.
    Sine(usize),
    Cosine(usize),
    /// Of the rotation with this index: row, column.
    Entry(usize, usize, usize),
}

struct Angle {
    value: Polynomial,
    sine: Id,
    cosine: Id,
}

/// The product of two atoms, plus `partners`, equals something shorter.
struct Identity {
    partners: Vec<(f64, [Id; 2])>,
    equals: Shorter,
}

enum Shorter {
    Multiple(f64, Id),
    /// Of the first angle plus a multiple of the second.
    Sine(usize, f64, usize),
    Cosine(usize, f64, usize),
}

/// What is known of the atoms met so far.
#[derive(Default)]
pub(super) struct Identities {
    special: Map<Id, Special>,
    angles: Vec<Angle>,
    /// The sine and cosine of each angle met.
    waves: Map<Key, [Formula; 2]>,
    rotations: Vec<[Id; 9]>,
}

impl Identities {
    /// The sine and cosine, with right angles and the sign taken out of the angle.
    pub(super) fn sine_and_cosine(&mut self, algebra: &mut Algebra, angle: &Polynomial) -> [Formula; 2] {
        let offset = angle.coefficient(&Monomial::default());
        let quarters = (offset / FRAC_PI_2).round();
        if quarters != 0.0 && quarters.abs() <= 16.0 && add_rounded(offset, -quarters * FRAC_PI_2) == 0.0 {
            let [sine, cosine] = self.sine_and_cosine(algebra, &angle.clone().plus(&Polynomial::number(offset), -1.0));
            return [[sine, cosine], [cosine, -sine], [-sine, -cosine], [-cosine, sine]]
                [quarters.rem_euclid(4.0) as usize];
        }
        if angle.len() == usize::from(offset != 0.0) {
            return [offset.sin(), offset.cos()].map(Formula::number);
        }
        let sign = angle.leading().signum();
        let angle = angle.scaled(sign);
        let key = angle.key();
        let [sine, cosine] = self.waves.get(&key).copied().unwrap_or_else(|| self.new_angle(algebra, &angle));
        self.waves.insert(key, [sine, cosine]);
        [sine * sign, cosine]
    }

    fn new_angle(&mut self, algebra: &mut Algebra, angle: &Polynomial) -> [Formula; 2] {
        let written = algebra.factored(angle);
        let sign = written.scale.signum();
        let [sine, cosine] =
            ["sin", "cos"].map(|name| algebra.formulas.call(Callee::Named(name), vec![written * sign]));
        self.special.insert(sine, Special::Sine(self.angles.len()));
        self.special.insert(cosine, Special::Cosine(self.angles.len()));
        self.angles.push(Angle { value: angle.scaled(sign), sine, cosine });
        [Formula::from(sine) * sign, cosine.into()]
    }

    /// Declares that these atoms, row by row, are a rotation.
    pub(super) fn declare_rotation(&mut self, entries: [Id; 9]) {
        let index = self.rotations.len();
        self.special.extend((0..9).map(|i| (entries[i], Special::Entry(index, i / 3, i % 3))));
        self.rotations.push(entries);
    }

    /// The same value in as few terms as can be found.
    pub(super) fn shortened(&mut self, algebra: &mut Algebra, polynomial: &Polynomial) -> Polynomial {
        let mut result = Polynomial::default();
        for (plain, mut waves) in polynomial.collected(|atom, power| power < 0 || !self.special.contains_key(&atom)) {
            if waves.len() > 1 && waves.0.keys().any(|monomial| monomial.degree() > 1) {
                while self.apply_an_identity(algebra, &mut waves) {}
                if let Some(other) = self.harmonics(algebra, &waves).filter(|other| other.len() <= waves.len() + 1) {
                    let mut other = self.without_double_angles(algebra, &other);
                    while self.apply_an_identity(algebra, &mut other) {}
                    waves = std::cmp::min_by_key(waves, other, Polynomial::len);
                }
            }
            result.extend(waves.terms().map(|(monomial, coefficient)| (monomial.times(&plain, 1), coefficient)));
        }
        result
    }

    /// With cos 2a as cos² a − sin² a, and sin 2a as 2·sin a·cos a. Double angles would keep like terms apart later.
    fn without_double_angles(&mut self, algebra: &mut Algebra, sum: &Polynomial) -> Polynomial {
        let mut result = Polynomial::default();
        for (monomial, coefficient) in sum.terms() {
            let halved = if let [(atom, 1)] = monomial.0[..] { self.by_half_angle(algebra, atom) } else { None };
            result = result.plus(&halved.unwrap_or_else(|| Polynomial::term(monomial.clone(), 1.0)), coefficient);
        }
        result
    }

    fn by_half_angle(&mut self, algebra: &mut Algebra, atom: Id) -> Option<Polynomial> {
        let (Special::Sine(angle) | Special::Cosine(angle)) = *self.special.get(&atom)? else { return None };
        let half = self.angles[angle].value.scaled(0.5);
        half.terms().all(|(monomial, number)| monomial.degree() == 0 || number.fract() == 0.0).then(|| {
            let [sine, cosine] = self.sine_and_cosine(algebra, &half).map(|wave| Polynomial::atom(wave.id, wave.scale));
            match atom == self.angles[angle].sine {
                true => sine.times(&cosine).scaled(2.0),
                false => cosine.times(&cosine).plus(&sine.times(&sine), -1.0),
            }
        })
    }

    fn may_combine(&self, algebra: &Algebra, a: usize, b: usize) -> bool {
        [a, b].iter().all(|&angle| is_simple_angle(algebra, &self.angles[angle].value))
    }

    /// Each use lowers the number of terms, or else their degree.
    fn apply_an_identity(&mut self, algebra: &mut Algebra, sum: &mut Polynomial) -> bool {
        for (monomial, coefficient) in sum.clone().0 {
            let atoms = &monomial.0;
            for (i, j) in (0..atoms.len()).flat_map(|i| (i..atoms.len()).map(move |j| (i, j))) {
                if !algebra.spend(1) {
                    return false;
                }
                let pair = [atoms[i].0, atoms[j].0];
                if i == j && atoms[i].1 > 1 && self.apply_pythagoras(sum, &monomial, pair[0]) {
                    return true;
                }
                if (i < j || atoms[i].1 > 1)
                    && self
                        .identities(algebra, pair)
                        .iter()
                        .any(|rule| self.apply(algebra, rule, sum, (&monomial, coefficient), pair))
                {
                    return true;
                }
            }
        }
        false
    }

    /// Of sin², cos² and 1, with like factors, keeps as few as it can: 3·sin² + 5·cos² becomes 3 + 2·cos².
    fn apply_pythagoras(&self, sum: &mut Polynomial, term: &Monomial, squared: Id) -> bool {
        let Some(&(Special::Sine(angle) | Special::Cosine(angle))) = self.special.get(&squared) else { return false };
        let square = |atom| Monomial::of([(atom, 2)]);
        let (rest, Angle { sine, cosine, .. }) = (term.times(&square(squared), -1), &self.angles[angle]);
        let zero =
            [(*sine, 1.0), (*cosine, 1.0), (Id::ONE, -1.0)].map(|(atom, sign)| (rest.times(&square(atom), 1), sign));
        let found = zero.each_ref().map(|(monomial, sign)| sign * sum.coefficient(monomial));
        // With a multiple of sin² + cos² − 1 taken off: the terms, the squares, and the squares that are subtracted.
        let cost = |amount: f64| {
            let left = found.map(|coefficient| add_rounded(coefficient, -amount));
            let count = |part: &[f64]| part.iter().filter(|&&coefficient| coefficient != 0.0).count();
            (count(&left), count(&left[..2]), left[..2].iter().any(|&coefficient| coefficient * left[2] > 0.0))
        };
        let amount = found.into_iter().min_by_key(|&amount| cost(amount)).unwrap_or_default();
        let [new, old] = [amount, 0.0].map(cost);
        // Beside other sines and cosines, a mere change of signs could go round in circles.
        let is_shorter = if rest.degree() == 0 { new < old } else { (new.0, new.1) < (old.0, old.1) };
        if is_shorter {
            sum.extend(zero.map(|(monomial, sign)| (monomial, -sign * amount)));
        }
        is_shorter
    }

    fn apply(
        &mut self,
        algebra: &mut Algebra,
        rule: &Identity,
        sum: &mut Polynomial,
        term: (&Monomial, f64),
        pair: [Id; 2],
    ) -> bool {
        let product = |pair: [Id; 2]| Monomial::of(pair.map(|atom| (atom, 1)));
        let (rest, amount) = (term.0.times(&product(pair), -1), term.1);
        let with = |pair| rest.times(&product(pair), 1);
        for &(sign, partner) in &rule.partners {
            let found = sign * sum.coefficient(&with(partner));
            if add_rounded(found, -amount) != 0.0 {
                return false;
            }
        }
        let result = match rule.equals {
            Shorter::Multiple(number, atom) => Polynomial::atom(atom, number),
            Shorter::Sine(a, sign, b) => self.of_two_angles(algebra, a, sign, b, 0),
            Shorter::Cosine(a, sign, b) => self.of_two_angles(algebra, a, sign, b, 1),
        };
        sum.add_term(with(pair), -amount);
        sum.extend(rule.partners.iter().map(|&(sign, partner)| (with(partner), -sign * amount)));
        sum.extend(result.terms().map(|(monomial, number)| (rest.times(monomial, 1), number * amount)));
        true
    }

    /// The sine (0) or cosine (1) of a + sign·b.
    fn of_two_angles(&mut self, algebra: &mut Algebra, a: usize, sign: f64, b: usize, which: usize) -> Polynomial {
        let angle = self.angles[a].value.clone().plus(&self.angles[b].value, sign);
        let wave = self.sine_and_cosine(algebra, &angle)[which];
        Polynomial::atom(wave.id, wave.scale)
    }

    fn identities(&self, algebra: &Algebra, pair: [Id; 2]) -> Vec<Identity> {
        let (sin, cos) = (|angle: usize| self.angles[angle].sine, |angle: usize| self.angles[angle].cosine);
        let rule = |sign, partner, equals| Identity { partners: vec![(sign, partner)], equals };
        match pair.map(|atom| self.special.get(&atom).copied()) {
            [Some(Special::Cosine(a)), Some(Special::Cosine(b))] if a != b && self.may_combine(algebra, a, b) => {
                [1.0, -1.0].map(|sign| rule(sign, [sin(a), sin(b)], Shorter::Cosine(a, -sign, b))).into()
            }
            [Some(Special::Sine(a)), Some(Special::Cosine(b))] | [Some(Special::Cosine(b)), Some(Special::Sine(a))]
                if a != b && self.may_combine(algebra, a, b) =>
            {
                [1.0, -1.0].map(|sign| rule(sign, [cos(a), sin(b)], Shorter::Sine(a, sign, b))).into()
            }
            [Some(Special::Entry(r, i, j)), Some(Special::Entry(s, k, l))] if r == s => {
                rotation_identities(self.rotations[r], [i, j], [k, l])
            }
            _ => Vec::new(),
        }
    }

    /// With every product of sines and cosines made a sum of single ones. That form is unique, so it finds what
    /// no identity on two terms does. None if it is far longer.
    fn harmonics(&mut self, algebra: &mut Algebra, sum: &Polynomial) -> Option<Polynomial> {
        const MOST_TERMS: usize = 12;
        const HIGHEST_DEGREE: i32 = 4;
        if !(2..=MOST_TERMS).contains(&sum.len()) || sum.0.keys().any(|term| term.degree() > HIGHEST_DEGREE) {
            return None;
        }
        let (mut result, mut pending) = (Polynomial::default(), Vec::from_iter(sum.0.clone()));
        while let Some((monomial, coefficient)) = pending.pop() {
            let atoms = monomial.0.iter().flat_map(|&(atom, power)| std::iter::repeat_n(atom, power as usize));
            let waves: Vec<(Id, Special)> = atoms
                .filter_map(|atom| Some((atom, *self.special.get(&atom)?)))
                .filter(|(_, kind)| !matches!(kind, Special::Entry(..)))
                .collect();
            let [(first, first_kind), (second, second_kind), ..] = waves[..] else {
                result.add_term(monomial, coefficient);
                continue;
            };
            algebra.spend(8).then_some(())?;
            // Which function of a − b and of a + b, and the sign of the latter.
            let (a, b, which, sign) = match (first_kind, second_kind) {
                (Special::Sine(a), Special::Sine(b)) => (a, b, 1, -1.0),
                (Special::Cosine(a), Special::Cosine(b)) => (a, b, 1, 1.0),
                (Special::Sine(a), Special::Cosine(b)) | (Special::Cosine(b), Special::Sine(a)) => (a, b, 0, 1.0),
                _ => return None,
            };
            self.may_combine(algebra, a, b).then_some(())?;
            let halves = self
                .of_two_angles(algebra, a, -1.0, b, which)
                .plus(&self.of_two_angles(algebra, a, 1.0, b, which), sign);
            let rest = monomial.times(&Monomial::of([(first, 1), (second, 1)]), -1);
            pending.extend(halves.terms().map(|(wave, number)| (rest.times(wave, 1), 0.5 * number * coefficient)));
        }
        Some(result)
    }
}

/// Whether it is a sum of short terms, which may well meet those of other angles.
pub(super) fn is_simple_angle(algebra: &Algebra, angle: &Polynomial) -> bool {
    const MOST_TERMS: usize = 24;
    const LONGEST_ATOM: usize = 7;
    let mut atoms = angle.0.keys().flat_map(|monomial| &monomial.0);
    angle.len() <= MOST_TERMS && atoms.all(|&(atom, _)| algebra.formulas.length(atom.into()) <= LONGEST_ATOM)
}

/// Rows are orthonormal, so are columns, and each entry is its own cofactor.
fn rotation_identities(entries: [Id; 9], [i, j]: [usize; 2], [k, l]: [usize; 2]) -> Vec<Identity> {
    let at = |row: usize, column: usize| entries[3 * (row % 3) + column % 3];
    let delta = |a: usize, b: usize| Shorter::Multiple(f64::from(u8::from(a == b)), Id::ONE);
    let mut rules = Vec::new();
    if j == l {
        rules.push(Identity {
            partners: [1, 2].map(|n| (1.0, [at(i, j + n), at(k, j + n)])).into(),
            equals: delta(i, k),
        });
    }
    if i == k {
        rules.push(Identity {
            partners: [1, 2].map(|n| (1.0, [at(i + n, j), at(i + n, l)])).into(),
            equals: delta(j, l),
        });
    }
    if i != k && j != l {
        let sign = if (k == (i + 1) % 3) == (l == (j + 1) % 3) { 1.0 } else { -1.0 };
        let equals = Shorter::Multiple(sign, at(3 - i - k, 3 - j - l));
        rules.push(Identity { partners: vec![(-1.0, [at(i, l), at(k, j)])], equals });
    }
    rules
}
