//! The mechanisms of the peers' benchmark, as model files.

use dalembert_jit::Jit;
use dalembert_model::Model;
use dalembert_symbolic::Derived;
use dalembert_system::{Diagnostic, Kernel, System};

use crate::{Result, timing};

/// An unforced serial chain of hinges, in relative angles.
#[derive(Clone, Copy)]
pub(crate) enum Chain {
    /// Unit point masses on unit rods, in a plane.
    Pendulum(usize),
    /// Rigid bodies on hinges about z, y and x in turn.
    Spatial(usize),
}

pub(crate) const CASES: [Chain; 7] = {
    use Chain::{Pendulum, Spatial};
    [Pendulum(2), Pendulum(5), Pendulum(10), Pendulum(20), Pendulum(50), Spatial(7), Spatial(20)]
};

impl Chain {
    pub(crate) fn links(self) -> usize {
        let (Self::Pendulum(links) | Self::Spatial(links)) = self;
        links
    }

    pub(crate) fn name(self) -> String {
        format!("{}{}", if let Self::Pendulum(_) = self { "pendulum" } else { "chain" }, self.links())
    }

    pub(crate) fn yaml(self) -> String {
        let (gravity, offset, body, axes) = match self {
            Self::Pendulum(_) => ("[0, -9.81]", "[0, -1]", "center: [0, -1]", ["z"; 3]),
            Self::Spatial(_) => (
                "[0, 0, -9.81]",
                "[0.3, 0]",
                "center: [0.15, 0.02, 0.01], inertia: [0.01, 0.02, 0.025]",
                ["z", "y", "x"],
            ),
        };
        let section = |entry: &dyn Fn(usize) -> String| {
            (0..self.links()).map(|i| format!("  {}\n", entry(i))).collect::<String>()
        };
        let mount =
            |i: usize| if i == 0 { String::new() } else { format!("parent: link{}, translate: {offset}, ", i - 1) };
        format!(
            "gravity: {gravity}\ncoordinates:\n{}frames:\n{}bodies:\n{}",
            section(&|i| format!("q{i}: 0.1")),
            section(&|i| format!("link{i}: {{{}rotate: {{{}: q{i}}}}}", mount(i), axes[i % 3])),
            section(&|i| format!("link{i}: {{mass: 1, {body}}}")),
        )
    }

    fn model(self) -> Result<Model> {
        Ok(dalembert_model::parse(&self.yaml(), &format!("{}.yaml", self.name()), "".as_ref()).map_err(all_errors)?)
    }

    pub(crate) fn derive(self) -> Result<Derived> {
        Ok(dalembert_symbolic::derive(&self.model()?).map_err(all_errors)?)
    }

    pub(crate) fn rust(self) -> Result<String> {
        Ok(dalembert_symbolic::emit::rust::source(&self.model()?, "cargo xtask bench").map_err(all_errors)?)
    }

    /// The time, the positions and the rates of the peers' 64 states.
    pub(crate) fn states(self) -> Vec<Vec<f64>> {
        let links = || (0..self.links()).map(|i| i as f64);
        let state = |k: f64| {
            let (positions, rates) =
                (links().map(|i| (1.0 + i + 0.37 * k).sin()), links().map(|i| (2.0 + 3.0 * i + 0.61 * k).cos()));
            [0.0].into_iter().chain(positions).chain(rates).collect()
        };
        (0..64).map(f64::from).map(state).collect()
    }

    /// The nanoseconds for a call, as the runtime makes it, and the accelerations in each state.
    pub(crate) fn time_jit(self, derived: &Derived) -> (f64, Vec<f64>) {
        let system = System::new(derived.description.clone(), Box::new(Jit::new(derived.programs.clone())));
        let (system, constants) = (std::hint::black_box(&system), constants(derived));
        timing::time_derivative(&self.states(), self.links(), |x, out| {
            system.evaluate(Kernel::Derivative, x, &constants, out)
        })
    }
}

/// Those of a model with no parameters.
pub(crate) fn constants(derived: &Derived) -> Vec<f64> {
    let system = System::new(derived.description.clone(), Box::new(Jit::new(derived.programs.clone())));
    let mut constants = vec![0.0; system.description.outputs(Kernel::Constants)];
    system.evaluate(Kernel::Constants, &[], &[], &mut constants);
    constants
}

/// The operations in one evaluation of a kernel.
pub(crate) fn operations(derived: &Derived, kernel: Kernel) -> usize {
    derived.programs.iter().filter(|entry| entry.0 == kernel).map(|entry| entry.1.operation_count()).sum()
}

pub(crate) fn all_errors(errors: Vec<Diagnostic>) -> String {
    errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A snapshot, so that slower code fails without a timer. Lower a count when it falls.
    #[test]
    fn operation_counts() {
        let counts = CASES.map(|chain| operations(&chain.derive().unwrap(), Kernel::Derivative));
        assert_eq!(counts, [24, 125, 295, 635, 1655, 1384, 4785]);
    }

    #[test]
    fn every_kernel_and_the_graph_grow_in_proportion_to_the_links() {
        for kind in [Chain::Pendulum, Chain::Spatial] {
            let [small, large] = [50, 500].map(|links| {
                let mut derived = kind(links).derive().unwrap();
                let nodes = derived.graph.enter(dalembert_expr::Graph::node_count).unwrap();
                derived.programs.iter().map(|(_, program)| program.steps().len()).chain([nodes]).collect::<Vec<_>>()
            });
            assert!(small.iter().zip(&large).all(|(small, large)| *large <= 11 * small), "{small:?} became {large:?}");
        }
    }
}
