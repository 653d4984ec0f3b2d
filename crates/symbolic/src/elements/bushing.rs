//! `bushings`: a load on each of six axes, from a curve and a damper.
#![allow(non_snake_case)]

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use dalembert_expr::{Expr, Map};
use dalembert_model::{self as model, Bushing, BushingAxis, BushingProperties, Channel, Coupling, Entry, Id};
use dalembert_system::{Beyond, Curve, Drawing, Interpolation, Requirement::Finite, Table};

use crate::dynamics::Mechanics;
use crate::primitives::{Columns, Scene};
use crate::scope::{Scope, Unit};
use crate::vector::Vec3;

const AXES: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];

/// Below this share of a curve's range, a coupled deflection counts as none, and the curve as its tangent at zero.
const NO_DEFLECTION: f64 = 1e-10;

pub(super) fn lower(scope: &mut Scope, mechanics: &mut Mechanics, columns: &mut Columns, scene: &mut Scene) {
    // Bushings that share a file share its tables.
    let mut first_tables: Map<*const BushingProperties, usize> = Map::default();
    for (id, bushing) in scope.model().bushings.iter() {
        scope.source().begin(bushing);
        let first_table = *first_tables
            .entry(Arc::as_ptr(&bushing.properties))
            .or_insert_with(|| add_file(scope.tables(), scene, &bushing.properties));
        apply(scope, mechanics, columns, scene, id, bushing, first_table);
        let [I, J] = bushing.frames.map(|frame| scope.frame_name(frame));
        let coupling = format!("{:?}", bushing.coupling).to_lowercase();
        let law = file_name(&bushing.properties).map_or("linear".to_owned(), |name| format!("{coupling}, from {name}"));
        scene.note(format!("bushing `{}`: {I} in {J}, {law}", bushing.name), None);
    }
}

/// The deflection and the velocity of I in J, on six axes.
fn measure(scope: &mut Scope, frames: [Id<model::Frame>; 2]) -> ([Expr; 6], [Expr; 6]) {
    let [I, J] = frames.map(|frame| scope.link(frame));
    let (tree, variables) = scope.kinematics();
    let R = tree.rotation(J, I);
    let angles = Vec3([(-R[1][2]).atan2(R[2][2]), R[0][2].atan2(R[2][2]), R[1][0].atan2(R[0][0])]);
    let six = |linear: Vec3, angular: Vec3| from_fn(|i| if i < 3 { linear[i] } else { angular[i - 3] });
    (six(tree.position(J, I), angles), six(tree.velocity(J, I, variables), tree.relative_spin(J, I, J)))
}

fn apply(
    scope: &mut Scope,
    mechanics: &mut Mechanics,
    columns: &mut Columns,
    scene: &mut Scene,
    id: Id<Bushing>,
    bushing: &Entry<Bushing>,
    first_table: usize,
) {
    let (mut deflection, velocity) = measure(scope, bushing.frames);
    deflection[5] = scope.twist(deflection[5], bushing.span);
    let u: [Expr; 6] = from_fn(|i| {
        let BushingAxis { displacement_scale, displacement_offset, .. } = &bushing.axes[i];
        scope.constant(displacement_scale, Finite, "displacement_scale") * deflection[i]
            - scope.value(displacement_offset)
    });
    let (mut curves, has_file) = (Vec::new(), file_name(&bushing.properties).is_some());
    let load: [Expr; 6] = from_fn(|i| {
        let axis = &bushing.axes[i];
        let (elastic, argument) = read_curve(scope, bushing, first_table + i, u[i], &u[coupled(bushing.coupling, i)]);
        if has_file {
            curves.push(Curve { axis: AXES[i].to_owned(), table: first_table + i, argument: scene.show(&[argument]) });
        }
        let w = scope.constant(&axis.velocity_scale, Finite, "velocity_scale") * velocity[i]
            - scope.value(&axis.velocity_offset);
        let elastic = scope.constant(&axis.stiffness_scale, Finite, "stiffness_scale") * elastic;
        let viscous = scope.constant(&axis.damping_scale, Finite, "damping_scale") * bushing.properties.damping[i] * w;
        -(scope.value(&axis.force_offset) + elastic + viscous)
    });
    // Acting on relative velocities, the load has its reaction on J at I's origin.
    (0..6).for_each(|i| mechanics.apply(velocity[i], load[i]));

    let acceleration = velocity.map(|speed| scope.variables().der(speed));
    let values = [deflection, velocity, load, acceleration].concat();
    for (index, (name, value)) in Bushing::CHANNELS.into_iter().zip(values).enumerate() {
        let unit = if index % 6 < 3 { Unit::METRE } else { Unit::RADIAN };
        let unit = [unit, unit.rate(), unit.force(), unit.rate().rate()][index / 6];
        columns.channel(scope, Channel::Bushing(id, index as u8), name, value, unit, bushing.span);
    }
    let drawing = Drawing::Bushing { name: bushing.name.clone(), frames: bushing.frames.map(Id::index), curves };
    scene.draw(drawing);
}

