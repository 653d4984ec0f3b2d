//! `springs`: tension = stiffness·e + damping·ė + force, of which the first term is potential.

use dalembert_expr::{Derivative, Expr};
use dalembert_model::{Channel, Entry, Id, Spring, SpringChannel, SpringGeometry};
use dalembert_system::{Drawing, Requirement::*, Severity};

use crate::dynamics::Action;
use crate::lowering::{Lowering, Unit};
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
pub(super) fn measure(lowering: &mut Lowering) -> Vec<Stretch> {
    lowering.model.springs.iter().map(|(id, spring)| stretch(lowering, id, spring)).collect()
}

fn stretch<'a>(lowering: &mut Lowering<'a>, id: Id<Spring>, spring: &'a Entry<Spring>) -> Stretch {
    lowering.begin(spring);
    let stretch = match &spring.geometry {
        SpringGeometry::Extension(written) => {
            let extension = lowering.value(written);
            Stretch { extension, rate: lowering.variables.der(extension), unit: lowering.unit_of(written), line: None }
        }
        SpringGeometry::Frames { frames: [a, b], length } => {
            let (line, rest) =
                (lowering.tree.separation(lowering.link(*a), lowering.link(*b)).0, lowering.value(length));
            lowering.check(rest, NotNegative, "length", length.span, Severity::Error);
            lowering.channels.insert(Channel::Spring(id, SpringChannel::Length), (line.norm(), Unit::METRE));
            // At length 0 the ends can only part.
            let velocity = lowering.variables.differentiate_vector(Along::Motion, line);
            let parting = Expr::select(-line.squared(), velocity.norm(), line.dot(velocity) * line.reciprocal_norm());
            let rate = parting - lowering.variables.der(rest);
            Stretch { extension: line.norm() - rest, rate, unit: Unit::METRE, line: Some((line, rest)) }
        }
    };
    lowering.channels.insert(Channel::Spring(id, SpringChannel::Extension), (stretch.extension, stretch.unit));
    lowering.channels.insert(Channel::Spring(id, SpringChannel::Rate), (stretch.rate, stretch.unit.rate()));
    stretch
}

pub(super) fn lower(lowering: &mut Lowering, stretches: Vec<Stretch>) {
    for ((id, spring), stretch) in lowering.model.springs.iter().zip(stretches) {
        lowering.begin(spring);
        let stiffness = lowering.constant(&spring.stiffness, Finite, "stiffness");
        let damping = lowering.constant(&spring.damping, Finite, "damping");
        // A negative value is most often a slip of the pen, but may be meant: a magnet, or a self-excited oscillator.
        lowering.check(stiffness, NotNegative, "stiffness", spring.stiffness.span, Severity::Warning);
        lowering.check(damping, NotNegative, "damping", spring.damping.span, Severity::Warning);
        let added = spring.force.as_ref().map_or(Expr::ZERO, |force| lowering.value(force));
        let (elastic, applied) = (stiffness * stretch.extension, damping * stretch.rate + added);
        if let Some((line, rest)) = stretch.line {
            pull_along(lowering, line, rest, [stiffness, applied]);
            let slope = |part| if rest.is_zero() { finite_slope(added, part) } else { Expr::ZERO };
            pass_through_zero(lowering, line, [slope(line.norm()), damping + slope(stretch.rate)]);
        } else {
            resist(lowering, stretch.extension, stiffness, applied);
        }
        lowering.channels.insert(Channel::Spring(id, SpringChannel::Force), (elastic + applied, stretch.unit.force()));
        for &name in SpringChannel::ALL {
            if let Some(&(value, unit)) = lowering.channels.get(&Channel::Spring(id, name)) {
                lowering.channel(Channel::Spring(id, name), name.name(), value, unit, spring.span);
            }
        }
        if let SpringGeometry::Frames { frames, .. } = spring.geometry {
            lowering.description.drawings.push(Drawing::Spring { frames: frames.map(Id::index) });
        }
    }
}

fn store(lowering: &mut Lowering, energy: Expr) {
    lowering.mechanics.stored += energy;
    lowering.mechanics.storing += lowering.variables.differentiate(Along::Clock, energy);
}

/// A spring whose extension is an expression.
fn resist(lowering: &mut Lowering, extension: Expr, stiffness: Expr, applied: Expr) {
    let speed = lowering.variables.differentiate(Along::Positions, extension);
    if let Some(square) = lowering.magnitudes.product(extension, extension) {
        store(lowering, 0.5 * stiffness * square);
        lowering.mechanics.apply(speed, -applied);
        let speed = 0.5 * lowering.variables.differentiate(Along::Positions, square);
        lowering.mechanics.actions.push(Action { speed, elastic: -stiffness, applied: Expr::ZERO });
    } else {
        store(lowering, 0.5 * stiffness * extension.square());
        lowering.mechanics.actions.push(Action { speed, elastic: -stiffness * extension, applied: -applied });
    }
}

/// The force is written as a multiple of the line itself, so that at rest length 0 it needs no direction.
fn pull_along(lowering: &mut Lowering, line: Vec3, rest: Expr, [stiffness, applied]: [Expr; 2]) {
    let velocity = lowering.variables.differentiate_vector(Along::Positions, line);
    let reciprocal = line.reciprocal_norm();
    let squared = if rest.is_zero() { line.squared() } else { (line.norm() - rest).square() };
    store(lowering, 0.5 * stiffness * squared);
    let elastic = stiffness * rest * reciprocal - stiffness;
    lowering.mechanics.actions.push(Action { speed: line.dot(velocity), elastic, applied: -applied * reciprocal });
}

/// At length 0 the applied force has no line to act along. It is then that of a linear spring and damper with the
/// same slopes, which is its limit.
fn pass_through_zero(lowering: &mut Lowering, line: Vec3, [stiffness, damping]: [Expr; 2]) {
    let velocity = lowering.variables.differentiate_vector(Along::Positions, line);
    let force = line * stiffness + lowering.variables.differentiate_vector(Along::Motion, line) * damping;
    for i in 0..3 {
        lowering.mechanics.apply(velocity[i], Expr::select(-line.squared(), -force[i], Expr::ZERO));
    }
}

/// The derivative of a force by a part of it; 0 where it has none, as for a square root.
fn finite_slope(force: Expr, part: Expr) -> Expr {
    let slope = if part.is_fixed() { Expr::ZERO } else { Derivative::with_respect_to(part).of(force) };
    Expr::select(1e300 - slope.abs(), slope, Expr::ZERO)
}
