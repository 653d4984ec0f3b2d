//! The augmented Lagrangian method, for the islands in which Gauss–Seidel is slow: stacks, loops, heavy on light.
//!
//! Each round stands stiff springs in for the sites, anchored at the last impulses and with the friction discs that
//! those give. That is a convex problem in w, whose matrix I + Bᵀ·D·B is sparse and regular however redundant the
//! contacts are. Newton's method with a line search solves it.

use super::Island;
use super::problem::{Chunk, Problem, Site, Tile, WIDTH, combine, dot, plus, push, speeds};
use crate::linear::{Cholesky, larger, refill};

/// The springs' stiffness over the inertia of their sites: at first, its growth in each round, and at most. Soft ones
/// find the active set in few steps, and stiff ones carry a load through the whole island.
const STIFFNESS: (f64, f64, f64) = (1e3, 30.0, 1e8);

/// A round ends once the Newton decrement has fallen to this share.
const ROUND_ENDS: f64 = 1e-4;

/// A site as a spring.
#[derive(Clone, Copy)]
struct Anchor {
    stiffness: [f64; 2],
    radius: f64,
    /// The impulse if it had no bounds; and how that falls along the line of search.
    trial: [f64; 3],
    along: [f64; 3],
}

/// An impulse, and how it falls with the speeds: in the normal; and xx, xy, yy in the slip.
struct Response {
    impulse: [f64; 3],
    normal: f64,
    slip: [f64; 3],
}

impl Anchor {
    /// At this distance along the line of search.
    #[inline]
    fn respond(&self, site: &Site, distance: f64) -> Response {
        let (Self { stiffness: [normal, slip], radius, trial, along }, mut slopes) = (*self, [0.0; 3]);
        let (pushed, slope) = site.normal.resolve(trial[0] - distance * normal * along[0], normal);
        let (mut x, mut y) = (trial[1] - distance * slip * along[1], trial[2] - distance * slip * along[2]);
        let square = x * x + y * y;
        if radius <= 0.0 {
            (x, y) = (0.0, 0.0);
        } else if square <= radius * radius {
            slopes = [slip, 0.0, slip];
        } else {
            let share = radius / square.sqrt();
            let turning = slip * share / square;
            slopes = [turning * y * y, -turning * x * y, turning * x * x];
            (x, y) = (share * x, share * y);
        }
        Response { impulse: [pushed, x, y], normal: slope * normal, slip: slopes }
    }
}

#[derive(Clone, Default)]
pub(super) struct Newton {
    /// By chunk, its place in the island; and by place, the first place that shares a site with it.
    places: Vec<usize>,
    first: Vec<usize>,
    matrix: Cholesky,
    anchors: Vec<Anchor>,
    /// By place, and by chunk.
    solved: Vec<Chunk>,
    step: Vec<Chunk>,
}

impl Newton {
    /// Readies it for an island. Returns the cost of one of its steps, in sweeps of Gauss–Seidel.
    pub(super) fn lay_out(&mut self, problem: &Problem, island: Island) -> f64 {
        self.places.resize(problem.free.len(), 0);
        island.chunks.iter().enumerate().for_each(|(place, &chunk)| self.places[chunk] = place);
        refill(&mut self.first, 0..island.chunks.len());
        let (mut tiles, mut pairs) = (0, 0);
        for &site in island.sites {
            let places = problem.tiles[problem.sites[site].tiles.clone()].iter().map(|tile| self.places[tile.chunk]);
            let earliest = places.clone().min().unwrap_or(0);
            (tiles, pairs) = (tiles + places.len(), pairs + places.len() * (places.len() + 1) / 2);
            places.for_each(|place| self.first[place] = self.first[place].min(earliest));
        }
        let products: usize = self.first.iter().enumerate().map(|(place, first)| (place - first + 1).pow(2)).sum();
        (products + 4 * pairs) as f64 / tiles as f64
    }

    /// Takes at most so many steps towards an error of `goal`. Leaves the impulses, but not the motion that they give.
    pub(super) fn solve(&mut self, problem: &mut Problem, island: Island, steps: usize, goal: f64) {
        self.matrix.reset(self.first.iter().flat_map(|&first| [WIDTH * first; WIDTH]));
        self.step.resize(problem.free.len(), [0.0; WIDTH]);
        let (mut stiffness, mut left) = (STIFFNESS.0, steps);
        while left > 0 {
            self.anchor(problem, island, stiffness);
            let mut first = None;
            while left > 0 {
                left -= 1;
                let decrement = self.find_step(problem, island);
                let (distance, slope) = self.search(problem, island, decrement);
                self.advance(problem, island, distance);
                let small = ROUND_ENDS * *first.get_or_insert(decrement);
                if decrement <= small || decrement.is_nan() || (distance == 1.0 && slope.abs() <= ROUND_ENDS * small) {
                    break;
                }
            }
            if self.take_impulses(problem, island, stiffness) <= goal {
                return;
            }
            stiffness = (STIFFNESS.1 * stiffness).min(STIFFNESS.2);
        }
    }

    fn anchor(&mut self, problem: &Problem, island: Island, stiffness: f64) {
        let anchors = island.sites.iter().map(|&site| {
            let site = &problem.sites[site];
            let (speeds, [normal, slip]) =
                (problem.speeds(site, &problem.motion), site.inertia.map(|it| stiffness * it));
            let trial = |row: usize, stiffness: f64| site.impulse[row] - stiffness * (speeds[row] + site.offsets[row]);
            Anchor {
                stiffness: [normal, slip],
                radius: site.radius(site.impulse[0]),
                trial: [trial(0, normal), trial(1, slip), trial(2, slip)],
                along: [0.0; 3],
            }
        });
        refill(&mut self.anchors, anchors);
    }

