//! The kernels at one state, and their exact derivatives there.
//!
//! Positions move in the space of the rates: an orientation is displaced by a small rotation about its own axes.

use dalembert_system::{Description, Kernel, Layout, System};
use nalgebra::{DMatrix, DVector, Quaternion, UnitQuaternion, Vector3};

#[derive(Clone)]
pub(super) struct Point<'a> {
    pub(super) system: &'a System,
    pub(super) constants: &'a [f64],
    pub(super) inputs: Vec<f64>,
}

/// A change of the inputs and of the constants.
pub(super) struct Direction {
    pub(super) inputs: Vec<f64>,
    pub(super) constants: Vec<f64>,
}

/// The parts of M·a = f + Gᵀ·λ and ż, or their derivatives. A model without [`Kernel::Terms`] has M = I.
pub(super) struct Terms {
    /// f − M·a, with the accelerations of the point held.
    pub(super) excess: DVector<f64>,
    pub(super) state_rates: DVector<f64>,
    mass_entries: Vec<f64>,
    /// For each friction with a given bound: the most that it holds, and its size when sliding.
    pub(super) bounds: Vec<f64>,
}

impl Terms {
    /// The forces, then the rates of the states.
    pub(super) fn whole(&self) -> DVector<f64> {
        [self.excess.as_slice(), self.state_rates.as_slice()].concat().into()
    }
}

/// One row of G, or its derivative.
pub(super) struct Row<'a> {
    pub(super) value: f64,
    pub(super) offset: f64,
    pub(super) bias: f64,
    rates: &'a [usize],
    gradient: Vec<f64>,
}

impl Row<'_> {
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, f64)> {
        self.rates.iter().copied().zip(self.gradient.iter().copied())
    }

    pub(super) fn dot(&self, vector: &[f64]) -> f64 {
        self.entries().map(|(rate, entry)| entry * vector[rate]).sum()
    }

    /// Adds the generalised force of a multiplier.
    pub(super) fn push(&self, multiplier: f64, force: &mut DVector<f64>) {
        self.entries().for_each(|(rate, entry)| force[rate] += multiplier * entry);
    }
}

/// A value for each row.
pub(super) fn each(rows: &[Row], value: impl Fn(&Row) -> f64) -> DVector<f64> {
    DVector::from_iterator(rows.len(), rows.iter().map(value))
}

/// Where a coordinate lies among the inputs, and among the rates.
pub(super) struct Seat {
    pub(super) position: usize,
    pub(super) rate: usize,
    pub(super) orientation: bool,
}

