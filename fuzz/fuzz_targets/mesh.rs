#![no_main]

use dalembert_fuzz::check_errors;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for ending in ["stl", "obj"] {
        let text =
            format!("coordinates: {{z: 1}}\nframes: {{f: {{translate: [0, 0, z], shape: {{mesh: m.{ending}}}}}}}");
        for body in ["", "\nbodies: {f: {density: 1}}"] {
            if let Err(errors) = dalembert_model::parse_with(&(text.clone() + body), "m.yaml", &|_| Ok(bytes.into())) {
                check_errors(&errors);
                break;
            }
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dalembert_fuzz::mutate(data, size, max_size, seed)
});
