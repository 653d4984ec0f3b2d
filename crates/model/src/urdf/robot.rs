//! The links and joints of a URDF file, checked to form a tree.

use std::collections::HashMap;

use super::{
    geometry::{self, Triple, Turn},
    xml::Element,
};
use crate::{
    Span,
    text::{Report, closest, is_minus, quoted, suggest},
};

pub(super) struct Robot<'e> {
    pub(super) links: Vec<Link<'e>>,
    pub(super) joints: Vec<Joint<'e>>,
    pub(super) root: usize,
    /// The joints, each after the one that carries it.
    pub(super) outwards: Vec<usize>,
}

pub(super) struct Link<'e> {
    pub(super) name: &'e str,
    pub(super) mass: f64,
    pub(super) center: Triple,
    /// In the link's axes: xx, yy, zz, xy, xz, yz.
    pub(super) inertia: [f64; 6],
}

impl Link<'_> {
    pub(super) fn is_body(&self) -> bool {
        self.mass != 0.0 || self.inertia != [0.0; 6]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Fixed,
    Turning,
    Sliding,
    Planar,
    Spherical,
    Floating,
}

const TYPES: [(&str, Motion); 7] = [
    ("revolute", Motion::Turning),
    ("continuous", Motion::Turning),
    ("prismatic", Motion::Sliding),
    ("fixed", Motion::Fixed),
    ("planar", Motion::Planar),
    ("spherical", Motion::Spherical),
    ("floating", Motion::Floating),
];

/// All the attributes of the elements in which a misspelt one would silently leave its default.
const ATTRIBUTES: [(&str, &[&str]); 7] = [
    ("origin", &["xyz", "rpy", "quat_xyzw"]),
    ("axis", &["xyz"]),
    ("mesh", &["filename", "scale"]),
    ("inertia", &["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]),
    ("mimic", &["joint", "multiplier", "offset"]),
    ("dynamics", &["damping", "friction"]),
    ("limit", &["lower", "upper", "effort", "velocity"]),
];

pub(super) struct Joint<'e> {
    pub(super) name: &'e str,
    pub(super) span: Span,
    pub(super) motion: Motion,
    pub(super) parent: usize,
    pub(super) child: usize,
    pub(super) offset: Triple,
    pub(super) turns: Vec<Turn>,
    /// Of unit length.
    pub(super) axis: Triple,
    pub(super) damping: f64,
    pub(super) friction: f64,
    /// Infinite where there is none.
    pub(super) limits: [f64; 2],
    pub(super) mimic: Option<Mimic>,
}

impl Joint<'_> {
    pub(super) fn is_scalar(&self) -> bool {
        matches!(self.motion, Motion::Turning | Motion::Sliding)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mimic {
    pub(super) leader: usize,
    pub(super) multiplier: f64,
    pub(super) offset: f64,
}

type Index<'e> = HashMap<&'e str, usize>;

pub(super) struct Reader<'r, 'a> {
    pub(super) report: &'r mut Report<'a>,
}

/// `None` if there are errors.
pub(super) fn read<'e>(root: &'e Element, report: &mut Report) -> Option<Robot<'e>> {
    if root.name != "robot" {
        let (what, remedy) = match root.name.as_str() {
            "sdf" | "gazebo" => {
                ("it is SDF, the format of Gazebo".into(), "convert it to URDF, or use the robot's URDF file")
            }
            "mujoco" => ("it is MJCF, the format of MuJoCo".into(), "convert it to URDF, or use the robot's URDF file"),
            name => (format!("its outer element is {}", quoted(name)), "a URDF file is one `<robot>` element"),
        };
        report.error(root.span, format!("this XML file is not URDF: {what}"), remedy);
        return None;
    }
    let mut reader = Reader { report };
    let (link_index, joint_index) = (reader.index(root, "link"), reader.index(root, "joint"));
    let links: Vec<Link> = root.all("link").map(|link| reader.link(link)).collect();
    let joints: Vec<Joint> = root.all("joint").map(|joint| reader.joint(joint, &link_index, &joint_index)).collect();
    if links.is_empty() {
        report.error(root.span, "the robot has no link", "if this is a xacro file, expand it first");
    }
    if report.errors() > 0 {
        return None;
    }
    let (top, outwards) = tree(&links, &joints, root.span, report)?;
    let mut robot = Robot { links, joints, root: top, outwards };
    robot.check_mimics(report);
    robot.check_masses(report);
    Some(robot)
}

