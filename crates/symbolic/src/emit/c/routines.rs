//! The functions that a model gets: what each reads, what it writes, and what its comment says.

use dalembert_expr::{Expr, Kind};
use dalembert_system::{Bound, Description, Kernel};

use super::arguments::{
    ACCELERATIONS, Argument, MEMORY, PARAMETERS, POSITIONS, RATES, STATES, TIME, UPDATED_MEMORY, argument,
};
use super::instant::Instant;
use super::parameters::{Parameters, Role};
use crate::emit::code::labels::{Label, plain};
use crate::emit::code::names::Names;
use crate::emit::sheet::row_identifiers;
use crate::equations::Equations;
use crate::variables::acceleration;

const FORCES: Argument = argument("f", "forces");

pub(super) struct Routine {
    pub(super) name: &'static str,
    pub(super) comment: String,
    pub(super) reads: Vec<Argument>,
    pub(super) writes: Vec<Argument>,
    /// A matrix that is first filled with zeros, and its length.
    pub(super) cleared: Option<(Argument, usize)>,
    /// If it writes something for each of some rows: the macro that counts them, and their number.
    pub(super) rows: Option<(&'static str, usize)>,
    pub(super) outputs: Vec<Output>,
}

impl Routine {
    pub(super) fn values(&self) -> Vec<Expr> {
        self.outputs.iter().map(|output| output.value).collect()
    }

    pub(super) fn depends_on(&self, kind: Kind) -> bool {
        self.outputs.iter().any(|output| output.value.depends_on(kind))
    }
}

pub(super) struct Output {
    pub(super) value: Expr,
    /// The same as a run has it, from which the comment's equations are made.
    pub(super) derived: Expr,
    pub(super) label: Label,
    pub(super) array: Argument,
    /// Two for a pair of entries of a symmetric matrix.
    pub(super) indices: Vec<usize>,
}

/// What keeps the accelerations from being a plain function, if anything does.
pub(super) fn obstacles(description: &Description) -> Vec<&'static str> {
    let is_free = description.constraints.is_empty();
    let is_unsolved = is_free && description.layout.rates > 0 && description.outputs(Kernel::Derivative) == 0;
    let all = [
        (!is_free, "constraints"),
        (description.contacts.iter().any(|contact| contact.cable), "inextensible cables"),
        (sticks(description), "friction that sticks"),
        (is_unsolved, "a mass matrix too large to solve in its own code"),
    ];
    all.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

fn sticks(description: &Description) -> bool {
    description.frictions.iter().any(|friction| friction.bound == Bound::Given)
}

/// In the order of the file. The graph must have been entered.
pub(super) fn all<'a>(
    description: &'a Description,
    equations: &'a Equations,
    names: &Names,
    parameters: &Parameters,
    instant: &mut Instant<'a>,
) -> Vec<Routine> {
    let mut builder = Builder { description, equations, names, instant };
    let mut routines = Vec::new();
    routines.extend(obstacles(description).is_empty().then(|| builder.accelerations()));
    routines.extend((!sticks(description)).then(|| builder.inverse_dynamics()));
    routines.extend([builder.mass_matrix(), builder.forces(), builder.position_rates()]);
    routines.extend((description.layout.states > 0).then(|| builder.state_rates()));
    let rows = [builder.constraints(), builder.contacts(), builder.frictions()];
    routines.extend(rows.into_iter().filter(|routine| !routine.outputs.is_empty()));
    if routines.iter().any(|routine| routine.depends_on(Kind::Memory)) {
        routines.extend(builder.memory());
    } else {
        routines.iter_mut().for_each(|routine| routine.reads.retain(|&it| it != MEMORY));
    }
    routines.push(builder.update_parameters(parameters));
    routines
}

struct Builder<'a, 'b> {
    description: &'a Description,
    equations: &'a Equations,
    names: &'b Names,
    instant: &'b mut Instant<'a>,
}

impl Builder<'_, '_> {
    /// One that reads the whole state.
    fn routine(&self, name: &'static str, comment: &str, writes: &[Argument], outputs: Vec<Output>) -> Routine {
        let mut reads = vec![TIME, POSITIONS, RATES, STATES, MEMORY, PARAMETERS];
        reads.retain(|&it| it != STATES || self.description.layout.states > 0);
        Routine { name, comment: comment.into(), reads, writes: writes.to_vec(), cleared: None, rows: None, outputs }
    }

    fn output(&mut self, derived: Expr, label: Label, (array, index): (Argument, usize)) -> Output {
        Output { value: self.instant.of(derived), derived, label, array, indices: vec![index] }
    }

