use crate::{errors, read, says, shown, underlined};

const BASE: &str = "coordinates: {x: 0, theta: 0, R: {orientation: 0}}\nstates: {z: {rate: der(x)}}\n";
const FRAMES: &str = "frames: {a: {translate: [x, 0]}, b: {}}\n";

/// Each case is the rest of a model, then what its one error underlines, then words of the error.
pub(crate) fn check(base: &str, cases: &[(&str, &str, &str)]) {
    let failed = cases.iter().filter_map(|&(text, at, words)| {
        let found = errors(&format!("{base}{text}\n"));
        let is_right =
            matches!(&found[..], [only] if underlined(only) == at && says(only, words) && only.remedy.is_some());
        (!is_right).then(|| format!("{text}\n{}", shown(&found)))
    });
    let failed: String = failed.collect();
    assert!(failed.is_empty(), "{failed}");
}

#[test]
fn ambiguous_text_names_its_cause() {
    check(
        BASE,
        &[
            ("outputs: {a: 2x}", "2x", "`2*x`"),
            ("outputs: {a: 2(x + 1)}", "2(", "`2*(`"),
            ("outputs: {a: x(1 + x)}", "x", "product"),
            ("outputs: {a: x deg}", "deg", "x * deg"),
            ("outputs: {a: 1_000}", "1_000", "separator"),
            ("outputs: {a: 1.000.000}", "1.000.000", "thousands"),
            ("parameters:\n  g: 9.81;", ";", "remove it"),
            ("potential_energy: |x|", "|", "abs(x)"),
            ("outputs: {a: 1e999}", "1e999", "too large"),
            ("outputs: {a: x²}", "x²", "x^2"),
            ("outputs: {a: sin(x, b: 1}", "(", "not closed"),
            ("outputs: {a: x +}", "+", "nothing follows"),
            ("outputs: {a: “1”}", "“", "straight"),
            ("parameters:\n  g: 9,81", "9,81", "comma"),
            ("parameters: {g: 9,81}", "9,81", "comma"),
            ("gravity: [0, -9,81]", "-9,81", "decimal comma"),
            ("gravity: [0,-9,81]", "-9,81", "decimal comma"),
            ("outputs: {a: max(x, 9,81)}", "9,8", "decimal comma"),
            ("gravity: [0,05,1]", "0,05", "decimal comma"),
            ("gravity: [1 2 3]", "1 2 3", "commas"),
            ("gravity: 9.81", "9.81", "vector"),
            ("parameters: {m:1}", "m:1", "a colon and a space"),
            ("parameters:\n  m = 1", "m = 1", "a colon and a space"),
            ("parameters:\n  m:", "m", "missing"),
            ("parameters:\n\tm: 1", "\t", "tab"),
            ("parameters:\n  m: 1\n\tk: 1", "\t", "tab"),
            ("gravity: [0, 1\nparameters: {m: 1}", "[", "not closed"),
            ("description: 'open", "'", "not closed"),
            ("parameters: {m: *other}", "*", "anchor"),
            ("parameters: {a: &v 1, b: &v 2, c: &w 3, d: *v}", "&v", "repeated"),
            ("parameters: {m: !kg 1}", "!", "tag"),
            ("---\ngravity: [0, 1]", "---", "more than one"),
            ("description: a\u{7}", "\u{7}", "control character"),
        ],
    );
}

#[test]
fn a_minus_that_may_lack_its_comma_gets_a_warning() {
    let warnings = |vector| read(&format!("{BASE}gravity: {vector}")).warnings;
    for vector in ["[0, 0 -9.81]", "[1 −2, 0]"] {
        assert!(matches!(&warnings(vector)[..], [only] if says(only, "add the comma")), "{vector}");
    }
    for vector in ["[0, 1 - 2]", "[0, 1-2]", "[0, -2]", "[0, 1 * -2]", "[0, 0, 1 -2]"] {
        assert!(warnings(vector).is_empty(), "{vector}");
    }
}

