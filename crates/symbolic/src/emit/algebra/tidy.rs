//! The walk from the leaves up.

use dalembert_expr::{Expr, Function, Map, Node};

use super::factor::Algebra;
use super::formula::{Callee, Formula, Formulas, Id, Stage};
use super::identities::{Identities, is_simple_angle};
use super::polynomial::{Monomial, Polynomial};
use super::view::View;

/// A sum or product with more parts is not merged into the one that uses it.
const MOST_MERGED: usize = 24;
/// What is no longer than this is merged into its user even if it has others.
const SHORT: usize = 8;
const HIGHEST_DEGREE: i32 = 24;

/// The symbols that stand for expressions.
pub(crate) trait Leaves {
    /// The symbol of an input, or of any other expression that is not to be looked into.
    fn symbol(&self, expr: Expr) -> Option<(usize, Stage)>;
    /// Whether an unsigned expression is to stay in one piece.
    fn is_whole(&self, expr: Expr) -> bool;
    /// The symbol of a table's derivative.
    fn table(&self, id: usize, order: usize) -> usize;
    /// The leaves that form rotations, row by row.
    fn rotations(&self) -> &[[Expr; 9]];
}

#[derive(Clone)]
struct Value {
    formula: Formula,
    /// None if it is too large.
    expanded: Option<Polynomial>,
    is_whole: bool,
}

impl Value {
    fn new(formula: Formula, expanded: Option<Polynomial>) -> Self {
        Self { formula, expanded, is_whole: false }
    }
}

/// The formulas of some expressions, and of all that is in them.
pub(crate) struct Tidied {
    algebra: Algebra,
    identities: Identities,
    values: Map<Expr, Value>,
    users: Map<Expr, usize>,
    most_terms: usize,
}

impl Tidied {
    /// Nothing is multiplied out to more than `most_terms`. Earlier roots have the first claim on the budget.
    pub(crate) fn new(roots: &[Expr], leaves: &impl Leaves, most_terms: usize) -> Self {
        let mut tidied = Self {
            algebra: Algebra::new(),
            identities: Identities::default(),
            values: Map::default(),
            users: Map::default(),
            most_terms,
        };
        for rotation in leaves.rotations() {
            let entries = rotation.map(|entry| tidied.leaf(entry, leaves).map_or(Id::ONE, |value| value.formula.id));
            tidied.identities.declare_rotation(entries);
        }
        for (expr, view) in tidied.in_order(roots, leaves) {
            let value = tidied.leaf(expr, leaves).unwrap_or_else(|| tidied.work_out(view, leaves));
            let value = if leaves.is_whole(expr) { tidied.whole(value.formula) } else { value };
            tidied.values.insert(expr, value);
        }
        tidied
    }

    /// The formula of an expression, if it is in a root.
    pub(crate) fn find(&self, expr: Expr) -> Option<Formula> {
        self.values.get(&expr.unsigned()).map(|value| value.formula * sign(expr))
    }

    /// A sum of products of roots, in the order given.
    pub(crate) fn line(&mut self, products: &[[Expr; 2]]) -> Formula {
        let mut terms = Vec::new();
        for &[a, b] in products {
            let product = self.product(a, b, 1);
            terms.extend(if products.len() > 1 { self.algebra.formulas.terms(product) } else { vec![product] });
        }
        let formulas = &mut self.algebra.formulas;
        while terms.len() > 2 * MOST_MERGED {
            terms = terms.chunks(MOST_MERGED).map(|chunk| formulas.listed(chunk.to_vec())).collect();
        }
        formulas.listed(terms)
    }

    /// About twice the symbols that it takes to write.
    pub(crate) fn length(&self, formula: Formula) -> usize {
        self.algebra.formulas.length(formula)
    }

    pub(crate) fn formulas(&self) -> &Formulas {
        &self.algebra.formulas
    }

