//! The printed equations, against textbooks and against the kernels.

use std::path::Path;

use dalembert_jit::Jit;
use dalembert_model::Model;
use dalembert_symbolic::emit::{self, Language, Request};
use dalembert_symbolic::{Options, derive_with};
use dalembert_system::{Drawing, Kernel, System};
use nalgebra::DVector;

use crate::reader::Printed;
use crate::rig::{Rig, assert_near, within};

fn model(text: &str) -> Model {
    dalembert_model::parse_with(text, "test.yaml", &|_| Ok(Vec::new())).unwrap_or_else(|e| panic!("{}\n{text}", e[0]))
}

fn print(model: &Model) -> Printed {
    Printed::new(write(model, Language::Text))
}

/// With no start, so that the lines hold at any state.
fn write(model: &Model, language: Language) -> String {
    emit::equations(model, Request { language, form: None }, Err(&[])).unwrap()
}

fn latex(model: &Model) -> String {
    write(model, Language::Latex)
}

/// The kernels at a random state near the start, with random parameters, accelerations and forces.
fn rig_near_the_start(model: &Model, random: &mut fastrand::Rng) -> Rig {
    let derived = derive_with(model, Options { mass_matrix: true }).unwrap();
    let system = System::new(derived.description, Box::new(Jit::new(derived.programs)));
    let (description, layout) = (&system.description, system.description.layout);
    let count = description.parameters.len();
    let mut constants = vec![0.0; description.outputs(Kernel::Constants)];
    system.evaluate(Kernel::Constants, &vec![-1.0; 2 * count], &[], &mut constants);
    let changed = constants[..count].iter().map(|value| value * (1.0 + within(random, 0.02)));
    system.evaluate(Kernel::Constants, &changed.chain(vec![1.0; count]).collect::<Vec<_>>(), &[], &mut constants);
    let mut inputs = vec![3.0 * random.f64()];
    for coordinate in &description.coordinates {
        let parts: Vec<f64> = coordinate.initial.iter().map(|&slot| constants[slot] + within(random, 0.3)).collect();
        let length = if coordinate.is_orientation() { DVector::from_column_slice(&parts).norm() } else { 1.0 };
        inputs.extend(parts.iter().map(|part| part / length));
    }
    inputs.resize_with(layout.inputs(), || within(random, 0.5));
    let mut rig = Rig { system, layout, inputs, constants };
    let memory = rig.evaluate(Kernel::FirstMemory);
    rig.inputs[layout.memory_range()].copy_from_slice(&memory);
    rig.settle();
    rig.inputs[layout.acceleration_range()].fill_with(|| within(random, 1.0));
    rig
}

/// The text's lines at the rig's state, with these rates after an impact, and with the forces as the impulses.
fn evaluate(model: &Model, rig: &Rig, printed: &mut Printed, rates_after: &[f64]) {
    let (layout, description, inputs) = (rig.layout, rig.description(), &rig.inputs);
    printed.values = [("energy_work".to_owned(), inputs[layout.work()])].into();
    for (what, values) in [
        ("Parameters", &rig.constants[..]),
        ("Time", &inputs[..1]),
        ("Positions", &inputs[layout.position_range()]),
        ("Rates", &inputs[layout.rate_range()]),
        ("States", &inputs[layout.state_range()]),
        ("Accelerations", &inputs[layout.acceleration_range()]),
        ("Forces", &inputs[layout.force_range()]),
        ("Worked out by a run", &inputs[layout.channel_range()]),
        ("Impulses", &inputs[layout.force_range()]),
        ("Rates after", rates_after),
    ] {
        printed.values.extend(printed.list(what).into_iter().zip(values.iter().copied()));
    }
    let own = model.tables.entries().iter().map(|table| table.name.replace('.', "_")).zip(0..);
    let curves = description.drawings.iter().flat_map(|drawing| match drawing {
        Drawing::Bushing { name, curves, .. } => {
            curves.iter().map(|c| (format!("curve_{name}_{}", c.axis), c.table)).collect()
        }
        _ => Vec::new(),
    });
    printed.tables = own.chain(curves).map(|(name, id)| (name, description.tables[id].clone())).collect();
    printed.evaluate_from_start();
}

