//! Solves M·x − Gᵀ·λ = force and G·x = target on symbols: by Cramer's rule where that is short, and else by elimination.

use dalembert_expr::{Expr, Map};

use super::held::Held;
use super::{Sheet, motion};
use crate::dynamics::MassMatrix;

/// Cramer's rule is tried on at most this many coupled unknowns, and kept if their determinant is at most so long.
const CRAMER: (usize, usize) = (8, 60);

/// Elimination with rows is refused past this many rows times rates.
const MOST_ENTRIES: usize = 600;

/// A numerator and a denominator.
pub(super) type Quotient = [Expr; 2];

pub(super) struct Gauss {
    mass: MassMatrix,
    rows: Vec<Vec<(usize, Expr)>>,
    size: usize,
    /// The sets of unknowns that are coupled, each with its determinant; none if elimination is used.
    blocks: Option<Vec<(Vec<usize>, Expr)>>,
    lends_inertia: bool,
}

impl Gauss {
    /// Each entry of the matrices is first passed through `rewrite`.
    pub(super) fn new(sheet: &mut Sheet, held: &Held, mut rewrite: impl FnMut(&mut Sheet, Expr) -> Expr) -> Self {
        let (description, equations) = (sheet.description, sheet.equations);
        let entries = description.mass_entries.iter().zip(&equations.mass);
        let mass = MassMatrix(entries.map(|(&place, &entry)| (place, rewrite(sheet, entry))).collect());
        let mut gradient =
            |&row: &usize| equations.rows[row].gradient.iter().map(|&(i, entry)| (i, rewrite(sheet, entry))).collect();
        let rows = held.rows.iter().map(&mut gradient).collect();
        let (size, lends_inertia) = (description.layout.rates, held.lends_inertia);
        let mut gauss = Self { mass, rows, size, blocks: None, lends_inertia };
        let blocks = gauss.coupled();
        if blocks.iter().all(|block| block.len() <= CRAMER.0) {
            let determinants = Vec::from_iter(blocks.iter().map(|block| gauss.determinant(block, None)));
            if sheet.lengths(&determinants).iter().all(|&length| length <= CRAMER.1) {
                gauss.blocks = Some(blocks.into_iter().zip(determinants).collect());
            }
        }
        motion::hint_at_mass(sheet, gauss.mass.0.iter().map(|(&place, &entry)| (place, entry)));
        gauss
    }

    /// Whether its solutions are short enough to read.
    pub(super) fn is_short(&self) -> bool {
        self.blocks.is_some()
    }

    /// x and then λ, given the force and then the targets. None if that is too large.
    pub(super) fn solve(&self, given: &[Expr]) -> Option<Vec<Expr>> {
        Some(self.quotients(given)?.into_iter().map(|[above, below]| above / below).collect())
    }

    /// The same, with the determinants apart.
    pub(super) fn quotients(&self, given: &[Expr]) -> Option<Vec<Quotient>> {
        let Some(blocks) = &self.blocks else {
            return Some(self.eliminate(given)?.into_iter().map(|value| [value, Expr::ONE]).collect());
        };
        let mut solution = vec![[Expr::ZERO, Expr::ONE]; given.len()];
        for (block, determinant) in blocks.iter().filter(|it| it.0.iter().any(|&row| !given[row].is_zero())) {
            block.iter().for_each(|&it| solution[it] = [self.determinant(block, Some((it, given))), *determinant]);
        }
        Some(solution)
    }

    /// Of the matrix [M, −Gᵀ; G, 0].
    fn entry(&self, i: usize, j: usize) -> Expr {
        let of_row = |row: usize, rate| self.rows[row - self.size].iter().find(|it| it.0 == rate).map(|it| it.1);
        match (i < self.size, j < self.size) {
            (true, true) => self.mass.get(i, j),
            (true, false) => -of_row(j, i).unwrap_or_default(),
            (false, _) => of_row(i, j).unwrap_or_default(),
        }
    }

