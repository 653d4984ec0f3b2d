//! The units of columns.

/// An SI unit, or none that is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Unit {
    base: &'static str,
    /// How often it is divided by seconds.
    per_second: u8,
}

impl Unit {
    pub(crate) const UNKNOWN: Self = Self::of("");
    pub(crate) const SECOND: Self = Self::of("s");
    pub(crate) const METRE: Self = Self::of("m");
    pub(crate) const RADIAN: Self = Self::of("rad");
    pub(crate) const NEWTON: Self = Self::of("N");
    pub(crate) const NEWTON_METRE: Self = Self::of("N·m");
    pub(crate) const JOULE: Self = Self::of("J");

    const fn of(base: &'static str) -> Self {
        Self { base, per_second: 0 }
    }

    /// The unit of the time derivative.
    pub(crate) fn rate(self) -> Self {
        if self == Self::UNKNOWN { self } else { Self { per_second: self.per_second.saturating_add(1), ..self } }
    }

    /// The unit of a force that works through a length, or a speed, of this unit.
    pub(crate) fn force(self) -> Self {
        match Self::of(self.base) {
            Self::METRE => Self::NEWTON,
            Self::RADIAN => Self::NEWTON_METRE,
            _ => Self::UNKNOWN,
        }
    }

    /// The unit of a sum. A term whose unit is not known has that of the other.
    pub(super) fn or(self, other: Self) -> Self {
        if self == Self::UNKNOWN { other } else { self }
    }

    pub(crate) fn text(self) -> String {
        match (self.base, self.per_second) {
            ("J", 1) => "W".to_owned(),
            (base, 0) => base.to_owned(),
            ("s", _) | (_, 3..) => String::new(),
            (base, 1) => format!("{base}/s"),
            (base, _) => format!("{base}/s²"),
        }
    }
}
