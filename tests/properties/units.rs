//! The start, the rest pose and the linear model are the same in any units. Each answer is a closed form.

use std::f64::consts::{FRAC_PI_2, TAU};

use dalembert::{Model, Options, Simulation};

use crate::model;

/// The factors on masses, lengths and times.
const UNITS: [[f64; 3]; 12] = [
    [1.0, 1.0, 1.0],
    [1e-12, 1.0, 1.0],
    [1e12, 1.0, 1.0],
    [1.0, 1e-6, 1.0],
    [1.0, 1e6, 1.0],
    [1.0, 1.0, 1e-6],
    [1.0, 1.0, 1e6],
    [1e-12, 1e-6, 1e-6],
    [1e-12, 1e-6, 1e6],
    [1e12, 1e-6, 1e6],
    [1e12, 1e6, 1e6],
    [1e-12, 1e6, 1e-6],
];

/// A model in which `kg`, `m` and `s` are parameters, with the settings for each choice of them.
struct Scaled {
    model: Model,
    options: Options,
    units: [f64; 3],
}

fn in_all_units(parameters: &str, text: &str) -> impl Iterator<Item = Scaled> + use<> {
    starting_in_all_units("given", parameters, text)
}

fn starting_in_all_units(start: &str, parameters: &str, text: &str) -> impl Iterator<Item = Scaled> + use<> {
    let head = format!("parameters: {{kg: 1, m: 1, s: 1, g: 10*m/s^2, N: kg*m/s^2, {parameters}}}");
    let model = model(&format!("{head}\nsimulation: {{duration: 10*s, start: {start}}}\n{text}"));
    UNITS.into_iter().map(move |units| {
        let options = Options::new().set("kg", units[0]).set("m", units[1]).set("s", units[2]);
        Scaled { model: model.clone(), options, units }
    })
}

impl Scaled {
    fn start(&self) -> Simulation {
        self.model.start(&self.options).unwrap_or_else(|error| panic!("{error} in {:?}", self.units))
    }

    fn rest(&self, is_stable: bool) -> Simulation {
        let rest = self.model.equilibrium(&self.options).unwrap_or_else(|error| panic!("{error} in {:?}", self.units));
        assert_eq!(rest.stable, is_stable, "in {:?}", self.units);
        rest.simulation
    }

    /// Each is a column, its powers of mass, length and time, and its value.
    #[track_caller]
    fn expect(&self, simulation: &Simulation, expected: &[(&str, [i32; 3], f64)]) {
        for &(name, powers, value) in expected {
            let unit: f64 = self.units.iter().zip(powers).map(|(unit, power)| unit.powi(power)).product();
            let found = simulation.get(name).unwrap() / unit;
            assert!(
                (found - value).abs() < 1e-8 * value.abs().max(1.0),
                "{name} is {found}, not {value}, in {:?}",
                self.units
            );
        }
        assert!(simulation.warnings().is_empty(), "{:?} in {:?}", simulation.warnings(), self.units);
    }

    #[track_caller]
    fn expect_squared_frequencies(&self, simulation: &mut Simulation, squares: &[f64]) {
        let found = simulation.linearize(&[], &[]).unwrap().frequencies_hz;
        let found: Vec<f64> = found.iter().map(|hertz| (TAU * hertz * self.units[2]).powi(2)).collect();
        let is_right =
            found.len() == squares.len() && found.iter().zip(squares).all(|(a, b)| (a / b - 1.0).abs() < 1e-8);
        assert!(is_right, "{found:?}, not {squares:?}, in {:?}", self.units);
    }

    #[track_caller]
    fn expect_refusal(&self, setting: (&str, f64), words: &str) {
        let error = self.model.start(&self.options.clone().set(setting.0, setting.1)).err().map(|it| it.to_string());
        assert!(error.as_ref().is_some_and(|error| error.contains(words)), "{error:?} in {:?}", self.units);
    }
}

const PLAIN: [i32; 3] = [0, 0, 0];
const LENGTH: [i32; 3] = [0, 1, 0];
const SPIN: [i32; 3] = [0, 0, -1];
const SPEED: [i32; 3] = [0, 1, -1];
const FORCE: [i32; 3] = [1, 1, -2];

/// The coupler keeps its direction, and the second crank follows the first.
const PARALLELOGRAM: &str = "
gravity: [0, -g]
coordinates: {a: {initial: 0.4, rate: 3/s}, b: {guess: 0.7}, c: {guess: -0.1}}
frames:
  left: {rotate: a}
  right: {translate: [2*m, 0], rotate: b}
  coupler: {parent: left, translate: [0, -m], rotate: c}
  end: {parent: coupler, translate: [length*m, 0]}
  tip: {parent: right, translate: [0, -m]}
