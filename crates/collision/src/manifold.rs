//! The features of two pieces that are frozen during a step, and the margins that say for how long they hold.

use dalembert_system::Diagnostic;

use crate::{
    feature::Feature,
    world::{Pieces, World},
};

/// What counts as nothing.
#[derive(Clone, Copy, Debug)]
pub struct Slack {
    /// A length that cannot be told from zero.
    pub length: f64,
    /// A relative speed that counts as none.
    pub speed: f64,
}

/// The features of two pieces, for the exact method.
#[derive(Clone, Debug)]
pub struct Manifold;

impl Manifold {
    /// `previous` is the last manifold of these pieces, if any.
    pub fn new(_: &World, _: Pieces, _: &[f64], _: &[f64], _: Slack, _: Option<&Self>) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    /// Each is a unilateral contact.
    pub fn features(&self) -> &[Feature] {
        &[Feature]
    }

    /// How many margins it has.
    pub fn margins(&self) -> usize {
        0
    }

    /// A length that is positive while the manifold holds.
    pub fn margin(&self, _: &World, _: usize, _: &[f64]) -> f64 {
        unreachable!("balls and half-spaces have no margins")
    }
}