    /// An output of a kernel, to be stored at this place.
    fn take(&mut self, (kernel, output): (Kernel, usize), place: (Argument, usize)) -> Output {
        self.output(self.equations.outputs(kernel)[output], self.names.labels(kernel)[output].clone(), place)
    }

    /// A run of a kernel's outputs, as an array.
    fn array(&mut self, (kernel, first): (Kernel, usize), count: usize, array: Argument) -> Vec<Output> {
        (0..count).map(|index| self.take((kernel, first + index), (array, index))).collect()
    }

    fn accelerations(&mut self) -> Routine {
        let layout = self.description.layout;
        let outputs = self.array((Kernel::Derivative, layout.positions), layout.rates, ACCELERATIONS);
        self.routine("accelerations", "The accelerations: the solution a of M a = f.", &[ACCELERATIONS], outputs)
    }

    fn inverse_dynamics(&mut self) -> Routine {
        let mut sums = Vec::from_iter(self.equations.forces.iter().map(|&force| -force));
        for (&(row, column), &mass) in self.description.mass_entries.iter().zip(&self.equations.mass) {
            sums[row] += mass * acceleration(column);
            if row != column {
                sums[column] += mass * acceleration(row);
            }
        }
        let labels = self.names.labels(Kernel::Terms).iter().skip(self.description.layout.positions);
        let outputs = (sums.into_iter().zip(labels).enumerate())
            .map(|(rate, (sum, own))| self.output(sum, plain(format!("to add to {}", own.text)), (FORCES, rate)))
            .collect();
        let comment = "The generalised force to add to the model's own, for the accelerations a.";
        let mut routine = self.routine("inverse_dynamics", comment, &[FORCES], outputs);
        routine.reads.insert(3, ACCELERATIONS);
        routine
    }

    fn mass_matrix(&mut self) -> Routine {
        let (matrix, layout) = (argument("m", "mass_matrix"), self.description.layout);
        let (size, mut outputs) = (layout.rates, Vec::new());
        for (entry, &(row, column)) in (layout.integrated_range().len()..).zip(&self.description.mass_entries) {
            let mut output = self.take((Kernel::Terms, entry), (matrix, row * size + column));
            output.indices.extend((row != column).then_some(column * size + row));
            outputs.push(output);
        }
        let is_full = 2 * outputs.len() == size * (size + 1);
        let mut routine = self.routine("mass_matrix", "The mass matrix M, row by row.", &[matrix], outputs);
        for (argument, kind) in [(RATES, Kind::Rate), (STATES, Kind::State), (MEMORY, Kind::Memory)] {
            if !routine.depends_on(kind) {
                routine.reads.retain(|&it| it != argument);
            }
        }
        Routine { cleared: (!is_full).then_some((matrix, size * size)), ..routine }
    }

    fn forces(&mut self) -> Routine {
        let layout = self.description.layout;
        let outputs = self.array((Kernel::Terms, layout.positions), layout.rates, FORCES);
        let comment = "The model's own generalised force f: gravity, springs, dampers and loads, with the centrifugal \
            and Coriolis terms.";
        self.routine("forces", comment, &[FORCES], outputs)
    }

    fn position_rates(&mut self) -> Routine {
        let array = argument("q_dot", "position_rates");
        let outputs = self.array((Kernel::Terms, 0), self.description.layout.positions, array);
        let comment = "The time derivative of each position. Unless it is part of a quaternion, that is its rate.";
        Routine { reads: vec![POSITIONS, RATES], ..self.routine("position_rates", comment, &[array], outputs) }
    }

    fn state_rates(&mut self) -> Routine {
        let (array, layout) = (argument("z_dot", "state_rates"), self.description.layout);
        let outputs = self.array((Kernel::Terms, layout.positions + layout.rates), layout.states, array);
        self.routine("state_rates", "The time derivative of each state, to integrate with q and v.", &[array], outputs)
    }

    fn constraints(&mut self) -> Routine {
        let rows = Vec::from_iter(self.description.constraints.iter().flat_map(|it| it.rows.clone()));
        let comment = "The constraints, whose forces are G' lambda. Each row has phi = 0, G v + offset = 0 and \
            G a + bias = 0. One that binds only rates has 0 for its phi. Rows may be redundant, or zero.";
        self.rows(["constraints", "CONSTRAINTS"], comment, Some(argument("phi", "values")), &rows)
    }

    fn contacts(&mut self) -> Routine {
        let rows = Vec::from_iter(self.description.contacts.iter().map(|it| it.row));
        let comment = "The gap of each contact, and the slack of each inextensible cable. Its rate is G v + offset, \
            and its acceleration G a + bias. Where it closes, a force G' lambda acts, with lambda >= 0.";
        self.rows(["contacts", "CONTACTS"], comment, Some(argument("gap", "values")), &rows)
    }

