//! Straight-line code, free of the graph.

use crate::schedule::schedule;
use crate::{Expr, Function, Input, Map};

/// The result of the step with this index.
pub type Value = u32;

/// One step of a [`Program`]. Its operands are earlier steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A number.
    Number(f64),
    /// An entry of one of the arrays that the program is given.
    Read {
        /// Which array, such as [`Program::INPUTS`].
        array: u8,
        /// Which entry.
        index: u32,
    },
    /// −a
    Neg(Value),
    /// a + b
    Add(Value, Value),
    /// a − b
    Sub(Value, Value),
    /// a·b
    Mul(Value, Value),
    /// a / b
    Div(Value, Value),
    /// ±a·b ± c, rounded once where the processor can.
    MulAdd {
        /// a, b and c.
        operands: [Value; 3],
        /// Whether a·b is subtracted.
        negate_product: bool,
        /// Whether c is subtracted.
        negate_addend: bool,
    },
    /// The sine of an angle. The next step is always a [`Cosine`](Step::Cosine).
    Sine(Value),
    /// The cosine that goes with the step before.
    Cosine,
    /// Any function but the sine and cosine.
    Call(Function, Value),
    /// a to the power b.
    Pow(Value, Value),
    /// atan2(y, x), in which a zero counts as +0.
    Atan2(Value, Value),
    /// The second operand where the first is ≥ 0, otherwise the third.
    Select(Value, Value, Value),
    /// See [`Node::Table`](crate::Node::Table).
    Table {
        /// Which table.
        id: u32,
        /// Which derivative.
        order: u8,
        /// Where the piece is evaluated.
        x: Value,
        /// A point that chooses the piece.
        at: Value,
    },
}

impl Step {
    /// The operands, in order.
    #[inline]
    pub fn operands(self) -> impl Iterator<Item = Value> {
        let (operands, count) = match self {
            Self::Number(_) | Self::Read { .. } | Self::Cosine => ([0; 3], 0),
            Self::Neg(a) | Self::Sine(a) | Self::Call(_, a) => ([a; 3], 1),
            Self::Add(a, b)
            | Self::Sub(a, b)
            | Self::Mul(a, b)
            | Self::Div(a, b)
            | Self::Pow(a, b)
            | Self::Atan2(a, b)
            | Self::Table { x: a, at: b, .. } => ([a, b, b], 2),
            Self::Select(a, b, c) | Self::MulAdd { operands: [a, b, c], .. } => ([a, b, c], 3),
        };
        operands.into_iter().take(count)
    }

    /// The same operation on the operands that `map` gives.
    #[must_use]
    pub fn with_operands(self, map: impl Fn(Value) -> Value) -> Self {
        match self {
            Self::Number(_) | Self::Read { .. } | Self::Cosine => self,
            Self::Neg(a) => Self::Neg(map(a)),
            Self::Add(a, b) => Self::Add(map(a), map(b)),
            Self::Sub(a, b) => Self::Sub(map(a), map(b)),
            Self::Mul(a, b) => Self::Mul(map(a), map(b)),
            Self::Div(a, b) => Self::Div(map(a), map(b)),
            Self::MulAdd { operands, negate_product, negate_addend } => {
                Self::MulAdd { operands: operands.map(map), negate_product, negate_addend }
            }
            Self::Sine(a) => Self::Sine(map(a)),
            Self::Call(function, a) => Self::Call(function, map(a)),
            Self::Pow(a, b) => Self::Pow(map(a), map(b)),
            Self::Atan2(y, x) => Self::Atan2(map(y), map(x)),
            Self::Select(condition, a, b) => Self::Select(map(condition), map(a), map(b)),
            Self::Table { id, order, x, at } => Self::Table { id, order, x: map(x), at: map(at) },
        }
    }

    /// Whether it only fetches a value.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Number(_) | Self::Read { .. })
    }
}

/// A pure function of some arrays, as a list of steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub(crate) steps: Vec<Step>,
    pub(crate) outputs: Vec<Value>,
    pub(crate) origins: Vec<Option<Expr>>,
}

/// Where a program finds a node that it does not work out: an array and an index.
pub(crate) type Place = (u8, u32);

impl Program {
    /// The array that holds a kernel's inputs.
    pub const INPUTS: u8 = 0;
    /// The array that holds a kernel's constants.
    pub const CONSTANTS: u8 = 1;

    /// A program of steps that come from no graph.
    pub fn new(steps: Vec<Step>, outputs: Vec<Value>) -> Self {
        Self { steps, outputs, origins: Vec::new() }
    }

