//! What a scene takes up, and where to look at it from.

use std::array::from_fn;

use super::{Item, Point};
use crate::geometry::{cross, dot, extremes, length, offset, unit};
use crate::{Glyph, Style};

pub(super) fn basis(axis: usize) -> Point {
    from_fn(|i| f64::from(i == axis))
}

/// A box with its edges along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub(super) fn size(&self) -> Point {
        offset(self.high, self.low, -1.0)
    }

    pub(super) fn longest(&self) -> f64 {
        self.size().into_iter().fold(0.0, f64::max)
    }

    pub(super) fn centre(&self) -> Point {
        offset(self.low, self.size(), 0.5)
    }

    pub(super) fn corners(&self) -> [Point; 8] {
        from_fn(|corner| from_fn(|i| if corner >> i & 1 == 0 { self.low[i] } else { self.high[i] }))
    }

    pub(super) fn shifted(&self, by: Point) -> Self {
        Self { low: offset(self.low, by, 1.0), high: offset(self.high, by, 1.0) }
    }

    pub(super) fn union(mut self, other: Self) -> Self {
        [other.low, other.high].into_iter().for_each(|corner| self.include(corner, 0.0));
        self
    }

    /// With a margin all round, and no side shorter than `least`; both are fractions of the longest side.
    pub(super) fn padded(&self, margin: f64, least: f64) -> Self {
        let (centre, size) = (self.centre(), self.size());
        let longest = if self.longest() > 1e-9 * length(centre).max(1e-280) { self.longest() } else { 1.0 };
        let longest = longest.max(1e-9 * length(centre));
        let half = size.map(|side| (side + 2.0 * margin * longest).max(least * longest) / 2.0);
        Self { low: offset(centre, half, -1.0), high: offset(centre, half, 1.0) }
    }

    fn include(&mut self, point: Point, radius: f64) {
        if length(point).is_finite() && radius.is_finite() {
            self.low = from_fn(|i| self.low[i].min(point[i] - radius));
            self.high = from_fn(|i| self.high[i].max(point[i] + radius));
        }
    }
}

/// What one pass over the items finds out.
pub(super) struct Survey {
    /// Around everything.
    pub bounds: Bounds,
    /// Around everything, with balls shrunk to their centres and round solids to their axes.
    centres: Bounds,
    /// For each axis, whether a view along it would misrepresent some direction.
    skewed: [bool; 3],
    /// For each axis, the height of the lowest wall that faces along it.
    floors: Point,
    /// Some of the points, to judge views by.
    samples: Vec<Point>,
    /// Some of the broad bars, from end to end, which a view should not foreshorten.
    bars: Vec<Point>,
}

impl Survey {
    pub(super) fn new(items: impl Iterator<Item = Item>) -> Self {
        let nothing = Bounds { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };
        let mut survey = Self {
            bounds: nothing,
            centres: nothing,
            skewed: [false; 3],
            floors: nothing.low,
            samples: Vec::new(),
            bars: Vec::new(),
        };
        items.for_each(|item| survey.add(&item));
        if survey.samples.is_empty() {
            survey.add_points(&[[0.0; 3]], 0.0);
        }
        survey
    }

    /// The bounds with a margin, but none under a floor that everything stands on, or sinks a little into.
    pub(super) fn room(&self, margin: f64, least: f64, vertical: usize) -> Bounds {
        let mut room = self.bounds.padded(margin, least);
        if self.floors[vertical] <= self.bounds.low[vertical] + 0.02 * self.bounds.longest() {
            room.low[vertical] = self.bounds.low[vertical] - 1e-3 * room.longest();
        }
        room
    }

    fn add(&mut self, item: &Item) {
        if let Item::Wall { at, normal } = item {
            self.floors = from_fn(|i| if normal[i] > 1.0 - 1e-9 { self.floors[i].min(at[i]) } else { self.floors[i] });
        }
        if let Item::Line { points, style: Style::Broad, .. } = item
            && let [from, to] = points[..]
            && self.bars.len() < 200
        {
            self.bars.extend(Some(offset(to, from, -1.0)).filter(|&along| length(along).is_finite()));
        }
        match item {
            Item::Line { points, .. } | Item::Path { points, .. } | Item::Face { corners: points, .. } => {
                self.add_points(points, 0.0)
            }
            Item::Spring { ends, .. } => self.add_points(ends, 0.0),
            Item::Ball { centre, radius, .. } => self.add_points(&[*centre], *radius),
            Item::Solid(solid) if solid.round => {
                solid.vertices().for_each(|vertex| self.bounds.include(vertex, 0.0));
                let heights = extremes(solid.surface.vertices.iter().map(|vertex| vertex[2])).unwrap_or_default();
                self.add_points(&heights.map(|z| solid.place([0.0, 0.0, z])), 0.0);
            }
            Item::Solid(solid) => self.add_points(&Vec::from_iter(solid.vertices()), 0.0),
            Item::Sign { at, along, glyph, .. } => {
                self.add_points(&[*at], 0.0);
                let is_skewed = |i: usize| match glyph {
                    Glyph::Pin | Glyph::Diamond => along[i].abs() < 1.0 - 1e-9,
                    Glyph::Block | Glyph::Sleeve => along[i].abs() > 1e-6,
                    glyph => *glyph == Glyph::Cross,
                };
                self.skewed = from_fn(|i| self.skewed[i] || is_skewed(i));
            }
            Item::Dot { at, .. } | Item::Label { at, .. } => self.add_points(&[*at], 0.0),
            Item::Arrow { at, along, .. } => {
                self.add_points(&[*at], 0.0);
                self.skewed = from_fn(|i| self.skewed[i] || (1e-6..1.0 - 1e-9).contains(&along[i].abs()));
            }
            Item::Cylinder { at, axes, colour } => {
                axes.iter().for_each(|&along| self.add(&Item::Arrow { at: *at, along, colour: *colour }));
            }
            Item::Wall { at, normal: along } | Item::Rail { at, along } => {
                self.add_points(&[*at], 0.0);
                self.skewed = from_fn(|i| self.skewed[i] || along[i].abs() > 1e-6);
            }
        }
    }

