//! The jump in the rates from one branch of the equations to the next.
//!
//! Where only forces change, nothing jumps. Where the Lagrangian or a constraint has a kink or a step, the rates do,
//! as they would in the limit of a rounded corner (Weierstrass and Erdmann). With g the guard:
//!
//! ```text
//! p⁺ − p⁻ = λ·∇g,    H⁺ − H⁻ = −λ·∂g/∂t
//! ```
//!
//! If no rates on the far side meet these, the step is too high to climb, and the motion bounces off it.

use dalembert_system::{Description, Diagnostic, Kernel, Place};

use super::contacts::entered;
use crate::constraint::Solution;
use crate::events::Cause;
use crate::impact::match_momentum;
use crate::linear::{add_scaled, dot, largest, scatter};
use crate::plant::Plant;
use crate::state::State;

/// A change below this share is the rounding of the located time, and no jump.
const CONTINUOUS: f64 = 1e-9;

/// A position jumps if it changes by more than this share of its size, or a hundred times the tolerance.
const JUMP: f64 = 1e-7;

/// A switch or a lookup whose guard has reached zero.
#[derive(Clone, Copy)]
pub(super) struct Kink<'a> {
    pub(super) cause: Cause,
    pub(super) name: &'a str,
    pub(super) place: &'a Place,
    pub(super) guard: usize,
    /// The sign of the guard's rate as it crosses.
    pub(super) heading: f64,
    /// Its sign or its piece, among the inputs.
    pub(super) input: usize,
    pub(super) structural: bool,
}

impl<'a> Kink<'a> {
    pub(super) fn of(description: &'a Description, cause: Cause) -> Option<Self> {
        let (name, place, guard, structural, input, heading) = match cause {
            Cause::Switch(index, heading) => {
                let (it, first) = (&description.switches[index], description.layout.switch_range().start);
                (&it.name, &it.place, it.guard, it.structural, first + index, heading)
            }
            Cause::Lookup(index, heading) => {
                let (it, first) = (&description.lookups[index], description.layout.piece_range().start);
                (&it.name, &it.place, it.guard, it.structural, first + index, heading)
            }
            _ => return None,
        };
        Some(Self { cause, name, place, guard, heading, input, structural })
    }
}

/// What a change of branch may make jump.
pub(super) struct Shape {
    momentum: Vec<f64>,
    pub(super) energies: [f64; 3],
    /// The poses of the frames, then the values of the constraints and closed contacts; and the size of each.
    places: Vec<f64>,
    sizes: Vec<f64>,
}

impl Shape {
    pub(super) fn of(plant: &mut Plant) -> Self {
        let Plant { state, scales, dynamics, .. } = plant;
        let mut places = state.evaluate(Kernel::Scene);
        places.truncate(12 * state.description().frames.len());
        // A frame that only time moves has shown its size by its speed.
        let mut direction = Vec::new();
        scales.sizes().write_magnitudes_by_input(state, &mut direction);
        direction.resize(state.inputs().len(), 0.0);
        let changes = state.tangent(Kernel::Scene, &direction);
        let own = |pose: &[f64], change: &[f64]| {
            largest(&pose[..3]).max(largest(&change[..3])).max(scales.sizes().extent().unwrap_or(0.0))
        };
        let lengths = places.chunks_exact(12).zip(changes.chunks(12)).map(|(pose, change)| own(pose, change));
        let mut sizes: Vec<f64> =
            lengths.flat_map(|length| (0..12).map(move |index| if index < 3 { length } else { 1.0 })).collect();
        let (rows, mode) = dynamics.rows(state);
        places.extend(mode.positional().iter().map(|&row| rows.value(row)));
        sizes.extend(
            mode.positional()
                .iter()
                .map(|&row| scales.length(&rows, row).max(rows.spread(row, scales.sizes().units()))),
        );
        Self { momentum: state.evaluate(Kernel::Momentum), energies: state.energies(), places, sizes }
    }

    fn has_moved_to(&self, after: &Self, share: f64) -> bool {
        let sizes = self.sizes.iter().zip(&after.sizes).map(|(a, b)| a.max(*b));
        self.places
            .iter()
            .zip(&after.places)
            .zip(sizes)
            .any(|((before, after), size)| (after - before).abs() > share * size)
    }

    /// Whether the momentum, the energy or the speed of a constraint differs now.
    fn needs_jump(&self, after: &Self, plant: &mut Plant) -> bool {
        let differs = |(before, after): (&f64, &f64)| (after - before).abs() > CONTINUOUS * before.abs();
        let rows = plant.dynamics.rows(&plant.state).0;
        let is_broken = |&row: &usize| {
            rows.speed(row).abs() > CONTINUOUS * rows.speed_terms(row).max(plant.scales.speed(&rows, row))
        };
        self.momentum.iter().zip(&after.momentum).any(differs)
            || (after.energies[2] - self.energies[2]).abs() > CONTINUOUS * largest(&self.energies)
            || plant.state.topology().constraint_rows().iter().any(is_broken)
    }
}

