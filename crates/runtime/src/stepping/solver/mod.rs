//! Solves the contact problem of a step, an island at a time: by Gauss–Seidel from the last step's impulses, and by
//! Newton's method where that leaves an error which is worth a factorisation.

mod anchor;
mod gauss_seidel;
mod newton;
mod problem;
mod spring;

use std::ops::Range;

pub(super) use problem::{Chunk, Normal, Problem, Site, Tile, WIDTH, combine, dot, plus, speeds};
pub(super) use spring::{HuntCrossley, Spring};

use crate::linear::{Incidence, Ordering, larger, refill};
use gauss_seidel::GaussSeidel;
use newton::Newton;
use problem::{push, reciprocal};

// An error is the most by which a speed misses its law, as a share of the speeds that its site has to cancel.

/// Each step leaves this share of the error of its first guess, so that the error dies away as the bodies come to rest.
const REDUCTION: f64 = 0.1;

/// The least error that is asked for, and the largest.
const GOALS: (f64, f64) = (1e-8, 1e-2);

/// The goal of a rough solve.
const ROUGH: f64 = 0.1;

/// A first guess is shrunk if less than this share of it would be best.
const TOO_LARGE: f64 = 0.5;

/// The most sweeps of Gauss–Seidel, and the most steps of Newton's method.
const SWEEPS: usize = 30;
const NEWTON_STEPS: usize = 40;

/// Above this goal the bodies are not near rest, and the second many times the goal will do.
const LIVELY: (f64, f64) = (1e-4, 3.0);

/// The stiffness of Newton's springs over the inertia that their sites bear: at first, its growth in each round, and
/// the most over their own. Soft ones find the active set in few steps, and stiff ones carry a load through the island.
const STIFFNESS: (f64, f64, f64) = (1e3, 30.0, 1e9);

/// Newton's method aims at this share of the goal, so that the next steps need not call it.
const BEYOND: f64 = 0.01;

/// After it has failed, as it can where friction wedges, it is not tried on small errors for this many steps.
const PAUSE: usize = 20;

/// It is always worth it if a step costs no more than this many sweeps, as in a stack or a linkage.
const CHEAP: f64 = 12.0;

/// Otherwise an error of 1 is worth steps of this many sweeps, and another in proportion, up to twice that.
const WORTH: f64 = 60.0;

/// In the long run it may cost each step this many sweeps, and this many visits to a site besides. It may run up a debt
/// of the third many steps' worth.
const ALLOWANCE: (f64, f64, f64) = (30.0, 20_000.0, 100.0);

/// A site's scale is at least this share of the island's largest, compared by their energies; or the second, if it
/// has no load. A light body under a heavy one must not be judged by the heavy one's speeds.
const OF_ISLAND: (f64, f64) = (1e-4, 1e-2);

/// It is at least this share of the speed that its own impulse would give it, of which rounding leaves some.
const OF_IMPULSE: f64 = 1e-7;

/// Sites that move one another, and the chunks that they move.
#[derive(Clone, Copy)]
struct Island<'a> {
    sites: &'a [usize],
    chunks: &'a [usize],
}

#[derive(Clone, Default)]
pub(super) struct Solver {
    chunks_of: Incidence,
    ordering: Ordering,
    /// The sites of all islands, each in the order of memory.
    sites: Vec<usize>,
    /// The chunks of all islands; and for each island, where its own lie, and the error that it was last solved to.
    chunks: Vec<usize>,
    islands: Vec<(Range<usize>, f64)>,
    is_listed: Vec<bool>,
    methods: Methods,
}

/// The largest error that a solve has left, and a site of that island.
#[derive(Clone, Copy, Default)]
pub(super) struct Miss {
    pub(super) error: f64,
    pub(super) site: usize,
}

impl Solver {
    /// Solves a new problem, from the impulses that it has.
    pub(super) fn solve(&mut self, problem: &mut Problem) -> Miss {
        self.find_islands(problem);
        self.methods.pause = self.methods.pause.saturating_sub(1);
        let allowance = ALLOWANCE.0 * problem.sites.len() as f64 + ALLOWANCE.1;
        (self.methods.debt, self.methods.credit) =
            (larger(self.methods.debt - allowance, 0.0), ALLOWANCE.2 * allowance);
        self.each_island(problem, |methods, problem, island, solved_to| {
            weigh(problem, island);
            scale_guess(problem, island);
            let (goal, error) = methods.solve(problem, island, |first| (REDUCTION * first).clamp(GOALS.0, GOALS.1));
            *solved_to = goal.max(2.0 * error);
            error
        })
    }

