//! `contacts`: a one-sided row for each pair, and up to two rows of slip.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Graph, Kind, Map};
use dalembert_model::{self as model, ContactChannel, ContactGeometry, Entry, Frame, Id};
use dalembert_system::{Bound, Contact, Diagnostic, Drawing, Friction, Gap, Place, Requirement::*, Slot};

use crate::kinematics::{LinkId, WORLD};
use crate::lowering::{Lowering, Rows};
use crate::vector::{Mat3, Vec3};

/// What the pairs of one entry share.
struct Law {
    restitution: Slot,
    friction: Option<Slot>,
    place: Place,
}

pub(super) fn lower(lowering: &mut Lowering) {
    for contact in lowering.model.contacts.entries() {
        lowering.begin(contact);
        lowering.first_pairs.push(lowering.description.contacts.len());
        let restitution = lowering.constant(&contact.restitution, Fraction, "restitution");
        let friction = contact.friction.as_ref().map(|friction| lowering.constant(friction, NotNegative, "friction"));
        let friction = friction.filter(|friction| !friction.is_zero()).map(|friction| lowering.slot(friction));
        let law = Law { restitution: lowering.slot(restitution), friction, place: lowering.place(contact.span) };
        match &contact.geometry {
            ContactGeometry::Gap { gap, slip } => written_gap(lowering, &law, gap, slip),
            ContactGeometry::Planes { points, planes, normal, flipped, radius } => {
                let radius = lowering.constant(radius, NotNegative, "radius");
                let direction = Vec3::unit(*normal as usize).map(|part| part.negated_if(*flipped));
                draw_balls(lowering, points, radius);
                let normal = direction.0.map(|part| part.as_constant().unwrap_or_default());
                lowering
                    .description
                    .drawings
                    .extend(planes.iter().map(|plane| Drawing::Wall { frame: plane.index(), normal }));
                on_planes(lowering, &law, contact, direction, radius);
            }
            ContactGeometry::Spheres { spheres, radius } => {
                let radius = lowering.constant(radius, Positive, "radius");
                draw_balls(lowering, spheres, radius);
                between_spheres(lowering, &law, contact, radius);
            }
        }
    }
    lowering.rows.close_block();
}

fn draw_balls(lowering: &mut Lowering, frames: &[Id<Frame>], radius: Expr) {
    let radius = lowering.slot(radius);
    lowering.description.drawings.extend(frames.iter().map(|frame| Drawing::Ball { frame: frame.index(), radius }));
}

fn pair_name(lowering: &Lowering, [F, G]: [Id<Frame>; 2]) -> String {
    format!("{}.{}.{}", lowering.owner, lowering.frame_name(F), lowering.frame_name(G))
}

fn written_gap(lowering: &mut Lowering, law: &Law, gap: &model::Expr, slip: &[model::Expr]) {
    let speeds: Vec<Expr> = slip.iter().map(|speed| lowering.value(speed)).collect();
    for (&speed, written) in speeds.iter().zip(slip) {
        lowering.require_linear(speed, written.span, "slip of");
        if speed.depends_on(Kind::Position) && !speed.depends_on(Kind::Rate) {
            let error =
                Diagnostic::error(format!("the slip of `{}` is a position, and must be a speed", lowering.owner));
            lowering.refuse(written.span, error.remedy(format!("write `der({})`", lowering.model.text(written.span))));
        }
    }
    let gap = lowering.value(gap);
    let source = Gap::Guard(lowering.guard(gap));
    add_pair(lowering, law, lowering.owner.to_owned(), (gap, source), &speeds);
}

fn on_planes(lowering: &mut Lowering, law: &Law, contact: &Entry<model::Contact>, normal: Vec3, radius: Expr) {
    for pair in contact.pairs().into_iter().take_while(|_| !Graph::is_full()) {
        let [F, G] = pair.map(|frame| lowering.link(frame));
        let Lowering { tree, variables, .. } = lowering;
        let gap = tree.position(G, F).dot(normal) - radius;
        let mut speeds = Vec::new();
        if law.friction.is_some() {
            let slip = tree.velocity(G, F, variables) - tree.relative_spin(G, F, G).cross(normal * radius);
            speeds.extend((0..3).filter(|&i| normal[i].is_zero()).map(|i| slip[i]));
        }
        let source = Gap::Guard(lowering.guard(gap));
        add_pair(lowering, law, pair_name(lowering, pair), (gap, source), &speeds);
    }
}

