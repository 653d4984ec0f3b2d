//! Sliding on switching surfaces agrees with the contact solver and with closed forms, in any units.

use dalembert::{Method, Options};

use crate::{model, run, values};

/// Blocks on springs, shaken at random, with dry friction on the ground and between some of them. Three frictions on two
/// blocks are redundant. Each friction is a `sign` of its slip in a random unit, or else has `law: stick`.
fn blocks(seed: u64, by_sign: bool) -> (String, usize) {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(1..5);
    let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
    let (mut coordinates, mut kinetic, mut potential) = (String::new(), String::from("0"), String::from("0"));
    let (mut loads, mut frictions, mut constraints) = (String::new(), String::new(), String::new());
    for i in 0..count {
        coordinates += &format!("  x{i}: {{initial: {}, rate: {}}}\n", between(-1.0, 1.0), between(-1.0, 1.0));
        kinetic += &format!(" + {}*der(x{i})^2", between(0.2, 2.0));
        potential += &format!(" + {}*(x{i} - x{})^2", between(0.0, 1.0), (i + 1) % count);
        loads +=
            &format!("  shake{i}: {{coordinate: x{i}, force: {}*sin({}*t)}}\n", between(0.5, 3.0), between(0.5, 2.0));
        let mut slips = vec![format!("x{i}")];
        if i > 0 && between(0.0, 1.0) < 0.6 {
            coordinates += &format!("  s{i}: 0\n");
            constraints += &format!("  tie{i}: der(s{i}) = der(x{i}) - der(x{})\n", i - 1);
            slips.push(format!("s{i}"));
        }
        for slip in slips {
            let (force, unit) = (between(0.3, 1.5), 10_f64.powf(between(-6.0, 6.0)));
            if by_sign {
                loads += &format!("  on_{slip}: {{coordinate: {slip}, force: -{force}*sign({unit:e}*der({slip}))}}\n");
            } else {
                frictions +=
                    &format!("  on_{slip}: {{coordinate: {slip}, law: stick, normal_force: 1, coulomb: {force}}}\n");
            }
        }
    }
    let sections =
        [("coordinates", coordinates), ("loads", loads), ("frictions", frictions), ("constraints", constraints)];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!("{key}:\n{text}"));
    (format!("{}kinetic_energy: {kinetic}\npotential_energy: {potential}\n", String::from_iter(sections)), count)
}

#[test]
fn friction_written_with_sign_moves_as_friction_that_sticks() {
    for seed in 0..24 {
        let method = if seed % 3 == 0 { Method::Implicit } else { Method::Explicit };
        let options = Options::new().tolerance(1e-10).method(method);
        let ((text, count), (reference, _)) = (blocks(seed, true), blocks(seed, false));
        let (ours, theirs) = (run(&model(&text), &options, 8.0), run(&model(&reference), &options, 8.0));
        for name in (0..count).flat_map(|i| [format!("x{i}"), format!("der(x{i})")]).chain(["energy.work".to_owned()]) {
            let (a, b) = (ours.get(&name).unwrap(), theirs.get(&name).unwrap());
            assert!((a - b).abs() < 1e-6, "seed {seed}: {name} is {a}, not {b}\n{text}");
        }
        assert!(ours.audit().energy_error < 1e-8, "seed {seed}");
    }
}

/// A damped body falls into a crease at a distant place, while a clamped integrator rides its limit. By closed forms, the
/// integrator leaves at t = 9.5 with an error of 0.5, and a push that grows from t = 10 frees the body at t = 11.
const IN_ANY_UNITS: &str = "parameters: {L: 1, T: 1, m: 1, unit: 1, place: 0}
coordinates: {x: 0, y: (place + 0.1)*L}
kinetic_energy: m*(der(x)^2 + der(y)^2)/2
potential_energy: m*L/T^2*abs(y - place*L)
definitions: {e: 10 - der(x)*T/L, command: e + z/unit, force: m*L/T^2}
states: {z: {initial: 0, rate: 2*e*unit/T*step(unit*(1 - abs(command)))}}
loads:
  motor: {coordinate: x, force: 'force*max(-1, min(1, command))'}
  push: {coordinate: y, force: 'force*(max(0, t/T - 10) - 8*der(y)*T/L)'}
outputs: {error: e, speed: der(y)*T/L}
simulation: {duration: 12*T}";

#[test]
fn sliding_is_blind_to_units() {
    let (model, mut random, w) = (model(IN_ANY_UNITS), fastrand::Rng::with_seed(3), 7_f64.sqrt() / 2.0);
    let error = (-1.25_f64).exp() * (0.5 * (2.5 * w).cos() - 0.75 / w * (2.5 * w).sin());
    let speed = 1.0 / 8.0 - (1.0 - (-8_f64).exp()) / 64.0;
    for trial in 0..12_u32 {
        let [length, time, mass, unit] =
            [6.0, 6.0, 12.0, 9.0].map(|most| 10_f64.powf(most * (2.0 * random.f64() - 1.0)));
        let method = if trial % 3 == 0 { Method::Implicit } else { Method::Explicit };
        let options = Options::new().set("L", length).set("T", time).set("m", mass).set("unit", unit);
        let options = options.set("place", f64::from(trial % 2) * 1e3).method(method);
        let simulation = run(&model, &options, 12.0 * time);
        let found = values(&simulation, ["error", "speed"]);
        assert!((found[0] - error).abs() < 1e-6 && (found[1] - speed).abs() < 1e-7, "{found:?} with {options:?}");
        let left = simulation.events().iter().rfind(|event| event.kind == "slip").unwrap();
        assert!((left.t / time - 11.0).abs() < 1e-8 && simulation.audit().energy_error < 1e-7, "{options:?}");
    }
}
