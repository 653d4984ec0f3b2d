//! The model's names, as identifiers that a language accepts and that collide with nothing.

use std::collections::{BTreeMap, BTreeSet};

use dalembert_expr::{Expr, Kind, Map, Program};
use dalembert_system::{Description, Kernel};

use super::formulas;
use super::labels::{Label, Labels};
use super::variables::Variables;
use crate::emit::alphabet::ascii;
use crate::emit::sheet::row_identifiers;
use crate::equations::Equations;

/// Temporaries are one of these and a number.
const NUMBERED: [&str; 3] = ["c", "e", "part"];

const LONGEST_SPELLED: usize = 32;

/// Whether a language, or the code that is generated in it, has its own use for a word.
pub(in crate::emit) type Reserved = fn(&str) -> bool;

/// ASCII letters, digits and underscores that resemble `name`, with a letter first.
pub(in crate::emit) fn word(name: &str) -> String {
    let text = ascii(name);
    if text.starts_with(|first: char| first.is_ascii_alphabetic()) { text } else { format!("n{text}") }
}

/// An identifier that resembles `name` and is not reserved. Different names may give the same one.
pub(in crate::emit) fn identifier(name: &str, is_reserved: Reserved) -> String {
    let text = word(name);
    if is_numbered(&text) || is_reserved(&text) { text + "_" } else { text }
}

fn is_numbered(name: &str) -> bool {
    let is_number = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit());
    NUMBERED.iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_number))
}

pub(in crate::emit) fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// A short formula of names with one kind of operation, as a name: `m_g_l`, `per_l`, `a_plus_b`.
pub(in crate::emit) fn spelled(formula: &str) -> Option<String> {
    if formula.split(|it| !is_in_name(it)).any(is_numbered) {
        return None;
    }
    let words = [("*", "_"), (" * ", "_"), (" + ", "_plus_"), (" - ", "_minus_"), ("1/", "per_"), ("/", "_per_")];
    let is_name = |text: &String| text.starts_with(|it: char| it.is_ascii_alphabetic()) && text.chars().all(is_in_name);
    let is_short = |text: &String| text.len() <= LONGEST_SPELLED;
    // The 1 of `l1/l2` is not a reciprocal's.
    let applies = |sign: &str| sign != "1/" || formula.starts_with(sign) && !formula[2..].contains('/');
    words
        .into_iter()
        .filter(|it| applies(it.0))
        .map(|(sign, word)| formula.replace(sign, word))
        .filter(is_short)
        .find(is_name)
}

/// Identifiers in use.
pub(in crate::emit) struct Scope<'a> {
    is_reserved: Reserved,
    outer: Option<&'a BTreeSet<String>>,
    own: BTreeSet<String>,
}

impl Scope<'_> {
    pub(in crate::emit) fn new(is_reserved: Reserved) -> Self {
        Self { is_reserved, outer: None, own: BTreeSet::new() }
    }

    /// The scope of one function, within that of the whole model.
    pub(in crate::emit) fn inner(&self) -> Scope<'_> {
        Scope { is_reserved: self.is_reserved, outer: Some(&self.own), own: BTreeSet::new() }
    }

    /// A new identifier that resembles `name`.
    pub(in crate::emit) fn claim(&mut self, name: &str) -> String {
        let stem = identifier(name, self.is_reserved);
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let is_new =
            |name: &String| !self.outer.is_some_and(|outer| outer.contains(name)) && self.own.insert(name.clone());
        candidates.find(is_new).expect("the numbers do not run out")
    }
}

/// What to call the values that kernels read, work out and write.
pub(in crate::emit) struct Names {
    pub(in crate::emit) scope: Scope<'static>,
    inputs: Vec<String>,
    parameters: Vec<String>,
    labels: BTreeMap<Kernel, Vec<Label>>,
    /// What the model calls an expression, wherever it turns up.
    values: Map<Expr, String>,
    /// Of each constant, if it is short.
    pub(in crate::emit) formulas: Vec<Option<String>>,
}

