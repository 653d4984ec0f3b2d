//! `cables`: each run has one length and one tension.
//!
//! The length of a run is that of its straight parts and its wraps on idle pulleys, plus what drums and gripping pulleys
//! at its ends have taken up since the start.

mod angle;
mod drawing;
mod path;
mod station;
mod tangent;

use std::ops::Range;

use dalembert_expr::{Expr, Kind};
use dalembert_model::{Cable, CableChannel, Channel, Entry, Id};
use dalembert_system::{Contact, Diagnostic, Gap, Requirement::*, Severity, SwitchKind};

use self::path::Path;
use crate::dynamics::Action;
use crate::lowering::{Lowering, Rows, Unit};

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

pub(super) fn lower(lowering: &mut Lowering) {
    for (id, cable) in lowering.model.cables.iter() {
        lowering.begin(cable);
        let path = Path::new(lowering, cable);
        let stiffness = cable.stiffness.as_ref().map(|stiffness| lowering.constant(stiffness, Positive, "stiffness"));
        let damping = lowering.constant(&cable.damping, NotNegative, "damping");
        let restitution = lowering.constant(&cable.restitution, Fraction, "restitution");
        for (index, parts) in path.runs().into_iter().enumerate() {
            let run = measure(lowering, cable, &path, index, parts);
            let tension = match stiffness {
                Some(stiffness) => elastic(lowering, cable, &run, stiffness, damping),
                None => inextensible(lowering, cable, &run, restitution),
            };
            let values = [(tension, Unit::NEWTON), (run.elongation, Unit::METRE), (run.free_length, Unit::METRE)];
            let mut length_column = 0;
            for (&channel, (value, unit)) in CableChannel::ALL.iter().zip(values) {
                let name = format!("{}{}", channel.name(), run.suffix);
                length_column =
                    lowering.channel(Channel::Cable(id, index as u32, channel), &name, value, unit, cable.span);
            }
            let turns = idle_pulleys(lowering, id, &path, &run);
            drawing::draw(lowering, &path, &run, &turns);
            drawing::note(lowering, &path, &run, length_column);
        }
    }
}

fn measure(lowering: &mut Lowering, cable: &Entry<Cable>, path: &Path, index: usize, parts: Range<usize>) -> Run {
    let free_length = path.free_length(parts.clone());
    let rest = match &cable.lengths {
        None => lowering.at_start(free_length),
        Some(lengths) => {
            let rest = lowering.value(&lengths[index]);
            lowering.check(rest, NotNegative, "length", lengths[index].span, Severity::Error);
            rest
        }
    };
    let wound_before = path.wound_before(lowering, parts.start);
    let taken_up = wound_before + path.wound_after(lowering, parts.end - 1);
    let suffix = if cable.runs() > 1 { (index + 1).to_string() } else { String::new() };
    let name = if suffix.is_empty() { cable.name.clone() } else { format!("{}.{suffix}", cable.name) };
    let elongation = lowering.variables.real(free_length + taken_up - rest);
    let (speed, paying_out) = (path.speed(lowering, parts.clone()), lowering.variables.der(rest));
    Run { parts, name, suffix, free_length, wound_before, elongation, speed, paying_out }
}

/// Applies max(0, k·e + c·ė) while e is positive, and gives that tension.
fn elastic(lowering: &mut Lowering, cable: &Entry<Cable>, run: &Run, stiffness: Expr, damping: Expr) -> Expr {
    let switches = lowering.frozen.entries.len();
    let taut = lowering.own_sign_of(run.elongation, SwitchKind::Cable, cable.span);
    if let Some(switch) = lowering.frozen.entries.get_mut(switches) {
        switch.owner.clone_from(&run.name);
    }
    let while_taut = |value| Expr::select(taut, value, Expr::ZERO);
    let spring = stiffness * run.elongation;
    let mut tension = spring;
    if !damping.is_zero() {
        // While the run is slack this guard is held positive, so that it does not stop the integrator for nothing.
        let pull = spring + damping * (run.speed - run.paying_out);
        let pulls = lowering.own_sign_of(Expr::select(taut, pull, Expr::ONE), SwitchKind::Quiet, cable.span);
        tension = Expr::select(pulls, pull, Expr::ZERO);
    }
    let speed = run.speed;
    lowering.mechanics.storing += while_taut(spring * (lowering.variables.standing(speed) - run.paying_out));
    lowering.mechanics.stored += while_taut(0.5 * stiffness * run.elongation.square());
    lowering.mechanics.actions.push(Action {
        speed,
        elastic: while_taut(-spring),
        applied: while_taut(spring - tension),
    });
    while_taut(tension)
}

/// Adds a one-sided row, and gives its force.
fn inextensible(lowering: &mut Lowering, cable: &Entry<Cable>, run: &Run, restitution: Expr) -> Expr {
    let offset = run.paying_out - lowering.variables.standing(run.speed);
    let row = lowering.row(-run.elongation, run.paying_out - run.speed, offset);
    lowering.rows.close_full_block();
    if run.paying_out.depends_on(Kind::Rate) {
        let message =
            format!("the length of `{}` follows a state whose rate depends on the rates of coordinates", cable.name);
        let remedy = "give the cable a `stiffness`, or wind it on a `winch` that has a coordinate";
        lowering.refuse(cable.span, Diagnostic::error(message).remedy(remedy));
    }
    let (gap, restitution) = (Gap::Guard(lowering.guard(-run.elongation)), lowering.slot(restitution));
    let contact =
        Contact { name: run.name.clone(), row, gap, restitution, cable: true, place: lowering.place(cable.span) };
    lowering.description.contacts.push(contact);
    Rows::force(row)
}

/// For each idle pulley of the run, its station and how far the cable has turned it in its frame since the start.
fn idle_pulleys(lowering: &mut Lowering, id: Id<Cable>, path: &Path, run: &Run) -> Vec<(usize, Expr)> {
    let mut turns = Vec::new();
    let mut free = Expr::ZERO;
    for index in run.parts.start + 1..run.parts.end {
        free += path.wraps_within(index - 1, &run.parts) + path.parts[index - 1].length;
        let station = &path.stations[index];
        let Some(radius) = station.signed_radius() else { continue };
        // The unstretched cable between the run's start and the pulley; the elongation is spread evenly.
        let before = run.wound_before + free - run.elongation * free / run.free_length;
        let turn = path.arrival_angle(lowering, index) - before / radius;
        let turn = turn - lowering.at_start(turn);
        let name = format!("{}.angle", station.name);
        let channel = Channel::PulleyAngle(id, index as u32);
        // A cable may pass one frame twice, over two grooves; the column is then the first's.
        if turns.iter().any(|&(earlier, _): &(usize, Expr)| path.stations[earlier].frame == station.frame) {
            lowering.channels.insert(channel, (turn, Unit::RADIAN));
        } else {
            lowering.channel(channel, &name, turn, Unit::RADIAN, station.span);
        }
        turns.push((index, turn));
    }
    turns
}
