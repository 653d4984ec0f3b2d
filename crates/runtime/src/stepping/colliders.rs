//! How the colliders move in a step, and how far they may.

use std::ops::Range;

use dalembert_collision::{Dual, Pose, Vector};
use dalembert_system::{Kernel, POSE};

use super::chunks::{Chunks, tile};
use super::sites::Span;
use super::solver::{Problem, Tile, combine, dot, plus, speeds};
use crate::equations::Equations;
use crate::linear::larger;
use crate::state::{FLUSH, State};

/// A collider may gain this share of the speed of the fastest, since another may strike it.
const STRUCK: f64 = 0.3;

/// It may always turn by this many radians, so that the trembling of one at rest calls for no second look.
const LEAST_TURN: f64 = 0.005;

/// The velocity of a collider's origin, then its spin, in the world's axes.
pub(super) type Twist = [Vector; 2];

#[derive(Clone, Default)]
pub(super) struct Collider {
    pub(super) twist: Twist,
    /// The part of it that no rate gives, and how it changes as the positions coast.
    pub(super) drive: Twist,
    pub(super) bias: Twist,
    /// The whitened rows of the velocity, and of the spin.
    tiles: [Range<usize>; 2],
    /// The sums of their squares.
    mobility: [f64; 2],
    /// The most speed and spin that it is taken to have in this step.
    pub(super) bounds: [f64; 2],
}

#[derive(Clone, Default)]
pub(super) struct Colliders {
    pub(super) all: Vec<Collider>,
    /// At the middle of the step.
    pub(super) poses: Vec<f64>,
    pub(super) swings: Vec<f64>,
    tiles: Vec<Tile>,
}

impl Colliders {
    /// Before a new step.
    pub(super) fn begin(&mut self) {
        self.all.iter_mut().for_each(|collider| collider.bounds = [0.0; 2]);
    }

    /// At the middle of the step, with the problem's free motion set.
    pub(super) fn follow(&mut self, at: &Equations, chunks: &mut Chunks, problem: &Problem, span: Span) {
        let described = &at.state.description().collisions.colliders;
        self.all.resize_with(described.len(), Collider::default);
        poses(at.state, &mut self.poses);
        self.tiles.clear();
        let mut fastest = [0.0; 2];
        for (collider, described) in self.all.iter_mut().zip(described) {
            for part in (0..2).filter(|part| described.twist[3 * part..][..3] != [None; 3]) {
                let (rows, first) = (std::array::from_fn(|axis| described.twist[3 * part + axis]), self.tiles.len());
                chunks.add_tiles(at, rows, &mut self.tiles);
                collider.tiles[part] = first..self.tiles.len();
                collider.mobility[part] =
                    self.tiles[first..].iter().flat_map(|it| &it.rows).map(|it| dot(it, it)).sum();
                for (axis, row) in rows.into_iter().enumerate() {
                    let Some(row) = row else { continue };
                    collider.twist[part].0[axis] = at.rows.speed(row);
                    (collider.drive[part].0[axis], collider.bias[part].0[axis]) =
                        (at.rows.offset(row), at.rows.bias(row));
                }
                fastest[part] = larger(collider.twist[part].length(), fastest[part]);
            }
        }
        self.swings.resize(self.poses.len(), 0.0);
        for (collider, swings) in self.all.iter_mut().zip(self.swings.chunks_exact_mut(POSE)) {
            for part in 0..2 {
                let tiles = &self.tiles[collider.tiles[part].clone()];
                let pulled = Vector(speeds(tiles, &problem.free)).length();
                let mut bound = collider.twist[part].length() + span.ahead * collider.bias[part].length();
                if !tiles.is_empty() {
                    bound += 2.0 * pulled + STRUCK * fastest[part] + [0.0, LEAST_TURN / span.ahead][part];
                }
                collider.bounds[part] = larger(bound, collider.bounds[part]);
            }
            swings[..3].fill(span.ahead * collider.bounds[0]);
            swings[3..].fill((span.ahead * collider.bounds[1]).min(2.0));
        }
    }

