//! What a run starts from: tables, parameters, coordinates, states and settings.

use dalembert_expr::{Expr, Kind};
use dalembert_model::{self as model, Coordinate, Span, Turn};
use dalembert_system::{self as system, Requirement::*, Role, Severity, Slot, Table};

use crate::lowering::{Lowering, Unit};
use crate::variables::{parameter, position, rate, state, time};
use crate::vector::{Vec3, quaternion_product};

pub(super) fn tables(lowering: &mut Lowering) {
    for table in lowering.model.tables.entries() {
        lowering.description.tables.push(Table::new(table.points.clone(), table.interpolation, table.beyond));
    }
}

/// A table is made once, so every run checks that the parameters in its points still give those points.
fn hold_points(lowering: &mut Lowering) {
    for table in lowering.model.tables.entries() {
        lowering.begin(table);
        for axis in 0..2 {
            let size = table.points.iter().fold(0.0, |size, point| point[axis].abs().max(size));
            let size = if size > 0.0 { size } else { 1.0 };
            for (formulas, point) in table.formulas.iter().zip(&table.points) {
                let value = lowering.value(&formulas[axis]);
                if value.depends_on(Kind::Parameter) {
                    let change = (value - point[axis]) / size;
                    lowering.check(change, Unchanged, "point", formulas[axis].span, Severity::Error);
                }
            }
        }
    }
}

pub(super) fn lower(lowering: &mut Lowering) {
    let model = lowering.model;
    for (id, entry) in model.parameters.iter() {
        lowering.begin(entry);
        lowering.check(parameter(id.index()), Finite, "value", entry.value.span, Severity::Error);
        let place = lowering.place(entry.span);
        lowering.description.parameters.push(system::Parameter {
            name: entry.name.clone(),
            guessed: entry.guess,
            place,
        });
    }
    for entry in model.coordinates.entries() {
        lowering.begin(entry);
        let (initial, guessed, rate) = starting_values(lowering, entry);
        let mut slots = |values: Vec<Expr>| values.into_iter().map(|value| lowering.slot(value)).collect::<Vec<Slot>>();
        let (initial, rate, place) = (slots(initial), rate.map(slots), lowering.place(entry.span));
        lowering.description.coordinates.push(system::Coordinate {
            name: entry.name.clone(),
            initial,
            guessed,
            rate,
            place,
        });
    }
    for entry in model.states.entries() {
        lowering.begin(entry);
        let initial = lowering.constant(&entry.initial, Finite, "start");
        let (initial, held, place) = (lowering.slot(initial), entry.rate.is_none(), lowering.place(entry.span));
        lowering.description.states.push(system::State { name: entry.name.clone(), initial, held, acts: false, place });
    }
    hold_points(lowering);
    columns(lowering);
    settings(lowering);
}

/// The positions, whether they are a guess, and the rates if they are given.
fn starting_values(lowering: &mut Lowering, coordinate: &Coordinate) -> (Vec<Expr>, bool, Option<Vec<Expr>>) {
    match coordinate {
        Coordinate::Scalar { initial, guess, rate } => {
            let initial = lowering.constant(initial, Finite, "start");
            (vec![initial], *guess, rate.as_ref().map(|rate| vec![lowering.constant(rate, Finite, "starting rate")]))
        }
        Coordinate::Orientation { initial, guess, rate } => {
            let identity = [Expr::ONE, Expr::ZERO, Expr::ZERO, Expr::ZERO];
            let turned = |so_far, turn| quaternion_product(so_far, quaternion(lowering, turn).unwrap_or(identity));
            let initial = initial.iter().fold(identity, turned).to_vec();
            (
                initial,
                *guess,
                rate.as_ref().map(|rate| lowering.constant_vector(rate, Finite, "starting rate").0.to_vec()),
            )
        }
    }
}

fn quaternion(lowering: &mut Lowering, turn: &Turn) -> Option<[Expr; 4]> {
    let (axis, angle) = match turn {
        Turn::Axis(axis, angle) => (Vec3::unit(*axis as usize), angle),
        Turn::Direction { axis, angle } => {
            let direction = lowering.constant_vector(axis, Finite, "axis");
            lowering.check(direction.norm(), Positive, "length of the axis", axis[0].span, Severity::Error);
            (direction / direction.norm(), angle)
        }
        Turn::Orientation(_) => return None,
    };
    let half = 0.5 * lowering.constant(angle, Finite, "start");
    let Vec3([x, y, z]) = axis * half.sin();
    Some([half.cos(), x, y, z])
}

fn columns(lowering: &mut Lowering) {
    let model = lowering.model;
    lowering.column("t".to_owned(), Role::Time, time(), Unit::SECOND, Span::NONE);
    for (id, entry) in model.coordinates.iter() {
        let (indices, name, unit) = (lowering.variables.of(id), &entry.name, lowering.coordinate_unit(id.index()));
        if indices.is_orientation {
            for (part, value) in "wxyz".chars().zip(indices.quaternion()) {
                lowering.column(format!("{name}.q{part}"), Role::Position, value, Unit::UNKNOWN, entry.span);
            }
        } else {
            lowering.column(name.clone(), Role::Position, position(indices.position), unit, entry.span);
        }
    }
    for (id, entry) in model.coordinates.iter() {
        let (indices, name, unit) = (lowering.variables.of(id), &entry.name, lowering.coordinate_unit(id.index()));
        if indices.is_orientation {
            for (axis, value) in "xyz".chars().zip(indices.spin().0) {
                lowering.column(format!("{name}.w{axis}"), Role::Rate, value, Unit::RADIAN.rate(), entry.span);
            }
        } else {
            lowering.column(format!("der({name})"), Role::Rate, rate(indices.rate), unit.rate(), entry.span);
        }
    }
    for (id, entry) in model.states.iter() {
        lowering.column(entry.name.clone(), Role::State, state(id.index()), Unit::UNKNOWN, entry.span);
    }
    for (id, entry) in model.parameters.iter().filter(|(_, entry)| entry.guess) {
        lowering.column(entry.name.clone(), Role::Parameter, parameter(id.index()), Unit::UNKNOWN, entry.span);
    }
    // The energies are known last, but their columns come here.
    for channel in model::EnergyChannel::ALL {
        lowering.column(format!("energy.{}", channel.name()), Role::Energy, Expr::NAN, Unit::JOULE, Span::NONE);
    }
}

fn settings(lowering: &mut Lowering) {
    let simulation = &lowering.model.simulation;
    lowering.begin_section("simulation", Span::NONE);
    let mut setting = |expr: &Option<model::Expr>, what| {
        let expr = expr.as_ref()?;
        let value = lowering.constant(expr, Finite, what);
        Some((lowering.slot(value), lowering.place(expr.span)))
    };
    let settings = system::Settings {
        duration: setting(&simulation.duration, "duration"),
        sample: setting(&simulation.sample, "sample"),
        tolerance: setting(&simulation.tolerance, "tolerance"),
        max_step: setting(&simulation.max_step, "max_step"),
        method: simulation.method,
        start: simulation.start,
    };
    lowering.description.settings = settings;
}
