//! Which things are connected, and an order of them that keeps a matrix's band narrow.

use std::ops::Range;

use super::refill;

/// Disjoint sets, by union and find.
pub(crate) struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    pub(crate) fn new(size: usize) -> Self {
        Self { parents: (0..size).collect() }
    }

    /// The least member of its set.
    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
    }
}

/// For each of some things, a list of others.
#[derive(Clone, Default)]
pub(crate) struct Incidence {
    ends: Vec<usize>,
    members: Vec<usize>,
}

impl Incidence {
    pub(crate) fn clear(&mut self) {
        self.ends.clear();
        self.members.clear();
    }

    /// Adds a list, which is kept ascending and without repeats.
    pub(crate) fn push(&mut self, members: impl IntoIterator<Item = usize>) {
        let start = self.members.len();
        self.members.extend(members);
        self.members[start..].sort_unstable();
        let mut end = start;
        for index in start..self.members.len() {
            if end == start || self.members[end - 1] != self.members[index] {
                self.members[end] = self.members[index];
                end += 1;
            }
        }
        self.members.truncate(end);
        self.ends.push(end);
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn of(&self, index: usize) -> &[usize] {
        &self.members[if index == 0 { 0 } else { self.ends[index - 1] }..self.ends[index]]
    }

    /// Makes this, for each of `count` members of `other`'s lists, the lists that hold it.
    pub(crate) fn transpose(&mut self, other: &Self, count: usize) {
        refill(&mut self.ends, std::iter::repeat_n(0, count));
        other.members.iter().for_each(|&member| self.ends[member] += 1);
        let mut start = 0;
        for end in &mut self.ends {
            start += std::mem::replace(end, start);
        }
        self.members.resize(start, 0);
        for list in 0..other.len() {
            for &member in other.of(list) {
                self.members[self.ends[member]] = list;
                self.ends[member] += 1;
            }
        }
    }
}

/// Cuthill and McKee's order of nodes, of which those that share a link are neighbours.
#[derive(Clone, Default)]
pub(crate) struct Ordering {
    order: Vec<usize>,
    components: Vec<Range<usize>>,
    nodes_of: Incidence,
    /// The search that last reached each node, then each link.
    reached: Vec<usize>,
}

impl Ordering {
    pub(crate) fn arrange(&mut self, links_of: &Incidence, links: usize) {
        self.nodes_of.transpose(links_of, links);
        refill(&mut self.reached, std::iter::repeat_n(0, links_of.len() + links));
        self.order.clear();
        self.components.clear();
        for node in 0..links_of.len() {
            if self.reached[node] == 0 {
                // The node that a search reaches last lies at an end of the component, so the band from it is narrow.
                let start = self.order.len();
                self.search(links_of, node, 1);
                let far = self.order[self.order.len() - 1];
                self.order.truncate(start);
                self.search(links_of, far, 2);
                self.order[start..].reverse();
                self.components.push(start..self.order.len());
            }
        }
    }

    fn search(&mut self, links_of: &Incidence, from: usize, mark: usize) {
        let (nodes, links) = self.reached.split_at_mut(links_of.len());
        let mut next = self.order.len();
        nodes[from] = mark;
        self.order.push(from);
        while let Some(&node) = self.order.get(next) {
            for &link in links_of.of(node).iter().filter(|&&link| std::mem::replace(&mut links[link], mark) != mark) {
                let is_new = |other: &&usize| std::mem::replace(&mut nodes[**other], mark) != mark;
                self.order.extend(self.nodes_of.of(link).iter().filter(is_new));
            }
            next += 1;
        }
    }

    pub(crate) fn order(&self) -> &[usize] {
        &self.order
    }

    /// The connected components, as parts of the order.
    pub(crate) fn components(&self) -> &[Range<usize>] {
        &self.components
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shuffled_chains_are_put_in_order() {
        let mut nodes: Vec<[usize; 2]> = (0..60).filter(|link| link % 20 != 19).map(|link| [link, link + 1]).collect();
        fastrand::Rng::with_seed(4).shuffle(&mut nodes);
        let (mut links_of, mut ordering) = (Incidence::default(), Ordering::default());
        nodes.iter().for_each(|&links| links_of.push(links));
        ordering.arrange(&links_of, 60);
        assert_eq!(Vec::from_iter(ordering.components().iter().map(Range::len)), [19; 3]);
        for component in ordering.components() {
            let chain = &ordering.order()[component.clone()];
            assert!(chain.windows(2).all(|pair| nodes[pair[0]][0].abs_diff(nodes[pair[1]][0]) == 1));
        }
    }
}
