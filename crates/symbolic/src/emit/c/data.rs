//! The lengths of the arrays, the index of each of their entries, and their default values.

use dalembert_expr::Program;
use dalembert_system::{Description, Kernel};

use super::Defaults;
use super::parameters::{Parameters, Role};
use super::routines::Routine;
use super::spelling::{Spelling, comment};
use crate::emit::code::names::Names;

/// An array that a user holds.
struct Array {
    /// `positions`
    word: &'static str,
    /// `Q`, with which its indices begin; none if its entries have no names.
    letter: Option<&'static str>,
    /// The identifier of each entry, and what the model calls it.
    entries: Vec<(String, String)>,
}

pub(super) struct Data<'a> {
    spelling: &'a Spelling,
    routines: &'a [Routine],
    /// The positions, the rates, the states, the memory and the parameters.
    arrays: [Array; 5],
}

impl<'a> Data<'a> {
    pub(super) fn new(
        description: &Description,
        names: &Names,
        spelling: &'a Spelling,
        routines: &'a [Routine],
    ) -> Self {
        let layout = description.layout;
        let entry = |array, index, name: &str| {
            (names.of_entry(Kernel::Terms, array, index).unwrap_or_default().to_owned(), name.to_owned())
        };
        let variables = |word, letter, range: std::ops::Range<usize>| Array {
            word,
            letter: Some(letter),
            entries: range.map(|input| entry(Program::INPUTS, input, &description.columns[input].name)).collect(),
        };
        let parameters =
            description.parameters.iter().enumerate().map(|(i, it)| entry(Program::CONSTANTS, i, &it.name));
        let memory = routines.iter().filter_map(|it| it.rows).find(|it| it.0 == "MEMORY").map_or(0, |it| it.1);
        let arrays = [
            variables("positions", "Q", layout.position_range()),
            variables("rates", "V", layout.rate_range()),
            variables("states", "Z", layout.state_range()),
            Array { word: "memory", letter: None, entries: vec![Default::default(); memory] },
            Array { word: "parameters", letter: Some("P"), entries: parameters.collect() },
        ];
        Self { spelling, routines, arrays }
    }

    pub(super) fn sizes(&self) -> Vec<String> {
        let named = self.arrays.iter().filter(|it| it.letter.is_some());
        let rows = self.routines.iter().filter_map(|it| it.rows).map(|(name, count)| (name.to_owned(), count));
        let sizes = named.map(|it| (it.word.to_uppercase(), it.entries.len())).chain(rows);
        let lines = sizes.map(|(name, count)| format!("\n#define {} {count}", self.spelling.constant(&name)));
        vec![format!("// The lengths of the arrays.{}", String::from_iter(lines))]
    }

    pub(super) fn indices(&self, parameters: &Parameters) -> Vec<String> {
        let enumeration = |array: &Array| {
            let letter = array.letter.filter(|_| !array.entries.is_empty())?;
            let lines = array.entries.iter().enumerate().map(|(index, (identifier, name))| {
                let role = parameters.0.get(index).filter(|_| letter == "P");
                let remark = match role.and_then(|&role| self.remark(role)) {
                    Some(remark) => format!(" {}", comment(&format!("{name}: {remark}"))),
                    None if name != identifier => format!(" {}", comment(name)),
                    None => String::new(),
                };
                format!("    {},{remark}\n", self.spelling.constant(&format!("{letter}_{identifier}")))
            });
            Some(format!("// The indices of the {}.\nenum {{\n{}}};", array.word, String::from_iter(lines)))
        };
        self.arrays.iter().filter_map(enumeration).collect()
    }

    fn remark(&self, role: Role) -> Option<String> {
        Some(match role {
            Role::Free => return None,
            Role::Defined(_) => format!("defined from others, by {}", self.spelling.item("update_parameters")),
            Role::Solved => "solved for at the model's start, and not again when others change".into(),
            Role::BuiltIn => "built into a repetition or a table, so it must keep its default".into(),
        })
    }

    /// The declarations of the default parameters and of the start, and their definitions.
    pub(super) fn arrays(&self, defaults: Defaults) -> (Vec<String>, Vec<String>) {
        let [variables @ .., parameters] = &self.arrays;
        let mut all = vec![("default", parameters, defaults.parameters)];
        let start = variables.iter().zip(defaults.start.into_iter().flatten());
        // Every model has positions and rates, so that one integrator serves all.
        let start = start.enumerate().filter(|(index, (array, _))| *index < 2 || !array.entries.is_empty());
        all.extend(start.map(|(_, (array, values))| ("start", array, values)));

        let real = self.spelling.item("real");
        let (mut declarations, mut definitions) =
            (vec!["// The model's own values, and its start at t = 0.".into()], vec![]);
        for (kind, Array { word, entries, .. }, values) in all {
            let length = if entries.is_empty() { "1".into() } else { self.spelling.constant(&word.to_uppercase()) };
            let declared = format!("const {real} {}[{length}]", self.spelling.item(&format!("{kind}_{word}")));
            let line = |((_, name), &value): (&(String, String), &f64)| {
                let remark = if name.is_empty() { String::new() } else { format!(" {}", comment(name)) };
                format!("    {},{remark}\n", self.spelling.number(&real, value))
            };
            let lines = match entries.is_empty() {
                true => "    0 // There are none, but C has no empty array.\n".into(),
                false => String::from_iter(entries.iter().zip(values).map(line)),
            };
            declarations.push(format!("extern {declared};"));
            definitions.push(format!("{declared} = {{\n{lines}}};"));
        }
        (vec![declarations.join("\n")], definitions)
    }
}