    fn coupled(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.size + self.rows.len()];
        let of_rows = self.rows.iter().zip(self.size..).flat_map(|(row, at)| row.iter().map(move |it| (it.0, at)));
        for (i, j) in self.mass.0.keys().copied().chain(of_rows) {
            neighbours[i].push(j);
            neighbours[j].push(i);
        }
        let (mut blocks, mut is_seen) = (Vec::new(), vec![false; neighbours.len()]);
        for first in 0..neighbours.len() {
            let (mut block, mut pending) = (Vec::new(), vec![first]);
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut is_seen[next], true) {
                    block.push(next);
                    pending.extend(&neighbours[next]);
                }
            }
            block.sort_unstable();
            blocks.extend(Some(block).filter(|block| !block.is_empty()));
        }
        blocks
    }

    /// By Laplace's expansion, row after row. `replaced` has a column, and what stands in its place.
    fn determinant(&self, block: &[usize], replaced: Option<(usize, &[Expr])>) -> Expr {
        // The minors of the rows so far, by their columns.
        let mut minors = vec![(0_u32, Expr::ONE)];
        for &row in block {
            let mut next: Map<u32, Expr> = Map::default();
            for (place, &column) in block.iter().enumerate() {
                let entry =
                    replaced.filter(|it| it.0 == column).map_or_else(|| self.entry(row, column), |it| it.1[row]);
                for &(used, minor) in minors.iter().filter(|it| it.0 >> place & 1 == 0 && !entry.is_zero()) {
                    let is_odd = (used >> place).count_ones() % 2 == 1;
                    *next.entry(used | 1 << place).or_default() += (minor * entry).negated_if(is_odd);
                }
            }
            minors = next.into_iter().collect();
            minors.sort_unstable_by_key(|minor| minor.0);
        }
        minors.first().map_or(Expr::ZERO, |minor| minor.1)
    }

    /// Through the Delassus matrix, so that no pivot vanishes unless the rows lose rank.
    fn eliminate(&self, given: &[Expr]) -> Option<Vec<Expr>> {
        let ((force, targets), mut mass) = (given.split_at(self.size), self.mass.clone());
        if self.rows.len() * self.size > MOST_ENTRIES {
            return None;
        }
        let push = |sizes: &[Expr]| {
            let mut sum = vec![Expr::ZERO; self.size];
            self.rows.iter().zip(sizes).for_each(|(row, &size)| row.iter().for_each(|it| sum[it.0] += it.1 * size));
            sum
        };
        let plus = |a: &[Expr], b: &[Expr]| Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| a + b));
        // Adding Gᵀ·(G·x − target), which is zero, gives inertia to what has none.
        let force = if self.lends_inertia { plus(force, &push(targets)) } else { force.to_vec() };
        for row in self.rows.iter().filter(|_| self.lends_inertia) {
            let pairs = row.iter().flat_map(|a| row.iter().filter(|b| b.0 <= a.0).map(move |b| (a, b)));
            pairs.for_each(|(a, b)| mass.add(a.0, b.0, a.1 * b.1));
        }
        let along = |row: usize, motion: &[Expr]| self.rows[row].iter().map(|it| it.1 * motion[it.0]).sum::<Expr>();
        let (free, mut delassus) = (mass.solve(&force)?, MassMatrix::default());
        for column in 0..self.rows.len() {
            let unit = Vec::from_iter((0..=column).map(|row| if row == column { Expr::ONE } else { Expr::ZERO }));
            let response = mass.solve(&push(&unit))?;
            (column..self.rows.len()).for_each(|row| delassus.add(row, column, along(row, &response)));
        }
        let misses = Vec::from_iter(targets.iter().enumerate().map(|(row, &target)| target - along(row, &free)));
        let forces = delassus.solve(&misses)?;
        Some([mass.solve(&plus(&force, &push(&forces)))?, forces].concat())
    }
}
