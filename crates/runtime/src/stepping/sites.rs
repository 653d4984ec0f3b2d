//! What a step asks of each contact, and what comes of it.
//!
//! Rows are taken at the middle of the step. As the positions coast, a row's speed there differs from that at either
//! end by its *bend*, which is its bias over half the step. Allowing for it keeps a curved path on its surface.

use dalembert_system::{Compliance, Description, Pair, Place};

use super::solver::{HuntCrossley, Normal, Problem, Site, Solver, Spring, WIDTH};
use crate::linear::{larger, length, smaller};

/// An approach below this share of a site's load is the solver's error, and does not rebound.
const STEADY: f64 = 0.02;

/// A spring that is too stiff for the step rings, and does not bounce, below this many times its site's load.
const RINGING: f64 = 2.0;

/// An overlap is left alone within this share of the distance that the load would move its bodies in a step.
const SLOP: f64 = 0.1;

/// It is also left alone within this share of the contact's size.
const UNSEEN: f64 = 1e-9;

/// A step, and the time from its middle to that of the next.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) length: f64,
    pub(super) ahead: f64,
}

/// What a site belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Constraint(usize),
    Friction(usize),
    Contact(usize),
    Pair(Pair),
}

impl Owner {
    pub(super) fn subject(self, description: &Description) -> (String, &Place) {
        let Description { constraints, frictions, contacts, collisions, .. } = description;
        match self {
            Self::Constraint(index) => (constraints[index].name.clone(), &constraints[index].place),
            Self::Friction(index) => (frictions[index].name.clone(), &frictions[index].place),
            Self::Contact(index) => (contacts[index].name.clone(), &contacts[index].place),
            Self::Pair(pair) => (pair.name(collisions), &collisions.sets[pair.set].place),
        }
    }
}

/// A normal and two rows of slip, at the middle of the step and at the rates of its start.
#[derive(Clone, Copy)]
pub(super) struct Kinematics {
    pub(super) owner: Owner,
    pub(super) gap: f64,
    /// A length that the gap can be compared with.
    pub(super) size: f64,
    pub(super) speeds: [f64; 3],
    /// The part of the speeds that no rate gives.
    pub(super) drives: [f64; 3],
    pub(super) biases: [f64; 3],
}

#[derive(Clone, Copy)]
pub(super) struct Law {
    pub(super) restitution: f64,
    pub(super) mu: f64,
    pub(super) compliance: Option<HuntCrossley>,
}

pub(super) fn hunt_crossley(
    Compliance { stiffness, exponent, damping }: Compliance,
    constants: &[f64],
) -> HuntCrossley {
    HuntCrossley { stiffness: constants[stiffness], exponent: constants[exponent], damping: constants[damping] }
}

/// What the impulses of a step have done.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) work: f64,
    /// The part of the work that grows as the square of the time within the step.
    pub(super) quadratic: f64,
    /// The work of contacts on their relative motion, and the energy of the approaches that rebound.
    pub(super) gain: f64,
    pub(super) struck: Option<(f64, Owner)>,
    /// What compliant contacts have stored, by their law.
    pub(super) stored: f64,
    /// The most by which the path of a site that pushes leaves a straight line, for its size.
    pub(super) bent: Option<(f64, Owner)>,
    /// Whether some row moves by itself.
    pub(super) is_driven: bool,
    /// The deepest overlap for its size, with that depth.
    pub(super) deepest: Option<(f64, f64, Owner)>,
}

/// The contact problem of a step, with the kinematics of each site.
#[derive(Clone, Default)]
pub(super) struct Sites {
    pub(super) problem: Problem,
    pub(super) kinematics: Vec<Kinematics>,
    /// Those that rebound.
    struck: Vec<usize>,
}

impl Sites {
    pub(super) fn clear(&mut self) {
        self.problem.clear();
        self.kinematics.clear();
        self.struck.clear();
    }

