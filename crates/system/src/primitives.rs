//! The few things that every element of the format is lowered to.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Place, Slot};

/// A sparse row of G: a direction in the space of rates. Its force λ acts as λ·G.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The rates that it involves, ascending.
    pub rates: Vec<usize>,
}

/// Rows whose value, or speed, stays zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    /// The element's name.
    pub name: String,
    /// Its rows, which share one unit. They may be redundant, or zero.
    pub rows: Range<usize>,
    /// Whether it binds positions, or rates alone.
    pub holonomic: bool,
    /// The loop of joints that it closes, if it closes one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closure: Option<Closure>,
    /// Where it is declared.
    pub place: Place,
}

/// What the rows of a [`Constraint`] that closes a loop of joints mean. They are all in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closure {
    /// The joint at which the loop is cut.
    pub joint: String,
    /// How many of the last rows are a rotation vector times `lever`. The others are a distance.
    pub turns: usize,
    /// A length of the loop.
    pub lever: Slot,
}

/// A row whose gap stays at or above zero, and whose force only pushes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The pair's name, as in `events.csv`.
    pub name: String,
    /// Its row.
    pub row: usize,
    /// How to get the gap without the row.
    pub gap: Gap,
    /// From 0 to 1.
    pub restitution: Slot,
    /// Whether it is a cable, whose events are `taut` and `slack`.
    pub cable: bool,
    /// How it pushes.
    #[serde(default, skip_serializing_if = "ContactLaw::is_default")]
    pub law: ContactLaw,
    /// Where it is declared.
    pub place: Place,
}

/// How a contact pushes. By default it is rigid, always acts, and has Stronge's restitution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ContactLaw {
    /// Whether its restitution is Newton's.
    pub newton: bool,
    /// Its spring, if it is not rigid.
    pub compliance: Option<Compliance>,
    /// The guard that is 1 while its `if` holds, and −1 while that fails. It changes only with a switch.
    pub gate: Option<usize>,
}

impl ContactLaw {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// At the depth δ, the force max(0, k·δⁿ·(1 + c·δ̇)) of Hunt and Crossley.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compliance {
    /// k
    pub stiffness: Slot,
    /// n
    pub exponent: Slot,
    /// c
    pub damping: Slot,
}

/// Where a contact's gap comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gap {
    /// It is this output of [`Kernel::Guards`](crate::Kernel::Guards).
    Guard(usize),
    /// It is the distance between two centres less `reach`. The runtime works it out for near pairs alone.
    Spheres {
        /// For each centre, the first of the three guards that hold its position in the world.
        centres: [usize; 2],
        /// The sum of the radii.
        reach: Slot,
    },
    /// It is that of this contact point. Only the runtime adds such contacts, for the pairs of a [set](crate::ContactSet).
    Point(usize),
}

/// One or two rows whose speeds are a slip, and whose force lies in a disc.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Friction {
    /// The name of its element or contact pair.
    pub name: String,
    /// Its rows.
    pub rows: Range<usize>,
    /// The radius of the disc.
    pub bound: Bound,
    /// Where it is declared.
    pub place: Place,
}

/// What bounds a friction force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    /// A coefficient times a contact's force.
    Coulomb {
        /// Which contact.
        contact: usize,
        /// μ, which a run may set to zero.
        coefficient: Slot,
    },
    /// Two outputs of [`Kernel::Terms`](crate::Kernel::Terms): the most that it holds at rest, and its size when
    /// sliding at the present speed. Any viscous part is an ordinary force.
    Given,
}

/// The sign of a guard, frozen during a step. It is 0 only while the guard stays at zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// The element or entry that it stands in.
    pub name: String,
    /// Which guard.
    pub guard: usize,
    /// How its flips are logged.
    pub kind: SwitchKind,
    /// Whether the Lagrangian or any row depends on it, so that a flip may need a jump in the rates.
    pub structural: bool,
    /// Where it is written.
    pub place: Place,
}

/// How a [`Switch`] appears in `events.csv`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SwitchKind {
    /// As `switch`.
    Plain,
    /// As `taut` when it turns positive, and `slack` when it turns negative.
    Cable,
    /// Not at all: it is an element's own.
    Quiet,
}

/// A use of a table whose piece is frozen during a step, so that no step crosses a point of the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    /// Which table.
    pub table: usize,
    /// The guard that holds the argument.
    pub guard: usize,
    /// Whether the Lagrangian or any row depends on it.
    pub structural: bool,
    /// The element or entry that it stands in.
    pub name: String,
    /// Where it is written.
    pub place: Place,
}

/// One of the user's `events`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The user's name.
    pub name: String,
    /// When it fires.
    pub trigger: Trigger,
    /// For each comparison of its `if`, whether the value must be above zero (true), or at least zero.
    pub strict: Vec<bool>,
    /// The inputs that it sets, by their index in the [layout](crate::Layout).
    pub targets: Vec<usize>,
    /// Whether it ends the run.
    pub stop: bool,
    /// What it follows, if its trigger is [`Trigger::After`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<After>,
    /// Where it is declared.
    pub place: Place,
}

/// When an [`Event`] fires.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// Where a guard crosses zero.
    Crossing {
        /// Which guard.
        guard: usize,
        /// Whether it fires on the way up.
        rising: bool,
        /// Whether it fires on the way down.
        falling: bool,
    },
    /// At each multiple of this period, from 0.
    Every(Slot),
    /// At the instant of another's entry in the log.
    After,
}

/// The entries of the log that an [`Event`] follows, or that a [`Plot`](crate::Plot) is drawn at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct After {
    /// Their kind, as in `events.csv`.
    pub kind: String,
    /// Their names there.
    pub names: Vec<String>,
    /// A [set](crate::ContactSet) of which every pair counts too.
    pub set: Option<usize>,
}

/// A guard that is positive while the equations can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// Which guard. It should turn negative a little before any kernel loses its value.
    pub guard: usize,
    /// What follows when it is negative.
    pub outcome: Outcome,
    /// What has then happened, naming the element and the station; the runtime adds the time.
    pub message: String,
    /// What to do.
    pub remedy: String,
    /// Where the element is written.
    pub place: Place,
}

/// What follows when a [`Limit`] is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The run fails; at the start, the model is refused.
    Fail,
    /// A warning, once.
    Warn,
    /// A warning if it is negative at the start; it is not watched afterwards.
    WarnAtStart,
    /// The step ends and the memory is brought up to date, which makes the guard positive again.
    Remember,
}