/// Compares each kind of line with what the kernels give.
fn assert_matches_kernels(model: &Model, printed: &mut Printed, random: &mut fastrand::Rng) {
    let mut rig = rig_near_the_start(model, random);
    let layout = rig.layout;
    let rates_after: Vec<f64> = (0..layout.rates).map(|_| within(random, 0.5)).collect();
    evaluate(model, &rig, printed, &rates_after);
    let near = |prefix: &str, expected: &[f64]| {
        let lines =
            printed.lines().into_iter().filter(|line| line.0.starts_with(prefix) && !line.0.ends_with("_start"));
        let found: Vec<f64> = lines.map(|line| printed.values[line.0]).collect();
        assert_near(&found, expected, 1e-9, &format!("{prefix} of {}\n{}", model.name, printed.text));
    };
    let (energy, terms, rows) = (rig.evaluate(Kernel::Energy), rig.terms(), rig.rows());
    let description = rig.description().clone();
    let energies = printed.section("Kinetic and potential energy");
    let own = ["T", "V"].map(|name| energies.iter().rfind(|line| line.0.trim_end_matches('_') == name).unwrap().0);
    assert_near(&own.map(|name| printed.values[name]), &energy[..2], 1e-9, &printed.text);

    let forces = rig.inputs[layout.force_range()].to_vec();
    let pushes = |range: std::ops::Range<usize>| {
        range
            .fold(DVector::zeros(layout.rates), |sum, row| sum + DVector::from_column_slice(&rows[row].1) * forces[row])
    };
    let held = description.constraints.last().map_or(0, |last| last.rows.end);
    near(
        "eom_",
        (&terms.mass * DVector::from_column_slice(rig.accelerations()) - &terms.forces - pushes(0..held)).as_slice(),
    );
    let is_pushed = |rate: usize| description.rows[held..].iter().any(|row| row.rates.contains(&rate));
    near("Q_", &(0..layout.rates).filter(|&i| is_pushed(i)).map(|i| pushes(held..rows.len())[i]).collect::<Vec<_>>());
    let of_constraints = description.constraints.iter().flat_map(|constraint| {
        constraint.rows.clone().flat_map(|row| [rows[row].0[usize::from(!constraint.holonomic)], rows[row].0[2]])
    });
    near("constraint_", &of_constraints.collect::<Vec<_>>());
    near("gap_", &description.contacts.iter().map(|contact| rows[contact.row].0[0]).collect::<Vec<_>>());
    let slips = description.frictions.iter().flat_map(|friction| friction.rows.clone());
    near("slip_", &slips.map(|row| rows[row].0[1]).collect::<Vec<_>>());

    let last = |title: &str, count: usize, is_own: &dyn Fn(&str) -> bool| -> Vec<f64> {
        let lines = printed.section(title).into_iter().filter(|line| is_own(line.0));
        let values: Vec<f64> = lines.map(|line| printed.values[line.0]).collect();
        values[values.len() - count..].to_vec()
    };
    let flow = rig.evaluate(Kernel::Terms);
    let state_rates = last("Rates of the states", layout.states, &|name| name.ends_with("_dot"));
    assert_near(&state_rates, &flow[layout.positions + layout.rates..][..layout.states], 1e-9, &printed.text);
    for (name, &rate) in printed.list("Positions").iter().zip(&flow) {
        assert_near(&[printed.values[&format!("{}_dot", name.trim_end_matches('_'))]], &[rate], 1e-12, name);
    }
    for output in model.outputs.iter().map(|&id| &model.definitions[id]) {
        let name = output.name.replace('.', "_");
        let found = printed.values.get(&name).or(printed.values.get(&format!("{name}_"))).unwrap();
        let size = output.display.as_ref().and_then(|display| display.unit.as_ref()).map_or(1.0, |unit| unit.1);
        assert_near(&[*found], &[rig.column(&output.name) * size], 1e-9, &format!("{name}\n{}", printed.text));
    }
    for (index, event) in description.events.iter().enumerate() {
        let expected = &rig.evaluate(Kernel::Reset(index))[event.strict.len()..];
        let found =
            last("Events", expected.len(), &|name| name.ends_with(&format!("_after_{}", event.name.replace('.', "_"))));
        assert_near(&found, expected, 1e-9, &printed.text);
    }

    if !description.contacts.is_empty() {
        let before = DVector::from_vec(rig.evaluate(Kernel::Momentum));
        let speed =
            |row: usize| rows[row].1.iter().zip(&rig.inputs[layout.rate_range()]).map(|(g, v)| g * v).sum::<f64>();
        let driven: f64 = (0..rows.len()).map(|row| forces[row] * (rows[row].0[1] - speed(row))).sum();
        rig.inputs[layout.rate_range()].copy_from_slice(&rates_after);
        rig.settle();
        let momentum = DVector::from_vec(rig.evaluate(Kernel::Momentum)) - before - pushes(0..rows.len());
        near("impact_", &[momentum.as_slice(), &[rig.evaluate(Kernel::Energy)[2] - energy[2] + driven]].concat());
    }
}

