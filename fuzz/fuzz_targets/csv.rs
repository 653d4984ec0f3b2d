#![no_main]

use dalembert_fuzz::check_errors;
use dalembert_model::Csv;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let csv = match Csv::parse(bytes, "d.csv", &["speed", "force"]) {
        Ok(csv) => csv,
        Err(error) => return check_errors(&[error]),
    };
    for name in csv.names().iter().take(4) {
        match csv.column(name) {
            Ok(column) => {
                assert!(column.iter().flatten().all(|value| value.is_finite()));
                assert!(csv.place(column.len() - 1).line > 0 && csv.place(column.len()).line == 0);
            }
            Err(error) => check_errors(&[error]),
        }
    }
});
