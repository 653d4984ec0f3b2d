//! Gathers what the elements have made into the kernels of [`Kernel`], and completes the description.

use dalembert_expr::{Expr, Kind, Map, Program, expand, inputs_of};
use dalembert_model::Span;
use dalembert_system::{Kernel, Layout, Lookup, Row, Start, Switch, VERSION};

use crate::dynamics::{Dynamics, Motion};
use crate::kinematics::WORLD;
use crate::lowering::{Choice, Frozen, Lowering, Rows};
use crate::variables::{acceleration, position, rate, state, time, work};
use crate::{Equations, Options};

type Outputs = Vec<(Kernel, Vec<Expr>)>;

/// The equations, and the program of each kernel in the order of the description.
pub(crate) fn build(
    lowering: &mut Lowering,
    dynamics: &Dynamics,
    options: Options,
) -> (Equations, Vec<(Kernel, Program)>) {
    lowering.begin_section("the equations of motion", Span::NONE);
    let structural = structural_choices(lowering, dynamics);
    let may_jump = lowering.rows.count() > 0 || structural.contains(&true);
    let starts_at_rest = lowering.description.settings.start == Start::Equilibrium;
    let motion = dynamics.motion(lowering, may_jump || starts_at_rest || options.mass_matrix);
    let momentum = if may_jump { dynamics.momentum(lowering) } else { Vec::new() };
    describe(lowering, &motion);
    mark_acting_states(lowering, &motion);

    let mut kernels = stepping_kernels(lowering, dynamics, &motion);
    kernels.push((Kernel::Momentum, momentum));
    // A switch in a frame is located even where no force follows from it, so that a jump in a position is noticed.
    let roots =
        kernels.iter().flat_map(|(_, outputs)| outputs).chain(&lowering.guards).copied().chain(lowering.tree.joints());
    let needed = lowering.frozen.needed_by(roots.map(|root| lowering.variables.real(root)).collect());
    let inputs = declare_inputs(lowering, &needed, &structural);
    kernels.push((Kernel::Guards, lowering.guards.clone()));
    kernels.extend(reporting_kernels(lowering));
    kernels.retain(|(_, outputs)| !outputs.is_empty());
    kernels.sort_by_key(|&(kernel, _)| kernel);

    let (mut programs, mut thawed) = (Vec::new(), Map::default());
    for (kernel, outputs) in &mut kernels {
        let unneeded = |index: usize| (!needed[index]).then(|| lowering.frozen.entries[index].guard);
        for output in outputs.iter_mut() {
            *output = expand(lowering.variables.real(*output), Kind::Switch, unneeded, &mut thawed);
        }
        programs.push((*kernel, lowering.programs.add(&inputs, outputs)));
    }
    programs.insert(0, (Kernel::Constants, constants(lowering)));
    programs.retain(|(_, program)| !program.outputs().is_empty());
    lowering.description.kernels =
        programs.iter().map(|(kernel, program)| (*kernel, program.outputs().len())).collect();
    (Equations::new(lowering, dynamics, motion, inputs, kernels), programs)
}

/// For each switch and lookup, whether the rates may have to jump when it changes.
fn structural_choices(lowering: &mut Lowering, dynamics: &Dynamics) -> Vec<bool> {
    let rows = lowering.rows.equations.iter().flat_map(crate::RowEquation::outputs);
    let used = lowering
        .frozen
        .needed_by(rows.chain(lowering.tree.joints()).chain([dynamics.kinetic, dynamics.potential]).collect());
    used.into_iter().zip(&lowering.frozen.entries).map(|(used, entry)| used && !entry.gentle).collect()
}

fn describe(lowering: &mut Lowering, motion: &Motion) {
    let (model, description) = (lowering.model, &mut lowering.description);
    description.version = VERSION;
    description.name.clone_from(&model.name);
    description.summary.clone_from(&model.description);
    description.warnings.splice(0..0, model.warnings.iter().cloned());
    description.fingerprints =
        model.fingerprints().into_iter().map(|(entry, hash)| (entry, format!("{hash:016x}"))).collect();
    description.mass_entries = motion.terms.iter().flat_map(|(mass, _)| mass.0.keys().copied()).collect();
    description.quadratic = motion.is_quadratic(&mut lowering.frozen);
    description.blocks = lowering.rows.blocks();
    let rates = |equation: &crate::RowEquation| equation.gradient.iter().map(|&(rate, _)| rate).collect();
    description.rows = lowering.rows.equations.iter().map(|equation| Row { rates: rates(equation) }).collect();
}

fn mark_acting_states(lowering: &mut Lowering, motion: &Motion) {
    if lowering.description.states.is_empty() {
        return;
    }
    let terms = motion.terms.iter().flat_map(|(mass, forces)| mass.0.values().chain(forces));
    let mut roots: Vec<Expr> =
        terms.chain(motion.accelerations.iter().flatten()).chain(&lowering.bounds).copied().collect();
    roots.extend(lowering.rows.equations.iter().map(|row| row.value));
    while !roots.is_empty() {
        let needed = lowering.frozen.needed_by(roots.clone());
        roots.extend(lowering.frozen.entries.iter().zip(needed).filter(|pair| pair.1).map(|pair| pair.0.guard));
        let mut found = inputs_of(&roots, Kind::State);
        found.retain(|&index| !std::mem::replace(&mut lowering.description.states[index].acts, true));
        roots = found.into_iter().map(|index| lowering.variables.state_rates[index]).collect();
    }
}

