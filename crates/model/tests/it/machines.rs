//! Units, vectors, joints, parts and repetition: what they read as, and what they refuse.

use std::{f64::consts::PI, io};

use dalembert_diagnostic::Diagnostic;
use dalembert_model::{Model, Settings};

use crate::{errors, errors::check, read, saved_again, says, shown};

const BASE: &str = "coordinates: {x: 0}\nparameters: {m: 2 kg, g: 10, s: 3, P: [1 m, 2 m], Q: [0, 1, 2]}\n";

fn value(model: &Model, text: &str) -> f64 {
    Settings::default().evaluate(model, text).unwrap_or_else(|error| panic!("{error}"))
}

fn with_files(text: &str, files: &[(&str, &[u8])]) -> Result<Model, Vec<Diagnostic>> {
    let open = |name: &str| Ok(files.iter().find(|it| it.0 == name).ok_or(io::ErrorKind::NotFound)?.1.to_vec());
    dalembert_model::parse_with(text, "m.yaml", &open)
}

/// The sizes are those of the SI brochure, and of NIST's Special Publication 811.
#[test]
fn units_have_their_sizes() {
    let model = read("coordinates: {x: 0}\nparameters: {k: 4}");
    for (text, expected) in [
        ("250mm", 0.25),
        ("-2 km", -2000.0),
        ("30 N/mm", 3e4),
        ("7.8 g/cm^3", 7800.0),
        ("2 mm²", 2e-6),
        ("1 kN·m/deg", 1.8e5 / PI),
        ("1500 rpm", 50.0 * PI),
        ("90 deg/s", PI / 2.0),
        ("90°/min", PI / 120.0),
        ("5 1/ms", 5e3),
        ("5 h^-1", 1.0 / 720.0),
        ("1 N/m/s*min", 60.0),
        ("3 µm + 3 um + 3 nm", 6.003e-6),
        ("1 ft + 1 in", 0.3302),
        ("1 lb", 0.453_592_37),
        ("1 lbf", 4.448_221_615_260_5),
        ("1 psi", 6_894.757_293_168),
        ("2 mbar + 1 hPa + 1 daPa", 310.0),
        ("2 mm*k", 0.008),
        ("2 mm*min(1, k)", 0.002),
        ("(2 mm)^2", 4e-6),
    ] {
        assert!((value(&model, text) / expected - 1.0).abs() < 1e-12, "{text}: {}", value(&model, text));
    }
    assert_eq!(value(&model, "100 ms"), 0.1);
}

#[test]
fn a_name_of_the_model_is_never_taken_for_a_unit_in_silence() {
    let model = read(&format!("{BASE}definitions: {{a: 30 deg/s, b: 2 kg*g, c: 2 m, d: 3 N*m, e: 4 km/s}}"));
    assert_eq!(["a", "c", "d", "e"].map(|name| value(&model, name)), [30_f64.to_radians() / 3.0, 2.0, 3.0, 4e3]);
    assert!(matches!(&model.warnings[..], [a, b] if says(a, "model's name") && says(b, "part of the unit")));
    check(
        BASE,
        &[
            ("outputs: {a: 2 m*g}", "2 m*g", "`2*m*g`"),
            ("outputs: {a: x + 2 m}", "2 m", "`2*m`"),
            ("outputs: {a: 2m}", "2m", "`2*m`"),
            ("outputs: {a: 2 Nm}", "Nm", "`N*m`"),
            ("outputs: {a: 2 N/mmm}", "mmm", "unknown unit"),
            ("outputs: {a: 2 degrees}", "degrees", "`deg`"),
            ("outputs: {a: 2 N / mm}", "mm", "one word"),
            ("outputs: {a: 2 kg/(mm*ms)}", "2", "no brackets"),
            ("outputs: {a: 2 mm^0.5}", "2", "whole number"),
            ("outputs: {a: {value: x, unit: furlong}}", "furlong", "unknown unit"),
        ],
    );
}