    /// Each node once, unsigned and after its parts; counts the users of each.
    fn in_order(&mut self, roots: &[Expr], leaves: &impl Leaves) -> Vec<(Expr, View)> {
        let mut order = Vec::new();
        let mut pending: Vec<(Expr, Option<View>)> = roots.iter().rev().map(|root| (root.unsigned(), None)).collect();
        while let Some((expr, view)) = pending.pop() {
            if let Some(view) = view {
                order.push((expr, view));
                continue;
            }
            let users = self.users.entry(expr).or_default();
            *users += 1;
            if *users == 1 {
                let is_leaf = [expr, -expr].iter().any(|&signed| leaves.symbol(signed).is_some());
                let view = if is_leaf { View::Same(Expr::ZERO) } else { View::of(expr) };
                let parts = view.parts();
                pending.push((expr, Some(view)));
                pending.extend(parts.into_iter().rev().map(|part| (part.unsigned(), None)));
            }
        }
        order
    }

    fn leaf(&mut self, expr: Expr, leaves: &impl Leaves) -> Option<Value> {
        // The node may be the negative of what has the symbol.
        let (signed, (symbol, stage)) = [expr, -expr].into_iter().find_map(|e| Some((e, leaves.symbol(e)?)))?;
        let formula = Formula::from(self.algebra.formulas.symbol(symbol, stage));
        Some(atom(if signed == expr { formula } else { -formula }))
    }

    fn whole(&mut self, mut formula: Formula) -> Value {
        // Other products would take over its factors.
        if self.algebra.formulas.factors(formula.id).len() > 1 {
            formula.id = self.algebra.formulas.bracketed(formula.id.into());
        }
        Value { is_whole: true, ..atom(formula) }
    }

    fn formula(&self, expr: Expr) -> Formula {
        self.find(expr).unwrap_or(Formula::number(f64::NAN))
    }

    fn expanded(&self, expr: Expr) -> Option<Polynomial> {
        Some(self.values.get(&expr.unsigned())?.expanded.as_ref()?.scaled(sign(expr)))
    }

    fn work_out(&mut self, view: View, leaves: &impl Leaves) -> Value {
        match view {
            View::Same(other) => Value::new(self.formula(other), self.expanded(other)),
            View::Call(name, arguments) => self.call(Callee::Named(name), &arguments),
            View::Plain(node) => match node {
                Node::Constant(number) => atom(Formula::number(number)),
                Node::Add(a, b) => self.add(a, b),
                Node::Sub(a, b) => self.add(a, -b),
                Node::Mul(a, b) => self.multiply(a, b),
                Node::Div(a, b) => self.divide(a, b),
                Node::Pow(a, b) => self.call(Callee::Power, &[a, b]),
                Node::Table { id, order, x, .. } => {
                    self.call(Callee::Table(leaves.table(id as usize, order.into())), &[x])
                }
                Node::Call(function, angle) => {
                    let short = self.expanded(angle).filter(|angle| is_simple_angle(&self.algebra, angle));
                    let whole = self.formula(angle);
                    let angle = short.unwrap_or_else(|| Polynomial::atom(whole.id, whole.scale));
                    atom(
                        self.identities.sine_and_cosine(&mut self.algebra, &angle)
                            [usize::from(function == Function::Cos)],
                    )
                }
                _ => unreachable!("inputs have symbols, and a view is unsigned and holds no {node:?}"),
            },
        }
    }

    /// Whether it is step(c) or 1 − step(c). The branches of a switch read best apart.
    fn is_gate(&self, expr: Expr) -> bool {
        let is_gate = |monomial: &Monomial| {
            monomial.0.iter().all(|factor| self.algebra.formulas.argument_of("step", factor.0).is_some())
        };
        self.formula(expr).id != Id::ONE && self.expanded(expr).is_some_and(|sum| sum.0.keys().all(is_gate))
    }

