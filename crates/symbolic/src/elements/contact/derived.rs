//! Pairs that are derived: a one-sided row for each, and up to two rows of slip.
#![allow(non_snake_case)]

use dalembert_expr::{Expr, Graph, Kind, Map};
use dalembert_model::{self as model, Channel, ContactChannel, ContactGeometry};
use dalembert_system::{Bound, Contact, Drawing, Friction, Gap};

use super::law::Law;
use crate::elements::constraint::require_linear;
use crate::kinematics::{LinkId, WORLD};
use crate::primitives::{Guards, Rows, Scene};
use crate::scope::{Quantity, Scope, Unit};
use crate::variables::multiplier;
use crate::vector::{Mat3, Vec3};

/// One pair, before it has rows.
struct Pair {
    members: [u32; 2],
    name: String,
    gap: Expr,
    source: Gap,
    speeds: Vec<Expr>,
}

/// Where a pair touches, and the directions of its normal and its slips, in the world.
struct Site {
    point: Vec3,
    normal: Vec3,
    tangents: Vec<Vec3>,
}

impl Site {
    /// `normal` and `tangents` are in the axes of `A`.
    fn new(scope: &mut Scope, [F, A]: [LinkId; 2], normal: Vec3, tangents: &[Vec3], radius: Expr) -> Self {
        let R_WA = scope.tree().rotation(WORLD, A);
        let (normal, tangents) = (R_WA * normal, tangents.iter().map(|&tangent| R_WA * tangent).collect());
        Self { point: scope.tree().position(WORLD, F) - normal * radius, normal, tangents }
    }

    /// `forces` are those along the normal, and then along each tangent.
    fn draw(self, scene: &mut Scene, name: String, forces: &[Expr]) {
        let force = self.tangents.iter().zip(&forces[1..]).fold(self.normal * forces[0], |sum, (&t, &f)| sum + t * f);
        let (at, force) = (scene.show(&self.point.0), scene.show(&force.0));
        scene.draw(Drawing::Force { name, at, force });
    }
}

pub(super) fn written_gap(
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
    let (name, source) = (scope.owner().to_owned(), Gap::Guard(guards.add(gap)));
    add_pair(scope, rows, law, Pair { members: [0; 2], name, gap, source, speeds }, [Unit::UNKNOWN; 2]);
}

/// Those of points and planes, or of spheres. Gives their names.
pub(super) fn pairs(
    scope: &mut Scope,
    rows: &mut Rows,
    guards: &mut Guards,
    scene: &mut Scene,
    law: &Law,
    radius: Expr,
) -> Vec<String> {
    let contact = &scope.model().contacts[law.id];
    let (mut centres, mut names) = (Map::<LinkId, usize>::default(), Vec::new());
    for members in contact.geometry.members().pairs().take_while(|_| !Graph::is_full()) {
        let links = links(scope, &contact.geometry, members);
        let (gap, speeds, source, site) = if let ContactGeometry::Planes { planes, .. } = &contact.geometry {
            let gap = gap(scope, &contact.geometry, members, radius);
            let normal = super::normal(planes);
            let speeds = law.friction.map(|_| slip_on_plane(scope, links, normal, radius));
            let tangents = Vec::from_iter((0..3).filter(|&i| normal[i].is_zero()).map(Vec3::unit));
            (gap, speeds, Gap::Guard(guards.add(gap)), Site::new(scope, links, normal, &tangents, radius))
        } else {
            let reach = scope.slot(2.0 * radius);
            let gap = gap(scope, &contact.geometry, members, radius);
            let speeds = law.friction.map(|_| slip_between_spheres(scope, links));
            let centres = links.map(|link| {
                *centres
                    .entry(link)
                    .or_insert_with(|| scope.tree().position(WORLD, link).0.map(|part| guards.add(part))[0])
            });
            let (normal, tangents, A) = axes_between_spheres(scope, links);
            (gap, speeds, Gap::Spheres { centres, reach }, Site::new(scope, [links[0], A], normal, &tangents, radius))
        };
        let (name, speeds) = (scope.model().pair_name(contact, members), speeds.unwrap_or_default());
        names.push(name.clone());
        let pair = Pair { members, name: name.clone(), gap, source, speeds };
        site.draw(scene, name, &add_pair(scope, rows, law, pair, [Unit::METRE, Unit::NEWTON]));
    }
    names
}