/// Makes the rates jump, if they must, and returns whether they did. `earlier` are the inputs on the branch that was left.
pub(super) fn turn_corner(plant: &mut Plant, before: &Shape, kink: &Kink, earlier: &[f64]) -> Result<bool, Diagnostic> {
    let error = |message: &str, remedy: &str| {
        Diagnostic::error(format!("`{}` {message}", kink.name)).at(kink.place).remedy(remedy)
    };
    let (after, share) = (Shape::of(plant), JUMP.max(100.0 * plant.scales.decisive()));
    if before.has_moved_to(&after, share)
        || (plant.has_contacts() && entered(plant).iter().any(|it| it.depth > share * it.size))
    {
        return Err(error("makes a position jump", "join the two sides with a ramp, such as `min(1, max(0, x))`"));
    } else if !before.needs_jump(&after, plant) {
        return Ok(false);
    }
    let no_way = || {
        error(
            "switches here, and no rates after the switch conserve the momentum",
            "smooth the step, or keep the Lagrangian's derivative with respect to the rates continuous",
        )
    };
    let corner = Corner::new(plant, before, kink.guard).ok_or_else(no_way)?;
    if !corner.pass(plant, kink.heading).ok_or_else(no_way)? {
        plant.state.inputs_mut().copy_from_slice(earlier);
        let wall = Corner::new(plant, before, kink.guard).ok_or_else(no_way)?;
        wall.pass(plant, -kink.heading).filter(|&has_passed| has_passed).ok_or_else(no_way)?;
    }
    Ok(true)
}

/// The jump at a kink, as a function of λ.
struct Corner<'a> {
    before: &'a Shape,
    gradient: Vec<f64>,
    /// ∂g/∂t
    offset: f64,
    /// The rates that driven constraints impose; an impulse works on these whatever else it does.
    driven: Vec<f64>,
    /// How much a unit of λ adds to the guard's rate.
    mobility: f64,
}

impl<'a> Corner<'a> {
    /// Also sets the rates for λ = 0.
    fn new(plant: &mut Plant, before: &'a Shape, guard: usize) -> Option<Self> {
        let gradient = surface_normal(&plant.state, guard);
        let offset = plant.guard_rates()[guard] - dot(&gradient, plant.state.rates());
        let Plant { state, scales, workspace, .. } = plant;
        if state.description().outputs(Kernel::Terms) == 0 {
            let stands = largest(&gradient) == 0.0 && before.momentum == state.evaluate(Kernel::Momentum);
            return stands.then(|| Self { before, driven: vec![0.0; gradient.len()], gradient, offset, mobility: 0.0 });
        }
        let (factored, mut solution) =
            (workspace.factor(state, scales, state.topology().constraint_rows()).ok()?, Solution::default());
        let driven = factored.solve(None, |row| -factored.equations.rows.offset(row), &mut solution).to_vec();
        factored.begin(Some(&gradient), |_| 0.0, &mut solution);
        let whole = dot(&solution.motion, &solution.motion);
        factored.constrain(|_| 0.0, &mut solution);
        let mobility = Some(dot(&solution.motion, &solution.motion))
            .filter(|&left| left > 64.0 * f64::EPSILON * whole)
            .unwrap_or(0.0);
        match_momentum(workspace, state, scales, &before.momentum).then_some(Self {
            before,
            gradient,
            offset,
            driven,
            mobility,
        })
    }

    /// The work that the laws put in with this λ, once the rates are set.
    fn work(&self, state: &State, lambda: f64) -> f64 {
        let mut reaction = state.evaluate(Kernel::Momentum);
        add_scaled(&mut reaction, -1.0, &self.before.momentum);
        add_scaled(&mut reaction, -lambda, &self.gradient);
        dot(&reaction, &self.driven) - lambda * self.offset
    }

    /// Sets the rates that leave with the guard's rate of this sign, and books the work. False if there are none.
    fn pass(&self, plant: &mut Plant, heading: f64) -> Option<bool> {
        let Plant { state, scales, workspace, .. } = plant;
        let gained = |state: &State| state.hamiltonian() - self.before.energies[2];
        if self.mobility == 0.0 {
            // No impulse can hold the switch back, so whatever throws it does the work.
            state.book_work(gained(state));
            return Some(true);
        }
        // The excess energy is a parabola in λ if the Lagrangian is quadratic; for others, each parabola comes nearer.
        let mut lambda = 0.0;
        for _ in 0..100 {
            let excess = gained(state) - self.work(state, lambda);
            let speed = dot(&self.gradient, state.rates()) + self.offset;
            let square = speed * speed - 2.0 * self.mobility * excess;
            if square < 0.0 {
                return Some(false);
            }
            let change = (heading * square.sqrt() - speed) / self.mobility;
            lambda += change;
            let mut momentum = self.before.momentum.clone();
            add_scaled(&mut momentum, lambda, &self.gradient);
            match_momentum(workspace, state, scales, &momentum).then_some(())?;
            if state.description().quadratic || change.abs() <= 1e-13 * lambda.abs() {
                state.book_work(self.work(state, lambda));
                return Some(true);
            }
        }
        None
    }
}

/// A guard's gradient by the positions. A guard of the rates is no surface to bounce off, and has none: the momentum
/// simply carries over.
fn surface_normal(state: &State, guard: usize) -> Vec<f64> {
    let (layout, mut gradient) = (state.layout(), vec![0.0; state.layout().rates]);
    let mut direction = vec![0.0; layout.inputs()];
    direction[layout.rate_range()].iter_mut().zip(1..).for_each(|(entry, n)| *entry = scatter(n));
    if state.tangent(Kernel::Guards, &direction)[guard] == 0.0 {
        let mut unit = gradient.clone();
        for (rate, entry) in gradient.iter_mut().enumerate() {
            unit[rate] = 1.0;
            *entry = state.tangent(Kernel::Guards, &state.direction_of(&unit))[guard];
            unit[rate] = 0.0;
        }
    }
    gradient
}
