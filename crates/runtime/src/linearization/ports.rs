//! What a linear model takes in and gives out.

use dalembert_system::{Description, Diagnostic, Role};

use crate::phrases::unknown_name;

/// The inputs and the outputs of a linear model.
#[derive(Default)]
pub struct Ports {
    pub(crate) parameters: Vec<usize>,
    pub(crate) columns: Vec<usize>,
}

impl Ports {
    /// Finds the parameters and the columns with these names.
    pub fn find(
        description: &Description,
        inputs: &[impl AsRef<str>],
        outputs: &[impl AsRef<str>],
    ) -> Result<Self, Diagnostic> {
        let parameters: Vec<&str> = description.parameters.iter().map(|parameter| &parameter.name[..]).collect();
        let columns = description.columns.iter().take_while(|column| column.role != Role::Hidden);
        let columns: Vec<&str> = columns.map(|column| &column.name[..]).collect();
        let find = |name: &str, what: &str, known: &[&str]| {
            known.iter().position(|known| *known == name).ok_or_else(|| unknown_name(name, what, known))
        };
        let inputs = inputs.iter().map(|name| find(name.as_ref(), "a parameter, as an input must be", &parameters));
        let outputs = outputs.iter().map(|name| find(name.as_ref(), "a column, as an output must be", &columns));
        Ok(Self { parameters: inputs.collect::<Result<_, _>>()?, columns: outputs.collect::<Result<_, _>>()? })
    }
}
