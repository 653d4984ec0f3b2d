//! `springs`: tension = stiffness·e + damping·ė + force, of which the first term is potential.

use dalembert_expr::Expr;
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
    lowering.owner = &spring.name;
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
        lowering.owner = &spring.name;
        let stiffness = lowering.constant(&spring.stiffness, Finite, "stiffness");
        let damping = lowering.constant(&spring.damping, Finite, "damping");
        // A negative value is most often a slip of the pen, but may be meant: a magnet, or a self-excited oscillator.
        lowering.check(stiffness, NotNegative, "stiffness", spring.stiffness.span, Severity::Warning);
        lowering.check(damping, NotNegative, "damping", spring.damping.span, Severity::Warning);
        let added = spring.force.as_ref().map_or(Expr::ZERO, |force| lowering.value(force));
        let (elastic, applied) = (stiffness * stretch.extension, damping * stretch.rate + added);
        if let Some((line, rest)) = stretch.line {
            pull_along(lowering, line, rest, [stiffness, damping, applied]);
        } else {
            let speed = lowering.variables.differentiate(Along::Positions, stretch.extension);
            store(lowering, 0.5 * stiffness * stretch.extension.square());
            lowering.mechanics.actions.push(Action { speed, elastic: -elastic, applied: -applied });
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

/// The force is written as a multiple of the line itself, so that at rest length 0 it needs no direction.
fn pull_along(lowering: &mut Lowering, line: Vec3, rest: Expr, [stiffness, damping, applied]: [Expr; 3]) {
    let velocity = lowering.variables.differentiate_vector(Along::Positions, line);
    let reciprocal = line.reciprocal_norm();
    let squared = if rest.is_zero() { line.squared() } else { (line.norm() - rest).square() };
    store(lowering, 0.5 * stiffness * squared);
    let elastic = stiffness * rest * reciprocal - stiffness;
    lowering.mechanics.actions.push(Action { speed: line.dot(velocity), elastic, applied: -applied * reciprocal });
    // At length 0 the line is the one along which the ends pass.
    let passing = lowering.variables.differentiate_vector(Along::Motion, line);
    for i in 0..3 {
        lowering.mechanics.apply(velocity[i], Expr::select(-line.squared(), -damping * passing[i], Expr::ZERO));
    }
}
