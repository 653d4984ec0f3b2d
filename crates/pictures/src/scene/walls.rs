//! The visible part of an endless plane or line.

use super::Point;
use super::camera::{Bounds, basis};
use crate::geometry::{between, cross, cut, dot, length, offset, unit};

/// Walls are cut by no more than this many others, so that the cost stays linear.
const NEIGHBOURS: usize = 64;

/// The part of a wall inside the bounds and on the free side of the other walls, each a point and a normal.
pub(super) fn wall(at: Point, normal: Point, others: &[(Point, Point)], bounds: &Bounds) -> Vec<Point> {
    let aside = basis(if normal[0].abs() < 0.6 { 0 } else { 1 });
    let u = unit(cross(normal, aside));
    let (v, reach, slack) = (cross(normal, u), 4.0 * bounds.longest(), 1e-9 * bounds.longest());
    let square = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    let middle = offset(bounds.centre(), normal, dot(between(bounds.centre(), at), normal));
    let mut corners = inside(square.map(|(a, b)| offset(offset(middle, u, a * reach), v, b * reach)).into(), bounds);
    for &(other, other_normal) in others.iter().take(NEIGHBOURS) {
        let height = |point: Point| dot(between(other, point), other_normal) + slack;
        // A wall that stands behind another bounds some other space, and is not cut by it.
        if height(at) >= 0.0
            && dot(between(at, other), normal) + slack >= 0.0
            && length(cross(normal, other_normal)) > 1e-9
        {
            corners = cut(&corners, height);
        }
    }
    corners
}

/// Points whose outermost two are the ends of the part of a line inside the bounds.
pub(super) fn rail(at: Point, along: Point, bounds: &Bounds) -> Vec<Point> {
    let middle = offset(at, along, dot(between(at, bounds.centre()), along));
    inside([-4.0, 4.0].map(|reach| offset(middle, along, reach * bounds.longest())).into(), bounds)
}

fn inside(corners: Vec<Point>, bounds: &Bounds) -> Vec<Point> {
    (0..3).fold(corners, |corners, i| cut(&cut(&corners, |p| p[i] - bounds.low[i]), |p| bounds.high[i] - p[i]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::extremes;

    #[test]
    fn the_floor_of_a_box_ends_at_its_sides() {
        let sides = [([1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]), ([-2.0, 0.0, 0.0], [1.0, 0.0, 0.0])];
        let floor = wall([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], &sides, &Bounds { low: [-5.0; 3], high: [5.0; 3] });
        let [left, right] = extremes(floor.iter().map(|corner| corner[0])).unwrap();
        assert!((left + 2.0).abs() < 1e-6 && (right - 1.0).abs() < 1e-6);
    }
}
