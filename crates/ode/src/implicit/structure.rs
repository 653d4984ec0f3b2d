//! What follows from a sparsity pattern: the colours that give the Jacobian, and the order that factors it.

use super::elimination::Elimination;
use crate::Pattern;

/// With more than one entry in this many, the dense Jacobian and its vectorised LU are as quick.
const DENSE_FILL: usize = 5;
/// A dense LU updates n³/6 pairs of entries, each about three times as fast as a sparse one does.
const DENSE_UPDATES: usize = 18;

/// Columns that share no row, so that one product of the Jacobian with their sum gives them all (Curtis, Powell and
/// Reid).
#[derive(Clone, Debug, Default)]
pub(super) struct Colour {
    pub(super) columns: Vec<usize>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) slot: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Structure {
    pub(super) colours: Vec<Colour>,
    pub(super) elimination: Elimination,
    /// Components on which nothing depends, and whose rows are so long that they would need more colours. Their rows
    /// are left out, and a solve makes up for that afterwards with a product of the true Jacobian.
    pub(super) quadratures: Vec<usize>,
    pub(super) entries: usize,
}

impl Structure {
    /// None if the Jacobian is better taken as dense.
    pub(super) fn new(size: usize, pattern: &Pattern) -> Option<Self> {
        if pattern.entries() > size * size / DENSE_FILL {
            return None;
        }
        let (pattern, quadratures) = without_quadratures(size, pattern);
        let elimination = Elimination::new(size, &pattern, size.saturating_pow(3) / DENSE_UPDATES)?;
        let colour_of = colour_greedily(size, &pattern);
        let mut colours = vec![Colour::default(); colour_of.iter().flatten().max().map_or(0, |last| last + 1)];
        for (column, colour) in colour_of.iter().enumerate() {
            colour.iter().for_each(|&colour| colours[colour].columns.push(column));
        }
        for (rows, columns) in pattern.blocks() {
            for &column in columns {
                let entries = rows.iter().map(|&row| Entry { row, column, slot: elimination.slot(row, column) });
                colours[colour_of[column].expect("a column with entries has a colour")].entries.extend(entries);
            }
        }
        Some(Self { colours, elimination, quadratures, entries: pattern.entries() })
    }
}

fn without_quadratures(size: usize, pattern: &Pattern) -> (Pattern, Vec<usize>) {
    let mut is_read = vec![false; size];
    pattern.blocks().flat_map(|(_, columns)| columns).for_each(|&column| is_read[column] = true);
    let coupled = pattern.blocks().filter(|(rows, _)| rows.iter().any(|&row| is_read[row]));
    let longest = coupled.map(|(_, columns)| columns.len()).max().unwrap_or(0);
    let (mut kept, mut quadratures) = (Pattern::default(), Vec::new());
    for (rows, columns) in pattern.blocks() {
        if columns.len() > longest {
            quadratures.extend_from_slice(rows);
        } else {
            kept.push(rows.iter().copied(), columns);
        }
    }
    (kept, quadratures)
}

/// Gives each column that has entries the first colour that no earlier column in any of its blocks has.
fn colour_greedily(size: usize, pattern: &Pattern) -> Vec<Option<usize>> {
    let mut blocks_of: Vec<Vec<&[usize]>> = vec![Vec::new(); size];
    for (_, columns) in pattern.blocks() {
        columns.iter().for_each(|&column| blocks_of[column].push(columns));
    }
    let (mut colour_of, mut forbidden_to) = (vec![None; size], vec![usize::MAX; size]);
    for (column, blocks) in blocks_of.iter().enumerate().filter(|(_, blocks)| !blocks.is_empty()) {
        let earlier = blocks.iter().flat_map(|block| block.iter().take_while(|&&other| other < column));
        earlier.filter_map(|&other| colour_of[other]).for_each(|colour: usize| forbidden_to[colour] = column);
        colour_of[column] = forbidden_to.iter().position(|&other| other != column);
    }
    colour_of
}
