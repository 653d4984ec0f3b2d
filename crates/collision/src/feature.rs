//! Names for the places where two pieces can touch.

/// A pair of features, one of each piece.
#[derive(Clone, Copy, Debug)]
pub struct Feature;

impl Feature {
    /// Names it among the features of its two pieces.
    pub fn key(&self) -> u64 {
        0
    }
}
