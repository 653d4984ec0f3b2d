//! Writes long and regular programs step by step. The graph would take ten times as long over them, and find nothing
//! to share.

use dalembert_expr::{Function, Map, Program, Step, Value};

/// A step's value or its negative; none for a value that is known to be zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Term(Option<(Value, bool)>);

impl Term {
    pub(crate) const ZERO: Self = Self(None);

    pub(crate) fn of(value: Value) -> Self {
        Self(Some((value, false)))
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0.map(|(value, sign)| (value, sign != is_negated)))
    }
}

impl std::ops::Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    steps: Vec<Step>,
    numbers: Map<u64, Value>,
}

impl Builder {
    /// Goes on from the steps of a program, whose values keep their indices.
    pub(crate) fn after(program: &Program) -> Self {
        Self { steps: program.steps().to_vec(), ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    fn push(&mut self, step: Step, is_negated: bool) -> Term {
        self.steps.push(step);
        Term(Some((self.steps.len() as Value - 1, is_negated)))
    }

    pub(crate) fn read(&mut self, array: u8, index: usize) -> Term {
        self.push(Step::Read { array, index: index as u32 }, false)
    }

    pub(crate) fn number(&mut self, number: f64) -> Term {
        Term::of(*self.numbers.entry(number.to_bits()).or_insert_with(|| {
            self.steps.push(Step::Number(number));
            self.steps.len() as Value - 1
        }))
    }

    pub(crate) fn add(&mut self, a: Term, b: Term) -> Term {
        match (a.0, b.0) {
            (None, _) => b,
            (_, None) => a,
            (Some((a, sign)), Some((b, other))) if sign == other => self.push(Step::Add(a, b), sign),
            (Some((a, sign)), Some((b, _))) => self.push(if sign { Step::Sub(b, a) } else { Step::Sub(a, b) }, false),
        }
    }

    pub(crate) fn mul(&mut self, a: Term, b: Term) -> Term {
        self.mul_add(a, b, Term::ZERO)
    }

    /// a·b + c
    pub(crate) fn mul_add(&mut self, a: Term, b: Term, c: Term) -> Term {
        let (Some((a, of_a)), Some((b, of_b))) = (a.0, b.0) else { return c };
        let Some((c, negate_addend)) = c.0 else { return self.push(Step::Mul(a, b), of_a != of_b) };
        self.push(Step::MulAdd { operands: [a, b, c], negate_product: of_a != of_b, negate_addend }, false)
    }

    pub(crate) fn div(&mut self, a: Term, b: Term) -> Term {
        let step = Step::Div(self.plain(a), self.plain(b));
        self.push(step, false)
    }

    pub(crate) fn reciprocal(&mut self, term: Term) -> Term {
        let one = self.number(1.0);
        self.div(one, term)
    }

    pub(crate) fn sqrt(&mut self, term: Term) -> Term {
        let step = Step::Call(Function::Sqrt, self.plain(term));
        self.push(step, false)
    }

    /// The outputs of a program in which some steps are replaced by values.
    pub(crate) fn replay(&mut self, program: &Program, replacement: impl Fn(Step) -> Option<Value>) -> Vec<Term> {
        let mut values = Vec::with_capacity(program.steps().len());
        for &step in program.steps() {
            values.push(replacement(step).unwrap_or_else(|| {
                self.steps.push(step.with_operands(|operand| values[operand as usize]));
                self.steps.len() as Value - 1
            }));
        }
        program.outputs().iter().map(|&output| Term::of(values[output as usize])).collect()
    }

    /// `a` where the condition is ≥ 0, otherwise `b`.
    pub(crate) fn select(&mut self, condition: Value, a: Term, b: Term) -> Term {
        if a.is_zero() && b.is_zero() {
            return Term::ZERO;
        }
        let step = Step::Select(condition, self.plain(a), self.plain(b));
        self.push(step, false)
    }

    /// The step that holds exactly this term.
    pub(crate) fn plain(&mut self, term: Term) -> Value {
        let term = match term.0 {
            Some((value, false)) => return value,
            Some((value, true)) => self.push(Step::Neg(value), false),
            None => self.number(0.0),
        };
        self.plain(term)
    }

    pub(crate) fn finish(self, outputs: Vec<Value>) -> Program {
        Program::new(self.steps, outputs)
    }
}
