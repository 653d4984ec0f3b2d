//! The checked model: names are resolved, defaults filled in, and each expression depends only on what it may.

mod algebra;
mod append;
mod channel;
mod contact;
mod elements;
mod expr;
mod fingerprint;
mod joint;
mod list;
mod shape;

use std::path::PathBuf;

use dalembert_diagnostic::{Diagnostic, Place};
pub use dalembert_system::{Beyond, Interpolation, JointKind, Method, Start};

pub use self::{channel::*, contact::*, elements::*, expr::*, joint::*, list::*, shape::*};
use crate::{Span, syntax::Names, text::Source};

/// A mechanism, as its file describes it.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Model {
    /// The file's stem.
    pub name: String,
    pub description: String,
    pub parameters: List<Parameter>,
    /// The entries of `definitions`, and then those of `outputs`.
    pub definitions: List<Definition>,
    /// The definitions that are columns.
    pub outputs: Vec<Id<Definition>>,
    /// Empty only if there are states.
    pub coordinates: List<Coordinate>,
    pub states: List<State>,
    /// The first is [`Frame::WORLD`].
    pub frames: List<Frame>,
    /// Each is named after its frame.
    pub bodies: List<Body>,
    /// Of parameters and `t`.
    pub gravity: Option<Vector>,
    /// Of positions and rates.
    pub kinetic_energy: Option<Expr>,
    /// A signal.
    pub potential_energy: Option<Expr>,
    /// Of positions and rates. Its value at zero rates counts as −V, and the rest as T.
    pub lagrangian: Option<Expr>,
    /// For pictures and for assembly: their frames, coordinates and constraints are in the other lists.
    pub joints: List<Joint>,
    pub loads: List<Load>,
    pub springs: List<Spring>,
    pub constraints: List<Constraint>,
    pub contacts: List<Contact>,
    pub frictions: List<Friction>,
    pub cables: List<Cable>,
    pub bushings: List<Bushing>,
    pub tables: List<Table>,
    pub events: List<Event>,
    /// They may use all that an output may.
    pub targets: Vec<Equation>,
    pub simulation: Simulation,
    pub view: View,
    /// A plot's name is safe as the stem of a file, and is not that of a standard picture.
    pub plots: List<Plot>,
    /// Every item, each after all that it needs.
    pub order: Vec<Item>,
    /// The data files that were read, each once.
    pub data_files: Vec<PathBuf>,
    /// What the reader has to say of a file that it accepts.
    pub warnings: Vec<Diagnostic>,
    /// The names that the ranges of repetitions use, and the values that they had.
    pub(crate) ranges: Vec<(Expr, f64)>,
    /// The world and the entry of each part that has a `kinetic_energy` or a `lagrangian`.
    pub(crate) unattached_energies: Vec<(Id<Frame>, Span)>,
    /// The entry of a part that has a gravity, which gives way to this model's.
    pub(crate) unused_gravity: Option<Span>,
    /// The definitions that stand for driven parameters. Their dimensions are not checked.
    pub(crate) signals: Vec<Id<Definition>>,
    pub(crate) source: Source,
    pub(crate) names: Names,
}

impl Model {
    /// The file, line and column of a span; the default place for [`Span::NONE`].
    pub fn place(&self, span: Span) -> Place {
        self.source.place(span)
    }

    /// What a message about a span ends with: the chain of parts that leads there, if it lies in one.
    pub fn chain(&self, span: Span) -> String {
        self.source.chain(span)
    }

    /// The text of a span.
    pub fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }

    /// The model file's path, as the user gave it.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The expressions that give an item its value.
    pub(crate) fn expressions_of(&self, item: Item) -> Vec<&Expr> {
        match item {
            Item::Parameter(id) => vec![&self.parameters[id].value],
            Item::Definition(id) => vec![&self.definitions[id].value],
            Item::StateRate(id) => self.states[id].rate.iter().collect(),
            Item::Frame(id) => {
                let turns = self.frames[id].rotate.iter().flat_map(|turn| match turn {
                    Turn::Axis(_, angle) => [].iter().chain(Some(angle)),
                    Turn::Direction { axis, angle } => axis.iter().chain(Some(angle)),
                    Turn::Orientation(_) | Turn::Inverse(_) => [].iter().chain(None),
                });
                self.frames[id].translate.iter().chain(turns).collect()
            }
        }
    }
}

/// Something that other expressions may need to have been worked out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// The value of a parameter.
    Parameter(Id<Parameter>),
    /// The value of a definition or output.
    Definition(Id<Definition>),
    /// The pose of a frame, the world included. Its parent comes earlier.
    Frame(Id<Frame>),
    /// The rate of a state. It comes before any `der` of something that uses the state.
    StateRate(Id<State>),
}

/// A number that can be changed without deriving again.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Of parameters, tables, and definitions of those.
    pub value: Expr,
    /// Whether `value` is only where the search for it starts.
    pub guess: bool,
    /// The value with which it has shaped the model, as in the range of a repetition. No other can be set afterwards.
    pub built_in: Option<f64>,
    /// As its own unit tells, or else the keys that it is the whole value of.
    pub dimension: Option<crate::Dimension>,
}

/// A named expression.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The expression.
    pub value: Expr,
    /// What it depends on.
    pub uses: Uses,
    /// How an output is shown, if it says.
    pub display: Option<Display>,
}

/// How tables, summaries and pictures show an output. Other expressions see it in SI.
#[derive(Clone, Debug)]
pub struct Display {
    /// A unit as it is written, and its size in SI.
    pub unit: Option<(String, f64)>,
    /// What a picture calls it.
    pub label: Option<String>,
}

