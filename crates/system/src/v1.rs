//! What generated Rust of version 1 is written against. Such code compiles, and means the same, with every later release.
//!
//! | item | what stays |
//! |---|---|
//! | [`Dynamics`], [`Error`] | all of them; they are for your own code |
//! | [`System`] | its name, and its use in `dalembert::Model::from_generated` |
//! | [`GenericKernels`], [`Kernel`], [`Real`], [`Table`] | what generated code does with them. They may gain variants and methods |

use std::fmt;
use std::marker::PhantomData;

use crate::compiled::Compiled;
pub use crate::kernel::{Kernel, System};
pub use crate::real::Real;
pub use crate::table::Table;
use crate::{Description, Diagnostic};

/// A model's kernels, written once for every kind of number.
pub trait GenericKernels: 'static {
    /// Writes all the outputs of a kernel, and ignores one that the model does not have.
    fn evaluate<T: Real>(kernel: Kernel, inputs: &[T], constants: &[T], tables: &[Table], outputs: &mut [T]);
}

impl System {
    /// The system of a generated module.
    ///
    /// # Panics
    /// If `description` is not the JSON that was generated with the kernels.
    pub fn from_generated<K: GenericKernels>(description: &str) -> Self {
        Self::new(parse(description, false), Box::new(Compiled::<K>(PhantomData)))
    }

    /// The same, for a module whose JSON is in the compact form.
    ///
    /// # Panics
    /// Likewise.
    pub fn from_packed<K: GenericKernels>(description: &str) -> Self {
        Self::new(parse(description, true), Box::new(Compiled::<K>(PhantomData)))
    }
}

/// Not generic, so that no crate with generated code has to compile the parser again, which takes seconds.
#[inline(never)]
fn parse(text: &str, is_packed: bool) -> Description {
    let description = if is_packed { Description::unpack(text) } else { serde_json::from_str(text) };
    description.unwrap_or_else(|error| panic!("the generated description is damaged ({error}): derive the model again"))
}

/// The accelerations of a model in free motion, that is, with every contact open and every inextensible cable slack.
/// It integrates nothing, and after its first use allocates nothing.
///
/// A *state* is the positions, then the rates, then the model's `states`, in the order of a trajectory's columns. The
/// four positions of an orientation must be a unit quaternion.
#[derive(Clone)]
pub struct Dynamics(crate::Dynamics);

impl Dynamics {
    /// With the model's own parameters.
    ///
    /// # Errors
    /// If the accelerations depend on more than the state, or need a constraint solver.
    pub fn new(system: System) -> Result<Self, Error> {
        crate::Dynamics::new(system).map(Self).map_err(Error)
    }

    /// The length of a state.
    pub fn state_count(&self) -> usize {
        self.0.state_count()
    }

    /// The number of accelerations.
    pub fn rate_count(&self) -> usize {
        self.0.rate_count()
    }

    /// Sets a parameter. Those defined from it follow.
    ///
    /// # Errors
    /// If there is no such parameter, or the value is not allowed. Nothing then changes.
    pub fn set_parameter(&mut self, name: &str, value: f64) -> Result<(), Error> {
        self.0.set_parameter(name, value).map_err(Error)
    }

    /// The derivative of each rate, at time `t`.
    ///
    /// # Errors
    /// If `state` has the wrong length, or an acceleration is not finite.
    #[inline]
    pub fn accelerations(&mut self, t: f64, state: &[f64]) -> Result<&[f64], Error> {
        self.0.accelerations(t, state).map_err(Error)
    }
}

impl fmt::Debug for Dynamics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Dynamics").finish_non_exhaustive()
    }
}

/// Why [`Dynamics`] refused. It displays as the command line would show it.
#[derive(Clone, Debug)]
pub struct Error(Diagnostic);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