/// The axes that act together with this one, itself included.
fn coupled(coupling: Coupling, axis: usize) -> Range<usize> {
    let first = axis - axis % 3;
    match coupling {
        Coupling::Spherical => first..first + 3,
        Coupling::Cylindrical if axis % 3 < 2 => first..first + 2,
        _ => axis..axis + 1,
    }
}

/// The curve's share of the load, and where the curve is read. `group` holds the deflections that are coupled with `u`.
fn read_curve(scope: &mut Scope, bushing: &Entry<Bushing>, id: usize, u: Expr, group: &[Expr]) -> (Expr, Expr) {
    let moving = group.iter().filter(|&&part| !scope.real(part).is_zero()).count();
    if moving < 2 || scope.real(u).is_zero() {
        return (scope.nonsmooth(bushing.span).look_up(id, u, true), u);
    }
    let squared: Expr = group.iter().map(|part| part.square()).sum();
    let reach = Expr::select(u, squared.sqrt(), -squared.sqrt());
    let argument = Expr::select(-u.abs(), Expr::ZERO, reach);
    let table = &scope.tables()[id];
    let (at_zero, slope, (first, last)) = (table.value(0.0), table.evaluate(1, 0.0, 0.0), table.range());
    if table.is_one_piece() {
        return (at_zero + slope * u, argument);
    }
    // |u|/r·(G(±r) − G(0)) is u times the slope of the chord from 0 to ±r. Each side has its own frozen piece, so that
    // no guard jumps where u changes its sign; the load is continuous there.
    let size = Expr::select(-squared, Expr::ZERO, squared.sqrt());
    let pieces = [size, -size].map(|side| scope.nonsmooth(bushing.span).own_piece_of(id, side));
    let chord = (Expr::table(id, 0, reach, Expr::select(u, pieces[0], pieces[1])) - at_zero) / reach;
    let deflected = squared - (NO_DEFLECTION * (last - first)).powi(2);
    (at_zero + u * Expr::select(deflected, chord, Expr::from(slope)), argument)
}

/// None for a linear bushing, whose curves have a slope of 1, and whose scales are its stiffness and damping.
fn file_name(file: &BushingProperties) -> Option<String> {
    Some(file.path.file_name()?.display().to_string())
}

/// Makes a file's six tables, tells `check` its values, and gives the index of the first table.
fn add_file(tables: &mut Vec<Table>, scene: &mut Scene, file: &BushingProperties) -> usize {
    let first_table = tables.len();
    let mut lines = Vec::new();
    for (i, axis) in AXES.into_iter().enumerate() {
        let (length, stiffness, damping) =
            if i < 3 { ("m", "N/m", "N·s/m") } else { ("rad", "N·m/rad", "N·m·s/rad") };
        let table = Table::new(file.curves[i].clone(), Interpolation::Akima, Beyond::Linear);
        let [slope, first, last] = [table.evaluate(1, 0.0, 0.0), table.range().0, table.range().1].map(six_digits);
        let curve = match table.points() {
            [] => "no curve".to_owned(),
            _ => format!("stiffness {slope} {stiffness} at 0, data from {first} to {last} {length}"),
        };
        lines.push(format!("  {axis}: {curve}, damping {} {damping}", six_digits(file.damping[i])));
        tables.push(table);
    }
    if let Some(name) = file_name(file) {
        scene.note(format!("{name}, in SI units:"), None);
        lines.into_iter().for_each(|text| scene.note(text, None));
    }
    first_table
}

fn six_digits(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
