//! The features of two pieces that are frozen during a step, and the margins that say for how long they hold.

use dalembert_system::Diagnostic;
use smallvec::SmallVec;

use crate::{
    feature::Feature,
    find::{Memory, Motion, Purpose, Search, Slack, admit, find},
    margin::Margin,
    spokes::Spokes,
    vector::Pose,
    world::{Pieces, World},
};

/// The features of two pieces, for the exact method.
///
/// 1. While all its margins and all its features' gaps are at or above zero, the pieces overlap by no more than a few
///    [`Slack::length`].
/// 2. A feature whose gap is zero, while the margins hold, is a true contact.
/// 3. Made anew where a margin has just reached zero, it has the features that are now about to touch.
/// 4. It is made anew a bounded number of times in a bounded motion.
#[derive(Clone, Debug)]
pub struct Manifold {
    pieces: Pieces,
    features: SmallVec<[Feature; 2]>,
    margins: Vec<Margin>,
    memory: Memory,
}

impl Manifold {
    /// `previous` is the last manifold of these pieces, if any, so that ties are resolved as before. An error says
    /// that the pieces touch in a way that is not supported.
    pub fn new(
        world: &World,
        pieces: Pieces,
        poses: &[f64],
        rates: &[f64],
        slack: Slack,
        previous: Option<&Self>,
    ) -> Result<Self, Diagnostic> {
        let motion = Motion {
            rates: world.colliders(pieces).map(|collider| Pose::of(rates, collider)),
            slack,
            spins: world.spins(pieces),
        };
        let mut search = Search::new(world.placement(pieces, poses), Purpose::Exact(&motion));
        search.previous = previous.map(|manifold| manifold.memory).unwrap_or_default();
        find(&mut search)?;
        admit(&mut search, previous.map_or(&[], Self::features));
        Ok(Self { pieces, margins: search.margins(), memory: search.memory, features: search.features })
    }

    /// As the `previous` of a new one, the copy hands on these spokes.
    pub fn with_spokes(&self, spokes: Spokes) -> Self {
        Self { memory: Memory { spokes, ..self.memory }, ..self.clone() }
    }

    /// Each is a unilateral contact.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// How many margins it has.
    pub fn margins(&self) -> usize {
        self.margins.len()
    }

    /// A length that is smooth in the poses, at least half the slack at those that it was made at, and positive while
    /// the manifold holds.
    pub fn margin(&self, world: &World, index: usize, poses: &[f64]) -> f64 {
        self.margins[index].value(&world.placement(self.pieces, poses))
    }
}
