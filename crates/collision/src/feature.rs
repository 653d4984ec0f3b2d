//! Names for the places where two pieces can touch.

/// A part of one piece's surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    Vertex(usize),
    /// Also the curved side of a capsule or a cylinder.
    Edge(usize),
    /// Also a cylinder's cap, a half-space, or the edge of a plane shape.
    Face(usize),
    /// The point of a cylinder's rim that is nearest to the other piece; and which of several such points. Against a
    /// face, the others lie by eighths of a turn from the first.
    Rim(usize, u8),
    /// A point that is fixed on a rim, at the angle in the seed; and which of them.
    Spoke(usize, u8),
    Ellipsoid,
    /// The nearest point of the stretch of a curve that starts at this sample.
    Curve(usize),
    /// A point that is fixed on a curve, by this sample, at the variable in the seed.
    Knot(usize),
    /// The one point of its surface that stands for the whole shape.
    Probe,
}

impl Element {
    fn key(self) -> u64 {
        let (kind, index) = match self {
            Self::Vertex(index) => (0, index),
            Self::Edge(index) => (1, index),
            Self::Face(index) => (2, index),
            Self::Rim(rim, which) => (3, 2 * usize::from(which) + rim),
            Self::Spoke(rim, which) => (4, 2 * usize::from(which) + rim),
            Self::Ellipsoid => (5, 0),
            Self::Curve(index) => (6, index),
            Self::Knot(index) => (7, index),
            Self::Probe => (8, 0),
        };
        (index as u64) << 4 | kind
    }
}

/// A pair of features, one of each piece.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub(crate) elements: [Element; 2],
    /// For each side, the angle on its rim or the variable of its curve. But a curve against a vertex or a face has
    /// the two ends of its stretch, and a rim against a face has, on the face's side, the bearing of its axis.
    pub(crate) seeds: [f64; 2],
    /// Where two lines cross, the normal is this times the first's tangent × the second's; with 0 it lies along the
    /// offset between them. For a rim against a face, 0 means that there is no bearing.
    pub(crate) sign: i8,
    /// The side that is hollow, and is touched from within.
    pub(crate) container: Option<u8>,
}

impl Feature {
    /// `own` is the element of `side`.
    #[inline]
    pub(crate) fn new(side: usize, own: Element, other: Element) -> Self {
        let elements = if side == 0 { [own, other] } else { [other, own] };
        Self { elements, seeds: [0.0; 2], sign: 0, container: None }
    }

    pub(crate) fn seeded(mut self, side: usize, seed: f64) -> Self {
        self.seeds[side] = seed;
        self
    }

    pub(crate) fn within(self, container: Option<usize>) -> Self {
        Self { container: container.map(|side| side as u8), ..self }
    }

    #[inline]
    pub(crate) fn is_container(&self, side: usize) -> bool {
        self.container == Some(side as u8)
    }

    /// Names it among the features of its two pieces.
    pub fn key(&self) -> u64 {
        self.elements[0].key() << 32 | self.elements[1].key() << 1 | u64::from(self.container.is_some())
    }
}