#[test]
fn the_text_of_every_gallery_model_equals_its_kernels() {
    let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
    let mut files: Vec<_> = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../models")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    for path in files.iter().filter(|path| path.extension().is_some_and(|extension| extension == "yaml")) {
        let model = match path.ends_with("hopper.yaml") {
            true => dalembert_model::Bundle::open(path).unwrap().read(&["across=2", "layers=1"]).unwrap(),
            false => dalembert_model::load(path).unwrap(),
        };
        let mut printed = print(&model);
        (0..3).for_each(|_| assert_matches_kernels(&model, &mut printed, &mut random));
        count += 1;
    }
    assert!(count >= 4);
}

fn random_expression(random: &mut fastrand::Rng, depth: usize) -> String {
    const LEAVES: [&str; 12] = ["x", "y", "x", "y", "a", "b", "t", "2", "0.3", "(x + y)", "(x - y)", "(y + 90 deg)"];
    const FORMS: [&str; 24] = [
        "(A + B)",
        "(A + B)",
        "(A - B)",
        "(A - B)",
        "A*B",
        "A*B",
        "A*B",
        "(A)^2",
        "sin(A)",
        "cos(A)",
        "sin(A)*cos(B)",
        "(cos(A)*cos(B) - sin(B)*sin(A))",
        "(A/(2 + (B)^2))",
        "sqrt(1 + (A)^2)",
        "max(A, B - 0.07)",
        "min(A + 0.11, B)",
        "abs(A + 0.13)",
        "step(A - 0.17)*B",
        "sign(A - 0.19)",
        "max(0, A - 0.23)^2.5",
        "(2 + sin(A))^a",
        "atan2(A, 3 + cos(B))",
        "tanh(A)",
        "curve(A)",
    ];
    if depth == 0 {
        return LEAVES[random.usize(..LEAVES.len())].to_owned();
    }
    let [a, b] = [depth - 1, random.usize(..depth)].map(|depth| random_expression(random, depth));
    FORMS[random.usize(..FORMS.len())].replace('A', &a).replace('B', &b)
}

#[test]
fn random_lagrangians_print_what_they_compute() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..150 {
        let [mass, potential, output] = [2, 4, 4].map(|depth| random_expression(&mut random, depth));
        let model = model(&format!(
            "parameters: {{a: 0.7, b: -1.3}}\ncoordinates: {{x: 0.2, y: -0.1}}\n\
             tables: {{curve: {{points: [[-1.1, 0], [0.01, 1], [0.7, -1], [2.2, 3]]}}}}\n\
             kinetic_energy: der(x)^2 + der(y)^2 + (der(x) + der(y)*{mass})^2\n\
             potential_energy: {potential}\noutputs:\n  out: der({output})"
        ));
        assert_matches_kernels(&model, &mut print(&model), &mut random);
    }
}

