//! How a model's equations are printed.

use dalembert_symbolic::emit;

/// What [`Model::equations`](crate::Model::equations) writes in.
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

pub(crate) fn request(language: Language, form: Option<Form>) -> emit::Request {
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
