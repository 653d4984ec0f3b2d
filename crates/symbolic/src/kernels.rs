//! Gathers what the elements have made into the kernels of [`Kernel`], and completes the description.

use dalembert_expr::{Expr, Kind, Map, Program, expand, inputs_of};
use dalembert_model::{Model, Span};
use dalembert_system::{Description, Diagnostic, Kernel, Layout, Lookup, Start, State, Switch, VERSION};

use crate::dynamics::{Dynamics, Motion};
use crate::elements::Lowered;
use crate::equations::Equations;
use crate::primitives::{Guards, RowEquation, Rows};
use crate::scope::{Choice, Frozen, Scope};
use crate::variables::{acceleration, multiplier, pair_channel, position, rate, state, time, work};

type Outputs = Vec<(Kernel, Vec<Expr>)>;

pub(crate) struct Built {
    pub(crate) description: Description,
    /// In the order of the description.
    pub(crate) programs: Vec<(Kernel, Program)>,
    pub(crate) equations: Equations,
}

/// With `wants_mass`, there is a [`Kernel::Terms`] even if a run needs none.
pub(crate) fn build(scope: &mut Scope, lowered: Lowered, wants_mass: bool) -> Result<Built, Vec<Diagnostic>> {
    let Lowered { mut description, dynamics, rows, mut guards, columns, scene, contacts, targets, resets } = lowered;
    (description.collisions, description.supports) = (contacts.collisions, contacts.supports);
    let model = scope.model();
    scope.source().begin_section("the equations of motion", Span::NONE);
    let structural = structural_choices(scope, &rows, &dynamics);
    let may_jump = rows.count() > 0 || !description.collisions.is_empty() || structural.contains(&true);
    let needs_terms = may_jump || description.settings.start == Start::Equilibrium || wants_mass;
    let (tree, variables) = scope.kinematics();
    let motion = dynamics.motion(model, tree, variables, needs_terms)?;
    let momentum = if may_jump { dynamics.momentum(variables) } else { Vec::new() };
    identify(model, &mut description);
    describe_mass(scope.frozen(), &motion, &mut description);
    let gates = contacts.gates.iter().map(|&(_, guard)| guards.values()[guard]).collect();
    mark_acting_states(scope, &motion, &rows, gates, &mut description.states);

    let mut kernels = stepping_kernels(scope, &dynamics, contacts.energy, &motion, &rows);
    kernels.push((Kernel::Momentum, momentum));
    kernels.push((Kernel::Poses, contacts.poses));
    let needed = needed_choices(scope, &kernels, &guards);
    let branches = describe_choices(scope, &needed, &structural, &mut guards, &mut description);
    let channels = description.collisions.channels.len() + usize::from(!contacts.energy.is_zero());
    let inputs = declare_inputs(scope, branches, [channels, rows.count()], &mut description);
    kernels.push((Kernel::Guards, guards.finish(&mut description)));
    kernels.push((Kernel::Scene, scene.finish(scope, &mut description)));
    kernels.push((Kernel::FirstMemory, first_memory(scope)));
    kernels.push((Kernel::Outputs, columns.finish(&mut description)));
    kernels.push((Kernel::Targets, targets));
    kernels.extend(resets.into_iter().enumerate().map(|(index, values)| (Kernel::Reset(index), values)));
    kernels.extend(contacts.profiles.into_iter().enumerate().map(|(index, values)| (Kernel::Profile(index), values)));
    kernels.retain(|(_, outputs)| !outputs.is_empty());
    kernels.sort_by_key(|&(kernel, _)| kernel);

    let programs = schedule(scope, &mut kernels, &inputs, &needed);
    description.kernels = programs.iter().map(|(kernel, program)| (*kernel, program.outputs().len())).collect();
    description.warnings = scope.source().warnings().to_vec();
    description.checks = scope.constants().take_checks();
    description.tables = std::mem::take(scope.tables());
    let equations = Equations::new(scope, &dynamics, motion, rows.finish(&mut description), inputs, kernels);
    Ok(Built { description, programs, equations })
}

