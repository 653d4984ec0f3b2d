//! A derived model as one file of C99, which needs only `math.h`.
//!
//! `routines` says which functions a model gets, and `instant` makes their values depend on their arguments alone.
//! `function` writes each one, `support` what they call, `data` the sizes and arrays, and `preface` the opening comment.

mod arguments;
mod data;
mod function;
mod instant;
mod parameters;
mod preface;
mod routines;
mod spelling;
mod support;

use dalembert_expr::{Expr, Kind, subgraph};
use dalembert_model::Model;
use dalembert_system::Diagnostic;

use self::function::Function;
use self::instant::Instant;
use self::parameters::Parameters;
use self::routines::Routine;
use self::spelling::Spelling;
use self::support::Support;
use super::code::comments::own_equations;
use super::code::names::Names;
use crate::{Derived, Options, derive_with};

/// The most operations and stored values in a file. It is then some 15 MB, and a compiler needs minutes.
const LARGEST: usize = 500_000;

/// The numbers that the file holds besides those of the equations.
#[derive(Clone, Copy, Debug)]
pub struct Defaults<'a> {
    /// The value of each parameter.
    pub parameters: &'a [f64],
    /// The parameters that have been set, and so no longer follow their definitions.
    pub set: &'a [usize],
    /// The positions, the rates, the states and the memory with which a run starts; or why none can.
    pub start: Result<[&'a [f64]; 4], &'a str>,
}

/// Derives a model, and gives its C. `command` is what the header tells its reader to run to make the file again.
pub fn source(model: &Model, defaults: Defaults, command: &str) -> Result<String, Vec<Diagnostic>> {
    let mut derived = derive_with(model, Options { mass_matrix: true })?;
    let mut graph = std::mem::take(&mut derived.graph);
    let written = graph.enter(|| write(model, &derived, defaults, command));
    written.unwrap_or_else(|cause| Err(too_large(model, &cause.to_string()))).map_err(|error| vec![error])
}

fn too_large(model: &Model, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("{}: the equations are too large to write as C: {cause}", model.file()))
        .remedy("use a smaller model, leave its contacts out with `--without`, or use `--to rust`")
}

/// The graph must have been entered.
fn write(model: &Model, derived: &Derived, defaults: Defaults, command: &str) -> Result<String, Diagnostic> {
    let Derived { description, equations, programs, .. } = derived;
    // Naming every entry of a huge matrix would take seconds.
    check_size(model, [equations.mass.clone()].into_iter())?;
    let spelling = Spelling::new(&description.name);
    let mut scope = spelling.scope();
    let support = Support::new(model, &description.tables, &spelling, &mut scope);
    let mut names = Names::new(description, equations, programs, scope);
    let parameters = Parameters::new(description, equations, defaults.set);
    let mut instant = Instant::new(description, equations);
    let routines = routines::all(description, equations, &names, &parameters, &mut instant);
    check_size(model, routines.iter().map(Routine::values))?;
    check_inputs(model, &routines)?;
    let programs = Vec::from_iter(routines.iter().map(|routine| instant.program(&routine.values())));
    if dalembert_expr::Graph::is_full() {
        return Err(too_large(model, "the graph is full"));
    }
    instant.rename(&mut names);

    let (mut declarations, mut definitions) = (Vec::new(), support.definitions(&programs));
    let data = data::Data::new(description, &names, &spelling, &routines);
    for (routine, program) in routines.iter().zip(&programs) {
        let stated = routine.outputs.iter().map(|output| (&output.label, &output.derived));
        let equations = own_equations((model, description, equations), program, stated);
        let function = Function::new(routine, description.layout, &spelling, &support);
        declarations.push(function.declaration());
        definitions.push(function.definition(program, &names, &equations));
    }
    let (array_declarations, arrays) = data.arrays(defaults);
    let preface = preface::write(description, &spelling, &routines, defaults, command);
    let declarations = [data.sizes(), data.indices(&parameters), array_declarations, declarations].concat();
    Ok(file(&preface, &spelling, &declarations, &[arrays, definitions].concat()))
}

fn check_size(model: &Model, functions: impl Iterator<Item = Vec<Expr>>) -> Result<(), Diagnostic> {
    let mut size = 0;
    for values in functions {
        size += values.len() + subgraph(&values).len();
        if size > LARGEST {
            return Err(too_large(model, &format!("they have more than {LARGEST} operations")));
        }
    }
    Ok(())
}

fn check_inputs(model: &Model, routines: &[Routine]) -> Result<(), Diagnostic> {
    if routines.iter().any(|it| it.depends_on(Kind::Other) || it.depends_on(Kind::Multiplier)) {
        let cause = format!("{}: the equations read the work or a contact, which only a run knows", model.file());
        return Err(Diagnostic::error(cause).remedy("read those in `outputs` only, or use `--to rust`"));
    }
    Ok(())
}

fn file(preface: &str, spelling: &Spelling, declarations: &[String], definitions: &[String]) -> String {
    let [declared, defined, only, single] =
        ["DECLARED", "DEFINED", "DECLARATIONS_ONLY", "SINGLE_PRECISION"].map(|name| spelling.constant(name));
    let (real, declarations, definitions) =
        (spelling.item("real"), declarations.join("\n\n"), definitions.join("\n\n"));
    format!(
        "\
{preface}

#ifndef {declared}
#define {declared}

#ifdef __cplusplus
extern \"C\" {{
#endif

#ifdef {single}
typedef float {real};
#else
typedef double {real};
#endif

{declarations}

#ifdef __cplusplus
}}
#endif

#endif // {declared}

#if !defined({only}) && !defined({defined})
#define {defined}

#include <math.h>

{definitions}

#endif // {defined}
"
    )
}
