//! Random impacts with friction: none gains energy, leaves the cone or ends approaching.

use dalembert::{Model, Options};
use fastrand::Rng;
use nalgebra::{Matrix3, Vector3};

use crate::throwing::between;
use crate::{model, run, values};

/// A body of unit mass whose points all lie on the floor. Small turns about fixed axes are enough at one instant.
fn body(points: usize, is_spatial: bool) -> Model {
    let each = |line: &dyn Fn(usize) -> String| (0..points).map(line).collect::<Vec<_>>().join(", ");
    let (coordinates, turn, sideways) = match is_spatial {
        true => (", y: 0, R: {orientation: 0}", "R", "y"),
        false => (", pitch: 0", "{y: pitch}", "0"),
    };
    model(&format!(
        "parameters: {{e: 1, mu: 0, h: 1, Ix: 1, Iy: 1, Iz: 1, {}}}
coordinates: {{x: 0, z: h{coordinates}}}
frames: {{body: {{translate: [x, {sideways}, z], rotate: {turn}}}, {}}}
bodies: {{body: {{mass: 1, inertia: [Ix, Iy, Iz]}}}}
contacts: {{floor: {{points: [{}], planes: [world], normal: z, restitution: e, friction: mu}}}}
outputs: {{vx: der(body.x), vy: der(body.y), vz: der(body.z), wx: body.wx, wy: body.wy, wz: body.wz}}",
        each(&|i| format!("x{i}: 0, y{i}: 0")),
        each(&|i| format!("p{i}: {{parent: body, translate: [x{i}, y{i}, -h]}}")),
        each(&|i| format!("p{i}")),
    ))
}

#[derive(Clone, Copy, Debug)]
struct Motion {
    speed: Vector3<f64>,
    spin: Vector3<f64>,
}

#[derive(Debug)]
struct Impact {
    arms: Vec<Vector3<f64>>,
    inertia: Vector3<f64>,
    mu: f64,
    e: f64,
    before: Motion,
}

impl Impact {
    fn random(rng: &mut Rng, points: usize, is_spatial: bool) -> Self {
        let (flat, h) = (f64::from(is_spatial), between(rng, 0.05, 1.0));
        let mut vector = |mask: [f64; 3]| Vector3::from(mask.map(|size| size * between(rng, -1.0, 1.0)));
        let arms: Vec<_> = (0..points).map(|_| vector([1.0, flat, 0.0]) - h * Vector3::z()).collect();
        let mut before = Motion { speed: vector([2.0, 2.0 * flat, 0.0]), spin: vector([flat, 1.0, flat]) };
        // The second moments along the axes make inertias that a real body could have.
        let moments = vector([1.0; 3]).map(|exponent| 10_f64.powf(exponent - 1.3));
        before.speed.z = -before.spin.cross(&arms[0]).z - 10_f64.powf(between(rng, -2.0, 0.5));
        let e = [0.0, 1.0, rng.f64(), rng.f64()][rng.usize(..4)];
        Self { arms, inertia: moments.map(|own| moments.sum() - own), mu: 3.0 * rng.f64().powi(2), e, before }
    }

    fn simulate(&self, model: &Model) -> Motion {
        let Motion { speed, spin } = self.before;
        let mut options = Options::new().set("e", self.e).set("mu", self.mu).set("h", -self.arms[0].z);
        let rates: &[_] = match model.rates().len() {
            3 => &[("der(pitch)", spin.y)],
            _ => &[("der(y)", speed.y), ("R.wx", spin.x), ("R.wy", spin.y), ("R.wz", spin.z)],
        };
        let inertia = ["Ix", "Iy", "Iz"].into_iter().zip(self.inertia.iter().copied());
        for (name, value) in inertia.chain([("der(x)", speed.x), ("der(z)", speed.z)]).chain(rates.iter().copied()) {
            options = options.set(name, value);
        }
        for (i, arm) in self.arms.iter().enumerate() {
            options = options.set(&format!("x{i}"), arm.x).set(&format!("y{i}"), arm.y);
        }
        let after = run(model, &options, 1e-14);
        Motion { speed: values(&after, ["vx", "vy", "vz"]).into(), spin: values(&after, ["wx", "wy", "wz"]).into() }
    }

    fn energy(&self, motion: Motion) -> f64 {
        (motion.speed.norm_squared() + motion.spin.dot(&self.inertia.component_mul(&motion.spin))) / 2.0
    }

    fn check(&self, after: Motion) {
        let impulse = after.speed - self.before.speed;
        assert!(self.energy(after) <= self.energy(self.before) * (1.0 + 1e-12), "gains energy: {self:?} {after:?}");
        assert!(impulse.z > 0.0 && impulse.xy().norm() <= self.mu * impulse.z + 1e-12, "leaves the cone: {self:?}");
        let rises = |arm: &Vector3<f64>| (after.speed + after.spin.cross(arm)).z >= -1e-9;
        assert!(self.arms.iter().all(rises), "ends approaching: {self:?} {after:?}");
    }

