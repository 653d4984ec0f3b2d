//! Holds generated Rust and the JIT to the same answers on every model. Written by hand, unlike all in `src/`.

use std::f64::consts::PI;
use std::path::Path;
use std::sync::Arc;

use dalembert_jit::Jit;
use dalembert_runtime::{Setup, Simulation};
use dalembert_system::{Kernel, System};

fn derived_afresh(name: &str) -> System {
    let (folder, file) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../models"), format!("{name}.yaml"));
    let text = std::fs::read_to_string(folder.join(&file)).unwrap();
    let data = |name: &str| std::fs::read(folder.join(name));
    let model = dalembert_model::parse_with(&text, &format!("models/{file}"), &data).unwrap();
    let derived = dalembert_symbolic::derive(&model).unwrap();
    System::new(derived.description, Box::new(Jit::new(derived.programs)))
}

/// Errors are relative to the largest entry, or to 1.
#[track_caller]
fn assert_agree([generated, jit]: [Vec<f64>; 2], tolerance: f64, what: &str) {
    let scale = jit.iter().filter(|value| value.is_finite()).fold(1.0, |scale, value| value.abs().max(scale));
    assert_eq!(generated.len(), jit.len());
    for (index, (a, b)) in generated.iter().zip(&jit).enumerate() {
        let agree = (a - b).abs() <= tolerance * scale || !a.is_finite() && !b.is_finite();
        assert!(agree, "{what}, entry {index}: generated Rust gives {a}, and the JIT {b}");
    }
}

#[test]
fn generated_rust_and_the_jit_agree() {
    for generated in crate::systems() {
        // A new model must not change the states at which the others are tried.
        let mut random = fastrand::Rng::with_seed(9);
        let name = generated.description.name.clone();
        let systems = [Arc::new(derived_afresh(&name)), Arc::new(generated)];
        assert!(systems[0].description == systems[1].description, "{name} is out of date: run `cargo xtask derive`");
        let systems = [&systems[1], &systems[0]];
        let mut starts = systems.map(|system| Simulation::new(Arc::clone(system), &Setup::default()).unwrap());
        assert_agree(starts.each_mut().map(|start| start.accelerations()), 1e-12, &format!("{name}'s accelerations"));

        assert_agree(starts.each_mut().map(|start| start.columns().unwrap()), 1e-12, &format!("{name}'s first row"));

        let (description, constants) = (&systems[0].description, starts[0].constants());
        for _ in 0..10 {
            let mut inputs = starts[0].inputs().to_vec();
            inputs[..description.layout.work()].iter_mut().for_each(|input| *input += 0.02 * (random.f64() - 0.5));
            let parameters = description.parameters.len();
            let given = [&constants[..parameters], &vec![1.0; parameters]].concat();
            let is_memory = |kernel| matches!(kernel, Kernel::FirstMemory | Kernel::Remember);
            // An angle of π has two memories that mean the same, so those are compared by the first row above.
            for &(kernel, count) in description.kernels.iter().filter(|entry| !is_memory(entry.0)) {
                let inputs = if kernel == Kernel::Constants { &given } else { &inputs };
                let (direction, held): (Vec<f64>, _) =
                    (inputs.iter().map(|_| random.f64()).collect(), vec![0.0; constants.len()]);
                let [mut values, mut slopes] = [(); 2].map(|()| [vec![f64::NAN; count], vec![f64::NAN; count]]);
                for (route, system) in systems.iter().enumerate() {
                    system.evaluate(kernel, inputs, constants, &mut values[route]);
                    system.tangent(kernel, (inputs, &direction), (constants, &held), &mut slopes[route]);
                }
                assert!(kernel != Kernel::Derivative || values[0].iter().all(|value| value.is_finite()), "{name}");
                if kernel == Kernel::Scene {
                    // Drawings hold angles, and rounding decides between π and −π.
                    values
                        .iter_mut()
                        .flatten()
                        .filter(|angle| (**angle + PI).abs() < 1e-12)
                        .for_each(|angle| *angle = PI);
                }
                assert_agree(values, 1e-12, &format!("{name}'s {kernel:?}"));
                assert_agree(slopes, 1e-10, &format!("the tangent of {name}'s {kernel:?}"));
            }
        }
    }
}
