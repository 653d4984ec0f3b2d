//! How the equations are to be printed.

/// What they are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Lines that an algebra system can load.
    Text,
    /// A whole LaTeX document.
    Latex,
    /// LaTeX with no preamble.
    LatexFragment,
    /// Markdown, with TeX between dollar signs.
    Markdown,
    /// A piece of HTML, with MathML.
    Html,
}

/// One of the ways in which a textbook states them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The Lagrangian, its derivatives, and the equations of motion.
    Steps,
    /// M·a + c + g = f.
    Matrix,
    /// The accelerations, and the rates after each impact.
    Solved,
    /// The Hamiltonian, and Hamilton's equations.
    Hamilton,
    /// Small oscillations about the start pose.
    Linear,
}

/// What to print.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// What to write it in.
    pub language: Language,
    /// With none, all that a run works from.
    pub form: Option<Form>,
}

impl Request {
    /// Whether it is for plain text with no form. Programs rely on those lines, which give the start as it is written.
    pub fn is_complete(self) -> bool {
        self.form.is_none() && self.language == Language::Text
    }
}