    /// A program that works out `outputs` from `inputs` alone, hoisting nothing.
    ///
    /// # Panics
    /// If an output depends on an input that is not listed.
    pub fn standalone(inputs: &[Expr], outputs: &[Expr]) -> Self {
        let places = index_of_each(inputs);
        Self::with_places(outputs, |input| (Self::INPUTS, place_of(&places, Expr::from(input))))
    }

    /// A program that works out `outputs`, hoisting nothing. `place` gives the array and the index of each input.
    pub fn with_places(outputs: &[Expr], place: impl Fn(Input) -> (u8, u32)) -> Self {
        schedule(outputs, false, |leaf| place(leaf.as_input().expect("only inputs are read")))
    }

    /// The steps, in the order in which they run.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The step that gives each output.
    pub fn outputs(&self) -> &[Value] {
        &self.outputs
    }

    /// The expression that a step works out, if it is one of the graph's.
    pub fn origin(&self, value: Value) -> Option<Expr> {
        match self.steps[value as usize] {
            Step::Neg(of) => self.origin(of).map(|expr| -expr),
            _ => *self.origins.get(value as usize)?,
        }
    }

    /// How many entries of an array it needs: one more than the last index read.
    pub fn extent(&self, of_array: u8) -> usize {
        let end = |step: &Step| match *step {
            Step::Read { array, index } if array == of_array => index as usize + 1,
            _ => 0,
        };
        self.steps.iter().map(end).max().unwrap_or(0)
    }

    /// How many steps and outputs use each step.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.steps.len()];
        for value in self.steps.iter().flat_map(|step| step.operands()).chain(self.outputs.iter().copied()) {
            counts[value as usize] += 1;
        }
        counts
    }

    /// The angles of the run of sines and cosines that starts at step `first`, as far as they can be worked out at
    /// once. Angle i gives steps `first + 2·i` and `first + 2·i + 1`.
    pub fn angles_from(&self, first: usize) -> impl Iterator<Item = Value> {
        self.steps[first..].iter().step_by(2).map_while(move |step| match *step {
            Step::Sine(angle) if (angle as usize) < first => Some(angle),
            _ => None,
        })
    }

    /// The arithmetic operations and function calls of one run. A fused multiply-add counts as two, and so does a
    /// sine with its cosine.
    pub fn operation_count(&self) -> usize {
        let cost = |step: &Step| if let Step::MulAdd { .. } = step { 2 } else { usize::from(!step.is_leaf()) };
        self.steps.iter().map(cost).sum()
    }
}

/// Makes programs that share one array of constants, into which all work on parameters alone is hoisted.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    constants: Vec<Expr>,
    slots: Map<Expr, u32>,
    input_places: Map<Expr, u32>,
}

impl Programs {
    /// The constants start with `leading`, in order.
    pub fn new(leading: &[Expr]) -> Self {
        Self { constants: leading.to_vec(), slots: index_of_each(leading), ..Self::default() }
    }

    /// The index among the constants of an expression that [is fixed](Expr::is_fixed). It is added if it is new.
    pub fn slot(&mut self, fixed: Expr) -> usize {
        *self.slots.entry(fixed).or_insert_with(|| {
            self.constants.push(fixed);
            self.constants.len() as u32 - 1
        }) as usize
    }

    /// Says what the programs that are added from now on find in their array of inputs.
    pub fn set_inputs(&mut self, inputs: &[Expr]) {
        self.input_places = index_of_each(inputs);
    }

    /// A program that works out `outputs` from the inputs and the constants.
    ///
    /// # Panics
    /// If an output depends on an input that is neither [set](Self::set_inputs) nor a parameter.
    pub fn add(&mut self, outputs: &[Expr]) -> Program {
        schedule(outputs, true, |leaf| match leaf.is_fixed() {
            true => (Program::CONSTANTS, self.slot(leaf) as u32),
            false => (Program::INPUTS, place_of(&self.input_places, leaf)),
        })
    }

    /// What each constant is, so far. Once all programs are added, make the one that computes these with
    /// [`Program::standalone`].
    pub fn constants(&self) -> &[Expr] {
        &self.constants
    }
}

fn index_of_each(exprs: &[Expr]) -> Map<Expr, u32> {
    exprs.iter().enumerate().rev().map(|(index, &expr)| (expr, index as u32)).collect()
}

fn place_of(places: &Map<Expr, u32>, leaf: Expr) -> u32 {
    *places.get(&leaf).unwrap_or_else(|| panic!("{:?} is not among the program's inputs", leaf.node()))
}