#[test]
fn unknown_names_and_keys_get_suggestions() {
    check(
        &format!("{BASE}{FRAMES}"),
        &[
            ("outputs: {o: 1 + thetaa}", "thetaa", "the coordinate `theta`"),
            ("outputs: {o: x_dot}", "x_dot", "der(x)"),
            ("outputs: {o: sinn(x)}", "sinn", "`sin`"),
            ("outputs: {o: ln(x)}", "ln", "`log`"),
            ("outputs: {o: aa.x}", "aa.x", "`a.x`"),
            ("outputs: {o: a.wx@b}", "a.wx@b", "another frame"),
            ("outputs: {o: R}", "R", "R.qw"),
            ("outputs: {o: atan2(x)}", "atan2", "two arguments"),
            ("outputs: {o: energy.totl}", "energy.totl", "`total`"),
            ("outputs:\n  o: x +\n    2 * y", "y", "unknown name"),
            ("outputs:\n  o: >-\n    x +\n    2 * y", "y", "unknown name"),
            ("outputs: {θ: 'x + θθθ'}", "θθθ", "unknown name"),
            ("bodys: {}", "bodys", "`bodies`"),
            ("bodies: {a: {centre: [0, 1]}}", "centre", "`center`"),
            ("bodies: {c: {mass: 1}}", "c", "not joined"),
            ("springs: {s: {extention: x}}", "extention", "`extension`"),
            ("springs: {s: {extension: x, length: 1}}", "length", "does not go with `extension`"),
            ("springs: {s: {stiffness: 1}}", "s", "`frames` or `extension`"),
            ("springs: {s: {extension: x}}\nplots: {p: [s.length]}", "s.length", "has no `.length`"),
            ("loads: {l: {coordinate: thet, force: 1}}", "thet", "`theta`"),
            ("simulation: {method: rk4}", "rk4", "`explicit`"),
            ("bushings: {m: {frames: [a, b], file: Mount.bus}}", "Mount.bus", "`mount.bus`"),
            ("tables: {f: {file: damper.csv, x: sped, y: force}}", "sped", "`speed`"),
        ],
    );
}

#[test]
fn an_expression_uses_only_what_its_key_allows() {
    check(
        BASE,
        &[
            ("parameters: {p: 2 * x}", "x", "only on parameters"),
            ("parameters: {p: t}", "t", "time"),
            ("frames: {f: {rotate: der(x)}}\ncontacts: {c: {gap: f.x}}", "x", "a rate"),
            ("frames: {f: {translate: [z, 0]}}", "z", "a state"),
            ("frames: {f: {rotate: R}}\ncontacts: {c: {gap: f.wx}}", "f.wx", "a rate"),
            ("frames: {f: {}}\ndefinitions: {d: e, e: x}\nbodies: {f: {mass: d}}", "d", "through the definition"),
            ("definitions: {v: der(x)}\nloads: {l: {coordinate: x, force: der(v)}}", "v", "second derivative"),
            ("loads: {l: {coordinate: x, force: der(der(z))}}", "z", "second derivative"),
            ("loads: {l: {coordinate: x, force: energy.total}}", "energy.total", "`outputs`"),
            ("definitions: {e: energy.total}\nloads: {l: {coordinate: x, force: e}}", "e", "a channel"),
            ("springs: {s: {extension: x, force: s.force}}", "s.force", "a channel"),
            ("springs: {s: {extension: x}, u: {extension: x, force: s.rate}}", "s.rate", "own `force`"),
            ("outputs: {jerk: der(der(der(x)))}", "x", "too high"),
            ("constraints: {c: x = 0}\noutputs: {o: der(c.force)}", "c.force", "too high"),
            ("frames: {f: {}}\nkinetic_energy: der(x)^2\noutputs: {o: f.fx}", "f.fx", "kinetic_energy"),
        ],
    );
    read(&format!(
        "{BASE}{FRAMES}definitions: {{e: s.rate}}
springs: {{s: {{frames: [a, b], length: distance(b, world) + z + t, force: e + der(der(sin(t))) + der(z)}}}}"
    ));
}

