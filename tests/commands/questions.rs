//! Linear models against differences, rest poses from random starts, and sweeps and fits among files.

use std::f64::consts::PI;
use std::ops::ControlFlow;

use dalembert::{Measurements, Model, Options, Sweep};

use crate::desk::Desk;

const SPRING: &str = "
parameters: {k: 1, m: 1}
coordinates: {x: 1}
frames: {ball: {translate: [x, 0]}}
bodies: {ball: {mass: m}}
potential_energy: k * x^2 / 2
outputs: {status: 2*x, square: x^2}
simulation: {duration: 3, sample: 0.1}
";

/// A four-bar with its joint given twice, a skate on a slope, and a rod whose tip slides in two directions.
const MOVING: [(&str, &[&str]); 3] = [
    (
        "
parameters: {p: 2.8}
coordinates: {a: {initial: 1, rate: 0}, b: {guess: 0.5}, c: {guess: 1.5}}
gravity: [0, -10]
frames:
  crank: {rotate: a}
  rod: {translate: [cos(a), sin(a)], rotate: b}
  rocker: {translate: [3, 0], rotate: c}
  end: {parent: rod, translate: [p, 0]}
  tip: {parent: rocker, translate: [2.2, 0]}
bodies: {crank: {mass: 1, center: [0.5, 0]}, rod: {mass: 2, center: [1, 0.3], inertia: 1}, tip: {mass: p}}
constraints: {pin: {coincide: [end, tip]}, again: (end.x - tip.x) * cos(a) + (end.y - tip.y) * b = 0}
states: {z: {initial: 0.2, rate: der(c) - z}}
loads: {motor: {coordinate: c, force: z * der(b)}}
outputs: {one: pin.fx, other: again.force, third: rocker.fy + der(der(b))}
",
        &["a", "der(a)", "z"],
    ),
    (
        "
parameters: {p: 0.3}
coordinates: {x: {initial: 0, rate: 1}, y: 0, a: {initial: 0.4, rate: 0}}
gravity: [1, -2]
frames: {skate: {translate: [x, y], rotate: a}}
bodies: {skate: {mass: 2, center: [p, 0.1], inertia: 0.3}}
constraints: {edge: der(y)*cos(a) - der(x)*sin(a) = p*x}
outputs: {one: edge.force, other: der(y), third: energy.kinetic}
",
        &["x", "y", "a", "der(x)", "der(a)"],
    ),
    (
        "
parameters: {p: 0.3}
coordinates: {x: {initial: 0, rate: 3}, y: {initial: 0, rate: 2}, z: {guess: 1}, a: {initial: 0.5, rate: 0}}
gravity: [0, 0, -10]
frames: {rod: {translate: [x, y, z], rotate: {y: a}}, tip: {parent: rod, translate: [0, 0, -1]}}
bodies: {rod: {mass: 2, inertia: 0.7}}
contacts: {floor: {points: [tip], planes: [world], normal: z, friction: p}}
targets: [tip.z = 0, der(tip.z) = 0]
outputs: {one: floor.tip.world.force, other: floor.tip.world.friction, third: der(z)}
",
        &["x", "y", "a", "der(x)", "der(y)", "der(a)"],
    ),
];

#[test]
fn linear_models_agree_with_differences_of_the_simulation() {
    let (mut random, outputs) = (fastrand::Rng::with_seed(1), ["one", "other", "third"]);
    for (text, states) in MOVING.into_iter().flat_map(|case| [case; 4]) {
        let model = Model::parse("moving", text).unwrap();
        let written = model.start(&Options::new()).unwrap();
        let names = [states, &["p"]].concat();
        let values: Vec<f64> = names.iter().map(|name| written.get(name).unwrap() + 0.3 * random.f64()).collect();
        let start = |nudged: usize, by: f64| {
            let value = |index: usize| values[index] + if index == nudged { by } else { 0.0 };
            model.start(&(0..names.len()).fold(Options::new(), |all, i| all.set(names[i], value(i)))).unwrap()
        };
        let linear = start(0, 0.0).linearize(&["p"], &outputs).unwrap();
        assert_eq!(linear.states, states);
        for (column, name) in names.iter().enumerate() {
            let [above, below] = [1e-4, -1e-4].map(|by| start(column, by));
            let check = |row: &str, difference: f64, by_state: &[f64], by_input: &[f64]| {
                let exact = [by_state, by_input].concat()[column];
                assert!((difference / 2e-4 - exact).abs() < 1e-5 * (1.0 + exact.abs()), "{row} by {name} in {text}");
            };
            for (index, rate) in model.rates().into_iter().enumerate() {
                if let Some(row) = states.iter().position(|state| *state == rate) {
                    let difference = above.accelerations()[index] - below.accelerations()[index];
                    check(rate, difference, &linear.a[row], &linear.b[row]);
                }
            }
            for (row, output) in outputs.into_iter().enumerate() {
                check(output, above.get(output).unwrap() - below.get(output).unwrap(), &linear.c[row], &linear.d[row]);
            }
        }
    }
}

