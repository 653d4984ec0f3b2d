//! Derives the equations of motion and impact maps of a dalembert model.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! Expressions are translated (`scope`) on a tree of links (`kinematics`). Each section of a model is lowered
//! (`elements`) to a few `primitives`, and to energies and forces, which become the equations of motion (`dynamics`).
//! All that becomes the programs of the `kernels`.

mod dynamics;
mod elements;
pub mod emit;
mod equations;
mod kernels;
mod kinematics;
mod primitives;
mod scope;
mod start;
mod variables;
mod vector;

use dalembert_expr::{Graph, Program, TooLarge};
use dalembert_model::{Model, Span};
use dalembert_system::{Description, Diagnostic, Kernel};

use equations::Equations;
use kernels::Built;
use scope::Scope;
pub use start::Start;

/// All that follows from a model.
#[derive(Debug)]
pub struct Derived {
    /// What the kernels' inputs and outputs mean.
    pub description: Description,
    /// The program of each kernel, in the order of [`Description::kernels`].
    pub programs: Vec<(Kernel, Program)>,
    /// The same as expressions.
    equations: Equations,
    /// The graph from which the programs were made.
    pub graph: Graph,
}

/// What to derive beyond what a run needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether to make [`Kernel::Terms`] even for a large tree, which runs without it.
    pub mass_matrix: bool,
}

/// Derives what a run of the model needs.
pub fn derive(model: &Model) -> Result<Derived, Vec<Diagnostic>> {
    derive_with(model, Options::default())
}

/// Derives what a run of the model needs, and what the options ask for.
pub fn derive_with(model: &Model, options: Options) -> Result<Derived, Vec<Diagnostic>> {
    derive_for(model, options, None)
}

/// With a `start`, the result is only for printing. It is then simpler where it need hold only on the start's branch,
/// and like contacts are gathered into families.
fn derive_for(model: &Model, options: Options, start: Option<&Start>) -> Result<Derived, Vec<Diagnostic>> {
    let (mut graph, mut reached) = (Graph::new(), Span::NONE);
    let result = graph.enter(|| {
        // A memory that is carried over must keep its layout.
        let mut scope = Scope::new(model, start.filter(|start| start.carried.is_empty()));
        let lowered = elements::lower(&mut scope);
        let mut built = lowered.and_then(|lowered| kernels::build(&mut scope, lowered, options.mass_matrix));
        if let (Ok(built), Some(_)) = (&mut built, start) {
            built.equations.families = elements::families(&mut scope, &built.description);
        }
        reached = scope.source().reached();
        built
    });
    let Built { description, programs, equations } =
        result.map_err(|cause| vec![too_large(model, cause, reached)])??;
    Ok(Derived { description, programs, equations, graph })
}

/// `reached` is the entry at which the graph filled up, if it was at one.
fn too_large(model: &Model, cause: TooLarge, reached: Span) -> Diagnostic {
    if reached == Span::NONE {
        let remedy = "split the model, or describe its mass with `bodies` on a tree of frames, which needs far fewer";
        return Diagnostic::error(format!("{}: {cause}", model.file())).remedy(remedy);
    }
    let remedy = "the limit was reached here; split the model, or use fewer entries that span long chains of frames";
    Diagnostic::error(cause.to_string()).at(&model.place(reached)).remedy(remedy)
}