#[test]
fn a_fraction_before_a_unit_is_warned_of() {
    let model = read("coordinates: {x2: 0}\ndefinitions: {a: 3/8 in, b: 3/(8 in), c: x2/8 in}");
    assert!(matches!(&model.warnings[..], [only] if says(only, "divides by `8 in`")));
}

#[test]
fn an_index_is_a_number_wherever_it_stands() {
    let model = read(
        "coordinates: {x: 0}\nrepeat: [{for: i = -2..-2, parameters: {a: $i mm, b: $i^2, c: $(-i/8) m, d: $(i*1e19)}}]",
    );
    assert_eq!(["a", "b", "c", "d"].map(|name| value(&model, name)), [-0.002, 4.0, 0.25, -2e19]);
}

#[test]
fn dimensions_are_checked_where_they_are_known() {
    read(&format!("{BASE}gravity: [0, g*m]\noutputs: {{a: m + x, b: sin(P.x/P.y + t), c: P.x + sqrt(P.x*P.y)}}"));
    check(
        BASE,
        &[
            ("outputs: {a: m + P.x}", "+", "a mass (kg), and the other a length (m)"),
            ("outputs: {a: cos(m)}", "cos", "a mass"),
            ("outputs: {a: 2^m}", "^", "a mass"),
            ("outputs: {a: {value: m, unit: mm}}", "m", "needs a length (m)"),
            ("gravity: [0, P.x/1 min]", "P.x/1 min", "needs an acceleration (m/s^2), but is given a speed"),
            ("simulation: {duration: 5 Hz}", "5 Hz", "a time"),
            ("tables: {f: {points: [[0, 0], [1, 1]], x_unit: mm}}\noutputs: {a: f(m)}", "f", "a length"),
            ("tables: {f: {points: [[0, 0], [1 mm, 1]], x_unit: mm}}", "1 mm", "pure number"),
        ],
    );
    let found = errors(&format!("{BASE}parts: {{a: {{use: dc_motor, with: {{resistance: m}}}}}}"));
    assert!(found.iter().any(|it| says(it, "`with` needs a quantity in kg*m^2/s^3/A^2")), "{}", shown(&found));
}

#[test]
fn vectors_are_worked_out_by_component() {
    let model =
        read(&format!("{BASE}definitions: {{A: -B/2, B: \"cross(P, Q) + [0, 0, s]\", c: (2*B).y, d: norm(A)}}"));
    assert_eq!(
        ["A.x", "A.y", "A.z", "c", "d", "dot(P, Q)"].map(|it| value(&model, it)),
        [-2.0, 1.0, -2.0, -4.0, 3.0, 2.0]
    );
    let settings = model.settings(&["P=[0, 3 mm]", "Q.z=1000"]).unwrap();
    assert_eq!(settings.evaluate(&model, "B.x").unwrap(), 3.0);
    check(
        BASE,
        &[
            ("outputs: {a: P}", "P", "given a vector"),
            ("outputs: {a: norm(P + 1)}", "+", "one side"),
            ("outputs: {a: norm(P*Q)}", "*", "`dot(P, Q)`"),
            ("outputs: {a: norm(x)}", "norm", "takes a vector"),
            ("outputs: {a: P.w}", "P.w", "has no `.w`"),
            ("outputs: {a: diff(x, t)}", "diff", "`der`"),
            ("outputs: {a: momentum(m)}", "momentum", "coordinate"),
            ("frames: {P: {}}", "P", "already a name"),
            ("potential_energy: diff(energy.potential, x)", "diff", "in a load"),
        ],
    );
}