#[test]
fn a_body_on_random_slack_cables_comes_to_hang_still() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..12 {
        let mut place = |size: f64| [0; 3].map(|_| size * (2.0 * random.f64() - 1.0));
        let (mut frames, mut cables) = (String::new(), String::new());
        for i in 0..1 + round % 4 {
            let stiffness = ["", ", stiffness: 1e3", ", stiffness: 1e7"][round % 3];
            frames += &format!("  eye{i}: {{parent: body, translate: {:?}}}\n", place(0.5));
            frames += &format!("  hook{i}: {{translate: {:?}}}\n", place(1.5));
            cables += &format!("  c{i}: {{path: [{{point: hook{i}}}, {{point: eye{i}}}], length: 4{stiffness}}}\n");
        }
        let text = format!(
            "coordinates: {{x: 0, y: 0, z: 0, R: {{orientation: 0}}}}\ngravity: [0, 0, -10]\n\
             bodies: {{body: {{mass: 9, inertia: 1}}}}\n\
             frames:\n  body: {{translate: [x, y, z], rotate: R}}\n{frames}cables:\n{cables}"
        );
        let rest = Model::parse("hung", &text).unwrap().equilibrium(&Options::new()).unwrap().simulation;
        assert!(rest.accelerations().iter().all(|a| a.abs() < 1e-7) && rest.get("z").unwrap() < -1.0, "{text}");
    }
}

/// A hanging chain of n equal links has ω² = g/l times the zeros of the Laguerre polynomial of degree n.
#[test]
fn a_long_chain_hangs_straight_and_swings_at_laguerres_zeros() {
    const LINKS: usize = 24;
    let each = |line: &dyn Fn(usize) -> String| (0..LINKS).map(line).collect::<String>();
    let parent = |i: usize| if i == 0 { String::new() } else { format!("parent: f{}, translate: [0, -1], ", i - 1) };
    let text = format!(
        "gravity: [0, -1]\ncoordinates:\n{}frames:\n{}bodies:\n{}",
        each(&|i| format!("  q{i}: {}\n", 0.4 * (2.0 * i as f64).cos())),
        each(&|i| format!("  f{i}: {{{}rotate: q{i}}}\n", parent(i))),
        each(&|i| format!("  f{i}: {{mass: 1, center: [0, -1]}}\n")),
    );
    let mut rest = Model::parse("chain", &text).unwrap().equilibrium(&Options::new()).unwrap();
    assert!(rest.stable && (0..LINKS).all(|i| rest.simulation.get(&format!("q{i}")).unwrap().abs() < 1e-10));
    let laguerre = |x: f64| {
        let next = |(last, this): (f64, f64), k: f64| (this, ((2.0 * k + 1.0 - x) * this - k * last) / (k + 1.0));
        (0..LINKS).map(|k| k as f64).fold((0.0, 1.0), next).1
    };
    let frequencies = rest.simulation.linearize(&[], &[]).unwrap().frequencies_hz;
    assert!(frequencies.len() == LINKS && frequencies.is_sorted_by(|a, b| *a < 0.999 * b));
    for square in frequencies.iter().map(|frequency| (2.0 * PI * frequency).powi(2)) {
        assert!(laguerre(square * (1.0 - 1e-9)) * laguerre(square * (1.0 + 1e-9)) < 0.0, "{square}");
    }
}

#[test]
fn a_stiff_row_of_a_printed_matrix_does_not_hide_a_soft_one() {
    let desk = Desk::with_model(
        "{coordinates: {x: 0, y: 0}, kinetic_energy: der(x)^2 + der(y)^2, potential_energy: 1e15 * x^2 + 0.25 * y^2}",
    );
    let printed = desk.run("linearize m.yaml").stdout;
    assert!(printed.contains("-1e15") && printed.contains("-0.25"), "{printed}");
}

#[test]
fn rows_do_not_depend_on_threads_or_shards() {
    let (desk, grid) = (Desk::with_model(SPRING), "sweep m.yaml --vary m=-0.2:2:12 --vary k=1:900:9 --no-plots");
    desk.json(&format!("{grid} --threads 1 --out one"));
    desk.json(&format!("{grid} --threads 5 --out five"));
    let whole = desk.read("one/sweep.csv");
    assert_eq!((whole.lines().count(), &whole), (109, &desk.read("five/sweep.csv")));
    let (heading, rows) = whole.split_once('\n').unwrap();
    assert!(heading.starts_with("m,k,status,t,x,") && heading.contains(",final(status),"), "{heading}");
    let shard = |shard| {
        desk.json(&format!("{grid} --shard {shard}/5"));
        desk.read(&format!("out/m/shard-{shard}-of-5/sweep.csv")).replacen(&format!("{heading}\n"), "", 1)
    };
    assert_eq!((1..=5).map(shard).collect::<String>(), rows);
}