    /// Each of these makes a site of the tiles that have been added since the last. `guess` is an impulse.
    fn add(&mut self, kinematics: Kinematics, guess: [f64; 3]) -> &mut Site {
        self.kinematics.push(kinematics);
        let site = self.problem.add_site();
        (site.impulse, site.offsets, site.scale) = (guess, kinematics.speeds, site.load);
        site
    }

    /// Reversing the speed at the middle does no work, and leaves none at the end.
    pub(super) fn add_constraint(&mut self, kinematics: Kinematics, guess: [f64; 3]) {
        let site = self.add(kinematics, guess);
        (site.normal, site.offsets[0]) = (Normal::Bilateral, 2.0 * kinematics.speeds[0]);
        site.scale += site.offsets[0].abs();
    }

    /// A friction whose force is given.
    pub(super) fn add_friction(&mut self, kinematics: Kinematics, guess: [f64; 3], force: f64, span: Span) {
        let site = self.add(kinematics, guess);
        site.bound = force.max(0.0) * span.length;
        site.scale += site.bound * site.mobility[1];
        bend_slip(site, &kinematics, span);
    }

    pub(super) fn add_contact(&mut self, mut kinematics: Kinematics, guess: [f64; 3], law: Law, span: Span) {
        let (Kinematics { gap, speeds: [speed, ..], biases: [bias, ..], .. }, h) = (kinematics, span.length);
        // A gap that curves open is relied on to do so only if it will not shut first, since an impact ends the curve.
        let will_shut = speed < 0.0 && speed * speed > 2.0 * bias * (larger(gap, 0.0) + 0.025 * span.ahead * h * bias);
        let bias = if bias > 0.0 && will_shut && law.compliance.is_none() { 0.0 } else { bias };
        kinematics.biases[0] = bias;
        let (bend, gap) = (h / 2.0 * bias, gap - h * h / 8.0 * bias);
        let tiles = self.problem.next_tile()..self.problem.tiles.len();
        let pulled = if law.restitution > 0.0 { self.problem.free_speed(tiles) } else { 0.0 };
        let (index, site) = (self.kinematics.len(), self.add(kinematics, guess));
        site.mu = law.mu;
        bend_slip(site, &kinematics, span);
        let start = speed - bend;
        if let Some(law) = law.compliance {
            let is_stiff = || h * site.mobility[0] * law.force(h * site.load) > site.load;
            let settles = law.damping > 0.0 && start.abs() < RINGING * site.load && is_stiff();
            site.normal =
                Normal::Compliant(Spring { law, step: h, depth: h / 2.0 * start - gap, speed: start, settles });
            site.offsets[0] += bend;
            site.scale += speed.abs() + guess[0] * site.mobility[0];
            return;
        }
        // The gap may shut by the next middle, and no more. If it would, it rebounds from where it is.
        let (shutting, rebound) = (-larger(gap, 0.0) / span.ahead, -law.restitution * start);
        let pulled = smaller(pulled, 0.0);
        let rebounds = rebound > 0.0 && start < pulled - STEADY * site.load && speed + bend + pulled < shutting;
        let least = if rebounds { rebound } else { smaller(shutting, rebound) };
        (site.normal, site.offsets[0]) = (Normal::Unilateral, speed + bend - least);
        site.scale += larger(-site.offsets[0], 0.0);
        self.struck.extend(rebounds.then_some(index));
    }

    /// Once solved, a site's speeds at the middle of the step, for the rates of its end.
    pub(super) fn final_speeds(&self, index: usize) -> [f64; 3] {
        let changes = self.problem.speeds(&self.problem.sites[index], &self.problem.motion);
        std::array::from_fn(|row| self.kinematics[index].speeds[row] + changes[row])
    }