    /// Solves it as well again, after a change in its free motion.
    pub(super) fn solve_again(&mut self, problem: &mut Problem) -> Miss {
        self.each_island(problem, |methods, problem, island, solved_to| {
            apply_impulses(problem, island);
            methods.solve(problem, island, |_| *solved_to).1
        })
    }

    /// Solves it from rest, with other offsets and scales, in the islands where some offset is below minus its scale.
    pub(super) fn solve_roughly(&mut self, problem: &mut Problem) {
        self.each_island(problem, |methods, problem, island, _| {
            if island.sites.iter().any(|&site| problem.sites[site].offsets[0] < -problem.sites[site].scale) {
                weigh(problem, island);
                methods.solve(problem, island, |_| ROUGH);
            }
            0.0
        });
    }

    fn each_island(
        &mut self,
        problem: &mut Problem,
        mut solve: impl FnMut(&mut Methods, &mut Problem, Island, &mut f64) -> f64,
    ) -> Miss {
        problem.motion.clone_from(&problem.free);
        let mut miss = Miss::default();
        for (sites, (chunks, solved_to)) in self.ordering.components().iter().zip(&mut self.islands) {
            let island = Island { sites: &self.sites[sites.clone()], chunks: &self.chunks[chunks.clone()] };
            let error = solve(&mut self.methods, problem, island, solved_to);
            if error > miss.error {
                miss = Miss { error, site: island.sites[0] };
            }
        }
        miss
    }

    /// An island's chunks are put in reverse Cuthill–McKee order, for a narrow profile.
    fn find_islands(&mut self, problem: &Problem) {
        let chunks_of = |site: &Site| problem.tiles[site.tiles.clone()].iter().map(|tile| tile.chunk);
        self.chunks_of.clear();
        problem.sites.iter().for_each(|site| self.chunks_of.push(chunks_of(site)));
        self.ordering.arrange(&self.chunks_of, problem.free.len());
        refill(&mut self.is_listed, std::iter::repeat_n(false, problem.free.len()));
        self.chunks.clear();
        self.islands.clear();
        refill(&mut self.sites, self.ordering.order().iter().copied());
        for sites in self.ordering.components() {
            let start = self.chunks.len();
            let all = self.ordering.order()[sites.clone()].iter().rev().flat_map(|&site| self.chunks_of.of(site));
            self.chunks.extend(all.filter(|&&chunk| !std::mem::replace(&mut self.is_listed[chunk], true)));
            self.chunks[start..].reverse();
            self.sites[sites.clone()].sort_unstable();
            self.islands.push((start..self.chunks.len(), 0.0));
        }
    }
}

#[derive(Clone, Default)]
struct Methods {
    gauss_seidel: GaussSeidel,
    newton: Newton,
    kept: Vec<[f64; 3]>,
    /// What Newton's method has cost beyond its allowance, and the most that it may; in visits to a site.
    debt: f64,
    credit: f64,
    pause: usize,
}

impl Methods {
    /// Aims at the error `goal(first error)`. Returns that goal, and the error.
    fn solve(&mut self, problem: &mut Problem, island: Island, goal: impl Fn(f64) -> f64) -> (f64, f64) {
        let bilateral =
            island.sites.iter().filter(|&&it| matches!(problem.sites[it].normal, Normal::Bilateral)).count();
        // What a constraint misses is made up by projection, which loses energy and shows in no reaction.
        let is_linkage = 2 * bilateral >= island.sites.len();
        let sweeps = if is_linkage { 3 } else { SWEEPS };
        let goal = |first: f64| if is_linkage { GOALS.0 } else { goal(first) };
        let (goal, error) = self.gauss_seidel.iterate(problem, island, sweeps, goal);
        if error <= goal || (goal > LIVELY.0 && error <= LIVELY.1 * goal) {
            return (goal, error);
        }
        let cost = self.newton.lay_out(problem, island);
        let worth = larger(if self.pause == 0 { CHEAP } else { 0.0 }, WORTH * error.min(2.0));
        if !is_linkage && (self.debt > self.credit || cost > worth) {
            return (goal, error);
        }
        let (least, steps) = self.take_rounds(problem, island, goal, error);
        if !is_linkage {
            self.debt += cost * (steps * island.sites.len()) as f64;
            self.pause = if least < error { self.pause } else { PAUSE };
        }
        (goal, least)
    }

