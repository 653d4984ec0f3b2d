//! Near a pole of its coordinates a run is right, or says that they are singular. The references have no pole.

use dalembert::{Error, Model, Options};

use crate::{model, run, values};

const SPHERICAL: &str = "parameters: {e: 0}
gravity: [0, 0, -9.81]
coordinates: {tilt: 1, swirl: {initial: 0, rate: e}}
frames: {rod: {rotate: [{z: swirl}, {y: tilt}]}, bob: {parent: rod, translate: [0, 0, -1]}}
bodies: {bob: {mass: 1}}
outputs: {a: bob.x, b: bob.y}";

const ON_A_SPHERE: &str = "parameters: {e: 0}
coordinates: {x: {initial: -sin(1), rate: 0}, y: {initial: 0, rate: -e*sin(1)}, z: {initial: -cos(1), rate: 0}}
kinetic_energy: (der(x)^2 + der(y)^2 + der(z)^2)/2
potential_energy: 9.81*z
constraints: {rod: x^2 + y^2 + z^2 = 1}
outputs: {a: x, b: y}";

const POLAR: &str = "parameters: {e: 0}
coordinates: {r: 1, bearing: {initial: 0, rate: e}}
kinetic_energy: (der(r)^2 + r^2*der(bearing)^2)/2
potential_energy: r^2/2 + 0.3*(r*sin(bearing))^2
outputs: {a: r*cos(bearing), b: r*sin(bearing)}";

const CARTESIAN: &str = "parameters: {e: 0}
coordinates: {x: 1, y: {initial: 0, rate: e}}
kinetic_energy: (der(x)^2 + der(y)^2)/2
potential_energy: (x^2 + y^2)/2 + 0.3*y^2
outputs: {a: x, b: y}";

fn tumbling(coordinates: &str, rotation: &str) -> Model {
    model(&format!(
        "parameters: {{e: 0}}\ncoordinates: {{{coordinates}}}
frames: {{body: {{rotate: {rotation}}}, mark: {{parent: body, translate: [0.6, 0.64, 0.48]}}}}
bodies: {{body: {{mass: 1, inertia: [2, 3, 2.5]}}}}
outputs: {{a: mark.x, b: mark.y}}"
    ))
}

fn euler_angles() -> Model {
    tumbling("yaw: {initial: 0, rate: e}, pitch: {initial: 0, rate: 2}, roll: 0", "[{z: yaw}, {y: pitch}, {x: roll}]")
}

fn names_the_pole(text: &str, names: &[&str]) -> bool {
    let has_names = names.iter().all(|name| text.contains(&format!("`{name}`")));
    has_names && text.contains("coordinates are singular") && text.contains("orientation") && !text.contains("no mass")
}

#[test]
fn a_run_past_a_pole_is_right_or_names_it() {
    const END: f64 = 3.0;
    for (singular, regular, names) in [
        (model(SPHERICAL), model(ON_A_SPHERE), &["tilt", "swirl"][..]),
        (model(POLAR), model(CARTESIAN), &["r", "bearing"]),
        (euler_angles(), tumbling("R: {orientation: 0, rate: [0, 2, e]}", "R"), &["yaw", "pitch", "roll"]),
    ] {
        for miss in [0.0, 1e-1, 1e-3, 1e-5, 1e-7, 1e-10, 1e-13] {
            let options = Options::new().set("e", miss);
            let expected = values(&run(&regular, &options.clone().tolerance(1e-12), END), ["a", "b"]);
            let mut simulation = singular.start(&options).unwrap();
            let said = match simulation.advance_to(END) {
                Ok(_) => simulation.warnings().iter().map(ToString::to_string).collect(),
                Err(error) => error.to_string(),
            };
            let is_right = values(&simulation, ["a", "b"]).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
            let may_doubt = miss > 0.0 && miss < 1e-4;
            assert!(
                if said.is_empty() { is_right } else { may_doubt && names_the_pole(&said, names) },
                "{miss}: {said}"
            );
        }
    }
}

#[test]
fn a_start_on_a_pole_names_it_and_a_want_of_mass_does_not() {
    let refusal = |model: Model, name: &str, value: f64| {
        model.start(&Options::new().set(name, value)).err().as_ref().map(Error::to_string).unwrap()
    };
    assert!(names_the_pole(&refusal(model(SPHERICAL), "tilt", std::f64::consts::PI), &["tilt", "swirl"]));
    assert!(names_the_pole(&refusal(model(POLAR), "r", 0.0), &["r", "bearing"]));
    assert!(names_the_pole(&refusal(euler_angles(), "pitch", std::f64::consts::FRAC_PI_2), &["yaw", "pitch", "roll"]));
    let weightless = POLAR.replace("r^2*der", "e*r^2*der");
    assert!(refusal(model(&weightless), "r", 0.0).contains("`bearing` moves no mass"));
}

#[test]
fn a_linear_model_beside_a_pole_warns() {
    let mut simulation = model(SPHERICAL).start(&Options::new().set("tilt", 1e-6)).unwrap();
    simulation.linearize(&[], &[]).unwrap();
    assert!(simulation.warnings().iter().any(|warning| names_the_pole(&warning.to_string(), &["tilt", "swirl"])));
}