    fn add_points(&mut self, points: &[Point], radius: f64) {
        for &point in points {
            self.bounds.include(point, radius);
            self.centres.include(point, 0.0);
        }
        if self.samples.len() < 200 {
            let some = points.iter().step_by(points.len() / 20 + 1);
            self.samples.extend(some.filter(|&&point| length(point).is_finite()));
        }
    }
}

/// A parallel projection.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub right: Point,
    pub up: Point,
    /// Towards the viewer.
    pub out: Point,
    /// In a flat view, the axes that point right and up.
    pub plane: Option<[usize; 2]>,
    /// The axis that is drawn upright.
    pub vertical: usize,
    /// Along that axis, against gravity.
    pub zenith: Point,
}

impl Camera {
    /// Looks from the direction `from`, if that is given. Otherwise it looks straight at the plane that holds
    /// everything, if there is one, or else from above and aside.
    pub(super) fn choose(survey: &Survey, up: Option<Point>, from: Option<Point>) -> Self {
        let up = up.filter(|&up| length(up) > 0.0).unwrap_or([0.0; 3]);
        let vertical = (0..3).max_by(|&a, &b| up[a].abs().total_cmp(&up[b].abs())).unwrap_or(2);
        let zenith = offset([0.0; 3], basis(vertical), if up[vertical] < 0.0 { -1.0 } else { 1.0 });
        let planes =
            if up[2].abs() > 0.0 && vertical == 2 { [[0, 2], [1, 2], [0, 1]] } else { [[0, 1], [0, 2], [1, 2]] };
        let is_flat =
            |across: usize| !survey.skewed[across] && survey.centres.size()[across] <= 1e-6 * survey.bounds.longest();
        let mut flat = planes.into_iter().filter(|[x, y]| is_flat(3 - x - y)).map(|[x, y]| {
            let (right, up) = (basis(x), basis(y));
            Self { right, up, out: cross(right, up), plane: Some([x, y]), vertical: y, zenith: up }
        });
        if let Some(out) = from.map(unit).filter(|&out| length(out) > 0.5 && length(out).is_finite()) {
            let head_on = flat.find(|flat| dot(flat.out, out) > 1.0 - 1e-9);
            return head_on.unwrap_or_else(|| Self::looking_from(out, zenith, vertical));
        }
        flat.next().unwrap_or_else(|| {
            let views = [-58.0_f64, -32.0, 32.0, 58.0].map(|azimuth| {
                let ((sin, cos), (rise, run)) = (azimuth.to_radians().sin_cos(), 24.0_f64.to_radians().sin_cos());
                let level = offset(basis((vertical + 1) % 3).map(|x| x * cos), basis((vertical + 2) % 3), sin);
                Self::looking_from(offset(level.map(|x| x * run), zenith, rise), zenith, vertical)
            });
            let better =
                |best: Self, next: Self| if next.spread(survey) > 1.1 * best.spread(survey) { next } else { best };
            views[1..].iter().copied().fold(views[0], better)
        })
    }

    /// `out` is a unit vector. Seen from straight above or below, the next axis points to the right.
    fn looking_from(out: Point, zenith: Point, vertical: usize) -> Self {
        let across = cross(zenith, out);
        let right = if length(across) > 1e-9 { unit(across) } else { basis((vertical + 1) % 3) };
        Self { right, up: cross(out, right), out, plane: None, vertical, zenith }
    }

    /// How well this view keeps points apart and bars long; the root makes near pairs count most.
    fn spread(&self, survey: &Survey) -> f64 {
        let apart = |a: Point, b: Point| length(self.project(offset(a, b, -1.0))).sqrt();
        let spread: f64 = survey.samples.iter().flat_map(|&a| survey.samples.iter().map(move |&b| apart(a, b))).sum();
        let whole: f64 = survey.bars.iter().map(|&bar| dot(bar, bar)).sum();
        let seen: f64 = survey.bars.iter().map(|&bar| length(self.project(bar)).powi(2)).sum();
        if whole > 0.0 { spread * seen / whole } else { spread }
    }

    /// To the right and up, in metres.
    pub(super) fn project(&self, point: Point) -> [f64; 2] {
        [dot(point, self.right), dot(point, self.up)]
    }

    /// The width and height of a box as seen, in metres.
    pub(super) fn extent(&self, bounds: &Bounds) -> [f64; 2] {
        let seen = bounds.corners().map(|corner| self.project(offset(corner, bounds.low, -1.0)));
        [0, 1].map(|i| extremes(seen.map(|point| point[i])).map_or(1.0, |[low, high]| high - low))
    }
}
