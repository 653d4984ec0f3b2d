//! Each printed form, read by a parser of its own, against what a run does.

use dalembert::{Form, Language, Model, Options};

use crate::reader::Printed;
use crate::{gallery, model, run, values};

const AXES: [&str; 2] = ["x", "y"];

fn smooth(random: &mut fastrand::Rng, depth: usize, leaves: &[&str]) -> String {
    const FORMS: [&str; 9] =
        ["(A + B)", "(A - B)", "A*B", "(A)^2", "sin(A)", "cos(A - B)", "(A/(2 + (B)^2))", "sqrt(1 + (A)^2)", "tanh(A)"];
    if depth == 0 {
        return leaves[random.usize(..leaves.len())].to_owned();
    }
    let [a, b] = [depth - 1, random.usize(..depth)].map(|depth| smooth(random, depth, leaves));
    FORMS[random.usize(..FORMS.len())].replace('A', &a).replace('B', &b)
}

/// The lines of a form, with these symbols given and the parameters as the text ends with them.
fn lines(model: &Model, form: Form, given: &[(impl AsRef<str>, f64)]) -> Printed {
    let mut printed = Printed::new(model.equations(Language::Text, Some(form)).unwrap());
    printed.values.extend(given.iter().map(|(name, value)| (name.as_ref().to_owned(), *value)));
    let at_end = Vec::from_iter(printed.section("Values").into_iter().map(|it| (it.0.to_owned(), it.1.to_owned())));
    let (parameters, starts): (Vec<_>, Vec<_>) = at_end.into_iter().partition(|it| !it.0.ends_with("_start"));
    for (name, formula) in parameters.into_iter().chain(starts) {
        let value = printed.value(&formula);
        printed.values.entry(name).or_insert(value);
    }
    printed.evaluate_from_start();
    printed
}

/// Entry (i, j) of a matrix, of which a symmetric one has only its upper half.
fn entry(printed: &Printed, letter: &str, i: &str, j: &str) -> f64 {
    let find = |i: &str, j: &str| printed.values.get(&format!("{letter}_{i}_{j}"));
    *find(i, j).or(find(j, i)).unwrap()
}

fn times(printed: &Printed, letter: &str, i: &str, vector: &[f64]) -> f64 {
    AXES.iter().zip(vector).map(|(j, part)| entry(printed, letter, i, j) * part).sum()
}

fn accelerations(model: &Model, [x, y, u, v]: [f64; 4], t: f64) -> (Vec<f64>, [f64; 4]) {
    let simulation = run(model, &Options::new().set("x", x).set("y", y).set("der(x)", u).set("der(y)", v), t);
    (simulation.accelerations(), values(&simulation, ["x", "y", "der(x)", "der(y)"]))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64, printed: &Printed) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs().max(1.0),
        "{found}, not {expected}:\n{}",
        printed.text
    );
}

#[test]
fn each_form_gives_the_accelerations_of_a_run() {
    for seed in 0..60 {
        let (mut random, t) = (fastrand::Rng::with_seed(seed), 0.01);
        let leaves = ["x", "y", "x", "y", "a", "b", "t", "0.3"];
        let [own, coupling, drift, potential, push] = [1, 2, 2, 3, 2].map(|depth| smooth(&mut random, depth, &leaves));
        let model = model(&format!(
            "parameters: {{a: 0.7, b: -1.3}}\ncoordinates: {{x: 0, y: 0}}\n\
             lagrangian: (1 + ({own})^2)*der(x)^2 + der(y)^2 + (der(x) + der(y)*{coupling})^2 + der(x)*{drift} - {potential}\n\
             loads:\n  push:\n    coordinate: y\n    force: {push}*der(x) - a*der(y)^3 + b"
        ));
        let (a, state) = accelerations(&model, [(); 4].map(|()| random.f64() - 0.5), t);
        let given = Vec::from_iter(["x", "y", "x_dot", "y_dot", "t"].into_iter().zip(state.into_iter().chain([t])));
        let steps = lines(&model, Form::Steps, &[&given[..], &[("x_ddot", a[0]), ("y_ddot", a[1])]].concat());
        let (matrix, solved) = (lines(&model, Form::Matrix, &given), lines(&model, Form::Solved, &given));
        let momenta = ["p_x", "p_y"].map(|name| (name, steps.values[name]));
        let hamilton = lines(&model, Form::Hamilton, &[&given[..2], &given[4..], &momenta].concat());
        for (index, i) in AXES.into_iter().enumerate() {
            let of = |printed: &Printed, name: &str| printed.values[&name.replace('#', i)];
            assert_near(of(&steps, "eom_#"), 0.0, 1e-9, &steps);
            assert_near(of(&steps, "p_#_dot") - of(&steps, "dL_d#"), of(&matrix, "f_#"), 1e-9, &steps);
            let inertial = times(&matrix, "M", i, &a) + of(&matrix, "c_#");
            assert_near(inertial + of(&matrix, "g_#"), of(&matrix, "f_#"), 1e-9, &matrix);
            assert_near(of(&solved, "#_ddot"), a[index], 1e-9, &solved);
            assert_near(of(&hamilton, "#_dot"), state[2 + index], 1e-9, &hamilton);
            assert_near(of(&hamilton, "p_#_dot"), of(&steps, "p_#_dot"), 1e-9, &hamilton);
        }
    }
}

