//! What a run starts from: parameters, coordinates, states and settings.

use dalembert_expr::{Expr, Kind, Set};
use dalembert_model::{self as model, Coordinate, Span, Turn};
use dalembert_system::{self as system, Description, Requirement::*, Role, Severity, Slot};

use crate::primitives::Columns;
use crate::scope::{Scope, Unit};
use crate::variables::{parameter, position, rate, state, time};
use crate::vector::{Vec3, quaternion_product};

const NO_TURN: [Expr; 4] = [Expr::ONE, Expr::ZERO, Expr::ZERO, Expr::ZERO];

/// A table is made once, so every run checks that the parameters in its points still give those points. Those
/// of a free table need only stay in their order.
fn hold_points(scope: &mut Scope) {
    for table in scope.model().tables.entries() {
        scope.source().begin(table);
        if table.is_free {
            for pair in table.formulas.windows(2) {
                let step = scope.value(&pair[1][0]) - scope.value(&pair[0][0]);
                scope.check(step, Positive, "step in x between two points", pair[1][0].span, Severity::Error);
            }
            continue;
        }
        for axis in 0..2 {
            let size = table.points.iter().fold(0.0, |size, point| point[axis].abs().max(size));
            let size = if size > 0.0 { size } else { 1.0 };
            for (formulas, point) in table.formulas.iter().zip(&table.points) {
                let value = scope.value(&formulas[axis]);
                if value.depends_on(Kind::Parameter) {
                    let change = (value - point[axis]) / size;
                    scope.check(change, Unchanged, "point", formulas[axis].span, Severity::Error);
                }
            }
        }
    }
}

/// `diff` sees a parameter only where the equations still name it.
pub(super) fn refuse_derivatives_by_built_in(scope: &mut Scope) {
    for (index, span) in scope.constants().derivatives_by_built_in() {
        let name = &scope.model().parameters.entries()[index].name;
        let message = format!("`diff` cannot vary `{name}`, since a table or the range of a repetition depends on it");
        scope.source().refuse(span, message, "give the table or the range a parameter of its own");
    }
}

/// Gives a description that has only the start.
pub(super) fn lower(scope: &mut Scope, columns: &mut Columns) -> Description {
    let (model, mut description) = (scope.model(), Description::default());
    for (id, entry) in model.parameters.iter() {
        scope.source().begin(entry);
        scope.check(parameter(id.index()), Finite, "value", entry.value.span, Severity::Error);
        let place = scope.model().place(entry.span);
        if let Some(value) = entry.built_in {
            let subject = || (format!("the value {value} of `{}`", entry.name), place.clone());
            scope.constants().check(parameter(id.index()) - value, BuiltIn, Severity::Error, subject);
        }
        let (name, built_in) = (entry.name.clone(), entry.built_in.is_some());
        description.parameters.push(system::Parameter { name, guessed: entry.guess, built_in, place });
    }
    let of_joints: Set<_> = model.joints.entries().iter().flat_map(|joint| &joint.coordinates).collect();
    let mut design_pose = Vec::new();
    for (id, entry) in model.coordinates.iter() {
        scope.source().begin(entry);
        let ((initial, guessed, rate), of_joint) = (starting_values(scope, entry), of_joints.contains(&id));
        design_pose.extend(match initial.len() {
            _ if !of_joint => &initial[..],
            1 => &[Expr::ZERO],
            _ => &NO_TURN,
        });
        let mut slots = |values: Vec<Expr>| values.into_iter().map(|value| scope.slot(value)).collect::<Vec<Slot>>();
        let (initial, rate, place) = (slots(initial), rate.map(slots), scope.model().place(entry.span));
        let name = entry.name.clone();
        description.coordinates.push(system::Coordinate { name, initial, guessed, rate, of_joint, place });
    }
    scope.names().define_design_pose(design_pose);
    for entry in model.states.entries() {
        scope.source().begin(entry);
        let initial = scope.constant(&entry.initial, Finite, "start");
        let (initial, held, place) = (scope.slot(initial), entry.rate.is_none(), scope.model().place(entry.span));
        description.states.push(system::State { name: entry.name.clone(), initial, held, acts: false, place });
    }
    hold_points(scope);
    first_columns(scope, columns);
    Description { settings: settings(scope), ..description }
}