impl Reader<'_, '_> {
    pub(super) fn required<'e>(&mut self, element: &'e Element, attribute: &str) -> &'e str {
        element.attribute(attribute).filter(|value| !value.is_empty()).unwrap_or_else(|| {
            self.report.error(element.span, format!("this `<{}>` has no `{attribute}`", element.name), "add it");
            ""
        })
    }

    fn index<'e>(&mut self, root: &'e Element, kind: &'e str) -> Index<'e> {
        let mut index = Index::new();
        for (position, element) in root.all(kind).enumerate() {
            let name = self.required(element, "name");
            if index.insert(name, position).is_some() && !name.is_empty() {
                self.report.error(
                    element.span,
                    format!("there is another {kind} called {}", quoted(name)),
                    "rename one",
                );
            }
        }
        index
    }

    fn refer(&mut self, element: &Element, kind: &str, index: &Index) -> usize {
        let name = self.required(element, kind);
        index.get(name).copied().unwrap_or_else(|| {
            if !name.is_empty() && !self.report.is_full() {
                let near = closest(name, index.keys().copied()).map(|near| format!("did you mean `{near}`?"));
                self.report.error(
                    element.span,
                    format!("unknown {kind} {}", quoted(name)),
                    near.unwrap_or(format!("add that `<{kind}>`")),
                );
            }
            0
        })
    }

    /// The numbers of an attribute, if it is there. Only limits may be infinite.
    pub(super) fn numbers<const N: usize>(&mut self, element: Option<&Element>, attribute: &str) -> Option<[f64; N]> {
        let (element, text) = (element?, element?.attribute(attribute)?);
        let is_usable = |value: &f64| value.abs() < 1e150 || element.name == "limit" && !value.is_nan();
        let parsed: Option<Vec<f64>> =
            text.split_whitespace().map(|word| word.replace(is_minus, "-").parse().ok().filter(is_usable)).collect();
        let numbers = parsed.and_then(|numbers| numbers.try_into().ok());
        if numbers.is_none() {
            let wanted = if N == 1 { "a number".to_owned() } else { format!("{N} numbers") };
            let remedy = if text.contains('$') {
                "this is xacro: expand the file first"
            } else {
                "write decimals with a point, and only spaces between numbers"
            };
            self.report.error(element.span, format!("`{attribute}` must be {wanted}, but is {}", quoted(text)), remedy);
        }
        numbers
    }

    fn number(&mut self, element: Option<&Element>, attribute: &str, default: f64) -> f64 {
        self.numbers(element, attribute).map_or(default, |[number]| number)
    }

    /// The one child of this name, if there is any.
    pub(super) fn only<'e>(&mut self, element: &'e Element, name: &'e str) -> Option<&'e Element> {
        if let Some(second) = element.all(name).nth(1) {
            self.report.warning(second.span, format!("only the first `<{name}>` counts"), "remove one");
        }
        let child = element.child(name)?;
        if let Some((_, known)) = ATTRIBUTES.iter().find(|&&(owner, _)| owner == name) {
            child.attribute_names().for_each(|attribute| self.misspelt(child.span, attribute, known));
        }
        Some(child)
    }

    /// Simulators add names of their own, so only one that is close to a known name gets a warning.
    fn misspelt(&mut self, span: Span, name: &str, known: &[&str]) {
        if let Some(near) = closest(name, known.iter().copied()).filter(|&near| near != name) {
            self.report.warning(
                span,
                format!("{} is unknown, and is left out", quoted(name)),
                format!("did you mean `{near}`?"),
            );
        }
    }

    pub(super) fn origin(&mut self, element: &Element) -> (Triple, Vec<Turn>) {
        let origin = self.only(element, "origin");
        let turns = match (self.numbers(origin, "rpy"), self.numbers(origin, "quat_xyzw")) {
            (Some(_), Some(_)) => {
                self.report.error(element.span, "its `<origin>` has both `rpy` and `quat_xyzw`", "keep one");
                Vec::new()
            }
            (_, Some(quaternion)) => geometry::from_quaternion(quaternion),
            (angles, None) => geometry::from_roll_pitch_yaw(angles.unwrap_or_default()),
        };
        (self.numbers(origin, "xyz").unwrap_or_default(), turns)
    }

    fn link<'e>(&mut self, element: &'e Element) -> Link<'e> {
        let name = element.attribute("name").unwrap_or_default();
        let Some(inertial) = self.only(element, "inertial") else {
            return Link { name, mass: 0.0, center: [0.0; 3], inertia: [0.0; 6] };
        };
        inertial.children.iter().for_each(|child| self.misspelt(child.span, &child.name, &["origin"]));
        let (center, turns) = self.origin(inertial);
        let (mass, tensor) = (self.only(inertial, "mass"), self.only(inertial, "inertia"));
        mass.map(|mass| self.required(mass, "value"));
        tensor.map(|tensor| ["ixx", "iyy", "izz"].map(|entry| self.required(tensor, entry)));
        let inertia = ["ixx", "iyy", "izz", "ixy", "ixz", "iyz"].map(|entry| self.number(tensor, entry, 0.0));
        if mass.is_none() || tensor.is_none() {
            self.report.warning(inertial.span, "this lacks `<mass>` or `<inertia>`, which is taken as zero", "add it");
        }
        let mass = self.number(mass, "value", 0.0);
        let inertia = geometry::without_noise(geometry::turned(inertia, &turns), mass);
        if mass < 0.0 || !geometry::is_physical(inertia) {
            let fault = if mass < 0.0 {
                "its mass is negative"
            } else {
                "one principal moment exceeds the sum of the other two"
            };
            self.report.warning(
                inertial.span,
                format!("no real body has the inertia of {}: {fault}", quoted(name)),
                "it is imported as it is; check the figures",
            );
        }
        Link { name, mass, center, inertia }
    }

    fn joint<'e>(&mut self, element: &'e Element, links: &Index, joints: &Index) -> Joint<'e> {
        let kind = self.required(element, "type").to_lowercase();
        let motion = TYPES.iter().find(|&&(name, _)| name == kind).map(|&(_, motion)| motion);
        if motion.is_none() && !kind.is_empty() {
            self.report.error(
                element.span,
                format!("unknown type of joint {}", quoted(&kind)),
                suggest(&kind, "use", TYPES.iter().map(|&(name, _)| name)),
            );
        }
        let motion = motion.unwrap_or(Motion::Fixed);
        let [parent, child] = ["parent", "child"].map(|end| match self.only(element, end) {
            Some(end) => self.refer(end, "link", links),
            None => {
                self.report.error(
                    element.span,
                    format!("this joint has no `<{end}>`"),
                    format!("add `<{end} link=\"…\"/>`"),
                );
                0
            }
        });
        let (offset, turns) = self.origin(element);
        let [axis, dynamics, limit, mimic] = ["axis", "dynamics", "limit", "mimic"]
            .map(|name| self.only(element, name).filter(|_| motion != Motion::Fixed));
        let axis = geometry::unit(self.numbers(axis, "xyz").unwrap_or([1.0, 0.0, 0.0]));
        if axis.is_none() && matches!(motion, Motion::Turning | Motion::Sliding | Motion::Planar) {
            self.report.error(
                element.span,
                "this joint's axis has no direction",
                "give `<axis xyz>` a vector that is not zero",
            );
        }
        let limit = limit.filter(|_| kind == "revolute" || kind == "prismatic");
        // URDF takes an omitted limit as 0, but files that omit both mean none.
        let limits = match ["lower", "upper"].map(|end| self.numbers(limit, end)) {
            [None, None] => [f64::NEG_INFINITY, f64::INFINITY],
            ends => ends.map(|end| end.map_or(0.0, |[value]| value)),
        };
        let mimic = mimic.and_then(|mimic| self.mimic(mimic, joints));
        let (damping, friction) = (self.number(dynamics, "damping", 0.0), self.number(dynamics, "friction", 0.0));
        let (name, span, axis) =
            (element.attribute("name").unwrap_or_default(), element.span, axis.unwrap_or([1.0, 0.0, 0.0]));
        Joint { name, span, motion, parent, child, offset, turns, axis, damping, friction, limits, mimic }
    }

    fn mimic(&mut self, element: &Element, joints: &Index) -> Option<Mimic> {
        let name = self.required(element, "joint");
        let (multiplier, offset) =
            (self.number(Some(element), "multiplier", 1.0), self.number(Some(element), "offset", 0.0));
        if !joints.contains_key(name) && !name.is_empty() && !self.report.is_full() {
            let near = closest(name, joints.keys().copied()).map(|near| format!("did you mean `{near}`?"));
            let cause = format!("there is no joint {} to mimic, so this joint moves freely", quoted(name));
            self.report.warning(
                element.span,
                cause,
                near.unwrap_or("name a joint of this robot, or make this one fixed".into()),
            );
        }
        joints.get(name).map(|&leader| Mimic { leader, multiplier, offset })
    }
}

