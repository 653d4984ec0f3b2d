//! What each output of a kernel is, in the model's words.

use dalembert_system::{Bound, Description, Drawing, Gap, Kernel, Role, Slot, Stretch, Trigger};

use super::variables::Variables;
use crate::emit::sheet::row_identifiers;

const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Default)]
pub(in crate::emit) struct Label {
    pub(in crate::emit) text: String,
    /// What code calls its value, wherever that turns up.
    pub(in crate::emit) name: Option<String>,
    /// What the function's comment calls it, if that gives its equation.
    pub(in crate::emit) symbol: Option<String>,
}

fn stated(text: String, name: String) -> Label {
    Label { text, name: Some(name.clone()), symbol: Some(name) }
}

/// For what is often a mere factor of other values, where its name would mislead.
fn stated_only(text: String, symbol: String) -> Label {
    Label { text, name: None, symbol: Some(symbol) }
}

fn named(text: String, name: String) -> Label {
    Label { text, name: Some(name), symbol: None }
}

pub(in crate::emit) fn plain(text: String) -> Label {
    Label { text, ..Label::default() }
}

pub(super) struct Labels<'a> {
    description: &'a Description,
    variables: &'a Variables,
    rows: Vec<String>,
}

impl<'a> Labels<'a> {
    pub(super) fn new(description: &'a Description, variables: &'a Variables) -> Self {
        Self { description, variables, rows: row_identifiers(description) }
    }

    /// One for each output. Only a constant's may be empty.
    pub(super) fn of(&self, kernel: Kernel) -> Vec<Label> {
        let Self { description, variables, .. } = self;
        let mut labels = match kernel {
            Kernel::Constants => self.constants(),
            Kernel::Derivative => self.first_order(
                variables.rates.iter().map(|it| stated(format!("der({})", it.written), it.derivative.clone())),
            ),
            Kernel::Terms => self.terms(),
            Kernel::Rows(block) => description.blocks[block].clone().flat_map(|row| self.row(row)).collect(),
            Kernel::Guards => self.guards(),
            Kernel::Energy => ["kinetic", "potential", "total"]
                .map(|it| stated(format!("energy.{it}"), format!("{it}_energy")))
                .to_vec(),
            Kernel::Momentum => (variables.rates.iter())
                .map(|it| stated(format!("∂L/∂{}", it.written), format!("p_{}", it.direction)))
                .collect(),
            Kernel::Outputs => (description.columns.iter())
                .map(|it| match it.role {
                    Role::Channel | Role::Output => stated(it.name.clone(), it.name.clone()),
                    _ => plain(it.name.clone()),
                })
                .collect(),
            Kernel::Targets => ((1..).zip(&description.targets))
                .map(|(number, it)| stated(it.text.clone(), format!("residual_{number}")))
                .collect(),
            Kernel::Reset(event) => self.reset(event),
            Kernel::FirstMemory | Kernel::Remember => {
                (0..description.layout.memory).map(|it| plain(format!("memory_{it}"))).collect()
            }
            Kernel::Scene => self.scene(),
            Kernel::Poses => self.colliders().iter().flat_map(|name| pose(name)).collect(),
            Kernel::Profile(_) => (0..5)
                .flat_map(|order| ["x", "y"].map(|axis| (axis, order)))
                .map(|(axis, order)| match order {
                    0 => stated(axis.to_uppercase(), format!("profile_{axis}")),
                    _ => plain(format!("derivative {order} of {}", axis.to_uppercase())),
                })
                .collect(),
        };
        labels.resize(description.outputs(kernel), Label::default());
        labels
    }

    /// The rates of the positions, a value for each rate, the rates of the states, and the power.
    fn first_order(&self, middle: impl Iterator<Item = Label>) -> Vec<Label> {
        let [positions, states] = [&self.variables.positions, &self.variables.states]
            .map(|all| all.iter().map(|it| stated(format!("der({})", it.written), it.derivative.clone())));
        positions.chain(middle).chain(states).chain([named("power".into(), "power".into())]).collect()
    }

