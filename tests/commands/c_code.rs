//! `derive --to c`, compiled by the system's `cc` and held to the library and to closed forms.

use std::collections::BTreeMap;
use std::process::Command;

use dalembert::{Model, Options, Quantity};
use nalgebra::{DMatrix, DVector};

use crate::binary::{Running, checkout, files_in};
use crate::desk::{Desk, OSCILLATOR};

const STRICT: &str = "-Wall -Wextra -pedantic -Wshadow -Wconversion -Wdouble-promotion -Werror";
const TOLERANCE: f64 = 1e-12;

/// Gives what a program prints. The command is written as in a shell.
fn execute(desk: &Desk, command: &str) -> String {
    let words = shlex::split(command).unwrap();
    let program = if words[0].starts_with("./") { desk.path(&words[0]) } else { words[0].clone().into() };
    let ended = Running::start(Command::new(program).args(&words[1..]).current_dir(desk.path(""))).wait();
    assert_eq!(ended.status, 0, "{command}: {}", ended.stderr);
    ended.stdout
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// Compiles and runs these statements after these lines, and gives the numbers that they `show`.
fn run_main(desk: &Desk, lines: &str, statements: &str, flags: &str) -> Vec<f64> {
    let show = "#include <stdio.h>\n#define show(x) printf(\"%.17g \", (double)(x))";
    desk.write("main.c", format!("{show}\n{lines}\nint main(void) {{\n{statements}\nreturn 0;\n}}\n"));
    execute(desk, &format!("cc -std=c99 {STRICT} main.c {flags} -lm -o main"));
    numbers(&execute(desk, "./main"))
}

/// Relative to the largest entry, or to 1.
#[track_caller]
fn assert_close(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    let scale = expected.iter().fold(1.0, |scale, value| value.abs().max(scale));
    assert_eq!(found.len(), expected.len(), "{what}");
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance * scale, "{what}[{index}] is {found:e}, not {expected:e}");
    }
}

/// Each array that was written, as `function.array`.
type Results = BTreeMap<String, Vec<f64>>;

/// A model's C, with a program that calls all of its functions.
struct Compiled {
    desk: Desk,
    source: String,
}