impl<'a> Point<'a> {
    pub(super) fn description(&self) -> &'a Description {
        &self.system.description
    }

    pub(super) fn layout(&self) -> &'a Layout {
        &self.system.description.layout
    }

    pub(super) fn rates(&self) -> &[f64] {
        &self.inputs[self.layout().rate_range()]
    }

    pub(super) fn accelerations(&self) -> &[f64] {
        &self.inputs[self.layout().acceleration_range()]
    }

    pub(super) fn has_mass(&self) -> bool {
        self.description().outputs(Kernel::Terms) > 0
    }

    pub(super) fn with_input(&self, slot: usize, value: f64) -> Self {
        let mut other = self.clone();
        other.inputs[slot] = value;
        other
    }

    /// A kernel's outputs or, along a direction, their derivatives.
    pub(super) fn call(&self, kernel: Kernel, along: Option<&Direction>) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        match along {
            None => self.system.evaluate(kernel, &self.inputs, self.constants, &mut outputs),
            Some(along) => {
                let (inputs, constants) =
                    ((&self.inputs[..], &along.inputs[..]), (self.constants, &along.constants[..]));
                self.system.tangent(kernel, inputs, constants, &mut outputs);
            }
        }
        outputs
    }

    pub(super) fn terms(&self, along: Option<&Direction>) -> Terms {
        let (layout, entries) = (self.layout(), &self.description().mass_entries);
        let outputs = self.call(if self.has_mass() { Kernel::Terms } else { Kernel::Derivative }, along);
        let (force, rest) = outputs[layout.positions..].split_at(layout.rates);
        let (state_rates, rest) = (&rest[..layout.states], &rest[layout.states + 1..]);
        let (mass_entries, bounds) = rest.split_at(if self.has_mass() { entries.len() } else { 0 });
        let (mut excess, accelerations) = (DVector::from_column_slice(force), self.accelerations());
        for (&(i, j), mass) in entries.iter().zip(mass_entries) {
            excess[i] -= mass * accelerations[j];
            if i != j {
                excess[j] -= mass * accelerations[i];
            }
        }
        let state_rates = DVector::from_column_slice(state_rates);
        Terms { excess, state_rates, mass_entries: mass_entries.to_vec(), bounds: bounds.to_vec() }
    }

    pub(super) fn mass(&self, terms: &Terms) -> DMatrix<f64> {
        let size = self.layout().rates;
        let mut mass = DMatrix::from_diagonal_element(size, size, f64::from(!self.has_mass()));
        for (&(i, j), &entry) in self.description().mass_entries.iter().zip(&terms.mass_entries) {
            (mass[(i, j)], mass[(j, i)]) = (entry, entry);
        }
        mass
    }

    /// Evaluates only the blocks that hold the wanted rows.
    pub(super) fn rows(&self, wanted: &[usize], along: Option<&Direction>) -> Vec<Row<'a>> {
        let Description { rows, blocks, .. } = self.description();
        let mut evaluated = vec![None; blocks.len()];
        let row = |&index: &usize| {
            let block = blocks.partition_point(|block| block.end <= index);
            let outputs: &Vec<f64> = evaluated[block].get_or_insert_with(|| self.call(Kernel::Rows(block), along));
            let first: usize = rows[blocks[block].start..index].iter().map(|row| 3 + row.rates.len()).sum();
            let (rates, own) = (&rows[index].rates[..], &outputs[first..]);
            Row { value: own[0], offset: own[1], bias: own[2], rates, gradient: own[3..3 + rates.len()].to_vec() }
        };
        wanted.iter().map(row).collect()
    }

    pub(super) fn matrix(&self, rows: &[Row]) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(rows.len(), self.layout().rates);
        for (index, row) in rows.iter().enumerate() {
            row.entries().for_each(|(rate, entry)| matrix[(index, rate)] = entry);
        }
        matrix
    }

    /// The rows of the constraints on positions, or of those on rates alone.
    pub(super) fn constraint_rows(&self, holonomic: bool) -> Vec<usize> {
        let constraints = self.description().constraints.iter();
        constraints.filter(|constraint| constraint.holonomic == holonomic).flat_map(|c| c.rows.clone()).collect()
    }

    /// Where the two outputs of a friction with a given bound lie in [`Terms::bounds`].
    pub(super) fn bound_index(&self, friction: usize) -> usize {
        let earlier = &self.description().frictions[..friction];
        2 * earlier.iter().filter(|friction| friction.bound == dalembert_system::Bound::Given).count()
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> + use<'a> {
        self.description().coordinates.iter().scan((self.layout().position_range().start, 0), |next, coordinate| {
            let seat = Seat { position: next.0, rate: next.1, orientation: coordinate.is_orientation() };
            *next = if seat.orientation { (next.0 + 4, next.1 + 3) } else { (next.0 + 1, next.1 + 1) };
            Some(seat)
        })
    }

    /// For each rate, its coordinate.
    pub(super) fn owners(&self) -> Vec<usize> {
        let counts = self.seats().map(|seat| if seat.orientation { 3 } else { 1 });
        counts.enumerate().flat_map(|(index, count)| std::iter::repeat_n(index, count)).collect()
    }

    /// The names of the displacements, then of the states.
    pub(super) fn names(&self) -> Vec<String> {
        let coordinates = self.description().coordinates.iter().flat_map(|coordinate| {
            let endings: &[&str] = if coordinate.is_orientation() { &[".rx", ".ry", ".rz"] } else { &[""] };
            endings.iter().map(|ending| format!("{}{ending}", coordinate.name))
        });
        coordinates.chain(self.description().states.iter().map(|state| state.name.clone())).collect()
    }

    pub(super) fn no_direction(&self) -> Direction {
        Direction { inputs: vec![0.0; self.inputs.len()], constants: vec![0.0; self.constants.len()] }
    }

    /// Sets the positions of a direction from a displacement.
    pub(super) fn aim(&self, displacement: &[f64], direction: &mut Direction) {
        for seat in self.seats() {
            if seat.orientation {
                let turn = Quaternion::from_imag(Vector3::from_column_slice(&displacement[seat.rate..][..3]) / 2.0);
                store(self.quaternion(&seat) * turn, &mut direction.inputs[seat.position..]);
            } else {
                direction.inputs[seat.position] = displacement[seat.rate];
            }
        }
    }

    pub(super) fn displace(&mut self, displacement: &[f64]) {
        for seat in self.seats() {
            if seat.orientation {
                let turn = UnitQuaternion::new(Vector3::from_column_slice(&displacement[seat.rate..][..3]));
                store((self.quaternion(&seat) * *turn).normalize(), &mut self.inputs[seat.position..]);
            } else {
                self.inputs[seat.position] += displacement[seat.rate];
            }
        }
    }

    /// The displacement that leads here from another pose.
    pub(super) fn displacement_from(&self, other: &Self) -> DVector<f64> {
        let mut displacement = DVector::zeros(self.layout().rates);
        for seat in self.seats() {
            if seat.orientation {
                let turn = UnitQuaternion::new_normalize(other.quaternion(&seat).conjugate() * self.quaternion(&seat));
                displacement.rows_mut(seat.rate, 3).copy_from(&turn.scaled_axis());
            } else {
                displacement[seat.rate] = self.inputs[seat.position] - other.inputs[seat.position];
            }
        }
        displacement
    }

    fn quaternion(&self, seat: &Seat) -> Quaternion<f64> {
        let q = &self.inputs[seat.position..];
        Quaternion::new(q[0], q[1], q[2], q[3])
    }
}

fn store(quaternion: Quaternion<f64>, values: &mut [f64]) {
    values[..4].copy_from_slice(&[quaternion.w, quaternion.i, quaternion.j, quaternion.k]);
}
