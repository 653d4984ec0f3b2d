//! The pieces that are near each other, kept for as long as the colliders stay in the room that was searched.

use std::sync::Arc;

use dalembert_collision::{BroadPhase, Pieces, World};
use dalembert_system::Pair;

use crate::linear::refill;

/// The search takes in this many times the swings that are asked for.
const ROOM: f64 = 4.0;

/// Two pieces, with what the world says of them.
#[derive(Clone, Copy)]
pub(super) struct Neighbours {
    pub(super) pieces: Pieces,
    pub(super) pair: Pair,
    pub(super) colliders: [usize; 2],
    pub(super) size: f64,
    pub(super) reach: f64,
}

#[derive(Clone, Default)]
pub(super) struct Neighbourhood {
    broad_phase: BroadPhase,
    /// Of the last search, and how many calls it has served.
    world: Option<Arc<World>>,
    poses: Vec<f64>,
    swings: Vec<f64>,
    age: u32,
    pieces: Vec<Pieces>,
    neighbours: Vec<Neighbours>,
}

/// A search serves this many calls at most, since bodies that have slowed down need less room.
const LIFE: u32 = 32;

impl Neighbourhood {
    /// At least those that [`BroadPhase::near`] gives, for a `margin` that is always the same.
    pub(super) fn near(&mut self, world: &Arc<World>, poses: &[f64], swings: &[f64], margin: f64) -> &[Neighbours] {
        let (asked, searched) = (poses.iter().zip(swings), self.poses.iter().zip(&self.swings));
        let holds = self.age < LIFE
            && self.world.as_ref().is_some_and(|last| Arc::ptr_eq(last, world))
            && asked.zip(searched).all(|((pose, swing), (middle, room))| (pose - middle).abs() + swing <= *room);
        if !holds {
            (self.world, self.age) = (Some(world.clone()), 0);
            refill(&mut self.poses, poses.iter().copied());
            refill(&mut self.swings, swings.iter().map(|swing| ROOM * swing));
            self.broad_phase.near(world, poses, &self.swings, margin, &mut self.pieces);
            let described = self.pieces.iter().map(|&pieces| Neighbours {
                pieces,
                pair: world.pair(pieces),
                colliders: world.colliders(pieces),
                size: world.size(pieces),
                reach: world.reach(pieces),
            });
            refill(&mut self.neighbours, described);
        }
        self.age += 1;
        &self.neighbours
    }
}