/// For each switch and lookup, whether the rates may have to jump when it changes.
fn structural_choices(scope: &mut Scope, rows: &Rows, dynamics: &Dynamics) -> Vec<bool> {
    let rows = rows.equations().iter().flat_map(RowEquation::outputs);
    let roots = rows.chain(scope.tree().joints()).chain([dynamics.kinetic, dynamics.potential]).collect();
    let frozen = scope.frozen();
    frozen.needed_by(roots).into_iter().zip(frozen.entries()).map(|(used, entry)| used && !entry.gentle).collect()
}

fn identify(model: &Model, description: &mut Description) {
    description.version = VERSION;
    description.name.clone_from(&model.name);
    description.summary.clone_from(&model.description);
    description.fingerprints =
        model.fingerprints().into_iter().map(|(entry, hash)| (entry, format!("{hash:016x}"))).collect();
}

fn describe_mass(frozen: &mut Frozen, motion: &Motion, description: &mut Description) {
    let entries = || motion.terms.iter().flat_map(|(mass, _)| &mass.0);
    description.mass_entries = entries().map(|(&place, _)| place).collect();
    // M may depend on the rates through a switch or a table.
    description.quadratic = entries().all(|(_, &entry)| !frozen.thaw(entry).depends_on(Kind::Rate));
}

fn mark_acting_states(scope: &mut Scope, motion: &Motion, rows: &Rows, gates: Vec<Expr>, states: &mut [State]) {
    if states.is_empty() {
        return;
    }
    let terms = motion.terms.iter().flat_map(|(mass, forces)| mass.0.values().chain(forces));
    let mut roots: Vec<Expr> =
        terms.chain(motion.accelerations.iter().flatten()).chain(rows.bounds()).copied().collect();
    roots.extend(rows.equations().iter().map(|row| row.value).chain(gates));
    while !roots.is_empty() {
        let frozen = scope.frozen();
        let needed = frozen.needed_by(roots.clone());
        roots.extend(frozen.entries().iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0.guard));
        let mut found = inputs_of(&roots, Kind::State);
        found.retain(|&index| !std::mem::replace(&mut states[index].acts, true));
        roots = found.into_iter().map(|index| scope.variables().state_rates[index]).collect();
    }
}

/// The kernels that a step needs, but for the guards. What they use stays frozen.
fn stepping_kernels(
    scope: &mut Scope,
    dynamics: &Dynamics,
    in_contacts: Expr,
    motion: &Motion,
    rows: &Rows,
) -> Outputs {
    let variables = scope.variables();
    let around = |middle: &[Expr]| {
        [&variables.position_rates[..variables.positions], middle, &variables.state_rates, &[dynamics.power]].concat()
    };
    let energies = vec![dynamics.kinetic, dynamics.potential + in_contacts, dynamics.hamiltonian + in_contacts];
    let mut kernels = vec![(Kernel::Energy, energies)];
    kernels.extend(motion.accelerations.iter().map(|accelerations| (Kernel::Derivative, around(accelerations))));
    if let Some((mass, forces)) = &motion.terms {
        let rest = mass.0.values().chain(rows.bounds()).copied();
        kernels.push((Kernel::Terms, around(forces).into_iter().chain(rest).collect()));
    }
    for (index, block) in rows.blocks().enumerate() {
        kernels.push((Kernel::Rows(index), rows.equations()[block].iter().flat_map(RowEquation::outputs).collect()));
    }
    let memory = scope.memory();
    kernels.push((Kernel::Remember, memory.order().into_iter().map(|index| memory.entries()[index].next).collect()));
    kernels
}