/// The root link, and the joints outwards from it.
fn tree(links: &[Link], joints: &[Joint], span: Span, report: &mut Report) -> Option<(usize, Vec<usize>)> {
    const REMEDY: &str = "URDF is a tree: remove a joint, and close the loop with a constraint in the model";
    let (mut has_parent, mut below) = (vec![false; links.len()], vec![Vec::new(); links.len()]);
    for (index, joint) in joints.iter().enumerate() {
        if std::mem::replace(&mut has_parent[joint.child], true) {
            report.error(
                joint.span,
                format!("the link {} is the child of two joints", quoted(links[joint.child].name)),
                REMEDY,
            );
            return None;
        }
        below[joint.parent].push(index);
    }
    let roots: Vec<usize> = (0..links.len()).filter(|&link| !has_parent[link]).collect();
    if let [first, second, ..] = roots[..] {
        report.error(
            span,
            format!("nothing joins the links {} and {}", quoted(links[first].name), quoted(links[second].name)),
            "add a joint, or remove the link",
        );
        return None;
    }
    let (mut outwards, mut is_reached) = (Vec::new(), vec![false; joints.len()]);
    let mut pending: Vec<usize> = roots.iter().flat_map(|&root| below[root].iter().rev().copied()).collect();
    while let Some(index) = pending.pop() {
        outwards.push(index);
        is_reached[index] = true;
        pending.extend(below[joints[index].child].iter().rev());
    }
    if let Some(index) = is_reached.iter().position(|reached| !reached) {
        report.error(joints[index].span, "this joint hangs from a loop of links", REMEDY);
        return None;
    }
    Some((*roots.first()?, outwards))
}

