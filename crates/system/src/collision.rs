//! Contacts whose points are found at run time. What is derived for them grows with the bodies, not with the pairs.

use serde::{Deserialize, Serialize};

use crate::{ContactLaw, Place, Shape, Slot};

/// The outputs of [`Kernel::Poses`](crate::Kernel::Poses) for one collider.
pub const POSE: usize = 12;

/// The outputs of [`Kernel::Profile`](crate::Kernel::Profile).
pub const PROFILE: usize = 10;

/// All that a model's run-time contacts need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Collisions {
    /// The frames that take part.
    pub colliders: Vec<Collider>,
    /// One for each entry of `contacts`.
    pub sets: Vec<ContactSet>,
    /// What each of the inputs in [`Layout::channel_range`](crate::Layout::channel_range) holds.
    pub channels: Vec<PairChannel>,
}

impl Collisions {
    /// Whether the model has no such contact.
    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Whether a pair never collides, because its two are fixed to each other, or are shapes that one joint joins.
    pub fn spares(&self, pair: Pair) -> bool {
        let set = &self.sets[pair.set];
        let members = pair.members.map(|member| &set.members[member]);
        let [a, b] = members.map(|member| &self.colliders[member.collider]);
        let joins = |a: &Collider, b: &Collider| a.joined.binary_search(&b.rigid_body).is_ok();
        let has_plane = members.iter().any(|member| matches!(member.form, Form::Plane(_)));
        set.spares_neighbours && (a.rigid_body == b.rigid_body || !has_plane && joins(a, b) && joins(b, a))
    }
}

/// A frame that carries something which can touch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    /// The rows whose speeds are its origin's velocity and then its spin, in the world's axes; none for one that is
    /// always zero. The runtime sets their forces to the contacts' resultant about that origin.
    pub twist: [Option<usize>; 6],
    /// Colliders that are fixed to each other share this number.
    pub rigid_body: usize,
    /// The rigid bodies that one joint joins to its own, so that their shapes may overlap; ascending. Of all that is
    /// fixed in the world, only the base that the joint names lists the other side. See [`Collisions::spares`].
    pub joined: Vec<usize>,
    /// Its shapes, if a set uses them.
    pub shapes: Vec<CollidingShape>,
}

/// One shape of a [`Collider`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CollidingShape {
    /// A mesh is given as the hull of its vertices.
    pub shape: Shape,
    /// For a profile, the index of its [kernel](crate::Kernel::Profile).
    pub curve: Option<usize>,
}

/// The pairs of one entry of `contacts`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactSet {
    /// The entry's name.
    pub name: String,
    /// What touches. Each of the first `split` is paired with each of the rest.
    pub members: Vec<Member>,
    /// How many come first.
    pub split: usize,
    /// Whether every two of the first are paired too.
    pub among_first: bool,
    /// Whether it leaves out pairs that are fixed to each other, or joined.
    pub spares_neighbours: bool,
    /// From 0 to 1.
    pub restitution: Slot,
    /// μ, which a run may set to zero.
    pub friction: Option<Slot>,
    /// How its points push.
    pub law: ContactLaw,
    /// Where it is declared.
    pub place: Place,
}

impl ContactSet {
    /// How many pairs it has, those that it spares included.
    pub fn pair_count(&self) -> usize {
        let among = if self.among_first { self.split * self.split.saturating_sub(1) / 2 } else { 0 };
        among + self.split * (self.members.len() - self.split)
    }
}

/// One side of the pairs of a [`ContactSet`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// What a pair's name calls it.
    pub name: String,
    /// Its frame.
    pub collider: usize,
    /// What of that frame touches.
    pub form: Form,
}

/// What of a frame touches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// The union of its shapes.
    Shapes,
    /// A ball of this radius about its origin, which may be 0. Against plane shapes it is a circle.
    Ball(Slot),
    /// A half-space through its origin. This normal, in its axes, points to the free side.
    Plane([f64; 3]),
}

/// Two members of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pair {
    /// Which set.
    pub set: usize,
    /// Ascending.
    pub members: [usize; 2],
}

impl Pair {
    /// As in `events.csv`.
    pub fn name(self, collisions: &Collisions) -> String {
        let set = &collisions.sets[self.set];
        let [first, second] = self.members.map(|member| &set.members[member].name);
        format!("{}.{first}.{second}", set.name)
    }
}

/// A value of a pair that an expression names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairChannel {
    /// Which pair.
    pub pair: Pair,
    /// Which value.
    pub quantity: PairQuantity,
}

/// The values of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PairQuantity {
    /// The distance between the two, negative in overlap.
    Gap,
    /// The sum of its points' normal forces.
    Force,
    /// The size of the sum of its points' friction forces.
    Friction,
}