/// For each switch and lookup, whether it is frozen during a step.
fn needed_choices(scope: &mut Scope, stepping: &Outputs, guards: &Guards) -> Vec<bool> {
    let (tree, variables) = scope.kinematics();
    // A switch in a frame is located even where no force follows from it, so that a jump in a position is noticed.
    let roots = stepping.iter().flat_map(|(_, outputs)| outputs).chain(guards.values()).copied().chain(tree.joints());
    let roots = roots.map(|root| variables.real(root)).collect();
    scope.frozen().needed_by(roots)
}

/// Describes the switches and lookups that are needed, and gives their inputs in the order of the layout.
fn describe_choices(
    scope: &mut Scope,
    needed: &[bool],
    structural: &[bool],
    guards: &mut Guards,
    description: &mut Description,
) -> Vec<Expr> {
    let (model, mut signs, mut pieces) = (scope.model(), Vec::new(), Vec::new());
    for (index, entry) in scope.frozen().entries().iter().enumerate().filter(|&(index, _)| needed[index]) {
        let guard = guards.add(entry.guard);
        let (name, place, structural) = (entry.owner.clone(), model.place(entry.span), structural[index]);
        match entry.choice {
            Choice::Sign(kind) => {
                signs.push(Frozen::input(index));
                description.switches.push(Switch { name, guard, kind, structural, place });
            }
            Choice::Piece(table) => {
                pieces.push(Frozen::input(index));
                description.lookups.push(Lookup { table, guard, structural, name, place });
            }
        }
    }
    [signs, pieces].concat()
}

/// Sets the layout, and gives the expression of each input.
fn declare_inputs(
    scope: &mut Scope,
    branches: Vec<Expr>,
    [channels, forces]: [usize; 2],
    description: &mut Description,
) -> Vec<Expr> {
    let (switches, pieces) = (description.switches.len(), description.lookups.len());
    let memory = scope.memory().entries().len();
    let layout = Layout { switches, pieces, memory, channels, forces, ..scope.variables().layout() };
    (description.layout, description.optional_memory) = (layout, scope.memory().optional_count());
    let mut inputs = vec![time()];
    inputs.extend((0..layout.positions).map(position));
    inputs.extend((0..layout.rates).map(rate));
    inputs.extend((0..layout.states).map(state));
    inputs.push(work());
    inputs.extend(branches);
    inputs.extend(scope.memory().order().into_iter().map(|index| Expr::input(Kind::Memory, index)));
    inputs.extend((0..channels).map(pair_channel));
    inputs.extend((0..layout.rates).map(acceleration));
    inputs.extend((0..forces).map(multiplier));
    inputs
}

/// The memory at the start, from the pose alone.
fn first_memory(scope: &mut Scope) -> Vec<Expr> {
    let (memory, mut expanded) = (scope.memory().entries().to_vec(), Map::default());
    let (order, frozen) = (scope.memory().order(), scope.frozen());
    let mut from_pose = |first| {
        let first = frozen.thaw(first);
        let first = expand(first, Kind::Memory, |index| Some(memory[index].first), &mut expanded);
        frozen.thaw(first)
    };
    order.into_iter().map(|index| from_pose(memory[index].first)).collect()
}

/// The program of each kernel, whose outputs lose their virtual coordinates and the choices that are not `needed`.
fn schedule(scope: &mut Scope, kernels: &mut Outputs, inputs: &[Expr], needed: &[bool]) -> Vec<(Kernel, Program)> {
    let entries = scope.frozen().entries().iter().zip(needed);
    let unneeded: Vec<Option<Expr>> = entries.map(|(entry, &needed)| (!needed).then_some(entry.guard)).collect();
    let (mut programs, mut thawed) = (Vec::new(), Map::default());
    scope.constants().programs().set_inputs(inputs);
    for (kernel, outputs) in kernels {
        for output in outputs.iter_mut() {
            *output = expand(scope.real(*output), Kind::Switch, |index| unneeded[index], &mut thawed);
        }
        programs.push((*kernel, scope.constants().programs().add(outputs)));
    }
    programs.insert(0, (Kernel::Constants, scope.constants().own_program()));
    programs.retain(|(_, program)| !program.outputs().is_empty());
    programs
}
