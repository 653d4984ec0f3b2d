//! Writes a derived model out: as Rust, or as equations in plain text or LaTeX.
//!
//! For the latter, `sheet` says which equations there are and names their symbols, `algebra` makes them short, and
//! `page` gives names to long parts and hands the result to `text` or `latex`.

mod algebra;
mod alphabet;
mod latex;
mod number;
mod page;
pub mod rust;
mod sheet;
mod text;

use dalembert_model::Model;
use dalembert_system::Diagnostic;

use self::page::Page;
use self::sheet::Sheet;
use crate::Derived;

/// The equations as plain text that an algebra system can load.
pub fn text(model: &Model, derived: &mut Derived) -> Result<String, Vec<Diagnostic>> {
    page(model, derived).map(|page| text::write(&page))
}

/// The equations as a LaTeX document.
pub fn latex(model: &Model, derived: &mut Derived) -> Result<String, Vec<Diagnostic>> {
    page(model, derived).map(|page| latex::write(&page))
}

fn page(model: &Model, derived: &mut Derived) -> Result<Page, Vec<Diagnostic>> {
    let Derived { description, equations, graph, .. } = derived;
    graph.enter(|| Page::new(Sheet::new(model, description, equations))).map_err(|cause| {
        let error = Diagnostic::error(format!("{}: the equations are too large to print: {cause}", model.file()));
        vec![error.remedy("print a smaller part of the model, or use `--to rust`")]
    })
}
