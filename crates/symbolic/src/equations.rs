//! The derived equations as expressions, for those who print them.

use dalembert_expr::{Expr, Kind};
use dalembert_system::Kernel;

use crate::dynamics::{Dynamics, Motion};
use crate::lowering::{Frozen, Lowering};
use crate::variables::rate;

/// Expressions in [`Derived::graph`](crate::Derived::graph).
///
/// Input i of [`Kind::Parameter`], [`Kind::Position`], [`Kind::Rate`], [`Kind::Acceleration`], [`Kind::State`] or
/// [`Kind::Memory`] is the description's i-th of that kind; of [`Kind::Multiplier`], the force of row i. The work is
/// input 0 of [`Kind::Other`].
#[derive(Debug)]
pub(crate) struct Equations {
    /// T.
    pub(crate) kinetic: Expr,
    /// V.
    pub(crate) potential: Expr,
    /// H = ∂L/∂v·v − L.
    pub(crate) hamiltonian: Expr,
    /// The entries of M, in the order of the description's `mass_entries`. Empty if there is no [`Kernel::Terms`].
    pub(crate) mass: Vec<Expr>,
    /// f, for each rate. Empty if there is no [`Kernel::Terms`].
    pub(crate) forces: Vec<Expr>,
    /// Each row of the description. A contact's gap is its row's value.
    pub(crate) rows: Vec<RowEquation>,
    /// The model's expression for each parameter.
    pub(crate) parameters: Vec<Expr>,
    /// The value of each of the model's definitions and outputs, with its name.
    pub(crate) definitions: Vec<(String, Expr)>,
    /// What each constant is, and so each slot of the description.
    pub(crate) constants: Vec<Expr>,
    /// The expression of each input of the kernels, in the order of the layout.
    pub(crate) inputs: Vec<Expr>,
    /// Each input of [`Kind::Switch`], with the guard or argument that it stands for, itself free of such inputs.
    /// Substituting these gives the equations as a person would write them.
    pub(crate) frozen: Vec<(Expr, Expr)>,
    /// The outputs of each kernel but [`Kernel::Constants`].
    pub(crate) kernels: Vec<(Kernel, Vec<Expr>)>,
}

/// A row of G. Its speed is G·v + offset, and its acceleration is G·a + bias.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowEquation {
    /// φ or the gap; 0 for a row that binds rates alone.
    pub(crate) value: Expr,
    /// The speed when all rates are zero.
    pub(crate) offset: Expr,
    /// The acceleration when all accelerations are zero.
    pub(crate) bias: Expr,
    /// The entries that are not zero, by the index of their rate.
    pub(crate) gradient: Vec<(usize, Expr)>,
}

impl RowEquation {
    /// G·v.
    pub(crate) fn moving(&self) -> Expr {
        self.gradient.iter().map(|&(index, entry)| entry * rate(index)).sum()
    }

    /// Its part of [`Kernel::Rows`].
    pub(crate) fn outputs(&self) -> impl Iterator<Item = Expr> {
        [self.value, self.offset, self.bias].into_iter().chain(self.gradient.iter().map(|&(_, entry)| entry))
    }
}

impl Equations {
    pub(crate) fn new(
        lowering: &mut Lowering,
        dynamics: &Dynamics,
        motion: Motion,
        inputs: Vec<Expr>,
        kernels: Vec<(Kernel, Vec<Expr>)>,
    ) -> Self {
        let (mass, forces) = motion.terms.unwrap_or_default();
        let switches = (0..lowering.frozen.entries.len()).map(Frozen::input);
        let definitions = lowering.model.definitions.entries().iter().zip(&lowering.definitions);
        Self {
            kinetic: dynamics.kinetic,
            potential: dynamics.potential,
            hamiltonian: dynamics.hamiltonian,
            mass: mass.0.into_values().collect(),
            forces,
            rows: std::mem::take(&mut lowering.rows.equations),
            parameters: lowering.parameters.clone(),
            definitions: definitions
                .map(|(entry, &value)| (entry.name.clone(), lowering.variables.real(value)))
                .collect(),
            constants: lowering.programs.constants().to_vec(),
            inputs,
            frozen: switches.map(|input| (input, lowering.frozen.thaw(input))).collect(),
            kernels,
        }
    }

    /// The outputs of a kernel; none if it is missing.
    pub(crate) fn outputs(&self, kernel: Kernel) -> &[Expr] {
        self.kernels.iter().find(|entry| entry.0 == kernel).map_or(&[], |entry| &entry.1)
    }

    /// ∂L/∂v, for each rate. The graph must have been entered.
    pub(crate) fn momentum(&self) -> Vec<Expr> {
        let rates = self.inputs.iter().filter(|input| input.depends_on(Kind::Rate)).count();
        dalembert_expr::gradient(self.kinetic - self.potential, Kind::Rate, rates)
    }
}
