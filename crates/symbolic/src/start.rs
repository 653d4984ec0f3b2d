//! The start of a run in numbers, by which printing chooses among branches that hold only near it.

use dalembert_expr::{Expr, Input, Kind, Map, evaluate};
use dalembert_system::{Kernel, System, Table};

/// A start that has been assembled: its guesses are solved for, and its loops are closed.
#[derive(Clone, Debug)]
pub struct Start {
    parameters: Vec<f64>,
    positions: Vec<f64>,
    rates: Vec<f64>,
    states: Vec<f64>,
    /// By place, each remembered value that does not follow from this pose, as when a cable was cut before the model
    /// came to rest; and what would follow.
    pub(crate) carried: Map<usize, [f64; 2]>,
}

impl Start {
    /// From the constants and the inputs of a simulation at its start.
    pub fn new(system: &System, constants: &[f64], inputs: &[f64]) -> Self {
        const ROUNDING: f64 = 1e-12;
        let (description, layout) = (&system.description, system.description.layout);
        let (memory, mut first) = (&inputs[layout.memory_range()], vec![0.0; layout.memory]);
        system.evaluate(Kernel::FirstMemory, inputs, constants, &mut first);
        let pairs = memory.iter().zip(first).map(|(&own, first)| [own, first]).enumerate();
        Self {
            carried: pairs.filter(|(_, [own, first])| (own - first).abs() > ROUNDING * own.abs()).collect(),
            parameters: constants[..description.parameters.len()].to_vec(),
            positions: inputs[layout.position_range()].to_vec(),
            rates: inputs[layout.rate_range()].to_vec(),
            states: inputs[layout.state_range()].to_vec(),
        }
    }

    /// The positions, the rates and the states.
    pub(crate) fn variables(&self) -> Vec<f64> {
        [&self.positions[..], &self.rates, &self.states].concat()
    }

    /// 0 for an input of any kind that it does not have.
    pub(crate) fn input(&self, Input { kind, index }: Input) -> f64 {
        let values = match kind {
            Kind::Parameter => &self.parameters[..],
            Kind::Position => &self.positions,
            Kind::Rate => &self.rates,
            Kind::State => &self.states,
            _ => &[],
        };
        values.get(index as usize).copied().unwrap_or(0.0)
    }

    /// The values of expressions in which nothing is frozen or remembered.
    pub(crate) fn values(&self, roots: &[Expr], tables: &[Table]) -> Vec<f64> {
        evaluate(roots, |input| self.input(input), |id, order, x, at| tables[id].evaluate(order as u8, x, at))
    }
}