    /// Routh's method by brute force: thousands of tiny impulses, each with friction against the slip of the moment.
    fn by_small_impulses(&self) -> Motion {
        let (arm, mut motion) = (self.arms[0], self.before);
        let inverse = Matrix3::from_diagonal(&self.inertia.map(f64::recip));
        let at_point = |motion: Motion| motion.speed + motion.spin.cross(&arm);
        let reach = 1.0 + arm.norm_squared() / self.inertia.min();
        let (step, mut owed) = (-at_point(motion).z / reach / (1.0 + self.mu) * 2e-5, 0.0);
        while at_point(motion).z < 0.0 || owed > 0.0 {
            let (slip, normal) = (at_point(motion).xy(), at_point(motion).z);
            owed -= step * normal * if normal < 0.0 { self.e * self.e } else { 1.0 };
            let impulse = step * (-self.mu * slip.normalize()).push(1.0);
            motion = Motion { speed: motion.speed + impulse, spin: motion.spin + inverse * arm.cross(&impulse) };
        }
        motion
    }
}

fn try_impacts(points: usize, is_spatial: bool, count: u64) {
    let model = body(points, is_spatial);
    for seed in 0..count {
        let impact = Impact::random(&mut Rng::with_seed(seed), points, is_spatial);
        impact.check(impact.simulate(&model));
    }
}

#[test]
fn one_point_in_the_plane() {
    try_impacts(1, false, 3000);
}

#[test]
fn one_point_in_space() {
    try_impacts(1, true, 3000);
}

#[test]
fn several_points_in_the_plane() {
    try_impacts(2, false, 1000);
    try_impacts(3, false, 1000);
}

#[test]
fn several_points_in_space() {
    try_impacts(2, true, 1000);
    try_impacts(4, true, 1000);
}

#[test]
fn one_point_follows_rouths_path() {
    for is_spatial in [false, true] {
        let model = body(1, is_spatial);
        for seed in 0..25 {
            let impact = Impact::random(&mut Rng::with_seed(seed), 1, is_spatial);
            let (ours, brute) = (impact.simulate(&model), impact.by_small_impulses());
            let size = (brute.speed - impact.before.speed).norm() + (brute.spin - impact.before.spin).norm();
            let miss = (ours.speed - brute.speed).norm() + (ours.spin - brute.spin).norm();
            assert!(miss <= 1e-3 * size, "{impact:?}\n{ours:?}\n{brute:?}");
        }
    }
}

#[test]
fn a_plank_on_two_corners_rebounds_as_its_planar_model() {
    let (planar, spatial) = (body(1, false), body(2, true));
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let flat = Impact::random(&mut rng, 1, false);
        let side = between(&mut rng, 0.05, 0.5) * Vector3::y();
        let plank = Impact { arms: vec![flat.arms[0] + side, flat.arms[0] - side], ..flat };
        let (one, two) = (flat.simulate(&planar), plank.simulate(&spatial));
        let miss = (one.speed - two.speed).norm() + (one.spin - two.spin).norm();
        assert!(miss <= 1e-7, "seed {seed}: {plank:?}\n{one:?}\n{two:?}");
    }
}

/// Very unequal masses round the momenta more coarsely than such an approach.
#[test]
fn the_slightest_elastic_graze_is_an_impact_that_keeps_the_energy() {
    let arm = model(
        "coordinates: {a: 0, b: 0, c: 0}
frames:
  upper: {rotate: a}
  lower: {parent: upper, translate: [0.3, 0], rotate: b + 0.6}
  hand: {parent: lower, translate: [0.4, 0], rotate: c}
bodies:
  upper: {mass: 0.01, center: [0.3, 0]}
  lower: {mass: 0.01, center: [0.4, 0]}
  hand: {mass: 100, center: [0.2, 0]}
contacts: {stop: {gap: b}}",
    );
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let approach = 10_f64.powf(between(&mut rng, -11.0, -6.0));
        let options =
            ["c", "der(a)", "der(c)"].into_iter().fold(Options::new().set("der(b)", -approach), |options, name| {
                options.set(name, between(&mut rng, -3.0, 3.0))
            });
        // An approach that is within the tolerance of none need not rebound, so only the finest must see them all.
        let [usual, finest] = [options.clone(), options.tolerance(1e-13)].map(|options| run(&arm, &options, 1e-18));
        assert!(finest.events().iter().any(|event| event.impulse > 0.0), "seed {seed}");
        for audit in [usual.audit(), finest.audit()] {
            assert!(audit.energy_error < 1e-12, "seed {seed}: {audit:?}");
        }
    }
}