    /// Once solved, raises the bounds that colliders have passed, and returns whether there were any. `leeway` is a
    /// speed that the search has allowed for besides.
    pub(super) fn have_outrun(&mut self, problem: &Problem, leeway: f64) -> bool {
        let mut has_outrun = false;
        for collider in &mut self.all {
            for part in (0..2).filter(|&part| !collider.tiles[part].is_empty()) {
                let change = speeds(&self.tiles[collider.tiles[part].clone()], &problem.motion);
                let speed = (collider.twist[part] + Vector(change)).length();
                has_outrun |= speed > collider.bounds[part] + [leeway, 0.0][part];
                collider.bounds[part] = larger(1.5 * speed, collider.bounds[part]);
            }
        }
        has_outrun
    }

    /// Adds, to the tiles from `first` on, the rows of its velocity in three directions at the end of a lever.
    #[inline]
    pub(super) fn add_rows(
        &self,
        collider: usize,
        lever: Vector,
        axes: [Vector; 3],
        tiles: &mut Vec<Tile>,
        first: usize,
    ) {
        let factors = [axes, [lever.cross(axes[0]), lever.cross(axes[1]), lever.cross(axes[2])]];
        let parts = &self.all[collider].tiles;
        // A free body has one tile, on which no other body has any.
        if let ([moving], [turning]) = (&self.tiles[parts[0].clone()], &self.tiles[parts[1].clone()])
            && moving.chunk == turning.chunk
            && tiles[first..].iter().all(|tile| tile.chunk != moving.chunk)
        {
            let mut rows = moving.rows;
            for (row, (along, about)) in rows.iter_mut().zip(axes.iter().zip(&factors[1])) {
                *row = plus(&combine(&moving.rows, along.0), 1.0, &combine(&turning.rows, about.0));
            }
            return tiles.push(Tile { chunk: moving.chunk, rows });
        }
        for (part, own) in parts.iter().enumerate() {
            for own in &self.tiles[own.clone()] {
                let rows = tile(tiles, first, own.chunk);
                (0..3).for_each(|index| {
                    rows[index] = plus(&rows[index], 1.0, &combine(&own.rows, factors[part][index].0))
                });
            }
        }
    }

    /// Whether these tiles of a point's rows have only rounding along its normal, as at the flush sides of a hinge.
    #[inline]
    pub(super) fn is_flush(&self, both: [usize; 2], lever: f64, tiles: &[Tile]) -> bool {
        let own: f64 = tiles.iter().map(|tile| dot(&tile.rows[0], &tile.rows[0])).sum();
        own <= FLUSH
            * FLUSH
            * both.iter().map(|&it| self.all[it].mobility).map(|[a, b]| a + b * lever * lever).sum::<f64>()
    }

    #[inline]
    pub(super) fn origin(&self, collider: usize) -> Vector {
        Pose::of(&self.poses, collider).origin
    }

    /// Its pose, with how that changes.
    pub(super) fn moving_pose(&self, collider: usize) -> Pose<Dual<f64>> {
        let (Pose { origin, rows: [a, b, c] }, [velocity, Vector([x, y, z])]) =
            (Pose::of(&self.poses, collider), self.all[collider].twist);
        let dual = |Vector(value): Vector, Vector(slope): Vector| {
            let part = |axis: usize| Dual { value: value[axis], slope: slope[axis] };
            Vector([part(0), part(1), part(2)])
        };
        Pose {
            origin: dual(origin, velocity),
            rows: [dual(a, c * y - b * z), dual(b, a * z - c * x), dual(c, b * x - a * y)],
        }
    }
}

pub(super) fn poses(state: &State, poses: &mut Vec<f64>) {
    poses.resize(state.description().outputs(Kernel::Poses), 0.0);
    state.evaluate_into(Kernel::Poses, poses);
}