impl Robot<'_> {
    /// How a joint follows the one at the head of its chain of mimics, which may be itself.
    pub(super) fn head(&self, joint: usize) -> Mimic {
        let mut head = Mimic { leader: joint, multiplier: 1.0, offset: 0.0 };
        while let Some(Mimic { leader, multiplier, offset }) = self.joints[head.leader].mimic {
            head = Mimic {
                leader,
                multiplier: head.multiplier * multiplier,
                offset: head.offset + head.multiplier * offset,
            };
        }
        head
    }

    fn check_mimics(&mut self, report: &mut Report) {
        for index in 0..self.joints.len() {
            let (joint, leader) = (&self.joints[index], |&index: &usize| self.joints[index].mimic.map(|it| it.leader));
            let Some(first) = leader(&index) else { continue };
            let remedy = if !joint.is_scalar() || !self.joints[first].is_scalar() {
                "a revolute, continuous or prismatic joint can follow another such joint only"
            } else if std::iter::successors(Some(first), leader).take(self.joints.len()).any(|it| it == index) {
                "it would make the joint follow itself; remove it"
            } else {
                continue;
            };
            report.warning(joint.span, "this `<mimic>` is left out", remedy);
            self.joints[index].mimic = None;
        }
    }

    fn check_masses(&self, report: &mut Report) {
        let mut carries: Vec<bool> = self.links.iter().map(Link::is_body).collect();
        for joint in self.outwards.iter().rev().map(|&index| &self.joints[index]) {
            carries[joint.parent] |= carries[joint.child];
        }
        let mut moves_mass = vec![false; self.joints.len()];
        for (index, joint) in self.joints.iter().enumerate() {
            let head = self.head(index);
            moves_mass[head.leader] |= carries[joint.child] && head.multiplier != 0.0;
        }
        for (joint, moves_mass) in self.joints.iter().zip(moves_mass) {
            if joint.motion != Motion::Fixed && joint.mimic.is_none() && !moves_mass {
                report.warning(
                    joint.span,
                    format!("the joint {} moves no mass, so the model will not run as it is", quoted(joint.name)),
                    "give its link a body, or make it fixed",
                );
            }
        }
    }
}
