//! Values that go together, a row for each run.

use std::sync::Arc;

use dalembert_runtime::system::Diagnostic;

use crate::Message;

/// A table of values with a run for each row, for [`Sweep::cases`](crate::Sweep::cases).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Cases {
    pub(super) columns: Vec<(String, Arc<[f64]>)>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Where they were read from, which the sweep must not overwrite.
    #[cfg_attr(not(feature = "report"), allow(dead_code))]
    pub(super) file: Option<std::path::PathBuf>,
}

impl Cases {
    /// With no column yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a CSV file whose headings are names that [`Options::set`](crate::Options::set) takes, and whose cells are
    /// numbers in SI units. A column with no heading, such as a DataFrame's index, is left out.
    #[cfg(feature = "yaml")]
    pub fn read(path: impl AsRef<std::path::Path>, model: &crate::Model) -> Result<Self, crate::Error> {
        use crate::{Error, Options, plan::Plan};

        let (path, options) = (path.as_ref(), Options::new());
        let csv = dalembert_model::Csv::read_list(path).map_err(Error::input)?;
        let mut plan = Plan::new(model, &options)?;
        let mut column = |name: &String| {
            plan.vary(name).map_err(|error| Diagnostic { place: Default::default(), ..error }.at(&csv.header()))?;
            let filled = |(row, cell): (usize, Option<f64>)| {
                cell.filter(|value| value.is_finite()).ok_or_else(|| {
                    let error = Diagnostic::error(format!("this case has no value for `{name}`"));
                    error.at(&csv.place(row)).remedy("give it a finite number, or remove the row")
                })
            };
            Ok((name.clone(), csv.column(name)?.into_iter().enumerate().map(filled).collect::<Result<_, _>>()?))
        };
        let columns = csv.names().iter().filter(|name| !name.is_empty()).map(&mut column);
        let columns = columns.collect::<Result<_, Diagnostic>>().map_err(Error::input)?;
        Ok(Self { columns, warnings: csv.warnings().into(), file: Some(path.into()) })
    }

    /// Adds the value that a name has in each case.
    pub fn column(mut self, name: &str, values: &[f64]) -> Self {
        self.columns.push((name.into(), values.into()));
        self
    }

    /// Each name with its values.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &[f64])> {
        self.columns.iter().map(|(name, values)| (name.as_str(), &values[..]))
    }

    /// What reading them warned of.
    pub fn warnings(&self) -> Vec<Message> {
        Message::list(&self.warnings)
    }
}
