//! What can be worked out from a state alone, and for which models.

use crate::{Bound, Description, Diagnostic, Kernel, Layout, System};

/// A term of M·a = f + τ, with every contact open and every inextensible cable slack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    /// Forward dynamics: a, with no τ.
    #[default]
    Accelerations,
    /// Inverse dynamics: τ, for a given a.
    Forces,
    /// M, row by row.
    MassMatrix,
}

impl Quantity {
    /// How many numbers it is a function of: the time, the positions, the rates, the states and perhaps a.
    pub fn arguments(self, layout: &Layout) -> usize {
        layout.work() + if self == Self::Forces { layout.rates } else { 0 }
    }

    /// How many numbers it has.
    pub fn size(self, layout: &Layout) -> usize {
        layout.rates * if self == Self::MassMatrix { layout.rates } else { 1 }
    }

    pub(super) fn kernel(self) -> Kernel {
        if self == Self::Accelerations { Kernel::Derivative } else { Kernel::Terms }
    }

    /// Refuses a model in which it depends on more than the state.
    ///
    /// # Errors
    /// With what stands in the way.
    pub fn check_function(self, system: &System) -> Result<(), Diagnostic> {
        let description = &system.description;
        let sticks = description.frictions.iter().any(|friction| friction.bound == Bound::Given);
        let remembers = description.layout.memory > description.optional_memory;
        let obstacles = [
            (sticks && self != Self::MassMatrix, "friction that sticks"),
            (
                remembers && (self != Self::MassMatrix || mass_remembers(system)),
                "cables or angles that remember their turns",
            ),
            (description.parameters.iter().any(|parameter| parameter.guessed), "parameters that are solved for"),
        ];
        self.refuse(description, &obstacles)
    }

    /// The same, and one in which no single kernel gives it.
    ///
    /// # Errors
    /// With what stands in the way.
    pub fn check_plain(self, system: &System) -> Result<(), Diagnostic> {
        let (description, is_forward) = (&system.description, self == Self::Accelerations);
        let is_missing = description.outputs(self.kernel()) == 0;
        let obstacles = [
            (is_forward && !description.constraints.is_empty(), "constraints"),
            (is_forward && is_missing, "a mass matrix too large to solve in its own code"),
            (is_missing, "been derived without its mass matrix"),
        ];
        self.refuse(description, &obstacles).and_then(|()| self.check_function(system))
    }

    fn refuse(self, description: &Description, obstacles: &[(bool, &str)]) -> Result<(), Diagnostic> {
        let Some((_, obstacle)) = obstacles.iter().find(|obstacle| obstacle.0) else { return Ok(()) };
        let (name, simulate) = (&description.name, "read them from a simulation of the model");
        let (subject, remedy) = match self {
            Self::Accelerations => (format!("the accelerations of `{name}` are"), simulate),
            Self::Forces => (
                format!("the inverse dynamics of `{name}` are"),
                "prescribe the motion with a constraint, and read that constraint's force in a run",
            ),
            Self::MassMatrix => (format!("the mass matrix of `{name}` is"), "read it from a simulation of the model"),
        };
        Err(Diagnostic::error(format!("{subject} no plain function: it has {obstacle}")).remedy(remedy))
    }

    /// The error for a result with no finite value.
    #[cold]
    pub fn not_finite(self) -> Diagnostic {
        let defined = "check that the numbers given are finite, and that the model's expressions have a value there";
        let (cause, remedy) = match self {
            Self::Accelerations => (
                "the accelerations are not finite",
                "check that the numbers given are finite, and that every coordinate has inertia in this pose",
            ),
            Self::Forces => ("the forces are not finite", defined),
            Self::MassMatrix => ("the mass matrix is not finite", defined),
        };
        Diagnostic::error(cause).remedy(remedy)
    }
}

fn mass_remembers(system: &System) -> bool {
    let (description, layout) = (&system.description, &system.description.layout);
    let first = layout.integrated_range().len();
    let entries = first..first + description.mass_entries.len();
    system.dependence(Kernel::Terms).inputs_of(entries).any(|input| layout.memory_range().contains(&input))
}
