//! Shares a load anew where the forces of least norm would pull or leave a cone, and finds whether any sharing holds it.

use crate::constraint::Factorization;
use crate::contact::{ContactIsland, ContactSpace, Loading, Unopposed, slip_direction};
use crate::dynamics::Motion;
use crate::scales::Scales;
use crate::state::FrictionMode;

/// The contact problems of a motion whose forces are in doubt.
pub(crate) struct Redistribution<'a> {
    motion: Motion<'a>,
    scales: &'a Scales,
    space: ContactSpace<'a>,
    unopposed: Unopposed,
    doubtful: Vec<usize>,
}

impl<'a> Redistribution<'a> {
    /// None if the forces obey their laws as they are.
    pub(crate) fn new(
        motion: Motion<'a>,
        scales: &'a Scales,
        room: &'a mut Factorization,
        scratch: &mut Vec<f64>,
    ) -> Option<Self> {
        let doubtful = Some(motion.doubtful_rows(scales, scratch)).filter(|rows| !rows.is_empty())?;
        let equations = motion.factored.equations;
        let given = equations.state.topology().given_frictions().iter().copied();
        let given = Vec::from_iter(given.filter(|&friction| motion.mode.friction(friction) != FrictionMode::Off));
        let space = ContactSpace::new(equations, room, scales, motion.mode.closed(), &given);
        Some(Self { motion, scales, unopposed: space.unopposed(), space, doubtful })
    }

    fn islands(&self) -> impl Iterator<Item = ContactIsland> {
        self.space.islands(|row| self.doubtful.binary_search(&row).is_ok())
    }

    fn loading<'s>(&'s self, island: &'s ContactIsland, slide: impl Fn(usize) -> Option<[f64; 2]>) -> Loading<'s> {
        Loading::new(&self.space, (island, &self.unopposed), self.scales, slide)
    }

    /// Whether some sharing holds an island's load with the very same motion. If so it is written over the guesses.
    fn share(&self, island: &ContactIsland, guesses: &mut [f64]) -> bool {
        let mut loading = self.loading(island, |friction| self.motion.sliding_direction(friction));
        let shared = loading.share(self.motion.forces(), guesses).filter(|it| !it.breaks(self.motion.mode));
        shared.map(|shared| shared.write_forces(guesses)).is_some()
    }

    /// Whether no forces let the mode go on. `guesses` has a force for each row, and is brought up to date.
    pub(crate) fn breaks(&self, guesses: &mut [f64]) -> bool {
        // The slips are judged as the choice of the next mode will judge them, or that could choose this one again.
        let slide = |friction| {
            self.motion.sliding_direction(friction)?;
            slip_direction(&self.space.rows(), self.scales, friction, false)
        };
        self.islands().any(|island| {
            !self.share(&island, guesses) && {
                let loading = self.loading(&island, slide);
                let solved = loading.solve(guesses).filter(|solved| !solved.breaks(self.motion.mode));
                solved.map(|solved| solved.write_forces(guesses)).is_none()
            }
        })
    }

    /// Puts allowed forces in the place of the motion's own, by row. `guesses` is brought up to date.
    pub(crate) fn allow(&self, forces: &mut [f64], guesses: &mut [f64]) {
        let mut unbalanced = self.space.zeros();
        for island in self.islands() {
            if !self.share(&island, guesses) {
                let loading = self.loading(&island, |friction| self.motion.sliding_direction(friction));
                // Forces that belong to another solution would not go with these accelerations.
                match loading.solve(guesses).filter(|it| it.is_regular() || !it.breaks(self.motion.mode)) {
                    Some(solved) => solved.write_forces(guesses),
                    None => continue,
                }
            }
            for place in island.sites.iter().flat_map(|site| site.places.clone()) {
                let row = island.rows[place];
                unbalanced[island.places.start + place] = (guesses[row] - forces[row]) / island.weights[place];
                forces[row] = guesses[row];
            }
        }
        // The motion stays the same, so the constraints take up whatever the change leaves unbalanced.
        self.space.reactions(&unbalanced).into_iter().for_each(|(row, change)| forces[row] += change);
    }
}