impl Compiled {
    fn new(model: &Model, flags: &str) -> Self {
        let (desk, source, name) = (Desk::new(), model.c("test").unwrap(), model.name());
        let upper = name.to_uppercase();
        let (declared, mut calls) = (source.split("#include").next().unwrap(), String::new());
        for declaration in declared.split(&format!("\nvoid {name}_")).skip(1) {
            let (function, arguments) = declaration.split(')').next().unwrap().split_once('(').unwrap();
            let arguments = Vec::from_iter(arguments.split(',').map(|it| (it.rsplit([' ', '*']).next().unwrap(), it)));
            let written = |it: &(&str, &str)| it.1.contains('*') && !it.1.contains("const");
            let is_in_place = function.starts_with("update");
            let (mut locals, mut shown) = (String::new(), String::new());
            for &(array, _) in arguments.iter().filter(|it| written(it) && !is_in_place) {
                let length = match array {
                    "a" | "f" => format!("{upper}_RATES"),
                    "m" => format!("{upper}_RATES * {upper}_RATES"),
                    "q_dot" => format!("{upper}_POSITIONS"),
                    "z_dot" => format!("{upper}_STATES"),
                    "memory" => format!("{upper}_MEMORY"),
                    "G" => format!("{upper}_{} * {upper}_RATES", function.to_uppercase()),
                    _ => format!("{upper}_{}", function.to_uppercase()),
                };
                locals += &format!("static real {array}[{length} + 1]; spoil({array}, {length} + 1); ");
                shown += &format!("show(\"{function}.{array}\", {array}, {length}); ");
            }
            let arguments = Vec::from_iter(arguments.iter().map(|it| it.0)).join(", ");
            calls += &format!("{{ {locals}{name}_{function}({arguments}); {shown}}}\n");
        }
        let memory = match source.contains("_start_memory") {
            true => format!("real memory[{upper}_MEMORY]; memcpy(memory, {name}_start_memory, sizeof memory);"),
            false => String::new(),
        };
        let main = format!(
            "#include <stdio.h>\n#include <string.h>\n#include \"model.c\"\ntypedef {name}_real real;
            static void spoil(real *x, int n) {{ for (int i = 0; i < n; ++i) x[i] = NAN; }}
            static void show(const char *name, const real *x, int n) {{
                printf(\"%s:\", name);
                for (int i = 0; i < n; ++i) printf(\" %.17g\", (double)x[i]);
                puts(x[n] == x[n] ? \" overrun\" : \"\");
            }}
            int main(void) {{
                enum {{ count = 1 + {upper}_POSITIONS + 2 * {upper}_RATES + {upper}_STATES + {upper}_PARAMETERS }};
                static real x[count + 1];
                FILE *cases = fopen(\"cases\", \"r\");
                {memory}
                for (double number;; puts(\"\")) {{
                    for (int i = 0; i < count; x[i++] = (real)number) if (fscanf(cases, \"%lf\", &number) != 1) return 0;
                    real t = x[0], *q = x + 1, *v = q + {upper}_POSITIONS, *z = v + {upper}_RATES;
                    real *a = z + {upper}_STATES, *parameters = a + {upper}_RATES;
                    {calls}
                }}
            }}"
        );
        desk.write("model.c", &source);
        desk.write("main.c", main);
        execute(&desk, &format!("cc -std=c99 {flags} main.c -lm -o main"));
        Self { desk, source }
    }

    fn call(&self, cases: &[Case]) -> Vec<Results> {
        let numbers = cases.iter().flat_map(|case| [&case.state, &case.accelerations, &case.parameters]).flatten();
        self.desk.write("cases", String::from_iter(numbers.map(|number| format!("{number:e} "))));
        let printed = execute(&self.desk, "./main");
        let line = |line: &str| line.split_once(':').map(|(name, values)| (name.to_owned(), self::numbers(values)));
        let results = Vec::from_iter(printed.split_terminator("\n\n").map(|it| it.lines().filter_map(line).collect()));
        assert_eq!(results.len(), cases.len());
        results
    }

    /// Whether the comment on a parameter's index has these words.
    fn remarks(&self, parameter: &str, words: &str) -> bool {
        self.source.contains(&format!("// {parameter}: {words}"))
    }
}

#[derive(Clone)]
struct Case {
    /// The time, the positions, the rates and the states.
    state: Vec<f64>,
    accelerations: Vec<f64>,
    parameters: Vec<f64>,
}

impl Case {
    fn of(simulation: &dalembert::Simulation) -> Self {
        let model = simulation.model();
        let values = |names: &[&str]| Vec::from_iter(names.iter().map(|name| simulation.get(name).unwrap()));
        Self {
            state: values(&[vec!["t"], model.positions(), model.rates(), model.states()].concat()),
            accelerations: simulation.accelerations(),
            parameters: values(&model.parameters()),
        }
    }
}

/// At random states and parameters, for each quantity that the library has as a function. Gives how many those are.
fn compare_with_batches(model: &Model, compiled: &Compiled, spread: f64, tolerance: f64) -> usize {
    let (mut random, start) = (fastrand::Rng::with_seed(7), Case::of(&model.start(&Options::new()).unwrap()));
    let names = model.parameters();
    let varied = Vec::from_iter((0..names.len()).filter(|&i| !compiled.remarks(names[i], "built into")));
    let count = if model.rates().len() > 50 { 1 } else { 20 };
    let cases = Vec::from_iter((0..count).map(|_| {
        let mut case = start.clone();
        let moved = case.state.iter_mut().chain(&mut case.accelerations);
        moved.for_each(|value| *value += spread * (2.0 * random.f64() - 1.0));
        varied.iter().for_each(|&index| case.parameters[index] *= 1.0 - 0.01 * random.f64());
        case
    }));
    let (results, mut compared) = (compiled.call(&cases), 0);
    for (quantity, array) in [
        (Quantity::Accelerations, "accelerations.a"),
        (Quantity::InverseDynamics, "inverse_dynamics.f"),
        (Quantity::MassMatrix, "mass_matrix.m"),
    ] {
        let batch = model.batch_of(quantity, &Vec::from_iter(varied.iter().map(|&index| names[index])));
        let Some(mut batch) = batch.ok().filter(|_| results[0].contains_key(array)) else { continue };
        for (case, results) in cases.iter().zip(&results) {
            let mut row = case.state.clone();
            row.extend(case.accelerations.iter().filter(|_| quantity == Quantity::InverseDynamics));
            row.extend(varied.iter().map(|&index| case.parameters[index]));
            let mut expected = vec![0.0; batch.result_len()];
            batch.evaluate(&row, &mut expected).unwrap_or_else(|error| panic!("{}: {error}", model.name()));
            assert_close(&format!("{}: {array}", model.name()), &results[array], &expected, tolerance);
        }
        compared += 1;
    }
    compared
}

/// What `eval` gives must meet M·a = f + Gᵀ·λ, where the rows are those of the file.
fn compare_with_eval(model: &Model, compiled: &Compiled) {
    let (name, evaluation) = (model.name(), model.evaluate(&Options::new()).unwrap());
    let case = Case::of(&model.start(&Options::new()).unwrap());
    let results = compiled.call(std::slice::from_ref(&case)).remove(0);
    let (size, mass) = (case.accelerations.len(), &results["mass_matrix.m"]);
    assert_close(&format!("{name}: M"), mass, &evaluation.mass_matrix.unwrap().concat(), TOLERANCE);
    let accelerations = DVector::from_vec(evaluation.accelerations);
    if let Some(jacobian) = results.get("constraints.G") {
        let jacobian = DMatrix::from_row_slice(jacobian.len() / size, size, jacobian);
        let needed = -(jacobian * &accelerations);
        // This is the error of the runtime's solver, which the C has no part in.
        assert_close(&format!("{name}: bias"), &results["constraints.bias"], needed.as_slice(), 1e-8);
    }
    let touches = results.get("contacts.gap").is_some_and(|gaps| gaps.iter().any(|&gap| gap < 1e-6));
    let header = compiled.source.split("#ifndef").next().unwrap();
    if header.contains("found during a run") || touches && header.contains("of contacts") {
        return;
    }
    if let Some(found) = results.get("accelerations.a") {
        return assert_close(&format!("{name}: a"), found, accelerations.as_slice(), TOLERANCE);
    }
    assert!(header.contains("needs a solver"), "{name}");
    let rows = Vec::from_iter(results.iter().filter(|it| it.0.ends_with(".G")).flat_map(|it| it.1).copied());
    let transposed = DMatrix::from_column_slice(size, rows.len() / size, &rows);
    let reaction =
        DMatrix::from_row_slice(size, size, mass) * accelerations - DVector::from_row_slice(&results["forces.f"]);
    let multipliers = transposed.clone().svd(true, true).solve(&reaction, 1e-9).unwrap();
    assert_close(&format!("{name}: Gᵀ·λ"), (transposed * multipliers).as_slice(), reaction.as_slice(), 1e-8);
}

/// Half of the gallery, so that two threads share it.
fn gallery(half: usize) {
    let files =
        files_in(&checkout("models")).into_iter().filter(|file| file.extension().is_some_and(|it| it == "yaml"));
    let mut compared = 0;
    for file in files.skip(half).step_by(2) {
        let model = Model::load(file).unwrap();
        let compiled = Compiled::new(&model, "-O0");
        for precision in [String::new(), format!("-D{}_SINGLE_PRECISION", model.name().to_uppercase())] {
            execute(&compiled.desk, &format!("cc -std=c99 {STRICT} {precision} -fsyntax-only model.c"));
        }
        compare_with_eval(&model, &compiled);
        compared += compare_with_batches(&model, &compiled, 0.3, TOLERANCE);
    }
    assert!(compared > 40, "only {compared} quantities were compared");
}

#[test]
fn half_of_the_gallery_compiles_and_agrees_with_the_library() {
    gallery(0);
}

#[test]
fn the_other_half_does_too() {
    gallery(1);
}

const KINKED: &str = "
parameters: {m: 2, k: 3 * m, high: 2}
coordinates: {x: 0.1, y: 0.2}
states: {z: {initial: 0.5, rate: 'wave(x) - z'}, held: {initial: 1}}
tables:
  ramp: {points: [[-1, 1], [0, 0], [1, high]], interpolation: linear}
  level: {points: [[-2, 1], [-1, 3], [0, 0], [1, 2], [2, 1]], beyond: hold}
  wave: {points: [[0, 0], [0.3, 1], [0.7, -1], [1.1, 0]], interpolation: spline, beyond: periodic}
kinetic_energy: (m + y^2) * der(x)^2 / 2 + der(y)^2 / 2 + der(y)^4 / 12
potential_energy: k * abs(x) + level(y) + wave(x + y) + cosh(x) + (2 + sin(y))^1.3
loads:
  one: {coordinate: x, force: 'ramp(max(x, der(x))) + held * step(t) + sign(der(y)) + atan2(y, x)'}
  two: {coordinate: y, force: 'min(tan(x / 4), exp(y)) + log(2 + asin(tanh(x) / 2)) + sqrt(1 + y^2)'}
";

#[test]
fn tables_switches_and_states_agree_far_from_the_start_in_both_precisions() {
    let model = Model::parse("kinked", KINKED).unwrap();
    let compiled = Compiled::new(&model, "-O2");
    assert!(compiled.remarks("high", "built into") && compiled.remarks("k", "defined from others"));
    assert_eq!(compare_with_batches(&model, &compiled, 3.0, TOLERANCE), 3);
    assert_eq!(compare_with_batches(&model, &Compiled::new(&model, "-DKINKED_SINGLE_PRECISION"), 3.0, 1e-4), 3);
    let case = Case {
        state: vec![0.0, 0.3 - 2.2, 0.0, 0.0, 0.0, 0.25, 1.0],
        ..Case::of(&model.start(&Options::new()).unwrap())
    };
    assert_close("z_dot", &compiled.call(&[case])[0]["state_rates.z_dot"], &[0.75, 0.0], TOLERANCE);
}

#[test]
fn a_cable_remembers_its_turns() {
    let text = "
coordinates: {theta: {initial: 0, rate: 8}}
frames:
  anchor: {translate: [-3, 0]}
  post: {}
  arm: {rotate: theta}
  tip: {parent: arm, translate: [1, 0]}
bodies: {tip: {mass: 1}}
cables:
  rope: {stiffness: 2, path: [{point: anchor}, {pulley: post, radius: 0.1, wrap: ccw}, {point: tip}]}
";
    let model = Model::parse("wound", text).unwrap();
    let mut simulation = model.start(&Options::new()).unwrap();
    let cases = Vec::from_iter((0..30).map(|tick| {
        simulation.advance_to(0.1 * f64::from(tick)).unwrap();
        Case::of(&simulation)
    }));
    assert!(cases[29].state[1] > 20.0 && cases[29].accelerations[0] < -0.3);
    for (case, results) in cases.iter().zip(Compiled::new(&model, "").call(&cases)) {
        assert_close("a", &results["accelerations.a"], &case.accelerations, TOLERANCE);
    }
}

#[test]
fn two_models_link_together_under_the_fixed_signatures() {
    let desk = Desk::new();
    let arm = "
parameters: {m: 2, l: 0.5, g: 9.81, weight: m * g, moment: weight * l}
coordinates: {theta: l}
kinetic_energy: m * l^2 * der(theta)^2 / 2
potential_energy: -moment * cos(theta)
";
    desk.write("arm.yaml", arm);
    desk.write("2-ball.yaml", OSCILLATOR);
    desk.json("derive arm.yaml --to c --set l=2 --out arm.c");
    desk.write("ball.c", desk.json("derive 2-ball.yaml --to c")["equations"].as_str().unwrap());
    let lines = "#define ARM_DECLARATIONS_ONLY\n#include \"arm.c\"\n#include \"ball.c\"\n#include \"ball.c\"
        void arm_accelerations(double t, const double *q, const double *v, const double *parameters, double *a);
        void arm_inverse_dynamics(double t, const double *q, const double *v, const double *a, const double *p, double *f);
        void arm_mass_matrix(double t, const double *q, const double *parameters, double *m);";
    let statements = "double p[ARM_PARAMETERS], a[ARM_RATES], out[1];
        const double *q = arm_start_positions, *v = arm_start_rates;
        for (int i = 0; i < ARM_PARAMETERS; ++i) p[i] = arm_default_parameters[i];
        p[ARM_P_m] = 4;
        arm_accelerations(0, q, v, p, a); show(a[0]);
        arm_update_parameters(p);
        arm_accelerations(0, q, v, p, a); show(a[0]);
        a[0] += 1;
        arm_inverse_dynamics(0, q, v, a, p, out); show(out[0]);
        arm_mass_matrix(0, q, p, out); show(out[0]);
        n2_ball_accelerations(0, q, v, 0, a); show(a[0]); show(N2_BALL_PARAMETERS);";
    let falling = -9.81 / 2.0 * 2_f64.sin();
    let found = run_main(&desk, lines, statements, "-O2 arm.c");
    assert_close("shown", &found, &[falling / 2.0, falling, 16.0, 16.0, -2.0, 0.0], TOLERANCE);

    let set = desk.run("derive arm.yaml --to c --set weight=1");
    assert!(set.stderr.is_empty() && !set.stdout.contains("weight: defined") && set.stdout.contains("moment: defined"));
    desk.refused("derive arm.yaml --to c --form steps", "no --form");
}

#[test]
fn the_sine_is_accurate_at_every_scale_and_beside_its_zeros() {
    let desk = Desk::with_model("coordinates: {x: 0}\nkinetic_energy: der(x)^2\npotential_energy: cos(x)");
    desk.json("derive m.yaml --to c --out m.c");
    let statements = "double worst = 0, s, c;
        for (int i = -200000; i < 200000; ++i) {
            const double angles[] = {i * 1e-4, i * 1.5707963267948966, exp(i * 2e-4)};
            for (int j = 0; j < 3; ++j) {
                m_sin_cos(angles[j], &s, &c);
                worst = fmax(worst, fmax(fabs(s / sin(angles[j]) - 1), fabs(c / cos(angles[j]) - 1)));
            }
        }
        show(worst);";
    assert_close("error", &run_main(&desk, "#include \"m.c\"", statements, "-O2"), &[0.0], 3.0 * f64::EPSILON);
}

#[test]
fn awkward_names_numbers_and_text_compile_everywhere() {
    let names = "int double restrict class new this linux unix errno stdin I NAN INFINITY M_PI M_PIf HUGE_VAL EOF NULL \
        y0 j1 gamma sinf real a v q f m z parameters positions entry kept part0 e1 θ₁ theta1 速 int_ odd_real odd_sqrt \
        odd_sin_cos odd_table_if ODD_RATES ODD_P_m math_errhandling";
    let names = Vec::from_iter(names.split_whitespace());
    let text = format!(
        "description: \"*/ /* ??/\\n#error \\\\\\n#error ???/\\n#error \\u202E\\r#error \\\\ \"
parameters: {{huge: 1e60, tiny: 1e-60, {}}}
coordinates: {{float: 0.3, static: 0.1}}
states: {{volatile: {{initial: 1, rate: -volatile}}}}
tables: {{if: {{points: [[0, 0], [1, 2], [2, 1]]}}}}
kinetic_energy: der(float)^2 + der(static)^2
potential_energy: ({}) * sin(float) * sqrt(2 + static) * volatile + if(static) + min(float, 1e300) + 1e-300 * static^2
",
        Vec::from_iter(names.iter().zip(1..).map(|(name, value)| format!("'{name}': {value}"))).join(", "),
        names.join(" + ")
    );
    let model = Model::parse("odd", &text).unwrap();
    let compiled = Compiled::new(&model, "");
    assert!(compiled.source.contains("outside the range"));
    assert_eq!(compare_with_batches(&model, &compiled, 0.5, TOLERANCE), 3);
    let headers = "-include stdio.h -include errno.h -include complex.h";
    for flags in ["-std=c99 -O2", &format!("-std=gnu99 -D_GNU_SOURCE {headers}"), "-std=c99 -O2 -DODD_SINGLE_PRECISION"]
    {
        execute(&compiled.desk, &format!("cc {flags} {STRICT} -c model.c"));
    }
    // Rust's linker needs only a C compiler.
    if Command::new("c++").arg("--version").output().is_ok() {
        execute(&compiled.desk, &format!("c++ -x c++ -O2 {STRICT} -c model.c"));
    }
}

#[test]
fn the_header_says_what_is_left_out() {
    let desk = Desk::with_gallery();
    let header = |arguments: &str| {
        let source = desk.run(&format!("derive {arguments} --to c")).stdout;
        source.split("#ifndef").next().unwrap().replace("\n//  ", "").replace("\n//", "")
    };
    assert!(header("models/bouncing_ball.yaml").contains("Every contact counts as open"));
    assert!(!header("models/bouncing_ball.yaml --without floor").contains("contact"));
    assert!(header("models/poincare_section.yaml").contains("The events"));
    assert!(header("models/four_bar.yaml").contains("because it has constraints"));
    assert!(header("models/atwood.yaml").contains("because it has inextensible cables"));
    assert!(header("models/moving_belt.yaml").contains("because it has friction that sticks"));
}

#[test]
fn a_model_with_no_coordinates_or_no_start_has_its_functions() {
    let desk = Desk::with_model("states: {z: {initial: 2, rate: -3 * z}}");
    desk.json("derive m.yaml --to c --out m.c");
    let statements = "double rate; m_state_rates(0, 0, 0, m_start_states, 0, &rate); show(rate);";
    assert_eq!(run_main(&desk, "#include \"m.c\"", statements, "-O2"), [-6.0]);

    desk.write("m.yaml", "coordinates: {x: 0}\nkinetic_energy: der(x)^2 / 2\npotential_energy: 1 / x");
    desk.json("derive m.yaml --to c --out m.c");
    assert!(desk.read("m.c").contains("a run cannot begin"));
    let statements = "double x = 2, a; m_accelerations(0, &x, &x, 0, &a); show(a);";
    assert_eq!(run_main(&desk, "#include \"m.c\"", statements, ""), [0.25]);
}

#[test]
fn a_model_past_the_limit_is_refused() {
    let lines = |line: &dyn Fn(usize) -> String| String::from_iter((1..=400).map(|i| format!("  {}\n", line(i))));
    let desk = Desk::with_model(&format!(
        "coordinates:\n{}frames:\n  link0: {{}}\n{}bodies:\n{}",
        lines(&|i| format!("q{i}: 0")),
        lines(&|i| format!("link{i}: {{parent: link{}, translate: [1, 0], rotate: q{i}}}", i - 1)),
        lines(&|i| format!("link{i}: {{mass: 1, center: [1, 0]}}")),
    ));
    desk.refused("derive m.yaml --to c", "more than 500000 operations");
}

#[test]
fn the_manuals_integrator_balances_the_pole() {
    let (desk, page) = (Desk::with_gallery(), std::fs::read_to_string(checkout("docs/c.md")).unwrap());
    desk.write("balance.c", page.split("```c\n// balance.c").nth(1).unwrap().split("```").next().unwrap());
    desk.json("derive models/cart_pole.yaml --to c --out cart_pole.c");
    for precision in ["", "-DCART_POLE_SINGLE_PRECISION"] {
        execute(&desk, &format!("cc -std=c99 -O2 {STRICT} {precision} balance.c -lm -o balance"));
        assert_close("x and theta", &numbers(&execute(&desk, "./balance")), &[0.0, 0.0], 1e-3);
    }
}
