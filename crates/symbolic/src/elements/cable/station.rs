//! The places that a cable passes.

use std::f64::consts::PI;

use dalembert_expr::{Expr, Node, subgraph};
use dalembert_model::{self as model, Frame, Id, Span, StationKind, Wrap};
use dalembert_system::Requirement;

use super::angle::continuous;
use crate::kinematics::{Joint, Link, LinkId, WORLD};
use crate::primitives::Guards;
use crate::scope::Scope;
use crate::vector::Vec3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Point,
    Ring,
    Winch,
    Idle,
    Grip,
}

pub(super) struct Station {
    pub(super) frame: Id<Frame>,
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) role: Role,
    /// The frame before its last turns about z. A circle looks the same in it, and does not whirl round.
    pub(super) carrier: LinkId,
    /// Those last turns, added.
    pub(super) turn: Expr,
    /// Zero for a point or a ring.
    pub(super) radius: Expr,
    pub(super) clockwise: bool,
}

impl Station {
    pub(super) fn new(scope: &mut Scope, guards: &mut Guards, station: &model::Station) -> Self {
        let (role, circle) = match &station.kind {
            StationKind::Point => (Role::Point, None),
            StationKind::Ring => (Role::Ring, None),
            StationKind::Winch { radius, wrap } => (Role::Winch, Some((radius, *wrap))),
            StationKind::Pulley { radius, wrap, grip } => {
                (if *grip { Role::Grip } else { Role::Idle }, Some((radius, *wrap)))
            }
        };
        let name = scope.frame_name(station.frame).to_owned();
        let what = format!("radius at `{name}`");
        let radius = circle.map_or(Expr::ZERO, |(radius, _)| scope.constant(radius, Requirement::Positive, &what));
        let link = scope.link(station.frame);
        let (carrier, mut turn) = unturned(scope, link);
        // Where an arc tangent jumps by a turn the pose goes on smoothly, and so must the cable on it.
        if circle.is_some() && subgraph(&[turn]).iter().any(|part| matches!(part.node(), Node::Atan2(..))) {
            turn = continuous(scope, guards, [turn.cos(), turn.sin()], -PI, station.span);
        }
        let clockwise = matches!(circle, Some((_, Wrap::Cw)));
        Self { frame: station.frame, name, span: station.span, role, carrier, turn, radius, clockwise }
    }

    pub(super) fn is_circle(&self) -> bool {
        !matches!(self.role, Role::Point | Role::Ring)
    }

    /// The radius of a circle: positive if the cable goes round it anticlockwise.
    pub(super) fn signed_radius(&self) -> Option<Expr> {
        self.is_circle().then(|| self.radius.negated_if(self.clockwise))
    }

    /// Where, in the carrier, a cable with this heading touches the station.
    pub(super) fn touch(&self, heading: Vec3) -> Vec3 {
        right_of(heading) * self.radius.negated_if(self.clockwise)
    }

    /// "the pulley `sheave`"
    pub(super) fn title(&self) -> String {
        let noun = match self.role {
            Role::Point => "end at",
            Role::Ring => "ring",
            Role::Winch => "winch",
            Role::Idle | Role::Grip => "pulley",
        };
        format!("the {noun} `{}`", self.name)
    }
}

/// The link as it would be without its last turns about z, and their sum. A shift along z between them changes nothing.
fn unturned(scope: &mut Scope, link: LinkId) -> (LinkId, Expr) {
    let (tree, variables) = scope.kinematics();
    let (mut base, mut turn, mut shift) = (link, Expr::ZERO, Vec3::ZERO);
    let mut last = (link, shift);
    while base != WORLD {
        let Link { joint, parent, .. } = tree.links[base];
        match joint {
            Joint::Turn { axis: 2, angle } => (turn, last) = (turn + angle, (parent, shift)),
            Joint::Translate(offset) if offset[0].is_zero() && offset[1].is_zero() => shift += offset,
            _ => break,
        }
        base = parent;
    }
    (tree.attach(last.0, Joint::Translate(last.1), variables), turn)
}

/// A vector of the xy plane, turned a right angle clockwise.
pub(super) fn right_of(heading: Vec3) -> Vec3 {
    Vec3([heading[1], -heading[0], Expr::ZERO])
}
