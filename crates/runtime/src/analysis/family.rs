//! Runs that differ in some values, and how their starts differ.

use dalembert_system::{Diagnostic, Kernel, Start};

use super::first_error;
use crate::linear::{add_scaled, scatter};
use crate::sensitivity::{self, Direction, write_sizes};
use crate::{Settable, Setup, Simulation};

/// What is differenced is moved by this share of its size. The differences are of order four, or two at a bound.
const NUDGE: (f64, f64) = (2e-4, 2e-6);

/// The runs of one model, with a value for each of some parameters and starts.
pub struct Family<'a> {
    /// Those, as the columns name them.
    pub names: &'a [String],
    /// A large change of each, where that is known; otherwise its own size is taken.
    pub reaches: &'a [f64],
    /// With a value for each, or with none, as the model has them.
    pub setup: &'a (dyn Fn(&[f64]) -> Result<Setup, Diagnostic> + Sync),
    /// Whether anything else in a setup may follow those values.
    pub has_expressions: bool,
    /// Starts a run.
    pub start: &'a (dyn Fn(&Setup) -> Result<Simulation, Vec<Diagnostic>> + Sync),
    /// Whether to give up; asked at every step.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// The derivative of a start by one value.
pub struct Seed(pub(super) Direction);

impl Seed {
    /// The derivative of the duration.
    pub fn duration(&self) -> f64 {
        self.0.duration
    }
}

impl Family<'_> {
    /// With a value for each name, or with none.
    pub fn begin(&self, values: &[f64]) -> Result<Simulation, Diagnostic> {
        (self.start)(&(self.setup)(values)?).map_err(first_error)
    }

    /// The value that each name has at a start.
    pub fn values(&self, start: &Simulation) -> Result<Vec<f64>, Diagnostic> {
        let value = |name: &String| match Settable::find(&start.system().description, name)? {
            Settable::Parameter(index) => start.check_variable(index).map(|()| start.constants()[index]),
            Settable::Input(index) => Ok(start.inputs()[index]),
        };
        self.names.iter().map(value).collect()
    }

    /// One for each name, at the start that has these values.
    pub fn seeds(&self, start: &mut Simulation, values: &[f64]) -> Result<Vec<Seed>, Diagnostic> {
        let (setup, system) = ((self.setup)(values)?, start.system().clone());
        let (description, mut seeds) = (&system.description, Vec::new());
        let is_turned = |&(input, _): &(usize, f64)| {
            start.state().topology().quaternions().iter().any(|&it| (it..it + 4).contains(&input))
        };
        let has_guesses = description.parameters.iter().any(|parameter| parameter.guessed);
        let is_assembled = !(description.constraints.is_empty() && description.targets.is_empty())
            || setup.start.unwrap_or(description.settings.start) != Start::Given
            || setup.inputs.iter().any(is_turned);
        for index in 0..self.names.len() {
            let (mut direction, changes) = self.constants(start, (values, &setup), index)?;
            if is_assembled {
                let (moving, constants) = (1..description.layout.memory_range().end, start.constants().len());
                let all = differences(values, index, direction.reach, |values| {
                    let start = self.begin(values)?;
                    Ok([start.constants(), &start.inputs()[moving.clone()], &[start.duration()]].concat())
                })
                .map_err(|error| self.cannot_change(index, error))?;
                if has_guesses {
                    direction = self.direction(start, all[..constants].to_vec(), (index, direction.reach))?;
                }
                direction.inputs[moving.clone()].copy_from_slice(&all[constants..][..moving.len()]);
                direction.inputs[description.layout.work()..description.layout.memory_range().start].fill(0.0);
                counts(start).into_iter().for_each(|input| direction.inputs[input] = 0.0);
                direction.duration = all[all.len() - 1];
            } else {
                write_start(start, &setup, &changes, &mut direction);
                sensitivity::remember(start.plant(), std::slice::from_mut(&mut direction), Kernel::FirstMemory);
            }
            seeds.push(Seed(direction));
        }
        Ok(seeds)
    }

    /// A direction in which one value changes the constants and the duration, and how it changes the setup.
    pub(super) fn constants(
        &self,
        at: &mut Simulation,
        (values, setup): (&[f64], &Setup),
        index: usize,
    ) -> Result<(Direction, Setup), Diagnostic> {
        let (system, mut changes) = (at.system().clone(), Setup::default());
        let own = match Settable::find(&system.description, &self.names[index])? {
            Settable::Parameter(_) => values[index].abs(),
            Settable::Input(input) => {
                let mut sizes = Vec::new();
                write_sizes(at.plant(), &mut sizes);
                sizes[input]
            }
        };
        let reach = self.reaches.get(index).copied().unwrap_or(if own > 0.0 { own } else { 1.0 });
        if self.has_expressions {
            let numbers = |setup: Setup| {
                setup.parameters.iter().chain(&setup.inputs).map(|it| it.1).chain(setup.duration).collect()
            };
            let slopes = differences(values, index, reach, |values| (self.setup)(values).map(numbers));
            let mut slopes = slopes.map_err(|error| self.cannot_change(index, error))?.into_iter();
            let mut take =
                |all: &[(usize, f64)]| all.iter().map(|it| it.0).zip(&mut slopes).filter(|it| it.1 != 0.0).collect();
            (changes.parameters, changes.inputs) = (take(&setup.parameters), take(&setup.inputs));
            changes.duration = slopes.next();
        }
        changes.set(&system.description, &self.names[index], 1.0)?;
        changes.parameters.reverse();
        let constants = at.parameters().slopes_along(&system, at.constants(), &changes.parameters)?;
        let mut direction = self.direction(at, constants, (index, reach))?;
        direction.duration = match (setup.duration, &system.description.settings.duration) {
            (None, Some((slot, _))) => direction.constants[*slot],
            _ => changes.duration.unwrap_or(0.0),
        };
        Ok((direction, changes))
    }

    fn direction(
        &self,
        at: &Simulation,
        constants: Vec<f64>,
        (index, reach): (usize, f64),
    ) -> Result<Direction, Diagnostic> {
        let (mut direction, name) = (Direction::new(at.state(), constants, reach), &self.names[index]);
        direction.name = Some(name.as_str().into());
        if direction.keeps_the_pieces(at.state()) {
            return Ok(direction);
        }
        let cause = format!(
            "there is no derivative by `{name}`: even the smallest change in it alters which edges or \
             faces a shape has"
        );
        Err(Diagnostic::error(cause)
            .remedy("move the shape's points together, or start from a shape that is less regular"))
    }

    fn cannot_change(&self, index: usize, error: Diagnostic) -> Diagnostic {
        Diagnostic { message: format!("`{}` cannot change by itself: {}", self.names[index], error.message), ..error }
    }
}