    fn frictions(&mut self) -> Routine {
        let (description, bounds) = (self.description, ["holding", "sliding"].map(|name| argument(name, name)));
        let first = description.layout.integrated_range().len() + description.mass_entries.len();
        let frictions = description.frictions.iter().filter(|it| it.bound == Bound::Given).zip((first..).step_by(2));
        let (rows, terms): (Vec<_>, Vec<_>) =
            frictions.flat_map(|(friction, term)| friction.rows.clone().map(move |row| (row, term))).unzip();
        let comment = "Friction that sticks. Each row slips at G v + offset, with the acceleration G a + bias. Its \
            force G' lambda has |lambda| <= holding at rest, and otherwise has the size `sliding`, against the slip. \
            Two rows of one element share these bounds.";
        let mut routine = self.rows(["frictions", "FRICTIONS"], comment, None, &rows);
        for (index, term) in terms.into_iter().enumerate() {
            routine.outputs.extend([0, 1].map(|it| self.take((Kernel::Terms, term + it), (bounds[it], index))));
        }
        routine.writes.extend(bounds);
        routine
    }

    /// The `values` of some rows, if they have any, and their part of G.
    fn rows(
        &mut self,
        [name, count]: [&'static str; 2],
        comment: &str,
        values: Option<Argument>,
        rows: &[usize],
    ) -> Routine {
        let [jacobian, offsets, biases] =
            [argument("G", "jacobian"), argument("offset", "offsets"), argument("bias", "biases")];
        let (description, size, mut outputs) = (self.description, self.description.layout.rates, Vec::new());
        let mut firsts = Vec::new();
        for (block, rows) in description.blocks.iter().enumerate() {
            let mut first = 0;
            for row in &description.rows[rows.clone()] {
                firsts.push((Kernel::Rows(block), first));
                first += 3 + row.rates.len();
            }
        }
        let mut comment = format!("{comment} G is written row by row, with a column for each rate. The rows are:");
        let identifiers = row_identifiers(description);
        for (index, &row) in rows.iter().enumerate() {
            let scalars = [values, Some(offsets), Some(biases)].map(|array| Some((array?, index)));
            let gradient = description.rows[row].rates.iter().map(|rate| Some((jacobian, index * size + rate)));
            let (kernel, first) = firsts[row];
            for (output, place) in (first..).zip(scalars.into_iter().chain(gradient)) {
                outputs.extend(place.map(|place| self.take((kernel, output), place)));
            }
            comment += &format!("\n  {index}: {}", identifiers[row]);
        }
        let writes = Vec::from_iter(values.into_iter().chain([jacobian, offsets, biases]));
        let (cleared, rows) = (Some((jacobian, rows.len() * size)).filter(|it| it.1 > 0), Some((count, rows.len())));
        Routine { cleared, rows, ..self.routine(name, &comment, &writes, outputs) }
    }

    fn memory(&mut self) -> [Routine; 2] {
        let count = self.description.layout.memory - self.description.optional_memory;
        let outputs = self.array((Kernel::FirstMemory, 0), count, MEMORY);
        let comment = "The memory for a start of your own, or for other parameters. A cable with no given length is \
            cut to fit this pose.";
        let mut first = self.routine("initialize_memory", comment, &[MEMORY], outputs);
        first.reads.retain(|&it| it != MEMORY);
        let outputs = self.array((Kernel::Remember, 0), count, UPDATED_MEMORY);
        let comment = "Brings the memory up to date. Call it after each step, and before any cable's wrap has changed \
            by a quarter of a turn.";
        let update = self.routine("update_memory", comment, &[UPDATED_MEMORY], outputs);
        [first, Routine { rows: Some(("MEMORY", count)), ..update }]
    }

    fn update_parameters(&mut self, parameters: &Parameters) -> Routine {
        let mut outputs = Vec::new();
        for (index, (role, parameter)) in parameters.0.iter().zip(&self.description.parameters).enumerate() {
            if let Role::Defined(value) = *role {
                outputs.push(self.output(value, plain(parameter.name.clone()), (PARAMETERS, index)));
            }
        }
        let comment = match outputs.is_empty() {
            true => "Does nothing, since this model defines no parameter from others.",
            false => "Works out the parameters that the model defines from others, and leaves the rest as they are.",
        };
        Routine { reads: Vec::new(), ..self.routine("update_parameters", comment, &[PARAMETERS], outputs) }
    }
}
