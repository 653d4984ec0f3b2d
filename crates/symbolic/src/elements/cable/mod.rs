//! `cables`: each run has one length and one tension.
//!
//! The length of a run is that of its straight parts and its wraps on idle pulleys, plus what drums and gripping pulleys
//! at its ends have taken up since the start.

mod angle;
mod drawing;
mod path;
mod station;
mod steady;
mod tangent;

use std::ops::Range;

use dalembert_expr::{Expr, Kind};
use dalembert_model::{Cable, CableChannel, Channel, Entry, Id};
use dalembert_system::{Contact, Gap, Requirement::*, Severity, SwitchKind};

use self::path::Path;
use crate::dynamics::{Action, Mechanics};
use crate::primitives::{Columns, Guards, Rows, Scene};
use crate::scope::{Quantity, Scope, Unit};
use crate::variables::multiplier;

/// A stretch of cable with one tension.
struct Run {
    /// Its straight parts; part i goes from station i to station i + 1.
    parts: Range<usize>,
    /// As in `events.csv`.
    name: String,
    /// What follows the names of its channels.
    suffix: String,
    free_length: Expr,
    /// What the station at its start has taken up.
    wound_before: Expr,
    elongation: Expr,
    /// The rate at which the stations' motion lengthens it; linear in the rates.
    speed: Expr,
    /// The rate of its rest length.
    paying_out: Expr,
}

pub(super) fn lower(
    scope: &mut Scope,
    mechanics: &mut Mechanics,
    rows: &mut Rows,
    guards: &mut Guards,
    columns: &mut Columns,
    scene: &mut Scene,
) {
    for (id, cable) in scope.model().cables.iter() {
        scope.source().begin(cable);
        let path = Path::new(scope, guards, cable);
        let stiffness = cable.stiffness.as_ref().map(|stiffness| scope.constant(stiffness, Positive, "stiffness"));
        let damping = scope.constant(&cable.damping, NotNegative, "damping");
        let restitution = scope.constant(&cable.restitution, Fraction, "restitution");
        for (index, parts) in path.runs().into_iter().enumerate() {
            let run = measure(scope, guards, cable, &path, index, parts);
            let tension = match stiffness {
                Some(stiffness) => elastic(scope, mechanics, cable, &run, stiffness, damping),
                None => inextensible(scope, rows, guards, cable, &run, restitution),
            };
            let values = [(tension, Unit::NEWTON), (run.elongation, Unit::METRE), (run.free_length, Unit::METRE)];
            let mut length_column = 0;
            for (&channel, (value, unit)) in CableChannel::ALL.iter().zip(values) {
                let name = format!("{}{}", channel.name(), run.suffix);
                length_column =
                    columns.channel(scope, Channel::Cable(id, index as u32, channel), &name, value, unit, cable.span);
            }
            let turns = idle_pulleys(scope, guards, columns, id, &path, &run);
            drawing::draw(scope, scene, &path, &run, &turns);
            drawing::note(scope, mechanics, scene, &path, &run, length_column);
        }
    }
}

fn measure(
    scope: &mut Scope,
    guards: &mut Guards,
    cable: &Entry<Cable>,
    path: &Path,
    index: usize,
    parts: Range<usize>,
) -> Run {
    let free_length = path.free_length(parts.clone());
    let rest = match &cable.lengths {
        None => scope.at_start(free_length),
        Some(lengths) => {
            let rest = scope.continuous_value(&lengths[index], Quantity::Level);
            scope.check(rest, NotNegative, "length", lengths[index].span, Severity::Error);
            rest
        }
    };
    let wound_before = path.wound_before(scope, guards, parts.start);
    let taken_up = wound_before + path.wound_after(scope, guards, parts.end - 1);
    let suffix = if cable.runs() > 1 { (index + 1).to_string() } else { String::new() };
    let name = if suffix.is_empty() { cable.name.clone() } else { format!("{}.{suffix}", cable.name) };
    let elongation = scope.real(free_length + taken_up - rest);
    let (speed, paying_out) = (path.speed(scope, parts.clone()), scope.variables().der(rest));
    Run { parts, name, suffix, free_length, wound_before, elongation, speed, paying_out }
}