    /// Once solved, sums up; and makes each gap that which its site ends the step with, or has at the next middle if
    /// that is less.
    pub(super) fn tally(&mut self, span: Span) -> Tally {
        let (mut tally, h) = (Tally::default(), span.length);
        for (site, own) in self.problem.sites.iter().zip(&mut self.kinematics) {
            let changes = self.problem.speeds(site, &self.problem.motion);
            let work = |speeds: [f64; 3]| (0..3).map(|row| site.impulse[row] * speeds[row]).sum::<f64>();
            // Each impulse works at the mean of the speeds before and after (Kelvin).
            let (relative, quadratic) = (work(own.speeds) + work(changes) / 2.0, work(changes) / 2.0);
            tally.work += relative - work(own.drives);
            tally.quadratic += quadratic;
            tally.is_driven |= own.drives[0] != 0.0;
            let bend = h * h / 2.0 * own.biases[0].abs() / own.size;
            if site.impulse[0] > 0.0 && own.size > 0.0 && bend > tally.bent.map_or(0.0, |it| it.0) {
                tally.bent = Some((bend, own.owner));
            }
            if let Normal::Compliant(spring) = site.normal {
                tally.stored += spring.stored(site.offsets[0] + changes[0]);
            } else if matches!(site.normal, Normal::Unilateral) {
                tally.gain += relative;
                let depth = smaller(-own.gap, h / 2.0 * own.speeds[0] - own.gap) - (h * h / 8.0 * own.biases[0]).abs();
                if depth > tally.deepest.map_or(0.0, |it| it.0) * own.size {
                    tally.deepest = Some((depth / own.size, depth, own.owner));
                }
                let speed = own.speeds[0] + changes[0] + h / 2.0 * own.biases[0];
                own.gap += smaller(span.ahead * speed, h / 2.0 * speed) - h * h / 8.0 * own.biases[0];
            }
        }
        let energy = |&index: &usize| (self.problem.sites[index].impulse[0] * self.kinematics[index].speeds[0]).abs();
        tally.struck = self.struck.first().map(|&it| (self.struck.iter().map(energy).sum(), self.kinematics[it].owner));
        tally
    }

    /// After [`Self::tally`], finds the least shift that ends the overlaps, as the problem's motion; false if there are
    /// none. It leaves the rates alone, so it throws nothing out of a contact. The impulses are lost.
    pub(super) fn separate(&mut self, solver: &mut Solver, span: Span) -> bool {
        let slop = |site: &Site, own: &Kinematics| {
            SLOP * site.load * span.ahead * span.ahead / span.length + UNSEEN * own.size
        };
        let is_rigid = |site: &Site| matches!(site.normal, Normal::Unilateral);
        let Problem { sites, free, .. } = &mut self.problem;
        if !sites.iter().zip(&self.kinematics).any(|(site, own)| is_rigid(site) && own.gap < -slop(site, own)) {
            return false;
        }
        free.fill([0.0; WIDTH]);
        for (site, own) in sites.iter_mut().zip(&self.kinematics) {
            let gap = if is_rigid(site) { own.gap } else { 0.0 };
            // Friction stays, or a light body would be squeezed out from under a heavy one.
            (site.impulse, site.offsets, site.bound) = ([0.0; 3], [gap, 0.0, 0.0], 0.0);
            site.scale = larger(slop(site, own), -gap / 2.0);
            if matches!(site.normal, Normal::Compliant(_)) {
                site.normal = Normal::Off;
            }
        }
        solver.solve_roughly(&mut self.problem);
        true
    }
}

/// A friction that has stuck is to end the step at rest too. For one that slides, the bend is no matter.
fn bend_slip(site: &mut Site, Kinematics { speeds, biases, .. }: &Kinematics, span: Span) {
    let bend = [span.length / 2.0 * biases[1], span.length / 2.0 * biases[2]];
    if length([speeds[1], speeds[2]]) <= 3.0 * length(bend) {
        site.offsets = [site.offsets[0], speeds[1] + bend[0], speeds[2] + bend[1]];
    }
}
