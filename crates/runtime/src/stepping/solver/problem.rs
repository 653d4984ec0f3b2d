//! The contact problem of one step, in the whitened change of the rates w: w = w_free + Bᵀ·P, where the impulses P
//! and the speeds B·w + offset obey a law at each site. The Delassus matrix B·Bᵀ is never formed.

use std::ops::Range;

use super::spring::Spring;

/// The whitened rates come in chunks of this many, so that a free body is one.
pub(crate) const WIDTH: usize = 6;

pub(crate) type Chunk = [f64; WIDTH];

/// A slip that cannot move in one direction gets this share of its other mobility there, so that it has an inverse.
const LEAST_MOBILITY: f64 = 1e-4;

/// The part of three rows of B that lies on one chunk.
#[derive(Clone, Copy)]
pub(crate) struct Tile {
    pub(crate) chunk: usize,
    pub(crate) rows: [Chunk; 3],
}

/// The law of a site's first row.
#[derive(Clone, Copy)]
pub(crate) enum Normal {
    /// It takes no impulse.
    Off,
    /// Its speed is zero.
    Bilateral,
    /// Signorini's condition.
    Unilateral,
    Compliant(Spring),
}

impl Normal {
    /// The impulse P that obeys the law at the speed (P − trial) / stiffness, and its slope in `trial`.
    #[inline(always)]
    pub(super) fn resolve(&self, trial: f64, stiffness: f64) -> (f64, f64) {
        match self {
            Self::Unilateral if trial > 0.0 => (trial, 1.0),
            Self::Unilateral | Self::Off => (0.0, 0.0),
            Self::Bilateral => (trial, 1.0),
            Self::Compliant(spring) => spring.resolve(trial, stiffness),
        }
    }
}

/// A normal and two rows of slip, any of which may be zero.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) tiles: Range<usize>,
    pub(crate) normal: Normal,
    /// The friction lies in a disc whose radius is `bound` plus `mu` times the normal impulse.
    pub(crate) mu: f64,
    pub(crate) bound: f64,
    pub(crate) offsets: [f64; 3],
    /// A first guess, and then the solution.
    pub(crate) impulse: [f64; 3],
    /// The most speed that a unit impulse gives the normal, and the slip; and their reciprocals, or 0.
    pub(crate) mobility: [f64; 2],
    pub(super) inertia: [f64; 2],
    /// The slip that a unit normal impulse gives, and the inverse of the slip's own block: xx, xy, yy.
    pub(super) coupling: [f64; 2],
    pub(super) slip_inertia: [f64; 3],
    /// The speed that the applied forces would give its bodies within the step.
    pub(crate) load: f64,
    /// The speed that its errors are relative to, and the reciprocal of its square, with the floors of its island.
    pub(crate) scale: f64,
    pub(super) weight: f64,
}

impl Site {
    pub(crate) fn set_normal_mobility(&mut self, mobility: f64) {
        (self.mobility[0], self.inertia[0]) = (mobility, reciprocal(mobility));
    }

    #[inline(always)]
    pub(super) fn radius(&self, normal: f64) -> f64 {
        self.bound + self.mu * normal
    }
}

/// Sites that move one another, and the chunks that they move.
#[derive(Clone, Copy)]
pub(super) struct Island<'a> {
    pub(super) sites: &'a [usize],
    pub(super) chunks: &'a [usize],
}

#[derive(Clone, Default)]
pub(crate) struct Problem {
    pub(crate) sites: Vec<Site>,
    pub(crate) tiles: Vec<Tile>,
    /// w with no impulses, and with them.
    pub(crate) free: Vec<Chunk>,
    pub(crate) motion: Vec<Chunk>,
}

impl Problem {
    pub(crate) fn clear(&mut self) {
        self.sites.clear();
        self.tiles.clear();
    }

    /// Where the tiles of the next site begin.
    pub(crate) fn next_tile(&self) -> usize {
        self.sites.last().map_or(0, |site| site.tiles.end)
    }