#[test]
fn the_linear_form_gives_the_accelerations_near_a_rest_pose() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [coupling, drift, well, damping, follower] =
            [2; 5].map(|depth| smooth(&mut random, depth, &["x", "y", "a", "b", "0.3"]));
        let model = model(&format!(
            "parameters: {{a: 0.7, b: -1.3}}\ncoordinates: {{x: a, y: 0.2}}\n\
             lagrangian: der(x)^2 + (der(x) + der(y)*{coupling})^2 + der(y)^2 + der(x)*{drift} - (x - a)*sin(y - 0.2)*{well}\n\
             loads:\n  push:\n    coordinate: y\n    force: {damping}*der(x) + (x - a)*{follower}"
        ));
        let (change, size) = ([(); 4].map(|()| random.f64() - 0.5), 1e-5);
        let [ahead, behind] = [size, -size].map(|size| {
            accelerations(&model, std::array::from_fn(|i| [0.7, 0.2, 0.0, 0.0][i] + size * change[i]), 0.0).0
        });
        let a = [0, 1].map(|i| (ahead[i] - behind[i]) / (2.0 * size));
        let linear = lines(&model, Form::Linear, &[("t", 0.0)]);
        for i in AXES {
            let restoring = times(&linear, "C", i, &change[2..]) + times(&linear, "K", i, &change[..2]);
            assert_near(times(&linear, "M", i, &a), -restoring, 1e-7, &linear);
        }
    }
}

#[test]
fn the_sliding_rod_has_the_textbooks_impact_map() {
    let (l, mu, theta, fall, spin) = (0.8_f64, 0.3, -1.0_f64, -2.0, 0.2);
    let given =
        [("l", l), ("x", 0.0), ("y", 1.0), ("theta", theta), ("x_dot", -5.0), ("y_dot", fall), ("theta_dot", spin)];
    let solved = lines(&gallery("sliding_rod"), Form::Solved, &given);
    let lever = theta.cos() - mu * theta.sin();
    let expected = (spin - l * lever * fall) / (1.0 + l * l * theta.cos() * lever);
    assert_near(solved.values["theta_dot_after_ground_tip_world"], expected, 1e-14, &solved);
    assert_eq!(
        solved.line("theta_dot_after_ground_tip_world").replace("mu_ground_tip_world", "mu"),
        "(theta_dot - l*(cos(theta) - mu*sin(theta))*y_dot)/(1 + l**2*(cos(theta) - mu*sin(theta))*cos(theta))"
    );
}

#[test]
fn an_impact_map_gives_the_rates_of_a_run_whose_slip_goes_on() {
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [coupling, lever] = [2; 2].map(|depth| smooth(&mut random, depth, &["x", "y", "a", "0.3"]));
        let model = model(&format!(
            "parameters: {{a: 0.7, r: {}}}\ncoordinates: {{x: {{initial: 0.1, rate: 20}}, y: {{initial: 1e-12, rate: -1}}}}\n\
             kinetic_energy: der(x)^2 + der(y)^2 + (der(x) + der(y)*tanh({coupling}))^2\n\
             contacts:\n  hit:\n    gap: y*(2 + sin({lever})) + 0.01*(x - 0.1)\n    slip: [der(x)]\n    friction: 0.2\n    restitution: r",
            0.1 + 0.8 * random.f64()
        ));
        let solved = lines(&model, Form::Solved, &[("x", 0.1), ("y", 0.0), ("x_dot", 20.0), ("y_dot", -1.0)]);
        let struck = run(&model, &Options::new(), 1e-10);
        assert_eq!(struck.audit().impacts, 1);
        for (axis, rate) in AXES.into_iter().zip(values(&struck, ["der(x)", "der(y)"])) {
            assert_near(solved.values[&format!("{axis}_dot_after_hit")], rate, 1e-6, &solved);
        }
    }
}

