//! Solves M·a = f + Gᵀ·λ with G·a + bias = 0 on the binding rows, and Coulomb's law on the sliding ones.

use super::response::Response;
use super::slides::{Outset, Slide};
use crate::constraint::{Factored, Solution};
use crate::equations::{Rows, Terms};
use crate::linear::{dot, largest, length, pair, refill};
use crate::scales::Scales;

/// Newton's method on the directions of slips that look ahead takes two to four iterations.
const MOST_ITERATIONS: usize = 12;

/// From this iteration on, each must leave no more than this share of the last correction.
const HEADWAY: (usize, f64) = (4, 0.7);

/// The vectors of a solve, kept so that its tangents can use them.
#[derive(Clone, Default)]
pub(super) struct Solver {
    pub(super) slides: Vec<Slide>,
    pub(super) response: Response,
    pub(super) solution: Solution,
    /// The accelerations, and the force on each row of the model.
    pub(super) accelerations: Vec<f64>,
    pub(super) forces: Vec<f64>,
    /// By place, the scaled forces before any contact is unloaded.
    pub(super) shared: Vec<f64>,
    /// The forces about which redundant rows share their load, by row and by place; none for no force at all.
    pub(super) prestress: Vec<f64>,
    scaled_prestress: Vec<f64>,
    scratch: Vec<f64>,
}

impl Solver {
    pub(super) fn solve(&mut self, factored: &Factored, scales: &Scales, shares: bool) {
        let (rows, terms) = (factored.equations.rows, factored.equations.terms);
        self.slides.iter_mut().for_each(|slide| slide.aim(&rows));
        let places = factored.jacobian().rows().iter().zip(factored.jacobian().weights());
        refill(&mut self.scaled_prestress, places.map_while(|(&row, weight)| Some(self.prestress.get(row)? / weight)));
        let mut previous = 1.0;
        for iteration in 1..=MOST_ITERATIONS {
            self.response.factor(factored, &self.slides, shares, iteration == 1);
            self.set_loads(factored);
            if iteration == 1 {
                factored.begin(Some(terms.force()), |row| -rows.bias(row), &mut self.solution);
                self.response.load(factored, &self.solution);
            }
            self.response.solve(factored, &self.scaled_prestress, &mut self.solution);
            self.shared.clone_from(&self.solution.forces);
            for _ in 0..2 * self.slides.len() {
                if !self.response.unload() {
                    break;
                }
                self.response.solve(factored, &self.scaled_prestress, &mut self.solution);
            }
            // What is left of the error is the product of the last two corrections.
            let angle = self.turn_slides(factored);
            // One that makes no headway is past the stop of a slip, or near a jam, and the step will not get that far.
            let is_lost = iteration >= HEADWAY.0 && angle > HEADWAY.1 * previous;
            if angle * std::mem::replace(&mut previous, angle) <= 0.01 * scales.tolerance() || is_lost {
                break;
            }
        }
        self.finish(factored, |row| -rows.bias(row));
        self.accelerations.clone_from(&self.solution.rates);
        write_forces(factored, &self.solution, &mut self.forces);
    }

    fn set_loads(&mut self, factored: &Factored) {
        let (jacobian, rows, terms) = (factored.jacobian(), factored.equations.rows, factored.equations.terms);
        for &place in factored.pivots() {
            self.response.targets[place] = -rows.bias(jacobian.rows()[place]) * jacobian.weights()[place];
        }
        for slide in self.slides.iter().filter(|slide| slide.pressed_by.is_none() || slide.lookahead().is_some()) {
            let place = jacobian.place(slide.rows.start);
            let weight = jacobian.weights()[place];
            if slide.pressed_by.is_none() {
                let size = terms.kinetic_friction(slide.friction) / weight;
                (place..)
                    .zip(&slide.direction[..slide.rows.len()])
                    .for_each(|(at, part)| self.response.known[at] = -size * part);
            }
            if let Some(time) = slide.lookahead() {
                let bias = dot(&slide.across(), &pair(slide.rows.clone(), |row| rows.bias(row)));
                self.response.targets[place] = (slide.target(time, rows.slip(slide.friction)) - bias) * weight;
            }
        }
    }

