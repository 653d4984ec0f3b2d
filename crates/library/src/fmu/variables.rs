//! The variables of a unit: the time, the parameters, the columns, and for model exchange the derivatives.

use std::collections::BTreeSet;

use dalembert_export::{Causality, Source, Variability, Variable};
use dalembert_runtime::system::{Column, Dependence, Description, Diagnostic, Kernel, Place, Role, Slot, Start};

use super::{Fmu, units};
use crate::options::Assignment;
use crate::{Error, Simulation};

/// What decides the kind of each variable.
struct Survey<'a> {
    start: &'a Simulation,
    description: &'a Description,
    read: &'a dalembert_model::Model,
    /// Of the constants, on the parameters.
    constants: Dependence,
    /// The parameters that are inputs, and the columns that are outputs.
    inputs: BTreeSet<usize>,
    outputs: BTreeSet<usize>,
    /// The names that the model has its own values for, in place of its file's expressions.
    set: BTreeSet<&'a str>,
}

pub(super) fn list(start: &Simulation, fmu: &Fmu, has_derivatives: bool) -> Result<Vec<Variable>, Error> {
    let (model, origin) = (&start.model, start.model.origin()?);
    let (description, layout) = (&model.system.description, model.system.description.layout);
    fn name(value: &Assignment) -> Option<&str> {
        if let Assignment::Number(name, _) = value { Some(name) } else { None }
    }
    let mut survey = Survey {
        start,
        description,
        read: &origin.read,
        constants: model.system.dependence(Kernel::Constants),
        inputs: fmu
            .inputs
            .iter()
            .map(|name| description.parameter(name))
            .collect::<Result<_, _>>()
            .map_err(Error::input)?,
        outputs: outputs(start, fmu)?,
        set: origin.values.iter().filter_map(name).collect(),
    };
    let time = plain("t", "The time".into(), "s", Source::Time);
    let mut all = vec![Variable { causality: Causality::Independent, ..time }];
    for (index, unit) in units::of_parameters(survey.read, description).into_iter().enumerate() {
        all.push(Variable { unit, ..survey.parameter(index)? });
    }
    let given = survey.given_starts();
    // A parameter that is solved for is a column too.
    for (index, column) in
        description.shown_columns().iter().enumerate().skip(1).filter(|it| it.1.role != Role::Parameter)
    {
        let source = match index {
            _ if column.name == WORK => Source::Integrated(layout.work() - 1),
            _ if index < layout.work() => Source::Integrated(index - 1),
            _ => Source::Column(index),
        };
        all.push(Variable {
            causality: if survey.outputs.contains(&index) { Causality::Output } else { Causality::Local },
            start: given.contains(&index).then(|| start.inner.inputs()[index]),
            ..plain(&column.name, describe(column), &column.unit, source)
        });
    }
    if has_derivatives {
        add_derivatives(&mut all, layout.work());
    }
    survey.add_dependencies(&mut all, has_derivatives);
    Ok(all)
}

const WORK: &str = "energy.work";

fn plain(name: &str, description: String, unit: &str, source: Source) -> Variable {
    let (causality, variability, unit) = (Causality::Local, Variability::Continuous, units::parse(unit));
    Variable {
        name: name.into(),
        description,
        unit,
        source,
        causality,
        variability,
        start: None,
        dependencies: Vec::new(),
    }
}

fn outputs(start: &Simulation, fmu: &Fmu) -> Result<BTreeSet<usize>, Error> {
    let columns = start.model.system.description.shown_columns();
    let with_roles =
        |roles: &[Role]| BTreeSet::from_iter((0..columns.len()).filter(|&it| roles.contains(&columns[it].role)));
    let chosen = |name: &String| match start.model.column(&String::from_iter(name.split_whitespace()))? {
        0 => Err(Error::input(
            Diagnostic::error("the time cannot be an output").remedy("leave `t` out; every unit has it"),
        )),
        column => Ok(column),
    };
    let choices = [fmu.outputs.iter().map(chosen).collect::<Result<_, _>>()?, with_roles(&[Role::Output])];
    Ok(choices.into_iter().find(|all| !all.is_empty()).unwrap_or_else(|| with_roles(&[Role::Position, Role::State])))
}

/// One for each of the `count` integrated variables.
fn add_derivatives(all: &mut Vec<Variable>, count: usize) {
    let mut prefix = "derivative.".to_owned();
    while all.iter().any(|variable| variable.name.starts_with(&prefix)) {
        prefix.insert(0, '_');
    }
    let mut derivatives = vec![None; count];
    for of in all.iter() {
        if let Source::Integrated(index) = of.source {
            let description = format!("The time derivative of {}", of.name);
            let derivative = plain(&format!("{prefix}{}", of.name), description, "", Source::Derivative(index));
            derivatives[index] = Some(Variable { unit: of.unit.as_ref().map(units::rate), ..derivative });
        }
    }
    all.extend(derivatives.into_iter().flatten());
}

