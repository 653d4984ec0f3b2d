//! Uses the generated equations of a pendulum: alone, and then with a controller in the loop.

// In your crate: `dalembert derive pendulum.yaml --to rust --out src/pendulum.rs`, and no `path`.
#[path = "../../../generated/src/models/pendulum.rs"]
mod pendulum;

use std::error::Error;
use std::f64::consts::FRAC_PI_2;

use dalembert::{Model, Options};

fn main() -> Result<(), Box<dyn Error>> {
    // Only the accelerations, for an integrator or an optimiser of your own.
    let mut dynamics = pendulum::dynamics()?;
    dynamics.set_parameter("l", 2.0)?;
    let acceleration = dynamics.accelerations(0.0, &[FRAC_PI_2, 0.0])?[0];
    assert!((acceleration + 9.81 / 2.0).abs() < 1e-12);

    // The whole model, with the same interface as one loaded from its file.
    let model = Model::from_generated(pendulum::system());
    let mut simulation = model.start(&Options::new().set("theta", 0.0))?;
    for tick in 1..=1000 {
        let error = FRAC_PI_2 - simulation.get("theta")?;
        let weight = 9.81 * 0.5 * simulation.get("theta")?.sin();
        simulation.set("torque", weight + 10.0 * error - 3.0 * simulation.get("der(theta)")?)?;
        simulation.advance_to(0.01 * f64::from(tick))?;
    }
    let (height, work) = (simulation.get("height")?, simulation.get("energy.work")?);
    println!("held level at height {height:.6} m, for {work:.6} J of work");
    assert!(height.abs() < 1e-8 && (work - 9.81 * 0.5).abs() < 1e-6);
    Ok(())
}