#[test]
fn a_central_force_has_the_textbooks_hamiltonian() {
    let kepler = model(
        "parameters: {m: 2, k: 3}\ncoordinates: {r: 1, phi: {initial: 0, rate: 1}}\n\
         lagrangian: m*(der(r)^2 + r^2*der(phi)^2)/2 + k/r",
    );
    let hamilton = lines(&kepler, Form::Hamilton, &[("r", 1.5), ("phi", 0.2), ("p_r", 0.7), ("p_phi", 1.1)]);
    for (name, formula) in [
        ("H", "(p_r**2 + p_phi**2/r**2)/(2*m) - k/r"),
        ("p_r_dot", "p_phi**2/(m*r**3) - k/r**2"),
        ("conserved_phi", "p_phi"),
        ("conserved_energy", "H"),
    ] {
        assert_near(hamilton.values[name], hamilton.value(formula), 1e-14, &hamilton);
    }
    assert!(!hamilton.values.contains_key("conserved_r"));
}

#[test]
fn atwoods_machine_is_solved_with_its_rope_taut() {
    let given = ["y_light", "y_heavy", "spin", "y_light_dot", "y_heavy_dot", "spin_dot"].map(|name| (name, 0.1));
    let solved = lines(&gallery("atwood"), Form::Solved, &given);
    let textbook = solved.value("g*(heavy_mass - light_mass)/(heavy_mass + light_mass + sheave_mass/2)");
    assert_near(solved.values["y_light_ddot"], textbook, 1e-14, &solved);
    assert!(!solved.text.contains("atan2"), "{}", solved.text);
}

#[test]
fn the_jack_with_no_walls_and_no_shaker_falls_freely() {
    let jack = gallery("jack_in_box").without(&["walls", "shaker"]).unwrap();
    let fallen = run(&jack, &Options::new(), 2.0);
    let found = values(&fallen, ["x_jack", "y_jack", "theta_jack", "y_box"]);
    for (found, expected) in found.into_iter().zip([2.1, 0.3 - 19.62, 4.3, -19.62]) {
        assert!((found - expected).abs() < 1e-9, "{found}, not {expected}");
    }
    assert!(jack.without(&["walls"]).is_err());
}

#[test]
fn a_start_at_rest_keeps_the_length_that_its_cable_was_cut_to() {
    let hung = model(
        "parameters: {k: 100}\ncoordinates: {x: 0, y: -1}\ngravity: [0, -10]\nframes: {bob: {translate: [x, y]}}\n\
         bodies: {bob: {mass: 2}}\ncables: {cord: {stiffness: k, path: [{point: world}, {point: bob}]}}\n\
         simulation: {start: equilibrium}",
    );
    // It sags by 0.2, and swings as a pendulum of 1.2.
    let linear = lines(&hung, Form::Linear, &[("x", 0.0), ("y", -1.2), ("x_dot", 0.0), ("y_dot", 0.0)]);
    for (name, expected) in [("f_y", 0.0), ("K_x_x", 20.0 / 1.2), ("K_y_y", 100.0)] {
        assert_near(linear.values[name], expected, 1e-7, &linear);
    }
    let solved = lines(&hung, Form::Solved, &[("x", 0.0), ("y", -1.3), ("x_dot", 0.0), ("y_dot", 0.0)]);
    assert_near(solved.values["y_ddot"], 5.0, 1e-12, &solved);
}

#[test]
fn the_cranes_rope_bears_its_weight_though_its_wraps_are_half_turns() {
    let crane = gallery("crane");
    let y = values(&run(&crane, &Options::new(), 0.0), ["y"])[0];
    let at_rest = ["t", "x", "tilt", "swing", "x_dot", "y_dot", "tilt_dot", "swing_dot"].map(|name| (name, 0.0));
    let matrix = lines(&crane, Form::Matrix, &[&at_rest[..], &[("y", y)]].concat());
    assert!(matrix.values["g_y"].abs() < 1e-3, "{}", matrix.values["g_y"]);
}
