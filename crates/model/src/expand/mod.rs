//! Repetition, parts and joints, written out as the plain entries of a [`Model`](crate::Model).
//!
//! Repetition works on the YAML tree. A part is read alone, perhaps mirrored, and grafted on. Joints come last.

mod budget;
mod constants;
mod graft;
mod joints;
mod library;
mod mirror;
mod motion;
mod moving;
mod omit;
mod repeat;
mod signals;
mod tables;
mod tree;
mod walk;

pub(crate) use self::{
    budget::Budget,
    constants::{Constants, Given},
    graft::{Offsets, renumber},
    joints::{Connection, connect},
    mirror::mirror,
    repeat::repeat,
};
pub use self::{library::PARTS, signals::Signal};
