//! The example models, embedded for `dalembert new`.
//!
//! An inner crate of dalembert: its interface is unstable. It is a crate so that the files travel with a package, and
//! so that editing a model rebuilds nothing but the binary.

macro_rules! embedded {
    ($($path:literal,)*) => { &[$(($path, include_bytes!($path)),)*] };
}

/// Each model and data file in this folder, with its bytes. A test checks that none is missing.
pub const FILES: &[(&str, &[u8])] = embedded! {
    "andrews_squeezer.yaml",
    "arm_bushing.bus",
    "atwood.yaml",
    "block_and_tackle.yaml",
    "bouncing_ball.yaml",
    "bricard.yaml",
    "car.yaml",
    "cart_pole.yaml",
    "cart_pole_swing_up.yaml",
    "crane.yaml",
    "die.yaml",
    "double_four_bar.yaml",
    "double_pendulum.yaml",
    "double_wishbone.yaml",
    "engine_mount.bus",
    "engine_mounts.yaml",
    "flexible_slider_crank.yaml",
    "four_bar.yaml",
    "heavy_top.yaml",
    "horizontal_rail.yaml",
    "inclined_rail.yaml",
    "jack_at_rest.yaml",
    "jack_in_box.yaml",
    "jansen_leg.yaml",
    "jansen_points.csv",
    "misaligned_pulley.yaml",
    "motor_winch.yaml",
    "moving_belt.yaml",
    "newtons_cradle.yaml",
    "pendulum.yaml",
    "road.csv",
    "rolling_disc.yaml",
    "skidding_ball.yaml",
    "slider_crank.yaml",
    "sliding_rod.yaml",
    "spatial_arm.yaml",
    "stewart_platform.yaml",
    "suspension_arm.yaml",
    "t_handle.yaml",
    "universal_joint.yaml",
    "vertical_rail.yaml",
    "walker.yaml",
    "wishbone_points.csv",
    "woodpecker.yaml",
};
