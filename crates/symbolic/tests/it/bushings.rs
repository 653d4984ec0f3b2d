//! Bushings between two free bodies.

use std::fmt::Write;

use dalembert_system::Kernel;
use fastrand::Rng;
use nalgebra::Vector3;

use crate::rig::{Rig, assert_near, within};

const COUPLINGS: [&str; 3] = ["rectangular", "cylindrical", "spherical"];
const LOADS: [&str; 6] = ["mount.FX", "mount.FY", "mount.FZ", "mount.MX", "mount.MY", "mount.MZ"];

/// A property file in SI, with points at whole deflections from −6 to 6; `load` is given the axis and the deflection.
fn file(mut load: impl FnMut(f64, f64) -> f64) -> String {
    let mut text = "[UNITS]\nLENGTH='m'\nANGLE='rad'\nFORCE='n'\nMASS='kg'\nTIME='s'\n[DAMPING]\n".to_owned();
    let axes = || ["FX", "FY", "FZ", "TX", "TY", "TZ"].into_iter().zip(1..);
    axes().for_each(|(axis, i)| writeln!(text, "{axis}_DAMPING = {i}").unwrap());
    for (axis, i) in axes() {
        writeln!(text, "[{axis}_CURVE]").unwrap();
        (-6..=6).map(f64::from).for_each(|x| writeln!(text, "{x} {}", load(f64::from(i), x)).unwrap());
    }
    text
}

/// Bodies `a` and `b`, up to `size` from being in the same place, and as fast.
fn pair(random: &mut Rng, size: f64, coupling: &str, adjustments: &str) -> String {
    let mut text = "coordinates:\n".to_owned();
    for body in ["a", "b"] {
        for axis in ["x", "y", "z"] {
            writeln!(text, "  {body}{axis}: {{initial: {}, rate: {}}}", within(random, size), within(random, size))
                .unwrap();
        }
        let [x, y, z, rate @ ..] = [(); 6].map(|()| within(random, 0.5 * size));
        writeln!(text, "  R{body}: {{orientation: [{{x: {x}}}, {{y: {y}}}, {{z: {z}}}], rate: {rate:?}}}").unwrap();
    }
    text + &format!(
        "frames: {{a: {{translate: [ax, ay, az], rotate: Ra}}, b: {{translate: [bx, by, bz], rotate: Rb}}}}
bodies: {{a: {{mass: 2, inertia: 3}}, b: {{mass: 5, inertia: 7}}}}
bushings: {{mount: {{frames: [a, b], file: mount.bus, coupling: {coupling}, {adjustments}}}}}"
    )
}

#[test]
fn a_free_pair_keeps_its_momentum_and_books_its_work() {
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let file = file(|axis, x| axis * x * x * x + within(random, 5.0));
        let adjustments =
            "x: {displacement_offset: 0.3, force_offset: 4, velocity_scale: 2}, ry: {velocity_offset: t + 1}";
        let text = pair(random, 1.0, COUPLINGS[seed as usize % 3], adjustments);
        let rig = Rig::with_file(&text, &file);
        let (mut force, mut moment) = (Vector3::zeros(), Vector3::zeros());
        for (body, mass, inertia, first) in [("a", 2.0, 3.0, 0), ("b", 5.0, 7.0, 6)] {
            let (origin, axes) = rig.pose(body);
            let [linear, angular] = [first, first + 3].map(|i| Vector3::from_row_slice(&rig.accelerations()[i..i + 3]));
            assert!(linear.norm() > 1e-2 && angular.norm() > 1e-2);
            force += mass * linear;
            moment += origin.cross(&(mass * linear)) + axes * (inertia * angular);
        }
        assert_near(&[force.norm(), moment.norm()], &[0.0; 2], 1e-12, &text);
        assert_near(&[rig.rate_of("energy.total")], &[rig.terms().power], 1e-12, &text);
        assert_near(
            &rig.columns(["mount.ACCY", "mount.RACCX"]),
            &["mount.VY", "mount.WX"].map(|v| rig.rate_of(v)),
            1e-12,
            &text,
        );
    }
}

#[test]
fn a_bushing_that_is_linear_where_it_is_used_gives_one_load_under_every_coupling() {
    // The bend at the far ends keeps the curves from being recognised as straight lines.
    let file = file(|axis, x| 3.0 + 10.0 * axis * x + if x.abs() > 5.0 { x } else { 0.0 });
    for seed in 0..20 {
        for coupling in COUPLINGS {
            let text = pair(&mut Rng::with_seed(seed), 0.7, coupling, "");
            let rig = Rig::with_file(&text, &file);
            let [d, v] = [["DX", "DY", "DZ", "AX", "AY", "AZ"], ["VX", "VY", "VZ", "WX", "WY", "WZ"]]
                .map(|names| names.map(|name| rig.column(&format!("mount.{name}"))));
            let expected: Vec<f64> = (0..6).map(|i| -3.0 - (i + 1) as f64 * (10.0 * d[i] + v[i])).collect();
            assert_near(&rig.columns(LOADS), &expected, 1e-13, &text);
        }
    }
}

#[test]
fn at_zero_deflection_the_load_and_its_slope_are_those_of_the_curves() {
    // Akima's slope of an odd cubic's points, at 0, is that of its first chord.
    let file = file(|axis, x| 2.0 + axis * (x + x * x * x));
    for (coupling, size) in COUPLINGS.into_iter().flat_map(|coupling| [0.0, 1e-200, 1e-14].map(|size| (coupling, size)))
    {
        let text = pair(&mut Rng::with_seed(1), size, coupling, "");
        let rig = Rig::with_file(&text, &file);
        assert_near(&rig.columns(LOADS), &[-2.0; 6], 1e-12, &text);
        let slopes = rig.slope(Kernel::Outputs, &[0.0, 1.0, 1.0, 1.0]);
        assert_near(
            &LOADS.map(|name| slopes[rig.description().column(name).unwrap()])[..3],
            &[-2.0, -4.0, -6.0],
            1e-12,
            &text,
        );
        assert!(rig.slope(Kernel::Derivative, &vec![1.0; rig.layout.work()]).iter().all(|slope| slope.is_finite()));
    }
}

#[test]
fn coupled_axes_read_their_curves_at_the_whole_deflection() {
    let file = file(|axis, x| 1.0 + axis * x * x * x + x * x);
    let text = "coordinates: {x: -3, y: 4}
frames: {part: {translate: [x, y]}}
bodies: {part: {mass: 1}}
bushings: {mount: {frames: [part, world], file: mount.bus, coupling: cylindrical}}";
    let expected = [-1.0 - 0.6 * (-125.0 + 25.0), -1.0 - 0.8 * (250.0 + 25.0), -1.0];
    assert_near(&Rig::with_file(text, &file).columns(LOADS)[..3], &expected, 1e-13, "");
}
