//! Variants of a model, in which parameters are functions of time.

use std::time::Instant;

use super::{Origin, Source};
use crate::options::Assignment;
use crate::{Error, Model};

/// A function of time that takes the place of a parameter.
pub(crate) struct Signal {
    pub(crate) parameter: String,
    /// In the model's language, of `t` and of parameters, which have their constant values here.
    pub(crate) expression: String,
    /// New parameters with their values. They come after the model's own.
    pub(crate) added: Vec<(String, f64)>,
}

/// The model with the signals in the place of their parameters, and in the formulas of the parameters that are defined
/// from those. The starts and the `simulation` section keep the constants; any other use that cannot vary is an error.
///
/// A defined parameter that follows a signal cannot be set afterwards, so give the model its values first.
pub(crate) fn driven(model: &Model, signals: &[Signal]) -> Result<Model, Error> {
    let (started, origin) = (Instant::now(), model.origin()?);
    let signals =
        Vec::from_iter(signals.iter().map(|Signal { parameter, expression, added }| dalembert_model::Signal {
            parameter,
            expression,
            added,
        }));
    let set = Vec::from_iter(origin.values.iter().filter_map(|value| match value {
        Assignment::Number(name, _) => Some(name.as_str()),
        Assignment::Text(_) => None,
    }));
    let mut read = dalembert_model::Model::clone(&origin.read);
    let held = read.drive(&signals, &set).map_err(Error::inputs)?;
    if !held.is_empty() {
        return Err(Error::inputs(held));
    }
    let source = Source { is_variant: true, ..Source::clone(&origin.source) };
    Origin::derive(source, read, None, origin.values.to_vec(), started)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    fn ramp(model: &Model, expression: &str) -> Result<Model, Error> {
        let added = vec![("u__1".into(), 6.0)];
        driven(model, &[Signal { parameter: "u".into(), expression: expression.into(), added }])
    }

    fn at_one_second(model: &Model, column: &str) -> f64 {
        let mut simulation = model.start(&Options::new()).unwrap();
        simulation.advance_to(1.0).unwrap();
        simulation.get(column).unwrap()
    }

    const PUSHED: &str = "parameters: {u: 2, twice: 2*u}\ndefinitions: {d: u + 1}\ncoordinates: {x: d + mark.x}\n\
        frames: {cart: {translate: [x, 0]}, mark: {translate: [u, 0]}}\nbodies: {cart: {mass: 1}}\n\
        loads: {push: {coordinate: x, force: twice}}\noutputs: {seen: d + mark.x}\nsimulation: {duration: d}\n";

    #[test]
    fn the_motion_follows_the_signal_and_the_start_keeps_the_constant() {
        let model = Model::parse("pushed", PUSHED).unwrap();
        let variant = ramp(&model, "u__1*t").unwrap();
        assert_eq!(variant.parameters(), ["u", "twice", "u__1"]);
        assert!((at_one_second(&variant, "x") - (5.0 + 12.0 / 6.0)).abs() < 1e-8);
        assert!((at_one_second(&variant, "seen") - 13.0).abs() < 1e-12);

        let set = ramp(&model.with(&Options::new().set("twice", 8.0)).unwrap(), "u__1*t").unwrap();
        assert!((at_one_second(&set, "x") - (5.0 + 8.0 / 2.0)).abs() < 1e-8);
    }

    #[test]
    fn a_signal_may_have_hundreds_of_corners() {
        let corners = String::from_iter((0..400).map(|k| format!(" + u__1*max(t - {k}/400, 0)")));
        let variant = ramp(&Model::parse("pushed", PUSHED).unwrap(), &format!("0{corners}")).unwrap();
        let moved: f64 = (0..400).map(|k| 2.0 * (1.0 - f64::from(k) / 400.0).powi(3)).sum();
        assert!((at_one_second(&variant, "x") - 5.0 - moved).abs() < 1e-6);
    }

    #[test]
    fn a_use_that_cannot_vary_is_refused_at_its_place() {
        let model = Model::parse("pushed", &format!("{PUSHED}contacts: {{stop: {{gap: x, restitution: d/4}}}}"));
        let error = ramp(&model.unwrap(), "t").unwrap_err().to_string();
        assert!(error.contains("`d` is to vary in time, but a contact's restitution"), "{error}");
        assert!(error.contains("pushed.yaml:9"), "{error}");
        let error = ramp(&Model::parse("pushed", PUSHED).unwrap(), "x*t").unwrap_err().to_string();
        assert!(error.contains("a signal cannot use `x`"), "{error}");
    }
}