    fn call(&mut self, callee: Callee, arguments: &[Expr]) -> Value {
        let arguments: Vec<Formula> = arguments.iter().map(|&argument| self.formula(argument)).collect();
        let formulas = &mut self.algebra.formulas;
        atom(match (callee, &arguments[..]) {
            (Callee::Named(name), _) if let Some(number) = folded(name, &arguments) => Formula::number(number),
            (Callee::Named("sqrt"), &[a])
                if let [(base, 2)] = formulas.factors(a.id)[..]
                    && a.scale > 0.0 =>
            {
                Formula::from(formulas.call(Callee::Named("abs"), vec![base.into()])) * a.scale.sqrt()
            }
            (Callee::Named(name @ ("min" | "max")), &[a, b]) if a.scale < 0.0 && b.scale < 0.0 => {
                -Formula::from(formulas.call(Callee::Named(if name == "min" { "max" } else { "min" }), vec![-a, -b]))
            }
            (Callee::Named("abs"), &[a]) => Formula::from(formulas.call(callee, vec![a.id.into()])) * a.scale.abs(),
            (Callee::Named("sign"), &[a]) => Formula::from(formulas.call(callee, vec![a.id.into()])) * a.scale.signum(),
            _ => formulas.call(callee, arguments).into(),
        })
    }

    /// Whether the parts of its formula may join those of its user's.
    fn merges(&self, expr: Expr) -> bool {
        let (formulas, formula) = (&self.algebra.formulas, self.formula(expr));
        let alone = self.users.get(&expr.unsigned()) == Some(&1);
        let is_few = || alone && formulas.shape(formula.id).parts().len() < MOST_MERGED;
        !self.values[&expr.unsigned()].is_whole && (formulas.length(formula) <= SHORT || is_few())
    }

    fn add(&mut self, a: Expr, b: Expr) -> Value {
        let formulas = &self.algebra.formulas;
        let terms =
            [a, b].map(|e| if self.merges(e) { formulas.terms(self.formula(e)) } else { vec![self.formula(e)] });
        let pulled_out =
            [a, b].iter().all(|&e| self.merges(e)).then(|| self.with_common_factor(&terms.concat())).flatten();
        let plain = pulled_out.unwrap_or_else(|| self.algebra.formulas.sum(terms.concat()));
        let Some((a, b)) = self.expanded(a).zip(self.expanded(b)) else { return Value::new(plain, None) };
        let count = a.len() + b.len();
        let sum = self.algebra.spend(count).then(|| a.plus(&b, 1.0));
        self.choose(plain, sum, count)
    }

    /// s·a + s·b as s·(a + b), if s is long.
    fn with_common_factor(&mut self, terms: &[Formula]) -> Option<Formula> {
        let (formulas, &[a, b]) = (&mut self.algebra.formulas, terms) else { return None };
        let others = formulas.factors(b.id);
        let mut common = formulas.factors(a.id);
        common.retain(|factor| others.contains(factor) && formulas.length(factor.0.into()) > SHORT);
        if common.is_empty() || a.id == b.id {
            return None;
        }
        let rests = [a, b].map(|term| {
            let rest = formulas.factors(term.id).into_iter().filter(|factor| !common.contains(factor)).collect();
            formulas.product(term.scale, rest)
        });
        let sum = formulas.sum(rests.into());
        Some(formulas.product(sum.scale, [common, vec![(sum.id, 1)]].concat()))
    }

    fn multiply(&mut self, a: Expr, b: Expr) -> Value {
        let plain = self.product(a, b, 1);
        if self.is_gate(a) != self.is_gate(b) && [a, b].iter().all(|&e| self.formula(e).id != Id::ONE) {
            return Value::new(
                plain,
                Some(Polynomial::term(Monomial::of(self.algebra.formulas.factors(plain.id)), plain.scale)),
            );
        }
        let pair = self.expanded(a).zip(self.expanded(b)).filter(|(a, b)| {
            // Multiplying out (x − 10⁸)² would lose the digits that matter.
            let is_safe = !(is_far_from_zero(a) && is_far_from_zero(b));
            is_safe && a.len() * b.len() <= 4 * self.most_terms && self.algebra.spend(a.len() * b.len())
        });
        self.choose(plain, pair.map(|(a, b)| a.times(&b)), 0)
    }