bodies: {coupler: {mass: kg, center: [m, 0]}}
constraints: {pin: {coincide: [end, tip]}}
";

#[test]
fn a_four_bar_assembles_hangs_and_swings() {
    for scaled in in_all_units("length: 2", PARALLELOGRAM) {
        let expected = [("b", PLAIN, 0.4), ("c", PLAIN, -0.4), ("der(b)", SPIN, 3.0), ("der(c)", SPIN, -3.0)];
        scaled.expect(&scaled.start(), &expected);
        scaled.expect_refusal(("length", 5.0), "breaks the constraint `pin`");
        let mut rest = scaled.rest(true);
        scaled.expect(&rest, &[("a", PLAIN, 0.0), ("b", PLAIN, 0.0)]);
        scaled.expect_squared_frequencies(&mut rest, &[10.0]);
    }
}

#[test]
fn a_slider_assembles_with_frames_or_without() {
    let framed = "frames: {crank: {rotate: a}, pin: {parent: crank, translate: [m, 0]}, block: {translate: [x, 0]}}
bodies: {block: {mass: kg}, pin: {mass: kg}}
constraints: {rod: '(pin.x - x)^2 + pin.y^2 = (rod*m)^2'}";
    let bare = "kinetic_energy: kg*(der(x)^2 + m^2*der(a)^2)
constraints: {rod: '(m*cos(a) - x)^2 + (m*sin(a))^2 = (rod*m)^2'}";
    let root = (4.0 - 2_f64.sin().powi(2)).sqrt();
    let (x, speed) = (2_f64.cos() + root, -2_f64.sin() * (1.0 + 2_f64.cos() / root));
    for (text, guess) in [(framed, 3), (framed, 0), (bare, 3), (bare, 0)] {
        let text = format!("coordinates: {{a: {{initial: 2, rate: 1/s}}, x: {{guess: {guess}*m}}}}\n{text}");
        for scaled in in_all_units("rod_length: 2", &text.replace("rod*", "rod_length*")) {
            scaled.expect(&scaled.start(), &[("x", LENGTH, x), ("der(x)", SPEED, speed)]);
            scaled.expect_refusal(("rod_length", 0.9), "breaks the constraint `rod`");
        }
    }
}

#[test]
fn a_start_that_is_a_little_wrong_is_refused_and_a_typed_one_is_not() {
    let text = "coordinates: {x: {initial: 0.707106781*m*far, rate: m/s}, y: {initial: 0.707106781*m, rate: -fast*m/s}}
kinetic_energy: kg*(der(x)^2 + der(y)^2)
constraints: {ring: x^2 + y^2 = m^2}";
    for scaled in in_all_units("far: 1, fast: 1.000000001", text) {
        scaled.expect(&scaled.start(), &[("x", LENGTH, 0.5_f64.sqrt()), ("der(y)", SPEED, -1.0)]);
        scaled.expect_refusal(("far", 1.00001), "the start breaks the constraint `ring`");
        scaled.expect_refusal(("fast", 1.00001), "the starting rates break the constraint `ring`");
    }
}

/// The wheel has T = 1.5·v², and its tyre pushes with a third of the drag of 3·v.
#[test]
fn targets_on_rates_hold_with_the_constraints() {
    let wheel = "coordinates: {x: 0, a: 0}
kinetic_energy: kg*der(x)^2 + kg*m^2*der(a)^2/8
loads: {air: {coordinate: x, force: -3*kg/s*der(x)}}
constraints: {roll: der(x) = m*der(a)/2}";
    let targets = ["der(x) = 2*m/s", "der(a) = 4/s", "der(der(x)) = -2*m/s^2", "energy.kinetic*sign(der(x)) = 6*N*m"];
    for (target, start) in targets.into_iter().flat_map(|target| [(target, "given"), (target, "project")]) {
        for mut scaled in starting_in_all_units(start, "", &format!("{wheel}\ntargets: ['{target}']")) {
            scaled.expect(&scaled.start(), &[("der(x)", SPEED, 2.0), ("der(a)", SPIN, 4.0)]);
            // A rate that is given is held, unless the start is projected: then the other can make up for it.
            if start == "given" {
                scaled.expect_refusal(("der(a)", 0.0), "misses the target");
            } else {
                scaled.options = scaled.options.set("der(x)", 0.0);
                scaled.expect(&scaled.start(), &[("der(x)", SPEED, 2.0), ("der(a)", SPIN, 4.0)]);
            }
        }
    }
}

