//! A derived model at one state.

use dalembert_jit::Jit;
use dalembert_symbolic::{Options, derive_with};
use dalembert_system::{Description, Diagnostic, Kernel, Layout, Outcome, System};
use nalgebra::{DMatrix, DVector, Matrix3, Vector3};

pub(crate) struct Rig {
    pub(crate) system: System,
    pub(crate) layout: Layout,
    pub(crate) inputs: Vec<f64>,
    pub(crate) constants: Vec<f64>,
}

/// The parts of `Kernel::Terms`.
pub(crate) struct Terms {
    pub(crate) mass: DMatrix<f64>,
    pub(crate) forces: DVector<f64>,
    pub(crate) power: f64,
}

pub(crate) fn assert_near(found: &[f64], expected: &[f64], tolerance: f64, context: &str) {
    let scale = expected.iter().fold(1.0_f64, |scale, value| scale.max(value.abs()));
    let close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance * scale);
    assert!(close && found.len() == expected.len(), "found {found:?}\nexpected {expected:?}\n{context}");
}

/// Uniform in ±size.
pub(crate) fn within(random: &mut fastrand::Rng, size: f64) -> f64 {
    size * (2.0 * random.f64() - 1.0)
}

impl Rig {
    pub(crate) fn new(text: &str) -> Self {
        Self::with_file(text, "")
    }

