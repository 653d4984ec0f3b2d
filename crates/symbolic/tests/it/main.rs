//! Derives models and evaluates their kernels directly, with no runtime between.

mod bushings;
mod cables;
mod collisions;
mod elements;
mod joints;
mod limits;
mod mechanisms;
mod printing;
mod reader;
mod rig;
mod units;