/// That of a point and a plane, or of two spheres.
pub(super) fn gap(scope: &mut Scope, geometry: &ContactGeometry, members: [u32; 2], radius: Expr) -> Expr {
    let [F, G] = links(scope, geometry, members);
    match geometry {
        ContactGeometry::Planes { planes, .. } => scope.tree().position(G, F).dot(super::normal(planes)) - radius,
        _ => scope.tree().separation(G, F).0.squared().sqrt() - 2.0 * radius,
    }
}

fn links(scope: &Scope, geometry: &ContactGeometry, members: [u32; 2]) -> [LinkId; 2] {
    members.map(|member| scope.link(geometry.members().frame(member)))
}

fn slip_on_plane(scope: &mut Scope, [F, G]: [LinkId; 2], normal: Vec3, radius: Expr) -> Vec<Expr> {
    let (tree, variables) = scope.kinematics();
    let slip = tree.velocity(G, F, variables) - tree.relative_spin(G, F, G).cross(normal * radius);
    (0..3).filter(|&i| normal[i].is_zero()).map(|i| slip[i]).collect()
}

fn slip_between_spheres(scope: &mut Scope, [F, G]: [LinkId; 2]) -> Vec<Expr> {
    let (tree, variables) = scope.kinematics();
    let (p_GF_A, A) = tree.separation(G, F);
    // Both materials at the point half-way between the centres.
    let spins = tree.relative_spin(A, F, A) + tree.relative_spin(A, G, A);
    let slip = tree.velocity(A, F, variables) - tree.velocity(A, G, variables) - spins.cross(p_GF_A) * Expr::from(0.5);
    axes_between_spheres(scope, [F, G]).1.map(|tangent| tangent.dot(slip)).into()
}

/// The normal, the tangents, and the link in whose axes they are.
fn axes_between_spheres(scope: &mut Scope, [F, G]: [LinkId; 2]) -> (Vec3, [Vec3; 2], LinkId) {
    let (tree, variables) = scope.kinematics();
    let (p_GF_A, A) = tree.separation(G, F);
    let in_plane = (0..3).find(|&i| variables.real(p_GF_A[i]).is_zero());
    let normal = p_GF_A / p_GF_A.squared().sqrt();
    (normal, tangents(normal, in_plane), A)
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

/// Slip that is always zero gets no row, so plane motion has one. Gives the normal force, then that along each slip.
fn add_pair(scope: &mut Scope, rows: &mut Rows, law: &Law, pair: Pair, [length, force]: [Unit; 2]) -> Vec<Expr> {
    let Pair { members, name, gap, source, speeds } = pair;
    let row = rows.position_row(scope.variables(), gap);
    let contact = rows.add_contact(Contact {
        name: name.clone(),
        row,
        gap: source,
        restitution: law.restitution,
        cable: false,
        law: law.pushing,
        place: law.place.clone(),
    });
    let mut forces = vec![multiplier(row)];
    if let Some(coefficient) = law.friction {
        for speed in speeds {
            if scope.real(speed).is_zero() {
                forces.push(Expr::ZERO);
            } else {
                forces.push(multiplier(rows.count()));
                rows.speed_row(scope.variables(), speed);
            }
        }
        let (slip, bound) = (row + 1..rows.count(), Bound::Coulomb { contact, coefficient });
        if !slip.is_empty() {
            rows.add_friction(Friction { name, rows: slip, bound, place: law.place.clone() }, None);
        }
    }
    for (_, channel) in scope.names().named_channels(law.id).into_iter().filter(|named| named.0 == members) {
        let friction = |i| (row + 1..rows.count()).nth(i).map_or(Expr::ZERO, multiplier);
        let (value, unit) = match channel {
            ContactChannel::Gap => (rows.equations()[row].value, length),
            ContactChannel::Force => (multiplier(row), force),
            ContactChannel::Friction => (Vec3(std::array::from_fn(friction)).norm(), force),
        };
        scope.names().define_channel(Channel::Contact(law.id, members, channel), value, unit);
    }
    rows.close_full_block();
    forces
}
