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

use dalembert_system::{Diagnostic, Kernel};

use super::Simulation;
use super::crossing::Kink;
use crate::contact::match_momentum;
use crate::dynamics::Dynamics;

use crate::linear::{add_scaled, dot, largest, scatter};

/// A change below this share is the rounding of the located time, and no jump.
const CONTINUOUS: f64 = 1e-9;

/// What a change of branch may make jump.
pub(super) struct Shape {
    momentum: Vec<f64>,
    pub(super) energies: [f64; 3],
    /// The poses of the frames, then the values of the constraints and closed contacts.
    places: Vec<f64>,
}

impl Shape {
    pub(super) fn of(dynamics: &mut Dynamics) -> Self {
        let mut places = dynamics.evaluate(Kernel::Scene);
        places.truncate(12 * dynamics.description().frames.len());
        dynamics.load_involved_rows();
        places.extend(dynamics.mode().positional.iter().map(|&row| dynamics.rows.value(row)));
        Self { momentum: dynamics.evaluate(Kernel::Momentum), energies: dynamics.energies(), places }
    }
}

fn differ(before: &[f64], after: &[f64], allowed: f64) -> bool {
    before.iter().zip(after).any(|(before, after)| (after - before).abs() > allowed)
}

impl Simulation {
    /// Makes the rates jump, if they must. `earlier` are the inputs on the branch that was left.
    pub(super) fn turn_corner(&mut self, before: &Shape, kink: &Kink, earlier: &[f64]) -> Result<bool, Diagnostic> {
        let error = |message: &str, remedy: &str| {
            Diagnostic::error(format!("`{}` {message}", kink.name)).at(kink.place).remedy(remedy)
        };
        let after = Shape::of(&mut self.dynamics);
        let allowed = (100.0 * self.accuracy.noise()).max(1e-7) * largest(&before.places).max(1.0);
        if differ(&before.places, &after.places, allowed)
            || self.entered_contacts().iter().any(|&(_, depth)| depth > allowed)
        {
            return Err(error("makes a position jump", "join the two sides with a ramp, such as `min(1, max(0, x))`"));
        }
        let dynamics = &mut self.dynamics;
        let is_met = |constraint| dynamics.rate_miss(constraint, CONTINUOUS).is_none();
        if !differ(&before.momentum, &after.momentum, CONTINUOUS * largest(&before.momentum))
            && !differ(&before.energies[2..], &after.energies[2..], CONTINUOUS * largest(&before.energies))
            && dynamics.description().constraints.iter().all(is_met)
        {
            return Ok(false);
        }

        let no_way = || {
            error(
                "leaves no rates that keep the momentum",
                "smooth the step, or keep the Lagrangian's slope in the rates continuous",
            )
        };
        let corner = Corner::new(dynamics, before, kink.guard).ok_or_else(no_way)?;
        if !corner.pass(dynamics, kink.heading).ok_or_else(no_way)? {
            dynamics.inputs.copy_from_slice(earlier);
            let wall = Corner::new(dynamics, before, kink.guard).ok_or_else(no_way)?;
            wall.pass(dynamics, -kink.heading).filter(|&has_passed| has_passed).ok_or_else(no_way)?;
        }
        Ok(true)
    }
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
    fn new(dynamics: &mut Dynamics, before: &'a Shape, guard: usize) -> Option<Self> {
        let layout = dynamics.layout;
        let mut gradient = vec![0.0; layout.rates];
        for (rate, entry) in gradient.iter_mut().enumerate() {
            *entry = dynamics.slopes_of(Kernel::Guards, &dynamics.direction_of(rate))[guard];
        }
        // A guard of the rates is no surface to bounce off: the momentum simply carries over.
        let mut direction = vec![0.0; layout.inputs()];
        direction[layout.rate_range()].iter_mut().zip(1..).for_each(|(entry, n)| *entry = scatter(n));
        if dynamics.slopes_of(Kernel::Guards, &direction)[guard] != 0.0 {
            gradient.fill(0.0);
        }
        let offset = dynamics.guard_slopes()[guard] - dot(&gradient, dynamics.rates());

        let (mut driven, mut mobility) = (vec![0.0; layout.rates], 0.0);
        if !dynamics.terms.is_empty() {
            dynamics.load_terms().ok()?;
            let constraints = dynamics.links.constraint_rows.clone();
            dynamics.span_of(&constraints);
            let imposed = |column: usize| -dynamics.rows.offset(constraints[column]);
            dynamics.span.add_reaching(imposed, &mut driven, &mut Vec::new());
            dynamics.mass.unwhiten(&mut driven);
            let mut free = gradient.clone();
            dynamics.mass.whiten(&mut free);
            let whole = dot(&free, &free);
            dynamics.span.remove_from(&mut free);
            mobility = Some(dot(&free, &free)).filter(|&left| left > 1e-14 * whole).unwrap_or(0.0);
            match_momentum(dynamics, &before.momentum).then_some(())?;
        } else if largest(&gradient) > 0.0 || differ(&before.momentum, &dynamics.evaluate(Kernel::Momentum), 0.0) {
            return None;
        }
        Some(Self { before, gradient, offset, driven, mobility })
    }

    /// The work that the laws put in with this λ, once the rates are set.
    fn work(&self, dynamics: &Dynamics, lambda: f64) -> f64 {
        let mut reaction = dynamics.evaluate(Kernel::Momentum);
        add_scaled(&mut reaction, -1.0, &self.before.momentum);
        add_scaled(&mut reaction, -lambda, &self.gradient);
        dot(&reaction, &self.driven) - lambda * self.offset
    }

    /// Sets the rates that leave with the guard's rate of this sign, and books the work. False if there are none.
    fn pass(&self, dynamics: &mut Dynamics, heading: f64) -> Option<bool> {
        let gained = |dynamics: &Dynamics| dynamics.hamiltonian() - self.before.energies[2];
        if self.mobility == 0.0 {
            // The switch is thrown by time alone, which does the work.
            dynamics.book_work(gained(dynamics));
            return Some(true);
        }
        // The excess energy is a parabola in λ if the Lagrangian is quadratic; for others, each parabola comes nearer.
        let mut lambda = 0.0;
        for _ in 0..100 {
            let excess = gained(dynamics) - self.work(dynamics, lambda);
            let speed = dot(&self.gradient, dynamics.rates()) + self.offset;
            let square = speed * speed - 2.0 * self.mobility * excess;
            if square < 0.0 {
                return Some(false);
            }
            let change = (heading * square.sqrt() - speed) / self.mobility;
            lambda += change;
            let mut momentum = self.before.momentum.clone();
            add_scaled(&mut momentum, lambda, &self.gradient);
            match_momentum(dynamics, &momentum).then_some(())?;
            if dynamics.description().quadratic || change.abs() <= 1e-13 * lambda.abs() {
                dynamics.book_work(self.work(dynamics, lambda));
                return Some(true);
            }
        }
        None
    }
}
