//! How a run of cable is shown: in pictures, and by `check`.

use dalembert_expr::Expr;
use dalembert_model::Frame;
use dalembert_system::{Drawing, Stretch};

use super::Run;
use super::path::Path;
use super::station::{Role, Station};
use crate::dynamics::Mechanics;
use crate::kinematics::WORLD;
use crate::primitives::Scene;
use crate::scope::Scope;

/// `turns` has the angle of each idle pulley, by station.
pub(super) fn draw(scope: &mut Scope, scene: &mut Scene, path: &Path, run: &Run, turns: &[(usize, Expr)]) {
    let mut stretches = Vec::new();
    for index in run.parts.clone() {
        let [from, to] = [0, 1].map(|end| {
            let (station, tree) = (&path.stations[index + end], scope.tree());
            let touch = tree.rotation(WORLD, station.carrier) * station.touch(path.parts[index].headings[end]);
            let point = tree.position(WORLD, station.carrier) + touch;
            scene.show(&point.0)
        });
        stretches.push(Stretch::Line { from, to });
        let station = &path.stations[index + 1];
        if matches!(station.role, Role::Idle | Role::Grip) {
            let touch = station.touch(path.parts[index].headings[1]);
            let start = scene.show(&[touch[1].atan2(touch[0]) - station.turn]);
            let sweep = scene.show(&[path.wraps[index + 1].negated_if(station.clockwise)]);
            stretches.push(Stretch::Arc {
                frame: station.frame.index(),
                radius: scope.slot(station.radius),
                start,
                sweep,
            });
        }
    }
    // A gripping pulley is drawn with the run that it ends.
    let first = run.parts.start + usize::from(run.parts.start > 0);
    for index in (first..=run.parts.end).filter(|&index| path.stations[index].is_circle()) {
        let angle = turns.iter().find(|turn| turn.0 == index).map(|turn| scene.show(&[turn.1]));
        let (frame, radius) = (path.stations[index].frame.index(), scope.slot(path.stations[index].radius));
        scene.draw(Drawing::Pulley { frame, radius, angle });
    }
    let elongation = scene.show(&[run.elongation]);
    scene.draw(Drawing::Cable { name: run.name.clone(), path: stretches, elongation });
}

/// Lists the run's stations, the bodies that it couples, and its length.
pub(super) fn note(
    scope: &mut Scope,
    mechanics: &Mechanics,
    scene: &mut Scene,
    path: &Path,
    run: &Run,
    length_column: usize,
) {
    let stations = &path.stations[run.parts.start..=run.parts.end];
    let route: Vec<String> = stations.iter().map(label).collect();
    let mut coupled: Vec<&str> = Vec::new();
    for name in stations.iter().map(|station| carrying_body(scope, mechanics, station)) {
        if !coupled.contains(&name) {
            coupled.push(name);
        }
    }
    let number = if run.suffix.is_empty() { String::new() } else { format!(", span {}", run.suffix) };
    let text =
        format!("cable `{}`{number}: {}; couples {}; length", scope.owner(), route.join(" → "), coupled.join(", "));
    scene.note(text, Some(length_column));
}

fn label(station: &Station) -> String {
    let wrap = if station.clockwise { "cw" } else { "ccw" };
    match station.role {
        Role::Point => station.name.clone(),
        Role::Ring => format!("{} (ring)", station.name),
        Role::Winch => format!("{} (winch, {wrap})", station.name),
        Role::Idle => format!("{} (pulley, {wrap})", station.name),
        Role::Grip => format!("{} (gripping pulley, {wrap})", station.name),
    }
}

/// The body to which a station is fixed: the world, or the first body of its rigid piece, or else the first frame.
fn carrying_body<'m>(scope: &mut Scope<'m>, mechanics: &Mechanics, station: &Station) -> &'m str {
    let (model, link) = (scope.model(), scope.link(station.frame));
    let own = scope.tree().links[link].piece;
    let bodies = if own == WORLD { &[] } else { mechanics.fixed_to(scope.tree(), link) };
    let body = bodies.iter().min_by_key(|&&index| mechanics.bodies()[index].link);
    let upward = std::iter::successors(Some(station.frame), |&frame| {
        (frame != Frame::WORLD).then(|| model.frames[frame].parent)
    });
    let is_on_piece = |&frame: &_| {
        let link = scope.link(frame);
        scope.tree().links[link].piece == own
    };
    let first =
        body.map(|&index| model.bodies.entries()[index].frame).or_else(|| upward.take_while(is_on_piece).last());
    scope.frame_name(first.unwrap_or(station.frame))
}