    fn divide(&mut self, a: Expr, b: Expr) -> Value {
        let (plain, divisor) = (self.product(a, b, -1), self.formula(b));
        let factors = Monomial::of(self.algebra.formulas.factors(divisor.id));
        let quotient =
            self.expanded(a).filter(|a| self.algebra.spend(a.len())).map(|a| a.over(&factors, divisor.scale));
        self.choose(plain, quotient, 0)
    }

    /// a·b or a/b, from the formulas of both.
    fn product(&mut self, a: Expr, b: Expr, power: i32) -> Formula {
        let (mut scale, mut factors) = (1.0, Vec::new());
        for (expr, power) in [(a, 1), (b, power)] {
            let (mut formula, merges) = (self.formula(expr), self.merges(expr));
            let formulas = &mut self.algebra.formulas;
            if formula.id != Id::ONE && !is_moderate(formula.scale) {
                formula = formulas.bracketed(formula).into();
            }
            let own = formulas.factors(formula.id);
            let merges = merges && own.iter().all(|factor| factor.1.abs() <= HIGHEST_DEGREE);
            let own = if merges { own } else { vec![(formula.id, 1)] };
            factors.extend(own.into_iter().map(|(id, own_power)| (id, own_power * power)));
            scale = if power > 0 { scale * formula.scale } else { scale / formula.scale };
        }
        self.algebra.formulas.product(scale, factors)
    }

    /// The better of two ways to write a node. If it is a sum, its operands have `count` terms between them.
    fn choose(&mut self, plain: Formula, expanded: Option<Polynomial>, count: usize) -> Value {
        let fits = |(monomial, number): (&Monomial, f64)| monomial.degree() <= HIGHEST_DEGREE && is_moderate(number);
        let expanded = expanded.filter(|sum| sum.len() <= 2 * self.most_terms && sum.terms().all(fits));
        let collected = expanded.as_ref().map_or(0, Polynomial::len);
        let expanded = expanded
            .map(|sum| self.identities.shortened(&mut self.algebra, &sum))
            .filter(|sum| sum.len() <= self.most_terms);
        let Some(sum) = &expanded else { return Value::new(plain, None) };
        let factored = self.algebra.factored(sum);
        // A reader would rather see like terms collected, and sin² + cos² gone, even at some length.
        let allowance = 2 + usize::from(sum.len() < count) + usize::from(sum.len() < collected);
        let [short, long] = [factored, plain].map(|formula| self.algebra.formulas.length(formula));
        Value::new(if 2 * short <= allowance * long { factored } else { plain }, expanded)
    }
}

/// The value of a call whose arguments have turned out to be numbers.
fn folded(name: &str, arguments: &[Formula]) -> Option<f64> {
    let numbers: Vec<f64> =
        arguments.iter().map(|a| (a.id == Id::ONE).then_some(a.scale + 0.0)).collect::<Option<_>>()?;
    Some(match (name, &numbers[..]) {
        ("step", &[x]) => f64::from(u8::from(x >= 0.0)),
        ("sign", &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        ("abs", &[x]) => x.abs(),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("atan2", &[y, x]) => y.atan2(x),
        _ => Function::ALL.into_iter().find(|function| function.name() == name)?.apply(numbers[0]),
    })
}

fn sign(expr: Expr) -> f64 {
    if expr.is_negated() { -1.0 } else { 1.0 }
}

fn atom(formula: Formula) -> Value {
    Value::new(formula, formula.scale.is_finite().then(|| Polynomial::atom(formula.id, formula.scale)))
}

/// Whether it can be multiplied by another such number without overflow.
fn is_moderate(number: f64) -> bool {
    (1e-100..=1e100).contains(&number.abs())
}

/// Whether its constant term dwarfs another's coefficient.
fn is_far_from_zero(sum: &Polynomial) -> bool {
    let offset = sum.coefficient(&Monomial::default()).abs();
    sum.terms().any(|(_, coefficient)| offset > 100.0 * coefficient.abs())
}
