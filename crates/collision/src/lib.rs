//! Finds where shapes touch: pure geometry, with no forces and no time. `docs/collision.md` explains the method.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! Throughout, `poses` is the output of `Kernel::Poses`, and `rates` is its derivative in time.

mod bounds;
mod broad_phase;
mod feature;
mod manifold;
mod piece;
mod scalar;
mod touch;
mod vector;
mod world;

pub use crate::{
    broad_phase::BroadPhase,
    feature::Feature,
    manifold::{Manifold, Slack},
    scalar::{Dual, Scalar},
    touch::Touch,
    vector::{Pose, Vector},
    world::{Pieces, World},
};
