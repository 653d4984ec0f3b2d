//! All that the runtime knows of a model, as plain data.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{
    After, Check, Collisions, Constraint, Contact, Diagnostic, Drawing, Event, Frame, Friction, Kernel, Layout, Limit,
    Lookup, Place, Row, Support, Switch, Table, View,
};

/// An index into the constants: a value that depends on parameters alone.
pub type Slot = usize;

/// Sizes, names, primitives and source positions of a derived model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    /// The [`VERSION`](crate::VERSION) that this was written for.
    pub version: u32,
    /// The model file's stem.
    pub name: String,
    /// The model's `description`, or empty.
    pub summary: String,
    /// The input vector.
    pub layout: Layout,
    /// How many values at the end of the memory count the turns of the user's `atan2` and of bushings. A saved state may
    /// lack them: zeros there give each angle its principal value.
    pub optional_memory: usize,
    /// The kernels that exist, sorted, each with its number of outputs.
    pub kernels: Vec<(Kernel, usize)>,
    /// Parameter i is constant i.
    pub parameters: Vec<Parameter>,
    /// In the order written; their positions and rates follow one another in the inputs.
    pub coordinates: Vec<Coordinate>,
    /// First-order states.
    pub states: Vec<State>,
    /// (row, column) of the entries of M that can differ from zero, with row ≥ column.
    pub mass_entries: Vec<(usize, usize)>,
    /// Whether M is free of the rates, so that impacts have a closed form.
    pub quadratic: bool,
    /// Directions in which constraints, contacts and friction push.
    pub rows: Vec<Row>,
    /// Runs of rows that one kernel evaluates together; they cover all rows, in order. The constraints share the
    /// first. Contacts come a few dozen rows to a block, so that open ones cost nothing.
    pub blocks: Vec<Range<usize>>,
    /// Two-sided conditions.
    pub constraints: Vec<Constraint>,
    /// One-sided conditions: contact pairs and inextensible runs of cable.
    pub contacts: Vec<Contact>,
    /// The contacts whose points are found at run time.
    #[serde(skip_serializing_if = "Collisions::is_empty")]
    pub collisions: Collisions,
    /// The planes of contacts for which a shape may be drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub supports: Vec<Support>,
    /// Friction that can stick.
    pub frictions: Vec<Friction>,
    /// Frozen signs. One that another's guard depends on comes first.
    pub switches: Vec<Switch>,
    /// Frozen pieces of tables.
    pub lookups: Vec<Lookup>,
    /// The user's events.
    pub events: Vec<Event>,
    /// Whether the guard or a condition of any event reads the force of a contact.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub events_read_forces: bool,
    /// Bounds on where the equations hold.
    pub limits: Vec<Limit>,
    /// Equations for the start.
    pub targets: Vec<Target>,
    /// Bounds on the constants.
    pub checks: Vec<Check>,
    /// Tables and bushing curves.
    pub tables: Vec<Table>,
    /// `t`, positions, rates and states in the order of the inputs, then all else.
    pub columns: Vec<Column>,
    /// The `simulation` section.
    pub settings: Settings,
    /// The `plots` section.
    pub plots: Vec<Plot>,
    /// The frames, `world` first.
    pub frames: Vec<Frame>,
    /// What pictures of the mechanism show.
    pub drawings: Vec<Drawing>,
    /// The `view` section.
    #[serde(skip_serializing_if = "View::is_default")]
    pub view: View,
    /// Lines for `check` to print.
    pub notes: Vec<Note>,
    /// What reading and deriving warned of.
    pub warnings: Vec<Diagnostic>,
    /// Each entry of the model that affects the motion, with a hash of its content, to tell models apart.
    pub fingerprints: Vec<(String, String)>,
}

impl Description {
    /// How many values a kernel writes; 0 if it is missing.
    pub fn outputs(&self, kernel: Kernel) -> usize {
        self.kernels.binary_search_by_key(&kernel, |entry| entry.0).map_or(0, |index| self.kernels[index].1)
    }

