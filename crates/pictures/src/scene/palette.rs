//! The colours of a GIF. One palette for all frames spares a search in each.

use std::collections::BTreeMap;

use crate::Picture;
use crate::colour::{AXES, GREY, GRID, INK, PAPER, SERIES, tint};

/// The index that lets the frame before show through.
pub(super) const UNCHANGED: u8 = u8::MAX;
/// Colours nearer than this, as a squared distance, are not both taken.
const LEAST_APART: u32 = 50;

fn apart(a: [u8; 3], b: [u8; 3]) -> u32 {
    (0..3).map(|i| u32::from(a[i].abs_diff(b[i])).pow(2)).sum()
}

/// The usual inks, which any frame may need, and then those colours of some frames that are worst served so far.
pub(super) fn choose(samples: &[Picture]) -> Vec<[u8; 3]> {
    let inks = [INK, GREY].into_iter().chain(AXES).chain(SERIES).flat_map(|ink| [ink, tint(ink, 0.5)]);
    let usual = [PAPER, GRID, tint(GRID, 0.25)].into_iter().chain(inks);
    let mut palette = Vec::from_iter(usual.map(|colour| [colour.0, colour.1, colour.2]));
    let mut counts = BTreeMap::<[u8; 3], usize>::new();
    for run in samples.iter().flat_map(|picture| picture.pixels().chunk_by(|a, b| a == b)) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    // The root keeps a large area from taking all the entries.
    let candidate = |(colour, count): ([u8; 3], usize)| {
        (colour, (count as f64).sqrt(), palette.iter().map(|&other| apart(colour, other)).min().unwrap_or(0))
    };
    let mut candidates = Vec::from_iter(counts.into_iter().map(candidate));
    while palette.len() < UNCHANGED.into() {
        candidates.retain(|candidate| candidate.2 >= LEAST_APART);
        let need = |&(_, weight, error): &([u8; 3], f64, u32)| weight * f64::from(error);
        let Some(&(worst, ..)) = candidates.iter().max_by(|a, b| need(a).total_cmp(&need(b))) else { break };
        palette.push(worst);
        candidates.iter_mut().for_each(|(colour, _, error)| *error = apart(*colour, worst).min(*error));
    }
    palette
}

/// The palette's nearest entry to each colour met so far, at six bits a channel.
pub(super) struct Nearest<'a> {
    palette: &'a [[u8; 3]],
    known: Vec<u8>,
}

impl<'a> Nearest<'a> {
    pub(super) fn new(palette: &'a [[u8; 3]]) -> Self {
        Self { palette, known: vec![UNCHANGED; 1 << 18] }
    }

    pub(super) fn to(&mut self, colour: [u8; 3]) -> u8 {
        let entry = &mut self.known[colour.iter().fold(0, |key, &part| key << 6 | usize::from(part >> 2))];
        if *entry == UNCHANGED {
            let middle = colour.map(|part| part & !3 | 2);
            *entry = (0..self.palette.len()).min_by_key(|&index| apart(middle, self.palette[index])).unwrap_or(0) as u8;
        }
        *entry
    }
}
