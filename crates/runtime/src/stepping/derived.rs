//! The sites whose rows were derived: constraints, given frictions, and the contacts that may shut within a step.

use dalembert_system::{Compliance, Description, Gap};

use super::chunks::Chunks;
use super::sites::{Kinematics, Law, Owner, Sites, Span, hunt_crossley};
use crate::equations::{Equations, Rows};
use crate::linear::{larger, length};
use crate::scales::Scales;
use crate::state::{Guards, State};

/// A contact takes part if it would come within this share of its size, at the second times its present speed.
const NEAR: (f64, f64) = (0.005, 1.5);

/// A slip is at rest below this share of the speed that its friction takes in a step.
const AT_REST: f64 = 1e-2;

#[derive(Clone)]
pub(super) struct Derived {
    /// The contacts whose gaps are guards; and the others, each with its centres and its reach.
    guarded: Vec<usize>,
    spheres: Vec<[u32; 4]>,
    compliant: Vec<(usize, Compliance)>,
    /// The contacts that take part, and for each contact whether it does.
    near: Vec<usize>,
    is_near: Vec<bool>,
    /// The given frictions whose slip ends within this step.
    stopping: Vec<usize>,
    /// The rows of each of its sites, which come first.
    rows: Vec<[Option<usize>; 3]>,
    /// The last force on each row, and the rows that may have one.
    forces: Vec<f64>,
    loaded: Vec<usize>,
}

impl Derived {
    pub(super) fn new(description: &Description) -> Self {
        let (mut guarded, mut spheres) = (Vec::new(), Vec::new());
        for (index, contact) in description.contacts.iter().enumerate() {
            match contact.gap {
                Gap::Guard(_) => guarded.push(index),
                Gap::Spheres { centres: [a, b], reach } => spheres.push([index, a, b, reach].map(|it| it as u32)),
                Gap::Point(_) => {}
            }
        }
        let [near, stopping, loaded] = Default::default();
        let (is_near, forces) = (vec![false; description.contacts.len()], vec![0.0; description.rows.len()]);
        let all = description.contacts.iter().enumerate();
        let compliant = all.filter_map(|(index, it)| Some((index, it.law.compliance?))).collect();
        Self { guarded, spheres, compliant, near, is_near, stopping, rows: Vec::new(), forces, loaded }
    }

    pub(super) fn compliant(&self) -> &[(usize, Compliance)] {
        &self.compliant
    }

