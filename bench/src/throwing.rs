//! Seeded random throws of three gallery models, and what each must show. The property tests include this file too.

use std::f64::consts::PI;

use dalembert::{Model, Options, Simulation};
use fastrand::Rng;

pub(crate) struct Game {
    /// In the gallery.
    pub(crate) model: &'static str,
    start: fn(&mut Rng) -> Options,
    duration: f64,
    least_gap: f64,
    energy_error: f64,
    /// What is wrong with the end, if anything.
    judge: fn(&Simulation) -> Option<String>,
}

/// How one throw went.
#[derive(Debug)]
pub(crate) struct Throw {
    pub(crate) min_gap: f64,
    pub(crate) energy_error: f64,
    pub(crate) fell_back: bool,
}

pub(crate) const ELASTIC_JACK: Game =
    Game { model: "jack_in_box", start: shake, duration: 10.0, least_gap: -1e-9, energy_error: 1e-7, judge: escaped };
pub(crate) const ROUGH_JACK: Game =
    Game { model: "jack_at_rest", start: toss, duration: 20.0, least_gap: -1e-8, energy_error: 1e-5, judge: moving };
pub(crate) const DIE: Game =
    Game { model: "die", start: roll, duration: 5.0, least_gap: -1e-8, energy_error: 1e-5, judge: moving };

impl Game {
    pub(crate) fn throw(&self, model: &Model, seed: u64) -> Result<Throw, String> {
        let options = (self.start)(&mut Rng::with_seed(seed)).duration(self.duration);
        let blame = |fault: String| format!("{} with seed {seed}: {fault}\n{options:?}", self.model);
        let mut simulation = model.start(&options).map_err(|error| blame(error.to_string()))?;
        simulation.advance_to(self.duration).map_err(|error| blame(error.to_string()))?;
        let (audit, warnings) = (simulation.audit(), simulation.warnings());
        let throw = Throw {
            min_gap: audit.min_gap.unwrap_or(f64::NAN),
            energy_error: audit.energy_error,
            fell_back: warnings.iter().any(|warning| warning.to_string().contains("time-stepping")),
        };
        match (self.judge)(&simulation) {
            Some(fault) => Err(blame(fault)),
            None if throw.min_gap >= self.least_gap && throw.energy_error <= self.energy_error => Ok(throw),
            None => Err(blame(format!("{audit:?}"))),
        }
    }
}

pub(crate) fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// A third of these spin fast, and a third start with a tip about to graze a wall.
fn shake(rng: &mut Rng) -> Options {
    let options = Options::new()
        .set("x_jack", between(rng, -0.75, 0.75))
        .set("y_jack", between(rng, -0.75, 0.75))
        .set("theta_jack", between(rng, -PI, PI))
        .set("der(x_jack)", between(rng, -5.0, 5.0))
        .set("der(y_jack)", between(rng, -5.0, 5.0));
    match rng.u8(..3) {
        0 => options.set("der(theta_jack)", between(rng, -10.0, 10.0)),
        1 => options.set("der(theta_jack)", between(rng, -300.0, 300.0)),
        _ => options
            .set("x_jack", 0.8 + 10_f64.powf(between(rng, -10.0, -3.0)))
            .set("der(x_jack)", 0.0)
            .set("theta_jack", -0.3)
            .set("der(theta_jack)", between(rng, 30.0, 300.0)),
    }
}

fn toss(rng: &mut Rng) -> Options {
    Options::new()
        .set("x", between(rng, -0.75, 0.75))
        .set("y", between(rng, -0.75, 0.75))
        .set("theta", between(rng, -PI, PI))
        .set("der(x)", between(rng, -8.0, 8.0))
        .set("der(y)", between(rng, -8.0, 8.0))
        .set("der(theta)", between(rng, -50.0, 50.0))
        .set("mu", between(rng, 0.2, 1.0))
}

fn roll(rng: &mut Rng) -> Options {
    let mut options = Options::new()
        .set("z", between(rng, 0.02, 0.2))
        .set("mu", between(rng, 0.15, 1.0))
        .set("e", if rng.u8(..8) == 0 { 0.0 } else { between(rng, 0.1, 0.7) });
    for (names, size) in
        [(["yaw", "pitch", "roll"], PI), (["R.wx", "R.wy", "R.wz"], 60.0), (["der(x)", "der(y)", "der(z)"], 1.0)]
    {
        for name in names {
            options = options.set(name, between(rng, -size, size));
        }
    }
    options
}

/// By plain geometry, not the model's gaps.
fn escaped(simulation: &Simulation) -> Option<String> {
    let get = |name| simulation.get(name).unwrap_or(f64::NAN);
    let is_inside = (0..4).all(|tip| {
        let angle = get("theta_jack") + f64::from(tip) * PI / 2.0;
        let x = get("x_jack") + 0.2 * angle.cos() - get("x_box");
        let y = get("y_jack") + 0.2 * angle.sin() - get("y_box");
        let (sin, cos) = get("theta_box").sin_cos();
        (cos * x + sin * y).abs().max((cos * y - sin * x).abs()) <= 1.0 + 1e-9
    });
    (!is_inside).then(|| "a tip has left the box".to_owned())
}

fn moving(simulation: &Simulation) -> Option<String> {
    let kinetic = simulation.get("energy.kinetic").unwrap_or(f64::NAN);
    let is_still = kinetic <= 1e-24 && simulation.accelerations().iter().all(|each| each.abs() <= 1e-9);
    (!is_still).then(|| format!("it still moves, with energy {kinetic:e}"))
}
