use std::{f64::consts::PI, path::Path};

use dalembert_diagnostic::Diagnostic;
use dalembert_model::{BushingProperties, parse_bushing};

use crate::{saved_again, says, shown};

const CLEAN: &str = include_str!("../data/mount.bus");

fn read(bytes: &[u8]) -> (BushingProperties, Vec<Diagnostic>) {
    parse_bushing(bytes, Path::new("m.bus")).unwrap_or_else(|errors| panic!("{}", shown(&errors)))
}

fn changed(old: &str, new: &str) -> String {
    assert!(CLEAN.contains(old), "{old}");
    CLEAN.replace(old, new)
}

fn assert_near(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 1e-12, "{found} is not {expected}");
}

#[test]
fn values_arrive_in_si_units() {
    let (properties, warnings) = read(CLEAN.as_bytes());
    assert_eq!(warnings, []);
    assert_eq!(properties.curves[0], [[-0.002, -900.0], [0.0, 0.0], [0.0015, 1200.5]]);
    assert_eq!(properties.curves[3][1], [PI / 2.0, 3.0]);
    assert_near(properties.damping[0], 500.0);
    // 3 N·mm·s per degree.
    assert_near(properties.damping[3], 0.003 * 180.0 / PI);
}

#[test]
fn every_unit_has_its_size() {
    let pound = 0.453_592_37 * 9.80665;
    let lengths = [
        ("Millimeters", 1e-3),
        ("cm", 1e-2),
        ("meters", 1.0),
        ("km", 1e3),
        ("inches", 0.0254),
        ("feet", 0.3048),
        ("mile", 5280.0 * 0.3048),
    ];
    let forces = [
        ("N", 1.0),
        ("KNewtons", 1e3),
        ("kg_force", 9.80665),
        ("pounds_force", pound),
        ("kpound_force", 1e3 * pound),
        ("ounce_force", pound / 16.0),
        ("dynes", 1e-5),
    ];
    let times = [
        ("s", 1.0),
        ("ms", 1e-3),
        ("secs", 1.0),
        ("milliseconds", 1e-3),
        ("minute", 60.0),
        ("hours", 3600.0),
        ("SECOND", 1.0),
    ];
    for (((length, metres), (force, newtons)), (time, seconds)) in lengths.into_iter().zip(forces).zip(times) {
        let text =
            changed("'mm'", length).replace("'newton'", force).replace("'second'", time).replace("'deg'", "radians");
        let (properties, _) = read(text.as_bytes());
        assert_near(properties.damping[1], newtons * seconds / metres);
        assert_near(properties.damping[5], 5.0 * newtons * metres * seconds);
        assert_near(properties.curves[5][1][1], 500.0 * newtons * metres);
    }
}

#[test]
fn a_file_saved_or_typed_in_any_way_is_the_same() {
    let units = &CLEAN[CLEAN.find("LENGTH").unwrap()..CLEAN.find("[DAMPING").unwrap()];
    let typed = [
        CLEAN.to_lowercase(),
        changed("_CURVE", "CURVE"),
        changed("'", "\""),
        changed(" = ", "\t=\t"),
        changed("1.5 1200.5", "\n$ a comment\n+15.D-1\t1.2005e+003 ! knee"),
        changed("1.5 1200.5", "1,5 1200,5"),
        changed("1.5 1200.5", "1.5, 1200.5"),
        changed("1.5 1200.5", "1.5,1200.5"),
        changed("-900", "−900"),
        changed("[HEADER]", "Measured in May\n[MDI_HEADER]\n(COMMENTS)\n{comment_string}\n'costs $5!'"),
        changed("[FY_CURVE]", "(NOTES)\n9 9\n[OTHER]\n1 2\n[OTHER]\n[FY_CURVE]\nMETHOD = 'akima'"),
        changed(
            units,
            "(BASE)\n{length force angle mass time}\n'mm' 'newton' 'degree' 'kg' 'sec'\n(USER)\n{unit_type length}\n'rpm' 0\n",
        ),
    ];
    let latin = [b"! 23 \xb0C\n", CLEAN.as_bytes()].concat();
    for (index, bytes) in saved_again(CLEAN).into_iter().chain(typed.map(Vec::from)).chain([latin]).enumerate() {
        assert_eq!(read(&bytes), read(CLEAN.as_bytes()), "{index}");
    }
}

#[test]
fn what_is_missing_is_zero_with_a_warning() {
    let (properties, warnings) = read(changed("[TZ_CURVE]", "[TZ_KURVE]").replace("FY_DAMPING", "$").as_bytes());
    assert_eq!((properties.curves[5].len(), properties.damping[1]), (0, 0.0));
    assert!(says(&warnings[0], "TZ_CURVE") && says(&warnings[1], "FY_DAMPING"));
}

#[test]
fn faults_are_refused_with_their_line() {
    for (text, line, words) in [
        (changed("'mm'", "'furlong'"), 4, "unknown unit of length"),
        (changed("[UNITS]", "[NOTES]"), 1, "no units"),
        (changed("ANGLE", "$"), 3, "ANGLE"),
        (changed("FY_DAMPING", "fx_damping"), 11, "repeated"),
        (changed("FY_DAMPING =", "FY_DAMPING"), 11, "KEY = value"),
        (changed("[FZ_CURVE]", "[FYCURVE]"), 24, "repeated"),
        (changed("1.5 1200.5", "0 1200.5"), 20, "must rise"),
        (changed("1200.5", "1 200.5"), 20, "3 numbers"),
        (changed("1200.5", "1,200"), 20, "decimals or thousands"),
        (changed("1200.5", "nan"), 20, "not a number"),
        (changed("\n1 100", ""), 21, "fewer than two"),
        ("<?xml version='1.0'?>".to_owned(), 1, ".gbs"),
    ] {
        let errors = parse_bushing(text.as_bytes(), Path::new("m.bus")).unwrap_err();
        assert!(
            matches!(&errors[..], [only] if only.place.as_ref().unwrap().line == line && says(only, words)),
            "{}",
            shown(&errors)
        );
    }
}