#[test]
fn cycles_are_named() {
    check(
        "coordinates: {x: 0}\n",
        &[
            ("parameters: {a: b, b: a}", "a", "`a` needs the parameter `b`, which needs the parameter `a`"),
            ("definitions: {a: a + 1}", "a", "itself"),
            ("frames: {f: {translate: [d, 0]}}\ndefinitions: {d: f.y}\noutputs: {v: der(d)}", "f", "`d`"),
            ("states: {z: {rate: d}}\ndefinitions: {d: der(z)}", "d", "the rate of `z`"),
            ("parameters: {p: f(1)}\ntables: {f: {points: [[0, 0], [1, p]]}}", "p", "the table `f`"),
        ],
    );
}

#[test]
fn names_and_elements_must_make_sense() {
    check(
        &format!("{BASE}{FRAMES}"),
        &[
            ("parameters: {x: 1}", "x", "already a name in `coordinates`"),
            ("parameters: {pi: 3}", "pi", "reserved"),
            ("parameters: {m: 1, m: 2}", "m", "repeated"),
            ("outputs: {=cmd: 1}", "=cmd", "cannot be a name"),
            ("springs: {s: {extension: x}}\ncontacts: {s: {gap: x}}", "s", "`springs`"),
            ("constraints: {a: {coincide: [a, b]}}\noutputs: {o: a.fx}", "a.fx", "both have"),
            ("constraints: {c: x - 1}", "x - 1", "needs `=`"),
            ("contacts: {c: {gap: x, friction: 1}}", "c", "`slip`"),
            ("contacts: {c: {spheres: [a, a], radius: 1}}", "a", "twice"),
            ("cables: {c: {path: [{ring: a}, {point: b}]}}", "ring: a", "must end"),
            ("cables: {c: {path: [{point: a}, {point: b}], length: [1, 2]}}", "1, 2", "each span"),
            ("cables: {c: {path: [{point: a}, {winch: b, radius: 1}]}}", "winch: b, radius: 1", "`wrap` is missing"),
            ("tables: {f: {points: [[0, 0], [2, 1], [1, 3]]}}", "1, 3", "must rise"),
            ("events: {e: {when: x, set: {a.x: 1}}}", "a.x", "cannot set"),
            ("events: {e: {when: x, if: x}}", "x", "comparison"),
            ("plots: {../x: [x]}", "../x", "output folder"),
            ("plots: {NUL: [x]}", "NUL", "Windows"),
            ("plots: {Energy: [x]}", "Energy", "energy.png"),
            ("plots: {p: [x], P: [x]}", "P", "letter case"),
            ("plots: {p: [2*x]}", "2*x", "not a column"),
            ("plots: {p: {y: x, at: never}}", "never", "not an event or a contact"),
            ("contacts: {c: {gap: x}}\nplots: {p: {y: x, at: c.taut}}", "c.taut", "never logs"),
        ],
    );
}

#[test]
fn all_errors_come_at_once_in_the_order_of_the_file() {
    let found = errors(
        "outputs: {a: b + c, a: 1}\ncoordinates: {x: 2y}\nframes: {f: {parent: f, rotat: x}}\nbodies: {f: {mass: x}}",
    );
    assert_eq!(found.iter().map(underlined).collect::<Vec<_>>(), ["b", "c", "a", "2y", "f", "rotat", "x"]);
}

#[test]
fn a_model_needs_coordinates() {
    for text in ["", "# only a comment", "---\n", "coordinates:", "coordinates: {}", "just words", "- 1"] {
        assert!(says(&errors(text)[0], "coordinates"), "{text}");
    }
}

#[test]
fn a_vector_with_a_bad_name_is_refused() {
    for section in ["parameters", "definitions"] {
        let errors = errors(&format!("coordinates: {{x: 0}}\n{section}: {{left-hip: [0, 1]}}"));
        assert!(matches!(&errors[..], [only] if says(only, "cannot be a name")), "{errors:?}");
    }
}
