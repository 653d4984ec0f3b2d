//! Writes a derived model out.

pub mod rust;
