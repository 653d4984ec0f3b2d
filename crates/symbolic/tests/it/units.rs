//! A change of units changes nothing else: no element has a length, a time or a mass of its own.

use std::fmt::Write;

use dalembert_system::Kernel;
use fastrand::Rng;

use crate::rig::{Rig, assert_near, within};

/// A body on a rough rail, held by a spring, a coupled bushing and a damped cable through a skew pulley and a ring.
/// `L`, `T` and `M` are what one metre, second and kilogram come to.
const MODEL: &str = "
coordinates:
  x: {initial: x0 * L, rate: u0 * L / T}
  y: {initial: y0 * L, rate: v0 * L / T}
  a: {initial: a0, rate: 1 / T}
gravity: [0, -9.81 * L / T^2]
frames:
  body: {translate: [x, y], rotate: a}
  hook: {parent: body, translate: [0.1 * L, 0.2 * L]}
  eye: {translate: [0, 2 * L]}
  sheave: {translate: [L, 3 * L, 0.05 * L], rotate: {x: 0.1}}
  drum: {translate: [3 * L, 0]}
bodies: {body: {mass: 2 * M, inertia: 0.3 * M * L^2}}
springs: {coil: {frames: [hook, eye], length: L, stiffness: 5 * M / T^2, damping: M / T}}
frictions: {grip: {frame: body, coulomb: 0.3, breakaway: 0.5, breakaway_velocity: 0.1 * L / T}}
bushings: {mount: {frames: [body, world], file: mount.bus, coupling: spherical}}
cables:
  rope:
    stiffness: 50 * M / T^2
    damping: M / T
    length: rest * L
    path:
      - {point: hook}
      - {ring: eye}
      - {pulley: sheave, radius: 0.2 * L, wrap: cw}
      - {winch: drum, radius: 0.3 * L, wrap: cw}
";

fn bushing([length, time, mass]: [f64; 3]) -> String {
    let mut text = "[UNITS]\nLENGTH='m'\nANGLE='rad'\nFORCE='n'\nMASS='kg'\nTIME='s'\n[DAMPING]\n".to_owned();
    let force = mass * length / (time * time);
    let axes = ["FX", "FY", "FZ"].map(|axis| (axis, length, force)).into_iter();
    let axes = axes.chain(["TX", "TY", "TZ"].map(|axis| (axis, 1.0, force * length)));
    for (axis, travel, load) in axes.clone() {
        writeln!(text, "{axis}_DAMPING = {:e}", load * time / travel).unwrap();
    }
    for (axis, travel, load) in axes {
        writeln!(text, "[{axis}_CURVE]").unwrap();
        for x in (-4..=4).map(|i| f64::from(i) / 4.0) {
            writeln!(text, "{:e} {:e}", x * travel, (x + x * x * x) * load).unwrap();
        }
    }
    text
}

fn rig(seed: u64, units @ [length, time, mass]: [f64; 3]) -> Rig {
    let mut random = Rng::with_seed(seed);
    let [x, y, u, v, a] = [0.4, 0.4, 0.2, 0.2, 0.5].map(|size| within(&mut random, size));
    let rest = if seed.is_multiple_of(2) { 5 } else { 10 };
    let start = format!("x0: {x}, y0: {y}, u0: {u}, v0: {v}, a0: {a}, rest: {rest}");
    let parameters = format!("parameters: {{L: {length:e}, T: {time:e}, M: {mass:e}, {start}}}");
    Rig::with_file(&(parameters + MODEL), &bushing(units))
}

#[test]
fn accelerations_and_guards_follow_the_units() {
    for seed in 0..16_u64 {
        let power = |bit: u64, size: f64| if seed >> bit & 1 == 0 { size } else { size.recip() };
        let units @ [length, time, _] = [power(1, 1e6), power(2, 1e6), power(3, 1e12)];
        let (plain, scaled) = (rig(seed, [1.0; 3]), rig(seed, units));
        let travels = scaled.accelerations().iter().zip([length, length, 1.0]);
        let found: Vec<f64> = travels.map(|(acceleration, travel)| acceleration * time * time / travel).collect();
        assert_near(&found, plain.accelerations(), 1e-10, &format!("seed {seed}"));

        let signs = |rig: Rig| Vec::from_iter(rig.evaluate(Kernel::Guards).iter().map(|guard| guard.partial_cmp(&0.0)));
        assert_eq!(signs(scaled), signs(plain), "seed {seed}");
    }
}
