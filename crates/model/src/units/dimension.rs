//! Physical dimensions.

use std::fmt;

/// The powers of the base units of SI: kg, m, s, A, K, mol and cd. An angle has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension([i8; 7]);

const BASE_UNITS: [&str; 7] = ["kg", "m", "s", "A", "K", "mol", "cd"];

impl Dimension {
    pub(crate) const NONE: Self = Self::of(0, 0, 0);
    pub(crate) const MASS: Self = Self::of(1, 0, 0);
    pub(crate) const LENGTH: Self = Self::of(0, 1, 0);
    pub(crate) const TIME: Self = Self::of(0, 0, 1);
    pub(crate) const RATE: Self = Self::of(0, 0, -1);
    pub(crate) const SPEED: Self = Self::of(0, 1, -1);
    pub(crate) const ACCELERATION: Self = Self::of(0, 1, -2);
    pub(crate) const FORCE: Self = Self::of(1, 1, -2);
    /// Also of a torque.
    pub(crate) const ENERGY: Self = Self::of(1, 2, -2);
    pub(crate) const INERTIA: Self = Self::of(1, 2, 0);
    pub(crate) const STIFFNESS: Self = Self::of(1, 0, -2);
    pub(crate) const DAMPING: Self = Self::of(1, 0, -1);
    pub(crate) const TORSIONAL_DAMPING: Self = Self::of(1, 2, -1);

    /// Of these powers of mass, length and time.
    pub(crate) const fn of(mass: i8, length: i8, time: i8) -> Self {
        Self([mass, length, time, 0, 0, 0, 0])
    }

    pub(super) const fn new(powers: [i8; 7]) -> Self {
        Self(powers)
    }

    /// This times a power of another; none if a power of a base unit would be a fraction, or absurd.
    pub(crate) fn times(self, other: Self, power: f64) -> Option<Self> {
        let powers = std::array::from_fn(|base| f64::from(self.0[base]) + power * f64::from(other.0[base]));
        powers.iter().all(|it: &f64| it.fract() == 0.0 && it.abs() < 100.0).then(|| Self(powers.map(|it| it as i8)))
    }

    /// Of kg, m, s, A, K, mol and cd.
    pub fn powers(self) -> [i8; 7] {
        self.0
    }

    /// Its unit in SI, as a model would write it; empty if it has none.
    pub fn si_unit(self) -> String {
        match self.named() {
            _ if self == Self::NONE => String::new(),
            Some((_, unit)) => unit.into(),
            None => self.in_base_units(),
        }
    }

    /// What it is called, and its unit.
    fn named(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::MASS => ("a mass", "kg"),
            Self::LENGTH => ("a length", "m"),
            Self::TIME => ("a time", "s"),
            Self::RATE => ("a rate", "1/s"),
            Self::SPEED => ("a speed", "m/s"),
            Self::ACCELERATION => ("an acceleration", "m/s^2"),
            Self::FORCE => ("a force", "N"),
            Self::ENERGY => ("a torque or an energy", "N*m"),
            Self::INERTIA => ("a moment of inertia", "kg*m^2"),
            Self::STIFFNESS => ("a stiffness", "N/m"),
            Self::DAMPING => ("a damping", "N*s/m"),
            _ => return None,
        })
    }

    fn in_base_units(self) -> String {
        let factor = |(name, power): (&str, i8)| if power == 1 { name.to_owned() } else { format!("{name}^{power}") };
        let with_sign =
            |sign: i8| BASE_UNITS.into_iter().zip(self.0.map(|it| sign * it)).filter(|it| it.1 > 0).map(factor);
        let above = Some(Vec::from_iter(with_sign(1)).join("*")).filter(|above| !above.is_empty());
        with_sign(-1).fold(above.unwrap_or("1".to_owned()), |all, below| format!("{all}/{below}"))
    }
}

/// As in "a length (m)".
impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.named() {
            _ if *self == Self::NONE => write!(f, "a pure number or an angle"),
            Some((noun, unit)) => write!(f, "{noun} ({unit})"),
            None => write!(f, "a quantity in {}", self.in_base_units()),
        }
    }
}