#[test]
fn points_read_the_same_however_their_file_is_saved() {
    let text = "coordinates: {q: 0}\npoints: {file: p.csv, unit: mm}";
    let clean = "name,x,y,z\nhub,1.5,-2,30\npin,4,5,6\n";
    let others =
        ["Name;X;Y;Z\n;mm;mm;mm\nhub;1,5;-2;30\npin;4;5;6\n", "z,name,note,y,x\n30,\"hub\",a,-2,1.5\n6, pin ,,5,4"];
    for bytes in saved_again(clean).into_iter().chain(others.map(Vec::from)) {
        let model = with_files(text, &[("p.csv", &bytes)]).unwrap_or_else(|errors| panic!("{}", shown(&errors)));
        assert_eq!(["hub.x", "hub.y", "pin.z"].map(|it| value(&model, it)), [0.0015, -0.002, 0.006]);
    }
    let in_inches = with_files(text, &[("p.csv", b"name,x,y,z\n,in,in,in\nhub,1,2,3")]).unwrap();
    assert!(matches!(&in_inches.warnings[..], [only] if says(only, "`in`")));
    for (rows, words) in [("a,1,2,\n", "empty"), ("a b,1,2,3\n", "`a_b`"), ("a,1,2,3\na,1,2,3\n", "repeated")] {
        let found = with_files(text, &[("p.csv", format!("name,x,y,z\n{rows}").as_bytes())]).unwrap_err();
        assert!(matches!(&found[..], [only] if says(only, words) && only.place.as_ref().unwrap().file == "p.csv"));
    }
}

#[test]
fn faults_of_joints_are_named() {
    check(
        "bodies: {arm: {mass: 1}}\n",
        &[
            ("joints: {j: {hinge: [world, arm], axis: [0, 0, 0]}}", "0, 0, 0", "no direction"),
            ("joints: {j: {hinge: [world, amr]}}", "amr", "`arm`"),
            ("joints: {j: {hinge: [arm, arm]}}", "arm", "twice"),
            ("joints: {j: {hing: [world, arm]}}", "hing", "`hinge`"),
            ("joints: {j: {ball: [world, arm], motion: t}}", "motion", "does not go with `ball`"),
            ("joints: {j: {hinge: [world, arm], limits: [1, -1]}}", "1, -1", "lower one first"),
            ("joints: {j: {hinge: [world, arm], motion: 3 mm}}", "3 mm", "an angle"),
            ("joints: {j: {universal: [world, arm], axis2: [0, 0, -2]}}", "0, 0, -2", "parallel"),
            ("joints: {j: {rod: [world, arm], at: [[0, 0], [1, 0]]}}", "arm", "a rod does not place"),
            ("joints: {j: {ball: [world, arm]}}\ncoordinates: {j_rotation: 1}", "j_rotation", "an orientation"),
            ("joints: {j: {hinge: [world, arm]}}\nparameters: {j: 1}", "j", "already a name"),
            ("joints: {j: {hinge: [world, arm]}}\nloads: {f: {coordinate: j, force: j.fx}}", "j.fx", "`outputs`"),
        ],
    );
}

#[test]
fn faults_of_parts_and_repetitions_are_named() {
    check(
        "parameters: {n: 3}\ncoordinates: {q: 0}\n",
        &[
            ("parts: {a: {use: baem}}", "baem", "`beam`"),
            ("parts: {a: {use: none.yaml}}\noutputs: {b: a.x}", "none.yaml", "no such file"),
            ("parts: {a: {use: beam, with: {lenght: 1}}}", "lenght", "`length`"),
            ("parts: {a: {use: beam, with: {bend1: 1}}}", "bend1", "`a.bend1`"),
            ("parts: {a: {use: beam, with: {mass: t}}}", "t", "only on parameters"),
            ("parts: {a: {use: beam}}\nframes: {a: {}}", "a", "already a name"),
            ("parts: {a: {use: beam}}\noutputs: {b: a.lenght}", "a.lenght", "`a.length`"),
            ("templates: {s: {outputs: {o: n}}}\nparts: {a: {use: s}}", "n", "in the part `a` (m.yaml:4)"),
            ("templates: {s: {parts: {b: {use: u}}}, u: {parts: {c: {use: s}}}}\nparts: {a: {use: s}}", "c", "itself"),
            ("repeat: [{for: i = 1..n/2}]", "i = 1..n/2", "is 1.5"),
            ("repeat: [{for: i in 1..n}]", "i in 1..n", "`for: i = 1..n`"),
            ("repeat: [{for: i = 1..n, gravity: [0, 1]}]", "gravity", "unknown key"),
            ("repeat: [{for: i = 1..n, states: {z: 0}}]", "z", "`x$i`"),
            ("repeat: [{for: i = 0..n, outputs: {o$i: q$(i-1)}}]", "q$(i-1)", "is -1"),
            ("repeat: [{for: i = 1..n, states: {z$i_a: 0}}]", "z$i_a", "`$(i)_a`"),
            ("definitions: {k: 2 + q}\nrepeat: [{for: i = 1..k}]", "i = 1..k", "a coordinate"),
            ("contacts: {c: {spheres: [tip*], radius: 1}}", "tip*", "no frame"),
        ],
    );
}

