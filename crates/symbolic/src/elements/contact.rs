//! `contacts`: a one-sided row for each pair, and up to two rows of slip.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Graph, Kind, Map};
use dalembert_model::{self as model, ContactGeometry, Entry, Frame, Id};
use dalembert_system::{Bound, Contact, Drawing, Friction, Gap, Place, Requirement::*, Slot};

use super::constraint::require_linear;
use crate::kinematics::{LinkId, WORLD};
use crate::primitives::{Guards, Rows, Scene};
use crate::scope::{Pair, Quantity, Scope};
use crate::vector::{Mat3, Vec3};

/// What the pairs of one entry share.
struct Law {
    id: Id<model::Contact>,
    restitution: Slot,
    friction: Option<Slot>,
    place: Place,
}

pub(super) fn lower(scope: &mut Scope, rows: &mut Rows, guards: &mut Guards, scene: &mut Scene) {
    for (id, contact) in scope.model().contacts.iter() {
        scope.source().begin(contact);
        let restitution = scope.constant(&contact.restitution, Fraction, "restitution");
        let friction = contact.friction.as_ref().map(|friction| scope.constant(friction, NotNegative, "friction"));
        let friction = friction.filter(|friction| !friction.is_zero()).map(|friction| scope.slot(friction));
        let law = Law { id, restitution: scope.slot(restitution), friction, place: scope.model().place(contact.span) };
        match &contact.geometry {
            ContactGeometry::Gap { gap, slip } => written_gap(scope, rows, guards, &law, gap, slip),
            ContactGeometry::Planes { points, planes, normal, flipped, radius } => {
                let radius = scope.constant(radius, NotNegative, "radius");
                let direction = Vec3::unit(*normal as usize).map(|part| part.negated_if(*flipped));
                draw_balls(scope, scene, points, radius);
                let normal = direction.0.map(|part| part.as_constant().unwrap_or_default());
                planes.iter().for_each(|plane| scene.draw(Drawing::Wall { frame: plane.index(), normal }));
                on_planes(scope, rows, guards, &law, contact, direction, radius);
            }
            ContactGeometry::Spheres { spheres, radius } => {
                let radius = scope.constant(radius, Positive, "radius");
                draw_balls(scope, scene, spheres, radius);
                between_spheres(scope, rows, guards, &law, contact, radius);
            }
        }
    }
    rows.close_block();
}

fn draw_balls(scope: &mut Scope, scene: &mut Scene, frames: &[Id<Frame>], radius: Expr) {
    let radius = scope.slot(radius);
    frames.iter().for_each(|frame| scene.draw(Drawing::Ball { frame: frame.index(), radius }));
}

fn pair_name(scope: &Scope, [F, G]: [Id<Frame>; 2]) -> String {
    format!("{}.{}.{}", scope.owner(), scope.local_name(F), scope.local_name(G))
}

fn written_gap(
    scope: &mut Scope,
    rows: &mut Rows,
    guards: &mut Guards,
    law: &Law,
    gap: &model::Expr,
    slip: &[model::Expr],
) {
    let speeds: Vec<Expr> = slip.iter().map(|speed| scope.value(speed)).collect();
    for (&speed, written) in speeds.iter().zip(slip) {
        require_linear(scope, speed, written.span, "slip of");
        if speed.depends_on(Kind::Position) && !speed.depends_on(Kind::Rate) {
            let message = format!("the slip of `{}` is a position, and must be a speed", scope.owner());
            let remedy = format!("write `der({})`", scope.model().text(written.span));
            scope.source().refuse(written.span, message, remedy);
        }
    }
    let gap = scope.continuous_value(gap, Quantity::Level);
    let source = Gap::Guard(guards.add(gap));
    add_pair(scope, rows, law, scope.owner().to_owned(), (gap, source), &speeds);
}

fn on_planes(
    scope: &mut Scope,
    rows: &mut Rows,
    guards: &mut Guards,
    law: &Law,
    contact: &Entry<model::Contact>,
    normal: Vec3,
    radius: Expr,
) {
    for pair in contact.pairs().into_iter().take_while(|_| !Graph::is_full()) {
        let [F, G] = pair.map(|frame| scope.link(frame));
        let (tree, variables) = scope.kinematics();
        let gap = tree.position(G, F).dot(normal) - radius;
        let mut speeds = Vec::new();
        if law.friction.is_some() {
            let slip = tree.velocity(G, F, variables) - tree.relative_spin(G, F, G).cross(normal * radius);
            speeds.extend((0..3).filter(|&i| normal[i].is_zero()).map(|i| slip[i]));
        }
        let source = Gap::Guard(guards.add(gap));
        add_pair(scope, rows, law, pair_name(scope, pair), (gap, source), &speeds);
    }
}

fn between_spheres(
    scope: &mut Scope,
    rows: &mut Rows,
    guards: &mut Guards,
    law: &Law,
    contact: &Entry<model::Contact>,
    radius: Expr,
) {
    let reach = scope.slot(2.0 * radius);
    let mut centres: Map<LinkId, usize> = Map::default();
    for pair in contact.pairs().into_iter().take_while(|_| !Graph::is_full()) {
        let [F, G] = pair.map(|frame| scope.link(frame));
        let (p_GF_A, A) = scope.tree().separation(G, F);
        let distance = p_GF_A.squared().sqrt();
        let mut speeds = Vec::new();
        if law.friction.is_some() {
            let (tree, variables) = scope.kinematics();
            // Both materials at the point half-way between the centres.
            let spins = tree.relative_spin(A, F, A) + tree.relative_spin(A, G, A);
            let slip =
                tree.velocity(A, F, variables) - tree.velocity(A, G, variables) - spins.cross(p_GF_A) * Expr::from(0.5);
            let in_plane = (0..3).find(|&i| variables.real(p_GF_A[i]).is_zero());
            speeds.extend(tangents(p_GF_A / distance, in_plane).map(|tangent| tangent.dot(slip)));
        }
        let centres = [F, G].map(|link| {
            *centres.entry(link).or_insert_with(|| scope.tree().position(WORLD, link).0.map(|part| guards.add(part))[0])
        });
        let gap = (distance - 2.0 * radius, Gap::Spheres { centres, reach });
        add_pair(scope, rows, law, pair_name(scope, pair), gap, &speeds);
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
fn add_pair(scope: &mut Scope, rows: &mut Rows, law: &Law, name: String, (gap, source): (Expr, Gap), speeds: &[Expr]) {
    let row = rows.position_row(scope.variables(), gap);
    let (restitution, place) = (law.restitution, law.place.clone());
    let contact = rows.add_contact(Contact {
        name: name.clone(),
        row,
        gap: source,
        restitution,
        cable: false,
        law: Default::default(),
        place,
    });
    if let Some(coefficient) = law.friction {
        for &speed in speeds {
            if !scope.real(speed).is_zero() {
                rows.speed_row(scope.variables(), speed);
            }
        }
        let (slip, bound) = (row + 1..rows.count(), Bound::Coulomb { contact, coefficient });
        if !slip.is_empty() {
            rows.add_friction(Friction { name, rows: slip, bound, place: law.place.clone() }, None);
        }
    }
    scope.names().define_pair(law.id, Pair { gap: rows.equations()[row].value, row, slip: row + 1..rows.count() });
    rows.close_full_block();
}