impl Survey<'_> {
    /// The parameters that a constant is worked out from.
    fn sources(&mut self, slot: Slot) -> Vec<usize> {
        let count = self.description.parameters.len();
        self.constants.inputs_of([slot]).filter(|&parameter| parameter < count && parameter != slot).collect()
    }

    fn parameter(&mut self, index: usize) -> Result<Variable, Error> {
        let (parameter, value) = (&self.description.parameters[index], self.start.inner.constants()[index]);
        let (name, sources) = (parameter.name.as_str(), self.sources(index));
        let id = self.read.parameters.find(name).expect("the description is of this model");
        let (moves_a_table, is_input) = (self.read.moves_a_table(&[id]), self.inputs.contains(&index));
        let obstacles = [
            (parameter.built_in, "a range uses it"),
            (moves_a_table, "the points of a table are made from it"),
            (parameter.guessed, "the start solves for it"),
        ];
        if let Some((_, why)) = obstacles.into_iter().find(|obstacle| obstacle.0 && is_input) {
            let error = Diagnostic::error(format!("`{name}` cannot be an input, since {why}")).at(&parameter.place);
            return Err(Error::input(error.remedy("use another parameter for what is to change during a run")));
        }
        let is_output = self.description.column(name).is_some_and(|column| self.outputs.contains(&column));
        let is_worked_out = (parameter.guessed || !sources.is_empty()) && !self.set.contains(name);
        let (causality, variability) = match () {
            () if is_input => (Causality::Input, Variability::Continuous),
            () if is_output => (Causality::Output, Variability::Continuous),
            () if parameter.built_in => (Causality::Local, Variability::Constant),
            () if is_worked_out && sources.iter().any(|it| self.inputs.contains(it)) => {
                (Causality::Local, Variability::Continuous)
            }
            () if is_worked_out => (Causality::CalculatedParameter, Variability::Tunable),
            () if moves_a_table => (Causality::Parameter, Variability::Fixed),
            () => (Causality::Parameter, Variability::Tunable),
        };
        let start = (is_input || parameter.built_in || !is_worked_out).then_some(value);
        let usual = || match self.read.text(self.read.parameters[id].value.span) {
            _ if is_input => "An input".into(),
            _ if parameter.guessed => "A parameter that the start solves for".into(),
            formula if is_worked_out && !formula.is_empty() => format!("A parameter that is {formula}"),
            _ => "A parameter".into(),
        };
        let description = comment(&parameter.place).unwrap_or_else(usual);
        Ok(Variable { causality, variability, start, ..plain(name, description, "", Source::Parameter(index)) })
    }

    /// The columns whose first values are plain numbers. An importer may set those, and any other follows the parameters.
    fn given_starts(&mut self) -> BTreeSet<usize> {
        let (description, layout) = (self.description, self.description.layout);
        let is_free = description.constraints.is_empty() && description.targets.is_empty();
        // Each column with its slot; or with none, and whether it is then zero.
        let (mut positions, mut rates) = (Vec::new(), Vec::new());
        for coordinate in &description.coordinates {
            let is_given = !coordinate.guessed && !coordinate.is_orientation();
            positions.extend(coordinate.initial.iter().map(|&slot| is_given.then_some(slot).ok_or(false)));
            let axes = 0..if coordinate.is_orientation() { 3 } else { 1 };
            rates.extend(axes.map(|axis| coordinate.rate.as_ref().map(|slots| slots[axis]).ok_or(is_free)));
        }
        let states = description.states.iter().map(|state| Ok(state.initial));
        let all = (1..layout.work()).zip(positions.into_iter().chain(rates).chain(states));
        let mut is_given = |&(column, slot): &(usize, Result<Slot, bool>)| {
            self.set.contains(description.columns[column].name.as_str())
                || slot.map_or_else(
                    |is_zero| is_zero,
                    |slot| slot >= description.parameters.len() && self.sources(slot).is_empty(),
                )
        };
        all.filter(|it| description.settings.start == Start::Given && is_given(it)).map(|(column, _)| column).collect()
    }

    /// An importer that knows which outputs do not feel an input at once can close a loop with no iteration.
    fn add_dependencies(&mut self, all: &mut [Variable], has_states: bool) {
        let (system, layout) = (&self.start.model.system, self.description.layout);
        let (mut kernel, mut known) = (system.dependence_on_all(Kernel::Outputs), Vec::new());
        for (reference, variable) in all.iter().enumerate() {
            match variable.source {
                Source::Parameter(_) if variable.causality == Causality::Input => {
                    known.push((reference, variable.source))
                }
                Source::Integrated(_) if has_states => known.push((reference, variable.source)),
                _ => {}
            }
        }
        for variable in all.iter_mut().filter(|variable| variable.causality == Causality::Output) {
            let read = match variable.source {
                Source::Column(column) => Vec::from_iter(kernel.inputs_of([column])),
                Source::Integrated(index) => vec![1 + index],
                _ => Vec::new(),
            };
            // What follows the states among the kernel's inputs, such as the forces, may depend on anything.
            let feels_all = read.iter().any(|input| (layout.work()..layout.inputs()).contains(input));
            let slots = read.iter().filter_map(|input| input.checked_sub(layout.inputs()));
            let parameters = BTreeSet::from_iter(self.constants.inputs_of(slots));
            let is_felt = |source: Source| match source {
                Source::Parameter(index) => feels_all || parameters.contains(&index),
                Source::Integrated(index) => source != variable.source && (feels_all || read.contains(&(1 + index))),
                _ => false,
            };
            variable.dependencies = known.iter().filter(|it| is_felt(it.1)).map(|it| it.0).collect();
        }
    }
}

/// The comment at the end of a line that declares one name.
fn comment(place: &Place) -> Option<String> {
    let (code, comment) = place.text.split_once(" # ")?;
    let is_first = code.chars().take(place.column.saturating_sub(1)).all(char::is_whitespace);
    let is_in_text = ['"', '\''].into_iter().any(|quote| code.matches(quote).count() % 2 == 1);
    (is_first && !is_in_text).then(|| comment.trim().into())
}

fn describe(column: &Column) -> String {
    let (own, usual) = match column.role {
        Role::Position => (comment(&column.place), "A coordinate"),
        Role::State => (comment(&column.place), "A state"),
        Role::Output => (comment(&column.place), "One of the model's outputs"),
        Role::Rate => (None, "The rate of a coordinate"),
        Role::Energy => (None, "A term of the energy balance"),
        _ => (None, "A channel of an element"),
    };
    column.label.clone().or(own).unwrap_or_else(|| usual.into())
}
