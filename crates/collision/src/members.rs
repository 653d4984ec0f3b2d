//! The members of a model's sets, each cut into pieces.

use std::{ops::Range, sync::Arc};

use dalembert_system::{Collisions, ContactSet, Diagnostic, Form, System};

use crate::{
    bounds::Tree,
    shape::{self, Kind, Piece},
    vector::Vector,
};

pub(crate) struct Member {
    pub collider: usize,
    pub pieces: Range<usize>,
    /// Over its pieces, in its collider's axes. A half-space's is empty.
    pub tree: Tree,
    /// Of its largest shape.
    pub size: f64,
    /// Its normal, if it is a half-space.
    pub half_space: Option<Vector>,
    /// The normal of its shapes, if they are plane.
    pub plane: Option<Vector>,
}

/// A piece, and what it is a piece of.
pub(crate) struct Entry {
    pub piece: Piece,
    pub set: usize,
    pub member: usize,
    pub collider: usize,
    /// Whether it is the first of its shape.
    pub is_first: bool,
}

/// The members of each set, and all their pieces in that order.
pub(crate) fn cut(system: &Arc<System>, constants: &[f64]) -> Result<(Vec<Vec<Member>>, Vec<Entry>), Vec<Diagnostic>> {
    let (collisions, constants) = (&system.description.collisions, Arc::<[f64]>::from(constants));
    let (mut sets, mut entries, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (index, set) in collisions.sets.iter().enumerate() {
        let shapes = |collider: usize| &collisions.colliders[collider].shapes;
        let has_profile = set.members.iter().any(|it| shapes(it.collider).iter().any(|shape| shape.curve.is_some()));
        let mut members = Vec::new();
        for (rank, member) in set.members.iter().enumerate() {
            let (start, collider) = (entries.len(), member.collider);
            let cuts = match member.form {
                Form::Ball(radius) => vec![shape::ball(constants[radius], &member.name, &set.place).map(|it| vec![it])],
                Form::Plane(normal) => {
                    vec![Ok(vec![shape::half_space(Vector(normal).unit(), &member.name, &set.place)])]
                }
                Form::Shapes => {
                    shapes(collider).iter().map(|it| shape::cut(it, system, &constants, has_profile)).collect()
                }
            };
            for cut in cuts {
                let entry = |(at, piece)| Entry { piece, set: index, member: rank, collider, is_first: at == 0 };
                match cut {
                    Ok(pieces) => entries.extend(pieces.into_iter().enumerate().map(entry)),
                    Err(error) if !errors.contains(&error) => errors.push(error),
                    Err(_) => {}
                }
            }
            members.push(gather(collider, start, &entries));
        }
        errors.extend(unsupported(collisions, set, &members, &entries));
        sets.push(members);
    }
    if errors.is_empty() { Ok((sets, entries)) } else { Err(errors) }
}

fn gather(collider: usize, start: usize, entries: &[Entry]) -> Member {
    let own = || entries[start..].iter().map(|entry| &entry.piece);
    let half_space = own().find(|piece| matches!(piece.kind, Kind::HalfSpace)).map(|piece| piece.core.faces[0].normal);
    let (pieces, mut tree) = (start..entries.len(), Tree::default());
    if half_space.is_none() {
        tree.rebuild(&mut pieces.clone().collect::<Vec<_>>(), &|piece| entries[piece].piece.bounds);
    }
    let size = own().map(|piece| piece.body.size).fold(0.0, f64::max);
    Member { collider, pieces, tree, size, half_space, plane: own().find_map(|piece| piece.body.plane) }
}

/// Whether a set pairs two of its members.
#[inline]
pub(crate) fn are_paired(collisions: &Collisions, set: &ContactSet, [a, b]: [usize; 2]) -> bool {
    let colliders = [a, b].map(|member| set.members[member].collider);
    let [one, two] = colliders.map(|collider| &collisions.colliders[collider]);
    let are_neighbours = || one.rigid_body == two.rigid_body || one.joined.binary_search(&two.rigid_body).is_ok();
    a.min(b) < set.split
        && (set.among_first || a.max(b) >= set.split)
        && colliders[0] != colliders[1]
        && !(set.spares_neighbours && are_neighbours())
}

/// The first pair of a set that cannot collide, wherever the two are.
fn unsupported(collisions: &Collisions, set: &ContactSet, members: &[Member], entries: &[Entry]) -> Option<Diagnostic> {
    let shapes = || {
        let all = members.iter().flat_map(|member| &entries[member.pieces.clone()]);
        all.filter(|entry| entry.is_first && set.members[entry.member].form == Form::Shapes)
    };
    let pair = |first: fn(&Piece) -> bool, second: fn(&Piece) -> bool| {
        let seconds: Vec<_> = shapes().filter(|entry| second(&entry.piece)).collect();
        let pairs =
            shapes().filter(|entry| first(&entry.piece)).flat_map(|one| seconds.iter().map(move |&two| [one, two]));
        pairs.into_iter().find(|[one, two]| are_paired(collisions, set, [one.member, two.member]))
    };
    if let Some([one, two]) = pair(|piece| piece.body.plane.is_some(), |piece| piece.body.plane.is_none()) {
        let cause = "cannot collide: the first is a plane shape, and the second is one in space";
        return Some(one.piece.refuse(&two.piece, cause, "give both plane shapes, or both shapes in space"));
    }
    let has_straights = |piece: &Piece| piece.curve.as_ref().is_some_and(|curve| curve.has_straights());
    let is_straight_profile =
        |piece: &Piece| piece.is_profile() && piece.curve.as_ref().is_some_and(|it| it.has_straights());
    let [one, two] = pair(is_straight_profile, has_straights)?;
    let cause = "cannot collide, because both are curves with straight stretches, which could lie flat on each other";
    Some(one.piece.refuse(&two.piece, cause, "write one of them as a `polygon`"))
}
