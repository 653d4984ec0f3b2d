//! Stands in for the machine-code back end on processors that have none.

use std::convert::Infallible;
use std::marker::PhantomData;

use dalembert_expr::Program;
use dalembert_system::Table;

use crate::Backend;

pub(crate) fn supports(_: Backend) -> bool {
    false
}

pub(crate) trait Packed {}
impl<T> Packed for T {}

/// Has no values.
pub(crate) struct Native<T>(Infallible, PhantomData<T>);

impl<T> Native<T> {
    pub(crate) fn compile(_: &Program, _: Backend) -> Option<Self> {
        None
    }

    pub(crate) fn run(&self, _: [&[T]; 2], _: Option<[&[T]; 2]>, _: &[Table], _: &mut [T]) {
        match self.0 {}
    }
}
