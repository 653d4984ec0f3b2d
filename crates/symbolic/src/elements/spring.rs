//! `springs`: tension = stiffness·e + damping·ė + force, of which the first term is potential.

use dalembert_expr::{Derivative, Expr};
use dalembert_model::{Channel, Entry, Id, Spring, SpringChannel, SpringGeometry};
use dalembert_system::{Drawing, Requirement::*, Severity};

use crate::dynamics::{Action, Mechanics};
use crate::primitives::{Columns, Scene};
use crate::scope::{Quantity, Scope, Unit};
use crate::variables::Along;
use crate::vector::Vec3;

/// How a spring moves.
pub(super) struct Stretch {
    extension: Expr,
    rate: Expr,
    unit: Unit,
    /// For one between frames: the vector from one to the other, and the rest length.
    line: Option<(Vec3, Expr)>,
}

/// Works out the channels that a spring's own `force` may use.
pub(super) fn measure(scope: &mut Scope) -> Vec<Stretch> {
    scope.model().springs.iter().map(|(id, spring)| stretch(scope, id, spring)).collect()
}

fn stretch<'m>(scope: &mut Scope<'m>, id: Id<Spring>, spring: &'m Entry<Spring>) -> Stretch {
    scope.source().begin(spring);
    let stretch = match &spring.geometry {
        SpringGeometry::Extension(written) => {
            let extension = scope.continuous_value(written, Quantity::Deflection);
            Stretch { extension, rate: scope.variables().der(extension), unit: scope.unit_of(written), line: None }
        }
        SpringGeometry::Frames { frames: [a, b], length } => {
            let [a, b] = [*a, *b].map(|frame| scope.link(frame));
            let (line, rest) = (scope.tree().separation(a, b).0, scope.continuous_value(length, Quantity::Level));
            scope.check(rest, NotNegative, "length", length.span, Severity::Error);
            scope.names().define_channel(Channel::Spring(id, SpringChannel::Length), line.norm(), Unit::METRE);
            // At length 0 the ends can only part.
            let velocity = scope.variables().differentiate_vector(Along::Motion, line);
            let parting = Expr::select(-line.squared(), velocity.norm(), line.dot(velocity) * line.reciprocal_norm());
            let rate = parting - scope.variables().der(rest);
            Stretch { extension: line.norm() - rest, rate, unit: Unit::METRE, line: Some((line, rest)) }
        }
    };
    scope.names().define_channel(Channel::Spring(id, SpringChannel::Extension), stretch.extension, stretch.unit);
    scope.names().define_channel(Channel::Spring(id, SpringChannel::Rate), stretch.rate, stretch.unit.rate());
    stretch
}

pub(super) fn lower(
    scope: &mut Scope,
    stretches: Vec<Stretch>,
    mechanics: &mut Mechanics,
    columns: &mut Columns,
    scene: &mut Scene,
) {
    for ((id, spring), stretch) in scope.model().springs.iter().zip(stretches) {
        scope.source().begin(spring);
        let stiffness = scope.constant(&spring.stiffness, Finite, "stiffness");
        let damping = scope.constant(&spring.damping, Finite, "damping");
        // A negative value is most often a slip of the pen, but may be meant: a magnet, or a self-excited oscillator.
        scope.check(stiffness, NotNegative, "stiffness", spring.stiffness.span, Severity::Warning);
        scope.check(damping, NotNegative, "damping", spring.damping.span, Severity::Warning);
        let added = spring.force.as_ref().map_or(Expr::ZERO, |force| scope.value(force));
        let (elastic, applied) = (stiffness * stretch.extension, damping * stretch.rate + added);
        if let Some((line, rest)) = stretch.line {
            pull_along(scope, mechanics, line, rest, [stiffness, applied]);
            let slope = |part| if rest.is_zero() { finite_slope(added, part) } else { Expr::ZERO };
            pass_through_zero(scope, mechanics, line, [slope(line.norm()), damping + slope(stretch.rate)]);
        } else {
            resist(scope, mechanics, stretch.extension, stiffness, applied);
        }
        scope.names().define_channel(
            Channel::Spring(id, SpringChannel::Force),
            elastic + applied,
            stretch.unit.force(),
        );
        for &name in SpringChannel::ALL {
            if let Some((value, unit)) = scope.names().channel(Channel::Spring(id, name)) {
                columns.channel(scope, Channel::Spring(id, name), name.name(), value, unit, spring.span);
            }
        }
        if let SpringGeometry::Frames { frames, .. } = spring.geometry {
            scene.draw(Drawing::Spring { frames: frames.map(Id::index) });
        }
    }
}

fn store(scope: &mut Scope, mechanics: &mut Mechanics, energy: Expr) {
    mechanics.store(energy);
    mechanics.store_at_rate(scope.variables().differentiate(Along::Clock, energy));
}

/// A spring whose extension is an expression.
fn resist(scope: &mut Scope, mechanics: &mut Mechanics, extension: Expr, stiffness: Expr, applied: Expr) {
    let speed = scope.variables().differentiate(Along::Positions, extension);
    if let Some(square) = scope.magnitudes().product(extension, extension) {
        store(scope, mechanics, 0.5 * stiffness * square);
        mechanics.apply(speed, -applied);
        let speed = 0.5 * scope.variables().differentiate(Along::Positions, square);
        mechanics.act(Action { speed, elastic: -stiffness, applied: Expr::ZERO });
    } else {
        store(scope, mechanics, 0.5 * stiffness * extension.square());
        mechanics.act(Action { speed, elastic: -stiffness * extension, applied: -applied });
    }
}

/// The force is written as a multiple of the line itself, so that at rest length 0 it needs no direction.
fn pull_along(scope: &mut Scope, mechanics: &mut Mechanics, line: Vec3, rest: Expr, [stiffness, applied]: [Expr; 2]) {
    let velocity = scope.variables().differentiate_vector(Along::Positions, line);
    let reciprocal = line.reciprocal_norm();
    let squared = if rest.is_zero() { line.squared() } else { (line.norm() - rest).square() };
    store(scope, mechanics, 0.5 * stiffness * squared);
    let elastic = stiffness * rest * reciprocal - stiffness;
    mechanics.act(Action { speed: line.dot(velocity), elastic, applied: -applied * reciprocal });
}

/// At length 0 the applied force has no line to act along. It is then that of a linear spring and damper with the
/// same slopes, which is its limit.
fn pass_through_zero(scope: &mut Scope, mechanics: &mut Mechanics, line: Vec3, [stiffness, damping]: [Expr; 2]) {
    let velocity = scope.variables().differentiate_vector(Along::Positions, line);
    let force = line * stiffness + scope.variables().differentiate_vector(Along::Motion, line) * damping;
    for i in 0..3 {
        mechanics.apply(velocity[i], Expr::select(-line.squared(), -force[i], Expr::ZERO));
    }
}

/// The derivative of a force by a part of it; 0 where it has none, as for a square root.
fn finite_slope(force: Expr, part: Expr) -> Expr {
    let slope = if part.is_fixed() { Expr::ZERO } else { Derivative::with_respect_to(part).of(force) };
    Expr::select(1e300 - slope.abs(), slope, Expr::ZERO)
}