#[test]
fn the_library_sweeps_in_order_until_told_to_stop() {
    let (model, mut seen) = (Model::parse("spring", SPRING).unwrap(), 0);
    let each = |run: dalembert::Run| {
        assert_eq!((run.index(), run.values()), (seen, &[seen as f64 - 1.0][..]));
        match run.get("x") {
            Ok(x) => assert!((x - (3.0 / run.values()[0].sqrt()).cos()).abs() < 1e-7),
            Err(_) => assert!(seen < 2),
        }
        seen += 1;
        if seen == 50 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    model.sweep(&Options::new(), &Sweep::new().vary("m", -1.0, 99_998.0, 100_000), each).unwrap();
    assert_eq!(seen, 50);
    assert!(model.sweep(&Options::new(), &Sweep::new().vary("n", 0.0, 1.0, 2), |_| ControlFlow::Continue(())).is_err());
}

#[test]
fn the_library_fits_two_columns_at_their_own_times() {
    let (model, x) = (Model::parse("spring", SPRING).unwrap(), |t: f64| 0.7 * (1.5 * t).cos());
    let data = Measurements::new().column("x", 1.0, [2.0, 0.3, 1.1].map(|t| (t, x(t)))).column(
        "square",
        10.0,
        [0.0, 0.3, 4.0].map(|t| (t, x(t).powi(2))),
    );
    let fit = model.fit(&Options::new(), &data, &["k", "x"]).unwrap();
    assert!(fit.converged && (fit.values[0] - 2.25).abs() < 1e-8 && (fit.values[1] - 0.7).abs() < 1e-8, "{fit:?}");
    assert!(model.fit(&Options::new(), &Measurements::new().column("x", 1.0, [(-1.0, 0.0)]), &["k"]).is_err());
}

#[test]
fn an_offset_in_the_data_hides_nothing() {
    let text = "
parameters: {k: 200, c: 1.5, zero: 0}
coordinates: {x: 0.1}
kinetic_energy: der(x)^2
springs: {coil: {extension: x, stiffness: k, damping: c}}
outputs: {reading: zero + x}
";
    let (decay, pace) = (0.2, (175.0_f64 - 0.04).sqrt());
    let x = |t: f64| 0.1 * (-decay * t).exp() * ((pace * t).cos() + decay / pace * (pace * t).sin());
    let data =
        Measurements::new().column("reading", 1.0, (0..400).map(|i| 0.02 * f64::from(i)).map(|t| (t, 1e5 + x(t))));
    let fit = Model::parse("gauge", text).unwrap().fit(&Options::new(), &data, &["k", "c", "zero"]).unwrap();
    let right = fit.values.iter().zip([350.0, 0.8, 1e5]).all(|(found, expected)| (found / expected - 1.0).abs() < 1e-5);
    assert!(right && fit.warnings.is_empty(), "{fit:?}");
}

#[test]
fn a_fit_reads_a_spreadsheets_file_and_refuses_what_it_cannot_use() {
    let desk = Desk::with_model(SPRING);
    let row = |t: f64| format!("{t};{:.9};n\r\n", (1.5 * t).cos()).replace('.', ",");
    desk.write("d.csv", format!("\u{feff}Time;X;remark\r\n{}0,7;;n\r\n", [0.9, 0.1, 0.5, 0.5, 1.4].map(row).concat()));
    let fit = desk.json("fit m.yaml --data d.csv --free k");
    assert!((fit["parameters"]["k"].as_f64().unwrap() - 2.25).abs() < 1e-7 && fit["values"] == 5, "{fit}");
    assert!(fit["warnings"][0].as_str().unwrap().contains("`remark`") && desk.list("out") == ["m/fit.png"]);
    desk.json("fit m.yaml --data d.csv --free k --no-plots");
    assert!(desk.list("out").is_empty());

    desk.write("both.csv", format!("t,x,X\n0.5,{},7\n1,{},7\n", 0.75_f64.cos(), 1.5_f64.cos()));
    let fit = desk.json("fit m.yaml --data both.csv --free k --no-plots");
    assert!((fit["parameters"]["k"].as_f64().unwrap() - 2.25).abs() < 1e-7 && fit["values"] == 2, "{fit}");

    desk.refused("fit m.yaml --data d.csv --free k --free k", "twice");
    desk.refused("fit m.yaml --data d.csv --free k --weight y=2", "`y` is not a measured column");
    for (text, words) in [
        ("t,y\n0,1\n1,2\n", "no column"),
        ("t,x\n0,1\n-1,2\n", "d.csv:3"),
        ("t,x\n0,1\n,2\n1,1\n", "no time"),
        ("t,x\n0,1\n1,\n", "2 unknowns to 1"),
    ] {
        desk.write("d.csv", text);
        desk.refused("fit m.yaml --data d.csv --free k --free x", words);
    }
}
