//! The augmented Lagrangian method, for the islands in which Gauss–Seidel is slow: stacks, loops, heavy on light.
//!
//! Each round stands stiff springs in for the sites, anchored at the last impulses. It adds μ times the last slip to
//! the speed of each gap (De Saxcé), which makes Coulomb's law that of a convex problem in w. Its matrix I + Bᵀ·D·B is
//! sparse, and regular however redundant the contacts are. Newton's method with a line search solves it.

use super::anchor::{Anchor, Response};
use super::problem::{Chunk, Island, Problem, Site, Tile, WIDTH, combine, dot, plus, push, speeds};
use crate::linear::{Cholesky, refill};

/// A round ends once the Newton decrement has fallen to this share.
const ROUND_ENDS: f64 = 1e-8;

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

    /// Takes a round with springs this many times as stiff as their sites' inertia, out of the steps that are `left`.
    /// If those suffice, it sets the impulses and returns true. The motion is then not quite that which they give.
    pub(super) fn round(&mut self, problem: &mut Problem, island: Island, stiffness: f64, left: &mut usize) -> bool {
        self.matrix.reset(self.first.iter().flat_map(|&first| [WIDTH * first; WIDTH]));
        self.step.resize(problem.free.len(), [0.0; WIDTH]);
        self.anchor(problem, island, stiffness);
        let mut first = None;
        while *left > 0 {
            *left -= 1;
            let decrement = self.find_step(problem, island);
            let (distance, slope) = self.search(problem, island, decrement);
            self.advance(problem, island, distance);
            let small = ROUND_ENDS * *first.get_or_insert(decrement);
            if decrement <= small || distance == 0.0 || (distance == 1.0 && slope.abs() <= small) {
                for (anchor, &site) in self.anchors.iter().zip(island.sites) {
                    problem.sites[site].impulse = anchor.respond(&problem.sites[site], 0.0).impulse;
                }
                return true;
            }
        }
        false
    }

    fn anchor(&mut self, problem: &Problem, island: Island, stiffness: f64) {
        let anchors = island
            .sites
            .iter()
            .map(|&it| Anchor::new(&problem.sites[it], present(problem, &problem.sites[it]), stiffness));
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
            if response.slopes != [[0.0; 3]; 3] {
                self.add_spring(tiles, &response.slopes);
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

    fn add_spring(&mut self, tiles: &[Tile], slopes: &[[f64; 3]; 3]) {
        for Tile { chunk, rows } in tiles {
            let [n, x, y] = [combine(rows, slopes[0]), combine(rows, slopes[1]), combine(rows, slopes[2])];
            let place = self.places[*chunk];
            for other in tiles.iter().filter(|other| self.places[other.chunk] <= place) {
                let column = WIDTH * self.places[other.chunk];
                for lane in 0..WIDTH {
                    let (entries, row) = (combine(&other.rows, [n[lane], x[lane], y[lane]]), WIDTH * place + lane);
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
                let Response { impulse, slopes } = anchor.respond(&problem.sites[site], distance);
                let along = |[n, x, y]: [f64; 3]| n * anchor.along[0] + x * anchor.along[1] + y * anchor.along[2];
                slope -= along(impulse);
                curvature += along([along(slopes[0]), along(slopes[1]), along(slopes[2])]);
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
        self.anchors.iter_mut().for_each(|anchor| anchor.advance(distance));
    }
}

/// A site's speeds, less those that its law asks for.
fn present(problem: &Problem, site: &Site) -> [f64; 3] {
    let speeds = problem.speeds(site, &problem.motion);
    std::array::from_fn(|row| speeds[row] + site.offsets[row])
}
