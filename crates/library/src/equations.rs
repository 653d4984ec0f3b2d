//! How a model's equations are printed.

use std::str::FromStr;

use dalembert_symbolic::{Start, emit};

use crate::plan::Plan;
use crate::{Error, Model, Options};

/// What [`Model::equations`] writes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// One `name = expression` a line, which an algebra system can load.
    Text,
    /// A whole LaTeX document.
    Latex,
    /// LaTeX with no preamble, to go in a report.
    LatexFragment,
    /// Markdown, with TeX between dollar signs.
    Markdown,
}

/// One of the ways in which a textbook states the equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// The Lagrangian, its derivatives, and the equations of motion.
    Steps,
    /// M·a + c + g = f.
    Matrix,
    /// The accelerations, and the rates after each contact's impact.
    Solved,
    /// The Hamiltonian, and Hamilton's equations.
    Hamilton,
    /// The matrices M, C and K of small oscillations about the start pose.
    Linear,
}

/// Reads a name as `--form` takes it.
impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let forms = [Self::Steps, Self::Matrix, Self::Solved, Self::Hamilton, Self::Linear];
        crate::text::choose(name, "a form of the equations", ["steps", "matrix", "solved", "hamilton", "linear"], forms)
    }
}

impl Model {
    /// Its equations, as `dalembert derive` prints them. It is an error if they do not have the form that is asked for.
    ///
    /// Text with no form gives the parameters and the start as the file has them. All else has the model's
    /// [own values](Self::with).
    pub fn equations(&self, language: Language, form: Option<Form>) -> Result<String, Error> {
        self.print(request(language, form))
    }

    #[cfg(feature = "report")]
    pub(crate) fn equations_in_html(&self) -> Result<String, Error> {
        self.print(emit::Request { language: emit::Language::Html, form: None })
    }

    fn print(&self, request: emit::Request) -> Result<String, Error> {
        let model = if request.is_complete() { self.origin()?.as_written(self)? } else { self.clone() };
        let start = Plan::new(&model, &Options::new())?.start(&[]);
        let start = start.map(|it| Start::new(&model.system, it.constants(), it.inputs()));
        emit::equations(&model.origin()?.read, request, start.as_ref().map_err(Vec::as_slice)).map_err(Error::inputs)
    }

    /// Whether it has no [values of its own](Self::with) that Rust, and text with no form, would leave out.
    pub fn is_as_written(&self) -> bool {
        self.origin.as_ref().is_none_or(|origin| origin.is_as_written())
    }

    /// The module that `dalembert derive --to rust` writes. Its first line names the `command` that makes it again.
    pub fn rust(&self, command: &str) -> Result<String, Error> {
        emit::rust::source(&self.origin()?.as_written(self)?.origin()?.read, command).map_err(Error::inputs)
    }

    /// The C99 file that `dalembert derive --to c` writes. Its first line names the `command` that makes it again.
    ///
    /// Its default parameters, its tables and its start are the model's [own](Self::with). It is an error if it would have
    /// more than 500,000 operations.
    pub fn c(&self, command: &str) -> Result<String, Error> {
        let (read, options, layout) = (&self.origin()?.read, Options::new(), self.system.description.layout);
        let (plan, parameters) = (Plan::new(self, &options)?, self.parameter_values(&options)?);
        let set = Vec::from_iter(plan.setup(&[]).map_err(Error::input)?.parameters.iter().map(|given| given.0));
        let (start, ranges) = (
            plan.start(&[]),
            [layout.position_range(), layout.rate_range(), layout.state_range(), layout.memory_range()],
        );
        let start = match &start {
            Ok(start) => Ok(ranges.map(|range| &start.inputs()[range])),
            Err(errors) => Err(errors.first().map_or("", |error| error.message.as_str())),
        };
        emit::c::source(read, emit::c::Defaults { parameters: &parameters, set: &set, start }, command)
            .map_err(Error::inputs)
    }

    /// Writes such a text to a file, whole or not at all. It refuses the name of a model or of data.
    #[cfg(feature = "report")]
    pub fn write_equations(&self, path: impl AsRef<std::path::Path>, text: &str) -> Result<(), Error> {
        dalembert_report::protect(path.as_ref(), &self.files[..]).map_err(Error::input)?;
        dalembert_report::check_ending(path.as_ref(), "equations").map_err(Error::input)?;
        crate::output::write(path.as_ref(), text.as_bytes())
    }
}

fn request(language: Language, form: Option<Form>) -> emit::Request {
    let language = match language {
        Language::Text => emit::Language::Text,
        Language::Latex => emit::Language::Latex,
        Language::LatexFragment => emit::Language::LatexFragment,
        Language::Markdown => emit::Language::Markdown,
    };
    let form = form.map(|form| match form {
        Form::Steps => emit::Form::Steps,
        Form::Matrix => emit::Form::Matrix,
        Form::Solved => emit::Form::Solved,
        Form::Hamilton => emit::Form::Hamilton,
        Form::Linear => emit::Form::Linear,
    });
    emit::Request { language, form }
}
