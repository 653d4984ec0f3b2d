//! A model's colliding shapes, cut into pieces, and the questions that can be asked of them.

use std::{ops::Range, sync::Arc};

use dalembert_system::{Diagnostic, Form, Geometry, Pair, System};

use crate::{
    bounds::{Bounds, Tree},
    feature::Feature,
    piece::Piece,
    scalar::Scalar,
    touch::{Touch, touch},
    vector::{Pose, Vector},
};

/// Two pieces that a set pairs, in the order of their members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pieces([u32; 2]);

/// The shapes of a model's run-time contacts, for given values of its constants.
pub struct World {
    system: Arc<System>,
    sets: Vec<Set>,
    /// Each with its set and its member.
    pieces: Vec<(Piece, usize, usize)>,
}

pub(crate) struct Set {
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    pub collider: usize,
    pub pieces: Range<usize>,
    /// Over its pieces, in its collider's axes. A half-space's is empty.
    pub tree: Tree,
    /// Of its largest piece.
    pub size: f64,
    /// The normal, if it is one.
    pub half_space: Option<Vector>,
    /// The normal of its shapes, if they are plane.
    pub plane: Option<Vector>,
}

impl World {
    /// Refuses any pair whose kinds are not supported.
    pub fn new(system: &Arc<System>, constants: &[f64]) -> Result<Self, Vec<Diagnostic>> {
        let collisions = &system.description.collisions;
        let (mut sets, mut pieces) = (Vec::new(), Vec::new());
        for (index, set) in collisions.sets.iter().enumerate() {
            let mut members = Vec::new();
            for (rank, member) in set.members.iter().enumerate() {
                let start = pieces.len();
                let point = Piece { centre: Vector::ZERO, radius: 0.0, half_space: None, plane: None };
                let mut add = |piece: Piece| pieces.push((piece, index, rank));
                match member.form {
                    Form::Ball(radius) => add(Piece { radius: constants[radius], ..point }),
                    Form::Plane(normal) => add(Piece { half_space: Some(Vector(normal).unit()), ..point }),
                    Form::Shapes => {
                        for shape in collisions.colliders[member.collider].shapes.iter().map(|it| &it.shape) {
                            let (Geometry::Ball { radius }, false) = (&shape.geometry, shape.hollow) else {
                                let error = Diagnostic::error(format!("{} cannot collide", shape.subject));
                                return Err(vec![error.at(&shape.place).remedy("use a sphere or a circle")]);
                            };
                            let vector = |slots: [usize; 3]| Vector(slots.map(|slot| constants[slot]));
                            let (centre, plane) = (vector(shape.origin), shape.plane.then(|| vector(shape.axes[2])));
                            add(Piece { centre, radius: constants[*radius], half_space: None, plane });
                        }
                    }
                }
                let (range, mut tree) = (start..pieces.len(), Tree::default());
                let mut items: Vec<_> = range.clone().filter(|&it| pieces[it].0.half_space.is_none()).collect();
                tree.rebuild(&mut items, &|it| Bounds::around([pieces[it].0.centre], pieces[it].0.radius));
                let own = || pieces[start..].iter().map(|it| &it.0);
                members.push(Member {
                    collider: member.collider,
                    pieces: range,
                    tree,
                    size: own().map(|piece| piece.radius).fold(0.0, f64::max),
                    half_space: own().find_map(|piece| piece.half_space),
                    plane: own().find_map(|piece| piece.plane),
                });
            }
            sets.push(Set { members });
        }
        Ok(Self { system: system.clone(), sets, pieces })
    }

    pub(crate) fn sets(&self) -> &[Set] {
        &self.sets
    }

    pub(crate) fn are_paired(&self, set: usize, [a, b]: [usize; 2]) -> bool {
        let collisions = &self.system.description.collisions;
        let set = &collisions.sets[set];
        let colliders = [a, b].map(|member| set.members[member].collider);
        let [one, two] = colliders.map(|collider| &collisions.colliders[collider]);
        let are_neighbours = || one.rigid_body == two.rigid_body || one.joined.binary_search(&two.rigid_body).is_ok();
        a.min(b) < set.split
            && (set.among_first || a.max(b) >= set.split)
            && colliders[0] != colliders[1]
            && !(set.spares_neighbours && are_neighbours())
    }

    pub(crate) fn pieces(&self, a: usize, b: usize) -> Option<Pieces> {
        Some(Pieces([a.min(b) as u32, a.max(b) as u32]))
    }

    fn both(&self, pieces: Pieces) -> [&Piece; 2] {
        pieces.0.map(|piece| &self.pieces[piece as usize].0)
    }

    /// The members that they are parts of.
    pub fn pair(&self, pieces: Pieces) -> Pair {
        let [a, b] = pieces.0.map(|piece| &self.pieces[piece as usize]);
        Pair { set: a.1, members: [a.2, b.2] }
    }

    /// In the order of the pair's members.
    pub fn colliders(&self, pieces: Pieces) -> [usize; 2] {
        let pair = self.pair(pieces);
        pair.members.map(|member| self.sets[pair.set].members[member].collider)
    }

    /// A length of the smaller one; 0 only for a bare point on a plane.
    pub fn size(&self, pieces: Pieces) -> f64 {
        let [a, b] = self.both(pieces).map(|piece| piece.radius);
        if a > 0.0 && b > 0.0 { a.min(b) } else { a.max(b) }
    }

    /// How far from their colliders' origins they extend.
    pub fn reach(&self, pieces: Pieces) -> f64 {
        let [a, b] = self.both(pieces).map(|piece| piece.centre.length() + piece.radius);
        a.max(b)
    }

    /// Whether they are plane shapes.
    pub fn is_plane(&self, pieces: Pieces) -> bool {
        self.both(pieces).iter().any(|piece| piece.plane.is_some())
    }

    /// The pair's distance, negative in overlap.
    pub fn distance<T: Scalar>(&self, pair: Pair, poses: [Pose<T>; 2]) -> T {
        let [one, two] = pair.members.map(|member| self.sets[pair.set].members[member].pieces.clone());
        let all = one.flat_map(|a| two.clone().filter_map(move |b| self.pieces(a, b)));
        let gaps = all.map(|pieces| touch(self.both(pieces), poses).gap);
        gaps.min_by(|a, b| a.value().total_cmp(&b.value())).unwrap_or(T::of(f64::INFINITY))
    }

    /// The same for two pieces.
    pub fn separation(&self, pieces: Pieces, poses: &[f64]) -> f64 {
        touch(self.both(pieces), self.colliders(pieces).map(|collider| Pose::of(poses, collider))).gap
    }

    /// For time-stepping: adds every contact point whose gap is below `within`.
    pub fn points(
        &self,
        pieces: Pieces,
        poses: &[f64],
        within: f64,
        points: &mut Vec<(Feature, Touch<f64>)>,
    ) -> Result<(), Diagnostic> {
        let touch = touch(self.both(pieces), self.colliders(pieces).map(|collider| Pose::of(poses, collider)));
        points.extend((touch.gap < within).then_some((Feature, touch)));
        Ok(())
    }

    /// The gap, normal and point of two features.
    pub fn touch<T: Scalar>(&self, pieces: Pieces, _: &Feature, poses: [Pose<T>; 2]) -> Touch<T> {
        touch(self.both(pieces), poses)
    }
}
