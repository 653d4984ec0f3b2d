//! Lyapunov exponents.

use std::fmt;

use dalembert_runtime::{analysis, readable};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::monitor::warn;
use crate::study::Watch;
use crate::text::{briefs, table};
use crate::{Error, Message, Model, Options};

/// The outcome of [`Model::lyapunov`]. It displays as the text of `dalembert lyapunov`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lyapunov {
    /// In 1/s, descending. Those that are −∞ are left out, with a warning.
    pub exponents: Vec<f64>,
    /// Some times in the run, each with the estimates up to then.
    pub history: Vec<(f64, Vec<f64>)>,
    /// Where a derivative may not exist, and what the run warned of.
    pub warnings: Vec<Message>,
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    model: Model,
}

impl Model {
    /// The mean rates at which small disturbances grow over one run, through all its events.
    pub fn lyapunov(&self, options: &Options) -> Result<Lyapunov, Error> {
        let (start, monitor) = (self.start(options)?.inner, options.monitor.get());
        start.check_differentiable("a Lyapunov exponent").map_err(Error::input)?;
        let mut watch = Watch::new(monitor, Some(&start));
        let analysis::Spectrum { exponents, history, warnings } =
            analysis::lyapunov(start, &mut watch).map_err(Error::simulation)?;
        warn(monitor, &warnings);
        Ok(Lyapunov { exponents, history, warnings: Message::list(&warnings), model: self.clone() })
    }
}

#[cfg(feature = "report")]
impl Lyapunov {
    /// `lyapunov`: the estimates as the run goes on, which show whether it was long enough.
    pub fn figures(&self) -> crate::Figures {
        let Self { history, model, .. } = self.clone();
        crate::Figures::new("lyapunov", &self.model)
            .with("lyapunov", move || dalembert_report::questions::lyapunov(model.name(), &history))
    }
}

impl Serialize for Lyapunov {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"exponents": self.exponents, "warnings": briefs(&self.warnings)}).serialize(serializer)
    }
}

impl fmt::Display for Lyapunov {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let halfway = &self.history[(self.history.len() - 1) / 2].1;
        let row = |(rank, (last, earlier)): (usize, (&f64, &f64))| {
            vec![(rank + 1).to_string(), readable(*last, 5), readable(*earlier, 5)]
        };
        let heading = ["", "exponent (1/s)", "half way"].map(String::from).to_vec();
        let rows = table([heading].into_iter().chain(self.exponents.iter().zip(halfway).enumerate().map(row)));
        write!(f, "{rows}\ntheir sum is {}", readable(self.exponents.iter().sum(), 5))
    }
}