#[test]
fn random_chains_in_space_print_what_they_compute() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let mut turn = |name: &str| format!("{{{}: {name}}}", ["x", "y", "z"][random.usize(..3)]);
        let [first, second, third] = ["a", "b", "c - a"].map(&mut turn);
        let root = if random.bool() { "R" } else { &first };
        let model = model(&format!(
            "parameters: {{l: 0.6, m: 2}}\ngravity: [0, 0, -10]\n\
             coordinates: {{x: 0, a: 0.3, b: 1, c: -1, R: {{orientation: {{y: 1}}}}}}\n\
             frames:\n  own: {{rotate: [R, {first}]}}\n  A: {{translate: [x, 0, x], rotate: {root}}}\n  \
             B: {{parent: A, translate: [l, 0, 0], rotate: {second}}}\n  C: {{parent: B, translate: [0, l, 0], rotate: {third}}}\n\
             bodies: {{own: {{mass: 1, inertia: [2, 3, 4]}}, B: {{mass: 1, inertia: [2, 3, 4]}}, C: {{mass: m, inertia: 1, center: [0, 0, l]}}}}\n\
             contacts: {{floor: {{points: [C], planes: [world], normal: z, friction: 0.3}}}}"
        ));
        assert_matches_kernels(&model, &mut print(&model), &mut random);
    }
}

/// Each line has the value of the textbook's, and is hardly longer.
fn assert_like_the_textbook(model: &str, textbook: &[(&str, &str)]) {
    let (model, mut random) = (self::model(model), fastrand::Rng::with_seed(4));
    let mut printed = print(&model);
    evaluate(&model, &rig_near_the_start(&model, &mut random), &mut printed, &[0.0; 6]);
    let size =
        |text: &str| text.split(|c: char| !(c.is_alphanumeric() || c == '_')).filter(|word| !word.is_empty()).count();
    for &(name, expected) in textbook {
        assert_near(&[printed.values[name]], &[printed.value(expected)], 1e-13, name);
        assert!(size(printed.line(name)) <= size(expected), "{name} = {}", printed.line(name));
    }
    assert!(printed.lines().iter().all(|line| line.0 != "s1"), "{}", printed.text);
}

#[test]
fn the_double_pendulum_is_the_textbooks() {
    assert_like_the_textbook(
        "parameters: {m1: 2, m2: 3, l1: 0.7, l2: 0.4, g: 9.81}\ncoordinates: {a: 0.9, b: -0.4}\ngravity: [0, -g]\n\
         frames: {A: {translate: [l1*sin(a), -l1*cos(a)]}, B: {parent: A, translate: [l2*sin(b), -l2*cos(b)]}}\n\
         bodies: {A: {mass: m1}, B: {mass: m2}}",
        &[
            ("T", "(m1 + m2)*l1**2*a_dot**2/2 + m2*l2**2*b_dot**2/2 + m2*l1*l2*a_dot*b_dot*cos(a - b)"),
            ("V", "-(m1 + m2)*g*l1*cos(a) - m2*g*l2*cos(b)"),
            (
                "eom_a",
                "(m1 + m2)*l1**2*a_ddot + m2*l1*l2*(b_ddot*cos(a - b)) + m2*l1*l2*b_dot**2*sin(a - b) + (m1 + m2)*g*l1*sin(a)",
            ),
            ("eom_b", "m2*l2**2*b_ddot + m2*l1*l2*a_ddot*cos(a - b) - m2*l1*l2*a_dot**2*sin(a - b) + m2*g*l2*sin(b)"),
        ],
    );
}