/// A generalised coordinate. Its expressions are constant.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, missing_docs)]
pub enum Coordinate {
    /// One number. With `guess`, `initial` is only where the search starts. An omitted rate is `None`.
    Scalar { initial: Expr, guess: bool, rate: Option<Expr> },
    /// A free rotation. `initial` has no [`Turn::Orientation`].
    Orientation { initial: Vec<Turn>, guess: bool, rate: Option<Vector> },
}

/// A first-order variable.
#[derive(Clone, Debug)]
pub struct State {
    /// Constant.
    pub initial: Expr,
    /// A signal; `None` if the state changes only at events.
    pub rate: Option<Expr>,
}

/// Axes placed in those of a parent. Its expressions use parameters, coordinates, `t` and earlier frames.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The world is its own parent.
    pub parent: Id<Frame>,
    /// In the parent's axes.
    pub translate: Vector,
    /// After the translation, in order, about the moving axes.
    pub rotate: Vec<Turn>,
    /// Its own, and those of its body.
    pub shapes: Vec<Shape>,
    /// Where it comes from.
    pub kind: FrameKind,
}

/// Where a frame comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// An entry of `frames`, or the world.
    Plain,
    /// A body that joints place. Its origin is that of the design pose, and may lie far from it.
    Link,
    /// A step within a joint, or the world of a part. The user has not written it, and pictures leave it out.
    Hidden,
}

impl Frame {
    /// The fixed frame.
    pub const WORLD: Id<Self> = Id::new(0);
}

/// One step of a rotation.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Turn {
    /// By an angle about one of the frame's axes.
    Axis(Axis, Expr),
    /// By an angle about a direction, which need be neither of unit length nor constant.
    Direction { axis: Vector, angle: Expr },
    /// By an orientation coordinate.
    Orientation(Id<Coordinate>),
    /// By the inverse of one, where a joint places its first frame from its second.
    Inverse(Id<Coordinate>),
}

/// Mass fixed to a frame. Its expressions are constant.
#[derive(Clone, Debug)]
pub struct Body {
    /// What carries it.
    pub frame: Id<Frame>,
    /// The mass.
    pub mass: Expr,
    /// Tensor entries about the centre of mass: xx, yy, zz, xy, xz, yz.
    pub inertia: [Expr; 6],
    /// The centre of mass, in the frame.
    pub center: Vector,
}

/// A user's event. Its period is constant. Its other expressions are signals, and may use the channels of contacts.
#[derive(Clone, Debug)]
pub struct Event {
    /// When it fires.
    pub trigger: Trigger,
    /// All must hold.
    pub conditions: Vec<Comparison>,
    /// New values, from those before the event. No target comes twice.
    pub set: Vec<(Variable, Expr)>,
    /// Whether the run ends there.
    pub stop: bool,
}

/// When an event fires.
#[derive(Clone, Debug)]
pub enum Trigger {
    /// Where an expression crosses zero.
    When(Expr, Direction),
    /// At each multiple of a period.
    Every(Expr),
    /// At the instant of an entry in the log.
    After {
        /// The names that it may have there. That of a contact stands for all of its pairs.
        names: Vec<String>,
        /// Its kind.
        kind: &'static str,
    },
}

/// The way a zero is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Direction {
    Rising,
    Falling,
    Either,
}

/// `margin > 0` if strict, else `margin ≥ 0`.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The greater side, less the smaller.
    pub margin: Expr,
    /// Whether equality fails.
    pub strict: bool,
}

/// A number of the state, which an event or the user can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// A scalar coordinate.
    Coordinate(Id<Coordinate>),
    /// `der(x)` of a scalar coordinate.
    Rate(Id<Coordinate>),
    /// `R.wx`, `R.wy` or `R.wz`.
    OrientationRate(Id<Coordinate>, Axis),
    /// A first-order state.
    State(Id<State>),
}

/// How to integrate. The expressions are like those of parameters; `None` leaves the default.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Simulation {
    pub duration: Option<Expr>,
    pub sample: Option<Expr>,
    pub tolerance: Option<Expr>,
    pub max_step: Option<Expr>,
    pub step: Option<Expr>,
    pub method: Method,
    pub start: Start,
}

/// How pictures look at the mechanism.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// The frame that the camera moves with.
    pub follow: Option<Id<Frame>>,
    /// The frames that leave a line behind them.
    pub trail: Vec<Id<Frame>>,
    /// The direction from the mechanism to the camera. Its expressions are like those of parameters.
    pub from: Option<Vector>,
    /// The frames that are drawn, ascending; if there is none, all are.
    pub only: Vec<Id<Frame>>,
}

/// A picture of the user's own.
#[derive(Clone, Debug)]
pub struct Plot {
    /// `t`, unless another is given.
    pub x: Column,
    /// One or more.
    pub y: Vec<Column>,
    /// If it has dots, the entries of the log that they are drawn at: their names there, and their kind.
    pub at: Option<(Vec<String>, &'static str)>,
    /// In place of the usual one.
    pub title: Option<String>,
}

/// A column of a plot.
#[derive(Clone, Debug)]
pub struct Column {
    /// As in the header of the trajectory: `x`, `der(x)`, `R.qw`, `rope.tension`.
    pub name: String,
    /// Its value, if the trajectory has no such column of its own accord: a contact's channel, `bob.y`, a definition.
    pub extra: Option<Expr>,
}
