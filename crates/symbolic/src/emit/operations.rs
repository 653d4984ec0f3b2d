//! The free motion as a list of scalar operations, from which another tool builds its own expressions.

use dalembert_expr::{Expr, Input, Kind, Map, Program, Step, expand, inputs_of};
use dalembert_model::Model;
use dalembert_system::{Description, Diagnostic, Table};

use crate::equations::Equations;
use crate::{Derived, derive};

/// Tables are written out at each use, so they can make far more operations than the graph has.
const MOST_OPERATIONS: usize = 5_000_000;

/// One step, whose operands are the indices of earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// A number.
    Number(f64),
    /// One of the time, the positions, the rates, the states and the parameters, counted in that order.
    Argument(usize),
    /// A function, by its name.
    Call(&'static str, Vec<usize>),
}

/// The accelerations are the first unknowns of matrix · x = right side. Values are indices of operations.
#[derive(Clone, Debug)]
pub struct Listing {
    /// In the order in which they are worked out.
    pub operations: Vec<Operation>,
    /// The row, the column and the value of each entry that is not zero. With none, it is the identity.
    pub matrix: Vec<(usize, usize, usize)>,
    /// For each rate, and then for each row of the constraints.
    pub right_side: Vec<usize>,
    /// For each first-order state.
    pub state_rates: Vec<usize>,
    /// The parameters that have shaped the equations or a table, and so must keep their values.
    pub fixed: Vec<usize>,
}

/// Derives the model, whose accelerations must be a function of its state.
pub fn list(model: &Model) -> Result<Listing, Vec<Diagnostic>> {
    let Derived { description, equations, mut graph, .. } = derive(model)?;
    let too_large = |cause: String| {
        let error = Diagnostic::error(format!("{}: the equations are too large to list: {cause}", model.file()));
        vec![error.remedy("use a smaller model, or tables with fewer points")]
    };
    let scheduled = graph.enter(|| schedule(&description, &equations));
    let Scheduled { program, places, unknowns, fixed } = scheduled.map_err(|cause| too_large(cause.to_string()))?;
    let mut writer = Writer::default();
    for index in 0..program.steps().len() {
        writer.step(program.steps(), index, &description.tables);
        if writer.operations.len() > MOST_OPERATIONS {
            return Err(too_large(format!("they have more than {MOST_OPERATIONS} operations")));
        }
    }
    let mut outputs = program.outputs().iter().map(|&step| writer.values[step as usize]);
    Ok(Listing {
        matrix: places.into_iter().zip(&mut outputs).map(|((row, column), value)| (row, column, value)).collect(),
        right_side: outputs.by_ref().take(unknowns).collect(),
        state_rates: outputs.collect(),
        operations: writer.operations,
        fixed,
    })
}

struct Scheduled {
    /// It gives the matrix's entries, the right side and the states' rates.
    program: Program,
    places: Vec<(usize, usize)>,
    unknowns: usize,
    fixed: Vec<usize>,
}

fn schedule(description: &Description, equations: &Equations) -> Scheduled {
    let layout = description.layout;
    let (mut entries, mut right_side) = (Vec::new(), equations.accelerations().unwrap_or(&equations.forces).to_vec());
    if equations.accelerations().is_none() {
        // [M Gᵀ; G 0]·[a; −λ] = [f; −bias]
        entries.extend(description.mass_entries.iter().copied().zip(equations.mass.iter().copied()));
        let rows = description.constraints.iter().flat_map(|constraint| &equations.rows[constraint.rows.clone()]);
        for row in rows.filter(|row| !row.is_empty()) {
            entries.extend(row.gradient.iter().map(|&(rate, slope)| ((right_side.len(), rate), slope)));
            right_side.push(-row.bias);
        }
        let mirrored = entries.iter().filter(|((row, column), _)| row != column).map(|&((i, j), it)| ((j, i), it));
        entries.extend(Vec::from_iter(mirrored));
    }
    let state_rates = &equations.first_order()[layout.positions + layout.rates..][..layout.states];
    let (mut thawed, mut forgotten) = (Map::default(), Map::default());
    let outputs = entries.iter().map(|entry| &entry.1).chain(&right_side).chain(state_rates).map(|&output| {
        let output = expand(output, Kind::Switch, |index| Some(equations.frozen[index].1), &mut thawed);
        // With no turns remembered, an angle has its principal value.
        expand(output, Kind::Memory, |_| Some(Expr::ZERO), &mut forgotten)
    });
    let program = Program::with_places(&Vec::from_iter(outputs), |Input { kind, index }| {
        let first = match kind {
            Kind::Position => layout.position_range().start,
            Kind::Rate => layout.rate_range().start,
            Kind::State => layout.state_range().start,
            Kind::Parameter => layout.work(),
            Kind::Time => 0,
            _ => unreachable!("the free motion reads no input of the kind {kind:?}"),
        };
        (Program::INPUTS, first as u32 + index)
    });
    let fixed = built_in(description, equations);
    Scheduled { program, places: entries.iter().map(|entry| entry.0).collect(), unknowns: right_side.len(), fixed }
}

