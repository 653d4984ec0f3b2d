//! The values of the rows, evaluated a block at a time.

use dalembert_collision::Dual;
use dalembert_system::{Description, Kernel};

use super::State;
use super::number::{Direction, Varied};
use super::point_rows::{self, Moving};
use crate::linear::{largest, pair};

/// Room for the outputs of the rows, or for their derivatives along a direction. It grows with the contact points.
#[derive(Clone, Default)]
pub(crate) struct RowBuffer {
    outputs: Vec<f64>,
    /// Where each row's outputs start, and one more for the end.
    starts: Vec<usize>,
    block_of: Vec<usize>,
    /// For each block, the call in which it was last evaluated; and the same for the poses.
    evaluated_in: Vec<u64>,
    posed_in: u64,
    calls: u64,
    poses: Vec<f64>,
    /// For each collider, its motion and the call in which that was worked out.
    motions: Vec<Option<(u64, Moving<f64>)>>,
    /// The values that the derivatives of a contact point's rows need.
    values: Option<Box<RowBuffer>>,
}

impl RowBuffer {
    pub(crate) fn new(description: &Description) -> Self {
        let mut buffer = Self::default();
        buffer.make_room(description);
        buffer
    }

    #[cold]
    fn make_room(&mut self, description: &Description) {
        self.starts.resize(self.starts.len().max(1), 0);
        for (block, rows) in description.blocks.iter().enumerate().skip(self.evaluated_in.len()) {
            for row in rows.clone() {
                self.starts.push(self.starts[row] + 3 + description.rows[row].rates.len());
                self.block_of.push(block);
            }
        }
        self.outputs.resize(self.starts[self.block_of.len()], 0.0);
        self.evaluated_in.resize(description.blocks.len(), 0);
        self.motions.resize(description.collisions.colliders.len(), None);
        self.poses.resize(description.outputs(Kernel::Poses), 0.0);
    }

    /// Evaluates the blocks that hold these rows.
    pub(crate) fn at<'a>(&'a mut self, state: &'a State, rows: &[usize]) -> Rows<'a> {
        self.fill(state, rows, None)
    }

    /// The derivative of each of these rows' entries, along a direction of the inputs and one of the constants.
    pub(crate) fn along<'a>(
        &'a mut self,
        state: &'a State,
        rows: &[usize],
        inputs: &[f64],
        constants: &[f64],
    ) -> Rows<'a> {
        self.values.iter_mut().for_each(|values| values.begin(state));
        self.fill(state, rows, Some(Direction { inputs, constants }))
    }

    #[inline(always)]
    fn begin(&mut self, state: &State) {
        self.calls += 1;
        if self.block_of.len() < state.description().rows.len() {
            self.make_room(state.description());
        }
    }

    #[inline(always)]
    fn fill<'a>(&'a mut self, state: &'a State, rows: &[usize], along: Option<Direction>) -> Rows<'a> {
        self.begin(state);
        rows.iter().for_each(|&row| self.evaluate(state, row, along));
        Rows { state, buffer: self }
    }

    /// Evaluates a row's block, unless this call already has.
    #[inline(always)]
    fn evaluate(&mut self, state: &State, row: usize, along: Option<Direction>) {
        let (block, derived) = (self.block_of[row], &state.system().description.blocks);
        if std::mem::replace(&mut self.evaluated_in[block], self.calls) != self.calls {
            match derived.get(block) {
                Some(rows) => {
                    let outputs = &mut self.outputs[self.starts[rows.start]..self.starts[rows.end]];
                    state.run_kernel(Kernel::Rows(block), state.inputs(), along, outputs);
                }
                None => self.evaluate_point(state, block, along),
            }
        }
    }

    /// Evaluates the poses, and the twist rows of a collider.
    fn prepare(&mut self, state: &State, collider: usize, along: Option<Direction>) {
        if std::mem::replace(&mut self.posed_in, self.calls) != self.calls {
            state.run_kernel(Kernel::Poses, state.inputs(), along, &mut self.poses);
        }
        let twist = &state.system().description.collisions.colliders[collider].twist;
        twist.iter().flatten().for_each(|&row| self.evaluate(state, row, along));
    }

    /// Works out a collider's motion, unless this call already has.
    #[inline]
    fn follow(&mut self, state: &State, collider: usize) {
        if self.motions[collider].as_ref().is_none_or(|(call, _)| *call != self.calls) {
            self.prepare(state, collider, None);
            let twist = |row: usize| Varied::fixed(&self.outputs[self.starts[row]..self.starts[row + 1]]);
            let given = (Varied::fixed(&self.poses), Varied::fixed(state.inputs()));
            self.motions[collider] = Some((self.calls, Moving::new(state, collider, given, twist)));
        }
    }

    #[inline(never)]
    fn evaluate_point(&mut self, state: &State, block: usize, along: Option<Direction>) {
        let derived = &state.system().description;
        let (point, rows) = (state.points().point(block - derived.blocks.len()), &state.description().blocks[block]);
        for collider in point.colliders {
            if along.is_some() { self.prepare(state, collider, along) } else { self.follow(state, collider) }
        }
        let (starts, first) = (&self.starts, self.starts[derived.rows.len()]);
        let (twists, outputs) = self.outputs.split_at_mut(first);
        let outputs = &mut outputs[starts[rows.start] - first..starts[rows.end] - first];
        let own = |row: usize| starts[row]..starts[row + 1];
        let Some(along) = along else {
            let motion = |side: usize| &self.motions[point.colliders[side]].as_ref().expect("it was followed").1;
            let motions = [motion(0), motion(1)];
            point_rows::write(state, point, motions, |row| Varied::fixed(&twists[own(row)]), outputs);
            return point_rows::clear_if_flush(state, point, motions, outputs);
        };
        let values = self.values.get_or_insert_with(|| Box::new(Self { calls: 1, ..Self::new(state.description()) }));
        point.colliders.into_iter().for_each(|collider| values.prepare(state, collider, None));
        let poses = Varied { values: &values.poses, slopes: &self.poses };
        let inputs = Varied { values: state.inputs(), slopes: along.inputs };
        let twist = |row: usize| Varied { values: &values.outputs[own(row)], slopes: &twists[own(row)] };
        let motions = point.colliders.map(|collider| Moving::<Dual<f64>>::new(state, collider, (poses, inputs), twist));
        point_rows::write(state, point, motions.each_ref(), twist, outputs);
    }

    pub(crate) fn latest<'a>(&'a self, state: &'a State) -> Rows<'a> {
        Rows { state, buffer: self }
    }
}

