//! `frictions`: a smooth force, or a row that sticks, along a rail or on a coordinate.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Node};
use dalembert_model::{Channel, Entry, Frame, Friction, FrictionChannel, FrictionLaw, FrictionSite, Id, Span};
use dalembert_system::{self as system, Bound, Drawing, Requirement::*, Severity, SwitchKind};

use crate::dynamics::Mechanics;
use crate::kinematics::WORLD;
use crate::primitives::{Columns, Rows, Scene};
use crate::scope::{Scope, Unit};
use crate::variables::{Along, multiplier, rate};
use crate::vector::Vec3;

/// A share of the weight that is across the rail only by rounding, as when a parameter turns the rail by 90°.
const UPRIGHT: f64 = 1e-14;

/// What slides.
struct Slider {
    speed: Expr,
    unit: Unit,
    /// The weight across the rail.
    pressure: Expr,
    /// On a rail: the weight along it, and the mass times the acceleration along it.
    balance: Option<(Expr, Expr)>,
}

pub(super) fn lower(
    scope: &mut Scope,
    mechanics: &mut Mechanics,
    rows: &mut Rows,
    columns: &mut Columns,
    scene: &mut Scene,
) {
    for (id, friction) in scope.model().frictions.iter() {
        scope.source().begin(friction);
        let slider = match friction.site {
            FrictionSite::Rail { frame, along } => {
                scene.draw(Drawing::Rail { frame: frame.index(), along: along.index() });
                on_rail(scope, mechanics, friction, frame, along)
            }
            FrictionSite::Coordinate(coordinate) => {
                let (speed, unit) =
                    (rate(scope.variables().of(coordinate).rate), scope.names().coordinate_unit(coordinate.index()));
                Slider { speed, unit, pressure: Expr::ZERO, balance: None }
            }
        };
        let given = friction.normal_force.as_ref().map_or(slider.pressure, |force| scope.value(force));
        let normal = given + scope.value(&friction.extra_normal_force);
        let normal = scope.nonsmooth(friction.span).at_least_zero(normal);
        let force = resist(scope, mechanics, rows, friction, slider.speed, normal);

        let unit = slider.unit.force();
        let mut channels = vec![(slider.speed, slider.unit.rate()), (normal, unit), (force, unit)];
        if let Some((weight, inertial)) = slider.balance {
            channels.extend([weight, inertial, inertial - weight - force].map(|value| (value, unit)));
        }
        for (&channel, (value, unit)) in FrictionChannel::ALL.iter().zip(channels) {
            columns.channel(scope, Channel::Friction(id, channel), channel.name(), value, unit, friction.span);
        }
    }
}

/// The body is all the mass that is fixed to the sliding frame.
fn on_rail(
    scope: &mut Scope,
    mechanics: &Mechanics,
    friction: &Entry<Friction>,
    frame: Id<Frame>,
    along: Id<Frame>,
) -> Slider {
    let (F, G) = (scope.link(frame), scope.link(along));
    let (tree, variables) = scope.kinematics();
    let (mut mass, mut moment) = (Expr::ZERO, Vec3::ZERO);
    for body in mechanics.fixed_to(tree, F).iter().map(|&index| &mechanics.bodies()[index]) {
        mass += body.mass;
        moment += (tree.position(WORLD, body.link) + tree.rotation(WORLD, body.link) * body.center) * body.mass;
    }
    let R_GW = tree.rotation(G, WORLD);
    let momentum = variables.differentiate_vector(Along::Motion, moment);
    let inertial = R_GW[0].dot(variables.differentiate_vector(Along::Motion, momentum));
    let weight = variables.real_vector(R_GW * mechanics.gravity()) * mass;
    let speed = tree.velocity(G, F, variables)[0];

    let pressure = size_across(scope, weight, friction.span);
    if friction.normal_force.is_none() && friction.extra_normal_force.as_number() == Some(0.0) {
        if mass.is_zero() {
            let message = format!(
                "`{}` has no body, so nothing presses `{}` on its rail",
                scope.frame_name(frame),
                friction.name
            );
            scope.source().warn(
                friction.span,
                message,
                "give that frame a body, or give the friction a `normal_force`",
            );
        } else {
            let gravity = scope.variables().real_vector(mechanics.gravity());
            check_pressure(scope, friction, pressure, gravity.map(fixed_factor).norm() * mass);
        }
    }
    Slider { speed, unit: Unit::METRE, pressure, balance: Some((weight[0], inertial)) }
}

/// Has a run warn if its parameters leave dry friction with no weight across the rail, at any time or pose.
fn check_pressure(scope: &mut Scope, friction: &Entry<Friction>, pressure: Expr, weight: Expr) {
    let pressure =
        if pressure.is_fixed() { Expr::select(pressure - UPRIGHT * weight, pressure, Expr::ZERO) } else { weight };
    let dry = scope.value(&friction.coulomb) + scope.value(&friction.breakaway);
    let place = scope.model().place(friction.span);
    let subject = || (format!("the normal force that `{}` takes from gravity", friction.name), place);
    scope.constants().check(Expr::select(-dry, Expr::ONE, pressure), Pressing, Severity::Warning, subject);
}

/// The factor of a value that is constant during a run.
fn fixed_factor(value: Expr) -> Expr {
    match value.unsigned().node() {
        _ if value.is_fixed() => value,
        Node::Mul(factor, _) if factor.is_fixed() => factor,
        _ => Expr::ONE,
    }
}

/// The size of the part of a vector that is across the x axis. In a plane it has a corner, which is located.
fn size_across(scope: &mut Scope, Vec3([_, y, z]): Vec3, span: Span) -> Expr {
    if y.is_zero() || z.is_zero() {
        return scope.nonsmooth(span).own_sign_of(y + z, SwitchKind::Quiet).sign() * (y + z);
    }
    Vec3([Expr::ZERO, y, z]).norm()
}

/// Applies the law, and gives the whole force of friction.
fn resist(
    scope: &mut Scope,
    mechanics: &mut Mechanics,
    rows: &mut Rows,
    friction: &Entry<Friction>,
    speed: Expr,
    normal: Expr,
) -> Expr {
    let coulomb = scope.constant(&friction.coulomb, NotNegative, "coulomb") * normal;
    let breakaway = scope.constant(&friction.breakaway, NotNegative, "breakaway") * normal;
    let ratio = speed / scope.constant(&friction.breakaway_velocity, Positive, "breakaway_velocity");
    let viscous = -scope.constant(&friction.viscous, NotNegative, "viscous") * speed;
    mechanics.apply(speed, viscous);
    match friction.law {
        FrictionLaw::Smooth => {
            // With v_S = v_B·√2, √(2e)·exp(−(v/v_S)²)·v/v_S is exp(½ − ½·(v/v_B)²)·v/v_B.
            let stribeck = (breakaway - coulomb) * (0.5 - 0.5 * ratio.square()).exp() * ratio;
            let dry = -stribeck - coulomb * (10.0 * ratio).tanh();
            mechanics.apply(speed, dry);
            dry + viscous
        }
        FrictionLaw::Stick => {
            let row = rows.speed_row(scope.variables(), speed);
            rows.close_full_block();
            let bounds = [breakaway, coulomb + (breakaway - coulomb) * (-ratio.square()).exp()];
            let (name, place) = (friction.name.clone(), scope.model().place(friction.span));
            rows.add_friction(system::Friction { name, rows: row..row + 1, bound: Bound::Given, place }, Some(bounds));
            multiplier(row) + viscous
        }
    }
}
