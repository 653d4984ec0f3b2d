//! The parts that any model may use by name.

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../parts/", $name, ".yaml")))),*] };
}

/// The name and the text of each part of the library.
pub const PARTS: &[(&str, &str)] = embedded!["beam", "dc_motor", "gear_pair", "pid", "tyre"];