/// Some rows at one state. Each has a value, a speed G·v + offset, and an acceleration G·a + bias.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    state: &'a State,
    buffer: &'a RowBuffer,
}

impl<'a> Rows<'a> {
    pub(crate) fn state(&self) -> &'a State {
        self.state
    }

    #[inline(always)]
    pub(super) fn outputs(&self, row: usize) -> &'a [f64] {
        let buffer = self.buffer;
        debug_assert_eq!(buffer.evaluated_in[buffer.block_of[row]], buffer.calls, "the row was not asked for");
        &buffer.outputs[buffer.starts[row]..buffer.starts[row + 1]]
    }

    #[inline]
    pub(crate) fn value(&self, row: usize) -> f64 {
        self.outputs(row)[0]
    }

    #[inline]
    pub(crate) fn offset(&self, row: usize) -> f64 {
        self.outputs(row)[1]
    }

    #[inline]
    pub(crate) fn bias(&self, row: usize) -> f64 {
        self.outputs(row)[2]
    }

    /// The entries of the gradient, in the order of the row's rates.
    #[inline(always)]
    pub(crate) fn entries(&self, row: usize) -> &'a [f64] {
        &self.outputs(row)[3..]
    }

    /// The outputs of every row, of which only those that were asked for mean anything.
    pub(crate) fn all(&self) -> &'a [f64] {
        &self.buffer.outputs
    }

    /// Where a row's entries begin among [`Self::all`].
    pub(crate) fn first_entry(&self, row: usize) -> usize {
        self.buffer.starts[row] + 3
    }

    /// The row of G, as (rate, entry).
    #[inline(always)]
    pub(crate) fn gradient(&self, row: usize) -> impl Iterator<Item = (usize, f64)> + Clone + use<'a> {
        self.state.description().rows[row].rates.iter().copied().zip(self.entries(row).iter().copied())
    }

    /// G·motion
    #[inline]
    pub(crate) fn along(&self, row: usize, motion: &[f64]) -> f64 {
        let mut sum = 0.0;
        for (rate, entry) in self.gradient(row) {
            sum += entry * motion[rate];
        }
        sum
    }

    /// |G|·sizes: how much the row changes, at most, when each coordinate does by its size.
    #[inline]
    pub(crate) fn spread(&self, row: usize, sizes: &[f64]) -> f64 {
        self.spreads(row, [sizes])[0]
    }

    /// The same for several sets of sizes, in one pass.
    #[inline(always)]
    pub(crate) fn spreads<const N: usize>(&self, row: usize, sizes: [&[f64]; N]) -> [f64; N] {
        let mut sums = [0.0; N];
        for (rate, entry) in self.gradient(row) {
            for (sum, sizes) in sums.iter_mut().zip(sizes) {
                *sum += (entry * sizes[rate]).abs();
            }
        }
        sums
    }

    #[inline]
    pub(crate) fn speed(&self, row: usize) -> f64 {
        self.along(row, self.state.rates()) + self.offset(row)
    }

    /// The size of the terms that add up to the speed, which sets its rounding.
    pub(crate) fn speed_terms(&self, row: usize) -> f64 {
        self.spread(row, self.state.rates()) + self.offset(row).abs()
    }

    /// The largest entry of the gradient.
    pub(crate) fn steepness(&self, row: usize) -> f64 {
        largest(self.entries(row))
    }

    /// The speeds of a friction's rows; with one row the second is 0.
    pub(crate) fn slip(&self, friction: usize) -> [f64; 2] {
        pair(self.state.description().frictions[friction].rows.clone(), |row| self.speed(row))
    }

    /// Adds λ·G to a generalised force.
    #[inline]
    pub(crate) fn push(&self, row: usize, lambda: f64, force: &mut [f64]) {
        self.gradient(row).for_each(|(rate, entry)| force[rate] += lambda * entry);
    }
}