#[test]
fn a_fault_deep_in_a_part_has_its_file_line_and_chain() {
    let corner = b"frames: {hub: {}}\nparts:\n  wheel: {use: wheels/wheel.yaml}";
    for wheel in ["\n\nparameters: {r: unknown}", "\n\nsprings: {s: {extension: 1 kg + 1 s}}"] {
        let files: [(&str, &[u8]); 2] = [("lib/corner.yaml", corner), ("lib/wheels/wheel.yaml", wheel.as_bytes())];
        let text = "coordinates: {x: 0}\nparts:\n  left: {use: lib/corner.yaml}\n  right: {use: lib/corner.yaml}";
        let found = with_files(text, &files).unwrap_err();
        let [only] = &found[..] else { panic!("{}", shown(&found)) };
        let place = only.place.as_ref().unwrap();
        assert_eq!((&*place.file, place.line), ("lib/wheels/wheel.yaml", 3));
        assert!(says(only, "in the part `wheel` (lib/corner.yaml:3), in the part `left` (m.yaml:3)"), "{only}");
    }
}

#[test]
fn a_part_with_its_own_energy_is_warned_of_if_its_parent_moves() {
    let text =
        "templates: {s: {coordinates: {q: 0}, kinetic_energy: der(q)^2}}\nparts: {a: {use: s, translate: [X, 0]}}";
    assert!(read(&text.replace('X', "1")).warnings.is_empty());
    assert!(matches!(&read(&text.replace('X', "t")).warnings[..], [only] if says(only, "ignores the motion")));
}

#[test]
fn a_part_that_loses_its_gravity_is_warned_of() {
    let text = "templates: {s: {coordinates: {q: 0}, gravity: [0, -10]}}\nparts: {a: {use: s}}";
    assert!(matches!(&read(text).warnings[..], [only] if says(only, "has none")));
    assert!(read(&format!("{text}\ngravity: [0, 0]")).warnings.is_empty());
}

#[test]
fn expansion_is_refused_past_its_limits() {
    let nest = |levels: usize, copies: usize| {
        let level =
            |i| format!("  t{i}: {{repeat: [{{for: i = 1..{copies}, parts: {{p$i: {{use: t{}}}}}}}]}}\n", i + 1);
        let levels_text: String = (1..levels).map(level).collect();
        format!("coordinates: {{x: 0}}\nparts: {{top: {{use: t1}}}}\ntemplates:\n{levels_text}  t{levels}: {{}}")
    };
    read(&nest(16, 1));
    let endless = "repeat: [{for: i = 1..1e18, repeat: [{for: j = 1..0}]}]".to_owned();
    let long = format!("repeat: [{{for: i = 1..1000, definitions: {{d$i: {}1}}}}]", "1+".repeat(1000));
    for (text, words) in
        [(nest(17, 1), "is 16"), (nest(10, 10), "is 400000"), (endless, "is 400000"), (long, "is 1000000")]
    {
        let found = errors(&text);
        assert!(matches!(&found[..], [only] if says(only, words)), "{:.2000}", shown(&found));
    }
    let many = "templates: {s: {repeat: [{for: i = 1..40000, parameters: {k$i: 1}}]}}";
    assert!(says(&errors(&format!("{many}\nparts: {{{}: {{use: s}}}}", "p".repeat(1000)))[0], "bytes of text"));
}
