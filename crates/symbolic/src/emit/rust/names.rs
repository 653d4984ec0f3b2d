//! The model's names, as identifiers that Rust accepts and that collide with nothing.

use std::collections::BTreeSet;

use dalembert_expr::Program;
use dalembert_system::{Description, Kernel};

use super::formulas;
use crate::emit::alphabet::ascii;

/// Keywords, the variants in the prelude, and what generated functions call their own things.
const RESERVED: &str = "_ abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield \
    Err None Ok Some DESCRIPTION constants inputs kept out tables";

/// Temporaries are one of these and a number.
const NUMBERED: [&str; 3] = ["c", "e", "part"];

/// An ASCII identifier that resembles `name` and is no keyword. Different names may give the same one.
pub fn identifier(name: &str) -> String {
    let mut text = ascii(name);
    if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
        text.insert(0, 'n');
    }
    let is_number = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit());
    let is_numbered = NUMBERED.iter().any(|prefix| text.strip_prefix(prefix).is_some_and(is_number));
    if is_numbered || RESERVED.split(' ').any(|word| word == text) {
        text.push('_');
    }
    text
}

/// Identifiers in use.
#[derive(Default)]
pub(super) struct Scope<'a> {
    outer: Option<&'a BTreeSet<String>>,
    own: BTreeSet<String>,
}

impl Scope<'_> {
    /// The scope of one function, within that of the whole model.
    pub(super) fn inner(&self) -> Scope<'_> {
        Scope { outer: Some(&self.own), own: BTreeSet::new() }
    }

    /// A new identifier that resembles `name`.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let stem = identifier(name);
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let is_new =
            |name: &String| !self.outer.is_some_and(|outer| outer.contains(name)) && self.own.insert(name.clone());
        candidates.find(is_new).expect("the numbers do not run out")
    }
}

/// What to call the values that kernels read and write.
pub(super) struct Names<'a> {
    description: &'a Description,
    pub(super) scope: Scope<'a>,
    /// As the model writes the positions, rates and states.
    variables: Vec<String>,
    /// Of time, then the variables.
    inputs: Vec<String>,
    parameters: Vec<String>,
    /// Of each constant, if it is short.
    pub(super) formulas: Vec<Option<String>>,
}

impl<'a> Names<'a> {
    pub(super) fn new(description: &'a Description, programs: &[(Kernel, Program)]) -> Self {
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let name = &coordinate.name;
            if coordinate.is_orientation() {
                positions.extend(["qw", "qx", "qy", "qz"].map(|part| format!("{name}.{part}")));
                rates.extend(["wx", "wy", "wz"].map(|part| (format!("{name}.{part}"), format!("{name}_{part}"))));
            } else {
                positions.push(name.clone());
                rates.push((format!("der({name})"), format!("{name}_dot")));
            }
        }
        // The user's own names have the first choice.
        let (mut scope, states) = (Scope::default(), description.states.iter().map(|state| &state.name));
        let mut inputs = vec![scope.claim("t")];
        inputs.extend(positions.iter().map(|name| scope.claim(name)));
        let parameters = description.parameters.iter().map(|parameter| scope.claim(&parameter.name)).collect();
        let state_names: Vec<String> = states.clone().map(|name| scope.claim(name)).collect();
        inputs.extend(rates.iter().map(|(_, name)| scope.claim(name)).chain(state_names));
        let variables =
            positions.into_iter().chain(rates.into_iter().map(|rate| rate.0)).chain(states.cloned()).collect();
        let constants = programs.iter().filter(|(kernel, _)| *kernel == Kernel::Constants);
        let formulas =
            constants.flat_map(|(_, program)| formulas::of_constants(program, &description.parameters)).collect();
        Self { description, scope, variables, inputs, parameters, formulas }
    }

    /// The identifier of an entry that a kernel reads, if the model has a name for it.
    pub(super) fn of_entry(&self, kernel: Kernel, array: u8, index: usize) -> Option<&str> {
        let is_parameter = array == Program::CONSTANTS || kernel == Kernel::Constants;
        if is_parameter { &self.parameters } else { &self.inputs }.get(index).map(String::as_str)
    }

    /// What an output of a kernel is, in the model's words.
    pub(super) fn of_output(&self, kernel: Kernel, index: usize) -> Option<String> {
        let Description { layout, columns, mass_entries, targets, .. } = self.description;
        let (variables, rates) = (&self.variables, layout.positions..layout.positions + layout.rates);
        let rate = |index: usize| variables.get(rates.start + index);
        Some(match kernel {
            Kernel::Terms if rates.contains(&index) => format!("the force on {}", variables.get(index)?),
            Kernel::Derivative | Kernel::Terms if index < variables.len() => format!("der({})", variables[index]),
            Kernel::Derivative | Kernel::Terms if index == variables.len() => "power".into(),
            Kernel::Terms => {
                let &(row, column) = mass_entries.get(index - variables.len() - 1)?;
                format!("M[{}, {}]", rate(row)?, rate(column)?)
            }
            Kernel::Momentum => format!("∂L/∂{}", rate(index)?),
            Kernel::Energy => format!("energy.{}", ["kinetic", "potential", "total"].get(index)?),
            Kernel::Outputs => columns.get(index)?.name.clone(),
            Kernel::Targets => targets.get(index)?.text.clone(),
            Kernel::Constants => self.formulas.get(index)?.clone().filter(|text| text.contains(char::is_alphabetic))?,
            _ => return None,
        })
    }
}
