//! Finds where shapes touch: pure geometry, with no forces and no time. `docs/collision.md` explains the method.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! Throughout, `poses` is the output of `Kernel::Poses`, and `rates` is its derivative in time. The two pieces of a
//! pair are its `side`s, 0 and 1, and a normal points from side 1 to side 0.

mod bounds;
mod broad_phase;
mod feature;
mod find;
mod manifold;
mod margin;
mod members;
mod placement;
mod scalar;
mod shape;
mod sinking;
mod spokes;
mod touch;
mod vector;
mod world;

pub use crate::{
    broad_phase::BroadPhase,
    feature::Feature,
    find::Slack,
    manifold::Manifold,
    scalar::{Dual, Scalar},
    spokes::Spokes,
    touch::Touch,
    vector::{Pose, Vector},
    world::{Pieces, World},
};
