//! Chooses how an island is solved: by Gauss–Seidel, and by Newton's method where that leaves an error which is worth
//! a factorisation.

use super::gauss_seidel::GaussSeidel;
use super::newton::Newton;
use super::problem::{Island, Normal, Problem, reciprocal};
use crate::linear::{larger, refill};

/// The least error that is asked for.
pub(super) const FINEST: f64 = 1e-8;

/// The most sweeps of Gauss–Seidel; and the most in a linkage, where they seldom suffice.
const SWEEPS: (usize, usize) = (30, 3);

/// Above this goal the bodies are not near rest, and the second many times the goal will do.
const LIVELY: (f64, f64) = (1e-4, 3.0);

/// Newton's method is worth it if a step costs no more than this many sweeps, as in a stack or a wall.
const CHEAP: f64 = 16.0;

/// Otherwise an error of 1 is worth steps of this many sweeps, and another in proportion, up to twice that.
const WORTH: f64 = 60.0;

/// Its most steps; and its most for very unequal masses, where nothing else will do.
const STEPS: (usize, usize) = (30, 120);

/// The stiffness of its springs over the inertia that their sites bear: at first, its growth in each round, and the
/// most over their own. Soft ones find the active set in few steps, and stiff ones carry a load through the island.
const STIFFNESS: (f64, f64, f64) = (100.0, 20.0, 1e9);

/// It aims at this share of the goal, so that the next steps need not call it.
const BEYOND: f64 = 0.01;

/// It can fail where friction wedges. It is then left out for at least this many steps and at most the second many,
/// and for longer each time.
const PAUSES: (u32, u32) = (8, 256);

/// In the long run it may cost each step this many sweeps, and this many visits to a site besides. It may run up a debt
/// of the third many steps' worth.
const ALLOWANCE: (f64, f64, f64) = (30.0, 20_000.0, 100.0);

#[derive(Clone, Default)]
pub(super) struct Effort {
    gauss_seidel: GaussSeidel,
    newton: Newton,
    /// The best impulses so far.
    kept: Vec<[f64; 3]>,
    /// What Newton's method has cost beyond its allowance, and the most that it may; in visits to a site.
    debt: f64,
    credit: f64,
    /// For how many more steps it is left out, and for how many it last was.
    pause: (u32, u32),
}

impl Effort {
    pub(super) fn begin_step(&mut self, sites: usize) {
        let allowance = ALLOWANCE.0 * sites as f64 + ALLOWANCE.1;
        (self.debt, self.credit) = (larger(self.debt - allowance, 0.0), ALLOWANCE.2 * allowance);
        self.pause.0 = self.pause.0.saturating_sub(1);
    }

    /// Aims at the error `goal(first error)`. Returns that goal, and the error.
    pub(super) fn solve(
        &mut self,
        problem: &mut Problem,
        island: Island,
        is_unequal: bool,
        goal: impl Fn(f64) -> f64,
    ) -> (f64, f64) {
        let bilateral =
            island.sites.iter().filter(|&&it| matches!(problem.sites[it].normal, Normal::Bilateral)).count();
        // What a constraint misses is made up by projection, which loses energy and shows in no reaction.
        let is_linkage = 2 * bilateral >= island.sites.len();
        let (sweeps, goal) =
            (if is_linkage { SWEEPS.1 } else { SWEEPS.0 }, |first| if is_linkage { FINEST } else { goal(first) });
        let (goal, error) = self.gauss_seidel.iterate(problem, island, sweeps, goal);
        let is_needed = is_linkage || is_unequal;
        if error <= goal || (!is_needed && (self.pause.0 > 0 || (goal > LIVELY.0 && error <= LIVELY.1 * goal))) {
            return (goal, error);
        }
        let cost = self.newton.lay_out(problem, island);
        if !is_linkage && (self.debt > self.credit || cost > larger(CHEAP, WORTH * error.min(2.0))) {
            return (goal, error);
        }
        let most = if is_unequal { STEPS.1 } else { STEPS.0 };
        let (least, left) = self.take_rounds(problem, island, [goal, error], most);
        if !is_linkage {
            self.debt += cost * ((most - left) * island.sites.len()) as f64;
        }
        if !is_needed {
            let pause =
                if least < error / 2.0 || least <= goal { 0 } else { (2 * self.pause.1).clamp(PAUSES.0, PAUSES.1) };
            self.pause = (pause, pause);
        }
        (goal, least)
    }

    /// Improves on impulses whose error is `least`, by Newton's method. Returns the least error, and the steps left.
    fn take_rounds(
        &mut self,
        problem: &mut Problem,
        island: Island,
        [goal, mut least]: [f64; 2],
        mut left: usize,
    ) -> (f64, usize) {
        let sites = || island.sites.iter().map(|&site| &problem.sites[site]);
        let borne = sites().fold(1.0, |most, it| larger(it.impulse[0] * it.mobility[0] * reciprocal(it.scale), most));
        let is_bilateral = sites().all(|site| matches!(site.normal, Normal::Bilateral));
        // With no active set to find, stiff springs serve at once.
        let (mut stiffness, mut last) =
            (if is_bilateral { STIFFNESS.2 / STIFFNESS.0 } else { STIFFNESS.0 * borne }, f64::INFINITY);
        refill(&mut self.kept, sites().map(|site| site.impulse));
        while self.newton.round(problem, island, stiffness.min(STIFFNESS.2), &mut left) {
            problem.apply_impulses(island);
            let error = self.gauss_seidel.iterate(problem, island, 2, |_| 0.0).1;
            if error < least {
                least = error;
                refill(&mut self.kept, island.sites.iter().map(|&site| problem.sites[site].impulse));
            }
            let is_slow = error > std::mem::replace(&mut last, error) / 2.0;
            if error <= BEYOND * goal || (error <= goal && (is_slow || is_bilateral)) {
                break;
            }
            stiffness *= STIFFNESS.1;
        }
        island.sites.iter().zip(&self.kept).for_each(|(&site, &kept)| problem.sites[site].impulse = kept);
        problem.apply_impulses(island);
        (least, left)
    }
}
