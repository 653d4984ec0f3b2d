use dalembert_diagnostic::Diagnostic;
use dalembert_model::Csv;

use crate::{saved_again, says};

const CLEAN: &str = "speed,force\n-1,-1500.5\n0,0\n0.125,\n2,1234.5\n";

fn columns(bytes: &[u8], expected: &[&str]) -> Result<[Vec<Option<f64>>; 2], Diagnostic> {
    let csv = Csv::parse(bytes, "d.csv", expected)?;
    Ok([csv.column("speed")?, csv.column("force")?])
}

#[test]
fn a_file_saved_or_typed_in_any_way_is_the_same() {
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let typed = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', "|"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('-', "−").replace("speed", "Speed"),
        CLEAN.replace("0.125,", "0.125,#N/A"),
        CLEAN.replace("0,0\n", ",\n# a pause\nspeed,force\n0,0\n"),
        CLEAN.replace("-1500.5", "\"-1,500.50\"").replace("1234.5", "1.2345E+03"),
        format!("Damper test, rig 2\nDate,12.05.2020\nRate,1000\n\n{CLEAN}\nExported by the rig\n"),
        format!("Damper,test\n{CLEAN}"),
        format!("# {CLEAN}"),
        format!("sep=;\n{european}"),
        european.replace("1500", "1.500").replace("1234", "1 234"),
        european.replace("force\n", "force\nm/s;N\n"),
        "  speed   force\n  -1  -1500.5\n  0  0\n 0.125 nan\n 2 1234.5\n".to_owned(),
        ",note,force,speed\n0,\"a, \"\"b\"\"\nc\",\"-1500,5\",-1\n1,,0,0\n2,speed,,\"0,125\"\n3,,\"1234,5\",2\n"
            .to_owned(),
        european,
    ];
    let expected =
        [vec![Some(-1.0), Some(0.0), Some(0.125), Some(2.0)], vec![Some(-1500.5), Some(0.0), None, Some(1234.5)]];
    for bytes in saved_again(CLEAN).into_iter().chain(typed.map(Vec::from)) {
        for hint in [&["speed", "force"][..], &[]] {
            assert_eq!(
                columns(&bytes, hint).map_err(|error| error.to_string()),
                Ok(expected.clone()),
                "{hint:?} {}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}

#[test]
fn the_other_cells_tell_decimals_from_thousands() {
    for (text, expected) in [
        ("speed;force\n0,5;1,234", 1.234),
        ("speed;force\n0,5;1.234", 1234.0),
        ("speed;force\n0.5;1.234", 1.234),
        ("speed,force\n0.5,\"1,234\"", 1234.0),
        ("speed,force\n1,1.234", 1.234),
        ("speed\tforce\n1\t1.234", 1.234),
    ] {
        assert_eq!(columns(text.as_bytes(), &[]).unwrap()[1], [Some(expected)], "{text}");
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_its_line() {
    for (text, line, words) in [
        ("speed;force\n1;1,234", 2, "1.234 or 1234"),
        ("speed;force\n1;1.234", 2, "1.234 or 1234"),
        ("speed,force\n0,0\n0,5,1,5", 3, "4 cells"),
        ("speed,force\n1 m/s,2 N\n2,3", 2, "not a number"),
        ("speed,force\n0,0\nhigh,low\n2,3", 3, "not a number"),
        ("speed,force\n0,0\nTotal,3", 3, "not a number"),
        ("speed,force\n0,0\n#DIV/0!,3", 3, "not a number"),
        ("speed,force\n0,1\0\n1,2", 2, "zero byte"),
        ("speed,force\n0,inf", 2, "not a number"),
        ("speed,force,note\n0,0,\"open\n1,1,\n", 2, "quote"),
        ("speed,force,force\n0,0,1", 1, "more than one"),
        ("speed,force\n", 1, "no rows"),
        ("0,0\n1,1", 1, "column names"),
    ] {
        let error = columns(text.as_bytes(), &["speed", "force"]).unwrap_err();
        assert!(error.place.as_ref().unwrap().line == line && says(&error, words), "{error}");
    }
}

#[test]
fn a_row_of_bad_numbers_is_not_taken_for_the_header() {
    assert_eq!(Csv::parse(b"time,x\n(1.5),(2)\n0,0\n1,1\n", "d.csv", &["t"]).unwrap().names(), ["time", "x"]);
}

#[test]
fn a_row_of_units_is_not_skipped_in_silence() {
    let csv = Csv::parse(b"t,x\ns,mm\n0,1\n", "d.csv", &["t"]).unwrap();
    assert!(says(&csv.warnings()[0], "SI") && csv.place(0).line == 3);
}

#[test]
fn any_double_reads_back_exactly_with_either_mark() {
    let mut rng = fastrand::Rng::with_seed(2);
    let numbers: Vec<f64> = (0..2000).map(|_| (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-20..20))).collect();
    let text: String = numbers.iter().map(|number| format!("{number};{number:E}\n")).collect();
    let expected: Vec<_> = numbers.into_iter().map(Some).collect();
    for text in [text.replace('.', ","), text] {
        assert_eq!(
            columns(format!("speed;force\n{text}").as_bytes(), &[]).unwrap(),
            [expected.clone(), expected.clone()]
        );
    }
}
