//! Bounding volumes, and trees of them.

use crate::vector::{Pose, Vector};

/// All that is within `radius` of a box along the axes. It fits a ball as well as a box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub centre: Vector,
    pub half: Vector,
    pub radius: f64,
}

impl Bounds {
    pub(crate) fn around(points: impl IntoIterator<Item = Vector>, radius: f64) -> Self {
        let far = Vector([f64::INFINITY; 3]);
        let (low, high) = points.into_iter().fold((far, -far), |(low, high), point| (low.min(point), high.max(point)));
        Self { centre: (low + high) * 0.5, half: (high - low) * 0.5, radius }
    }

    #[inline]
    pub(crate) fn union(&self, other: &Self) -> Self {
        let [one, two] = [self, other].map(|bounds| bounds.half + Vector([bounds.radius; 3]));
        let (low, high) = ((self.centre - one).min(other.centre - two), (self.centre + one).max(other.centre + two));
        Self { centre: (low + high) * 0.5, half: (high - low) * 0.5, radius: 0.0 }
    }

    /// In the world, for every pose within `swing` of `pose`.
    #[inline]
    pub(crate) fn swept(&self, pose: &Pose, swing: &Pose) -> Self {
        let turned = Vector(pose.rows.map(|row| row.abs().dot(self.half)));
        let half = turned + swing.point(self.centre.abs() + self.half);
        Self { centre: pose.point(self.centre), half, radius: self.radius }
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let apart = ((self.centre - other.centre).abs() - self.half - other.half).max(Vector::ZERO);
        apart.dot(apart) <= (self.radius + other.radius).powi(2)
    }

    /// The radius of a ball about the centre that holds it.
    pub(crate) fn extent(&self) -> f64 {
        self.half.length() + self.radius
    }
}

/// A bounding volume hierarchy. Each node comes just before its first subtree, and the root is node 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub bounds: Bounds,
    pub content: Content,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Item(usize),
    Children([usize; 2]),
}

impl Tree {
    /// Halves the items again and again, across their longest spread.
    pub(crate) fn rebuild(&mut self, items: &mut [usize], bounds: &impl Fn(usize) -> Bounds) {
        self.nodes.clear();
        if !items.is_empty() {
            self.add(items, bounds);
        }
        self.refit(bounds);
    }

    fn add(&mut self, items: &mut [usize], bounds: &impl Fn(usize) -> Bounds) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::default(), content: Content::Item(items[0]) });
        if items.len() > 1 {
            let spread = Bounds::around(items.iter().map(|&item| bounds(item).centre), 0.0).half.0;
            let axis = (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
            let middle = items.len() / 2;
            items
                .select_nth_unstable_by(middle, |&a, &b| bounds(a).centre.0[axis].total_cmp(&bounds(b).centre.0[axis]));
            let (low, high) = items.split_at_mut(middle);
            self.nodes[node].content = Content::Children([self.add(low, bounds), self.add(high, bounds)]);
        }
        node
    }

    /// Keeps the branches, and gives them the items' new bounds.
    pub(crate) fn refit(&mut self, bounds: &impl Fn(usize) -> Bounds) {
        for node in (0..self.nodes.len()).rev() {
            self.nodes[node].bounds = match self.nodes[node].content {
                Content::Item(item) => bounds(item),
                Content::Children([a, b]) => self.nodes[a].bounds.union(&self.nodes[b].bounds),
            };
        }
    }
}

/// Visits each pair of items under two nodes, but for those under a pair of nodes that `may_meet` turns down.
pub(crate) fn descend(
    trees: [&Tree; 2],
    [a, b]: [usize; 2],
    may_meet: &impl Fn(&Bounds, &Bounds) -> bool,
    visit: &mut impl FnMut(usize, usize),
) {
    let (one, two) = (&trees[0].nodes[a], &trees[1].nodes[b]);
    if !may_meet(&one.bounds, &two.bounds) {
        return;
    }
    let size = |node: &Node| node.bounds.half.dot(node.bounds.half);
    let next = match (one.content, two.content) {
        (Content::Item(a), Content::Item(b)) => return visit(a, b),
        (Content::Children([x, y]), Content::Item(_)) => [[x, b], [y, b]],
        (Content::Children([x, y]), _) if size(one) > size(two) => [[x, b], [y, b]],
        (_, Content::Children([x, y])) => [[a, x], [a, y]],
    };
    for nodes in next {
        descend(trees, nodes, may_meet, visit);
    }
}