    fn terms(&self) -> Vec<Label> {
        let rates = &self.variables.rates;
        let forces =
            rates.iter().map(|it| stated(format!("the force on {}", it.written), format!("f_{}", it.direction)));
        let mut labels = self.first_order(forces);
        labels.extend(self.description.mass_entries.iter().map(|&(row, column)| {
            let [row, column] = [&rates[row], &rates[column]];
            stated(
                format!("M[{}, {}]", row.written, column.written),
                format!("m_{}_{}", column.direction, row.direction),
            )
        }));
        for name in self.description.frictions.iter().filter(|it| it.bound == Bound::Given).map(|it| &it.name) {
            labels.push(stated(format!("the most that `{name}` holds"), format!("{name}_static")));
            labels.push(stated(format!("the size of `{name}` when it slides"), format!("{name}_sliding")));
        }
        labels
    }

    fn row(&self, row: usize) -> Vec<Label> {
        let (name, description) = (&self.rows[row], self.description);
        let is_contact = description.contacts.binary_search_by_key(&row, |it| it.row).is_ok();
        let value = if is_contact { "gap" } else { "phi" };
        let value = stated(format!("{name}: {value}"), format!("{value}_{name}"));
        let parts = ["offset", "bias"].map(|part| stated_only(format!("{name}: {part}"), format!("{part}_{name}")));
        let gradient = description.rows[row].rates.iter().map(|&rate| {
            let rate = &self.variables.rates[rate];
            stated_only(format!("{name}: G[{}]", rate.written), format!("G_{name}_{}", rate.direction))
        });
        [value].into_iter().chain(parts).chain(gradient).collect()
    }

    fn guards(&self) -> Vec<Label> {
        let description = self.description;
        let mut labels = vec![Label::default(); description.outputs(Kernel::Guards)];
        for contact in &description.contacts {
            match contact.gap {
                Gap::Guard(guard) => {
                    labels[guard] = stated(format!("the gap of `{}`", contact.name), format!("gap_{}", contact.name));
                }
                Gap::Spheres { centres, .. } => {
                    for (ball, first) in ["first", "second"].into_iter().zip(centres) {
                        let centre =
                            AXES.map(|axis| plain(format!("{axis} of the {ball} centre of `{}`", contact.name)));
                        labels[first..first + 3].clone_from_slice(&centre);
                    }
                }
                Gap::Point(_) => {}
            }
        }
        let gates = description.contacts.iter().map(|it| (&it.name, it.law.gate));
        for (name, gate) in gates.chain(description.collisions.sets.iter().map(|it| (&it.name, it.law.gate))) {
            gate.inspect(|&guard| {
                labels[guard] = plain(format!("1 while the `if` of `{name}` holds, and −1 otherwise"))
            });
        }
        for it in &description.switches {
            labels[it.guard] = stated(format!("a switch in `{}`", it.name), format!("switch_{}", it.name));
        }
        for it in &description.lookups {
            labels[it.guard] = stated(format!("a table's argument in `{}`", it.name), format!("argument_{}", it.name));
        }
        for it in &description.events {
            if let Trigger::Crossing { guard, .. } = it.trigger {
                labels[guard] = stated(format!("the `when` of `{}`", it.name), format!("when_{}", it.name));
            }
        }
        for it in &description.limits {
            labels[it.guard] = match it.message.is_empty() {
                true => plain("negative once the memory is due".into()),
                false => plain(format!("negative when {}", it.message)),
            };
        }
        labels
    }

    fn reset(&self, event: usize) -> Vec<Label> {
        let event = &self.description.events[event];
        let conditions = (1..=event.strict.len())
            .map(|it| stated(format!("condition {it} of `{}`", event.name), format!("if_{it}")));
        let values = event.targets.iter().map(|&input| {
            let variable = self.variables.all().nth(input - 1).expect("an event sets only variables");
            stated(format!("{} after `{}`", variable.written, event.name), format!("{}_after", variable.name))
        });
        conditions.chain(values).collect()
    }

