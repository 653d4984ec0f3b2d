//! Linear models and their modes.

mod rates;
mod response;
mod text;

use std::fmt;
use std::sync::Arc;

use dalembert_runtime::analysis::{self, Ports};
pub use response::FrequencyResponse;
use serde::{Deserialize, Serialize};

use crate::{Error, Simulation};

/// ẋ = A·x + B·u and y = C·x + D·u, for small departures from a state. Matrices are lists of rows.
/// An input that places something also acts by its rate u̇ and its acceleration ü, whose terms are added to both sums.
///
/// It displays as the text of `dalembert linearize`, and serialises as its JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Linearization {
    /// The names of x: the independent positions, the independent rates, then the model's `states`. An orientation `R`
    /// has the positions `R.rx`, `R.ry` and `R.rz`: small rotations about its own axes.
    pub states: Vec<String>,
    /// The parameters that are u.
    pub inputs: Vec<String>,
    /// The columns that are y.
    pub outputs: Vec<String>,
    /// ∂ẋ/∂x.
    #[serde(rename = "A")]
    pub a: Vec<Vec<f64>>,
    /// ∂ẋ/∂u.
    #[serde(rename = "B")]
    pub b: Vec<Vec<f64>>,
    /// ∂y/∂x.
    #[serde(rename = "C")]
    pub c: Vec<Vec<f64>>,
    /// ∂y/∂u.
    #[serde(rename = "D")]
    pub d: Vec<Vec<f64>>,
    /// ∂ẋ/∂u̇.
    #[serde(rename = "B_rate")]
    pub b_rate: Vec<Vec<f64>>,
    /// ∂ẋ/∂ü.
    #[serde(rename = "B_acceleration")]
    pub b_acceleration: Vec<Vec<f64>>,
    /// ∂y/∂u̇.
    #[serde(rename = "D_rate")]
    pub d_rate: Vec<Vec<f64>>,
    /// ∂y/∂ü.
    #[serde(rename = "D_acceleration")]
    pub d_acceleration: Vec<Vec<f64>>,
    /// Those of A, as `[re, im]`, ascending in size.
    pub eigenvalues: Vec<[f64; 2]>,
    /// |λ|/2π of each complex pair, ascending.
    pub frequencies_hz: Vec<f64>,
    /// The eigenvalues other than zero, with their shapes.
    pub modes: Vec<Mode>,
}

/// A real eigenvalue other than zero, or a complex pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mode {
    /// λ as `[re, im]`, in 1/s, with im ≥ 0.
    pub eigenvalue: [f64; 2],
    /// |λ|/2π, if it oscillates.
    pub frequency_hz: Option<f64>,
    /// −re/|λ|: 0 is undamped, 1 decays without oscillating, and below 0 it grows.
    pub damping_ratio: f64,
    /// How the coordinates and states move, largest first.
    pub shape: Vec<Share>,
}

/// One coordinate's or state's part in a [`Mode`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Share {
    /// What moves.
    pub name: String,
    /// Relative to the largest, each in its own unit.
    pub amplitude: f64,
    /// By how much it leads the largest, from −180 to 180.
    pub phase_degrees: f64,
}

impl fmt::Display for Linearization {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(text::whole(self).trim_end())
    }
}

impl Simulation {
    /// The linear model about the present state, from exact derivatives. `inputs` are parameters and `outputs` columns.
    /// If it may mislead, as away from rest or steady motion, [`warnings`](Self::warnings) says why.
    pub fn linearize(&mut self, inputs: &[&str], outputs: &[&str]) -> Result<Linearization, Error> {
        let ports = Ports::find(&self.inner.system().description, inputs, outputs).map_err(Error::input)?;
        let model = self.model.varying(inputs)?;
        if !Arc::ptr_eq(&model.system, &self.model.system) {
            self.inner.check_ports(&Ports::default()).map_err(Error::input)?;
            let mut twin = Self::new(&model, self.inner.twin(model.system.clone(), &[]).map_err(Error::inputs)?);
            let known = twin.inner.warnings().len();
            let linear = twin.linearize(inputs, outputs)?;
            self.inner.add_warnings(twin.inner.warnings().iter().skip(known).cloned());
            return Ok(linear);
        }
        self.inner.check_ports(&ports).map_err(Error::input)?;
        let analysis::Linearization { states, inputs, outputs, a, b, c, d, eigenvalues, frequencies_hz, modes } =
            self.inner.linearize(&ports).map_err(Error::simulation)?;
        let modes = modes.into_iter().map(mode).collect();
        let zeros = |rows: usize| [(); 2].map(|()| vec![vec![0.0; inputs.len()]; rows]);
        let ([b_rate, b_acceleration], [d_rate, d_acceleration]) = (zeros(states.len()), zeros(outputs.len()));
        let mut linear = Linearization {
            states,
            inputs,
            outputs,
            a,
            b,
            c,
            d,
            b_rate,
            b_acceleration,
            d_rate,
            d_acceleration,
            eigenvalues,
            frequencies_hz,
            modes,
        };
        let warnings = linear.add_rates(self);
        self.inner.add_warnings(warnings);
        Ok(linear)
    }
}

fn mode(analysis::Mode { eigenvalue, frequency_hz, damping_ratio, shape }: analysis::Mode) -> Mode {
    let share = |analysis::Share { name, amplitude, phase_degrees }| Share { name, amplitude, phase_degrees };
    Mode { eigenvalue, frequency_hz, damping_ratio, shape: shape.into_iter().map(share).collect() }
}
