//! Variants of a model in which a parameter has a rate and an acceleration, for linear models.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use dalembert_model::{Model, Signal};
use dalembert_runtime::system::{Diagnostic, System};

/// One in which u has become u + rate·(t − instant) + acceleration·(t − instant)²/2, with both at zero.
#[derive(Clone)]
pub(crate) struct Accelerating {
    pub(crate) system: Arc<System>,
    /// The names of the new parameters: the rate and the acceleration, and the instant.
    pub(crate) rates: [String; 2],
    pub(crate) instant: String,
}

type Derived = Result<Option<Accelerating>, Vec<Diagnostic>>;

/// Those of one model that have been derived, since a controller may linearize at each step. A key is the input, and
/// then the parameters that are set.
#[derive(Default)]
pub(super) struct Variants(Mutex<HashMap<Vec<String>, Derived>>);

impl Variants {
    /// None if the input's rate cannot matter. The parameters that are `set` do not follow it, and neither does a use
    /// that cannot vary in time, such as a mass.
    pub(super) fn accelerating(&self, read: &Model, input: &str, set: &[&str]) -> Derived {
        let key = [input].iter().chain(set).map(|&name| name.to_owned()).collect();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(|| derive(read, input, set)).clone()
    }
}

fn derive(read: &Model, input: &str, set: &[&str]) -> Derived {
    if !read.parameters.find(input).is_some_and(|id| read.may_feel_rate_of(id, set)) {
        return Ok(None);
    }
    let added = ["rate", "acceleration", "instant"].map(|what| (format!("input__{what}"), 0.0));
    let [rate, acceleration, instant] = added.clone().map(|(name, _)| name);
    let expression = format!("{input} + (t - {instant})*({rate} + {acceleration}*(t - {instant})/2)");
    let mut read = read.clone();
    read.drive(&[Signal { parameter: input, expression: &expression, added: &added }], set)?;
    Ok(Some(Accelerating { system: super::origin::system(&read, false)?, rates: [rate, acceleration], instant }))
}
