//! The variables of a model, and the derivatives that are taken along its motion.
//!
//! A reaction load is the generalised force on a *virtual* coordinate, which is held at zero. Virtual coordinates are
//! numbered after the real ones and are ordinary until [`Variables::real`] removes them.

use std::array::from_fn;

use dalembert_expr::{Derivative, Expr, Kind, Substitution, inputs_of};
use dalembert_model::{Coordinate, Id, Model};
use dalembert_system::Layout;

use crate::vector::{Mat3, Vec3, quaternion_product};

pub(crate) fn time() -> Expr {
    Expr::input(Kind::Time, 0)
}

pub(crate) fn position(index: usize) -> Expr {
    Expr::input(Kind::Position, index)
}

pub(crate) fn rate(index: usize) -> Expr {
    Expr::input(Kind::Rate, index)
}

pub(crate) fn acceleration(index: usize) -> Expr {
    Expr::input(Kind::Acceleration, index)
}

pub(crate) fn state(index: usize) -> Expr {
    Expr::input(Kind::State, index)
}

pub(crate) fn parameter(index: usize) -> Expr {
    Expr::input(Kind::Parameter, index)
}

/// λ, the force of a row.
pub(crate) fn multiplier(row: usize) -> Expr {
    Expr::input(Kind::Multiplier, row)
}

pub(crate) fn work() -> Expr {
    Expr::input(Kind::Other, 0)
}

/// A value of a pair, which the runtime works out.
pub(crate) fn pair_channel(index: usize) -> Expr {
    Expr::input(Kind::Other, 1 + index)
}

/// The index of each of those that occurs in `roots`.
pub(crate) fn pair_channels_of(roots: &[Expr]) -> impl Iterator<Item = usize> + use<> {
    inputs_of(roots, Kind::Other).into_iter().filter_map(|index| index.checked_sub(1))
}

/// Where a coordinate's positions and rates start.
#[derive(Clone, Copy)]
pub(crate) struct Indices {
    pub(crate) position: usize,
    pub(crate) rate: usize,
    pub(crate) is_orientation: bool,
}

impl Indices {
    pub(crate) fn quaternion(self) -> [Expr; 4] {
        from_fn(|i| position(self.position + i))
    }

    pub(crate) fn spin(self) -> Vec3 {
        Vec3(from_fn(|i| rate(self.rate + i)))
    }
}

/// The ways in which an expression is differentiated in time.
#[derive(Clone, Copy)]
pub(crate) enum Along {
    /// The total derivative.
    Motion,
    /// The total derivative, with no acceleration.
    Coasting,
    /// Positions move at their rates; all else stands still. The result is linear in the rates.
    Positions,
    /// Time and states move; positions and rates stand still.
    Clock,
}

pub(crate) struct Variables {
    /// For each real coordinate.
    pub(crate) coordinates: Vec<Indices>,
    /// How many real positions there are.
    pub(crate) positions: usize,
    /// How many real rates there are.
    pub(crate) rates: usize,
    /// How many virtual coordinates there are.
    pub(crate) virtuals: usize,
    /// q̇ for each position, the virtual ones too.
    pub(crate) position_rates: Vec<Expr>,
    /// ż for each state.
    pub(crate) state_rates: Vec<Expr>,
    work_rate: Expr,
    derivatives: [Option<Derivative>; 4],
    /// Whether those remember anything that depends on a state.
    has_derived_states: bool,
    without_virtuals: Substitution,
    without_rates: Substitution,
}

