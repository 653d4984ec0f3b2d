//! What elements are lowered to, beside energies and forces. Each type gathers one kind, with its kernel's outputs.

mod columns;
mod family;
mod guards;
mod rows;
mod scene;

pub(crate) use self::columns::Columns;
pub(crate) use self::family::{Differences, Family};
pub(crate) use self::guards::Guards;
pub(crate) use self::rows::{RowEquation, Rows};
pub(crate) use self::scene::Scene;
