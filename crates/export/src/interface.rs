//! The variables of a unit. `modelDescription.xml` is written from these, and the shared library reads them back.

use serde::{Deserialize, Serialize};

/// The resource that holds the [`Interface`] in JSON.
pub const INTERFACE: &str = "interface.json";
/// The resource that holds the packed model.
pub const MODEL: &str = "model.dalembert";

/// All that an importer is told of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Interface {
    /// The model's.
    pub name: String,
    /// Likewise.
    pub description: String,
    /// Differs for any two units whose models or variables do.
    pub token: String,
    /// A value reference is an index of these.
    pub variables: Vec<Variable>,
    /// The number of event indicators, if it offers model exchange.
    pub indicators: Option<usize>,
    /// The model's own settings.
    pub experiment: Experiment,
}

/// What an importer runs unless it is told otherwise.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Experiment {
    /// In seconds.
    pub duration: f64,
    /// Between communication points.
    pub step: f64,
    /// Relative.
    pub tolerance: f64,
}

/// A real number that an importer can read, and perhaps set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// No other has it.
    pub name: String,
    /// For people.
    pub description: String,
    /// If it is known.
    pub unit: Option<Unit>,
    /// Where its value comes from.
    pub source: Source,
    /// What it is to an importer.
    pub causality: Causality,
    /// When it can change.
    pub variability: Variability,
    /// Its first value, if that is given and not worked out.
    pub start: Option<f64>,
    /// For an output, the inputs and the integrated variables that its present value follows; ascending.
    pub dependencies: Vec<usize>,
}

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The importer's clock.
    Time,
    /// One of the model's parameters.
    Parameter(usize),
    /// One of the positions, the rates, the states and the work, counted from 0 in that order.
    Integrated(usize),
    /// The time derivative of one of those.
    Derivative(usize),
    /// Any other of the model's columns.
    Column(usize),
}

/// As the standard defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "these are the standard's terms")]
pub enum Causality {
    Independent,
    Parameter,
    CalculatedParameter,
    Input,
    Output,
    Local,
}

/// As the standard defines it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "these are the standard's terms")]
pub enum Variability {
    Constant,
    Fixed,
    Tunable,
    Continuous,
}

/// A unit of measurement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// As Modelica writes it, such as `N.m` or `m/s2`.
    pub name: String,
    /// Its size in SI.
    pub factor: f64,
    /// Of kg, m, s, A, K, mol, cd and rad.
    pub powers: [i8; 8],
}

impl Interface {
    /// The value reference of the variable that has this source.
    pub fn find(&self, source: Source) -> Option<usize> {
        self.variables.iter().position(|variable| variable.source == source)
    }

    /// The model's name as an identifier of C, which the shared library is named after.
    pub fn identifier(&self) -> String {
        let name = self.name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) { name } else { format!("model_{name}") }
    }
}
