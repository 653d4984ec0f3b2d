//! Rest poses as a parameter changes.

use dalembert_system::Diagnostic;
use nalgebra::{DMatrix, DVector};

use super::continuation::{self, Curve, Diagram, Equations, Local, Miss, Solution, Space, Tracer};
use super::{Axis, Family};
use crate::Simulation;
use crate::linearization::eigenvalues;
use crate::simulation::placed;

/// The most positions, rates and states.
const MOST_UNKNOWNS: usize = 400;

/// One rest pose.
pub struct Rest {
    /// Every column.
    pub columns: Vec<f64>,
    /// Whether no small disturbance grows.
    pub stable: bool,
}

#[derive(Clone)]
struct Pose {
    node: Simulation,
    value: f64,
    /// What each unknown does to the state.
    steps: DMatrix<f64>,
}

struct Rests<'a> {
    space: Space<'a>,
    /// The unit of time.
    span: f64,
}

/// From the rest pose at which the family starts with the axis's first value. `watch` hears the share that is done, and
/// says whether to give up.
pub fn follow_rests(
    family: &Family,
    axis: &Axis,
    mut first: Simulation,
    watch: &dyn Fn(f64) -> bool,
) -> Result<Diagram<Rest>, Diagnostic> {
    let unit = continuation::check_range(axis, &first.system().description)?;
    let rests = Rests { space: Space::new(family, &mut first, unit), span: first.duration() };
    if rests.space.chart.units.len() > MOST_UNKNOWNS {
        let cause = format!("a branch may have at most {MOST_UNKNOWNS} positions, rates and states");
        return Err(Diagnostic::error(cause).remedy("use `sweep --at-equilibrium`"));
    }
    let (warnings, guess) =
        (first.warnings().to_vec(), Pose { node: first, value: axis.value(0), steps: DMatrix::zeros(0, 0) });
    let first = continuation::solve(&rests, guess, None, 8).map_err(|miss| match miss {
        Miss::Failed(error) => error,
        Miss::Short(_) => Diagnostic::error("the forces balance, but something goes on moving or changing")
            .remedy("stop what drives it, or use `sweep --at-equilibrium`"),
    })?;
    let report = |Solution { guess, .. }: &Solution<Pose>| {
        Ok(Rest { columns: guess.node.columns()?, stable: guess.node.clone().stability()?.runaway.is_none() })
    };
    let mut diagram = Tracer::new(&rests, axis, &report, watch).trace(first)?;
    diagram.warnings.splice(0..0, warnings);
    Ok(diagram)
}

impl Equations for Rests<'_> {
    type Guess = Pose;

    fn linearize(&self, Pose { node, value, steps }: &mut Pose) -> Result<Local, Diagnostic> {
        let (chart, parameter, plant) = (&self.space.chart, self.space.along_parameter(node, *value)?, node.plant());
        let basis = chart.basis(plant);
        let mut directions = chart.directions(&plant.state, &basis);
        directions.push(parameter);
        *steps = chart.steps_of(&plant.state, &directions);
        let mut jacobian = basis.tr_mul(&chart.motion_slopes(plant, &mut directions)) * self.span;
        let mut residual = basis.tr_mul(&chart.motion(plant)) * self.span;
        let spectrum = eigenvalues(&jacobian.columns(0, basis.ncols()).into(), 1.0)?.into_iter().map(|it| (it, it.re));
        let mut spectrum = Vec::from_iter(spectrum);
        spectrum.sort_by(|a, b| b.1.total_cmp(&a.1));
        // A residual is then a distance, however stiff its coordinate is.
        for (mut row, residual) in jacobian.row_iter_mut().zip(&mut residual) {
            let size = row.norm().max(1.0);
            row /= size;
            *residual /= size;
        }
        let (mode, activity) = (plant.mode(), plant.state.activity());
        let pattern = [mode.closed().len(), mode.stuck().count(), activity.pressed().len()].map(|count| count as i64);
        Ok(Local {
            frame: continuation::frame(steps, basis.ncols()),
            residual,
            jacobian,
            spectrum,
            pattern: pattern.into(),
        })
    }

    fn moved(&self, Pose { node, value, steps }: &Pose, change: &DVector<f64>) -> Result<Pose, Diagnostic> {
        let (value, mut step) = (value + self.space.unit * change[change.len() - 1], steps * change);
        let rates = node.state().layout().rates;
        step.rows_mut(rates, rates).fill(0.0);
        Ok(Pose { node: self.space.moved(node, (node.time(), value), Some(&step))?, value, steps: steps.clone() })
    }

    fn goals(&self) -> [f64; 2] {
        [1e-14, 1e-9]
    }
}

impl Curve for Rests<'_> {
    const HAS_MULTIPLIERS: bool = false;

    fn value(&self, pose: &Pose) -> f64 {
        pose.value
    }

    fn unit(&self) -> f64 {
        self.space.unit
    }

    fn margin(&self) -> f64 {
        1e-7
    }

    fn difference(&self, from: &Pose, to: &Pose) -> DVector<f64> {
        self.space.between(from.node.state(), to.node.state()).push((to.value - from.value) / self.space.unit)
    }

    fn with_value(&self, pose: &Pose, value: f64) -> Result<Pose, Diagnostic> {
        Ok(Pose {
            node: self.space.moved(&pose.node, (pose.node.time(), value), None)?,
            value,
            steps: pose.steps.clone(),
        })
    }

    fn leap(&self, Pose { node, steps, .. }: &Pose, value: f64) -> Result<Pose, Diagnostic> {
        let node = placed(node, (node.time(), &self.space.setup(value)?), |plant| {
            plant.set_mode(crate::state::Mode::open(plant.description()));
            crate::equilibrium::settle(plant).map(drop)
        });
        Ok(Pose { node: node?, value, steps: steps.clone() })
    }
}