    /// Returns the Newton decrement: how fast the energy falls along the step.
    fn find_step(&mut self, problem: &Problem, island: Island) -> f64 {
        self.matrix.entries_mut().fill(0.0);
        for row in 0..WIDTH * island.chunks.len() {
            let slot = self.matrix.slot(row, row);
            self.matrix.entries_mut()[slot] = 1.0;
        }
        island.chunks.iter().for_each(|&it| self.step[it] = plus(&problem.free[it], -1.0, &problem.motion[it]));
        for (index, &site) in island.sites.iter().enumerate() {
            let site = &problem.sites[site];
            let (response, tiles) = (self.anchors[index].respond(site, 0.0), &problem.tiles[site.tiles.clone()]);
            push(tiles, response.impulse, &mut self.step);
            if response.normal > 0.0 || response.slip != [0.0; 3] {
                self.add_spring(tiles, &response);
            }
        }
        self.matrix.factor(|_, pivot, _| pivot > 0.0);
        refill(&mut self.solved, island.chunks.iter().map(|&chunk| self.step[chunk]));
        self.matrix.solve(self.solved.as_flattened_mut());
        let mut decrement = 0.0;
        for (&chunk, solved) in island.chunks.iter().zip(&self.solved) {
            decrement += dot(&std::mem::replace(&mut self.step[chunk], *solved), solved);
        }
        for (anchor, &site) in self.anchors.iter_mut().zip(island.sites) {
            anchor.along = speeds(&problem.tiles[problem.sites[site].tiles.clone()], &self.step);
        }
        decrement
    }

    fn add_spring(&mut self, tiles: &[Tile], &Response { normal, slip: [xx, xy, yy], .. }: &Response) {
        for Tile { chunk, rows: [n, x, y] } in tiles {
            let place = self.places[*chunk];
            for other in tiles.iter().filter(|other| self.places[other.chunk] <= place) {
                let column = WIDTH * self.places[other.chunk];
                for lane in 0..WIDTH {
                    let factors = [normal * n[lane], xx * x[lane] + xy * y[lane], xy * x[lane] + yy * y[lane]];
                    let (entries, row) = (combine(&other.rows, factors), WIDTH * place + lane);
                    self.matrix.add_to_row(row, column, &entries[..WIDTH.min(row + 1 - column)]);
                }
            }
        }
    }

    /// How far along the step the energy is least, or nearly; and its slope there.
    fn search(&self, problem: &Problem, island: Island, decrement: f64) -> (f64, f64) {
        let (mut start, mut square) = (0.0, 0.0);
        for &chunk in island.chunks {
            start += dot(&self.step[chunk], &plus(&problem.motion[chunk], -1.0, &problem.free[chunk]));
            square += dot(&self.step[chunk], &self.step[chunk]);
        }
        let (mut low, mut high, mut distance) = (0.0, f64::INFINITY, 1.0);
        for _ in 0..40 {
            let (mut slope, mut curvature) = (start + distance * square, square);
            for (anchor, &site) in self.anchors.iter().zip(island.sites) {
                let (Response { impulse, normal, slip }, [n, x, y]) =
                    (anchor.respond(&problem.sites[site], distance), anchor.along);
                slope -= impulse[0] * n + impulse[1] * x + impulse[2] * y;
                curvature += normal * n * n + slip[0] * x * x + 2.0 * slip[1] * x * y + slip[2] * y * y;
            }
            if slope.abs() <= 0.01 * decrement || slope.is_nan() {
                return (distance, slope);
            }
            *if slope < 0.0 { &mut low } else { &mut high } = distance;
            let next = distance - slope / curvature;
            distance = if low < next && next < high { next } else { (low + high.min(4.0 * distance)) / 2.0 };
        }
        (low, decrement)
    }

    fn advance(&mut self, problem: &mut Problem, island: Island, distance: f64) {
        island.chunks.iter().for_each(|&it| problem.motion[it] = plus(&problem.motion[it], distance, &self.step[it]));
        for Anchor { stiffness, trial, along, .. } in &mut self.anchors {
            (0..3).for_each(|row| trial[row] -= distance * stiffness[row.min(1)] * along[row]);
        }
    }

    /// Returns the error: the springs' give, and how far the friction is from that of the new discs.
    fn take_impulses(&self, problem: &mut Problem, island: Island, stiffness: f64) -> f64 {
        let mut error = 0.0;
        for (anchor, &site) in self.anchors.iter().zip(island.sites) {
            let site = &mut problem.sites[site];
            let found = anchor.respond(site, 0.0).impulse;
            let [n, x, y] = std::array::from_fn(|row| (found[row] - site.impulse[row]) / stiffness);
            let next = Anchor { radius: site.radius(found[0]), ..*anchor }.respond(site, 0.0).impulse;
            let unsettled = (next[1] - found[1]).powi(2) + (next[2] - found[2]).powi(2);
            error = larger(n * n * site.weights[0] + (x * x + y * y + unsettled) * site.weights[1], error);
            site.impulse = found;
        }
        error.sqrt()
    }
}
