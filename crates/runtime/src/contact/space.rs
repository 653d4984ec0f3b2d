//! Some contacts and frictions at one state, as the constrained mechanism feels them.

use super::{ContactIsland, Site};
use crate::constraint::{Factored, Factorization, INDEPENDENT, Pivoting, Solution};
use crate::equations::{Equations, Rows};
use crate::linear::{dot, zero};
use crate::scales::Scales;
use crate::state::State;

/// Redundant rows may disagree by this many times the tolerance through the error of integration alone.
const DISAGREEMENT: f64 = 10.0;

/// The rows of the constraints, these contacts and these given frictions, with the constraints factored.
pub(crate) struct ContactSpace<'a> {
    factored: Factored<'a>,
    /// The site that starts at each place, with places counted over all islands.
    sites: Vec<Option<Site>>,
    noise: f64,
}

impl<'a> ContactSpace<'a> {
    /// The rows that [`Self::new`] needs, ascending.
    pub(crate) fn rows_for(state: &State, contacts: &[usize], given: &[usize]) -> Vec<usize> {
        let description = state.description();
        let mut rows = state.topology().constraint_rows().to_vec();
        rows.extend(contacts.iter().map(|&contact| description.contacts[contact].row));
        let frictions =
            contacts.iter().filter_map(|&contact| Some(state.friction_of(contact)?.0)).chain(given.iter().copied());
        rows.extend(frictions.flat_map(|friction| description.frictions[friction].rows.clone()));
        rows.sort_unstable();
        rows
    }

    pub(crate) fn new(
        equations: Equations<'a>,
        room: &'a mut Factorization,
        scales: &Scales,
        contacts: &[usize],
        given: &[usize],
    ) -> Self {
        let (state, description) = (equations.state, equations.state.description());
        let (rows, constraints) = (Self::rows_for(state, contacts, given), state.topology().constraint_rows());
        let factored = room.factor(equations, scales, &rows, constraints, Pivoting::Anew(INDEPENDENT));
        let mut sites = vec![None; rows.len()];
        let of_contacts = contacts.iter().map(|&contact| (Some(contact), state.friction_of(contact)));
        for (contact, friction) in of_contacts.chain(given.iter().map(|&friction| (None, Some((friction, 0.0))))) {
            let slip = friction.map_or(0..0, |(friction, _)| description.frictions[friction].rows.clone());
            let first =
                factored.jacobian().place(contact.map_or(slip.start, |contact| description.contacts[contact].row));
            let (end, (friction, mu)) = (first + usize::from(contact.is_some()) + slip.len(), friction.unzip());
            sites[first] = Some(Site {
                contact,
                friction,
                places: first..end,
                slip: end - slip.len()..end,
                mu: mu.unwrap_or(0.0),
            });
        }
        Self { factored, sites, noise: DISAGREEMENT * scales.decisive() }
    }

