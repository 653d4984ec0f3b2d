//! The scene, as `web/src/types.js` describes it.

use std::f64::consts::TAU;

use dalembert_pictures::{Framing, Point};
use dalembert_system::{Drawing, FrameKind, Stretch};
use serde_json::{Value, json};

use super::packed::{floats, indices};
use crate::mechanism::palette::hex;
use crate::mechanism::piece::{self, Anchor};
use crate::mechanism::pose::{Pose, distance};
use crate::mechanism::{is_massless_link, palette};
use crate::motion::Key;
use crate::solids::{Cable, Mesh, Node, Part, Solids, Span, Vertex, settled};

/// The arrows of all keys together. If there are more, each key keeps its largest.
const MOST_FORCES: usize = 40_000;
/// Trails of more bodies than this would hide them.
const MOST_TRAILS: usize = 12;

pub(super) fn scene(solids: &Solids, keys: &[Key]) -> Value {
    let (start, [whole, first]) = (&solids.poses[0], &solids.framings);
    let (description, linkage) = (start.description(), &solids.mechanism.linkage);
    let shown = (0..description.frames.len())
        .filter(|&frame| description.frames[frame].kind != FrameKind::Hidden && description.view.shows(frame));
    let frame = |frame: usize| {
        let colour = hex(solids.mechanism.colours[frame]);
        json!({"name": description.frames[frame].name, "anchor": anchor(linkage.middle(frame)), "colour": colour})
    };
    let trail = |own: Anchor| json!({"anchor": anchor(own), "colour": hex(solids.mechanism.colours[own.frame])});
    let bounds = |framing: &Framing| [framing.low, framing.high];
    json!({
        "isFlat": whole.is_flat,
        "axes": whole.axes,
        "zenith": whole.zenith,
        "from": start.viewpoint(),
        "bounds": bounds(whole),
        "startBounds": bounds(first),
        "size": solids.size,
        "mark": solids.mark,
        "nodes": Value::from_iter(solids.nodes.iter().map(node)),
        "meshes": Value::from_iter(solids.parts.meshes.iter().map(mesh)),
        "parts": Value::from_iter(solids.parts.all.iter().map(part)),
        "spans": Value::from_iter(solids.spans.iter().map(span)),
        "cables": Value::from_iter(solids.cables.iter().map(|it| cable(it, &solids.poses))),
        "bar": solids.bar,
        "frames": Value::from_iter(shown.map(frame)),
        "follow": description.view.follow,
        "trails": Value::from_iter(trails(solids).into_iter().map(trail)),
        "showsTrails": !description.view.trail.is_empty(),
        "forces": forces(&solids.poses, keys),
    })
}

fn anchor(Anchor { frame, at }: Anchor) -> Value {
    json!({"node": frame, "at": at})
}

fn node(node: &Node) -> Value {
    let (translations, rotations) = (node.translations.as_flattened(), node.rotations.as_flattened());
    let [translations, rotations] = [translations, rotations].map(|all| floats(all.iter().copied()));
    json!({"parent": node.parent, "translations": translations, "rotations": rotations})
}

fn mesh(mesh: &Mesh) -> Value {
    let each = |of: fn(&Vertex) -> Point| match mesh.vertices.iter().all(|vertex| of(vertex) == [0.0; 3]) {
        true => String::new(),
        false => floats(mesh.vertices.iter().flat_map(of)),
    };
    json!({
        "positions": each(|it| it.position),
        "normals": each(|it| it.normal),
        "bulges": each(|it| it.bulge),
        "triangles": indices(mesh.triangles.iter().flatten().copied()),
        "edges": indices(mesh.edges.iter().flatten().copied()),
    })
}

fn part(&Part { node, mesh, placement, girth, colour, finish }: &Part) -> Value {
    let place = floats(placement.axes.into_iter().flatten().chain(placement.origin));
    json!({"node": node, "mesh": mesh, "place": place, "girth": girth, "colour": hex(colour), "finish": finish})
}

fn span(&Span { ends, mesh, girth, colour }: &Span) -> Value {
    json!({"ends": ends.map(anchor), "mesh": mesh, "girth": girth, "colour": hex(colour)})
}

