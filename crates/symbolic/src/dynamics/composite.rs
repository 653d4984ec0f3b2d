//! The bodies' mass matrix, from composite inertias.
//!
//! A unit acceleration of one rate needs a wrench at each joint that the rate moves, which is handed down to the world.
//! What it asks of the joints on the way is the rate's column.

use std::collections::BTreeMap;

use dalembert_expr::Graph;

use super::MassMatrix;
use super::bodies::Bodies;
use super::inertia::{Inertia, Wrench};
use crate::kinematics::{LinkId, Tree, WORLD};
use crate::vector::Vec3;

/// A matrix whose columns pass fewer links in all is too small to be worth a forecast.
pub(super) const LINKS_WORTH_A_FORECAST: usize = 200_000;
/// How many columns a forecast is made from.
const SAMPLES: usize = 24;

pub(super) struct Columns<'a> {
    tree: &'a Tree,
    bodies: &'a Bodies,
    /// For each real rate, the links whose joints it moves.
    moved: Vec<Vec<LinkId>>,
}

impl<'a> Columns<'a> {
    /// Those of the first `rates` rates.
    pub(super) fn new(tree: &'a Tree, bodies: &'a Bodies, rates: usize) -> Self {
        let mut columns = Self { tree, bodies, moved: vec![Vec::new(); rates] };
        for link in 0..tree.links.len() {
            for &(rate, _) in bodies.directions[link].iter().filter(|&&(rate, _)| rate < rates) {
                columns.moved[rate].push(link);
            }
        }
        columns
    }

    /// The rates that move a joint, from the world outward.
    fn rates(&self) -> Vec<usize> {
        let mut rates: Vec<usize> = (0..self.moved.len()).filter(|&rate| !self.moved[rate].is_empty()).collect();
        rates.sort_by_key(|&rate| self.moved[rate].last());
        rates
    }

    pub(super) fn add_to(&self, mass: &mut MassMatrix) {
        let composites = self.bodies.composites(self.tree);
        self.rates().into_iter().for_each(|rate| self.add_column(rate, &composites, mass));
    }

    fn add_column(&self, rate: usize, composites: &[Inertia], mass: &mut MassMatrix) {
        let mut handed: BTreeMap<LinkId, Wrench> = self.moved[rate].iter().map(|&id| (id, Wrench::default())).collect();
        while let Some((id, mut wrench)) = handed.pop_last().filter(|_| !Graph::is_full()) {
            let link = &self.tree.links[id];
            for (other, direction) in self.directions(id, self.moved.len()) {
                let entry = direction.dot(wrench.on_joint(link));
                // A pair of joints counts on both sides of the diagonal.
                mass.add(rate, other, if other == rate { 2.0 * entry } else { entry });
            }
            if let Some((_, unit)) = self.directions(id, rate + 1).find(|&(own, _)| own == rate) {
                let own = if link.joint.turns() { composites[id].twisted(unit) } else { composites[id].pushed(unit) };
                for (other, direction) in self.directions(id, rate + 1) {
                    mass.add(rate, other, direction.dot(own.on_joint(link)));
                }
                wrench += own;
            }
            if link.parent != WORLD {
                *handed.entry(link.parent).or_default() += wrench.in_parent(link);
            }
        }
    }

    /// The directions of a link's joint that belong to the first `rates` rates.
    fn directions(&self, link: LinkId, rates: usize) -> impl Iterator<Item = (usize, Vec3)> {
        self.bodies.directions[link].iter().copied().filter(move |&(rate, _)| rate < rates)
    }

    /// About how many nodes a large matrix would add to the graph; 0 for a small one.
    ///
    /// A column's cost is in proportion to the links that it passes, so columns are sampled evenly by that count.
    pub(super) fn forecast(&self) -> usize {
        let rates = self.rates();
        let passed = self.links_passed(&rates);
        let total: usize = passed.iter().sum();
        if total < LINKS_WORTH_A_FORECAST {
            return 0;
        }
        let (composites, mut unused) = (self.bodies.composites(self.tree), MassMatrix::default());
        let (mut so_far, mut sampled, mut nodes) = (0, 0, 0);
        for (index, links) in passed.into_iter().enumerate() {
            so_far += links;
            let due = (2 * SAMPLES * so_far + total) / (2 * total);
            if due > sampled {
                // What a column shares with its neighbour must not count.
                self.add_column(rates[index.saturating_sub(1)], &composites, &mut unused);
                let before = Graph::node_count();
                self.add_column(rates[index], &composites, &mut unused);
                nodes += (Graph::node_count() - before) * (total / links) * (due - sampled) / SAMPLES;
                sampled = due;
            }
        }
        nodes
    }

    /// How many links the column of each rate passes.
    fn links_passed(&self, rates: &[usize]) -> Vec<usize> {
        let mut last_passed_by = vec![None; self.tree.links.len()];
        let count = |&rate: &usize| {
            let mut count = 0;
            for mut link in self.moved[rate].iter().copied() {
                while link != WORLD && last_passed_by[link].replace(rate) != Some(rate) {
                    (link, count) = (self.tree.links[link].parent, count + 1);
                }
            }
            count
        };
        rates.iter().map(count).collect()
    }
}