impl Variables {
    pub(crate) fn new(model: &Model, virtuals: usize) -> Self {
        let (mut coordinates, mut position_rates, mut rates) = (Vec::new(), Vec::new(), 0);
        for coordinate in model.coordinates.entries() {
            let is_orientation = matches!(coordinate.item, Coordinate::Orientation { .. });
            let indices = Indices { position: position_rates.len(), rate: rates, is_orientation };
            coordinates.push(indices);
            if is_orientation {
                let Vec3([x, y, z]) = indices.spin() * Expr::from(0.5);
                position_rates.extend(quaternion_product(indices.quaternion(), [Expr::ZERO, x, y, z]));
            } else {
                position_rates.push(rate(rates));
            }
            rates += if is_orientation { 3 } else { 1 };
        }
        let positions = position_rates.len();
        position_rates.extend((0..virtuals).map(|i| rate(rates + i)));
        let held = (0..virtuals).flat_map(|i| [position(positions + i), rate(rates + i), acceleration(rates + i)]);
        Self {
            coordinates,
            positions,
            rates,
            virtuals,
            position_rates,
            state_rates: vec![Expr::ZERO; model.states.len()],
            work_rate: Expr::ZERO,
            derivatives: Default::default(),
            has_derived_states: false,
            without_virtuals: Substitution::new(held.map(|input| (input, Expr::ZERO))),
            without_rates: Substitution::new((0..rates + virtuals).map(|i| (rate(i), Expr::ZERO))),
        }
    }

    pub(crate) fn of(&self, coordinate: Id<Coordinate>) -> Indices {
        self.coordinates[coordinate.index()]
    }

    /// The layout of the inputs, as far as the work.
    pub(crate) fn layout(&self) -> Layout {
        Layout { positions: self.positions, rates: self.rates, states: self.state_rates.len(), ..Layout::default() }
    }

    /// The number of rates, the virtual ones too.
    pub(crate) fn all_rates(&self) -> usize {
        self.rates + self.virtuals
    }

    pub(crate) fn set_state_rate(&mut self, index: usize, rate: Expr) {
        self.state_rates[index] = rate;
        if std::mem::take(&mut self.has_derived_states) {
            self.derivatives = Default::default();
        }
        for along in [Along::Motion, Along::Coasting, Along::Clock] {
            if let Some(derivative) = &mut self.derivatives[along as usize] {
                derivative.insert(state(index), rate);
            }
        }
    }

    pub(crate) fn set_work_rate(&mut self, power: Expr) {
        self.work_rate = power;
        self.derivatives[Along::Motion as usize] = None;
    }

    /// With every virtual coordinate at zero.
    pub(crate) fn real(&mut self, expr: Expr) -> Expr {
        if self.virtuals == 0 { expr } else { self.without_virtuals.of(expr) }
    }

    pub(crate) fn real_vector(&mut self, vector: Vec3) -> Vec3 {
        vector.map(|component| self.real(component))
    }

    /// With every rate at zero.
    pub(crate) fn standing(&mut self, expr: Expr) -> Expr {
        self.without_rates.of(expr)
    }

    /// The total time derivative.
    pub(crate) fn der(&mut self, expr: Expr) -> Expr {
        self.differentiate(Along::Motion, expr)
    }

    pub(crate) fn differentiate_vector(&mut self, along: Along, vector: Vec3) -> Vec3 {
        vector.map(|component| self.differentiate(along, component))
    }

    pub(crate) fn differentiate(&mut self, along: Along, expr: Expr) -> Expr {
        if expr.is_fixed() {
            return Expr::ZERO;
        }
        self.has_derived_states |= expr.depends_on(Kind::State);
        let mut derivative = self.derivatives[along as usize].take().unwrap_or_else(|| self.seed(along));
        let result = derivative.of(expr);
        self.derivatives[along as usize] = Some(derivative);
        result
    }

    fn seed(&self, along: Along) -> Derivative {
        let mut seeds = Vec::new();
        if !matches!(along, Along::Positions) {
            seeds.push((time(), Expr::ONE));
            seeds.extend(self.state_rates.iter().enumerate().map(|(i, &rate)| (state(i), rate)));
        }
        if !matches!(along, Along::Clock) {
            seeds.extend(self.position_rates.iter().enumerate().map(|(i, &rate)| (position(i), rate)));
            // Ṙ = R·[ω]× is far shorter than the way through the quaternion.
            for indices in self.coordinates.iter().filter(|indices| indices.is_orientation) {
                let matrix = Mat3::of_quaternion(indices.quaternion());
                seeds.extend(matrix.entries().zip(Mat3(matrix.0.map(|row| row.cross(indices.spin()))).entries()));
            }
        }
        if matches!(along, Along::Motion) {
            seeds.extend((0..self.all_rates()).map(|i| (rate(i), acceleration(i))));
            seeds.push((work(), self.work_rate));
        }
        Derivative::new(seeds)
    }
}
