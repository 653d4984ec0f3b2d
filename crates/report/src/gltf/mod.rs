//! `motion.glb`: the mechanism and its motion in glTF 2.0.

mod buffer;
mod meshes;

use dalembert_pictures::{Colour, Point, Style};
use serde_json::{Value, json};

use crate::mechanism::pose::{Placement, between, cross, distance, perpendicular, unit};
use crate::mechanism::{palette, piece};
use crate::motion::Key;
use crate::solids::{Finish, Node, Part, Solids, Track, girth, quaternion, settled};
use buffer::Buffer;
use meshes::Meshes;

/// A cable has so many chords on each pulley.
const CHORDS: u32 = 12;

/// The bytes of the file, with a comment near their start.
pub(crate) fn glb(solids: &Solids, keys: &[Key], comment: &str) -> Vec<u8> {
    let (start, framing) = (&solids.poses[0], &solids.framings[0]);
    let mut file = File {
        meshes: Meshes::new(&solids.parts.meshes, solids.mark_length(), framing.is_flat),
        buffer: Buffer::default(),
        times: times(keys),
        input: None,
        nodes: Vec::new(),
        samplers: Vec::new(),
        channels: Vec::new(),
    };
    let mut on_nodes = vec![Vec::new(); solids.nodes.len()];
    solids.parts.all.iter().for_each(|part| on_nodes[part.node].push(part));
    solids.nodes.iter().zip(&on_nodes).for_each(|(node, parts)| file.add(node, parts, Vec::new()));
    let mut parents = Vec::from_iter(solids.nodes.iter().map(|node| node.parent));

    let mut stretch = |name: String, ends: Vec<[Point; 2]>, mesh: usize, girth: f64, colour: Colour| {
        let (node, scales, length) = stretched(name, &ends, solids.size);
        let placement = Placement::along([0.0; 3], [0.0, 0.0, length]);
        file.add(&node, &[&Part { node: 0, mesh, placement, girth, colour, finish: Finish::Mark }], scales);
        parents.push(node.parent);
    };
    for span in &solids.spans {
        let [from, to] = span.ends.map(|end| &solids.nodes[end.frame].name);
        let ends = solids.poses.iter().map(|pose| span.ends.map(|end| end.place(pose))).collect();
        stretch(format!("{from} to {to}"), ends, span.mesh, span.girth, span.colour);
    }
    for (number, cable) in (1..).zip(&solids.cables) {
        let lines = Vec::from_iter(solids.poses.iter().map(|pose| piece::cable(pose, &cable.path, |_| CHORDS)));
        for index in 1..lines[0].len() {
            let ends = Vec::from_iter(lines.iter().map(|line| [line[index - 1], line[index]]));
            if ends.iter().any(|&[from, to]| distance(from, to) > 1e-9 * solids.size) {
                stretch(format!("cable {number}.{index}"), ends, solids.bar, girth(Style::Line), palette::cable());
            }
        }
    }
    let File { meshes, buffer, mut nodes, samplers, channels, .. } = file;
    for (index, node) in nodes.iter_mut().enumerate() {
        node["children"] = (0..parents.len()).filter(|&child| parents[child] == Some(index)).collect();
    }
    nodes[0]["rotation"] = json!(upright(framing.zenith));
    let name = &start.description().name;
    let animation = (!channels.is_empty()).then(|| json!({"name": name, "samplers": samplers, "channels": channels}));
    let mut document = json!({
        "asset": {"version": "2.0", "generator": comment},
        "scene": 0,
        "scenes": [{"name": name, "nodes": [0]}],
        "nodes": nodes.into_iter().map(without_empty_lists).collect::<Value>(),
        "materials": meshes.materials(),
        "meshes": meshes.all,
        "animations": Vec::from_iter(animation),
    });
    document = without_empty_lists(document);
    buffer.glb(document)
}

/// The nodes so far, with their meshes and their animation.
struct File<'a> {
    meshes: Meshes<'a>,
    buffer: Buffer,
    times: Track<1>,
    /// The accessor of the times, once anything moves.
    input: Option<usize>,
    nodes: Vec<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl File<'_> {
    /// `scales` may be empty.
    fn add(&mut self, node: &Node, parts: &[&Part], scales: Track<3>) {
        let mut written = json!({"name": node.name});
        if let Some(mesh) = self.meshes.add(&node.name, parts, &mut self.buffer) {
            written["mesh"] = json!(mesh);
        }
        self.animate(&mut written, "translation", &node.translations);
        self.animate(&mut written, "rotation", &node.rotations);
        self.animate(&mut written, "scale", &scales);
        self.nodes.push(written);
    }

    fn animate<const N: usize>(&mut self, node: &mut Value, path: &str, track: &Track<N>) {
        if let Some(first) = track.first() {
            node[path] = json!(first[..]);
        }
        if track.len() > 1 {
            let input = *self.input.get_or_insert_with(|| self.buffer.floats(&self.times, None));
            self.channels
                .push(json!({"sampler": self.samplers.len(), "target": {"node": self.nodes.len(), "path": path}}));
            self.samplers.push(json!({"input": input, "output": self.buffer.floats(track, None)}));
        }
    }
}

/// From the start. They must rise, so the key after an event comes at the next time that single precision has.
fn times(keys: &[Key]) -> Track<1> {
    let mut earliest = 0.0_f32;
    let time = |key: &Key| {
        let t = ((key.t - keys[0].t) as f32).max(earliest);
        earliest = t.next_up().max(f32::MIN_POSITIVE);
        [f64::from(t)]
    };
    keys.iter().map(time).collect()
}

/// A node in the world whose z axis joins two points, its scale, and the length at which that is 1.
fn stretched(name: String, ends: &[[Point; 2]], size: f64) -> (Node, Track<3>, f64) {
    let lengths = Vec::from_iter(ends.iter().map(|&[from, to]| distance(from, to).max(1e-9 * size).min(1e9 * size)));
    let (longest, mut axes) = (lengths.iter().copied().fold(0.0, f64::max), Placement::UNMOVED.axes);
    let place = |&[from, to]: &[Point; 2]| {
        if distance(from, to) > 1e-9 * size {
            // Its other axes turn as little as they can, so that it does not spin between keys.
            let z = unit(between(from, to));
            let y = cross(z, axes[0]);
            let y = if distance(y, [0.0; 3]) > 1e-6 { unit(y) } else { perpendicular(z) };
            axes = [cross(y, z), y, z];
        }
        Placement { origin: from, axes }
    };
    let node = Node::new(name, Some(0), ends.iter().map(place), size);
    (node, settled(lengths.iter().map(|length| [1.0, 1.0, length / longest]).collect(), 1.0), longest)
}

/// The shortest turn that takes an axis of the world to y, which is up in glTF.
fn upright(zenith: Point) -> [f64; 4] {
    let [x, y, z] = zenith;
    quaternion(match () {
        () if y != 0.0 => [[1.0, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, y]],
        () if z != 0.0 => [[1.0, 0.0, 0.0], [0.0, 0.0, -z], [0.0, z, 0.0]],
        () => [[0.0, x, 0.0], [-x, 0.0, 0.0], [0.0, 0.0, 1.0]],
    })
}

/// glTF allows none.
fn without_empty_lists(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| *value != json!([])));
    object
}
