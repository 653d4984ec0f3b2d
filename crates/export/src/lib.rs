//! What a Functional Mock-up Unit offers, and the archive that holds it.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

#[cfg(feature = "archive")]
mod archive;
mod interface;
#[cfg(feature = "archive")]
mod platform;
#[cfg(feature = "archive")]
mod xml;

pub use interface::{Causality, Experiment, INTERFACE, Interface, MODEL, Source, Unit, Variability, Variable};
#[cfg(feature = "archive")]
pub use {archive::archive, platform::Libraries};

/// A version of the standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fmi {
    /// 2.0
    Two,
    /// 3.0
    Three,
}

impl Fmi {
    /// As the standard writes it.
    pub fn number(self) -> &'static str {
        if self == Self::Two { "2.0" } else { "3.0" }
    }
}
