//! The keys of the format. The reader checks files against these tables, and the schema is made from them.

mod contacts;
mod machines;
mod schema;
mod shapes;

use self::Kind::{AnyOf, Choice, Expression, Flag, List, Named, Record, Text};
pub use self::schema::schema;
pub(crate) use self::{contacts::*, machines::*, shapes::*};

/// What a value looks like.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Expression,
    /// A name, a path, an equation or prose.
    Text,
    Flag,
    Choice(&'static [&'static str]),
    /// Items of one kind: at least and at most so many.
    List(&'static Kind, usize, usize),
    /// The user's names, each with a value of one kind.
    Named(&'static Kind),
    /// A mapping of one of these forms.
    Record(&'static [Form]),
    AnyOf(&'static [Kind]),
    /// A whole model.
    Model,
    /// An entry of `repeat`, or a list of them.
    Pieces,
}

/// The keys that go together. Of several forms, the first whose first key is present applies.
pub(crate) type Form = &'static [Key];

pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) required: bool,
    pub(crate) meaning: &'static str,
}

const fn may(name: &'static str, kind: Kind, meaning: &'static str) -> Key {
    Key { name, kind, required: false, meaning }
}

const fn must(name: &'static str, kind: Kind, meaning: &'static str) -> Key {
    Key { name, kind, required: true, meaning }
}

pub(crate) const ANY: usize = usize::MAX;

const VECTOR: Kind = AnyOf(&[List(&Expression, 2, 3), Expression]);
const TWO_FRAMES: Kind = AnyOf(&[List(&Text, 1, 2), Text]);
const TEXTS: Kind = AnyOf(&[Text, List(&Text, 1, ANY)]);
const ONE_TURN: Kind = AnyOf(&[Expression, Record(TURN)]);
const ROTATION: Kind = AnyOf(&[ONE_TURN, List(&ONE_TURN, 0, ANY)]);

/// The sections that a repetition can add to, after some others.
macro_rules! sections {
    ($($other:expr),*) => {
        &[&[
            $($other,)*
            may("coordinates", Named(&AnyOf(&[Expression, Record(COORDINATE)])), "The generalised coordinates, and their starts"),
            may("parameters", Named(&AnyOf(&[VECTOR, Record(PARAMETER)])), "Numbers and vectors that can be set for a run"),
            may("definitions", Named(&VECTOR), "Named subexpressions"),
            may("frames", Named(&Record(FRAME)), "Axes, each placed in those of a parent"),
            may("bodies", Named(&Record(BODY)), "The mass that each named frame carries; one with no frame is a link"),
            may("joints", Named(&Record(JOINT)), "How links may move relative to each other"),
            may("parts", Named(&Record(PART)), "Other models, each placed in this one"),
            may("repeat", Kind::Pieces, "Pieces of a model, each added once for every value of an index"),
            may("kinetic_energy", Expression, "Added to that of the bodies"),
            may("potential_energy", Expression, "Added to that of gravity and springs"),
            may("lagrangian", Expression, "Added to T − V"),
            may("loads", Named(&Record(LOAD)), "Forces and torques from outside"),
            may("springs", Named(&Record(SPRING)), "Springs and dampers"),
            may(
        "constraints",
        Named(&AnyOf(&[Text, Record(CONSTRAINT)])),
        "Conditions that always hold: lhs = rhs, pins, rolling",
    ),
            may("contacts", Named(&Record(CONTACT)), "What may touch: shapes, points, planes and gaps"),
            may("frictions", Named(&Record(FRICTION)), "Friction on rails and hinges"),
            may("cables", Named(&Record(CABLE)), "Massless cables"),
            may("bushings", Named(&Record(BUSHING)), "Six-axis mounts, linear or from TeimOrbit files"),
            may("tables", Named(&Record(TABLE)), "Functions of one argument, given by points"),
            may("states", Named(&AnyOf(&[Expression, Record(STATE)])), "First-order variables"),
            may("events", Named(&Record(EVENT)), "Resets at crossings, at regular times, or after impacts"),
            may("targets", AnyOf(&[Text, List(&Text, 0, ANY)]), "Equations that hold at the start only"),
            may("outputs", Named(&AnyOf(&[Expression, Record(OUTPUT)])), "Further columns of the results"),
            may("plots", Named(&AnyOf(&[TEXTS, Record(PLOT)])), "Further pictures, each written as NAME.png"),
        ]]
    };
}

pub(crate) const MODEL: &[Form] = sections!(
    may("description", Text, "What the model is"),
    may("points", Record(POINTS), "A CSV file of named points, each of which becomes a vector parameter"),
    may("gravity", VECTOR, "The acceleration of free fall, in the world"),
    may("templates", Named(&Kind::Model), "Models that `parts` can use"),
    may("simulation", Record(SIMULATION), "How to integrate"),
    may("view", Record(VIEW), "How pictures, animations and the page look at the mechanism")
);

pub(crate) const PIECE: &[Form] = sections!(must("for", Text, "The index and its range, as in `i = 1..n`"));

/// The sections in which the copies of a repetition may share a name, and so add to one entry.
pub(crate) const JOINED_SECTIONS: [&str; 4] = ["contacts", "cables", "tables", "plots"];

/// Whether a model's key holds entries by name.
pub(crate) fn is_named_section(key: &str) -> bool {
    PIECE[0].iter().any(|known| known.name == key && matches!(known.kind, Named(_)))
}

pub(crate) const OUTPUT: &[Form] = &[&[
    must("value", Expression, "What is shown, in SI units"),
    may("unit", Text, "The unit in which tables, summaries and pictures show it"),
    may("label", Text, "What pictures call it"),
]];

pub(crate) const PARAMETER: &[Form] = &[&[must("guess", VECTOR, "Where the search starts; `targets` fix the value")]];

const RATE: Key = may("rate", Expression, "The rate at the start");
pub(crate) const COORDINATE: &[Form] = &[
    &[
        must("orientation", ROTATION, "The start of a free 3-D rotation"),
        may("rate", VECTOR, "The angular velocity at the start, in the rotated axes"),
        may("guess", Flag, "The start is solved for, nearest `orientation`"),
    ],
    &[must("guess", Expression, "The start is solved for, nearest this"), RATE],
    &[may("initial", Expression, "The start; default 0"), RATE],
];

pub(crate) const STATE: &[Form] = &[&[
    may("initial", Expression, "The start; default 0"),
    may("rate", Expression, "The time derivative; without it, only events change the state"),
]];

pub(crate) const FRAME: &[Form] = &[&[
    may("parent", Text, "The frame that carries this one; default world"),
    may("translate", VECTOR, "The origin, in the parent's axes"),
    may(
        "rotate",
        ROTATION,
        "After translating: an angle about z, a turn, an orientation coordinate, or a list of these",
    ),
    may("shape", SHAPES, "What is drawn there"),
]];

const ANGLE: Key = must("angle", Expression, "The angle about `axis`, in radians");
pub(crate) const TURN: &[Form] = &[
    &[must("axis", VECTOR, "A direction, of any length"), ANGLE],
    &[must("x", Expression, "An angle about x")],
    &[must("y", Expression, "An angle about y")],
    &[must("z", Expression, "An angle about z")],
];

pub(crate) const LOAD: &[Form] = &[
    &[
        must("frame", Text, "The load acts at this frame's origin"),
        may("force", VECTOR, "In N"),
        may("torque", VECTOR, "A vector, or a number about z"),
        may("axes", Text, "The frame whose axes the components are in; default world"),
    ],
    &[must("coordinate", Text, "The coordinate that is driven"), must("force", Expression, "The generalised force")],
];

const STIFFNESS: Key = may("stiffness", Expression, "Tension for each unit of extension");
const DAMPING: Key = may("damping", Expression, "Tension for each unit of the extension's rate");
const TENSION: Key = may("force", Expression, "Added tension; may use the spring's own .extension and .rate");
pub(crate) const SPRING: &[Form] = &[
    &[
        must("frames", TWO_FRAMES, "It acts along the line between these origins"),
        may("length", Expression, "The rest length; default 0"),
        STIFFNESS,
        DAMPING,
        TENSION,
    ],
    &[must("extension", Expression, "How far it is stretched"), STIFFNESS, DAMPING, TENSION],
];

pub(crate) const CONSTRAINT: &[Form] = &[
    &[must("coincide", TWO_FRAMES, "These origins are pinned together")],
    &[
        must("no_slip", TWO_FRAMES, "These frames roll on each other"),
        must("at", Text, "The frame whose origin is where they touch"),
    ],
];

pub(crate) const LAWS: &[&str] = &["smooth", "stick"];
macro_rules! friction {
    ($($site:expr),*) => {
        &[
            $($site,)*
            may("coulomb", Expression, "The coefficient of sliding friction; default 0"),
            may("breakaway", Expression, "The coefficient at rest; default `coulomb`"),
            may("breakaway_velocity", Expression, "The speed of the friction's peak; default 0.1"),
            may("viscous", Expression, "Force for each unit of speed; default 0"),
            may("normal_force", Expression, "In place of the weight across the rail"),
            may("extra_normal_force", Expression, "Added to the normal force"),
            may("law", Choice(LAWS), "`stick` holds exactly at rest; default smooth"),
        ]
    };
}
pub(crate) const FRICTION: &[Form] = &[
    friction!(
        must("frame", Text, "The frame that slides"),
        may("along", Text, "It slides on this frame's x axis; default world")
    ),
    friction!(must("coordinate", Text, "The coordinate that is braked")),
];

pub(crate) const CABLE: &[Form] = &[&[
    must("path", List(&Record(STATION), 1, ANY), "The stations, from one end to the other"),
    may(
        "length",
        AnyOf(&[Expression, List(&Expression, 1, ANY)]),
        "The rest length of each span; by default just taut",
    ),
    may("stiffness", Expression, "Of a run, in N/m; without it the cable is inextensible"),
    may("damping", Expression, "Of an elastic run, in N·s/m"),
    may("restitution", Expression, "Of an inextensible cable that snaps taut; default 0"),
]];

pub(crate) const WRAPS: &[&str] = &["cw", "ccw"];
const RADIUS: Key = must("radius", Expression, "Of the sheave or drum");
const WRAP: Key = must("wrap", Choice(WRAPS), "The way round, walking the path in order, seen from the frame's +z");
pub(crate) const STATION: &[Form] = &[
    &[must("point", Text, "An end, tied to this frame")],
    &[must("ring", Text, "The cable slides through this frame's origin")],
    &[must("winch", Text, "An end, wound on a drum that turns with this frame"), RADIUS, WRAP],
    &[
        must("pulley", Text, "A sheave in this frame's xy plane"),
        RADIUS,
        WRAP,
        may("grip", Flag, "The cable does not slip, and the sheave turns with the frame"),
    ],
];

pub(crate) const COUPLINGS: &[&str] = &["rectangular", "cylindrical", "spherical", "0", "1", "2", "3"];
macro_rules! bushing {
    ($($law:expr),*) => {
        &[
            $($law,)*
            must("frames", TWO_FRAMES, "I and J"),
            may("coupling", Choice(COUPLINGS), "Which axes act together; default rectangular"),
            may("x", Record(BUSHING_AXIS), "Offsets and scales along x"),
            may("y", Record(BUSHING_AXIS), "Offsets and scales along y"),
            may("z", Record(BUSHING_AXIS), "Offsets and scales along z"),
            may("rx", Record(BUSHING_AXIS), "Offsets and scales about x"),
            may("ry", Record(BUSHING_AXIS), "Offsets and scales about y"),
            may("rz", Record(BUSHING_AXIS), "Offsets and scales about z"),
        ]
    };
}
const SIX: Kind = List(&Expression, 6, 6);
pub(crate) const BUSHING: &[Form] = &[
    bushing!(must("file", Text, "A TeimOrbit .bus file, relative to the model")),
    bushing!(must("stiffness", SIX, "Along and about x, y and z"), may("damping", SIX, "Along and about x, y and z")),
    bushing!(must("damping", SIX, "Along and about x, y and z")),
];

pub(crate) const BUSHING_AXIS: &[Form] = &[&[
    may("displacement_offset", Expression, "Taken from the scaled displacement; default 0"),
    may("velocity_offset", Expression, "Taken from the scaled velocity; default 0"),
    may("force_offset", Expression, "A preload; default 0"),
    may("displacement_scale", Expression, "Default 1"),
    may("velocity_scale", Expression, "Default 1"),
    may("stiffness_scale", Expression, "Multiplies the curve; default 1"),
    may("damping_scale", Expression, "Multiplies the damping; default 1"),
]];

pub(crate) const INTERPOLATIONS: &[&str] = &["akima", "linear", "spline"];
pub(crate) const BEYONDS: &[&str] = &["linear", "hold", "periodic"];
const INTERPOLATION: Key = may("interpolation", Choice(INTERPOLATIONS), "Between the points; default akima");
const BEYOND: Key = may("beyond", Choice(BEYONDS), "Outside the points; default linear");
const X_UNIT: Key = may("x_unit", Text, "The unit of the points' x; default SI");
const Y_UNIT: Key = may("y_unit", Text, "The unit of the points' y; default SI");
pub(crate) const TABLE: &[Form] = &[
    &[
        must("points", List(&List(&Expression, 2, 2), 1, ANY), "Pairs [x, y], with x rising"),
        INTERPOLATION,
        BEYOND,
        X_UNIT,
        Y_UNIT,
    ],
    &[
        must("file", Text, "A CSV file, relative to the model"),
        must("x", Text, "The name of the argument's column"),
        must("y", Text, "The name of the value's column"),
        INTERPOLATION,
        BEYOND,
        X_UNIT,
        Y_UNIT,
    ],
];

pub(crate) const DIRECTIONS: &[&str] = &["rising", "falling", "either"];
const IF: Key = may("if", TEXTS, "Comparisons joined by `and`, which must hold");
const SET: Key = may("set", Named(&Expression), "New values of coordinates, rates and states, from those before");
const STOP: Key = may("stop", Flag, "Ends the run, as a success");
pub(crate) const EVENT: &[Form] = &[
    &[
        must("when", Expression, "Fires where this crosses zero"),
        may("direction", Choice(DIRECTIONS), "Default either"),
        IF,
        SET,
        STOP,
    ],
    &[must("every", Expression, "Fires at each multiple of this period"), IF, SET, STOP],
    &[must("after", Text, "Fires at an entry of the log: a name and a kind, such as floor.impact"), IF, SET, STOP],
];

pub(crate) const METHODS: &[&str] = &["auto", "explicit", "implicit", "stepping"];
pub(crate) const STARTS: &[&str] = &["given", "project", "equilibrium"];
pub(crate) const SIMULATION: &[Form] = &[&[
    may("duration", Expression, "The time at which the run ends; default 10"),
    may("sample", Expression, "The time between rows; default duration/1000"),
    may("tolerance", Expression, "From 1e-14 to 1e-2; default 1e-8"),
    may("max_step", Expression, "The longest step"),
    may("method", Choice(METHODS), "Default auto, which detects stiffness; stepping is for piles"),
    may("step", Expression, "The fixed step of the method stepping"),
    may("start", Choice(STARTS), "Default given"),
]];

pub(crate) const VIEW: &[Form] = &[&[
    may("follow", Text, "A frame that the camera moves with"),
    may("trail", TEXTS, "Frames that leave a line behind them"),
    may("from", VECTOR, "The direction from the mechanism to the camera, in the world"),
    may("only", TEXTS, "The parts, frames and links that are drawn; default all"),
]];

pub(crate) const PLOT: &[Form] = &[&[
    must("y", TEXTS, "The columns to draw"),
    may("x", Text, "The column to draw them against; default t"),
    may("at", Text, "An event or a contact: a dot is drawn at each firing or impact, and no line"),
    may("title", Text, "What is written above the picture"),
]];