#[test]
fn the_cart_pole_is_the_textbooks() {
    assert_like_the_textbook(
        "parameters: {M: 2, m: 1, l: 0.5, g: 9.81, u: 1}\ncoordinates: {x: 0, q: 0.1}\ngravity: [0, -g]\n\
         frames: {cart: {translate: [x, 0]}, pole: {parent: cart, rotate: -q}}\nloads: {motor: {coordinate: x, force: u}}\n\
         bodies: {cart: {mass: M}, pole: {mass: m, center: [0, l]}}",
        &[
            ("T", "(M + m)*x_dot**2/2 + m*l*x_dot*q_dot*cos(q) + m*l**2*q_dot**2/2"),
            ("eom_x", "(M + m)*x_ddot + m*l*q_ddot*cos(q) - m*l*q_dot**2*sin(q) - u"),
            ("eom_q", "m*l*x_ddot*cos(q) + m*l**2*q_ddot - m*g*l*sin(q)"),
        ],
    );
}

#[test]
fn the_heavy_top_is_the_textbooks() {
    assert_like_the_textbook(
        "parameters: {A: 2, C: 3, m: 1, l: 0.5, g: 9.81}\ncoordinates: {phi: 0, theta: 1, psi: 0}\ngravity: [0, 0, -g]\n\
         frames: {top: {rotate: [{z: phi}, {x: theta}, {z: psi}]}}\nbodies: {top: {mass: m, inertia: [A, A, C]}}",
        &[
            ("T", "A*(theta_dot**2 + phi_dot**2*sin(theta)**2)/2 + C*(psi_dot + phi_dot*cos(theta))**2/2"),
            ("eom_psi", "C*psi_ddot + C*phi_ddot*cos(theta) - C*phi_dot*theta_dot*sin(theta)"),
        ],
    );
}

#[test]
fn a_tip_in_a_turning_box_has_a_short_gap() {
    assert_like_the_textbook(
        "parameters: {w: 1, r: 0.2}\ncoordinates: {a: 0, x: 0, y: 0, b: 0.3}\n\
         frames: {box: {rotate: a}, wall: {parent: box, translate: [w, 0], rotate: 90 deg},\n  \
         jack: {translate: [x, y], rotate: b}, tip: {parent: jack, translate: [r, 0]}}\n\
         bodies: {box: {mass: 1, inertia: 1}, jack: {mass: 1, inertia: 1}}\ncontacts: {hit: {points: [tip], planes: [wall]}}",
        &[("gap_hit_tip_wall", "w - x*cos(a) - y*sin(a) - r*cos(a - b)"), ("G_hit_tip_wall_b", "r*sin(b - a)")],
    );
}

#[test]
fn switches_and_signals_keep_their_names() {
    let printed = print(&model(
        "parameters: {k: 2}\ncoordinates: {x: 1}\nkinetic_energy: der(x)^2/2\ndefinitions: {ramp: (1 - cos(t))/2}\n\
         outputs: {a: abs(x), b: sign(der(x)), c: step(t - 1), d: max(x, k), e: min(0, x), f: k*ramp, g: x*abs(x)}",
    ));
    let lines = ["a", "b", "c", "d", "e_", "f", "g"].map(|name| printed.line(name));
    assert_eq!(lines, ["abs(x)", "sign(x_dot)", "step(t - 1)", "max(x, k)", "min(0, x)", "k*ramp", "x*abs(x)"]);
}

#[test]
fn far_offsets_keep_their_digits() {
    let model =
        model("coordinates: {x: 1e8}\nkinetic_energy: der(x)^2\npotential_energy: (x - 1e8)^2 + (x - 1e8 - 1)^2");
    let mut printed = print(&model);
    printed.values.insert("x".to_owned(), 1e8 + 0.25);
    assert_eq!(printed.value(printed.line("V")), 0.625);
}

