//! Forward dynamics, inverse dynamics and the mass matrix, held to each other, to a run and to the list of operations.

use dalembert::{Model, Operation, Options, Quantity};
use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use crate::throwing::between;
use crate::{gallery, model};

fn of(model: &Model, quantity: Quantity, cases: &[f64]) -> Vec<f64> {
    let mut batch = model.batch_of(quantity, &[]).unwrap();
    let mut results = vec![f64::NAN; cases.len() / batch.case_len() * batch.result_len()];
    batch.evaluate(cases, &mut results).map(|()| results).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64, what: &str) {
    let size = expected.iter().fold(1.0, |size, value| value.abs().max(size));
    assert_eq!(found.len(), expected.len(), "{what}");
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * size),
        "{what}: {found:?}, not {expected:?}"
    );
}

/// A floating base that carries a chain, with a motor on each hinge.
fn robot(rng: &mut Rng, links: usize) -> Model {
    let mut vector = |low, high| [(); 3].map(|()| between(rng, low, high));
    let mut text = "
gravity: [0, 0, -9.81]
parameters: {push: 0}
coordinates: {x: 0, R: {orientation: 0}}
frames: {link0: {translate: [x, 0, sin(t)], rotate: R}}
bodies: {link0: {mass: 2, inertia: [0.1, 0.2, 0.25]}}
loads: {rail: {coordinate: x, force: push - 0.3 * der(x)}}
repeat:
"
    .to_owned();
    for i in 1..=links {
        let [axis, tip, center, inertia] =
            [vector(-1.0, 1.0), vector(-0.5, 0.5), vector(-0.3, 0.3), vector(0.05, 0.09)];
        text += &format!(
            "  - {{for: i = {i}..{i}, parameters: {{u{i}: 0}}, coordinates: {{q{i}: 0}}, loads: {{motor{i}: {{coordinate: q{i}, force: u{i}}}}},
     frames: {{link{i}: {{parent: link{}, translate: {tip:?}, rotate: {{axis: {axis:?}, angle: q{i}}}}}}},
     bodies: {{link{i}: {{mass: 1, center: {center:?}, inertia: {inertia:?}}}}}}}\n",
            i - 1
        );
    }
    model(&text)
}

/// With over 16 rates the accelerations come from the articulated-body recursion, which forms no mass matrix.
#[test]
fn the_forces_of_inverse_dynamics_give_the_accelerations_back() {
    for (seed, links) in [1, 2, 3, 5, 14, 20].into_iter().enumerate() {
        let mut rng = Rng::with_seed(seed as u64);
        let robot = robot(&mut rng, links);
        let (positions, rates) = (robot.positions().len(), robot.rates().len());
        let motors = Vec::from_iter(["push".to_owned()].into_iter().chain((1..=links).map(|i| format!("u{i}"))));
        let mut driven = robot.batch(&Vec::from_iter(motors.iter().map(String::as_str))).unwrap();
        for _ in 0..3 {
            // The quaternion is not of unit length.
            let [state, forces] = [1 + positions + rates, motors.len()]
                .map(|n| Vec::from_iter((0..n).map(|_| between(&mut rng, -2.0, 2.0))));
            let mut accelerations = vec![0.0; rates];
            driven.accelerations(&[&state[..], &forces].concat(), &mut accelerations).unwrap();
            let expected = [&forces[..1], &[0.0; 3], &forces[1..]].concat();
            let needed = of(&robot, Quantity::InverseDynamics, &[&state[..], &accelerations].concat());
            assert_close(&needed, &expected, 1e-10, &format!("{links} links"));

            let mass = DMatrix::from_row_slice(rates, rates, &of(&robot, Quantity::MassMatrix, &state));
            let added = DVector::from(accelerations) - DVector::from(of(&robot, Quantity::Accelerations, &state));
            assert_close((mass * added).as_slice(), &expected, 1e-10, &format!("M of {links} links"));
        }
    }
}