impl Names {
    pub(in crate::emit) fn new(
        description: &Description,
        equations: &Equations,
        programs: &[(Kernel, Program)],
        mut scope: Scope<'static>,
    ) -> Self {
        let variables = Variables::new(description);
        // The user's own names have the first choice.
        let mut inputs = vec![scope.claim("t")];
        inputs.extend(variables.positions.iter().map(|it| scope.claim(&it.name)));
        let parameters = description.parameters.iter().map(|parameter| scope.claim(&parameter.name)).collect();
        let states = Vec::from_iter(variables.states.iter().map(|it| scope.claim(&it.name)));
        inputs.extend(variables.rates.iter().map(|it| scope.claim(&it.name)).chain(states));

        let all = Labels::new(description, &variables);
        let mut labels = BTreeMap::from_iter(programs.iter().map(|(kernel, _)| (*kernel, all.of(*kernel))));
        let mut values = Map::default();
        let outputs = labels.iter().flat_map(|(&kernel, own)| own.iter().zip(equations.outputs(kernel)));
        let outputs = outputs.filter_map(|(label, &value)| Some((label.name.clone()?, value)));
        let definitions = equations.definitions.iter().map(|(name, value)| (name.clone(), *value));
        let others = other_inputs(description, &variables).zip(equations.inputs[inputs.len()..].iter().copied());
        for (name, value) in others.chain(definitions).chain(outputs) {
            values.entry(value).or_insert(name);
        }
        values.retain(|value, _| ![Expr::ZERO, Expr::ONE].contains(&value.unsigned()));

        let constants = programs.iter().filter(|(kernel, _)| *kernel == Kernel::Constants);
        let formulas: Vec<Option<String>> =
            constants.flat_map(|(_, program)| formulas::of_constants(program, &description.parameters)).collect();
        let constants = labels.get_mut(&Kernel::Constants).into_iter().flatten();
        for (index, ((label, formula), value)) in constants.zip(&formulas).zip(&equations.constants).enumerate() {
            let formula = formula.as_ref().filter(|it| it.contains(char::is_alphabetic));
            label.name = match description.parameters.get(index) {
                Some(parameter) => Some(format!("{}_used", parameter.name)),
                None => formula.and_then(|it| spelled(it)).or(values.get(value).cloned()),
            };
            let known = formula.or(Some(&label.text).filter(|it| !it.is_empty())).or(values.get(value));
            label.text = known.map_or("a constant of the model", String::as_str).to_owned();
        }
        Self { scope, inputs, parameters, labels, values, formulas }
    }

    /// Passes the name of each value on to its `image`, for code that works out those. It also has some `added`.
    pub(in crate::emit) fn follow(&mut self, added: Vec<(Expr, String)>, mut image: impl FnMut(Expr) -> Expr) {
        // A frozen sign's name would not suit the guard that takes its place.
        let is_frozen = |value: Expr| value.unsigned().as_input().is_some_and(|input| input.kind == Kind::Switch);
        for (value, name) in BTreeMap::from_iter(self.values.clone()).into_iter().filter(|it| !is_frozen(it.0)) {
            self.values.entry(image(value)).or_insert(name);
        }
        self.values.extend(added);
    }

    /// The identifier of a variable or a parameter that a kernel reads.
    pub(in crate::emit) fn of_entry(&self, kernel: Kernel, array: u8, index: usize) -> Option<&str> {
        let is_parameter = array == Program::CONSTANTS || kernel == Kernel::Constants;
        if is_parameter { &self.parameters } else { &self.inputs }.get(index).map(String::as_str)
    }

    /// What to call a value, if the model has a name for it or for its negative.
    pub(in crate::emit) fn of_value(&self, value: Expr) -> Option<String> {
        self.values.get(&value).cloned().or_else(|| Some(format!("minus_{}", self.values.get(&-value)?)))
    }

    /// One for each output.
    pub(in crate::emit) fn labels(&self, kernel: Kernel) -> &[Label] {
        &self.labels[&kernel]
    }
}

/// The inputs that follow the variables.
fn other_inputs(description: &Description, variables: &Variables) -> impl Iterator<Item = String> {
    let signs = description.switches.iter().map(|it| format!("sign_{}", it.name));
    let pieces = description.lookups.iter().map(|it| format!("piece_{}", it.name));
    let memory = (0..description.layout.memory).map(|index| format!("memory_{index}"));
    let channels = description.collisions.channels.iter();
    let channels =
        channels.map(|it| format!("{}.{:?}", it.pair.name(&description.collisions), it.quantity).to_lowercase());
    let channels = channels.chain(["energy_in_contacts".into()]).take(description.layout.channels);
    let accelerations = variables.rates.iter().map(|it| it.derivative.clone());
    let forces = row_identifiers(description).into_iter().map(|row| format!("lambda_{row}"));
    ["work".into()]
        .into_iter()
        .chain(signs)
        .chain(pieces)
        .chain(memory)
        .chain(channels)
        .chain(accelerations)
        .chain(forces)
}