/// The kernels that a step needs, but for the guards. What they use stays frozen.
fn stepping_kernels(lowering: &Lowering, dynamics: &Dynamics, motion: &Motion) -> Outputs {
    let variables = &lowering.variables;
    let around = |middle: &[Expr]| {
        [&variables.position_rates[..variables.positions], middle, &variables.state_rates, &[dynamics.power]].concat()
    };
    let mut kernels = vec![(Kernel::Energy, vec![dynamics.kinetic, dynamics.potential, dynamics.hamiltonian])];
    kernels.extend(motion.accelerations.iter().map(|accelerations| (Kernel::Derivative, around(accelerations))));
    if let Some((mass, forces)) = &motion.terms {
        let rest = mass.0.values().chain(&lowering.bounds).copied();
        kernels.push((Kernel::Terms, around(forces).into_iter().chain(rest).collect()));
    }
    for (index, block) in lowering.description.blocks.iter().enumerate() {
        let rows = &lowering.rows.equations[block.clone()];
        kernels.push((Kernel::Rows(index), rows.iter().flat_map(crate::RowEquation::outputs).collect()));
    }
    kernels.push((Kernel::Remember, lowering.memory.iter().map(|value| value.next).collect()));
    kernels
}

fn reporting_kernels(lowering: &mut Lowering) -> Outputs {
    let mut scene = Vec::new();
    for &link in &lowering.links {
        scene.extend(
            lowering.tree.position(WORLD, link).0.into_iter().chain(lowering.tree.rotation(WORLD, link).entries()),
        );
    }
    scene.extend(&lowering.scene);
    let (memory, mut expanded) = (&lowering.memory, Map::default());
    let mut from_pose = |first| {
        let first = lowering.frozen.thaw(first);
        let first = expand(first, Kind::Memory, |index| Some(memory[index].first), &mut expanded);
        lowering.frozen.thaw(first)
    };
    let mut kernels = vec![
        (Kernel::FirstMemory, memory.iter().map(|value| from_pose(value.first)).collect()),
        (Kernel::Outputs, lowering.columns.clone()),
        (Kernel::Targets, lowering.targets.clone()),
        (Kernel::Scene, scene),
    ];
    kernels.extend(lowering.resets.iter().enumerate().map(|(index, values)| (Kernel::Reset(index), values.clone())));
    kernels
}

/// Describes the switches and lookups that are needed, and gives the expression of each input.
fn declare_inputs(lowering: &mut Lowering, needed: &[bool], structural: &[bool]) -> Vec<Expr> {
    let (mut signs, mut pieces) = (Vec::new(), Vec::new());
    for index in (0..needed.len()).filter(|&index| needed[index]) {
        let guard = lowering.guard(lowering.frozen.entries[index].guard);
        let entry = &lowering.frozen.entries[index];
        let (name, place, structural) = (entry.owner.clone(), lowering.place(entry.span), structural[index]);
        match entry.choice {
            Choice::Sign(kind) => {
                signs.push(Frozen::input(index));
                lowering.description.switches.push(Switch { name, guard, kind, structural, place });
            }
            Choice::Piece(table) => {
                pieces.push(Frozen::input(index));
                lowering.description.lookups.push(Lookup { table, guard, structural, name, place });
            }
        }
    }
    let (switches, memory, forces) = (signs.len(), lowering.memory.len(), lowering.rows.count());
    let layout = Layout { switches, pieces: pieces.len(), memory, forces, ..lowering.variables.layout() };
    lowering.description.layout = layout;
    let mut inputs = vec![time()];
    inputs.extend((0..layout.positions).map(position));
    inputs.extend((0..layout.rates).map(rate));
    inputs.extend((0..layout.states).map(state));
    inputs.push(work());
    inputs.extend(signs.into_iter().chain(pieces));
    inputs.extend((0..memory).map(|index| Expr::input(Kind::Memory, index)));
    inputs.extend((0..layout.rates).map(acceleration));
    inputs.extend((0..forces).map(Rows::force));
    inputs
}

/// The program that makes the constants. It must be the last, since every other adds to them.
fn constants(lowering: &Lowering) -> Program {
    let count = lowering.parameters.len();
    let inputs: Vec<Expr> = (0..2 * count).map(|_| Expr::fresh()).collect();
    let chosen: Vec<Expr> =
        (0..count).map(|i| Expr::select(inputs[count + i], inputs[i], lowering.parameters[i])).collect();
    let mut images = Map::default();
    let resolve = |&constant| expand(constant, Kind::Parameter, |index| Some(chosen[index]), &mut images);
    Program::standalone(&inputs, &lowering.programs.constants().iter().map(resolve).collect::<Vec<_>>())
}
