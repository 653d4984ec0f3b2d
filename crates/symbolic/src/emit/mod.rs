//! Writes a derived model out: as Rust or C, as a list of operations, or as equations in plain text, LaTeX, Markdown or HTML.
//!
//! Rust and C share `code`. For the equations, `sheet` says which equations there are and names their symbols, `algebra` makes them short, and
//! `page` gives names to long parts and hands the result to `text` or `typeset`.

mod algebra;
mod alphabet;
pub mod c;
mod code;
mod number;
pub mod operations;
mod page;
mod request;
pub mod rust;
mod sheet;
mod text;
mod typeset;

use dalembert_model::{Coordinate, Model};
use dalembert_system::Diagnostic;

use self::page::Page;
pub use self::request::{Form, Language, Request};
use self::sheet::Sheet;
use crate::{Derived, Options, Start, derive_for};

/// Derives a model's equations, and prints them. `start` is where a run begins, or why none can. Only what depends on
/// it then fails.
pub fn equations(
    model: &Model,
    request: Request,
    start: Result<&Start, &[Diagnostic]>,
) -> Result<String, Vec<Diagnostic>> {
    let rates = model
        .coordinates
        .entries()
        .iter()
        .map(|it| if matches!(it.item, Coordinate::Orientation { .. }) { 3 } else { 1 })
        .sum();
    sheet::check_size(request.form, rates, model.file())?;
    let options = Options { mass_matrix: !matches!(request.form, None | Some(Form::Solved)) };
    let Derived { description, equations, mut graph, .. } = derive_for(model, options, start.ok())?;
    let page = graph.enter(|| Sheet::new((model, &description, &equations), start, request).map(Page::new));
    let page = page.map_err(|cause| {
        let error = Diagnostic::error(format!("{}: the equations are too large to print: {cause}", model.file()));
        vec![error.remedy("print a smaller part of the model, or use `--to rust`")]
    })??;
    Ok(match request.language {
        Language::Text => text::write(&page),
        Language::Latex => typeset::document(&page),
        Language::LatexFragment => typeset::fragment(&page),
        Language::Markdown => typeset::markdown(&page),
        Language::Html => typeset::html(&page),
    })
}
