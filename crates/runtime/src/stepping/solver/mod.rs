//! Solves the contact problem of a step, an island at a time, from the last step's impulses.

mod anchor;
mod effort;
mod gauss_seidel;
mod newton;
mod problem;
mod spring;

use std::ops::Range;

pub(super) use problem::{Chunk, Normal, Problem, Site, Tile, WIDTH, combine, dot, plus, speeds};
pub(super) use spring::{HuntCrossley, Spring};

use crate::linear::{Incidence, Ordering, larger, refill, smaller};
use effort::{Effort, FINEST};
use problem::{Island, reciprocal};

// An error is the most by which a speed misses its law, as a share of the speeds that its site has to cancel.

/// Each step leaves this share of the error of its first guess, so that the error dies away as the bodies come to rest.
const REDUCTION: f64 = 0.1;

/// The largest error that is asked for, among equal masses and among the most unequal.
const COARSEST: (f64, f64) = (1e-2, 1e-5);

/// Masses count as equal up to this ratio, and as very unequal from the second.
const RATIOS: (f64, f64) = (4.0, 100.0);

/// The goal of a rough solve.
const ROUGH: f64 = 0.1;

/// A first guess is shrunk if less than this share of it would be best.
const TOO_LARGE: f64 = 0.5;

/// A site's scale is at least this share of the island's largest, compared by their energies; or the second, if it
/// has no load. A light body under a heavy one must not be judged by the heavy one's speeds.
const OF_ISLAND: (f64, f64) = (1e-4, 1e-2);

/// It is at least this share of the speed that its own impulse would give it, of which rounding leaves some.
const OF_IMPULSE: f64 = 1e-7;

#[derive(Clone, Default)]
pub(super) struct Solver {
    /// The chunks of each site in turn, with a mark after each; and the same as lists.
    pattern: Vec<usize>,
    chunks_of: Incidence,
    ordering: Ordering,
    /// The sites of all islands, each in the order of memory.
    sites: Vec<usize>,
    /// The chunks of all islands; and for each island, where its own lie, and how it was first solved.
    chunks: Vec<usize>,
    islands: Vec<(Range<usize>, Solved)>,
    is_listed: Vec<bool>,
    effort: Effort,
}

#[derive(Clone, Copy, Default)]
struct Solved {
    error: f64,
    is_unequal: bool,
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
        self.effort.begin_step(problem.sites.len());
        self.each_island(problem, |effort, problem, island, last| {
            let ratio = weigh(problem, island);
            scale_guess(problem, island);
            // A heavy body turns the errors of light ones into a violent rattle.
            let coarsest = smaller(COARSEST.0 * (RATIOS.0 / ratio).sqrt(), own_error(problem, island));
            let coarsest = coarsest.clamp(COARSEST.1, COARSEST.0);
            let goal = |first: f64| (REDUCTION * first).clamp(FINEST, coarsest);
            let (goal, error) = effort.solve(problem, island, ratio > RATIOS.1, goal);
            *last = Solved { error: goal.max(2.0 * error), is_unequal: ratio > RATIOS.1 };
            error
        })
    }

    /// Solves it as well again, after a change in its free motion.
    pub(super) fn solve_again(&mut self, problem: &mut Problem) -> Miss {
        self.each_island(problem, |effort, problem, island, last| {
            problem.apply_impulses(island);
            effort.solve(problem, island, last.is_unequal, |_| last.error).1
        })
    }

    /// Solves it from rest, with other offsets and scales, in the islands where some offset is below minus its scale.
    pub(super) fn solve_roughly(&mut self, problem: &mut Problem) {
        self.each_island(problem, |effort, problem, island, last| {
            if island.sites.iter().any(|&site| problem.sites[site].offsets[0] < -problem.sites[site].scale) {
                weigh(problem, island);
                effort.solve(problem, island, last.is_unequal, |_| ROUGH);
            }
            0.0
        });
    }

    fn each_island(
        &mut self,
        problem: &mut Problem,
        mut solve: impl FnMut(&mut Effort, &mut Problem, Island, &mut Solved) -> f64,
    ) -> Miss {
        problem.motion.clone_from(&problem.free);
        let mut miss = Miss::default();
        for (sites, (chunks, last)) in self.ordering.components().iter().zip(&mut self.islands) {
            let island = Island { sites: &self.sites[sites.clone()], chunks: &self.chunks[chunks.clone()] };
            let error = solve(&mut self.effort, problem, island, last);
            if error > miss.error {
                miss = Miss { error, site: island.sites[0] };
            }
        }
        miss
    }

    /// An island's chunks are put in reverse Cuthill–McKee order, for a narrow profile.
    fn find_islands(&mut self, problem: &Problem) {
        let chunks_of = |site: &Site| problem.tiles[site.tiles.clone()].iter().map(|tile| tile.chunk);
        // The same bodies usually touch as in the last step.
        let pattern = || problem.sites.iter().flat_map(|site| chunks_of(site).chain([usize::MAX]));
        let mut last = self.pattern.iter();
        if pattern().all(|entry| last.next() == Some(&entry)) && last.next().is_none() {
            return;
        }
        refill(&mut self.pattern, pattern());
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
            self.islands.push((start..self.chunks.len(), Solved::default()));
        }
    }
}

/// The error that the scheme itself makes in an impact, which is what the loads add to the speeds in half a step.
/// A solve that left more would spoil the order of the method.
fn own_error(Problem { sites, .. }: &Problem, island: Island) -> f64 {
    let most = |of: fn(&Site) -> f64| island.sites.iter().fold(0.0, |most, &site| larger(of(&sites[site]), most));
    most(|site| site.load) / 2.0 * reciprocal(most(|site| site.scale))
}

/// Shrinks the first guess as far as lowers the energy, since after an impact it is far too large. Sets the motion.
fn scale_guess(problem: &mut Problem, island: Island) {
    problem.apply_impulses(island);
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

/// Sets the sites' weights. Returns the ratio of the masses, as their loads show it.
fn weigh(Problem { sites, .. }: &mut Problem, island: Island) -> f64 {
    let (mut lightest, mut heaviest) = (f64::INFINITY, 0.0);
    let mobility = |site: &Site| if site.mobility[0] > 0.0 { site.mobility[0] } else { site.mobility[1] };
    let energy = |site: &Site| site.scale * site.scale * reciprocal(mobility(site));
    let largest = island.sites.iter().fold(0.0, |most, &site| larger(energy(&sites[site]), most));
    for &site in island.sites {
        let site = &mut sites[site];
        let share = if site.load > 0.0 { OF_ISLAND.0 } else { OF_ISLAND.1 };
        let floor = larger(share * share * largest, (OF_IMPULSE * site.impulse[0]).powi(2) * mobility(site));
        site.weight = reciprocal(larger(site.scale * site.scale, floor * mobility(site)));
        let mass = site.load * site.load * site.inertia[0];
        (lightest, heaviest) = (if mass > 0.0 { smaller(mass, lightest) } else { lightest }, larger(mass, heaviest));
    }
    larger(heaviest / lightest, 1.0)
}