    /// The index of the parameter with this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn parameter(&self, name: &str) -> Result<usize, Diagnostic> {
        self.parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            Diagnostic::error(format!("unknown parameter `{name}`"))
                .remedy(format!("the model has [{}]", names.join(", ")))
        })
    }

    /// The columns that results have: all but the hidden ones.
    pub fn shown_columns(&self) -> &[Column] {
        &self.columns[..self.columns.partition_point(|column| column.role != Role::Hidden)]
    }

    /// The index of the column with this name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }
}

/// A named constant that a run may set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The user's name.
    pub name: String,
    /// Whether its expression is only a guess, and the start solves for it.
    pub guessed: bool,
    /// Whether it has shaped the equations, as in the range of a repetition. A check holds it to that value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub built_in: bool,
    /// Where it is declared.
    pub place: Place,
}

/// A scalar coordinate or an orientation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coordinate {
    /// The user's name.
    pub name: String,
    /// Its start: one value, or the four of a unit quaternion.
    pub initial: Vec<Slot>,
    /// Whether the start is only a guess.
    pub guessed: bool,
    /// Its starting rates, one or three; none if they were omitted.
    pub rate: Option<Vec<Slot>>,
    /// Whether it is a joint's, and so is zero, or no turn, in the design pose.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub of_joint: bool,
    /// Where it is declared.
    pub place: Place,
}

impl Coordinate {
    /// Whether it has four positions and three rates.
    pub fn is_orientation(&self) -> bool {
        self.initial.len() == 4
    }
}

/// A first-order state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The user's name.
    pub name: String,
    /// Its start.
    pub initial: Slot,
    /// Whether it changes at events alone.
    pub held: bool,
    /// Whether the motion depends on it anywhere, directly or through other states.
    #[serde(default)]
    pub acts: bool,
    /// Where it is declared.
    pub place: Place,
}

/// An equation that holds at the start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// As the user wrote it.
    pub text: String,
    /// Where.
    pub place: Place,
}

/// A named value that [`Kernel::Outputs`] writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its heading: `x`, `der(x)`, `R.qw`, `energy.total`, `coil.force`.
    pub name: String,
    /// What kind of value it is.
    pub role: Role,
    /// The unit of its values, or empty where that is not known. It is SI (`m`, `rad/s`, `N·m`) unless an output asks
    /// for another.
    pub unit: String,
    /// What pictures call it, if not by its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Where it is written, if the user wrote it.
    pub place: Place,
}

impl Column {
    /// What pictures call it.
    pub fn title(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.name)
    }
}

/// The kinds of [`Column`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// `t`.
    Time,
    /// A coordinate, or part of a quaternion.
    Position,
    /// A rate.
    Rate,
    /// A first-order state.
    State,
    /// A parameter that the start solves for.
    Parameter,
    /// `energy.*`.
    Energy,
    /// A channel of an element.
    Channel,
    /// One of `outputs`.
    Output,
    /// Needed by a plot or a note, and in no result file. These come last.
    Hidden,
}

/// The `simulation` section. What is `None` takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The time at which a run ends.
    pub duration: Option<(Slot, Place)>,
    /// The time between rows.
    pub sample: Option<(Slot, Place)>,
    /// The accuracy asked for.
    pub tolerance: Option<(Slot, Place)>,
    /// The longest step.
    pub max_step: Option<(Slot, Place)>,
    /// The step of [`Method::Stepping`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<(Slot, Place)>,
    /// How to integrate.
    pub method: Method,
    /// How to start.
    pub start: Start,
}

/// How to integrate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Explicitly, and implicitly while the model is stiff.
    #[default]
    Auto,
    /// Always explicitly.
    Explicit,
    /// Always implicitly.
    Implicit,
    /// By fixed steps in impulses.
    Stepping,
}

/// How to start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// From the values written, which must meet the constraints.
    #[default]
    Given,
    /// Rates that break a constraint jump, as in a plastic impact.
    Project,
    /// At rest under load.
    Equilibrium,
}

/// One of the model's `plots`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    /// The file's stem.
    pub name: String,
    /// The column along the horizontal axis.
    pub x: usize,
    /// The columns drawn.
    pub y: Vec<usize>,
    /// If it has dots in place of lines, the entries of the log that they are drawn at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<After>,
    /// In place of the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// A line for `check` to print, such as a run of cable with its length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The line.
    pub text: String,
    /// A column whose value at the start, with its unit, follows the text.
    pub column: Option<usize>,
}
