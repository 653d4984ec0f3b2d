//! `frames.png`: the mechanism, with every frame's axes and name.

use std::collections::HashSet;

use dalembert_pictures::colour::AXES;
use dalembert_pictures::{Item, Key, Point, Scene, Style};
use dalembert_system::{Drawing, FrameKind};

use super::names::{Name, thin_out};
use crate::mechanism::pose::{Pose, distance};
use crate::mechanism::{Mechanism, arrows};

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
    let (names, is_complete) = thin_out(names(mechanism, pose));
    let frames: Vec<usize> = names.iter().filter_map(|name| name.axes).collect();
    for Name { text, at, axes, .. } in names {
        items.extend(axes.into_iter().flat_map(|frame| arrows(pose, frame, at)));
        items.push(Item::Label { at, text: text.to_owned() });
    }
    let title = title(if is_complete { "frames at the start" } else { "frames at the start, with the main names" });
    let mut scene = Scene { title, items, keys: Vec::new(), up: pose.up(), from: pose.viewpoint(), see_through: false };
    let shown = |axis: usize| frames.iter().any(|&frame| pose.axes(frame)[axis] != pose.axes(0)[axis]);
    let edge_on = scene.line_of_sight().filter(|&axis| !shown(axis));
    for (axis, name) in ["x axis", "y axis", "z axis"]
        .into_iter()
        .enumerate()
        .filter(|key| Some(key.0) != edge_on && !frames.is_empty())
    {
        scene.keys.push(Key { label: name.into(), colour: AXES[axis], style: Style::Line });
    }
    scene.keys.extend(mechanism.keys(scene.line_of_sight().is_some()));
    scene
}

/// Those of the frames, the links and the joints.
fn names<'a>(mechanism: &'a Mechanism, pose: &Pose<'a>) -> Vec<Name<'a>> {
    let description = pose.description();
    let view = &description.view;
    let frames = description.frames.iter().enumerate();
    let frames = frames.filter(|&(index, frame)| frame.kind != FrameKind::Hidden && view.shows(index));
    let frames = frames.map(|(index, frame)| Name {
        text: &frame.name,
        at: mechanism.linkage.anchor(pose, index),
        axes: (frame.kind == FrameKind::Plain).then_some(index),
        is_minor: false,
    });
    let left_out = description.drawings.iter().filter_map(|drawing| match drawing {
        Drawing::Joint(joint) if !joint.frames.iter().any(|&frame| view.shows(frame)) => Some(joint.name.as_str()),
        _ => None,
    });
    let left_out: HashSet<&str> = left_out.collect();
    let joints = mechanism.linkage.places(pose).into_iter().filter(|(text, _)| !left_out.contains(text));
    let joints = joints.map(|(text, at)| Name { text, at, axes: None, is_minor: true });
    let mut names: Vec<Name> = frames.chain(joints).collect();
    if view.shows(0) && world_is_far(pose, &names[1..]) {
        names.remove(0);
    }
    names
}

/// Whether making room for the world's origin would shrink the mechanism to a speck.
fn world_is_far(pose: &Pose, others: &[Name]) -> bool {
    let farthest = |from: Point| others.iter().map(move |other| distance(from, other.at));
    let size = others.first().map_or(0.0, |first| farthest(first.at).fold(0.0, f64::max));
    let is_ground = |drawing: &Drawing| matches!(drawing, Drawing::Wall { frame: 0, .. });
    !pose.description().drawings.iter().any(is_ground) && size > 0.0 && farthest([0.0; 3]).all(|away| away > 4.0 * size)
}