#[test]
fn awkward_names_stay_apart() {
    let model = model(
        "description: \"50% of $x_1 & \\\\input{a}\\rT = 1\"\n\
         parameters: {lambda: 1, E: 2, sin: 3, θ₁: 4, θ1: 5, theta1: 6, T: 7, s1: 8, 质量: 9, _: 10, lambda_: 11}\n\
         coordinates: {x: 1, x_dot: 0}\nkinetic_energy: der(x)^2 + der(x_dot)^2\n\
         potential_energy: x*(lambda + 2*E + 3*sin + 4*θ₁ + 5*θ1 + 6*theta1 + 7*T + 8*s1 + 9*质量 + 10*_ + 11*lambda_)",
    );
    let mut printed = print(&model);
    let names = "lambda_2 E_ sin_ theta1_ theta1_2 theta1 T s1 u8d28u91cf u_ lambda_";
    assert_eq!(printed.list("Parameters").join(" "), names);
    assert_eq!(printed.list("Rates"), ["x_dot_", "x_dot_dot"]);
    assert!(printed.text.contains("# theta1_ is the model's θ₁\n") && !printed.text.contains('\r'));
    evaluate(&model, &rig_near_the_start(&model, &mut fastrand::Rng::with_seed(6)), &mut printed, &[]);
    let weighted: f64 = names.split(' ').zip(1..).map(|(name, weight)| f64::from(weight) * printed.values[name]).sum();
    assert_near(&[printed.values["V"]], &[weighted * printed.values["x"]], 1e-13, &printed.text);

    let latex = latex(&model);
    assert!(latex.is_ascii() && !latex.contains("\\input") && latex.contains(r"50\% of \$x\_1 \&"), "{latex}");
    assert!([r"{\theta_{1}}^{[2]}", r"{\theta_{1}}^{[3]}"].iter().all(|it| latex.contains(it)), "{latex}");
}

#[test]
fn latex_sets_a_pendulum_as_a_person_would() {
    let latex = latex(&model(
        "parameters: {m: 1, l_rod: 0.5, g: 9.81}\ncoordinates: {theta1: 1}\ngravity: [0, -g]\n\
         frames: {arm: {rotate: theta1}}\nbodies: {arm: {mass: m, center: [0, -l_rod]}}",
    ));
    assert!(latex.contains(r"T = \tfrac{1}{2} m l_{\mathrm{rod}}^{2}\,\dot{\theta}_{1}^{2}"), "{latex}");
    assert!(latex.contains(r"\ddot{\theta}_{1} + m g l_{\mathrm{rod}} \sin \theta_{1} = 0"), "{latex}");
}

#[test]
fn deep_definitions_print_in_linear_size() {
    for rule in ["sin(D) + cos(D)", "D*D", "(2*D)^2/4 + x", "max(D, x)*D"] {
        let size = |count: usize| {
            let rules = (0..count).map(|i| format!("  d{}: {}\n", i + 1, rule.replace('D', &format!("d{i}"))));
            let rules: String = rules.collect();
            let model = model(&format!(
                "coordinates: {{x: -0.35}}\nkinetic_energy: der(x)^2\npotential_energy: d{count}\ndefinitions:\n  d0: x\n{rules}"
            ));
            let mut printed = print(&model);
            assert_matches_kernels(&model, &mut printed, &mut fastrand::Rng::with_seed(7));
            printed.text.len()
        };
        let (small, large) = (size(40), size(2000));
        assert!(large < 100 * small && large < 2000 * 1000, "{rule}: {small} and {large} bytes");
    }
}

#[test]
fn a_long_chain_is_solved_for_its_accelerations() {
    let links = |line: &dyn Fn(usize) -> String| (1..=40).map(line).collect::<String>();
    let model = model(&format!(
        "gravity: [0, -10]\ncoordinates:\n{}frames:\n  f0: {{}}\n{}bodies:\n{}",
        links(&|i| format!("  q{i}: 0.1\n")),
        links(&|i| format!("  f{i}: {{parent: f{}, translate: [0, -1], rotate: q{i}}}\n", i - 1)),
        links(&|i| format!("  f{i}: {{mass: 1, inertia: 0.1, center: [0, -0.5]}}\n")),
    ));
    let (mut printed, mut rig) = (print(&model), rig_near_the_start(&model, &mut fastrand::Rng::with_seed(8)));
    rig.settle();
    evaluate(&model, &rig, &mut printed, &[]);
    assert_near(&(1..=40).map(|i| printed.values[&format!("eom_q{i}")]).collect::<Vec<_>>(), &[0.0; 40], 1e-9, "");
    assert!(printed.text.len() < 40 * 2000, "{} bytes", printed.text.len());
}
