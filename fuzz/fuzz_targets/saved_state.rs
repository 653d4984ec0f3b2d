#![no_main]

use std::{collections::HashMap, path::Path, sync::LazyLock};

use dalembert::Model;
use dalembert_fuzz::{check_motion, few_steps};

/// The gallery, and the models whose states the tests keep, by name.
static MODELS: LazyLock<HashMap<String, Model>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = ["models", "tests/cases/saved"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "yaml"));
    paths.map(|path| Model::load(path).unwrap()).map(|model| (model.name().to_owned(), model)).collect()
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&MODELS), |text: &str| {
    let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let model = json["model"].as_str().and_then(|name| MODELS.get(name)).unwrap_or(&MODELS["version_1"]);
    if let Some(simulation) = check_motion(model.resume(text, &few_steps())) {
        // What is written must be readable: JSON has `null` for a number that is not finite.
        assert!(!simulation.save().contains("null"));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dalembert_fuzz::mutate(data, size, max_size, seed)
});
