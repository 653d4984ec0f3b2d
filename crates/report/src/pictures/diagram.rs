//! `frames.png`: the mechanism, with every frame's axes and name.

use dalembert_pictures::colour::AXES;
use dalembert_pictures::{Item, Key, Point, Scene, Style};
use dalembert_system::Drawing;

use super::mechanism::{Mechanism, arrows};
use super::pose::{Pose, distance};

pub(super) fn scene(mechanism: &Mechanism, pose: &Pose) -> Scene {
    let description = pose.description();
    let title = |what: &str| format!("{}: {what}", description.name);
    if description.frames.len() < 2 {
        let items = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].into_iter().zip(AXES);
        let items = items.map(|(along, colour)| Item::Arrow { at: [0.0; 3], along, colour });
        let items = items.chain([Item::Label { at: [0.0; 3], text: "world".into() }]).collect();
        return Scene { title: title("the world is its only frame"), items, ..Scene::default() };
    }
    let mut items = mechanism.items(pose);
    let frames = usize::from(world_is_far(pose))..description.frames.len();
    for frame in frames.clone() {
        items.extend(arrows(pose, frame));
        items.push(Item::Label { at: pose.origin(frame), text: description.frames[frame].name.clone() });
    }
    let mut scene = Scene { title: title("frames at the start"), items, keys: Vec::new(), up: pose.up() };
    let shown = |axis: usize| frames.clone().any(|frame| pose.axes(frame)[axis] != pose.axes(0)[axis]);
    let edge_on = scene.line_of_sight().filter(|&axis| !shown(axis));
    for (axis, name) in ["x axis", "y axis", "z axis"].into_iter().enumerate().filter(|key| Some(key.0) != edge_on) {
        scene.keys.push(Key { label: name.into(), colour: AXES[axis], style: Style::Line });
    }
    scene.keys.extend(mechanism.keys(pose));
    scene
}

/// Whether making room for the world's origin would shrink the mechanism to a speck.
fn world_is_far(pose: &Pose) -> bool {
    let farthest =
        |from: Point| (1..pose.description().frames.len()).map(move |frame| distance(from, pose.origin(frame)));
    let size = farthest(pose.origin(1)).fold(0.0, f64::max);
    let is_ground = |drawing: &Drawing| matches!(drawing, Drawing::Wall { frame: 0, .. });
    !pose.description().drawings.iter().any(is_ground) && size > 0.0 && farthest([0.0; 3]).all(|away| away > 4.0 * size)
}
