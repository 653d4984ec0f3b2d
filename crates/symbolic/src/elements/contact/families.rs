//! For printing: pairs of points and planes on the same two bodies, stated once with symbols for what differs.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Map};
use dalembert_model::{Contact, ContactGeometry, Entry, Frame, Id, Planes};
use dalembert_system::Description;

use crate::kinematics::LinkId;
use crate::primitives::{Differences, Family, Rows};
use crate::scope::Scope;
use crate::vector::Vec3;

/// Fewer pairs are as short written out.
const LEAST_PAIRS: usize = 3;

/// Frames on one rigid piece, each with its index among a contact's members.
type Side = (LinkId, Vec<(u32, Id<Frame>)>);

/// Those among the derived contacts of a description.
pub(crate) fn families(scope: &mut Scope, description: &Description) -> Vec<Family> {
    let index: Map<&str, usize> = description.contacts.iter().map(|it| it.name.as_str()).zip(0..).collect();
    let (model, mut found) = (scope.model(), Vec::new());
    for contact in model.contacts.entries() {
        let ContactGeometry::Planes { planes, radius, .. } = &contact.geometry else { continue };
        let (members, radius) = (contact.geometry.members(), scope.value(radius));
        let points = sides(scope, members.first, 0);
        for wall in sides(scope, members.second, members.first.len() as u32) {
            for body in &points {
                let pairs = body.1.iter().flat_map(|point| wall.1.iter().map(|plane| [point.0, plane.0]));
                let contacts = pairs.map(|pair| index.get(model.pair_name(contact, pair).as_str()).copied());
                if let Some(contacts) = contacts.collect::<Option<Vec<_>>>().filter(|it| it.len() >= LEAST_PAIRS) {
                    found.extend(family(scope, contact, (planes, radius), [body, &wall], contacts));
                }
            }
        }
    }
    found
}

fn sides(scope: &mut Scope, frames: &[Id<Frame>], first: u32) -> Vec<Side> {
    let mut sides: Vec<Side> = Vec::new();
    for (member, &frame) in (first..).zip(frames) {
        let link = scope.link(frame);
        let piece = scope.tree().links[link].piece;
        match sides.iter_mut().find(|side| side.0 == piece) {
            Some(side) => side.1.push((member, frame)),
            None => sides.push((piece, vec![(member, frame)])),
        }
    }
    sides
}

/// The point lies at a in its body A, and the plane is n·x = d in its body B.
fn family(
    scope: &mut Scope,
    contact: &Entry<Contact>,
    (planes, radius): (&Planes, Expr),
    [&(A, ref on_A), &(B, ref on_B)]: [&Side; 2],
    contacts: Vec<usize>,
) -> Option<Family> {
    let normal = super::normal(planes);
    let [mut points, mut walls] = [on_A, on_B].map(|side| {
        Differences::new(side.iter().map(|member| scope.model().frame_name_within(&contact.name, member.1).to_owned()))
    });
    let mut pose = |piece: LinkId, frame: Id<Frame>| {
        let (link, (tree, variables)) = (scope.link(frame), scope.kinematics());
        let axes = [0, 1, 2].map(|axis| variables.real_vector(tree.rotation(piece, link).column(axis)));
        (variables.real_vector(tree.position(piece, link)), axes)
    };
    let places = Vec::from_iter(on_A.iter().map(|member| pose(A, member.1).0));
    let poses = Vec::from_iter(on_B.iter().map(|member| pose(B, member.1)));
    if !places.iter().chain(poses.iter().flat_map(|(place, axes)| axes.iter().chain([place]))).all(|it| it.is_fixed()) {
        return None;
    }
    let normal_of = |axes: &[Vec3; 3]| axes[0] * normal[0] + axes[1] * normal[1] + axes[2] * normal[2];
    let a = points.vector("a", &places);
    let n = walls.vector("n", &Vec::from_iter(poses.iter().map(|(_, axes)| normal_of(axes))));
    let d = walls.scalar(("d", ""), poses.iter().map(|(place, axes)| place.dot(normal_of(axes))).collect());

    let ((tree, variables), mut rows) = (scope.kinematics(), Rows::default());
    let lever = tree.rotation(B, A) * a;
    rows.position_row(variables, n.dot(tree.position(B, A) + lever) - d - radius);
    if contact.friction.is_some() {
        let slip = tree.velocity(B, A, variables) + tree.relative_spin(B, A, B).cross(lever - n * radius);
        for (axis, letter) in (0..3).filter(|&axis| normal[axis].is_zero()).zip(["u", "w"]) {
            let tangents = Vec::from_iter(poses.iter().map(|(_, axes)| axes[axis]));
            if tangents.iter().any(|tangent| !variables.real(tangent.dot(slip)).is_zero()) {
                rows.speed_row(variables, walls.vector(letter, &tangents).dot(slip));
            }
        }
    }
    Some(Family { name: contact.name.clone(), contacts, rows: rows.equations().to_vec(), tables: [points, walls] })
}
