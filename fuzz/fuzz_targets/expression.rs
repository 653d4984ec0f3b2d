#![no_main]

use std::{path::Path, sync::LazyLock};

use dalembert_fuzz::check_errors;
use dalembert_model::Model;

const MODEL: &str = "
parameters: {m: 2, k: 10*m, θ: {guess: 1}}
definitions: {w: sqrt(k/m)}
coordinates: {x: 0, R: {orientation: 0}}
states: {z: {rate: der(x)}}
frames: {f: {translate: [x, 0], rotate: R}}
springs: {s: {frames: [world, f]}}
tables: {g: {points: [[0, 0], [1, m], [2, 0]]}}
";

static READ: LazyLock<Model> = LazyLock::new(|| dalembert_model::parse(MODEL, "m.yaml", Path::new("")).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    match READ
        .settings(&text.split(';').collect::<Vec<_>>())
        .and_then(|set| set.values(&READ).map_err(|error| vec![error]))
    {
        Ok(values) => assert!(values.iter().all(|(_, value)| value.is_finite())),
        Err(errors) => check_errors(&errors),
    }
    let text = text.replace(['\n', '\r', '\''], " ");
    let model =
        format!("{MODEL}outputs: {{o: '{text}'}}\ntargets: ['{text}']\nevents: {{e: {{when: x, if: '{text}'}}}}");
    if let Err(errors) = dalembert_model::parse_with(&model, "m.yaml", &|_| Ok(Vec::new())) {
        check_errors(&errors);
    }
});