    /// The contacts that have pushed in the last step.
    pub(super) fn pushing<'a>(&'a self, description: &'a Description) -> impl Iterator<Item = usize> {
        self.near.iter().copied().filter(|&contact| self.forces[description.contacts[contact].row] > 0.0)
    }

    /// Before a new step, leaves only the contacts that pushed in the last.
    pub(super) fn begin(&mut self, description: &Description) {
        self.stopping.clear();
        self.near.retain(|&contact| {
            self.is_near[contact] = self.forces[description.contacts[contact].row] > 0.0;
            self.is_near[contact]
        });
    }

    /// Visits each contact with its gap `now`, and the gap if it goes on changing for `factor` times as long as it has
    /// since `before`. Pairs of spheres are passed over if both are above `width` and their own margin.
    fn scan(
        &self,
        state: &State,
        [before, now]: [&[f64]; 2],
        [factor, width]: [f64; 2],
        mut visit: impl FnMut(usize, f64, f64),
    ) {
        let [earlier, later] = [before, now].map(|it| Guards::new(state, it));
        let mut look = |contact: usize| {
            let gap = later.gap(contact);
            visit(contact, gap, gap + factor * (gap - earlier.gap(contact)).min(0.0));
        };
        self.guarded.iter().for_each(|&contact| look(contact));
        if self.spheres.is_empty() {
            return;
        }
        let moved = before.iter().zip(now).fold(0.0, |most, (a, b)| larger((a - b).abs(), most));
        let width = larger(width, 0.0) + 2.0 * 3_f64.sqrt() * factor * moved;
        for &[contact, a, b, reach] in &self.spheres {
            let (a, b) = (&now[a as usize..][..3], &now[b as usize..][..3]);
            let bound = (1.0 + NEAR.0) * state.constants()[reach as usize] + width;
            let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
            if x * x + y * y + z * z <= bound * bound {
                look(contact as usize);
            }
        }
    }

    /// Takes in the contacts that may shut, given the guards at the start and at the middle of the step.
    pub(super) fn select(&mut self, state: &State, scales: &Scales, guards: [&[f64]; 2], span: Span, is_off: &[bool]) {
        let (mut near, mut is_near) = (std::mem::take(&mut self.near), std::mem::take(&mut self.is_near));
        self.scan(state, guards, [NEAR.1 * 2.0 * span.ahead / span.length, 0.0], |contact, _, coming| {
            if coming <= NEAR.0 * scales.gap_length(state, contact) && !std::mem::replace(&mut is_near[contact], true) {
                near.push(contact);
            }
        });
        near.retain(|&contact| {
            is_near[contact] = !is_off[contact];
            is_near[contact]
        });
        near.sort_unstable();
        (self.near, self.is_near) = (near, is_near);
    }

    /// Given the guards at the middle and at the end, takes in any other contact that the step has set shutting, and
    /// returns whether there was one. Lowers `least` to the least gap of a rigid contact.
    pub(super) fn missed(
        &mut self,
        state: &State,
        guards: [&[f64]; 2],
        span: Span,
        is_off: &[bool],
        least: &mut f64,
    ) -> bool {
        let (mut near, contacts) = (std::mem::take(&mut self.near), &state.description().contacts);
        let count = near.len();
        self.scan(state, guards, [2.0 * span.ahead / span.length - 1.0, *least], |contact, gap, coming| {
            near.extend((coming < 0.0 && !self.is_near[contact] && !is_off[contact]).then_some(contact));
            if gap < *least && !is_off[contact] && contacts[contact].law.compliance.is_none() {
                *least = gap;
            }
        });
        near[count..].iter().for_each(|&contact| self.is_near[contact] = true);
        self.near = near;
        self.near.len() > count
    }

    /// Adds the rows that [`Self::add_sites`] reads.
    pub(super) fn list_rows(&self, state: &State, rows: &mut Vec<usize>) {
        let (description, topology) = (state.description(), state.topology());
        rows.extend_from_slice(topology.constraint_rows());
        rows.extend(topology.given_frictions().iter().flat_map(|&it| description.frictions[it].rows.clone()));
        rows.extend(self.near.iter().flat_map(|&contact| contact_rows(state, contact).0).flatten());
    }

    pub(super) fn add_sites(
        &mut self,
        at: &Equations,
        scales: &Scales,
        chunks: &mut Chunks,
        sites: &mut Sites,
        span: Span,
    ) {
        let (state, description) = (at.state, at.state.description());
        self.rows.clear();
        let mut begin = |sites: &mut Sites, owner: Owner, rows: [Option<usize>; 3]| {
            self.rows.push(rows);
            chunks.add_tiles(at, rows, &mut sites.problem.tiles);
            let guess = rows.map(|row| row.map_or(0.0, |row| span.length * self.forces[row]));
            (kinematics(&at.rows, scales, owner, rows), guess)
        };
        for (index, constraint) in description.constraints.iter().enumerate() {
            let first = sites.problem.sites.len();
            for row in constraint.rows.clone().filter(|&row| !scales.gradients().is_rounded_zero(&at.rows, row)) {
                let (kinematics, guess) = begin(sites, Owner::Constraint(index), [Some(row), None, None]);
                sites.add_constraint(kinematics, guess);
            }
            // One row may be nothing but the rounding of the others, and must not be taken for a heavy one.
            let own = &mut sites.problem.sites[first..];
            let [mobility, scale] = own.iter().fold([0.0; 2], |[a, b], it| [it.mobility[0].max(a), it.scale.max(b)]);
            own.iter_mut().for_each(|site| site.set_normal_mobility(mobility));
            own.iter_mut().for_each(|site| site.scale = scale);
        }
        for &friction in state.topology().given_frictions() {
            let mut own = description.frictions[friction].rows.clone();
            let (kinematics, guess) = begin(sites, Owner::Friction(friction), [None, own.next(), own.next()]);
            sites.add_friction(kinematics, guess, at.terms.static_friction(friction), span);
            let site = sites.problem.sites.last_mut().expect("one was just added");
            let slip = length([1, 2].map(|row| kinematics.speeds[row] - span.length / 2.0 * kinematics.biases[row]));
            if slip > AT_REST * site.bound * site.mobility[1] && !self.stopping.contains(&friction) {
                site.bound = at.terms.kinetic_friction(friction).max(0.0) * span.length;
            }
        }
        for &contact in &self.near {
            let (rows, mu) = contact_rows(state, contact);
            let (mut kinematics, guess) = begin(sites, Owner::Contact(contact), rows);
            kinematics.size = larger(kinematics.size, scales.gap_length(state, contact));
            let compliance =
                description.contacts[contact].law.compliance.map(|it| hunt_crossley(it, state.constants()));
            sites.add_contact(kinematics, guess, Law { restitution: state.restitution(contact), mu, compliance }, span);
        }
    }

    /// Once solved, whether a given friction has turned back without the chance to stick, which it then gets.
    pub(super) fn has_turned_back(&mut self, sites: &Sites) -> bool {
        let count = self.stopping.len();
        for (index, own) in sites.kinematics[..self.rows.len()].iter().enumerate() {
            let Owner::Friction(friction) = own.owner else { continue };
            let (after, site) = (sites.final_speeds(index), &sites.problem.sites[index]);
            let is_sliding = length([after[1], after[2]]) > AT_REST * site.bound * site.mobility[1];
            if is_sliding
                && after[1] * own.speeds[1] + after[2] * own.speeds[2] < 0.0
                && !self.stopping.contains(&friction)
            {
                self.stopping.push(friction);
            }
        }
        self.stopping.len() > count
    }

    /// Takes the forces from the solved sites, and writes them among the inputs.
    pub(super) fn take_forces(&mut self, state: &mut State, sites: &Sites, span: Span) {
        let range = state.layout().force_range();
        let shown = &mut state.inputs_mut()[range];
        self.loaded.drain(..).for_each(|row| (self.forces[row], shown[row]) = (0.0, 0.0));
        for (rows, site) in self.rows.iter().zip(&sites.problem.sites).filter(|it| it.1.impulse != [0.0; 3]) {
            for (row, impulse) in rows.iter().zip(site.impulse).filter_map(|(row, impulse)| Some(((*row)?, impulse))) {
                (self.forces[row], shown[row]) = (impulse / span.length, impulse / span.length);
                self.loaded.push(row);
            }
        }
    }
}

/// A contact's rows, and its coefficient of friction.
fn contact_rows(state: &State, contact: usize) -> ([Option<usize>; 3], f64) {
    let (description, friction) = (state.description(), state.friction_of(contact));
    let mut slip = friction.map_or(0..0, |(friction, _)| description.frictions[friction].rows.clone());
    ([Some(description.contacts[contact].row), slip.next(), slip.next()], friction.map_or(0.0, |it| it.1))
}

fn kinematics(values: &Rows, scales: &Scales, owner: Owner, rows: [Option<usize>; 3]) -> Kinematics {
    let [speeds, drives, biases] = [[0.0; 3]; 3];
    let size = rows[0].or(rows[1]).map_or(0.0, |row| values.spread(row, scales.sizes().units()));
    let mut own = Kinematics { owner, gap: rows[0].map_or(0.0, |row| values.value(row)), size, speeds, drives, biases };
    for (index, row) in (0..3).filter_map(|index| Some((index, rows[index]?))) {
        (own.speeds[index], own.drives[index], own.biases[index]) =
            (values.speed(row), values.offset(row), values.bias(row));
    }
    own
}
