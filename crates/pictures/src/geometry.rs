//! Points, rectangles and clipping.

use std::array::from_fn;

/// A position on a picture, from its top left corner.
pub(crate) type Pixel = [f64; 2];

/// `a + b·scale`.
pub(crate) fn offset<const N: usize>(a: [f64; N], b: [f64; N], scale: f64) -> [f64; N] {
    from_fn(|i| a[i] + b[i] * scale)
}

pub(crate) fn between<const N: usize>(from: [f64; N], to: [f64; N]) -> [f64; N] {
    offset(to, from, -1.0)
}

pub(crate) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|i| a[i] * b[i]).sum()
}

pub(crate) fn length<const N: usize>(a: [f64; N]) -> f64 {
    dot(a, a).sqrt()
}

pub(crate) fn unit<const N: usize>(a: [f64; N]) -> [f64; N] {
    let length = length(a);
    a.map(|part| part / length)
}

pub(crate) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

pub(crate) fn distance_to_segment<const N: usize>(point: [f64; N], from: [f64; N], to: [f64; N]) -> f64 {
    let (along, to_point) = (between(from, to), between(from, point));
    let squared = dot(along, along);
    let fraction = if squared > 0.0 { (dot(to_point, along) / squared).clamp(0.0, 1.0) } else { 0.0 };
    length(offset(to_point, along, -fraction))
}

/// The part of a convex polygon where a linear function is not negative.
pub(crate) fn cut<const N: usize>(corners: &[[f64; N]], height: impl Fn([f64; N]) -> f64) -> Vec<[f64; N]> {
    let mut kept = Vec::new();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (at_a, at_b) = (height(a), height(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if at_a * at_b < 0.0 {
            kept.push(offset(a, between(a, b), at_a / (at_a - at_b)));
        }
    }
    kept
}

/// The least and the greatest of the finite values.
pub(crate) fn extremes(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub(crate) fn new(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { left, top, right, bottom }
    }

    pub(crate) fn around([x, y]: Pixel, width: f64, height: f64) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0)
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(self) -> Pixel {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    pub(crate) fn corners(self) -> [Pixel; 4] {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self::new(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom))
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let common = self.meet(other);
        common.width() > 0.0 && common.height() > 0.0
    }

    pub(crate) fn contains(self, [x, y]: Pixel) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub(crate) fn nearest(self, [x, y]: Pixel) -> Pixel {
        [x.max(self.left).min(self.right), y.max(self.top).min(self.bottom)]
    }

    pub(crate) fn cut_polygon(self, corners: &[Pixel]) -> Vec<Pixel> {
        let corners = cut(&cut(corners, |[x, _]| x - self.left), |[x, _]| self.right - 1.0 - x);
        cut(&cut(&corners, |[_, y]| y - self.top), |[_, y]| self.bottom - 1.0 - y)
    }

    /// The part of a segment that is inside; none if an end is not finite.
    pub(crate) fn cut_segment(self, from: Pixel, to: Pixel) -> Option<[Pixel; 2]> {
        if self.contains(from) && self.contains(to) {
            return Some([from, to]);
        }
        let along = between(from, to);
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for (i, low, high) in [(0, self.left, self.right), (1, self.top, self.bottom)] {
            let (a, b) = ((low - from[i]) / along[i], (high - from[i]) / along[i]);
            (first, last) = (first.max(a.min(b)), last.min(a.max(b)));
        }
        let visible = length(along).is_finite() && first <= last;
        visible.then(|| [first, last].map(|fraction| self.nearest(offset(from, along, fraction))))
    }
}