/// The inputs that remember a count, as of a cable's turns. A count may differ between two starts, but has no slope.
fn counts(start: &Simulation) -> Vec<usize> {
    let (state, range) = (start.state(), start.state().layout().memory_range());
    let [inputs, constants] =
        [state.direction_size(), state.constants().len()].map(|size| Vec::from_iter((1..=size).map(scatter)));
    let mut slopes = vec![0.0; range.len()];
    state.tangent_into(Kernel::FirstMemory, &inputs, &constants, &mut slopes);
    range.zip(slopes).filter(|it| it.1 == 0.0).map(|it| it.0).collect()
}

/// Gives a direction the derivative of a start that is just as it is written, or set.
fn write_start(start: &Simulation, setup: &Setup, changes: &Setup, direction: &mut Direction) {
    let written = crate::start::written(start.state().description(), &direction.constants);
    direction.inputs[1..][..written.len()].copy_from_slice(&written);
    setup.inputs.iter().for_each(|&(input, _)| direction.inputs[input] = 0.0);
    changes.inputs.iter().for_each(|&(input, slope)| direction.inputs[input] = slope);
}

/// The derivative of some numbers by one of the values: from both sides, or from the one that is not refused.
fn differences(
    values: &[f64],
    index: usize,
    reach: f64,
    numbers: impl Fn(&[f64]) -> Result<Vec<f64>, Diagnostic>,
) -> Result<Vec<f64>, Diagnostic> {
    // Each pair is taken as a difference, so that what does not change has no slope at all.
    let sum = |step: f64, pairs: [(f64, [f64; 2]); 2]| {
        let mut slopes = Vec::new();
        for (weight, offsets) in pairs {
            let [ahead, behind] = offsets.map(|offset| {
                let mut moved = values.to_vec();
                moved[index] += offset * step;
                numbers(&moved)
            });
            let change = Vec::from_iter(ahead?.iter().zip(behind?).map(|(ahead, behind)| ahead - behind));
            slopes.resize(change.len(), 0.0);
            add_scaled(&mut slopes, weight / step, &change);
        }
        Ok(slopes)
    };
    let one_sided = |step: f64| sum(step, [(2.0, [1.0, 0.0]), (-0.5, [2.0, 0.0])]);
    sum(NUDGE.0 * reach, [(2.0 / 3.0, [1.0, -1.0]), (-1.0 / 12.0, [2.0, -2.0])]).or_else(|error: Diagnostic| {
        one_sided(NUDGE.1 * reach).or_else(|_| one_sided(-NUDGE.1 * reach)).map_err(|_| error)
    })
}
