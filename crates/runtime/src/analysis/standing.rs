//! What can be asked of a simulation where it stands.

use dalembert_system::{Bound, Description, Diagnostic, Kernel, Requirement, Role};

use super::linear::{self, Doubts, Holds, Linearization};
use super::point::Point;
use super::{rest, unknown_name};
use crate::Simulation;
use crate::equations::Terms;
use crate::state::{FrictionMode, branches};

/// The inputs and the outputs of a linear model.
#[derive(Default)]
pub struct Ports {
    parameters: Vec<usize>,
    columns: Vec<usize>,
}

impl Ports {
    /// Finds the parameters and the columns with these names.
    pub fn find(
        description: &Description,
        inputs: &[impl AsRef<str>],
        outputs: &[impl AsRef<str>],
    ) -> Result<Self, Diagnostic> {
        let parameters: Vec<&str> = description.parameters.iter().map(|parameter| &parameter.name[..]).collect();
        let columns = description.columns.iter().take_while(|column| column.role != Role::Hidden);
        let columns: Vec<&str> = columns.map(|column| &column.name[..]).collect();
        let find = |name: &str, what: &str, known: &[&str]| {
            known.iter().position(|known| *known == name).ok_or_else(|| unknown_name(name, what, known))
        };
        let inputs = inputs.iter().map(|name| find(name.as_ref(), "a parameter, as an input must be", &parameters));
        let outputs = outputs.iter().map(|name| find(name.as_ref(), "a column, as an output must be", &columns));
        Ok(Self { parameters: inputs.collect::<Result<_, _>>()?, columns: outputs.collect::<Result<_, _>>()? })
    }

    /// Refuses an input that this simulation cannot vary.
    pub fn check(&self, simulation: &Simulation) -> Result<(), Diagnostic> {
        self.parameters.iter().try_for_each(|&parameter| simulation.check_variable(parameter))
    }
}

/// What small disturbances do to a rest pose.
pub struct Stability {
    /// If one grows, the coordinate or state that it moves most.
    pub runaway: Option<String>,
    /// Whether nothing restores some.
    pub neutral: bool,
}

impl Simulation {
    /// The linear model about the present state. Any reasons for doubt are added to the warnings.
    pub fn linearize(&mut self, ports: &Ports) -> Result<Linearization, Diagnostic> {
        let (linear, doubts) = self.linear_model(ports)?;
        self.add_warnings(doubts.warnings.into_iter().chain(doubts.unloaded));
        Ok(linear)
    }

    /// Of a simulation that stands at rest. Where the linear model does not hold, the warnings say so.
    pub fn stability(&mut self) -> Result<Stability, Diagnostic> {
        let (linear, Doubts { warnings, cornered, .. }) = self.linear_model(&Ports::default())?;
        self.add_warnings(warnings);
        let growing = linear.modes.iter().filter(|mode| mode.grows());
        let fastest = growing.max_by(|a, b| a.eigenvalue[0].total_cmp(&b.eigenvalue[0]));
        let most_moved = fastest.map(|mode| mode.shape.first().map_or(&linear.states[0], |share| &share.name).clone());
        let neutral = linear.eigenvalues.contains(&[0.0; 2]);
        // A corner, a contact that carries no load, or a mere wisp of stiffness, leaves the verdict to the higher terms too.
        let undecided = neutral || cornered || !self.system().description.contacts.is_empty();
        let runaway = most_moved.or_else(|| undecided.then(|| rest::slips_away(&self.point(), cornered)).flatten());
        Ok(Stability { runaway, neutral })
    }

    fn point(&self) -> Point<'_> {
        let mut state = self.automaton.plant.state.clone();
        if self.automaton.plant.sliding.is_active() {
            // The inputs hold only one of the sides that the motion combines.
            branches::take(&mut state);
        }
        Point { system: self.system(), constants: self.constants(), inputs: state.inputs().to_vec() }
    }

    fn linear_model(&self, ports: &Ports) -> Result<(Linearization, Doubts), Diagnostic> {
        let (description, mode) = (&self.system().description, self.automaton.plant.mode());
        let state = &self.automaton.plant.state;
        let terms = state.evaluate(Kernel::Terms);
        // A brake that is released is at rest too, but holds nothing.
        let sticks = |friction: usize| {
            let is_released = description.frictions[friction].bound == Bound::Given
                && Terms::new(state, &terms).static_friction(friction) <= 0.0;
            mode.friction(friction) == FrictionMode::Stick && !is_released
        };
        let holds = Holds {
            closed: (0..description.contacts.len()).map(|contact| mode.is_closed(contact)).collect(),
            stuck: (0..description.frictions.len()).map(sticks).collect(),
        };
        let inputs = ports.parameters.iter().map(|&parameter| (parameter, self.constants_slope(parameter))).collect();
        linear::linearize(&self.point(), &holds, inputs, &ports.columns, self.duration())
    }

    /// Refuses a parameter that the points of a table depend on: a derivative by it would leave the table out.
    pub(super) fn check_variable(&self, parameter: usize) -> Result<(), Diagnostic> {
        let (description, slopes) = (&self.system().description, self.constants_slope(parameter));
        let mut tabulated = description.checks.iter().filter(|check| check.must_be == Requirement::Unchanged);
        let Some(fault) = tabulated.find(|check| slopes[check.value] != 0.0).map(|check| check.fault("")) else {
            return Ok(());
        };
        let name = &description.parameters[parameter].name;
        Err(Diagnostic { message: format!("`{name}` cannot vary: {}", fault.message), ..fault })
    }

    /// The derivative of the constants by a parameter, which those defined from it follow.
    fn constants_slope(&self, parameter: usize) -> Vec<f64> {
        let mut parameters = self.parameters.clone();
        parameters.set(parameter, self.constants()[parameter]);
        let (mut direction, mut slopes) = (vec![0.0; parameters.inputs().len()], vec![0.0; self.constants().len()]);
        direction[parameter] = 1.0;
        self.system().tangent(Kernel::Constants, (parameters.inputs(), &direction), (&[], &[]), &mut slopes);
        slopes
    }
}
