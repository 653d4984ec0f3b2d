use std::fs;
use std::process::Command;

use dalembert_system::Description;

use super::{Scope, is_reserved, module, source};

#[test]
fn names_that_rust_forbids_or_that_collide_stay_distinct() {
    let mut scope = Scope::new(is_reserved);
    let names = ["self", "Self", "self_", "θ₁", "θ1", "theta1_2", "e12", "None", "out", "_", "速", "R.qw"];
    let expected = "self_ Self_ self__2 theta1 theta1_2 theta1_2_2 e12_ None_ out_ n_ u901f R_qw";
    assert_eq!(names.map(|name| scope.claim(name)).join(" "), expected);
}

#[test]
fn text_stays_inside_comments_and_strings() {
    let text = "#a\"# */\r fn evil() {}\n fn evil() {} \u{202E}\u{85} \\";
    let description = Description { name: text.into(), summary: text.into(), ..Description::default() };
    let source = module(&description, &[], text);
    let (code, literal) = source.split_once("r#\"").unwrap();
    assert!(code.lines().filter(|line| line.contains("evil")).all(|line| line.starts_with("// ")));
    let (json, rest) = literal.split_once("\"#").unwrap();
    assert_eq!((serde_json::from_str(json).unwrap(), rest), (description.pack(), ";\n}\n"));
    assert!(!source.contains(['\r', '\u{202E}', '\u{85}']));
}

/// Compiles the model's Rust on its own, with warnings denied, and gives what `main`, which sees `model`, prints.
fn run_generated(yaml: &str, main: &str) -> String {
    let model = dalembert_model::parse(yaml, "awkward.yaml", "".as_ref()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("model.rs"), source(&model, "test").unwrap()).unwrap();
    fs::write(folder.path().join("main.rs"), format!("mod model;\nfn main() {{ {main} }}")).unwrap();

    // Cargo keeps the libraries that this test was built from beside it.
    let libraries = std::env::current_exe().unwrap().with_file_name("");
    let is_system = |name: &str| name.starts_with("libdalembert_system-") && name.ends_with(".rlib");
    let found =
        fs::read_dir(&libraries).unwrap().flatten().filter(|entry| is_system(&entry.file_name().to_string_lossy()));
    let newest = found.max_by_key(|entry| entry.metadata().unwrap().modified().unwrap()).unwrap().path();
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.current_dir(&folder).args(["main.rs", "--edition=2021", "-Dwarnings", "-Funsafe_code", "-L"]).arg(libraries);
    let built = rustc.arg(format!("--extern=dalembert_system={}", newest.display())).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    String::from_utf8(Command::new(folder.path().join("main")).output().unwrap().stdout).unwrap()
}

#[test]
fn a_model_with_awkward_names_compiles_alone_and_is_right() {
    let yaml = r##"
description: "*/ \"# \n```\npanic!()\n```"
parameters: {self: 1, Self: 2, fn: 3, θ₁: 4, θ1: 5, f64: 1, T: 1, None: 1, out: 1, e5: 1, c20: 1, sin_x: 1, kept: 1}
coordinates: {x: 1, x_dot: 0}
kinetic_energy: (der(x)^2 + der(x_dot)^2) / 2
potential_energy: (self + Self + fn + θ₁ + θ1 + f64) * x^2 / 2
tables: {line: {points: [[0, 0], [1, 2]]}}
loads:
  push: {coordinate: x_dot, force: T*sin(x) + None*x^2.5 + out*abs(t - 3) + e5*line(x) + c20*atan2(x, t) + sin_x*log(x) + kept*t}
"##;
    let main = r#"let mut dynamics = model::dynamics().unwrap();
        dynamics.set_parameter("θ₁", 14.0).unwrap();
        print!("{:?}", dynamics.accelerations(1.0, &[4.0, 0.0, 0.0, 0.0]).unwrap());"#;
    let found: [f64; 2] = serde_json::from_str(&run_generated(yaml, main)).unwrap();
    assert_eq!(found[0], -26.0 * 4.0);
    assert!((found[1] - (4f64.sin() + 32.0 + 2.0 + 8.0 + 4f64.atan() + 4f64.ln() + 1.0)).abs() < 1e-13);
}

#[test]
fn a_function_in_several_parts_is_right() {
    const COUNT: usize = 700;
    let definitions: String = (1..=COUNT).map(|i| format!("  d{i}: sin(d{}) * x + cos(d{})\n", i - 1, i / 2)).collect();
    let yaml = format!(
        "coordinates: {{x: 0}}\nkinetic_energy: der(x)^2 / 2\nloads: {{push: {{coordinate: x, force: d{COUNT}}}}}\n\
         definitions:\n  d0: t\n{definitions}"
    );
    let main = r#"assert!(include_str!("model.rs").contains("derivative_part_1"));
        print!("{}", model::dynamics().unwrap().accelerations(0.5, &[0.3, 0.0]).unwrap()[0]);"#;
    let mut d = vec![0.5f64];
    (1..=COUNT).for_each(|i| d.push(d[i - 1].sin() * 0.3 + d[i / 2].cos()));
    assert!((run_generated(&yaml, main).parse::<f64>().unwrap() - d[COUNT]).abs() < 1e-13);
}

#[test]
fn the_gallery_is_labelled_and_its_descriptions_are_small() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../generated/src/models");
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let mut outputs = text.lines().filter(|line| line.trim_start().starts_with("out["));
        assert_eq!(outputs.find(|line| !line.contains("; // ")), None, "{path:?}");
        let description = text.split_once("const DESCRIPTION").unwrap().1;
        assert!(4 * description.lines().count() < text.lines().count(), "{path:?}");
    }
}

#[test]
fn values_have_the_models_names_and_functions_their_equations() {
    let yaml = "parameters: {m: 1, l: 2, g: 3}\ncoordinates: {q: 1}\ngravity: [0, -g]\n\
                frames: {bob: {translate: [l*sin(q), -l*cos(q)]}}\nbodies: {bob: {mass: m}}";
    let source = source(&dalembert_model::parse(yaml, "bob.yaml", "".as_ref()).unwrap(), "test").unwrap();
    for part in ["let bob_x = l * sin_q;", "//   q_ddot = -g*sin(q)/l\n", "//   m_q_q = m*l**2\n", "; // bob.y\n"] {
        assert!(source.contains(part), "{part}\n{source}");
    }
}