    /// Improves on impulses that have this error, by Newton's method. Returns the least error, and the steps taken.
    fn take_rounds(&mut self, problem: &mut Problem, island: Island, goal: f64, mut least: f64) -> (f64, usize) {
        let sites = || island.sites.iter().map(|&site| &problem.sites[site]);
        let borne = sites().fold(1.0, |most, it| larger(it.impulse[0] * it.mobility[0] * reciprocal(it.scale), most));
        let (mut stiffness, mut left) = (STIFFNESS.0 * borne, NEWTON_STEPS);
        refill(&mut self.kept, sites().map(|site| site.impulse));
        let mut last = f64::INFINITY;
        while self.newton.round(problem, island, stiffness.min(STIFFNESS.2), &mut left) {
            apply_impulses(problem, island);
            let error = self.gauss_seidel.iterate(problem, island, 2, |_| 0.0).1;
            if error < least {
                least = error;
                refill(&mut self.kept, island.sites.iter().map(|&site| problem.sites[site].impulse));
            }
            let is_slow = error > std::mem::replace(&mut last, error) / 2.0;
            if error <= BEYOND * goal || (error <= goal && is_slow) {
                break;
            }
            stiffness *= STIFFNESS.1;
        }
        island.sites.iter().zip(&self.kept).for_each(|(&site, &kept)| problem.sites[site].impulse = kept);
        apply_impulses(problem, island);
        (least, NEWTON_STEPS - left)
    }
}

/// Sets the motion that the impulses give.
fn apply_impulses(Problem { sites, tiles, free, motion }: &mut Problem, island: Island) {
    island.chunks.iter().for_each(|&chunk| motion[chunk] = free[chunk]);
    for site in island.sites.iter().map(|&site| &sites[site]).filter(|site| site.impulse != [0.0; 3]) {
        push(&tiles[site.tiles.clone()], site.impulse, motion);
    }
}

/// Shrinks the first guess as far as lowers the energy, since after an impact it is far too large. Sets the motion.
fn scale_guess(problem: &mut Problem, island: Island) {
    apply_impulses(problem, island);
    let (Problem { sites, free, motion, .. }, mut linear, mut square) = (problem, 0.0, 0.0);
    for &chunk in island.chunks {
        let effect = plus(&motion[chunk], -1.0, &free[chunk]);
        (linear, square) = (linear + dot(&effect, &free[chunk]), square + dot(&effect, &effect));
    }
    // A spring's offset is no measure of what it has to cancel.
    for site in island.sites.iter().map(|&site| &sites[site]) {
        linear += site.impulse[0] * site.offsets[0];
        if matches!(site.normal, Normal::Compliant(_)) {
            return;
        }
    }
    let share = (-linear / square).max(0.0);
    if share < TOO_LARGE {
        island.sites.iter().for_each(|&site| sites[site].impulse = sites[site].impulse.map(|part| share * part));
        island.chunks.iter().for_each(|&it| motion[it] = plus(&free[it], share, &plus(&motion[it], -1.0, &free[it])));
    }
}

fn weigh(Problem { sites, .. }: &mut Problem, island: Island) {
    let mobility = |site: &Site| if site.mobility[0] > 0.0 { site.mobility[0] } else { site.mobility[1] };
    let energy = |site: &Site| site.scale * site.scale * reciprocal(mobility(site));
    let largest = island.sites.iter().fold(0.0, |most, &site| larger(energy(&sites[site]), most));
    for &site in island.sites {
        let site = &mut sites[site];
        let share = if site.load > 0.0 { OF_ISLAND.0 } else { OF_ISLAND.1 };
        let floor = larger(share * share * largest, (OF_IMPULSE * site.impulse[0]).powi(2) * mobility(site));
        site.weight = reciprocal(larger(site.scale * site.scale, floor * mobility(site)));
    }
}