    /// Makes a site, as yet with no law, of the tiles that have been added since the last.
    pub(crate) fn add_site(&mut self) -> &mut Site {
        let tiles = self.next_tile()..self.tiles.len();
        let (mut delassus, mut load) = ([0.0; 6], 0.0);
        for Tile { chunk, rows: [n, x, y] } in &self.tiles[tiles.clone()] {
            let products = [dot(n, n), dot(n, x), dot(n, y), dot(x, x), dot(x, y), dot(y, y)];
            delassus.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
            load += dot(&self.free[*chunk], &self.free[*chunk]);
        }
        let [nn, nx, ny, xx, xy, yy] = delassus;
        let slip = (xx + yy) / 2.0 + ((xx - yy) * (xx - yy) / 4.0 + xy * xy).sqrt();
        let (xx, yy) = (xx + LEAST_MOBILITY * slip, yy + LEAST_MOBILITY * slip);
        let inverse = reciprocal(xx * yy - xy * xy);
        self.sites.push(Site {
            tiles,
            normal: Normal::Off,
            mu: 0.0,
            bound: 0.0,
            offsets: [0.0; 3],
            impulse: [0.0; 3],
            mobility: [nn, slip],
            inertia: [reciprocal(nn), reciprocal(slip)],
            coupling: [nx, ny],
            slip_inertia: [yy * inverse, -xy * inverse, xx * inverse],
            load: (load * if nn > 0.0 { nn } else { slip }).sqrt(),
            scale: 0.0,
            weight: 0.0,
        });
        self.sites.last_mut().expect("one was just added")
    }

    /// Sets the motion that the impulses give.
    pub(super) fn apply_impulses(&mut self, island: Island) {
        island.chunks.iter().for_each(|&chunk| self.motion[chunk] = self.free[chunk]);
        for site in island.sites.iter().map(|&site| &self.sites[site]).filter(|site| site.impulse != [0.0; 3]) {
            push(&self.tiles[site.tiles.clone()], site.impulse, &mut self.motion);
        }
    }

    /// What the free motion adds to the speed of the first row of these tiles.
    pub(crate) fn free_speed(&self, tiles: Range<usize>) -> f64 {
        self.tiles[tiles].iter().map(|tile| dot(&tile.rows[0], &self.free[tile.chunk])).sum()
    }

    /// What a whitened motion adds to a site's speeds.
    #[inline]
    pub(crate) fn speeds(&self, site: &Site, motion: &[Chunk]) -> [f64; 3] {
        speeds(&self.tiles[site.tiles.clone()], motion)
    }
}

#[inline(always)]
pub(crate) fn speeds(tiles: &[Tile], motion: &[Chunk]) -> [f64; 3] {
    let mut sums = [0.0; 3];
    for Tile { chunk, rows } in tiles {
        let own = &motion[*chunk];
        sums = [sums[0] + dot(&rows[0], own), sums[1] + dot(&rows[1], own), sums[2] + dot(&rows[2], own)];
    }
    sums
}

/// Adds the effect of an impulse.
#[inline(always)]
pub(super) fn push(tiles: &[Tile], impulse: [f64; 3], motion: &mut [Chunk]) {
    for tile in tiles {
        motion[tile.chunk] = plus(&motion[tile.chunk], 1.0, &combine(&tile.rows, impulse));
    }
}

#[inline(always)]
pub(crate) fn combine([a, b, c]: &[Chunk; 3], [x, y, z]: [f64; 3]) -> Chunk {
    plus(&plus(&times(x, a), y, b), z, c)
}

// The chunks' arithmetic is written out, in the pairs that the processor takes together, since it is most of a step.

#[inline(always)]
pub(crate) fn dot(a: &Chunk, b: &Chunk) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline(always)]
pub(super) fn times(x: f64, a: &Chunk) -> Chunk {
    [x * a[0], x * a[1], x * a[2], x * a[3], x * a[4], x * a[5]]
}

/// a + x·b
#[inline(always)]
pub(crate) fn plus(a: &Chunk, x: f64, b: &Chunk) -> Chunk {
    [a[0] + x * b[0], a[1] + x * b[1], a[2] + x * b[2], a[3] + x * b[3], a[4] + x * b[4], a[5] + x * b[5]]
}

/// Of a positive number; else 0.
#[inline]
pub(super) fn reciprocal(value: f64) -> f64 {
    if value > f64::MIN_POSITIVE { value.recip() } else { 0.0 }
}