/// The parameters that have shaped the equations or a table. The graph must have been entered.
pub(super) fn built_in(description: &Description, equations: &Equations) -> Vec<usize> {
    let held = description.checks.iter().filter(|check| check.must_be.forbids_change());
    inputs_of(&Vec::from_iter(held.map(|check| equations.constants[check.value])), Kind::Parameter)
}

#[derive(Default)]
struct Writer {
    operations: Vec<Operation>,
    /// The operation that gives each step of the program so far.
    values: Vec<usize>,
}

impl Writer {
    fn push(&mut self, operation: Operation) -> usize {
        self.operations.push(operation);
        self.operations.len() - 1
    }

    fn call(&mut self, name: &'static str, operands: &[usize]) -> usize {
        self.push(Operation::Call(name, operands.to_vec()))
    }

    /// A function of a value and a number.
    fn with_number(&mut self, name: &'static str, value: usize, number: f64) -> usize {
        let number = self.push(Operation::Number(number));
        self.call(name, &[value, number])
    }

    fn step(&mut self, steps: &[Step], index: usize, tables: &[Table]) {
        let holder = if steps[index] == Step::Cosine { steps[index - 1] } else { steps[index] };
        let operands = Vec::from_iter(holder.operands().map(|step| self.values[step as usize]));
        let value = match steps[index] {
            Step::Number(value) => self.push(Operation::Number(value)),
            Step::Read { index, .. } => self.push(Operation::Argument(index as usize)),
            Step::Neg(_) => self.call("neg", &operands),
            Step::Add(..) => self.call("add", &operands),
            Step::Sub(..) => self.call("sub", &operands),
            Step::Mul(..) => self.call("mul", &operands),
            Step::Div(..) => self.call("div", &operands),
            Step::Pow(..) => self.call("pow", &operands),
            Step::Atan2(..) => self.call("atan2", &operands),
            Step::Select(..) => self.call("select", &operands),
            Step::Sine(_) => self.call("sin", &operands),
            Step::Cosine => self.call("cos", &operands),
            Step::Call(function, _) => self.call(function.name(), &operands),
            Step::MulAdd { negate_product, negate_addend, .. } => {
                let product = self.call("mul", &operands[..2]);
                let sum =
                    self.call(if negate_product == negate_addend { "add" } else { "sub" }, &[product, operands[2]]);
                if negate_product { self.call("neg", &[sum]) } else { sum }
            }
            Step::Table { id, order, .. } => self.table(&tables[id as usize], order, [operands[0], operands[1]]),
        };
        self.values.push(value);
    }

    /// See [`Table::evaluate`].
    fn table(&mut self, table: &Table, order: u8, mut arguments: [usize; 2]) -> usize {
        if let Some((start, length)) = table.period() {
            let since = self.with_number("sub", arguments[1], start);
            let cycles = self.with_number("div", since, length);
            let whole = self.call("floor", &[cycles]);
            let shift = self.with_number("mul", whole, length);
            arguments = arguments.map(|argument| self.call("sub", &[argument, shift]));
        }
        self.pieces(table, order, arguments, [0, table.knots().len()])
    }

    /// Chooses among the polynomials from `first` to `last` by halving.
    fn pieces(&mut self, table: &Table, order: u8, [x, at]: [usize; 2], [first, last]: [usize; 2]) -> usize {
        if first == last || self.operations.len() > MOST_OPERATIONS {
            return self.polynomial(table.polynomial(first), order.into(), x);
        }
        let knot = first.midpoint(last);
        let past = self.with_number("sub", at, table.knots()[knot]);
        let [after, before] = [[knot + 1, last], [first, knot]].map(|half| self.pieces(table, order, [x, at], half));
        self.call("select", &[past, after, before])
    }

    /// A derivative of a polynomial, by Horner's rule.
    fn polynomial(&mut self, (origin, coefficients): (f64, [f64; 4]), order: usize, x: usize) -> usize {
        let factor = |power: usize| (power + 1 - order..=power).product::<usize>() as f64;
        let terms = (order..coefficients.len()).rev().map(|power| factor(power) * coefficients[power]);
        let mut terms = terms.skip_while(|&term| term == 0.0);
        let (highest, distance) =
            (self.push(Operation::Number(terms.next().unwrap_or(0.0))), self.with_number("sub", x, origin));
        terms.fold(highest, |sum, term| {
            let product = self.call("mul", &[sum, distance]);
            self.with_number("add", product, term)
        })
    }
}
