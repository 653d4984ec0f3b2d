//! The sparsity pattern of the motion's Jacobian, whose components are the positions, rates, states and work.
//!
//! Rates that are joined by entries of M, or by rows at work, form an *island*. Its accelerations are solved for
//! together, so each depends on all that any of the island's forces, entries of M, rows and friction bounds do.

use std::collections::BTreeMap;

use dalembert_ode::Pattern;
use dalembert_system::{Bound, Dependence, Kernel, POSE, System};

use crate::state::State;

/// Finds the pattern of each mode. It costs nothing until it is first asked.
#[derive(Clone, Default)]
pub(crate) struct Sparsity {
    kernels: BTreeMap<Kernel, Dependence>,
    /// The rows at work that `pattern` is for.
    rows: Option<Vec<usize>>,
    pattern: Pattern,
}

#[derive(Clone, Default)]
struct Island {
    rates: Vec<usize>,
    /// The outputs of kernels that its solve reads.
    outputs: Vec<(Kernel, usize)>,
    /// Whether the runtime reads its rates, as it does for friction, contact points and compliant contacts.
    reads_rates: bool,
}

impl Sparsity {
    /// The pattern while these rows are at work: those of constraints, closed contacts and frictions in use.
    /// Compliant contacts that are pressed count too.
    pub(crate) fn pattern(&mut self, state: &State, rows: &[usize]) -> &Pattern {
        let pressed = state.activity().pressed().iter().map(|&contact| &state.description().contacts[contact].row);
        let rows = rows.iter().chain(pressed);
        if !self.rows.as_ref().is_some_and(|known| known.iter().eq(rows.clone())) {
            let rows = Vec::from_iter(rows.copied());
            self.rebuild(state, &rows);
            self.rows = Some(rows);
        }
        &self.pattern
    }

    fn rebuild(&mut self, state: &State, rows: &[usize]) {
        let system = state.system();
        let (description, layout) = (&system.description, system.description.layout);
        let (accelerations, work) = (layout.positions..layout.positions + layout.rates, layout.work() - 1);
        let is_solved = rows.is_empty() && description.outputs(Kernel::Derivative) > 0;
        let kernel = if is_solved { Kernel::Derivative } else { Kernel::Terms };
        let mut columns = Vec::new();
        self.pattern.clear();
        for component in (0..work).filter(|component| is_solved || !accelerations.contains(component)) {
            columns.clear();
            self.add_columns(system, &[(kernel, component)], &mut columns);
            self.push([component], &mut columns);
        }
        for mut island in if is_solved { Vec::new() } else { islands(state, rows) } {
            let components = island.rates.iter().map(|rate| layout.positions + rate);
            columns.clear();
            columns.extend(components.clone().filter(|_| island.reads_rates));
            island.outputs.sort_unstable();
            self.add_columns(system, &island.outputs, &mut columns);
            self.push(components, &mut columns);
        }

        // The rows' power is their forces times their speeds, so it may depend on the rates and on all that they do.
        columns.clear();
        if !rows.is_empty() {
            columns.extend(self.pattern.blocks().flat_map(|(_, columns)| columns).copied().chain(accelerations));
        }
        self.add_columns(system, &[(kernel, work)], &mut columns);
        self.push([work], &mut columns);
    }

    /// Adds the components on which these outputs depend. Those of one kernel are searched together.
    fn add_columns(&mut self, system: &System, outputs: &[(Kernel, usize)], columns: &mut Vec<usize>) {
        let state = system.description.layout.integrated_range();
        for outputs in outputs.chunk_by(|a, b| a.0 == b.0) {
            let kernel = outputs[0].0;
            let dependence = self.kernels.entry(kernel).or_insert_with(|| system.dependence(kernel));
            let inputs = dependence.inputs_of(outputs.iter().map(|output| output.1));
            columns.extend(inputs.filter(|input| state.contains(input)).map(|input| input - state.start));
        }
    }

    fn push(&mut self, components: impl IntoIterator<Item = usize>, columns: &mut Vec<usize>) {
        columns.sort_unstable();
        columns.dedup();
        self.pattern.push(components, columns);
    }
}

fn islands(state: &State, rows: &[usize]) -> Vec<Island> {
    let (description, layout) = (state.description(), state.layout());
    let mut is_at_work = vec![false; description.rows.len()];
    rows.iter().for_each(|&row| is_at_work[row] = true);

    // The members of the sets are the rates, then the rows.
    let mut sets = DisjointSets((0..layout.rates + description.rows.len()).collect());
    let member = |row: usize| layout.rates + row;
    description.mass_entries.iter().for_each(|&(i, j)| sets.join(i, j));
    for &row in rows {
        description.rows[row].rates.iter().for_each(|&rate| sets.join(rate, member(row)));
    }
    for friction in description.frictions.iter().filter(|friction| is_at_work[friction.rows.start]) {
        // A friction's rows share one direction and one bound, which may be the force of its contact.
        let bound = match friction.bound {
            Bound::Coulomb { contact, .. } => description.contacts[contact].row,
            Bound::Given => friction.rows.start,
        };
        friction.rows.clone().for_each(|row| sets.join(member(row), member(bound)));
    }

    let mut islands = vec![Island::default(); sets.0.len()];
    for rate in 0..layout.rates {
        let island = &mut islands[sets.find(rate)];
        island.rates.push(rate);
        island.outputs.push((Kernel::Terms, layout.positions + rate));
    }
    let mut term = layout.integrated_range().len();
    for &(rate, _) in &description.mass_entries {
        islands[sets.find(rate)].outputs.push((Kernel::Terms, term));
        term += 1;
    }
    for friction in &description.frictions {
        let bounds = term..term + if friction.bound == Bound::Given { 2 } else { 0 };
        term = bounds.end;
        if is_at_work[friction.rows.start] {
            let island = &mut islands[sets.find(member(friction.rows.start))];
            island.reads_rates = true;
            island.outputs.extend(bounds.map(|term| (Kernel::Terms, term)));
        }
    }
    let mut outputs_of = Vec::new();
    for (block, rows) in state.system().description.blocks.iter().enumerate() {
        let mut end = 0;
        for row in rows.clone() {
            // Its value, offset, bias and gradient.
            let outputs = end..end + 3 + description.rows[row].rates.len();
            end = outputs.end;
            outputs_of.push(outputs.map(move |output| (Kernel::Rows(block), output)));
        }
    }
    for &row in rows {
        let island = &mut islands[sets.find(member(row))];
        island.outputs.extend(outputs_of.get(row).cloned().into_iter().flatten());
        for collider in state.point_of_row(row).into_iter().flat_map(|point| point.colliders) {
            let twist = description.collisions.colliders[collider].twist.into_iter().flatten();
            island.outputs.extend(twist.flat_map(|row| outputs_of[row].clone()));
            island.outputs.extend((0..POSE).map(|index| (Kernel::Poses, POSE * collider + index)));
        }
        island.reads_rates |= row >= layout.forces || state.topology().has_compliance();
    }
    islands.retain(|island| !island.rates.is_empty());
    islands
}

/// Union–find, with path halving. Each member holds its parent, and a set's root is its least member.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }
}