    pub(crate) fn equations(&self) -> Equations<'a> {
        self.factored.equations
    }

    pub(crate) fn rows(&self) -> Rows<'a> {
        self.factored.equations.rows
    }

    pub(crate) fn zeros(&self) -> Vec<f64> {
        vec![0.0; self.sites.len()]
    }

    /// The islands that have a site, and a row that `is_wanted`.
    pub(crate) fn islands(&self, is_wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = ContactIsland> {
        let jacobian = self.factored.jacobian();
        jacobian.islands().iter().filter_map(move |island| {
            let (places, first) = (island.places.clone(), island.places.start);
            jacobian.rows()[places.clone()].iter().any(|&row| is_wanted(row)).then_some(())?;
            let own = |range: &std::ops::Range<usize>| range.start - first..range.end - first;
            let sites = self.sites[places.clone()].iter().flatten();
            let sites: Vec<Site> =
                sites.map(|site| Site { places: own(&site.places), slip: own(&site.slip), ..*site }).collect();
            let pivots = &self.factored.pivots()[self.factored.pivots_among(&places)];
            (!sites.is_empty()).then(|| ContactIsland::new(jacobian, places, sites, pivots, self.noise))
        })
    }

    /// The scaled speed of each of an island's places. The constraints' count as met.
    pub(crate) fn speeds(&self, island: &ContactIsland) -> Vec<f64> {
        let (mut speeds, rows) = (island.zeros(), self.rows());
        let places = island.sites.iter().flat_map(|site| site.places.clone());
        places.for_each(|place| speeds[place] = rows.speed(island.rows[place]) * island.weights[place]);
        speeds
    }

    /// The rates that driven constraints impose: the slowest that meet them.
    pub(crate) fn driven(&self) -> Option<Vec<f64>> {
        let (rows, constraints) = (self.rows(), self.equations().state.topology().constraint_rows());
        let is_driven = constraints.iter().any(|&row| rows.offset(row) != 0.0);
        is_driven.then(|| self.factored.solve(None, |row| -rows.offset(row), &mut Solution::default()).to_vec())
    }

    /// The scaled part of each place's speed that is imposed, by a moving wall or a driven constraint.
    pub(crate) fn drives(&self) -> Vec<f64> {
        let (jacobian, rows, driven) = (self.factored.jacobian(), self.rows(), self.driven());
        let drive = |row: usize| rows.offset(row) + driven.as_ref().map_or(0.0, |rates| rows.along(row, rates));
        jacobian.rows().iter().zip(jacobian.weights()).map(|(&row, weight)| drive(row) * weight).collect()
    }

    /// The motion under the applied forces and the constraints alone.
    pub(crate) fn unopposed(&self) -> Unopposed {
        let (jacobian, equations, mut solution) = (self.factored.jacobian(), self.equations(), Solution::default());
        self.factored.solve(Some(equations.terms.force()), |row| -equations.rows.bias(row), &mut solution);
        let (mut accelerations, mut sizes) = (self.zeros(), self.zeros());
        for place in self.sites.iter().flatten().flat_map(|site| site.places.clone()) {
            let row = jacobian.rows()[place];
            accelerations[place] =
                (equations.rows.along(row, &solution.rates) + equations.rows.bias(row)) * jacobian.weights()[place];
        }
        for island in jacobian.islands() {
            let squares: f64 = jacobian
                .blocks(island)
                .map(|block| dot(&solution.motion[block.clone()], &solution.motion[block]))
                .sum();
            sizes[island.places.clone()]
                .fill(squares.sqrt().max(crate::linear::largest(&accelerations[island.places.clone()])));
        }
        Unopposed { accelerations, sizes, by_rate: solution.rates }
    }

    /// What scaled forces or impulses at the sites add to the accelerations or the rates, with the constraints kept.
    pub(crate) fn effect(&self, forces: &[f64]) -> Vec<f64> {
        let mut solution = Solution::default();
        zero(&mut solution.motion, self.equations().mass.size());
        zero(&mut solution.forces, forces.len());
        self.factored.jacobian().add_effect(forces, &mut solution.motion);
        self.factored.constrain(|_| 0.0, &mut solution);
        self.factored.finish(&mut solution);
        solution.rates
    }

    /// The jump that scaled impulses at the sites make, given their work on the relative motion.
    pub(super) fn halt(&self, impulses: &[f64], work: f64) -> Halt {
        Halt { change: self.effect(impulses), work: work - dot(impulses, &self.drives()) }
    }

    /// The constraints' forces, as (row, force), that balance these scaled ones at the sites so that nothing moves.
    pub(crate) fn reactions(&self, forces: &[f64]) -> Vec<(usize, f64)> {
        let (jacobian, mut solution) = (self.factored.jacobian(), Solution::default());
        zero(&mut solution.motion, self.equations().mass.size());
        zero(&mut solution.forces, forces.len());
        jacobian.add_effect(forces, &mut solution.motion);
        self.factored.constrain(|_| 0.0, &mut solution);
        let reaction = |&place: &usize| (jacobian.rows()[place], solution.forces[place] * jacobian.weights()[place]);
        self.factored.pivots().iter().map(reaction).collect()
    }
}

/// A change of the rates that halts speeds which are too slow to follow, and its work.
pub(crate) struct Halt {
    pub(crate) change: Vec<f64>,
    pub(crate) work: f64,
}

pub(crate) struct Unopposed {
    /// At each place, scaled; and the size of the accelerations in play in its island.
    pub(crate) accelerations: Vec<f64>,
    pub(crate) sizes: Vec<f64>,
    pub(crate) by_rate: Vec<f64>,
}