/// The time, the positions, the rates and the states, and the accelerations, along a run.
fn along_a_run(model: &Model) -> Vec<(Vec<f64>, Vec<f64>)> {
    let mut simulation = model.start(&Options::new().tolerance(1e-11)).unwrap();
    let (width, span) =
        (1 + model.positions().len() + model.rates().len() + model.states().len(), simulation.duration());
    let row = |row: u32| {
        simulation.advance_to(span * f64::from(row) / 100.0).unwrap();
        (simulation.columns().unwrap()[..width].to_vec(), simulation.accelerations())
    };
    (0..11).map(row).collect()
}

#[test]
fn accelerations_under_constraints_are_those_of_a_run() {
    for name in ["four_bar", "rolling_disc", "andrews_squeezer", "universal_joint", "bricard", "double_four_bar"] {
        let model = gallery(name);
        let (cases, expected): (Vec<_>, Vec<_>) = along_a_run(&model).into_iter().unzip();
        assert_close(&of(&model, Quantity::Accelerations, &cases.concat()), &expected.concat(), 1e-8, name);
    }
}

fn call(name: &str, x: &[f64]) -> f64 {
    match name {
        "neg" => -x[0],
        "add" => x[0] + x[1],
        "sub" => x[0] - x[1],
        "mul" => x[0] * x[1],
        "div" => x[0] / x[1],
        "pow" => x[0].powf(x[1]),
        "atan2" => x[0].atan2(x[1]),
        "select" => x[if x[0] >= 0.0 { 1 } else { 2 }],
        "floor" => x[0].floor(),
        "sin" => x[0].sin(),
        "cos" => x[0].cos(),
        "sqrt" => x[0].sqrt(),
        "tanh" => x[0].tanh(),
        _ => panic!("these models have no {name}"),
    }
}

#[test]
fn the_operations_give_the_accelerations_of_a_run() {
    let tabled = model(
        "
coordinates: {x: {initial: -3, rate: 9}}
tables:
  bumps: {points: [[0.5, 0], [1, 0.3], [1.2, 0.1], [2, 0]], interpolation: spline, beyond: periodic}
  drag: {points: [[-1, -2], [0, 0], [4, 1], [8, 5]]}
frames: {bead: {translate: [x, bumps(x)]}}
bodies: {bead: {mass: 1}}
loads: {air: {coordinate: x, force: '-drag(der(x)) - max(x, 0)'}}
",
    );
    let free = ["double_pendulum", "heavy_top", "spatial_arm", "engine_mounts"];
    for model in
        ["four_bar", "slider_crank", "andrews_squeezer"].iter().chain(&free).map(|name| gallery(name)).chain([tabled])
    {
        let (listed, parameters) = (model.operations().unwrap(), model.parameter_values(&Options::new()).unwrap());
        for (state, expected) in along_a_run(&model) {
            let (arguments, mut values) = ([state, parameters.clone()].concat(), Vec::<f64>::new());
            for step in &listed.steps {
                values.push(match step {
                    Operation::Number(value) => *value,
                    Operation::Argument(index) => arguments[*index],
                    Operation::Call(name, operands) => {
                        call(name, &Vec::from_iter(operands.iter().map(|&it| values[it])))
                    }
                    _ => unreachable!(),
                });
            }
            let size = listed.right_side.len();
            let mut matrix =
                if listed.matrix.is_empty() { DMatrix::identity(size, size) } else { DMatrix::zeros(size, size) };
            listed.matrix.iter().for_each(|&(row, column, entry)| matrix[(row, column)] = values[entry]);
            let unknowns = matrix
                .lu()
                .solve(&DVector::from_iterator(size, listed.right_side.iter().map(|&it| values[it])))
                .unwrap();
            assert_close(&unknowns.as_slice()[..expected.len()], &expected, 1e-8, model.name());
        }
    }
    assert!(gallery("bricard").operations().unwrap_err().to_string().contains("redundant"));
}
