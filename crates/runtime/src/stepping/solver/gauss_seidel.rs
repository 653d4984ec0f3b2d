//! Projected Gauss–Seidel, accelerated as a nonlinear conjugate gradient (Silcowitz-Hansen, Niebe and Erleben).

use super::problem::{Chunk, Island, Problem, Site, Tile, WIDTH, dot, plus, push, times};
use crate::linear::larger;

/// The search direction, in the impulses by site and in the motion by chunk.
#[derive(Clone, Default)]
pub(super) struct GaussSeidel {
    changes: Vec<[f64; 3]>,
    direction: Vec<[f64; 3]>,
    before: Vec<Chunk>,
    drift: Vec<Chunk>,
}

impl GaussSeidel {
    /// Sweeps at most so many times, until the error is within `goal(first error)`. Returns that goal, and the error.
    pub(super) fn iterate(
        &mut self,
        problem: &mut Problem,
        island: Island,
        sweeps: usize,
        goal: impl Fn(f64) -> f64,
    ) -> (f64, f64) {
        self.changes.resize(island.sites.len(), [0.0; 3]);
        let (mut error, mut previous) = sweep(problem, island.sites, &mut self.changes);
        let goal = goal(error);
        if error <= goal {
            return (goal, error);
        }
        self.before.resize(island.chunks.len(), [0.0; WIDTH]);
        self.restart(island);
        for count in 2..=sweeps {
            self.before.iter_mut().zip(island.chunks).for_each(|(before, &chunk)| *before = problem.motion[chunk]);
            let size;
            (error, size) = sweep(problem, island.sites, &mut self.changes);
            // It ends on a sweep, which leaves each impulse in its cone.
            if error <= goal || count == sweeps {
                break;
            } else if size > previous {
                self.restart(island);
            } else {
                self.extrapolate(problem, island, size / previous);
            }
            previous = size;
        }
        (goal, error)
    }

    fn restart(&mut self, island: Island) {
        self.direction.clear();
        self.direction.resize(island.sites.len(), [0.0; 3]);
        self.drift.clear();
        self.drift.resize(island.chunks.len(), [0.0; WIDTH]);
    }

    fn extrapolate(&mut self, problem: &mut Problem, island: Island, share: f64) {
        for ((&site, direction), change) in island.sites.iter().zip(&mut self.direction).zip(&self.changes) {
            let (impulse, [n, x, y]) = (&mut problem.sites[site].impulse, *direction);
            *impulse = [impulse[0] + share * n, impulse[1] + share * x, impulse[2] + share * y];
            *direction = [share * n + change[0], share * x + change[1], share * y + change[2]];
        }
        for ((&chunk, drift), before) in island.chunks.iter().zip(&mut self.drift).zip(&self.before) {
            let motion = &mut problem.motion[chunk];
            *motion = plus(motion, 1.0, &times(share, drift));
            *drift = plus(motion, -1.0, before);
        }
    }
}

/// Solves each site with the others held. Returns the largest change in a speed, for its site's scale; and the
/// squared size of all the changes, as an energy.
fn sweep(problem: &mut Problem, order: &[usize], changes: &mut [[f64; 3]]) -> (f64, f64) {
    let (mut error, mut size) = (0.0, 0.0);
    for (&index, change) in order.iter().zip(changes) {
        let site = &mut problem.sites[index];
        *change = relax(site, &problem.tiles[site.tiles.clone()], &mut problem.motion);
        let (normal, slip) = (change[0] * change[0], change[1] * change[1] + change[2] * change[2]);
        let (normal, slip) = (normal * site.mobility[0], slip * site.mobility[1]);
        error = larger((normal * site.mobility[0] + slip * site.mobility[1]) * site.weight, error);
        size += normal + slip;
    }
    (error.sqrt(), size)
}

/// Returns the change in the site's impulse.
#[inline(always)]
fn relax(site: &mut Site, tiles: &[Tile], motion: &mut [Chunk]) -> [f64; 3] {
    let [normal, x, y] = site.impulse;
    let mut speed = site.offsets[0];
    for tile in tiles {
        speed += dot(&tile.rows[0], &motion[tile.chunk]);
    }
    let pushed = site.normal.resolve(normal - site.inertia[0] * speed, site.inertia[0]).0;
    let (more, radius) = (pushed - normal, site.radius(pushed));
    if radius == 0.0 && x == 0.0 && y == 0.0 {
        if more != 0.0 {
            site.impulse[0] = pushed;
            tiles.iter().for_each(|tile| motion[tile.chunk] = plus(&motion[tile.chunk], more, &tile.rows[0]));
        }
        return [more, 0.0, 0.0];
    }
    let (mut u, mut v) = (site.offsets[1], site.offsets[2]);
    for tile in tiles {
        (u, v) = (u + dot(&tile.rows[1], &motion[tile.chunk]), v + dot(&tile.rows[2], &motion[tile.chunk]));
    }
    (u, v) = (u + site.coupling[0] * more, v + site.coupling[1] * more);
    let [xx, xy, yy] = site.slip_inertia;
    let mut friction = [x - xx * u - xy * v, y - xy * u - yy * v];
    if friction[0] * friction[0] + friction[1] * friction[1] > radius * radius {
        // Only a step straight against the slip leaves the friction opposed to it.
        friction = [x - site.inertia[1] * u, y - site.inertia[1] * v];
        let size = (friction[0] * friction[0] + friction[1] * friction[1]).sqrt();
        if size > radius {
            let share = radius / size;
            friction = [share * friction[0], share * friction[1]];
        }
    }
    site.impulse = [pushed, friction[0], friction[1]];
    let change = [more, friction[0] - x, friction[1] - y];
    push(tiles, change, motion);
    change
}