    fn scene(&self) -> Vec<Label> {
        let frames = &self.description.frames;
        let mut labels = Vec::from_iter(frames.iter().flat_map(|frame| pose(&frame.name)));
        labels.resize(self.description.outputs(Kernel::Scene), Label::default());
        let mut set = |index: usize, text: String| labels[index] = plain(text);
        for drawing in &self.description.drawings {
            match drawing {
                Drawing::Pulley { frame, angle: Some(angle), .. } => {
                    set(*angle, format!("the angle of the pulley at `{}`", frames[*frame].name));
                }
                Drawing::Bushing { name, curves, .. } => {
                    curves
                        .iter()
                        .for_each(|it| set(it.argument, format!("where `{name}` reads its {} curve", it.axis)));
                }
                Drawing::Force { name, at, force } => (0..3).for_each(|axis| {
                    set(at + axis, format!("{} of the point of `{name}`", AXES[axis]));
                    set(force + axis, format!("{} of the force of `{name}`", AXES[axis]));
                }),
                Drawing::Cable { name, path, elongation } => {
                    set(*elongation, format!("the elongation of `{name}`"));
                    for (number, stretch) in (1..).zip(path) {
                        let part = format!("part {number} of `{name}`");
                        match *stretch {
                            Stretch::Arc { start, sweep, .. } => {
                                set(start, format!("the first angle of {part}"));
                                set(sweep, format!("the wrap of {part}"));
                            }
                            Stretch::Line { from, to } => (0..3).for_each(|axis| {
                                set(from + axis, format!("{} of the start of {part}", AXES[axis]));
                                set(to + axis, format!("{} of the end of {part}", AXES[axis]));
                            }),
                        }
                    }
                }
                _ => {}
            }
        }
        labels
    }

    fn colliders(&self) -> Vec<&str> {
        let collisions = &self.description.collisions;
        let mut names = vec![""; collisions.colliders.len()];
        collisions.sets.iter().flat_map(|set| &set.members).for_each(|it| names[it.collider] = &it.name);
        names
    }

    /// Those that the description explains.
    fn constants(&self) -> Vec<Label> {
        let description = self.description;
        let mut labels = vec![Label::default(); description.outputs(Kernel::Constants)];
        let mut set = |slot: Slot, text: String| labels[slot] = plain(text);
        description.checks.iter().for_each(|it| set(it.value, it.subject.clone()));
        let starts = description.coordinates.iter().flat_map(|it| &it.initial);
        let starts = starts.chain(description.states.iter().map(|it| &it.initial));
        for (&slot, variable) in starts.zip(self.variables.positions.iter().chain(&self.variables.states)) {
            set(slot, format!("the start of {}", variable.written));
        }
        let it = &description.settings;
        let settings = [&it.duration, &it.sample, &it.tolerance, &it.max_step, &it.step];
        for (setting, key) in settings.into_iter().zip(["duration", "sample", "tolerance", "max_step", "step"]) {
            setting.iter().for_each(|it| set(it.0, format!("simulation.{key}")));
        }
        for (label, parameter) in labels.iter_mut().zip(&description.parameters) {
            *label = plain(parameter.name.clone());
        }
        labels
    }
}

/// The origin in the world, and then the rotation to the world, row by row.
fn pose(frame: &str) -> impl Iterator<Item = Label> {
    let origin = AXES.map(|axis| stated(format!("{frame}.{axis}"), format!("{frame}_{axis}")));
    let entry = move |index: usize| {
        let (row, column) = (AXES[index / 3], AXES[index % 3]);
        named(format!("{frame}: R[{row}, {column}]"), format!("{frame}_r_{row}{column}"))
    };
    origin.into_iter().chain((0..9).map(entry))
}
