//! Elements: what acts on the bodies. Defaults are filled in.
//!
//! *Constant* means of parameters and fixed frames only. A *position* may also use `t` and coordinates, and a *signal*
//! rates and states as well.

use std::{path::PathBuf, sync::Arc};

use super::{Beyond, Coordinate, Expr, Frame, Id, Interpolation, Vector};
use crate::{Dimension, Span};

/// A force or torque from outside. Its expressions are signals.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, missing_docs)]
pub enum Load {
    /// At the origin of `frame`, with components in the axes of `axes`.
    Frame { frame: Id<Frame>, force: Vector, torque: Vector, axes: Id<Frame> },
    /// A generalised force on a scalar coordinate.
    Coordinate { coordinate: Id<Coordinate>, force: Expr },
}

/// A spring and damper.
#[derive(Clone, Debug)]
pub struct Spring {
    /// What stretches.
    pub geometry: SpringGeometry,
    /// Constant.
    pub stiffness: Expr,
    /// Constant.
    pub damping: Expr,
    /// Added tension: a signal, which may use this spring's `.extension`, `.rate` and `.length`.
    pub force: Option<Expr>,
}

/// What a spring's extension is. It has no rates in it, but may have `t` and states.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum SpringGeometry {
    /// The distance between two origins, less a rest length that uses no coordinate.
    Frames { frames: [Id<Frame>; 2], length: Expr },
    /// An expression.
    Extension(Expr),
}

/// `lhs = rhs`.
#[derive(Clone, Debug)]
pub struct Equation {
    /// lhs − rhs. Its span covers the equation.
    pub residual: Expr,
    /// As written.
    pub text: String,
}

/// A condition that always holds.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Constraint {
    /// Of positions, and perhaps rates; never states. That it is linear in the rates is not checked here.
    Equation(Equation),
    /// Two origins are pinned together.
    Coincide([Id<Frame>; 2]),
    /// The material points of two frames at the origin of `at` move together.
    NoSlip { frames: [Id<Frame>; 2], at: Id<Frame> },
    /// Two frames coincide, in origin and in axes. It closes a loop of joints, and has no channels.
    Weld([Id<Frame>; 2]),
}

/// Friction on a rail or a hinge.
#[derive(Clone, Debug)]
pub struct Friction {
    /// What slides.
    pub site: FrictionSite,
    /// Constant.
    pub coulomb: Expr,
    /// Constant; a copy of `coulomb` if it is not given.
    pub breakaway: Expr,
    /// Constant.
    pub breakaway_velocity: Expr,
    /// Constant.
    pub viscous: Expr,
    /// A signal. Without it, the weight across the rail; on a coordinate, 0.
    pub normal_force: Option<Expr>,
    /// A signal.
    pub extra_normal_force: Expr,
    /// How it behaves near rest.
    pub law: FrictionLaw,
}

/// What a friction acts on.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum FrictionSite {
    /// `frame` slides on the x axis of `along`.
    Rail { frame: Id<Frame>, along: Id<Frame> },
    /// A scalar coordinate.
    Coordinate(Id<Coordinate>),
}

/// How a friction behaves near rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrictionLaw {
    /// A smooth function of the speed.
    Smooth,
    /// It holds exactly until it breaks away.
    Stick,
}

/// A massless cable.
#[derive(Clone, Debug)]
pub struct Cable {
    /// Two or more stations: a point or winch at each end, rings and pulleys between.
    pub path: Vec<Station>,
    /// The rest length of each run, of parameters, `t` and states. `None` if the cable starts just taut.
    pub lengths: Option<Vec<Expr>>,
    /// Constant. `None` if the cable is inextensible.
    pub stiffness: Option<Expr>,
    /// Constant.
    pub damping: Expr,
    /// Constant.
    pub restitution: Expr,
}

impl Cable {
    /// One more than there are gripping pulleys.
    pub fn runs(&self) -> usize {
        1 + self.path.iter().filter(|station| matches!(station.kind, StationKind::Pulley { grip: true, .. })).count()
    }
}

/// A place that a cable passes or ends at.
#[derive(Clone, Debug)]
pub struct Station {
    /// What carries it.
    pub frame: Id<Frame>,
    /// What it is.
    pub kind: StationKind,
    /// Where it is written.
    pub span: Span,
}

/// What a station is. Radii are constant.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum StationKind {
    Point,
    Ring,
    Winch { radius: Expr, wrap: Wrap },
    Pulley { radius: Expr, wrap: Wrap, grip: bool },
}

/// The way a cable goes round, walking its path in order, seen from the frame's +z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wrap {
    Cw,
    Ccw,
}

/// A six-axis bushing.
#[derive(Clone, Debug)]
pub struct Bushing {
    /// I and J.
    pub frames: [Id<Frame>; 2],
    /// Its property file; bushings that name the same file share one.
    pub properties: Arc<BushingProperties>,
    /// Which axes act together.
    pub coupling: Coupling,
    /// x, y, z, rx, ry, rz.
    pub axes: [BushingAxis; 6],
}

impl Bushing {
    /// The names of the channels, in four groups of six axes: displacement, velocity, load, acceleration.
    pub const CHANNELS: [&str; 24] = [
        "DX", "DY", "DZ", "AX", "AY", "AZ", "VX", "VY", "VZ", "WX", "WY", "WZ", "FX", "FY", "FZ", "MX", "MY", "MZ",
        "ACCX", "ACCY", "ACCZ", "RACCX", "RACCY", "RACCZ",
    ];
}

/// A TeimOrbit file, in SI units and radians. The axes are x, y, z, rx, ry, rz.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BushingProperties {
    /// Where it was read from.
    pub path: PathBuf,
    /// N·s/m, and N·m·s/rad.
    pub damping: [f64; 6],
    /// Deflection and load: two or more points with rising deflection, or none for a missing curve, which is zero.
    pub curves: [Vec<[f64; 2]>; 6],
}

/// Which axes of a bushing act together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Coupling {
    Rectangular,
    Cylindrical,
    Spherical,
}

/// The adjustments of one axis of a bushing. Scales are constant; offsets are signals.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct BushingAxis {
    pub displacement_offset: Expr,
    pub velocity_offset: Expr,
    pub force_offset: Expr,
    pub displacement_scale: Expr,
    pub velocity_scale: Expr,
    pub stiffness_scale: Expr,
    pub damping_scale: Expr,
}

/// A function of one argument, given by points.
#[derive(Clone, Debug)]
pub struct Table {
    /// Two or more, finite, with rising x.
    pub points: Vec<[f64; 2]>,
    /// The points as written, unless they are bare numbers or come from a file.
    pub formulas: Vec<[Expr; 2]>,
    /// Whether the equations hold the formulas, and not the points that they gave.
    pub is_free: bool,
    /// Between the points.
    pub interpolation: Interpolation,
    /// Outside them.
    pub beyond: Beyond,
    /// Of its argument and its value, where its units tell them.
    pub(crate) dimensions: [Option<Dimension>; 2],
}
