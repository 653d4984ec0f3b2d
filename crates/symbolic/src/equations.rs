//! The derived equations as expressions, for those who print them.

use dalembert_expr::{Expr, Kind, Map};
use dalembert_system::Kernel;

use crate::dynamics::{Dynamics, Motion};
use crate::primitives::{Family, RowEquation};
use crate::scope::{Frozen, Scope};

/// Expressions in [`Derived::graph`](crate::Derived::graph).
///
/// Input i of [`Kind::Parameter`], [`Kind::Position`], [`Kind::Rate`], [`Kind::Acceleration`] or [`Kind::State`] is the
/// description's i-th of that kind; of [`Kind::Multiplier`], the force of row i. The work is input 0 of [`Kind::Other`],
/// and the channels of pairs follow it.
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
    /// The speed and the force of each action that stores no energy, with this many virtual coordinates in them.
    pub(crate) loads: (Vec<(Expr, Expr)>, usize),
    /// Empty unless the model was derived for printing.
    pub(crate) families: Vec<Family>,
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
    /// For each input of [`Kind::Memory`], its place in the memory.
    memory_places: Map<usize, usize>,
}

impl Equations {
    pub(crate) fn new(
        scope: &mut Scope,
        dynamics: &Dynamics,
        motion: Motion,
        rows: Vec<RowEquation>,
        inputs: Vec<Expr>,
        kernels: Vec<(Kernel, Vec<Expr>)>,
    ) -> Self {
        let (mass, forces) = motion.terms.unwrap_or_default();
        let switches = (0..scope.frozen().entries().len()).map(Frozen::input);
        let definitions = scope.model().definitions.iter();
        Self {
            kinetic: dynamics.kinetic,
            potential: dynamics.potential,
            hamiltonian: dynamics.hamiltonian,
            mass: mass.0.into_values().collect(),
            forces,
            loads: (dynamics.loads().collect(), scope.variables().virtuals),
            families: Vec::new(),
            rows,
            parameters: scope.constants().parameters().to_vec(),
            definitions: definitions
                .map(|(id, entry)| {
                    let value = scope.names().definition(id);
                    (entry.name.clone(), scope.real(value))
                })
                .collect(),
            constants: scope.constants().values().to_vec(),
            inputs,
            frozen: switches.map(|input| (input, scope.frozen().thaw(input))).collect(),
            kernels,
            memory_places: scope.memory().order().into_iter().zip(0..).collect(),
        }
    }

    /// The outputs of a kernel; none if it is missing.
    pub(crate) fn outputs(&self, kernel: Kernel) -> &[Expr] {
        self.kernels.iter().find(|entry| entry.0 == kernel).map_or(&[], |entry| &entry.1)
    }

    /// Begins with the rates of the positions, a value for each rate, and the rates of the states.
    pub(crate) fn first_order(&self) -> &[Expr] {
        let terms = self.outputs(Kernel::Terms);
        if terms.is_empty() { self.outputs(Kernel::Derivative) } else { terms }
    }

    /// M⁻¹·f, if that has been derived.
    pub(crate) fn accelerations(&self) -> Option<&[Expr]> {
        self.outputs(Kernel::Derivative).get(self.count(Kind::Position)..)?.get(..self.count(Kind::Rate))
    }

    fn count(&self, kind: Kind) -> usize {
        self.inputs.iter().filter(|input| input.depends_on(kind)).count()
    }

    /// What [`Kernel::FirstMemory`] or [`Kernel::Remember`] gives for an input of [`Kind::Memory`].
    pub(crate) fn remembered(&self, kernel: Kernel, input: usize) -> Expr {
        self.outputs(kernel)[self.memory_place(input)]
    }

    /// Where an input of [`Kind::Memory`] lies in the memory.
    pub(crate) fn memory_place(&self, input: usize) -> usize {
        self.memory_places[&input]
    }

    /// ∂L/∂v, for each rate. The graph must have been entered.
    pub(crate) fn momentum(&self) -> Vec<Expr> {
        dalembert_expr::gradient(self.kinetic - self.potential, Kind::Rate, self.count(Kind::Rate))
    }
}
