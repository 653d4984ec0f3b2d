//! Lays the whitened rates out in chunks, and whitens forces and rows into them.

use dalembert_system::Description;

use super::solver::{Chunk, Tile, WIDTH};
use crate::equations::{Equations, MassMatrix};
use crate::linear::strip::{LANES, Lanes};
use crate::linear::{Partition, refill};

/// Where a rate lies among the chunks' entries, and its block of M.
#[derive(Clone, Copy)]
struct Lane {
    slot: usize,
    block: usize,
    /// If it is that block's only rate, the factor that whitens it.
    alone: Option<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Chunks {
    /// The order of M that it was laid out for.
    generation: Option<usize>,
    count: usize,
    lanes: Vec<Lane>,
    /// The diagonal of M that their factors are for.
    inertias: Vec<f64>,
    /// By whitened place.
    slots: Vec<usize>,
    by_place: Vec<f64>,
    strip: Vec<Lanes>,
    coupled: Vec<usize>,
}

impl Chunks {
    /// Takes in a new mass matrix.
    pub(super) fn follow(&mut self, description: &Description, mass: &MassMatrix) {
        if self.generation.replace(mass.generation()) != Some(mass.generation()) {
            self.lay_out(description, mass);
            self.inertias.clear();
        }
        if self.inertias == mass.diagonal() {
            return;
        }
        refill(&mut self.inertias, mass.diagonal().iter().copied());
        for (lane, inertia) in self.lanes.iter_mut().zip(mass.diagonal()) {
            lane.alone = lane.alone.map(|_| inertia.sqrt().recip());
        }
    }

    /// A free body's rates are often six blocks of M. Blocks that one contact moves share a chunk if they fit.
    fn lay_out(&mut self, description: &Description, mass: &MassMatrix) {
        let blocks = mass.blocks();
        let blocks_of = |rows: &mut dyn Iterator<Item = usize>| {
            let mut all =
                Vec::from_iter(rows.flat_map(|row| &description.rows[row].rates).map(|&it| mass.locate(it).0));
            all.sort_unstable();
            all.dedup();
            all
        };
        let colliders =
            description.collisions.colliders.iter().map(|it| blocks_of(&mut it.twist.into_iter().flatten()));
        let frictions = description.frictions.iter().map(|it| blocks_of(&mut it.rows.clone()));
        let mut supports = Vec::from_iter(colliders.chain(frictions));
        supports.extend((0..description.rows.len()).map(|row| blocks_of(&mut (row..row + 1))));
        let mut partition = Partition::new(blocks.len());
        let mut sizes = Vec::from_iter(blocks.iter().map(|block| block.len()));
        for mut support in supports {
            support.iter_mut().for_each(|block| *block = partition.find(*block));
            support.sort_unstable();
            support.dedup();
            let size: usize = support.iter().map(|&block| sizes[block]).sum();
            if let Some(&first) = support.first().filter(|_| size <= WIDTH) {
                support.iter().for_each(|&block| partition.join(first, block));
                sizes[first] = size;
            }
        }
        let mut next = vec![0; blocks.len()];
        (self.count, self.slots) = (0, Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            let group = partition.find(index);
            if group == index {
                next[group] = WIDTH * self.count;
                self.count += sizes[group].div_ceil(WIDTH);
            }
            self.slots.extend(next[group]..next[group] + block.len());
            next[group] += block.len();
        }
        let lane = |(block, place): (usize, usize)| Lane {
            slot: self.slots[place],
            block,
            alone: (blocks[block].len() == 1).then_some(0.0),
        };
        self.lanes = (0..mass.size()).map(|rate| lane(mass.locate(rate))).collect();
    }

    pub(super) fn chunk_of(&self, rate: usize) -> usize {
        self.lanes[rate].slot / WIDTH
    }

    /// Without a mass matrix, `force` is a change of the rates already.
    pub(super) fn whiten(&mut self, mass: Option<&MassMatrix>, force: &[f64], chunks: &mut Vec<Chunk>) {
        let Some(mass) = mass else {
            refill(chunks, std::iter::repeat_n([0.0; WIDTH], force.len().div_ceil(WIDTH)));
            return chunks.as_flattened_mut()[..force.len()].copy_from_slice(force);
        };
        refill(chunks, std::iter::repeat_n([0.0; WIDTH], self.count));
        let entries = chunks.as_flattened_mut();
        if mass.blocks().len() == mass.size() {
            return self
                .lanes
                .iter()
                .zip(force)
                .for_each(|(it, force)| entries[it.slot] = force * it.alone.unwrap_or(0.0));
        }
        mass.whiten(force, &mut self.by_place);
        self.slots.iter().zip(&self.by_place).for_each(|(&slot, &entry)| entries[slot] = entry);
    }

    /// `rates` must have their length.
    pub(super) fn unwhiten(&mut self, mass: Option<&MassMatrix>, chunks: &[Chunk], rates: &mut Vec<f64>) {
        let (entries, count) = (chunks.as_flattened(), rates.len());
        let Some(mass) = mass else { return rates.copy_from_slice(&entries[..count]) };
        if mass.blocks().len() == mass.size() {
            return refill(rates, self.lanes.iter().map(|it| entries[it.slot] * it.alone.unwrap_or(0.0)));
        }
        refill(&mut self.by_place, self.slots.iter().map(|&slot| entries[slot]));
        mass.unwhiten(&mut self.by_place, rates);
    }

    /// Adds the tiles of up to three rows.
    pub(super) fn add_tiles(&mut self, equations: &Equations, rows: [Option<usize>; 3], tiles: &mut Vec<Tile>) {
        let first = tiles.len();
        let gradients = || (0..3).filter_map(|index| Some((index, equations.rows.gradient(rows[index]?))));
        self.coupled.clear();
        for (index, row) in rows.into_iter().enumerate() {
            let Some(row) = row else { continue };
            for (rate, entry) in equations.rows.gradient(row) {
                let Lane { slot, block, alone } = self.lanes[rate];
                match alone {
                    _ if entry == 0.0 => {}
                    Some(factor) => tile(tiles, first, slot / WIDTH)[index][slot % WIDTH] = factor * entry,
                    None if self.coupled.contains(&block) => {}
                    None => self.coupled.push(block),
                }
            }
        }
        for &block in &self.coupled {
            let places = equations.mass.blocks()[block].clone();
            refill(&mut self.strip, std::iter::repeat_n([0.0; LANES], places.len()));
            for (index, gradient) in gradients() {
                for (rate, entry) in gradient.filter(|&(rate, _)| self.lanes[rate].block == block) {
                    self.strip[equations.mass.locate(rate).1 - places.start][index] = entry;
                }
            }
            equations.mass.whiten_strip(places.start, &mut self.strip);
            for (&slot, column) in self.slots[places].iter().zip(&self.strip).filter(|it| *it.1 != [0.0; LANES]) {
                let own = tile(tiles, first, slot / WIDTH);
                (0..3).for_each(|index| own[index][slot % WIDTH] = column[index]);
            }
        }
    }
}

/// The rows on a chunk, among the tiles from `first` on; zeros are added if there are none.
#[inline]
pub(super) fn tile(tiles: &mut Vec<Tile>, first: usize, chunk: usize) -> &mut [Chunk; 3] {
    let found = (first..tiles.len()).rfind(|&index| tiles[index].chunk == chunk).unwrap_or_else(|| {
        tiles.push(Tile { chunk, rows: [[0.0; WIDTH]; 3] });
        tiles.len() - 1
    });
    &mut tiles[found].rows
}