#[test]
fn a_parameter_is_found_from_a_guess_of_zero() {
    let text = "coordinates: {y: 0}
kinetic_energy: kg*der(y)^2
potential_energy: 2*kg*g*y + 50*N/m*y^2 - preload*y
targets: [der(der(y)) = g]";
    for scaled in in_all_units("preload: {guess: 0}", text) {
        scaled.expect(&scaled.start(), &[("preload", FORCE, 40.0)]);
    }
}

#[test]
fn a_mass_sags_on_a_hardening_spring() {
    let text = "coordinates: {y: 0}
kinetic_energy: kg*der(y)^2/2
potential_energy: kg*g*y + N/m*y^2/2 + N/m^3*y^4/4";
    for scaled in in_all_units("", text) {
        let mut rest = scaled.rest(true);
        scaled.expect(&rest, &[("y", LENGTH, -2.0)]);
        scaled.expect_squared_frequencies(&mut rest, &[13.0]);
    }
}

#[test]
fn a_pendulum_stands_or_hangs_and_a_free_body_has_no_rest() {
    let text = "coordinates: {a: tilt, x: m}
kinetic_energy: kg*(m^2*der(a)^2 + der(x)^2)/2
potential_energy: -kg*g*m*cos(a) + pull*N*x";
    for mut scaled in in_all_units("tilt: 1.3, pull: 0", text) {
        scaled.expect(&scaled.rest(true), &[("a", PLAIN, 0.0), ("x", LENGTH, 1.0)]);
        scaled.options = scaled.options.set("tilt", 1.9);
        scaled.expect(&scaled.rest(false), &[("a", PLAIN, 2.0 * FRAC_PI_2)]);
        let error = scaled.model.equilibrium(&scaled.options.set("pull", 1.0)).err().map(|error| error.to_string());
        assert!(error.is_some_and(|error| error.contains("`x` does not come to rest")), "{:?}", scaled.units);
    }
}

/// It falls flat, and its spring drags it until friction just holds: 20·(1 − x) = 0.5·10.
#[test]
fn a_plank_falls_and_slides_to_rest() {
    let text = "gravity: [0, -g]
coordinates: {x: 0, y: m, a: 0.3}
frames:
  plank: {translate: [x, y], rotate: a}
  left: {parent: plank, translate: [-m, 0]}
  middle: {parent: plank}
  right: {parent: plank, translate: [m, 0]}
  floor: {}
bodies: {plank: {mass: kg, inertia: kg*m^2/3}}
springs: {coil: {extension: x - m, stiffness: 20*N/m}}
contacts: {ground: {points: [left, middle, right], planes: [floor], friction: 0.5}}";
    for scaled in in_all_units("", text) {
        let mut rest = scaled.rest(true);
        scaled.expect(&rest, &[("y", LENGTH, 0.0), ("a", PLAIN, 0.0)]);
        let x = rest.get("x").unwrap() / scaled.units[1];
        assert!((0.75 - 1e-8..=1.25).contains(&x), "{x} in {:?}", scaled.units);
        scaled.expect_squared_frequencies(&mut rest, &[]);
    }
}

#[test]
fn a_mass_drops_onto_a_slack_cable() {
    let text = "gravity: [0, -g]
coordinates: {x: 0.3*m, y: -m}
frames: {hook: {}, load: {translate: [x, y]}}
bodies: {load: {mass: kg}}
cables: {rope: {path: [{point: hook}, {point: load}], length: 1.9*m, stiffness: 100*N/m}}";
    for scaled in in_all_units("", text) {
        let mut rest = scaled.rest(true);
        scaled.expect(&rest, &[("x", LENGTH, 0.0), ("y", LENGTH, -2.0)]);
        scaled.expect_squared_frequencies(&mut rest, &[5.0, 100.0]);
    }
}

/// The poles are those of (λ + 1)·(λ² + 4), and the integrator ends up carrying the weight.
#[test]
fn a_servo_winds_up_its_integrator() {
    let text = "coordinates: {y: 0}
kinetic_energy: kg*der(y)^2/2
potential_energy: kg*g*y
states: {push: {initial: 0, rate: 4*N/m/s*(m - y)}}
loads: {motor: {coordinate: y, force: push + 4*N/m*(m - y) - kg/s*der(y)}}";
    for scaled in in_all_units("", text) {
        let mut rest = scaled.rest(true);
        scaled.expect(&rest, &[("y", LENGTH, 1.0), ("push", FORCE, 10.0)]);
        scaled.expect_squared_frequencies(&mut rest, &[4.0]);
    }
}
