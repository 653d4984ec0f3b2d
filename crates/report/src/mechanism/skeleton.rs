//! The bars that stand for a link: the convex hull of its joints, and a bar from that to each other point on it.

use dalembert_pictures::{Colour, Item, Point, Style};
use dalembert_system::convex_hull;

use super::pose::{between, cross, distance, dot, offset, unit};
use super::shapes::{self, Figure};

/// A point is joined to one of the first so many bars, so that the cost stays linear.
const SEARCHED: usize = 256;
/// Points that are within this share of a link's size of a line or a plane are drawn as on it.
const NEAR: f64 = 1e-3;

/// In the link's axes.
pub(super) struct Skeleton<'a> {
    pub items: Vec<Item>,
    bars: Vec<[Point; 2]>,
    /// The planes around the hull, each a point and a unit normal that points out; none if it is only a line.
    walls: Vec<(Point, Point)>,
    size: f64,
    shapes: &'a [&'a Figure],
    colour: Colour,
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(joints: &[Point], others: &[Point], shapes: &'a [&'a Figure], colour: Colour) -> Self {
        let mut skeleton = Self { items: Vec::new(), bars: Vec::new(), walls: Vec::new(), size: 0.0, shapes, colour };
        let Some(&first) = joints.first().or(others.first()) else { return skeleton };
        skeleton.size = joints.iter().chain(others).map(|&point| distance(first, point)).fold(0.0, f64::max);
        skeleton.enclose(if joints.is_empty() { &others[..1] } else { joints });
        // The farthest go first, so that those on the way need no bars of their own.
        let mut others = others.to_vec();
        others.sort_by(|a, b| distance(first, *b).total_cmp(&distance(first, *a)));
        others.into_iter().for_each(|point| skeleton.join(point));
        skeleton
    }

    fn enclose(&mut self, points: &[Point]) {
        let farthest = |away: &dyn Fn(Point) -> f64| {
            points.iter().copied().max_by(|a, b| away(*a).total_cmp(&away(*b))).unwrap_or(points[0])
        };
        let a = farthest(&|point| distance(points[0], point));
        let b = farthest(&|point| distance(a, point));
        let aside = |point: Point| distance(point, nearest([a, b], point));
        let c = farthest(&aside);
        if aside(c) <= NEAR * self.size {
            return self.bar([a, b]);
        }
        let normal = unit(cross(between(a, b), between(a, c)));
        let is_flat = points.iter().all(|&point| dot(normal, between(a, point)).abs() <= NEAR * self.size);
        if let Some(faces) = (!is_flat).then(|| convex_hull(points)).flatten() {
            for [a, b, c] in faces.iter().map(|face| face.map(|index| points[index])) {
                self.walls.push((a, unit(cross(between(a, b), between(a, c)))));
                self.bars.extend([[a, b], [b, c], [c, a]]);
            }
            return self.items.push(shapes::hull(points.to_vec(), faces, self.colour));
        }
        let corners = outline(points, between(a, b), normal);
        self.walls.extend([(a, normal), (a, normal.map(|part| -part))]);
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.walls.push((from, unit(cross(between(from, to), normal))));
            self.bar([from, to]);
        }
        if self.shapes.is_empty() {
            self.items.push(Item::Face { corners, colour: self.colour });
        }
    }

    fn join(&mut self, point: Point) {
        let is_within = |&(at, normal): &(Point, Point)| dot(normal, between(at, point)) <= NEAR * self.size;
        if !self.walls.is_empty() && self.walls.iter().take(SEARCHED).all(is_within) {
            return;
        }
        let feet = self.bars.iter().take(SEARCHED).map(|&bar| nearest(bar, point));
        let foot = feet.min_by(|a, b| distance(*a, point).total_cmp(&distance(*b, point)));
        foot.filter(|&foot| distance(foot, point) > NEAR * self.size)
            .into_iter()
            .for_each(|foot| self.bar([foot, point]));
    }

    /// It is thin where a shape shows the link already.
    fn bar(&mut self, ends: [Point; 2]) {
        self.bars.push(ends);
        if ends[0] != ends[1] {
            let is_covered = self.shapes.iter().take(SEARCHED).any(|shape| ends.iter().all(|&end| shape.holds(end)));
            let style = if is_covered { Style::Thin } else { Style::Broad };
            self.items.push(Item::Line { points: ends.into(), colour: self.colour, style });
        }
    }
}

/// The point of a bar that is nearest to another.
fn nearest([from, to]: [Point; 2], point: Point) -> Point {
    let along = between(from, to);
    let fraction = dot(between(from, point), along) / dot(along, along).max(f64::MIN_POSITIVE);
    offset(from, along, fraction.clamp(0.0, 1.0))
}

/// The convex hull of points in a plane, anticlockwise about its normal, by Andrew's monotone chain.
fn outline(points: &[Point], along: Point, normal: Point) -> Vec<Point> {
    let (mut sorted, across) = (points.to_vec(), cross(normal, along));
    let key = |point: &Point, axis: Point| dot(*point, axis) + 0.0;
    sorted.sort_by(|a, b| key(a, along).total_cmp(&key(b, along)).then(key(a, across).total_cmp(&key(b, across))));
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if dot(cross(between(a, b), between(a, point)), normal) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut sorted.iter()), chain(&mut sorted.iter().rev())].concat()
}

#[cfg(test)]
mod tests {
    use dalembert_pictures::colour::INK;

    use super::*;

    #[test]
    fn a_link_is_the_hull_of_its_joints_with_a_bar_to_each_point_outside() {
        let joints = [[5.0, 5.0, 0.0], [7.0, 7.0, 0.0], [6.0, 6.0, 0.0], [7.0, 5.0, 0.0], [5.0, 7.0, 0.0]];
        let bars = Skeleton::new(&joints, &[[6.5, 6.0, 0.0], [6.0, 10.0, 0.0]], &[], INK).bars;
        assert_eq!(Vec::from_iter(bars.iter().map(|bar| distance(bar[0], bar[1]))), [2.0, 2.0, 2.0, 2.0, 3.0]);
        assert_eq!(bars[4][0], [6.0, 7.0, 0.0]);
    }
}
