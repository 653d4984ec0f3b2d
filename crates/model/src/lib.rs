//! Reads dalembert models and their data files.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! A file becomes plain `text`, and that a `yaml` tree. `read` holds the tree to the `grammar` and the `limits`, and
//! makes the `types` of a [`Model`] from it, with `syntax` for expressions, `data` for the files that it names,
//! `expand` for repetitions, parts and joints, and `dependence` and `units` for what each key may use. `settings` replace a model's values, and `urdf` writes a model's text.

mod data;
mod dependence;
mod expand;
mod grammar;
mod limits;
mod read;
mod settings;
mod syntax;
mod text;
mod types;
mod units;
mod urdf;
mod yaml;

pub use self::{
    data::{Csv, parse_bushing},
    expand::{PARTS, Signal},
    grammar::schema,
    read::{Bundle, load, parse, parse_with},
    settings::{Settings, Target},
    text::Span,
    types::*,
    units::{Dimension, si_unit},
    urdf::{Imported, UrdfOptions, import_urdf, parse_urdf},
};