    /// Corrects the direction of each slip that looks ahead, and returns the largest angle.
    fn turn_slides(&mut self, factored: &Factored) -> f64 {
        if self.slides.iter().all(|slide| slide.lookahead().is_none()) {
            return 0.0;
        }
        let (jacobian, rows) = (factored.jacobian(), factored.equations.rows);
        jacobian.multiply(&self.solution.motion, &mut self.scratch);
        let mut largest_angle: f64 = 0.0;
        for slide in &mut self.slides {
            let Some(time) = slide.lookahead() else { continue };
            let place = jacobian.place(slide.rows.start);
            let weight = jacobian.weights()[place];
            let force = [0, 1].map(|axis| self.solution.forces[place + axis] * weight);
            let acceleration =
                [0, 1].map(|axis| self.scratch[place + axis] / weight + rows.bias(slide.rows.start + axis));
            let (slip, size) = (rows.slip(slide.friction), dot(&force, &slide.direction).abs());
            let outset = Outset { slip, acceleration, force: size, mobility: weight.powi(-2), rest: slide.rest };
            largest_angle = largest_angle.max(slide.turn(time, &outset, dot(&force, &slide.across())));
        }
        largest_angle
    }

    /// See [`Dynamics::jump_for`](super::Dynamics::jump_for).
    pub(super) fn jump_for(&mut self, factored: &Factored, change: impl Fn(usize) -> f64) {
        let jacobian = factored.jacobian();
        self.response.known.fill(0.0);
        self.response.targets.fill(0.0);
        for &place in factored.pivots() {
            self.response.targets[place] = change(jacobian.rows()[place]) * jacobian.weights()[place];
        }
        factored.begin(None, &change, &mut self.solution);
        self.response.load(factored, &self.solution);
        self.response.solve(factored, &[], &mut self.solution);
        self.finish(factored, change);
    }

    /// Refines the solution where the pivots are weak, and turns it into rates.
    pub(super) fn finish(&mut self, factored: &Factored, target: impl Fn(usize) -> f64) {
        (1..factored.passes()).for_each(|_| factored.correct(&target, &mut self.solution));
        // An island with no freedom left moves by its targets alone: exactly, so that it does not creep by rounding.
        let (jacobian, mut is_any_held) = (factored.jacobian(), false);
        for island in jacobian.islands().iter().filter(|_| factored.independence() > 0.0) {
            if island.freedoms > 0 && factored.pivots_among(&island.places).len() == island.freedoms {
                jacobian.blocks(island).for_each(|block| self.solution.motion[block].fill(0.0));
                is_any_held = true;
            }
        }
        if is_any_held {
            refill(&mut self.scratch, self.solution.forces.iter().copied());
            factored.constrain(&target, &mut self.solution);
            self.solution.forces.copy_from_slice(&self.scratch);
        }
        factored.finish(&mut self.solution);
    }

    /// What a slip is doing, once solved.
    pub(super) fn outset(&self, factored: &Factored, scales: &Scales, slide: &Slide) -> Outset {
        let (jacobian, rows) = (factored.jacobian(), factored.equations.rows);
        Outset {
            slip: rows.slip(slide.friction),
            acceleration: pair(slide.rows.clone(), |row| rows.along(row, &self.accelerations) + rows.bias(row)),
            force: length(pair(slide.rows.clone(), |row| self.forces[row])),
            mobility: jacobian.weights()[jacobian.place(slide.rows.start)].powi(-2),
            rest: scales.rest(&rows, slide.friction),
        }
    }

    /// The size of the scaled forces and accelerations at some places.
    pub(super) fn in_play(&self, places: std::ops::Range<usize>) -> f64 {
        let all = [&self.shared[..], self.response.free(), &self.response.targets];
        all.into_iter().map(|values| largest(&values[places.clone()])).fold(0.0, f64::max)
    }

    /// Writes `[q̇, a, ż, power]`, once solved.
    pub(super) fn write_derivative(&self, terms: Terms, rows: &Rows, binding: &[usize], change: &mut [f64]) {
        let layout = rows.state().layout();
        change.copy_from_slice(terms.derivative());
        change[layout.positions..][..layout.rates].copy_from_slice(&self.accelerations);
        change[change.len() - 1] += self.power(rows, binding);
    }

    /// The power of the rows' forces, as their laws have it: a binding row does work only if it is driven.
    pub(super) fn power(&self, rows: &Rows, binding: &[usize]) -> f64 {
        let driven: f64 = binding.iter().map(|&row| -self.forces[row] * rows.offset(row)).sum();
        let sliding = self.slides.iter().flat_map(|slide| slide.rows.clone());
        driven + sliding.map(|row| self.forces[row] * rows.along(row, rows.state().rates())).sum::<f64>()
    }
}

/// Writes a solution's forces, unscaled, by the rows of the model.
pub(super) fn write_forces(factored: &Factored, solution: &Solution, forces: &mut [f64]) {
    let jacobian = factored.jacobian();
    for ((&row, weight), force) in jacobian.rows().iter().zip(jacobian.weights()).zip(&solution.forces) {
        forces[row] = force * weight;
    }
}
