//! The frequency response of a linear model.

use std::f64::consts::TAU;
use std::fmt;

use dalembert_runtime::analysis::Transfer;
use dalembert_runtime::readable;
use dalembert_runtime::system::Diagnostic;
use serde::Serialize;

use super::Linearization;
use crate::text::aligned;
use crate::{Error, Message};

const MOST_FREQUENCIES: usize = 100_000;
/// The text has at most this many rows for an input and an output.
const MOST_SHOWN: usize = 21;

/// The steady answer of each output to a small sine on each input.
///
/// It displays as the tables of `dalembert linearize --bode`, and serialises as its `frequency_response`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FrequencyResponse {
    /// The frequencies of the sines.
    pub frequencies_hz: Vec<f64>,
    /// `values[output][input][k]` is the ratio of the output to the input at the k-th frequency, as `[re, im]`.
    pub values: Vec<Vec<Vec<[f64; 2]>>>,
    /// The parameters that are the inputs.
    #[serde(skip)]
    pub inputs: Vec<String>,
    /// The columns that are the outputs.
    #[serde(skip)]
    pub outputs: Vec<String>,
    /// Where there is no steady answer: on an undamped resonance, or about a state that is unstable.
    #[serde(skip)]
    pub warnings: Vec<Message>,
}

fn refusal(cause: impl Into<String>, remedy: &str) -> Error {
    Error::input(Diagnostic::error(cause).remedy(remedy))
}

fn check(frequency: f64) -> Result<(), Error> {
    match frequency > 0.0 && frequency.is_finite() {
        true => Ok(()),
        false => Err(refusal(format!("a frequency cannot be {frequency} Hz"), "give a finite one above zero")),
    }
}

impl Linearization {
    /// The response at these frequencies, with the terms in the inputs' rates and accelerations.
    pub fn frequency_response(&self, frequencies_hz: &[f64]) -> Result<FrequencyResponse, Error> {
        if self.inputs.is_empty() || self.outputs.is_empty() {
            let remedy = "name a parameter as an input, and a column as an output";
            return Err(refusal("a frequency response needs an input and an output", remedy));
        }
        frequencies_hz.iter().try_for_each(|&frequency| check(frequency))?;
        let (b, d) =
            ([&self.b[..], &self.b_rate, &self.b_acceleration], [&self.d[..], &self.d_rate, &self.d_acceleration]);
        let transfer = Transfer::new(&self.a, b, &self.c, d, &self.eigenvalues)
            .filter(|_| self.d.len() == self.outputs.len() && self.d[0].len() == self.inputs.len())
            .ok_or_else(|| refusal("the matrices do not fit together", "keep the sizes that `linearize` gave them"))?;

        let mut values = vec![vec![Vec::new(); self.inputs.len()]; self.outputs.len()];
        for &frequency in frequencies_hz {
            let found = transfer.at(TAU * frequency).ok_or_else(|| {
                refusal(format!("the response at {frequency:e} Hz is too large to hold"), "keep nearer to the modes")
            })?;
            values.iter_mut().flatten().zip(found).for_each(|(curve, value)| curve.push(value));
        }
        let resonance = frequencies_hz.iter().find(|&&it| transfer.resonates(TAU * it)).map(|&frequency| {
            let at = readable(frequency, 6);
            Diagnostic::warning(format!(
                "{at} Hz is an undamped resonance: the value there is that of a trace of damping"
            ))
            .remedy("give the model its damping, or leave this frequency out")
        });
        let grows = self.modes.iter().any(|mode| mode.damping_ratio < -dalembert_runtime::analysis::UNDAMPED);
        let instability = grows.then(|| {
            Diagnostic::warning("a mode grows, so no run settles to this frequency response")
                .remedy("read it as the transfer function, for the design of a controller")
        });
        Ok(FrequencyResponse {
            frequencies_hz: frequencies_hz.into(),
            values,
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            warnings: Message::list(&Vec::from_iter(resonance.into_iter().chain(instability))),
        })
    }

    /// The same at `count` frequencies from `low` to `high`, which are spaced by equal ratios.
    pub fn bode(&self, low: f64, high: f64, count: usize) -> Result<FrequencyResponse, Error> {
        check(low).and(check(high))?;
        if !(1..=MOST_FREQUENCIES).contains(&count) {
            let remedy = format!("ask for 1 to {MOST_FREQUENCIES}");
            return Err(refusal(format!("a response cannot have {count} frequencies"), &remedy));
        } else if low > high || (low == high) != (count == 1) {
            let cause = format!("the count of frequencies from {low} to {high} Hz cannot be {count}");
            return Err(refusal(cause, "give the lower one first; a count of 1 goes with equal ends"));
        }
        let frequency = |index: usize| match index {
            0 => low,
            _ if index + 1 == count => high,
            _ => 10_f64.powf(low.log10() + (high.log10() - low.log10()) * index as f64 / (count - 1) as f64),
        };
        self.frequency_response(&Vec::from_iter((0..count).map(frequency)))
    }
}

impl FrequencyResponse {
    /// Each curve with its name.
    fn curves(&self) -> impl Iterator<Item = (String, &[[f64; 2]])> {
        self.outputs.iter().zip(&self.values).flat_map(|(output, row)| {
            self.inputs.iter().zip(row).map(move |(input, curve)| (format!("{output} / {input}"), &curve[..]))
        })
    }

    /// Draws `bode.png` in the output's folder, under the model's name, and gives its path.
    #[cfg(feature = "report")]
    pub fn draw(&self, model: &crate::Model, output: &crate::Output) -> Result<std::path::PathBuf, Error> {
        use dalembert_report::{Folder, bode_picture};
        const NAME: &str = "bode.png";
        let folder = Folder::open(&output.folder, "linearize").map_err(Error::input)?;
        let picture = bode_picture(model.name(), &self.frequencies_hz, self.curves());
        folder.replace_pictures(&[(NAME.into(), picture)]).map_err(Error::simulation)?;
        Ok(folder.file(NAME))
    }
}

impl fmt::Display for FrequencyResponse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stride = self.frequencies_hz.len().saturating_sub(1).div_ceil(MOST_SHOWN - 1).max(1);
        let row = |(&frequency, &[re, im]): (&f64, &[f64; 2])| {
            let phase = format!("{:.1}°", (10.0 * im.atan2(re).to_degrees()).round() / 10.0 + 0.0);
            vec![format!("{} Hz", readable(frequency, 6)), readable(re.hypot(im), 6), phase]
        };
        let table = |(name, curve): (String, &[[f64; 2]])| {
            let mut rows = vec![vec![name, "gain".into(), "phase".into()]];
            rows.extend(self.frequencies_hz.iter().zip(curve).step_by(stride).map(row));
            aligned(&rows)
        };
        f.write_str(Vec::from_iter(self.curves().map(table)).join("\n").trim_end())?;
        match stride {
            1 => Ok(()),
            _ => write!(f, "\n\none frequency in {stride} is shown; `--json` prints all"),
        }
    }
}
