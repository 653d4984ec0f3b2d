//! Balances the gallery's cart-pole: gains from the linear model, and a controller in the loop with the true one.
//!
//! `cargo run -p dalembert --example balance`

use dalembert::{Error, Linearization, Model, Options};
use nalgebra::{DMatrix, DVector};

/// The controller's period, in seconds.
const TICK: f64 = 0.001;
/// Where the closed loop's eigenvalues are to lie, in 1/s.
const POLES: [f64; 4] = [-2.0, -3.0, -4.0, -5.0];

/// The gains K of u = −K·x, by Ackermann's formula.
fn gains(linear: &Linearization) -> Vec<f64> {
    let size = linear.states.len();
    let a = DMatrix::from_fn(size, size, |i, j| linear.a[i][j]);
    let b = DVector::from_fn(size, |i, _| linear.b[i][0]);
    let reachable: Vec<_> = std::iter::successors(Some(b), |column| Some(&a * column)).take(size).collect();
    let inverse = DMatrix::from_columns(&reachable).try_inverse().expect("the push controls every state");
    let identity = DMatrix::identity(size, size);
    let wanted = POLES.iter().fold(identity.clone(), |product, &pole| product * (&a - &identity * pole));
    (inverse.row(size - 1) * wanted).iter().copied().collect()
}

/// The cart's position and the pole's angle after some ticks, from this angle.
fn balance(angle: f64, ticks: u32) -> Result<[f64; 2], Error> {
    let model = Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../models/cart_pole.yaml"))?;
    let mut upright = model.equilibrium(&Options::new())?;
    let linear = upright.simulation.linearize(&["push"], &[])?;
    let gains = gains(&linear);

    let mut simulation = model.start(&Options::new().set("theta", angle))?;
    for tick in 1..=ticks {
        let mut push = 0.0;
        for (state, gain) in linear.states.iter().zip(&gains) {
            push -= gain * simulation.get(state)?;
        }
        simulation.set("push", push)?;
        simulation.advance_to(f64::from(tick) * TICK)?;
    }
    Ok([simulation.get("x")?, simulation.get("theta")?])
}

fn main() -> Result<(), Error> {
    for seconds in 0..=5 {
        let [x, theta] = balance(0.4, 1000 * seconds)?;
        println!("t = {seconds} s: x = {x:8.5} m, theta = {theta:8.5} rad");
    }
    Ok(())
}

#[test]
fn the_pole_comes_upright_at_the_rate_of_the_slowest_pole() -> Result<(), Error> {
    let ([x, theta], [later, _]) = (balance(0.4, 7000)?, balance(0.4, 8000)?);
    assert!(x.abs() < 1e-4 && theta.abs() < 1e-4, "{x}, {theta}");
    // Holding each push for a tick moves the poles a little.
    assert!(((later / x).ln() / POLES[0] - 1.0).abs() < 0.1, "{x}, {later}");
    Ok(())
}
