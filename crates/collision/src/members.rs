//! The members of a model's sets, each cut into pieces.

use std::{ops::Range, sync::Arc};

use dalembert_system::{Collisions, Diagnostic, Form, Pair, System};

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
type Cut = (Vec<Vec<Member>>, Vec<Entry>);

pub(crate) fn cut(system: &Arc<System>, constants: &[f64]) -> Result<Cut, Vec<Diagnostic>> {
    let (collisions, constants) = (&system.description.collisions, Arc::<[f64]>::from(constants));
    let (mut sets, mut entries, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for (index, set) in collisions.sets.iter().enumerate() {
        let shapes = |collider: usize| &collisions.colliders[collider].shapes;
        let has_profile = set.members.iter().any(|it| shapes(it.collider).iter().any(|shape| shape.curve.is_some()));
        let (first, mut members) = (entries.len(), Vec::new());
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
            entries[start..].iter_mut().for_each(|entry| entry.piece.is_compliant = set.law.compliance.is_some());
            members.push(gather(collider, start, &entries));
        }
        errors.extend(unsupported(collisions, &entries[first..]));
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
pub(crate) fn are_paired(collisions: &Collisions, index: usize, [a, b]: [usize; 2]) -> bool {
    let (set, members) = (&collisions.sets[index], [a.min(b), a.max(b)]);
    members[0] < set.split
        && (set.among_first || members[1] >= set.split)
        && set.members[a].collider != set.members[b].collider
        && !collisions.spares(Pair { set: index, members })
}

/// The first pair of curves in a set that cannot collide, wherever the two are.
fn unsupported(collisions: &Collisions, entries: &[Entry]) -> Option<Diagnostic> {
    let has_straights = |entry: &&Entry| entry.piece.curve.as_ref().is_some_and(|curve| curve.has_straights());
    let curves: Vec<_> = entries.iter().filter(has_straights).collect();
    let profiles = curves.iter().filter(|entry| entry.piece.is_profile());
    let mut pairs = profiles.flat_map(|one| curves.iter().map(move |two| [one, two]));
    let [one, two] = pairs.find(|[one, two]| are_paired(collisions, one.set, [one.member, two.member]))?;
    let cause = "cannot collide, because both are curves with straight stretches, which could lie flat on each other";
    Some(one.piece.refuse(&two.piece, cause, "write one of them as a `polygon`"))
}
