//! The example models, embedded for `dalembert new`.
//!
//! An inner crate of dalembert: its interface is unstable. It is a crate so that the files travel with a package, and
//! so that editing a model rebuilds nothing but the binary.

macro_rules! embedded {
    ($($path:literal,)*) => { &[$(($path, include_bytes!($path)),)*] };
}

/// Each model and data file in this folder, with its bytes. A test checks that none is missing.
pub const FILES: &[(&str, &[u8])] = embedded! {
    "cart_pole.yaml",
    "double_pendulum.yaml",
    "jack_in_box.yaml",
    "pendulum.yaml",
    "spatial_arm.yaml",
};