fn cable(Cable { path, elongation }: &Cable, poses: &[Pose]) -> Value {
    let track = |values: Vec<[f64; 1]>| floats(settled(values, 0.0).into_iter().flatten());
    let point =
        |first: usize| floats(settled(poses.iter().map(|pose| pose.point(first)).collect(), 0.0).into_iter().flatten());
    let stretch = |stretch: &Stretch| match *stretch {
        Stretch::Line { from, to } => json!({"from": point(from), "to": point(to)}),
        Stretch::Arc { frame, radius, start, sweep } => {
            // The page goes straight from key to key, so the angle must not jump by a turn.
            let unwrapped = poses.iter().scan(0.0, |last: &mut f64, pose| {
                *last = pose.scene[start] - TAU * ((pose.scene[start] - *last) / TAU).round();
                Some([*last])
            });
            let sweep = track(poses.iter().map(|pose| [pose.scene[sweep]]).collect());
            json!({"node": frame, "radius": poses[0].constant(radius), "start": track(unwrapped.collect()), "sweep": sweep})
        }
    };
    let is_slack =
        |pose: &Pose| [f64::from(piece::is_slack(&piece::cable(pose, path, |_| 1), pose.scene[*elongation]))];
    json!({
        "path": Value::from_iter(path.iter().map(stretch)),
        "slack": track(poses.iter().map(is_slack).collect()),
        "colours": [hex(palette::cable()), hex(palette::slack())],
    })
}

/// Those that the model names; or else the centres of mass, or failing those the frames.
fn trails(solids: &Solids) -> Vec<Anchor> {
    let (start, linkage) = (&solids.poses[0], &solids.mechanism.linkage);
    let description = start.description();
    let centres = description.drawings.iter().filter_map(|drawing| match *drawing {
        Drawing::Body { frame, center, mass } if !is_massless_link(start, frame, mass) => {
            Some(Anchor { frame, at: start.vector(center) })
        }
        _ => None,
    });
    let mut all = Vec::from_iter(centres);
    if !description.view.trail.is_empty() {
        return description.view.trail.iter().map(|&frame| linkage.middle(frame)).collect();
    } else if all.is_empty() {
        let plain = (1..description.frames.len()).filter(|&frame| description.frames[frame].kind == FrameKind::Plain);
        all.extend(plain.map(Anchor::origin));
    }
    all.retain(|anchor| description.view.shows(anchor.frame));
    crate::pictures::some_of(&all, MOST_TRAILS)
}

fn forces(poses: &[Pose], keys: &[Key]) -> Value {
    let derived = poses[0].description().drawings.iter().filter_map(|drawing| match *drawing {
        Drawing::Force { at, force, .. } => Some([at, force]),
        _ => None,
    });
    let (derived, size) = (Vec::from_iter(derived), |arrow: &[Point; 2]| distance(arrow[1], [0.0; 3]));
    let noise = 1e-9 * least_weight(&poses[0]);
    let at_key = |(pose, key): (&Pose, &Key)| {
        let all = derived.iter().map(|firsts| firsts.map(|first| pose.point(first))).chain(key.forces.iter().copied());
        let mut arrows = Vec::from_iter(all.filter(|arrow| size(arrow).is_finite() && size(arrow) > noise));
        arrows.sort_by(|a, b| size(b).total_cmp(&size(a)));
        arrows
    };
    let mut all = Vec::from_iter(poses.iter().zip(keys).map(at_key));
    let is_whole = all.iter().map(Vec::len).sum::<usize>() <= MOST_FORCES;
    all.iter_mut().filter(|_| !is_whole).for_each(|arrows| arrows.truncate(MOST_FORCES / keys.len()));
    // The median of the keys' largest forces sets the scale, so that a brief peak does not shrink all others.
    let mut largest = Vec::from_iter(all.iter().filter_map(|arrows| arrows.first().map(size)));
    largest.sort_by(f64::total_cmp);
    let ends = all.iter().scan(0, |count, arrows| {
        *count += arrows.len();
        Some(*count)
    });
    json!({
        "ends": indices(ends),
        "arrows": floats(all.iter().flatten().flatten().flatten().copied()),
        "typical": largest.get(largest.len() / 2),
        "isWhole": is_whole,
    })
}

/// That of the lightest body; zero if there is no gravity.
fn least_weight(pose: &Pose) -> f64 {
    let masses = pose.description().drawings.iter().filter_map(|drawing| match *drawing {
        Drawing::Body { mass, .. } => Some(pose.constant(mass)).filter(|&mass| mass > 0.0),
        _ => None,
    });
    masses.reduce(f64::min).zip(pose.up()).map_or(0.0, |(mass, up)| mass * distance(up, [0.0; 3]))
}