fn between_spheres(lowering: &mut Lowering, law: &Law, contact: &Entry<model::Contact>, radius: Expr) {
    let reach = lowering.slot(2.0 * radius);
    let mut centres: Map<LinkId, usize> = Map::default();
    for pair in contact.pairs().into_iter().take_while(|_| !Graph::is_full()) {
        let [F, G] = pair.map(|frame| lowering.link(frame));
        let (p_GF_A, A) = lowering.tree.separation(G, F);
        let distance = p_GF_A.squared().sqrt();
        let mut speeds = Vec::new();
        if law.friction.is_some() {
            let Lowering { tree, variables, .. } = lowering;
            // Both materials at the point half-way between the centres.
            let spins = tree.relative_spin(A, F, A) + tree.relative_spin(A, G, A);
            let slip =
                tree.velocity(A, F, variables) - tree.velocity(A, G, variables) - spins.cross(p_GF_A) * Expr::from(0.5);
            let in_plane = (0..3).find(|&i| variables.real(p_GF_A[i]).is_zero());
            speeds.extend(tangents(p_GF_A / distance, in_plane).map(|tangent| tangent.dot(slip)));
        }
        let centres = [F, G].map(|link| {
            *centres
                .entry(link)
                .or_insert_with(|| lowering.tree.position(WORLD, link).0.map(|part| lowering.guard(part))[0])
        });
        let gap = (distance - 2.0 * radius, Gap::Spheres { centres, reach });
        add_pair(lowering, law, pair_name(lowering, pair), gap, &speeds);
    }
}

/// Two unit vectors at right angles to the normal and to each other. `in_plane` is an axis that the normal never leans to.
fn tangents(normal: Vec3, in_plane: Option<usize>) -> [Vec3; 2] {
    if let Some(axis) = in_plane {
        return [Vec3::unit(axis).cross(normal), Vec3::unit(axis)];
    }
    // A fixed triad, turned by the shortest way until its pole lies along the normal. No choice is smooth for every
    // normal; this one fails only opposite the pole, which is a direction that no model favours.
    let triad = Mat3::about(Vec3([0.6, 0.8, 0.0].map(Expr::from)), Expr::from(0.7));
    let halfway = (normal + triad[2]) / (0.5 * (normal + triad[2]).squared());
    [triad[0], triad[1]].map(|axis| axis - halfway * axis.dot(normal))
}

/// Slip that is always zero gets no row, so plane motion has one.
fn add_pair(lowering: &mut Lowering, law: &Law, name: String, (gap, source): (Expr, Gap), speeds: &[Expr]) {
    let (contact, row) = (lowering.description.contacts.len(), lowering.position_row(gap));
    if let Some(coefficient) = law.friction {
        for &speed in speeds {
            if !lowering.variables.real(speed).is_zero() {
                lowering.speed_row(speed);
            }
        }
        let (rows, bound) = (row + 1..lowering.rows.count(), Bound::Coulomb { contact, coefficient });
        if !rows.is_empty() {
            lowering.description.frictions.push(Friction { name: name.clone(), rows, bound, place: law.place.clone() });
        }
    }
    let (restitution, place) = (law.restitution, law.place.clone());
    lowering.description.contacts.push(Contact { name, row, gap: source, restitution, cable: false, place });
    lowering.rows.close_full_block();
}

/// A channel of the pair with this index in the description.
pub(crate) fn contact_channel(lowering: &Lowering, pair: usize, channel: ContactChannel) -> Expr {
    let row = lowering.description.contacts[pair].row;
    match channel {
        ContactChannel::Gap => lowering.rows.equations[row].value,
        ContactChannel::Force => Rows::force(row),
        ContactChannel::Friction => {
            // Frictions are in the order of their rows, and a pair's slip follows its gap.
            let frictions = &lowering.description.frictions;
            let next = frictions.get(frictions.partition_point(|friction| friction.rows.start <= row));
            let is_own =
                |friction: &&Friction| matches!(friction.bound, Bound::Coulomb { contact, .. } if contact == pair);
            let rows = next.filter(is_own).map_or(0..0, |friction| friction.rows.clone());
            Vec3(std::array::from_fn(|i| rows.clone().nth(i).map_or(Expr::ZERO, Rows::force))).norm()
        }
    }
}
