//! Drives a slider to its goal, with a controller that runs at 100 Hz.

use dalembert::{Error, Model, Options};

fn main() -> Result<(), Error> {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slider.yaml"))?;
    let mut simulation = model.start(&Options::new().set("m", 2.0).tolerance(1e-10))?;
    for tick in 1..=500 {
        let push = 50.0 * (1.0 - simulation.get("x")?) - 8.0 * simulation.get("der(x)")?;
        simulation.set("push", push)?;
        simulation.advance_to(0.01 * f64::from(tick))?;
        for event in simulation.events() {
            println!("{} with {} at t = {:.4}", event.kind, event.name, event.t);
        }
    }
    println!("x = {:.4} at t = {}", simulation.get("x")?, simulation.time());
    assert!((simulation.get("x")? - 1.0).abs() < 1e-3 && simulation.audit().impacts == 1);
    Ok(())
}

#[test]
fn the_slider_overshoots_into_the_buffer_once_and_settles() {
    main().unwrap();
}