/// Applies max(0, k·e + c·ė) while e is positive, and gives that tension.
fn elastic(
    scope: &mut Scope,
    mechanics: &mut Mechanics,
    cable: &Entry<Cable>,
    run: &Run,
    stiffness: Expr,
    damping: Expr,
) -> Expr {
    let taut = scope.nonsmooth(cable.span).named(&run.name).own_sign_of(run.elongation, SwitchKind::Cable);
    let while_taut = |value| Expr::select(taut, value, Expr::ZERO);
    let spring = stiffness * run.elongation;
    let mut tension = spring;
    if !damping.is_zero() {
        // While the run is slack this guard is held positive, so that it does not stop the integrator for nothing.
        let pull = spring + damping * (run.speed - run.paying_out);
        let pulls = scope.nonsmooth(cable.span).own_sign_of(Expr::select(taut, pull, Expr::ONE), SwitchKind::Quiet);
        tension = Expr::select(pulls, pull, Expr::ZERO);
    }
    let speed = run.speed;
    mechanics.store_at_rate(while_taut(spring * (scope.variables().standing(speed) - run.paying_out)));
    mechanics.store(while_taut(0.5 * stiffness * run.elongation.square()));
    mechanics.act(Action { speed, elastic: while_taut(-spring), applied: while_taut(spring - tension) });
    while_taut(tension)
}

/// Adds a one-sided row, and gives its force.
fn inextensible(
    scope: &mut Scope,
    rows: &mut Rows,
    guards: &mut Guards,
    cable: &Entry<Cable>,
    run: &Run,
    restitution: Expr,
) -> Expr {
    let offset = run.paying_out - scope.variables().standing(run.speed);
    let row = rows.row(scope.variables(), -run.elongation, run.paying_out - run.speed, offset);
    rows.close_full_block();
    if run.paying_out.depends_on(Kind::Rate) {
        let message =
            format!("the length of `{}` follows a state whose rate depends on the rates of coordinates", cable.name);
        let remedy = "give the cable a `stiffness`, or wind it on a `winch` that has a coordinate";
        scope.source().refuse(cable.span, message, remedy);
    }
    let (gap, restitution) = (Gap::Guard(guards.add(-run.elongation)), scope.slot(restitution));
    let contact = Contact {
        name: run.name.clone(),
        row,
        gap,
        restitution,
        cable: true,
        law: Default::default(),
        place: scope.model().place(cable.span),
    };
    rows.add_contact(contact);
    multiplier(row)
}

/// For each idle pulley of the run, its station and how far the cable has turned it in its frame since the start.
fn idle_pulleys(
    scope: &mut Scope,
    guards: &mut Guards,
    columns: &mut Columns,
    id: Id<Cable>,
    path: &Path,
    run: &Run,
) -> Vec<(usize, Expr)> {
    let mut turns = Vec::new();
    let mut free = Expr::ZERO;
    for index in run.parts.start + 1..run.parts.end {
        free += path.wraps_within(index - 1, &run.parts) + path.parts[index - 1].length;
        let station = &path.stations[index];
        let Some(radius) = station.signed_radius() else { continue };
        // The unstretched cable between the run's start and the pulley; the elongation is spread evenly.
        let before = run.wound_before + free - run.elongation * free / run.free_length;
        let turn = path.arrival_angle(scope, guards, index) - before / radius;
        let turn = turn - scope.at_start(turn);
        let name = format!("{}.angle", scope.local_name(station.frame));
        let channel = Channel::PulleyAngle(id, index as u32);
        // A cable may pass one frame twice, over two grooves; the column is then the first's.
        if turns.iter().any(|&(earlier, _): &(usize, Expr)| path.stations[earlier].frame == station.frame) {
            scope.names().define_channel(channel, turn, Unit::RADIAN);
        } else {
            columns.channel(scope, channel, &name, turn, Unit::RADIAN, station.span);
        }
        turns.push((index, turn));
    }
    turns
}