    /// Every data file that the model names has this content.
    pub(crate) fn with_file(text: &str, file: &str) -> Self {
        Self::try_new(text, file).unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]))
    }

    pub(crate) fn try_new(text: &str, file: &str) -> Result<Self, Vec<Diagnostic>> {
        let model = dalembert_model::parse_with(text, "test.yaml", &|_| Ok(file.into()))?;
        let derived = derive_with(&model, Options { mass_matrix: true })?;
        let system = System::new(derived.description, Box::new(Jit::new(derived.programs)));
        let (description, layout) = (&system.description, system.description.layout);
        let mut constants = vec![0.0; description.outputs(Kernel::Constants)];
        system.evaluate(Kernel::Constants, &vec![-1.0; 2 * description.parameters.len()], &[], &mut constants);
        let mut inputs = vec![0.0];
        inputs.extend(description.coordinates.iter().flat_map(|entry| &entry.initial).map(|&slot| constants[slot]));
        for entry in &description.coordinates {
            let count = if entry.is_orientation() { 3 } else { 1 };
            inputs.extend((0..count).map(|i| entry.rate.as_ref().map_or(0.0, |slots| constants[slots[i]])));
        }
        inputs.extend(description.states.iter().map(|state| constants[state.initial]));
        inputs.resize(layout.inputs(), 0.0);
        let mut rig = Self { system, layout, inputs, constants };
        let memory = rig.evaluate(Kernel::FirstMemory);
        rig.inputs[layout.memory_range()].copy_from_slice(&memory);
        rig.settle();
        Ok(rig)
    }

    pub(crate) fn description(&self) -> &Description {
        &self.system.description
    }

    pub(crate) fn evaluate(&self, kernel: Kernel) -> Vec<f64> {
        let mut outputs = vec![0.0; self.description().outputs(kernel)];
        self.system.evaluate(kernel, &self.inputs, &self.constants, &mut outputs);
        outputs
    }

    /// The derivative of a kernel along a direction in its first inputs.
    pub(crate) fn slope(&self, kernel: Kernel, direction: &[f64]) -> Vec<f64> {
        let (mut direction, still) = (direction.to_vec(), vec![0.0; self.constants.len()]);
        direction.resize(self.inputs.len(), 0.0);
        let mut slopes = vec![0.0; self.description().outputs(kernel)];
        self.system.tangent(kernel, (&self.inputs, &direction), (&self.constants, &still), &mut slopes);
        slopes
    }

    /// Brings the switches, pieces, memory and free accelerations up to date with the state.
    pub(crate) fn settle(&mut self) {
        let layout = self.layout;
        for _ in 0..=layout.switches + layout.pieces {
            let guards = self.evaluate(Kernel::Guards);
            let sign = |guard: f64| f64::from(i8::from(guard > 0.0) - i8::from(guard < 0.0));
            let signs = self.system.description.switches.iter().map(|switch| sign(guards[switch.guard]));
            let pieces = self.system.description.lookups.iter().map(|lookup| guards[lookup.guard]);
            self.inputs.splice(layout.switch_range().start..layout.piece_range().end, signs.chain(pieces));
        }
        let memory = self.evaluate(Kernel::Remember);
        self.inputs[layout.memory_range()].copy_from_slice(&memory);
        if let Some(accelerations) =
            self.evaluate(Kernel::Derivative).get(layout.positions..layout.positions + layout.rates)
        {
            self.inputs[layout.acceleration_range()].copy_from_slice(accelerations);
        }
    }

    /// Sets time, a position, a rate or a state.
    pub(crate) fn set(&mut self, name: &str, value: f64) {
        let index = self.description().column(name).unwrap();
        self.inputs[index] = value;
        self.settle();
    }

    pub(crate) fn column(&self, name: &str) -> f64 {
        self.evaluate(Kernel::Outputs)[self.description().column(name).unwrap_or_else(|| panic!("no column {name}"))]
    }

    pub(crate) fn columns<const N: usize>(&self, names: [&str; N]) -> [f64; N] {
        names.map(|name| self.column(name))
    }

    pub(crate) fn accelerations(&self) -> &[f64] {
        &self.inputs[self.layout.acceleration_range()]
    }

    /// The time derivative of time and of all that is integrated, with no row active.
    pub(crate) fn flow(&self) -> Vec<f64> {
        [vec![1.0], self.evaluate(Kernel::Derivative)].concat()
    }

    /// The time derivative of a column that uses no acceleration.
    pub(crate) fn rate_of(&self, name: &str) -> f64 {
        self.slope(Kernel::Outputs, &self.flow())[self.description().column(name).unwrap()]
    }

    pub(crate) fn terms(&self) -> Terms {
        let (values, Layout { positions, rates, states, .. }) = (self.evaluate(Kernel::Terms), self.layout);
        let mut mass = DMatrix::zeros(rates, rates);
        for (&(i, j), &value) in self.description().mass_entries.iter().zip(&values[positions + rates + states + 1..]) {
            (mass[(i, j)], mass[(j, i)]) = (value, value);
        }
        let forces = DVector::from_column_slice(&values[positions..positions + rates]);
        Terms { mass, forces, power: values[positions + rates + states] }
    }

    /// For each row: its value, its speed, its acceleration, and its gradient in full.
    pub(crate) fn rows(&self) -> Vec<([f64; 3], Vec<f64>)> {
        let mut values = (0..self.description().blocks.len()).flat_map(|block| self.evaluate(Kernel::Rows(block)));
        let mut next = || values.next().unwrap();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let read = |row: &dalembert_system::Row| {
            let ([value, offset, bias], mut gradient) = ([next(), next(), next()], vec![0.0; self.layout.rates]);
            row.rates.iter().for_each(|&rate| gradient[rate] = next());
            let speed = offset + dot(&gradient, &self.inputs[self.layout.rate_range()]);
            ([value, speed, bias + dot(&gradient, self.accelerations())], gradient)
        };
        self.description().rows.iter().map(read).collect()
    }

    /// A frame's origin and rotation in the world.
    pub(crate) fn pose(&self, frame: &str) -> (Vector3<f64>, Matrix3<f64>) {
        let first = 12 * self.description().frames.iter().position(|entry| entry.name == frame).unwrap();
        let scene = self.evaluate(Kernel::Scene);
        (Vector3::from_row_slice(&scene[first..first + 3]), Matrix3::from_row_slice(&scene[first + 3..first + 12]))
    }

    /// The messages of the limits of one kind that are passed.
    pub(crate) fn passed(&self, outcome: Outcome) -> Vec<&str> {
        let guards = self.evaluate(Kernel::Guards);
        assert!(guards.iter().all(|guard| guard.is_finite()), "{guards:?}");
        let limits = self.description().limits.iter();
        limits
            .filter(|limit| limit.outcome == outcome && guards[limit.guard] < 0.0)
            .map(|limit| &*limit.message)
            .collect()
    }
}