/// The positions, whether they are a guess, and the rates if they are given.
fn starting_values(scope: &mut Scope, coordinate: &Coordinate) -> (Vec<Expr>, bool, Option<Vec<Expr>>) {
    match coordinate {
        Coordinate::Scalar { initial, guess, rate } => {
            let initial = scope.constant(initial, Finite, "start");
            (vec![initial], *guess, rate.as_ref().map(|rate| vec![scope.constant(rate, Finite, "starting rate")]))
        }
        Coordinate::Orientation { initial, guess, rate } => {
            let turned = |so_far, turn| quaternion_product(so_far, quaternion(scope, turn).unwrap_or(NO_TURN));
            let initial = initial.iter().fold(NO_TURN, turned).to_vec();
            (initial, *guess, rate.as_ref().map(|rate| scope.constant_vector(rate, Finite, "starting rate").0.to_vec()))
        }
    }
}

fn quaternion(scope: &mut Scope, turn: &Turn) -> Option<[Expr; 4]> {
    let (axis, angle) = match turn {
        Turn::Axis(axis, angle) => (Vec3::unit(*axis as usize), angle),
        Turn::Direction { axis, angle } => {
            let direction = scope.constant_vector(axis, Finite, "axis");
            scope.check(direction.norm(), Positive, "length of the axis", axis[0].span, Severity::Error);
            (direction / direction.norm(), angle)
        }
        Turn::Orientation(_) | Turn::Inverse(_) => return None,
    };
    let half = 0.5 * scope.constant(angle, Finite, "start");
    let Vec3([x, y, z]) = axis * half.sin();
    Some([half.cos(), x, y, z])
}

fn first_columns(scope: &mut Scope, columns: &mut Columns) {
    let model = scope.model();
    columns.add(scope, "t".to_owned(), Role::Time, time(), Unit::SECOND, Span::NONE);
    for (id, entry) in model.coordinates.iter() {
        let (indices, name, unit) = (scope.variables().of(id), &entry.name, scope.names().coordinate_unit(id.index()));
        if indices.is_orientation {
            for (part, value) in "wxyz".chars().zip(indices.quaternion()) {
                columns.add(scope, format!("{name}.q{part}"), Role::Position, value, Unit::UNKNOWN, entry.span);
            }
        } else {
            columns.add(scope, name.clone(), Role::Position, position(indices.position), unit, entry.span);
        }
    }
    for (id, entry) in model.coordinates.iter() {
        let (indices, name, unit) = (scope.variables().of(id), &entry.name, scope.names().coordinate_unit(id.index()));
        if indices.is_orientation {
            for (axis, value) in "xyz".chars().zip(indices.spin().0) {
                columns.add(scope, format!("{name}.w{axis}"), Role::Rate, value, Unit::RADIAN.rate(), entry.span);
            }
        } else {
            columns.add(scope, format!("der({name})"), Role::Rate, rate(indices.rate), unit.rate(), entry.span);
        }
    }
    for (id, entry) in model.states.iter() {
        columns.add(scope, entry.name.clone(), Role::State, state(id.index()), Unit::UNKNOWN, entry.span);
    }
    for (id, entry) in model.parameters.iter().filter(|(_, entry)| entry.guess) {
        columns.add(scope, entry.name.clone(), Role::Parameter, parameter(id.index()), Unit::UNKNOWN, entry.span);
    }
    // The energies are known last, but their columns come here.
    for channel in model::EnergyChannel::ALL {
        columns.add(scope, format!("energy.{}", channel.name()), Role::Energy, Expr::NAN, Unit::JOULE, Span::NONE);
    }
}

fn settings(scope: &mut Scope) -> system::Settings {
    let simulation = &scope.model().simulation;
    scope.source().begin_section("simulation", Span::NONE);
    let mut setting = |expr: &Option<model::Expr>, what| {
        let expr = expr.as_ref()?;
        let value = scope.constant(expr, Finite, what);
        Some((scope.slot(value), scope.model().place(expr.span)))
    };
    system::Settings {
        duration: setting(&simulation.duration, "duration"),
        sample: setting(&simulation.sample, "sample"),
        tolerance: setting(&simulation.tolerance, "tolerance"),
        max_step: setting(&simulation.max_step, "max_step"),
        step: setting(&simulation.step, "step"),
        method: simulation.method,
        start: simulation.start,
    }
}
