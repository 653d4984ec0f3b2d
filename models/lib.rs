//! The example models, embedded for `dalembert new`.
//!
//! An inner crate of dalembert: its interface is unstable. It is a crate so that the files travel with a package, and
//! so that editing a model rebuilds nothing but the binary.

macro_rules! embedded {
    ($($path:literal,)*) => { &[$(($path, include_bytes!($path)),)*] };
}

/// Each model and data file in this folder, with its bytes. A test checks that none is missing.
pub const FILES: &[(&str, &[u8])] = embedded! {
    "arm_bushing.bus",
    "atwood.yaml",
    "block_and_tackle.yaml",
    "cart_pole.yaml",
    "crane.yaml",
    "double_pendulum.yaml",
    "engine_mount.bus",
    "engine_mounts.yaml",
    "jack_in_box.yaml",
    "misaligned_pulley.yaml",
    "pendulum.yaml",
    "road.csv",
    "spatial_arm.yaml",
    "suspension_arm.yaml",
};
