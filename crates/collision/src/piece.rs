//! The parts that shapes are cut into.

use crate::vector::Vector;

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub centre: Vector,
    pub radius: f64,
    pub half_space: Option<Vector>,
    pub plane: Option<Vector>,
}
